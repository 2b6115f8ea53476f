"""The claims and notes in spec/: a folder for each paper, a file for each section."""

import importlib
import importlib.util
import pkgutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from types import ModuleType

from neurospec.claims.claim import Claim, Note
from neurospec.errors import InputError, suggestion
from neurospec.files import shipped

PACKAGE = "neurospec.spec"


@dataclass(frozen=True)
class Paper:
    title: str
    sections: tuple[tuple[Claim, ...], ...]  # the claims of one section may share work, so they run together
    notes: tuple[Note, ...] = ()

    @property
    def claims(self) -> list[Claim]:
        return [claim for section in self.sections for claim in section]


@cache
def papers() -> tuple[Paper, ...]:
    """Each paper that spec/ lists, with the `CLAIMS` and `NOTES` of its files in order of name."""
    return tuple(_paper(importlib.import_module(f"{PACKAGE}.{name}")) for name in _spec().PAPERS)


def claim(id: str) -> Claim:
    known = {claim.id: claim for paper in papers() for claim in paper.claims}
    if id not in known:
        raise InputError(f"no claim has the id {id!r}{suggestion(id, known)}")
    return known[id]


def select(ids: Sequence[str]) -> tuple[Paper, ...]:
    """The papers cut down to these claims, or whole if none is named."""
    if not ids:
        return papers()
    wanted = {claim(id).id for id in ids}
    cut = (
        Paper(paper.title, tuple(tuple(c for c in section if c.id in wanted) for section in paper.sections))
        for paper in papers()
    )
    return tuple(paper for paper in cut if paper.claims)


def _spec() -> ModuleType:
    # Loaded by path, since in a checkout spec/ stands beside the package and not inside it.
    location = importlib.util.spec_from_file_location(PACKAGE, shipped("spec") / "__init__.py")
    assert location and location.loader
    module = sys.modules[PACKAGE] = importlib.util.module_from_spec(location)
    location.loader.exec_module(module)
    return module


def _paper(package: ModuleType) -> Paper:
    names = sorted(found.name for found in pkgutil.iter_modules(package.__path__))
    sections = [importlib.import_module(f"{package.__name__}.{name}") for name in names]
    return Paper(
        str(package.__doc__).strip(),
        tuple(tuple(getattr(section, "CLAIMS", ())) for section in sections),
        tuple(note for section in sections for note in getattr(section, "NOTES", ())),
    )
