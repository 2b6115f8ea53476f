"""Problem 4.5: counting formulas at widths 3 and 4, for every n and k."""

import neurospec
from neurospec.claims.claim import Claim
from neurospec.claims.counting import counting_claim
from neurospec.claims.search import Property, Trial, compare

from ..finite_fields.enumeration import value

# N_s(k, s) = (q^k - 1)(q^k - q)...(q^k - q^(s-1)) maps send k outputs onto a space of s forms, so each
# term below is a number of spaces of forms: see proofs/rank-table.md.
ONE_VARIABLE = "1 + qbinomial(n, 1) (q^k - 1)"
TWO_VARIABLES = "qbinomial(n, 2) (q^(3k) - 1 - (q + 1)(q^k - 1))"  # every tuple of binary quadratics
THREE_INDEPENDENT = "binomial(projective(k - 1), 3) N_3(3, 3)"

WIDTH_3_SQUARES = f"""{ONE_VARIABLE} + {TWO_VARIABLES} + qbinomial(n, 3) (
    projective(k - 1) N(3, 3) + 2 binomial(projective(k - 1), 2) q^4 (q - 1)(q^3 - 1) + {THREE_INDEPENDENT})"""

WIDTH_3_CUBES = f"""{ONE_VARIABLE} + qbinomial(n, 2) (
        N_1(k, 1) q^2 (q + 1) + N_2(k, 2) (q^4 + q^3 + q^2 + q (2 - q % 3)) + N_3(k, 3) binomial(q + 1, 3))
    + N_3(n, 3) projective(k - 1)^3 / 6"""

WIDTH_4_SQUARES = f"""{ONE_VARIABLE} + {TWO_VARIABLES} + qbinomial(n, 3) q projective(2) (
        N_1(k, 1) q (q - 1) + N_2(k, 2) (q^5 + q^3 + q^2 - 1)
        + N_3(k, 3) q (6q^5 + 6q^3 + 2q^2 + 5q - 3)/6 + N_4(k, 4) q (q^4 - q^3 - q^2 + q + 24)/24)
    + qbinomial(n, 4) q^5 projective(2) (
        N_1(k, 1) q (q - 1) + N_2(k, 2) (q^2 + 1)(q^7 - 3q^6 + 12q^5 - 6q^4 - 3q^3 + 33q^2 + 2q - 24)/24
        + N_3(k, 3) q projective(3) (q^2 + 4q + 1)(q^2 - 2q + 3)/24 + N_4(k, 4) q (q + 1) projective(3)/24)"""


def fitted_again(m: int, r: int, q: int) -> Trial | None:
    """At n = k = m every term counts, and at so large a q two different polynomials would show it."""
    stated = {(3, 3): WIDTH_3_CUBES, (4, 2): WIDTH_4_SQUARES}[m, r]
    fitted = neurospec.formula(m, m, m, r=r, at=q, budget="quick" if m == 3 else "standard").value
    return None if fitted is None else compare(value(stated, n=m, k=m, q=q), fitted, "a new fit")


CLAIMS = [
    counting_claim(
        id="problem-4.5/width-3-squares",
        place="Problem 4.5",
        statement="The outputs of three neurons with squares, in odd characteristic. Proved in writing, in "
        "proofs/diagonal-tuples.md.",
        formula=WIDTH_3_SQUARES,
        where={"three neurons": "m = 3", "squares": "r = 2", "odd characteristic": "p != 2"},
        engine="search",
        finding="Problem 4.5 has an answer for every n and k at width 3 with squares (proved in writing), and at "
        "width 3 with cubes and width 4 with squares (fitted). The last two start late, at q = 23 and q = 13, and "
        "the formula for cubes depends on q modulo 3.",
    ),
    counting_claim(
        id="problem-4.5/width-3-cubes",
        place="Problem 4.5",
        statement="The outputs of three neurons with cubes. Fitted, not proved: neurospec formula n 3 k -r 3.",
        formula=WIDTH_3_CUBES,
        where={
            "three neurons": "m = 3",
            "cubes": "r = 3",
            "characteristic": "p > 3",
            "large field": "q >= 23",
        },
        engine="search",
    ),
    counting_claim(
        id="problem-4.5/width-4-squares",
        place="Problem 4.5",
        statement="The outputs of four neurons with squares. Fitted, not proved: neurospec formula n 4 k -r 2. "
        "The fitted part, the spaces of three or four ternary forms, is checked by search; for the rest the "
        "engine uses its proved closed forms.",
        formula=WIDTH_4_SQUARES,
        where={
            "four neurons": "m = 4",
            "squares": "r = 2",
            "odd characteristic": "p != 2",
            "large field": "q >= 13",
        },
        engine="fast",
    ),
    Claim(
        id="problem-4.5/fits",
        place="Problem 4.5",
        statement="Fitting afresh gives the two fitted formulas again. The long fit, at width 4, runs under the "
        "deep budget only.",
        check=Property(
            test=fitted_again,
            sweep=lambda budget: [
                {"m": m, "r": r, "q": q}
                for m, r in [(3, 3), (4, 2)][: budget.pick(1, 1, 2)]
                for q in (10**9 + 7, 10**9 + 9)  # one in each class modulo 3
            ],
        ),
    ),
]
