"""Conjecture 3.1, which follows from results that the paper already has."""

from collections.abc import Iterable
from typing import Any

import neurospec
from neurospec.claims.claim import Budget, Claim, Evidence
from neurospec.claims.counting import CountingCheck
from neurospec.syntax import parse, to_sympy
from neurospec.syntax.tree import Number, substitute

from . import section_3_counts, section_4

# Each claim that the proof uses, with the architecture at which it uses it. Always r = 2.
STEPS = [
    ("lemma-3.2", (2, 2, 1)),
    ("lemma-4.1", (2, 2, 1)),
    ("lemma-4.2", (2, 1, 1)),
    ("prop-4.3", (2, 2, 2)),
    ("lemma-4.1", (2, 2, 2)),
]
GIVEN = tuple(sorted({id for id, _ in STEPS}))
PREMISES = [*section_3_counts.CLAIMS, *section_4.CLAIMS]


def solved(count: str, premises: Iterable[Claim] = PREMISES) -> Any:
    """What the premises' own formulas make of a count, for every odd q; None if they do not settle it."""
    import sympy

    checks = {claim.id: claim.check for claim in premises}
    any_odd_prime = {sympy.Symbol("p"): 3 + sympy.Symbol("t", integer=True, nonnegative=True)}
    equations = []
    for id, sizes in STEPS:
        check, case = checks[id], dict(zip("nmkr", map(Number, (*sizes, 2)), strict=True))
        assert isinstance(check, CountingCheck)
        for condition in check.conditions:
            if to_sympy(substitute(condition, case)).subs(any_odd_prime) is not sympy.true:
                return None
        equations += sympy.And.make_args(to_sympy(substitute(check.statement.node, case)))
    unknowns = sorted(sympy.Tuple(*equations).atoms(sympy.core.function.AppliedUndef), key=str)
    solutions = sympy.solve(equations, unknowns, dict=True)
    value = to_sympy(parse(count)).subs(solutions[0]) if len(solutions) == 1 else unknowns[0]
    return None if value.has(*unknowns) else sympy.cancel(value).together()


def capacity_tends_to_half(budget: Budget, premises: Iterable[Claim] = PREMISES) -> Evidence:
    import sympy

    count, q = solved("P(2,2,2,2)", premises), sympy.Symbol("q")
    if count is None or sympy.limit(count / q**6, q, sympy.oo) != sympy.Rational(1, 2):
        return Evidence("inconclusive", f"The limit 1/2 does not follow from {', '.join(GIVEN)}.")
    steps = ", ".join(f"{id} at {sizes}" for id, sizes in STEPS)
    return Evidence(
        "proved",
        "The capacity tends to 1/2, along all odd q and so along the primes.",
        proof=f"Take {steps}, with r = 2. Their hypotheses hold for every p ≥ 3. Solving these equations with "
        f"sympy gives |P| = {count}, and the limit of |P|/q**6 is 1/2.",
        given=GIVEN,
        exhibits=(neurospec.count_table(2, 2, 2, r=2, q="2..32"),),
    )


CLAIMS = [
    Claim(
        id="conj-3.1",
        place="Conjecture 3.1",
        statement="Over F_p, the capacity of the (2, 2, 2) network with squares tends to 1/2 as p grows.",
        latex=r"\lim_{p \to \infty} \lvert \mathcal{P}_{(2,2,2),2} \rvert / p^6 = \frac{1}{2}",
        check=capacity_tends_to_half,
        recorded="proved",
        finding="The conjecture is true, and follows from the paper's own results: for odd q, Lemmas 3.2, 4.1 "
        "and 4.2 and Proposition 4.3 give exactly (q^6 + 2q^3 + q^2 − 2q)/2 outputs.",
    )
]
