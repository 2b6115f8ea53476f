"""A target from what the user has: files, pasted text, forms, and Python's matrices and polynomials."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from neurospec.decomposition.domain import GENERATOR, INTEGERS, Domain, domain, polynomial_text
from neurospec.decomposition.target import Target, from_forms, from_matrices
from neurospec.errors import InputError
from neurospec.syntax.operands import forms_or_matrices, of_one_kind, spread


def read_target(
    inputs: Sequence[Any], q: int | str | None, n: int | None, integers: str | None, modulus: str | None
) -> Target:
    if integers not in (None, *INTEGERS):
        raise InputError(f"integers are read as {' or '.join(INTEGERS)}, not as {integers!r}")
    items = spread(inputs)
    F = _domain(items, q, modulus)

    def parts(item: Any) -> Sequence[Any]:
        entry = cache(partial(F.read, integers="codes" if _galois_field(item) else integers))
        return forms_or_matrices(item, entry)

    forms, matrices = of_one_kind([part for item in items for part in parts(item)])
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
