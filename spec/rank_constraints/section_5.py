"""Section 5: the conclusions."""

from collections.abc import Iterator
from itertools import combinations, product
from math import gcd

from neurospec.claims.claim import Budget, Case, Claim, Note
from neurospec.claims.search import Property, Trial


def pairs_of_neurons(r: int, budget: Budget) -> Iterator[Case]:
    """Two directions in the plane of x1 and x2, outside which no exact fit has a neuron."""
    for height in range(1, budget.pick(2, 3, 6) + 1):
        entries = range(-height, height + 1)
        lines = [[a, b] for a, b in product(entries, repeat=2) if gcd(a, b) == 1 and (a, b) > (0, 0)]
        yield from (
            {"r": r, "u": u, "v": v} for u, v in combinations(lines, 2) if max(map(abs, u + v)) == height
        )


def fits_only_on_the_axes(r: int, u: list[int], v: list[int]) -> Trial:
    from flint import fmpz_mat

    powers = [[a ** (r - i) * b**i for i in range(r + 1)] for a, b in (u, v)]
    fits = fmpz_mat([*powers, [1, *[0] * (r - 1), 1]]).rank() == 2
    on_axes = sorted([u, v]) == [[0, 1], [1, 0]]
    claimed, actual = ("an exact fit" if answer else "no exact fit" for answer in (on_axes, fits))
    return Trial(fits == on_axes, claimed, actual, "linear algebra over Q")


CLAIMS = [
    Claim(
        id="exact-fits-are-isolated",
        place="Section 5",
        statement="When the rank equals the width, the exact fits are isolated classes under the network's "
        "symmetries. For the cubic x1^3 + x2^3 those are swaps and rescalings, so only the neurons x1 and x2 "
        "fit it. (The quadratic also has the ring of rotations that Section 4.2 describes.)",
        check=Property(test=fits_only_on_the_axes, sweep=lambda budget: pairs_of_neurons(3, budget)),
    ),
    Claim(
        id="exact-fits-are-isolated/literal",
        place="Section 5",
        statement="The classes come from swapping neurons alone, as the sentence reads. So up to that and to "
        "rescaling, only the neurons x1 and x2 fit x1^2 + x2^2.",
        check=Property(test=fits_only_on_the_axes, sweep=lambda budget: pairs_of_neurons(2, budget)),
        recorded="refuted",
        witness={"r": 2, "u": [1, -1], "v": [1, 1]},
        repair="exact-fits-are-isolated",
    ),
]

NOTES = [
    Note(
        place="Section 5",
        kind="remark",
        text="Adam is said to steer the weights onto det A = 0. Every network of width 2 lies there from the "
        "start (width-2-is-singular).",
    ),
    Note(
        place="Section 5",
        kind="not machine-checkable",
        text="Predicting the critical points, and trying other activations and optimisers, are proposals.",
    ),
]
