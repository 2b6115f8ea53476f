"""Claims as pytest items: those of spec/, and those of any claim file.

Every pytest run in the environment loads this module, so it imports nothing until it meets a claim.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from neurospec.errors import InputError

if TYPE_CHECKING:
    from neurospec.claims.claim import Claim

CLAIM_FILE = re.compile(rb"\[\[\s*claim\s*\]\]")


class KnownErratum(Exception):
    """The claim failed just as it is recorded to."""


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("neurospec")
    group.addoption("--spec-budget", choices=["quick", "standard", "deep"], default="standard")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "spec: a claim that neurospec checks")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # This file stands for spec/, so that `pytest --pyargs neurospec` finds the claims wherever they are.
    built_in = file_path.name == Path(__file__).name and file_path.samefile(__file__)
    if built_in or (file_path.suffix == ".toml" and _holds_claims(file_path)):
        return ClaimFile.from_parent(parent, path=file_path)
    return None


def _holds_claims(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(2**20)
    return bool(CLAIM_FILE.search(start)) and (b"formula" in start or "claims" in path.name)


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from neurospec.claims.catalogue import papers
        from neurospec.claims.files import read_claims

        try:
            found = [read_claims(self.path)] if self.path.suffix == ".toml" else papers()
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for paper in found:
            for claim in paper.claims:
                yield ClaimItem.from_parent(self, name=claim.id, claim=claim)


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: "Claim", **arguments: Any) -> None:
        super().__init__(**arguments)
        self.claim = claim
        self.add_marker(pytest.mark.spec)
        if claim.recorded == "refuted":
            self.add_marker(pytest.mark.xfail(strict=True, raises=KnownErratum, reason="a known erratum"))

    def runtest(self) -> None:
        from neurospec.claims.claim import Budget
        from neurospec.claims.runner import run_claim

        result = run_claim(self.claim, Budget(self.config.getoption("spec_budget")))
        evidence = result.evidence
        if result.is_news:
            command = evidence.counterexample.command if evidence.counterexample else None
            lines = [result.surprise or result.verdict, evidence.summary, *evidence.diagnosis, command]
            pytest.fail("\n".join(filter(None, lines)), pytrace=False)
        if result.verdict == "refuted":
            raise KnownErratum(evidence.summary)
        if result.verdict == "inconclusive":
            pytest.skip(f"inconclusive, as recorded: {evidence.summary}")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
