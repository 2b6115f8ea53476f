"""Experiment 1: a quadratic of rank 3, at width 2."""

import math
from dataclasses import replace

import neurospec
from neurospec.claims.claim import Budget, Claim, Counterexample, Evidence, Note
from neurospec.files import shipped

from .collapse import both_zero_loss
from .experiments import (
    BALANCED,
    FIRST,
    RUNS,
    SECOND,
    Experiment,
    log_losses,
    observed,
    p_value_matches,
    trained,
)

EXPERIMENT = Experiment(d=3)
PLACE = "Section 4.1"


def floor_is_five_halves(budget: Budget) -> Evidence:
    from neurospec.decomposition.obligations import replay

    exact = neurospec.floor(EXPERIMENT.target, m=2).exact
    if exact != "5/2" or not replay(shipped("proofs") / "experiment-1-floor.smt2"):
        return Evidence(
            "inconclusive", f"The proof does not replay, or the formula's {exact} differs from it."
        )
    return Evidence(
        "proved",
        "The least population loss is 5/2, at 5/4 (x1^2 + x2^2). The formula in eigenvalues agrees.",
        proof="Z3 replays proofs/experiment-1-floor.smt2, which completes a square at a unit vector "
        "orthogonal to both neurons.",
    )


def three_basins(budget: Budget) -> Evidence:
    return replace(EXPERIMENT.three_basins(budget), exhibits=(trained(EXPERIMENT.target, budget.seed),))


def balanced_is_optimal(budget: Budget) -> Evidence:
    training = trained(EXPERIMENT.target, budget.seed)
    balanced = training.kept[training.names == BALANCED]
    floors = training.runs.floors[balanced]
    ratios = training.runs.losses[balanced] / floors
    return observed(
        ratios.mean() < 1.1,
        f"The best loss found on a run's own points is {floors.mean():.2f} +- {floors.std():.2f}. Balanced "
        f"runs end {ratios.mean() - 1:.1%} above it on average, where we allowed 10%. Of {len(ratios)}, "
        f"{(ratios < 1.001).sum()} reach it to 0.1%: a sample breaks the family of optima into a few "
        "local minima.",
    )


def uniform_inputs(budget: Budget) -> Evidence:

    training = trained(EXPERIMENT.target, budget.seed, inputs="uniform")
    zero, ours = neurospec.floor(EXPERIMENT.target, m=0, inputs="uniform"), log_losses(training, BALANCED)
    summary = (
        f"On [-1, 1]^3 even the zero network scores {zero.exact} (log10 {math.log10(zero.upper):.2f}), and "
        f"the worst of {RUNS} runs {training.log_losses.max():.2f}. Balanced runs average {ours.mean():.2f}."
    )
    if training.log_losses.max() >= 0.315:
        return Evidence("inconclusive", summary)
    found = Counterexample({"inputs": "uniform"}, "0.32", f"{ours.mean():.2f}", "Adam")
    return Evidence("refuted", summary, counterexample=found)


CLAIMS = [
    Claim(
        id="experiment-1-floor",
        place=f"{PLACE}, expectation 1; Section 5",
        statement="At width 2, the least loss on x1^2 + x2^2 + x3^2 is positive. We find that it is 5/2.",
        latex=r"\min_w \; \mathbb{E}_{x \sim \mathcal{N}(0, I_3)} \big(f_w(x) - |x|^2\big)^2 = \tfrac{5}{2}",
        check=floor_is_five_halves,
        recorded="proved",
    ),
    Claim(
        id="experiment-1-basins",
        place=f"{PLACE}, expectation 2",
        statement="Runs end in three main basins (balanced, or either neuron dominant), and rarely at "
        "both-zero.",
        check=three_basins,
    ),
    Claim(
        id="experiment-1-loss-order",
        place=f"{PLACE}, expectation 4",
        statement="Balanced runs have the lowest loss, then single-neuron runs, then both-zero runs.",
        check=EXPERIMENT.loss_order,
    ),
    Claim(
        id="experiment-1-basin-counts",
        place=f"{PLACE}.1, result 1",
        statement="Of 500 runs, 259 are balanced, 126 neuron-1, 99 neuron-2 and 16 both-zero.",
        check=EXPERIMENT.basin_counts((259, 126, 99, 16)),
        recorded="inconclusive",
    ),
    Claim(
        id="experiment-1-balanced-loss",
        place=f"{PLACE}.1, result 2",
        statement="Balanced runs have a mean log10 loss of 0.32. That is under log10(5/2) = 0.40, as a loss "
        "on the training points may be.",
        check=EXPERIMENT.mean_loss(0.32, BALANCED),
    ),
    Claim(
        id="experiment-1-balanced-loss/uniform",
        place=f"{PLACE}.1, result 2; Section 3",
        statement="The same, if the inputs are uniform on [-1, 1]^3, as Section 3 first says.",
        check=uniform_inputs,
        recorded="refuted",
        witness={"inputs": "uniform"},
        repair="experiment-1-balanced-loss",
    ),
    Claim(
        id="experiment-1-balanced-is-optimal",
        place=f"{PLACE}.1, result 2",
        statement="Balanced runs attain the least loss that the rank allows.",
        check=balanced_is_optimal,
    ),
    Claim(
        id="experiment-1-single-neuron-loss",
        place=f"{PLACE}.1, result 2",
        statement="The single-neuron basins have mean log10 losses of 0.69 and 0.72, or 0.70 together.",
        check=EXPERIMENT.mean_loss((126 * 0.69 + 99 * 0.72) / 225, FIRST, SECOND),
        recorded="inconclusive",
    ),
    Claim(
        id="experiment-1-neurons-alike",
        place=f"{PLACE}.1, result 2",
        statement="The two single-neuron basins have the same error.",
        check=EXPERIMENT.neurons_alike,
    ),
    Claim(
        id="experiment-1-both-zero-loss",
        place=f"{PLACE}.1, result 2",
        statement="Runs in which both neurons collapse have a mean log10 loss of 1.73.",
        check=both_zero_loss(EXPERIMENT, "1.73"),
        recorded="refuted",
        witness={"target": EXPERIMENT.target, "m": 2},
        finding="The losses reported for runs in which both neurons collapse (log10 1.73 and 1.45) are over "
        "three times those of a network that outputs nothing. They may have been measured in another way. "
        "The order of the basins, which is the paper's point, stands.",
    ),
    Claim(
        id="experiment-1-correlation",
        place="Section 4.2.1; Figure 5, left",
        statement="The initial distance to the converged points has a correlation of -0.201 with log10 loss.",
        check=EXPERIMENT.correlation(-0.201),
        recorded="inconclusive",
    ),
    Claim(
        id="experiment-1-p-value",
        place="Section 4.2.1",
        statement="Over 500 runs, a correlation of -0.201 has p = 5.87e-6.",
        check=p_value_matches(-0.201, 5.87e-6),
    ),
]

NOTES = [
    Note(
        place=f"{PLACE}, expectation 3, results 3 and 4; Figure 1",
        kind="not machine-checkable",
        text="The torus, ring, wedges, spindle, ellipse and patches describe pictures, and have no "
        "definition to test. Our own pictures stand under experiment-1-basins.",
    ),
    Note(
        place=f"{PLACE}, expectation 3 and result 4",
        kind="remark",
        text="The best functions are 5/4 (|x|^2 - (v . x)^2) for any unit vector v. They form a projective "
        "plane, which is a surface and not a curve.",
    ),
    Note(
        place=f"{PLACE}.1, result 4",
        kind="gap",
        text="Swapping the neurons changes no function, so the neuron-1 and neuron-2 runs have the same law "
        "in coefficient space. Two patches there cannot be those two basins. They could be two local minima "
        "of one sample that all runs share.",
    ),
]
