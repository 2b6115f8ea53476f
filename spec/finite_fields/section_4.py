"""Section 4: projective counts, and one or two neurons."""

from neurospec.claims.claim import Note
from neurospec.claims.counting import counting_claim

ONE_DIMENSIONAL = "Pbar(n,2,1,r) projective(k - 1)"
TWO_DIMENSIONAL = "binomial(Pbar(n,1,1,r), 2) N_2(2,k)/(q - 1)"
EQUATION_12 = f"Pbar = {ONE_DIMENSIONAL} + {TWO_DIMENSIONAL}"
EQUATION_13 = f"Pbar = {ONE_DIMENSIONAL} + (2/((q + 1) q)) {TWO_DIMENSIONAL}"
PROP_4_3 = {"two neurons": "m = 2", "p does not divide r": "not divides(p, r)", "not linear": "r > 1"}

CLAIMS = [
    counting_claim(
        id="lemma-4.1",
        place="Lemma 4.1",
        statement="The outputs are 0 and whole lines through 0. The lines are counted directly.",
        formula="P = (q - 1) Pbar + 1",
        engine="reference",
        effort=3,
    ),
    counting_claim(
        id="lemma-4.2",
        place="Lemma 4.2",
        statement="Up to scale, an output of one neuron is a line of inputs and a line of outputs.",
        formula="Pbar = Pbar(n,1,1,r) projective(k - 1) = (q^n - 1)(q^k - 1)/(q - 1)^2",
        where={"one neuron": "m = 1"},
        engine="search",
    ),
    counting_claim(
        id="prop-4.3",
        place="Proposition 4.3, Equation 12",
        statement="The outputs of two neurons span a line or a plane, and a plane determines its two neurons.",
        formula=EQUATION_12,
        where=PROP_4_3,
        engine="search",
        effort=3,
    ),
    counting_claim(
        id="prop-4.4",
        place="Proposition 4.4, Equation 13",
        statement="For a linear network each plane comes from q(q + 1)/2 pairs of neurons.",
        formula=EQUATION_13,
        where={"two neurons": "m = 2", "linear": "r = 1"},
        engine="search",
        effort=3,
    ),
    counting_claim(
        id="cor-4.5.1",
        place="Corollary 4.5.1",
        statement="For two neurons, Equation 13 holds if r is a power of p, 1 included, and Equation 12 if not.",
        formula=f"(is_power(r, p) and {EQUATION_13}) or (not is_power(r, p) and {EQUATION_12})",
        where={"two neurons": "m = 2"},
        engine="search",
    ),
    counting_claim(
        id="cor-4.5.1/literal",
        place="Corollary 4.5.1",
        statement="Equation 12 holds unless r = p^i, if i is taken to be positive, as the exponent is in "
        "Proposition 5.2.",
        formula=EQUATION_12,
        where={"two neurons": "m = 2", "r is not p, p², ...": "r = 1 or not is_power(r, p)"},
        engine="search",
        recorded="refuted",
        witness={"n": 2, "m": 2, "k": 2, "r": 1, "q": 2},
        repair="cor-4.5.1",
        finding="The corollary, like rows 3 and 4 of Table 1, is right provided that r = p^i includes i = 0. "
        "It would help to say so.",
    ),
    counting_claim(
        id="prop-4.3/function",
        place="Proposition 4.3, carried over to functions",
        statement="Not a claim of the paper, but a test of its choice of ambient space: does Equation 12 survive "
        "if outputs that agree on all of F_q^n are identified?",
        formula=EQUATION_12,
        where=PROP_4_3,
        model="function",
        engine="reference",
        recorded="refuted",
        witness={"n": 2, "m": 2, "k": 2, "r": 3, "q": 2},
        repair="prop-4.3",
    ),
]

NOTES = [
    Note(
        place="Proofs of Lemma 4.2 and Proposition 4.3",
        kind="gap",
        text="Both argue with entries of tensors, while the neuromanifold consists of polynomials. The entry "
        "that they use appears in the polynomial with the factor r. That is harmless in Proposition 4.3, where p "
        "does not divide r; Lemma 4.2 needs Proposition 5.1 first. The statements themselves hold.",
    ),
    Note(
        place="Proof of Lemma 4.2",
        kind="misprint",
        text="“If L_2 = λ L_1” should be said of the r-th tensor powers; as printed it assumes the conclusion.",
    ),
    Note(
        place="Problems 3.7 and 4.5",
        kind="not machine-checkable",
        text="These are open questions, not statements. The part “Beyond the papers” has partial answers.",
    ),
]
