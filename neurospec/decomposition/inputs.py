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

VARIABLE = re.compile(r"(?<![A-Zb-w])[xyz](?![A-Za-w])")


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
        is_file = isinstance(item, os.PathLike) or (isinstance(item, str) and _names_file(item))
        if is_file and str(item).lower().endswith(".npy"):
            matrices += read_matrices(item, entry, square=True)
            continue
        content = read_text(item) if is_file else str(item.as_expr()) if _is_polynomial(item) else item
        if isinstance(content, str) and (found := _forms_in(content, is_file)):
            forms += found
            continue
        try:
            matrices += as_matrices(content, entry, square=True)
        except InputError as error:
            name = f"{'standard input' if item == '-' else item}: " if is_file else ""
            raise InputError(f"{name}{error}") from None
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
        isinstance(part, str | os.PathLike) or _is_polynomial(part) or len(getattr(part, "shape", ())) == 2
        for part in item
    )


def _is_polynomial(item: Any) -> bool:
    return hasattr(item, "as_expr") and not hasattr(item, "shape")


def _names_file(text: str) -> bool:
    """One that exists, or a missing one whose name is surely no matrix or form."""
    if text == "-" or os.path.exists(text):  # noqa: PTH110  (Path.exists raises on long text)
        return True
    is_word = re.search("[A-Za-z]", text) and not VARIABLE.search(text)
    return not re.search(r"[\[{\n,;*^+]", text) and bool(is_word or re.search(r"\.[A-Za-z]\w*$", text))


def _forms_in(text: str, is_file: bool) -> list[str]:
    """Forms on lines of their own or between commas; nothing if the text is not that."""
    text = re.sub(r"#.*|\b\w\w?\([\w\s,]*\)\s*=", "", text).strip()  # comments, and labels as in f(x, y) =
    if not is_file and not re.search(r"[\[\n,;]|^\{", text):
        return [text]
    parts = [part.strip().strip("\"'") for part in re.split(r"[\n,;]", text.strip("[]")) if part.strip()]
    named = [part for part in parts if part != "0"]
    return parts if named and all(map(VARIABLE.search, named)) else []
