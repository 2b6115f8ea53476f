"""A target from what the user has: files, pasted text, forms, and Python's matrices and polynomials."""

import os
import re
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from neurospec.decomposition.domain import GENERATOR, INTEGERS, Domain, domain, polynomial_text
from neurospec.decomposition.target import Target, from_forms, from_matrices
from neurospec.errors import InputError
from neurospec.files import read_text
from neurospec.syntax.matrices import as_matrices, read_matrices

VARIABLE = r"(?:x_?\{?[0-9₀-₉]+|[xyz])"
FILE_NAME = re.compile(r"[^*^+]*\.[A-Za-z]\w*|[/~].*|[^*^+(\\]*[b-w]{3}[^*^+]*")


def read_target(
    inputs: Sequence[Any], q: int | str | None, n: int | None, integers: str | None, modulus: str | None
) -> Target:
    if integers not in (None, *INTEGERS):
        raise InputError(f"integers are read as {' or '.join(INTEGERS)}, not as {integers!r}")
    items = [part for item in inputs for part in (item if _is_collection(item) else [item])]
    if not items:
        raise InputError("give a file of matrices, or forms")
    F = _domain(items, q, modulus)
    forms, matrices = [], []
    for item in items:
        entry = cache(partial(F.read, integers="codes" if _galois_field(item) else integers))
        if isinstance(item, os.PathLike) or (isinstance(item, str) and _names_file(item)):
            if str(item).lower().endswith(".npy"):
                matrices += read_matrices(item, entry, square=True)
                continue
            name, item = "standard input" if item == "-" else str(item), read_text(item)
            if lines := _form_lines(item):
                forms += lines
                continue
            try:
                matrices += as_matrices(item, entry, square=True)
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
        elif _is_form(item):
            forms.append(item if isinstance(item, str) else str(item.as_expr()))
        else:
            matrices += as_matrices(item, entry, square=True)
    if forms and matrices:
        raise InputError("give either matrices or forms, not both")
    if forms:
        return from_forms(F, forms, n)
    sizes = {len(matrix) for matrix in matrices} | ({n} if n is not None else set())
    if len(sizes) > 1:
        raise InputError(f"the matrices must all be n x n for one n, but there are {sorted(sizes)}")
    return from_matrices(F, matrices)


def _domain(items: list[Any], q: int | str | None, modulus: str | None) -> Domain:
    own = {
        domain(GF.order, polynomial_text(GF.irreducible_poly.coeffs[::-1].tolist(), GENERATOR))
        if GF.degree > 1
        else domain(GF.order)
        for GF in filter(None, map(_galois_field, items))
    }
    if q is not None and (modulus or not own or domain(q).q not in {F.q for F in own}):
        own.add(domain(q, modulus))
    if len(own) != 1:
        clash = f"the fields differ: {' and '.join(sorted(map(str, own)))}"
        raise InputError(clash if own else 'name the field: q is a prime power, "Q", "R" or "C"')
    return own.pop()


def _galois_field(item: Any) -> Any:
    """The class of a galois array, or of the first one in nested lists."""
    for _ in range(3):
        item = item[0] if isinstance(item, list | tuple) and item else item
    return type(item) if hasattr(type(item), "irreducible_poly") else None


def _is_collection(item: Any) -> bool:
    """A list of forms, of files or of arrays, as opposed to nested lists of entries."""
    return isinstance(item, list | tuple) and all(
        isinstance(part, os.PathLike) or _is_form(part) or len(getattr(part, "shape", ())) == 2
        for part in item
    )


def _names_file(text: str) -> bool:
    return text == "-" or os.path.exists(text) or bool(FILE_NAME.fullmatch(text))  # noqa: PTH110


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
