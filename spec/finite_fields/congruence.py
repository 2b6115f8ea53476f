"""Definition 3.1 and Equation 11 by enumeration, over small prime fields.

A symmetric tensor is a tuple of all its n^r entries. A tuple of tensors is SDC when one of the
`diagonal_spaces` holds them all, and is an output of width n when one of the `output_spaces` does.
"""

from collections.abc import Iterable
from functools import cache, reduce
from itertools import combinations, combinations_with_replacement, product

Tensor = tuple[int, ...]
Space = frozenset[Tensor]


def points(n: int, p: int) -> list[tuple[int, ...]]:
    """One non-zero vector on each line: scaling changes neither question."""
    return [x for x in product(range(p), repeat=n) if next(filter(None, x), 0) == 1]


def symmetric_tensors(n: int, r: int, p: int) -> list[Tensor]:
    distinct = list(combinations_with_replacement(range(n), r))
    places = [distinct.index(tuple(sorted(index))) for index in product(range(n), repeat=r)]
    return [tuple(values[i] for i in places) for values in product(range(p), repeat=len(distinct))]


@cache
def diagonal_spaces(n: int, r: int, p: int) -> set[Space]:
    """For each invertible Q, the tensors C for which Q · C is diagonal."""
    import flint
    import numpy as np

    tensors = np.array(symmetric_tensors(n, r, p))
    off_diagonal = [len(set(index)) > 1 for index in product(range(n), repeat=r)]
    spaces = set()
    for Q in combinations(points(n, p), n):
        if flint.nmod_mat(list(map(list, Q)), p).rank() == n:
            moved = tensors @ reduce(np.kron, [np.array(Q)] * r)[off_diagonal].T % p
            spaces.add(frozenset(map(tuple, tensors[~moved.any(axis=1)].tolist())))
    return spaces


@cache
def output_spaces(n: int, r: int, p: int) -> set[Space]:
    """For each W1 with n rows, the outputs as W2 varies."""
    import numpy as np

    powers = [reduce(np.kron, [np.array(L)] * r) for L in points(n, p)]
    weights = np.array(list(product(range(p), repeat=n)))
    return {frozenset(map(tuple, (weights @ W1 % p).tolist())) for W1 in combinations(powers, n)}


def tuples(spaces: Iterable[Space], k: int) -> set[tuple[Tensor, ...]]:
    return {found for space in spaces for found in product(space, repeat=k)}


def is_sdc(matrices: Iterable[list[list[int]]], n: int, p: int) -> bool:
    flat = {tuple(x % p for row in matrix for x in row) for matrix in matrices}
    return any(flat <= space for space in diagonal_spaces(n, 2, p))
