"""The two ways in which neurospec declines to answer. Anything else raised is a bug."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """The input is wrong or ambiguous. The message names the cause; the command exits with 2."""


class OutOfReach(Exception):
    """The question is sound but costs more than is allowed. The command exits with 3."""


def require_choice(what: str, name: object, choices: Collection[str]) -> None:
    if name not in choices:
        raise InputError(f"unknown {what} {name!r}: choose from {', '.join(choices)}")


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about a misspelt word, or nothing if no known word is close."""
    return "".join(f"; did you mean {match!r}?" for match in get_close_matches(word.lower(), list(known), 1))
