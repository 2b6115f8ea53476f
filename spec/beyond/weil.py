"""The paper's remark on the Weil conjectures, tested on its own main example."""

from neurospec.claims.claim import Budget, Claim, Evidence, Note
from neurospec.claims.counting import counting_claim
from neurospec.syntax import parse, to_latex, to_sympy

from ..finite_fields.section_3_conjecture import GIVEN, solved

PLACE = "Sections 1, 4 and 6.2"
PROJECTIVE_COUNT = "(q^5 + q^4 + q^3 + 3q^2 + 4q + 2)/2"


def projective_count_follows(budget: Budget) -> Evidence:
    count = solved("Pbar(2,2,2,2)")
    if count is None or (count - to_sympy(parse(PROJECTIVE_COUNT))).expand() != 0:
        return Evidence("inconclusive", f"The formula does not follow from {', '.join(GIVEN)}.")
    proof = f"Solving the equations of conj-3.1 with sympy gives the projective count {count}."
    return Evidence("proved", "The formula holds for every odd q.", proof=proof, given=GIVEN)


CLAIMS = [
    counting_claim(
        id="weil-remark",
        place=PLACE,
        statement="The paper suggests using its projective counts, through the Weil conjectures, to find the "
        "cohomology of the Zariski closure. That needs them to count the closure's points. For the (2, 2, 2) "
        "network with squares the closure is all of P^5, by Theorem 3.5.",
        formula="Pbar = projective(5)",
        where={"the main example": "n = 2 and m = 2 and k = 2 and r = 2", "odd characteristic": "p != 2"},
        engine="search",
        effort=0.2,
        recorded="refuted",
        witness={"q": 3},
        repair="weil-remark/repaired",
        finding="The paper counts images of points over F_q, and the Weil conjectures are about the points of a "
        "variety. In its main example these differ, 196 against 364 over F_3, so its counts cannot be used there "
        "to find the cohomology of the closure. The two counts do agree for one neuron, for r a power of p, and for "
        "one quadratic form in odd characteristic.",
    ),
    Claim(
        id="weil-remark/repaired",
        place=PLACE,
        statement="For odd q, the projective count of the main example begins with q^5/2.",
        latex=to_latex(parse(f"Pbar(2,2,2,2) = {PROJECTIVE_COUNT}")),
        check=projective_count_follows,
        recorded="proved",
    ),
]

NOTES = [
    Note(
        place=PLACE,
        kind="remark",
        text="No variety at all has the counts of weil-remark/repaired. Over F_p their zeta function has the factor "
        "(1 − p^5 T)^(−1/2), while that of a variety is rational, by Dwork's theorem.",
    ),
    Note(
        place=PLACE,
        kind="remark",
        text="The outputs are all the points of a variety in three cases that the paper counts: a product of two "
        "projective spaces (Lemma 4.2), the matrices of bounded rank (Proposition 5.2), and the symmetric matrices "
        "of bounded rank (Corollary 3.3.1). The last two are singular in general, so their counts do not give "
        "Betti numbers directly.",
    ),
]
