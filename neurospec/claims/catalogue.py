"""The claims and notes in spec/: a folder for each paper, a file for each section."""

import importlib
import importlib.util
import pkgutil
import sys
from dataclasses import dataclass
from functools import cache
from types import ModuleType

from neurospec.claims.claim import Claim, Note
from neurospec.files import shipped

PACKAGE = "neurospec.spec"


@dataclass(frozen=True)
class Paper:
    title: str
    claims: tuple[Claim, ...]
    notes: tuple[Note, ...] = ()


@cache
def papers() -> tuple[Paper, ...]:
    """Each paper that spec/ lists, with the `CLAIMS` and `NOTES` of its files in order of name."""
    return tuple(_paper(importlib.import_module(f"{PACKAGE}.{name}")) for name in _spec().PAPERS)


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
        tuple(claim for section in sections for claim in getattr(section, "CLAIMS", ())),
        tuple(note for section in sections for note in getattr(section, "NOTES", ())),
    )
