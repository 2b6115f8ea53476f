"""Section 3.2: simultaneous diagonalisation by congruence (SDC), and how it differs from being an output."""

from itertools import combinations, product
from typing import Any

import neurospec
from neurospec.claims.claim import Budget, Case, Claim, Evidence, Note
from neurospec.claims.search import Property, Trial, compare

from .congruence import diagonal_spaces, output_spaces, symmetric_tensors, tuples

EXAMPLE = ("2*x1*x2", "x2^2")


def shapes(budget: Budget, degrees: tuple[int, ...], outputs: tuple[int, ...]) -> list[Case]:
    """Those whose tensors and bases can all be listed."""
    sizes = [(1, 3), (2, 2), (2, 3), (2, 5), (3, 2), (3, 3), (2, 7)][: budget.pick(4, 6, 7)]
    cases = product(sizes, degrees, outputs)
    return [{"n": n, "k": k, "r": r, "q": q} for (n, q), r, k in cases if n < 3 or (k < 3 and q * r < 9)]


def sdc_tuples_are_outputs(n: int, k: int, r: int, q: int) -> Trial:
    missed = tuples(diagonal_spaces(n, r, q), k) - tuples(output_spaces(n, r, q), k)
    return compare("0 SDC tuples missed", f"{len(missed)} SDC tuples missed", trivial=n == 1)


def some_output_is_not_sdc(n: int, q: int) -> Trial:
    if n < 3 or q**n <= 27:
        found = bool(tuples(output_spaces(n, 2, q), 2) - tuples(diagonal_spaces(n, 2, q), 2))
        route = "enumeration"
    else:
        found = bool(neurospec.width(EXAMPLE, q=q, n=n, m=n)) and not neurospec.sdc(EXAMPLE, q=q, n=n)
        route = "certificates for Example 3.4, with more variables"
    return Trial(found, "an output that is not SDC", "one" if found else "that there is none", route)


def example_3_4(budget: Budget) -> Evidence:
    import sympy

    x = sympy.Matrix(sympy.symbols("x1:4"))
    W1, W2 = sympy.Matrix([[1, 0, 0], [0, 1, 0], [1, 1, 0]]), sympy.Matrix([[-1, -1, 1], [0, 1, 0]])
    outputs = (W2 * (W1 * x).applyfunc(lambda z: z**2)).expand()
    A1, A2 = (sympy.hessian(f, x) / 2 for f in outputs)
    witness = neurospec.sdc(A1, A2, q="Q").certificate.get("obstruction", {})
    U, M = sympy.Matrix(witness.get("U", [])), sympy.Matrix(witness.get("M", []))
    if not (
        list(outputs) == [2 * x[0] * x[1], x[1] ** 2]
        and U.shape == (3, 2)
        and all(entry.is_integer for entry in (*U, *M))
        and A2 * U == A1 * U * M
        and any(abs((A1 * U)[rows, :].det()) == 1 for rows in combinations(range(3), 2))
        and (M**2).is_zero_matrix
        and sympy.gcd(list(M)) == 1
    ):
        return Evidence("inconclusive", "The identities over the integers did not check.")
    return Evidence(
        "proved",
        "The weights output the pair, and the pair is not SDC, over every field.",
        proof=f"The output expands to {list(outputs)} over the integers. With U = {U.tolist()} and "
        f"M = {M.tolist()}, A2 U = A1 U M, and A1 U has a minor ±1. For an SDC pair, M would then be "
        "diagonalisable (proofs/certificates.md), but M² = 0 and M is not zero in any field.",
    )


def slices_decide(n: int, k: int, r: int, q: int) -> Trial:
    def slices(tensor: Any) -> list[Any]:
        return [tensor[start : start + n * n] for start in range(0, n**r, n * n)]

    sdc = tuples(diagonal_spaces(n, r, q), k)
    every = symmetric_tensors(n, r, q)
    spaces = [[t for t in every if space.issuperset(slices(t))] for space in diagonal_spaces(n, 2, q)]
    differ = sdc ^ tuples(map(frozenset, spaces), k)
    return compare("0 tuples differ", f"{len(differ)} tuples differ", trivial=n == 1)


CLAIMS = [
    Claim(
        id="def-3.1/membership",
        place="After Definition 3.1",
        statement="A pair of symmetric n × n matrices that is SDC is an output of the (n, n, 2) network.",
        latex=r"(A_1, A_2) \text{ SDC} \implies (A_1, A_2) \in \mathcal{P}_{(n,n,2),2}",
        check=Property(test=sdc_tuples_are_outputs, sweep=lambda budget: shapes(budget, (2,), (2,))),
    ),
    Claim(
        id="def-3.1/no-converse",
        place="After Definition 3.1",
        statement="The converse fails: from n = 3 on, as in the example that follows, some output is not SDC.",
        latex=r"\mathcal{P}_{(n,n,2),2} \not\subseteq \{\text{SDC pairs}\} \qquad (n \ge 3)",
        check=Property(
            test=some_output_is_not_sdc,
            hypotheses={"n ≥ 3": lambda n, q: n >= 3},
            sweep=lambda budget: [
                {"n": n, "q": q}
                for n, q in [(2, 3), *product(range(3, budget.pick(5, 8, 20)), (3, 5, 7, 9, 25, 101))]
            ],
        ),
    ),
    Claim(
        id="example-3.4",
        place="Example 3.4",
        statement="The (3, 3, 2) network with neurons x1, x2 and x1 + x2 outputs 2 x1 x2 and x2², "
        "which are not SDC.",
        latex=r"(2x_1x_2,\ x_2^2) \in \mathcal{P}_{(3,3,2),2}, \text{ and it is not SDC}",
        check=example_3_4,
        recorded="proved",
    ),
    Claim(
        id="lemma-3.8",
        place="Lemma 3.8",
        statement="Each SDC k-tuple of symmetric tensors of order r is an output of the (n, n, k) network.",
        latex=r"\{\text{SDC } k\text{-tuples}\} \subseteq \mathcal{P}_{(n,n,k),r}",
        check=Property(
            test=sdc_tuples_are_outputs, sweep=lambda budget: shapes(budget, (1, 2, 3, 4), (1, 2))
        ),
    ),
    Claim(
        id="problem-3.9/slices",
        place="Problem 3.9",
        statement="An answer, not in the paper: tensors of order r ≥ 2 are SDC exactly when the matrices that "
        "are their slices are. `neurospec sdc` decides that in polynomial time, over C and over every F_q.",
        latex=r"(A_i)_i \text{ SDC} \iff \bigl(A_i(e_{j_3}, \dots, e_{j_r}, \cdot, \cdot)\bigr)_{i, j} "
        r"\text{ SDC}",
        check=Property(test=slices_decide, sweep=lambda budget: shapes(budget, (3, 4), (1, 2))),
    ),
]

NOTES = [
    Note(place="Equation 11", kind="misprint", text="The sum ends at m, which is n in this section."),
    Note(
        place="After Definition 3.1",
        kind="remark",
        text="A pair that is an output of width n but not SDC must be one in fewer than n variables: "
        "otherwise W1 is invertible. So there is none for n ≤ 2.",
    ),
    Note(
        place="Example 3.4",
        kind="gap",
        text="Lemma A.2 asks for an invertible A1, and here both 3 × 3 matrices are singular. The conclusion "
        "is right: drop the common kernel first, or use the witness under example-3.4.",
    ),
    Note(
        place="Lemma 3.8",
        kind="remark",
        text="SDC is defined for one tensor only. For a tuple we read it, as in Definition 3.1, with one "
        "invertible Q for all its members.",
    ),
    Note(
        place="After Problem 3.9",
        kind="not machine-checkable",
        text="What Kusejko and Bustamante et al. solved is a statement about the literature.",
    ),
]
