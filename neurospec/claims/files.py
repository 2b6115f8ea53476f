"""Claim files: a draft's claims as TOML. They are data, and run no code."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from neurospec import syntax
from neurospec.claims.catalogue import Paper
from neurospec.claims.claim import VERDICTS, Claim
from neurospec.claims.counting import CHECK_EFFORT, counting_claim, declared
from neurospec.claims.routes import Engine
from neurospec.errors import InputError, suggestion
from neurospec.files import PathLike, read_text

VERSION = 1
MAX_BYTES = 2**20
MAX_CLAIMS = 1000

FILE_KEYS: dict[str, type | tuple[type, ...]] = {
    "version": int,
    "title": str,
    "variables": list,
    "definitions": dict,
    "claim": list,
}
CLAIM_KEYS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("id", "formula", "model", "engine", "place", "statement", "expect", "repair"), str),
    "where": (str, list, dict),
    "witness": dict,
}
QUOTES = (
    "write LaTeX between 'single quotes', since between double quotes TOML reads a backslash as an escape"
)


def read_claims(path: PathLike, engine: Engine | None = None) -> Paper:
    """The claims of a file. `engine`, if given, overrides each claim's own."""
    text = read_text(path, MAX_BYTES)
    with _within(str(path)):
        try:
            content = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{error}{f'; {QUOTES}' * (chr(92) in str(error))}") from None
        except (RecursionError, ValueError):
            raise InputError("a value is too long or too deeply nested") from None
        if content.get("version", VERSION) != VERSION:
            raise InputError(f"its format is version {content['version']!r}; this neurospec reads {VERSION}")
        _check_keys(content, FILE_KEYS)
        if not 0 < len(entries := content.get("claim", [])) <= MAX_CLAIMS:
            raise InputError(f"it must hold from 1 to {MAX_CLAIMS} claims, each under a line [[claim]]")
        names = declared(variables := tuple(content.get("variables", ())))
        with _within("definitions"):
            definitions = syntax.parse_definitions(_texts(content.get("definitions", {})), names)
        claims: dict[str, Claim] = {}
        for number, entry in enumerate(entries, 1):
            with _within(f"claim {number}"):
                claim = _claim(entry, number, engine, variables=variables, definitions=definitions)
                if claims.setdefault(claim.id, claim) is not claim:
                    raise InputError(f"the id {claim.id!r} is already taken")
        for claim in claims.values():
            if claim.repair and claim.repair not in claims:
                raise InputError(
                    f"the repair {claim.repair!r} is no claim's id{suggestion(claim.repair, claims)}"
                )
    return Paper(content.get("title", Path(path).name), tuple((claim,) for claim in claims.values()))


def _claim(entry: Any, number: int, engine: Engine | None, **shared: Any) -> Claim:
    if not isinstance(entry, dict):
        raise InputError("it must be a table under a line [[claim]]")
    _check_keys(entry, CLAIM_KEYS)
    if "formula" not in entry:
        raise InputError("it has no formula")
    if entry.get("expect", "holds") not in VERDICTS:
        raise InputError(f"expect must be one of {', '.join(VERDICTS)}, not {entry['expect']!r}")
    where = entry.get("where", "")
    if isinstance(where, list):
        where = {str(condition): condition for condition in where}
    _texts({"formula": entry["formula"]} | (where if isinstance(where, dict) else {"where": where}))
    return counting_claim(
        id=entry.get("id", f"claim-{number}"),
        place=entry.get("place", ""),
        statement=entry.get("statement", ""),
        formula=entry["formula"],
        where=where,
        model=entry.get("model", "polynomial"),
        engine=engine or entry.get("engine", "fast"),
        effort=CHECK_EFFORT,
        recorded=entry.get("expect"),
        witness=entry.get("witness"),
        repair=entry.get("repair"),
        **shared,
    )


def _check_keys(table: dict[str, Any], kinds: dict[str, type | tuple[type, ...]]) -> None:
    for key, value in table.items():
        if key not in kinds:
            raise InputError(f"unknown key {key!r}{suggestion(key, kinds) or '; use ' + ', '.join(kinds)}")
        if not isinstance(value, kinds[key]):
            wanted = {
                "claim": "a line [[claim]], with double brackets",
                "definitions": "a table [definitions]",
            }
            wanted["variables"] = 'a list such as ["i", "s"]'
            wanted["witness"] = "a table such as {n = 2, q = 4}"
            raise InputError(f"{key} must be written as {wanted.get(key, 'text in quotes')}")


def _texts(table: dict[str, Any]) -> dict[str, str]:
    for key, value in table.items():
        if not isinstance(value, str):
            raise InputError(f"{key} must be written as text in quotes")
        # What is left of \binom, \frac, \right, \times and \neq once TOML has read the escape.
        if re.search(r"[\b\f\r]|\t(imes|frac|ext)|\n(eq|e\b|mid|ot\b)", value):
            raise InputError(f"in {key}, {QUOTES}")
    return table


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
