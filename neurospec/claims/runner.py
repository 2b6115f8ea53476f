"""Run claims and hold each verdict against the recorded one."""

import shlex
import signal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from neurospec.claims import catalogue
from neurospec.claims.catalogue import Paper
from neurospec.claims.claim import Budget, Check, Claim, Evidence
from neurospec.claims.counting import CountingCheck
from neurospec.claims.search import case_text
from neurospec.errors import InputError, OutOfReach
from neurospec.progress import progress


@dataclass(frozen=True)
class Result:
    claim: Claim
    evidence: Evidence

    @property
    def verdict(self) -> str:
        return self.evidence.verdict

    @property
    def surprise(self) -> str | None:
        """How the result differs from what the claim records, if it does."""
        found, pinned = self.evidence.counterexample, self.claim.witness
        if self.claim.recorded not in (None, self.verdict):
            return f"recorded as {self.claim.recorded}, but is now {self.verdict}"
        if found and pinned and any(found.case.get(name) != value for name, value in pinned.items()):
            return f"the pinned witness is {case_text(pinned)}, but the one found is {case_text(found.case)}"
        return None


@dataclass(frozen=True)
class Audit:
    title: str
    budget: Budget
    papers: tuple[Paper, ...]
    results: dict[str, Result]  # by id, in the order of the papers

    def __getitem__(self, id: str) -> Result:
        return self.results[id]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results.values())


def run_claim(claim: Claim, budget: Budget) -> Result:
    return _result(claim, claim.check(budget), budget)


def run(title: str, papers: Sequence[Paper], budget: Budget, jobs: int = 1) -> Audit:
    sections = [section for paper in papers for section in paper.sections if section]
    evidence: dict[str, Evidence] = {}
    with progress("Checking claims", sum(map(len, sections))) as advance:
        for id, found in _all_evidence(sections, budget, min(jobs, len(sections))):
            evidence[id] = found
            advance(1)
    claims = [claim for section in sections for claim in section]
    results = {claim.id: _result(claim, _supported(claim.id, evidence), budget) for claim in claims}
    return Audit(title, budget, tuple(papers), results)


# A check crosses to another process as itself if it is plain data, and else as its id in spec/.
Task = list[tuple[str, Check | None]]


def _all_evidence(
    sections: list[tuple[Claim, ...]], budget: Budget, jobs: int
) -> Iterator[tuple[str, Evidence]]:
    if jobs <= 1:
        for section in sections:
            for claim in section:
                yield from _evidence([(claim.id, claim.check)], budget)
        return
    from multiprocessing import get_context

    tasks: list[Task] = [
        [(c.id, None) for c in s if not isinstance(c.check, CountingCheck)] for s in sections
    ]
    tasks += [[(c.id, c.check)] for s in sections for c in s if isinstance(c.check, CountingCheck)]
    # Workers leave Ctrl-C to this process, which ends them on leaving the block.
    with get_context("spawn").Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        for found in pool.imap_unordered(partial(_evidence, budget=budget), tasks):
            yield from found


def _evidence(task: Task, budget: Budget) -> list[tuple[str, Evidence]]:
    found = []
    for id, check in task:
        try:
            found.append((id, (check or catalogue.claim(id).check)(budget)))
        except OutOfReach as error:
            found.append((id, Evidence("inconclusive", f"Out of reach: {error}.")))
        except InputError as error:
            raise InputError(f"claim {id}: {error}") from None
    return found


def _supported(id: str, evidence: dict[str, Evidence]) -> Evidence:
    """A proof counts only while the claims that it rests on stand."""
    for premise in evidence[id].given:
        if premise in evidence and _supported(premise, evidence).verdict not in ("proved", "holds"):
            return Evidence("inconclusive", f"The proof rests on {premise}, which does not stand.")
    return evidence[id]


def _result(claim: Claim, evidence: Evidence, budget: Budget) -> Result:
    if (found := evidence.counterexample) and not found.command:
        options = [] if budget == Budget() else ["--budget", budget.name, "--seed", str(budget.seed)]
        command = shlex.join(["neurospec", "audit", claim.id, *options])
        evidence = replace(evidence, counterexample=replace(found, command=command))
    return Result(claim, evidence)
