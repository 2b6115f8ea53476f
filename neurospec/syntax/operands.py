"""What an operand holds: forms or matrices, whether it is typed text, a file or a Python object."""

import os
import re
from collections.abc import Sequence
from typing import Any

from neurospec.errors import InputError
from neurospec.files import read_text
from neurospec.syntax.matrices import Entry, Rows, T, as_matrices, read_matrices

VARIABLE = r"(?:x_?\{?[0-9₀-₉]+|[xyz])"
# So that a missing file is reported as that: an ending, a path from the root, or a word that no form holds.
FILE_NAME = re.compile(r"[^*^+\[]*\.[A-Za-z]\w*|[/~].*|[^*^+(\[\\]*[a-w]{3}[^*^+(\[]*")


def spread(operands: Sequence[Any]) -> list[Any]:
    """Open each list of forms, of files or of arrays, but leave nested lists of entries whole."""

    def is_operand(part: Any) -> bool:
        return isinstance(part, os.PathLike) or _is_form(part) or len(getattr(part, "shape", ())) == 2

    def is_collection(item: Any) -> bool:
        return isinstance(item, list | tuple) and all(map(is_operand, item))

    return [part for item in operands for part in (item if is_collection(item) else [item])]


def forms_or_matrices(operand: Any, entry: Entry[T]) -> list[str] | list[Rows[T]]:
    """The text of each form in it, or the rows of each square matrix."""
    if not _is_file(operand):
        if _is_form(operand):
            return [operand if isinstance(operand, str) else str(operand.as_expr())]
        return as_matrices(operand, entry, square=True)
    if str(operand).lower().endswith(".npy"):
        return read_matrices(operand, entry, square=True)
    text = read_text(operand)
    try:
        return _form_lines(text) or as_matrices(text, entry, square=True)
    except InputError as error:
        raise InputError(f"{'standard input' if operand == '-' else operand}: {error}") from None


def of_one_kind(parts: Sequence[Any]) -> tuple[list[str], list[Any]]:
    """The forms and the matrices, of which just one list is empty."""
    forms, matrices = ([part for part in parts if isinstance(part, str) == text] for text in (True, False))
    if not parts:
        raise InputError("give a target: forms such as 'x1^2 + x2^2', or a file of symmetric matrices")
    if forms and matrices:
        raise InputError("give either matrices or forms, not both")
    return forms, matrices


def _is_file(operand: Any) -> bool:
    if not isinstance(operand, str):
        return isinstance(operand, os.PathLike)
    exists = os.path.exists(operand)  # noqa: PTH110  (Path.exists raises on a long formula)
    return operand == "-" or exists or (len(operand) < 1000 and bool(FILE_NAME.fullmatch(operand)))


def _is_form(item: Any) -> bool:
    if isinstance(item, str):
        return not re.search(r"[\[;,\n]|\{\s*\{", re.sub(r"^\s*\w+\([\w\s,]*\)\s*=", "", item.strip()))
    return hasattr(item, "as_expr") and not hasattr(item, "shape")


def _form_lines(text: str) -> list[str]:
    """The forms of a file that has one to a line, and nothing if it is not such a file."""
    lines = [line.partition("#")[0].strip().rstrip(",;") for line in text.split("\n")]
    lines = [line for line in lines if line]
    has_variable = re.compile(rf"(?<![A-Za-w]){VARIABLE}(?![A-Za-w])").search
    is_forms = all(_is_form(line) and (has_variable(line) or line == "0") for line in lines)
    return lines if is_forms and set(lines) != {"0"} else []
