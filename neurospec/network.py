"""A shallow network's shape, and the space in which its outputs lie."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement
from typing import Literal, get_args

from neurospec.errors import InputError, require_choice
from neurospec.fields import Field, field, whole_number

Model = Literal["polynomial", "tensor", "function"]
"""When two outputs are equal: as polynomials, as symmetric tensors, or as functions on F_q^n."""

Monomial = tuple[int, ...]  # its variables in order, from 0: x1^2 x3 is (0, 0, 2)

MODELS: tuple[Model, ...] = get_args(Model)
LEAST = {"n": 1, "m": 0, "k": 1, "r": 1}
MEANING = {"n": "input size", "m": "width", "k": "output size", "r": "degree"}


def checked(name: str, value: int) -> int:
    """One of n, m, k and r, as a Python integer in its range."""
    value = whole_number(name, value)
    if value < LEAST[name]:
        raise InputError(f"the {MEANING[name]} {name} must be at least {LEAST[name]}, not {value}")
    return value


@dataclass(frozen=True)
class Network:
    """x -> W2 (W1 x)^r over F_q, with n inputs, m neurons and k outputs."""

    n: int
    m: int
    k: int
    r: int
    q: int
    model: Model = "polynomial"

    def __post_init__(self) -> None:
        for name in LEAST:
            object.__setattr__(self, name, checked(name, getattr(self, name)))
        object.__setattr__(self, "q", field(self.q).q)
        require_choice("model", self.model, MODELS)

    @property
    def field(self) -> Field:
        return field(self.q)

    @property
    def p(self) -> int:
        return self.field.p

    def __str__(self) -> str:
        return f"({self.n},{self.m},{self.k}), r = {self.r}, q = {self.q}"


def monomial_count(n: int, r: int) -> int:
    """The dimension of the forms of degree r in n variables."""
    return math.comb(n + r - 1, r)


def monomials(n: int, r: int) -> Iterator[tuple[int, ...]]:
    """The exponents of the monomials of degree r in n variables, from x_n^r up to x_1^r."""
    for bars in combinations(range(n + r - 1), n - 1):
        yield tuple(right - left - 1 for left, right in zip((-1, *bars), (*bars, n + r - 1), strict=True))


def monomials_by_variable(n: int, r: int) -> list[Monomial]:
    """The same monomials, each as its variables, from x_1^r down."""
    return list(combinations_with_replacement(range(n), r))


def multinomial(exponents: Sequence[int]) -> int:
    """The coefficient of that monomial in (x_1 + ... + x_n)^r."""
    total, ways = 0, 1
    for exponent in exponents:
        total += exponent
        ways *= math.comb(total, exponent)
    return ways
