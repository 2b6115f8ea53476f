"""Theorem 3.5 and its proof in Appendix A.2."""

from itertools import product
from typing import TYPE_CHECKING, Any

import neurospec
from neurospec.claims.claim import Budget, Case, Claim, Counterexample, Evidence, Note
from neurospec.claims.search import Property, Trial, compare

from .congruence import is_sdc

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Matrix = list[list[int]]

A1, A2 = [[0, 1], [1, 0]], [[0, 0], [0, 1]]  # the pair in the proof


def dense_but_not_filling(n: int) -> Trial | None:
    dense = neurospec.dimension(n, n, 2, r=2)
    if n == 1 and neurospec.width("x1^2", q="C", m=n):  # x1² spans all the forms
        again = "W1 = (1) and W2 = (a, b) output (a x1², b x1²)"
        return Trial(False, "a pair that is no output", "that there is none", "a certificate", False, again)
    witness = "2*x1*x2" + "".join(f" + x{i}^2" for i in range(3, n + 1)), "x2^2"
    missed = neurospec.width(witness, q="C", m=n).member is False
    if not (missed and dense.certain):
        return None
    return compare(
        dense.ambient, dense.dimension, "rank of the Jacobian, and a certificate for a pair left out"
    )


def sizes(budget: Budget) -> list[Case]:
    return [{"n": n} for n in range(1, budget.pick(5, 13, 31))]


def congruent_pair(first: Matrix, second: Matrix) -> tuple[Any, Any, list[Any]]:
    """Q A Q^T for both 2 × 2 matrices, and the Gröbner basis of "both diagonal, and det Q ≠ 0"."""
    import sympy

    a, b, c, d, t = unknowns = sympy.symbols("a b c d t")
    Q = sympy.Matrix([[a, b], [c, d]])
    one, two = ((Q * sympy.Matrix(A) * Q.T).expand() for A in (first, second))
    return one, two, list(sympy.groebner([one[0, 1], two[0, 1], t * Q.det() - 1], *unknowns, order="grevlex"))


def worked_products(budget: Budget) -> Evidence:
    import sympy

    a, b, c, d = sympy.symbols("a b c d")
    printed = [[2 * a * b, b * c + a * d], [b * c + a * d, 2 * d * c]], [[b**2, b * d], [b * d, d**2]]
    one, two, basis = congruent_pair(A1, A2)
    if (one.tolist(), two.tolist()) != printed or basis != [1]:
        return Evidence("inconclusive", "The expansion differs from the printed one.")
    proof = "Both products expand as printed. The Gröbner basis of bc + ad, bd and t (ad - bc) - 1 is 1."
    return Evidence("proved", "No invertible complex Q makes both matrices diagonal.", proof=proof)


def jordan_block(claimed: Matrix) -> Evidence:
    import sympy

    actual = sympy.Matrix(A1).inv() * sympy.Matrix(A2)
    if actual.tolist() == claimed and not actual.is_diagonalizable():
        return Evidence("proved", "It is a Jordan block.", proof=f"Exact arithmetic gives {claimed}.")
    back = f"A1 times the printed matrix is {(sympy.Matrix(A1) * sympy.Matrix(claimed)).tolist()}, not A2"
    found = Counterexample({"A1": A1, "A2": A2}, str(claimed), str(actual.tolist()), "exact arithmetic", back)
    summary = f"The product is {actual.tolist()}. The sign does not affect the argument."
    return Evidence("refuted", summary, counterexample=found)


def sdc_iff_diagonalisable(q: int | str, A1: Matrix, A2: Matrix) -> Trial | None:
    import flint
    import sympy

    def words(sdc: bool) -> str:
        return "SDC" if sdc else "not SDC"

    if isinstance(q, str):
        if sympy.Matrix(A1).det() == 0:
            return None
        claimed = (sympy.Matrix(A1).inv() * sympy.Matrix(A2)).is_diagonalizable()
        return compare(words(claimed), words(congruent_pair(A1, A2)[2] != [1]), "Gröbner bases over C")
    if flint.nmod_mat(A1, q).rank() < len(A1):
        return None
    M = flint.nmod_mat(A1, q).inv() * flint.nmod_mat(A2, q)
    claimed, actual = M**q == M, is_sdc([A1, A2], len(A1), q)
    again = "a certificate" if claimed != actual == neurospec.sdc(A1, A2, q=q).sdc else None
    return Trial(claimed == actual, words(claimed), words(actual), trivial=len(A1) == 1, rechecked_by=again)


def small_pairs(budget: Budget) -> list[Case]:
    def pairs(q: int | str, entries: int) -> list[Case]:
        matrices = [[[a, b], [b, c]] for a, b, c in product(range(entries), repeat=3)]
        return [{"q": q, "A1": first, "A2": second} for first, second in product(matrices, repeat=2)]

    scalars = [{"q": 2, "A1": [[1]], "A2": [[x]]} for x in range(2)]
    return [*scalars, *pairs(2, 2), *pairs(3, 3), *pairs("C", budget.pick(2, 2, 4))]


def larger_pairs(budget: Budget) -> "SearchStrategy[Case]":
    from hypothesis import strategies as st

    def case(size: tuple[int | str, int], x: list[int]) -> Case:
        field, n = size
        first, second = (
            [[x[min(i, j) * n + max(i, j) + t] for j in range(n)] for i in range(n)] for t in (0, 9)
        )
        return {"q": field, "A1": first, "A2": second}

    entries = st.lists(st.integers(-3, 3), min_size=18, max_size=18)
    return st.builds(case, st.sampled_from([("C", 2), (5, 2), (7, 2), (3, 3)]), entries)


THEOREM = (
    r"\overline{\mathcal{P}_{(n,n,2),2}}^{\,\mathrm{Zar}} = S^2(\mathbb{C}^n)^2 \ne \mathcal{P}_{(n,n,2),2}"
)
LEMMA = r"\det A_1 \ne 0: \quad (A_1, A_2) \text{ SDC} \iff A_1^{-1} A_2 \text{ is diagonalisable}"

CLAIMS = [
    Claim(
        id="thm-3.5",
        place="Theorem 3.5",
        statement="Over C and for n ≥ 2, the outputs of the (n, n, 2) network of degree 2 are Zariski dense "
        "in the pairs of quadratic forms, but are not all of them.",
        latex=THEOREM + r" \qquad (n \ge 2)",
        check=Property(test=dense_but_not_filling, hypotheses={"n ≥ 2": lambda n: n >= 2}, sweep=sizes),
        finding="Theorem 3.5 is right for n ≥ 2, but its proof shows non-filling for n = 2 only: with more "
        "variables, its pair is an output, as the paper's own Example 3.4 shows. The pair "
        "(2 x1 x2 + x3² + … + xn², x2²) works for every n ≥ 2 (proofs/theorem-3.5.md).",
    ),
    Claim(
        id="thm-3.5/literal",
        place="Theorem 3.5",
        statement="The same for every n, as the sentence stands.",
        latex=THEOREM,
        check=Property(test=dense_but_not_filling, sweep=sizes),
        recorded="refuted",
        witness={"n": 1},
        repair="thm-3.5",
    ),
    Claim(
        id="thm-3.5/products",
        place="Proof of Theorem 3.5",
        statement="For the pair in the proof, Q A1 Qᵀ and Q A2 Qᵀ are as printed, and no invertible Q makes "
        "both diagonal.",
        latex=r"Q A_1 Q^T = \begin{pmatrix} 2ab & bc + ad \\ bc + ad & 2dc \end{pmatrix}, \quad "
        r"Q A_2 Q^T = \begin{pmatrix} b^2 & bd \\ bd & d^2 \end{pmatrix}",
        check=worked_products,
        recorded="proved",
    ),
    Claim(
        id="thm-3.5/jordan-block",
        place="Proof of Theorem 3.5",
        statement="For that pair, A1⁻¹ A2 is the Jordan block with -1 above the diagonal.",
        latex=r"A_1^{-1} A_2 = \begin{pmatrix} 0 & -1 \\ 0 & 0 \end{pmatrix}",
        check=lambda budget: jordan_block([[0, -1], [0, 0]]),
        recorded="refuted",
        witness={"A1": A1, "A2": A2},
        repair="thm-3.5/jordan-block/repaired",
    ),
    Claim(
        id="thm-3.5/jordan-block/repaired",
        place="Proof of Theorem 3.5",
        statement="The same with +1. It is not diagonalisable.",
        latex=r"A_1^{-1} A_2 = \begin{pmatrix} 0 & 1 \\ 0 & 0 \end{pmatrix}",
        check=lambda budget: jordan_block([[0, 1], [0, 0]]),
        recorded="proved",
    ),
    Claim(
        id="lemma-a.2",
        place="Lemma A.2",
        statement="Over C, where it is used, and in odd characteristic: if A1 is invertible, then the "
        "symmetric A1 and A2 are SDC exactly when A1⁻¹ A2 is diagonalisable.",
        latex=LEMMA + r" \qquad (\operatorname{char} \ne 2)",
        check=Property(
            test=sdc_iff_diagonalisable,
            hypotheses={"the characteristic is not 2": lambda q, A1, A2: q != 2},
            sweep=small_pairs,
            strategy=larger_pairs,
            examples=(20, 150, 2000),
        ),
    ),
    Claim(
        id="lemma-a.2/literal",
        place="Lemma A.2",
        statement="The same over every field, since the lemma names none.",
        latex=LEMMA,
        check=Property(test=sdc_iff_diagonalisable, sweep=small_pairs),
        recorded="refuted",
        witness={"q": 2, "A1": A1, "A2": [[0, 0], [0, 0]]},
        repair="lemma-a.2",
    ),
]

NOTES = [
    Note(
        place="Proof of Theorem 3.5",
        kind="gap",
        text="The proof goes from a 2 × 2 pair that is not SDC to non-filling for every n. Not being SDC does "
        "not keep a pair from being an output (Example 3.4). It does if A1 is invertible, since W1 must then "
        "be; and for n ≥ 3 that needs another pair, such as (2 x1 x2 + x3² + … + xn², x2²).",
    ),
    Note(
        place="Proof of Theorem 3.5",
        kind="gap",
        text="V2 is given both as det A1 = det A2 = 0 and by all the (n - 1) × (n - 1) minors, which define "
        "the smaller set where both ranks are at most n - 2. Neither removes every singular A1, which "
        "B = A1⁻¹ A2 needs. Take V2 to be det A1 = 0.",
    ),
    Note(
        place="Proof of Theorem 3.5",
        kind="gap",
        text="The coefficients of the characteristic polynomial of B are rational in A1, not polynomial: "
        "det(A2 - x A1) serves instead. That V1 is proper needs an example, such as (I, diag(1, …, n)).",
    ),
    Note(
        place="Proof of Theorem 3.5",
        kind="misprint",
        text="In our copy, the line for Q A1 Qᵀ lacks the factor Qᵀ and an equals sign before its end. In "
        "the last displayed inclusion, S₂(Cⁿ) should be squared. The degree r in P_(n,n,2),r is 2.",
    ),
    Note(
        place="Lemma A.2",
        kind="remark",
        text="Its Q is a similarity, and need not be the congruence of Definition 3.1.",
    ),
]
