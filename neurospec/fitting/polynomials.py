"""The simplest polynomial through a few points."""

import math
from collections.abc import Mapping

from flint import fmpq_poly, fmpz_mat

MAX_FITTED_DEGREE = 64
SPARE_DEGREES = 2  # a small leading coefficient makes the values look like those of a lower degree


def simplest_polynomial(values: Mapping[int, int]) -> fmpq_poly | None:
    """One with these values and small coefficients over a small denominator, or None.

    A count of degree d needs d + 1 fields to interpolate, but its coefficients are so much smaller than
    its values that two or three fields pin them down. They are a short integer relation between the
    values and the powers of q, which lattice reduction finds. It is a guess until other fields confirm it.
    """
    if len(distinct := set(values.values())) == 1:
        return fmpq_poly(list(distinct))
    degree = SPARE_DEGREES + max(int(math.log(value or 1, q)) for q, value in values.items())
    if degree > MAX_FITTED_DEGREE:
        return None
    # A row is an unknown, followed by what it adds to each equation, weighted so that these come to 0.
    size, weight = degree + 2, 2 ** (degree + 8) * math.prod(values)
    columns = [[-value for value in values.values()], *([q**d for q in values] for d in range(degree + 1))]
    rows = [[int(i == j) for j in range(size)] + [weight * x for x in row] for i, row in enumerate(columns)]
    for denominator, *rest in fmpz_mat(rows).lll().tolist():
        if denominator and not any(rest[degree + 1 :]):
            return fmpq_poly(rest[: degree + 1]) / denominator
    return None
