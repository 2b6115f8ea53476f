"""Experiment 2: a quadratic of rank 2, at width 2."""

from fractions import Fraction
from typing import TYPE_CHECKING

import neurospec
from neurospec.claims.claim import Budget, Claim, Evidence, Note
from neurospec.claims.search import Property, Trial

from .collapse import both_zero_loss
from .experiments import (
    BALANCED,
    BASINS,
    FIRST,
    LEVEL,
    SECOND,
    Experiment,
    fits_exactly,
    log_losses,
    observed,
    p_value_matches,
    trained,
)

if TYPE_CHECKING:
    from neurospec.training.outcomes import Training

EXPERIMENT = Experiment(d=2)
PLACE = "Section 4.2"
ROTATED = "((x1 + 2 x2 + 2 x3)/3)^2 + ((2 x1 + x2 - 2 x3)/3)^2"


def balanced_loss(budget: Budget) -> Evidence:
    ours = log_losses(trained(EXPERIMENT.target, budget.seed), BALANCED).mean()
    return observed(
        abs(ours + 12.65) < 1,
        f"This is rounding error, and depends on the precision, which the paper does not state. In double "
        f"precision we get {ours:.1f}. The square of single precision's rounding error is about 1e-14.",
    )


def clusters(budget: Budget) -> Evidence:
    def spreads(training: "Training") -> list[float]:
        """In each cluster, the share of the runs that end within 0.1 of the best-placed one."""
        from scipy.spatial.distance import cdist

        ends = training.final.coefficients(2)[:, 0]
        groups = (ends[training.ranks == rank] for rank in (2, 1, 0))
        return [(cdist(group, group) < 0.1).mean(axis=1).max() for group in groups if len(group)]

    fresh = spreads(trained(EXPERIMENT.target, budget.seed))
    shared = spreads(trained(EXPERIMENT.target, budget.seed, sample="shared"))
    first, second = (", ".join(f"{share:.0%}" for share in shares) for shares in (fresh, shared))
    return observed(
        min(fresh + shared) > 0.9,
        f"Of the runs that learn rank 2, 1 and 0, {first} end within 0.1 of one point when each run draws "
        "its own sample, as Section 3 says: those of rank 1 lie on a circle. With one shared sample, which "
        f"singles out a point or two of that circle, the shares are {second}.",
    )


def is_the_only_best_square(w: list[int]) -> Trial:
    """The single neuron 4/3 (w . x)^2 / |w|^2 against 4/3 x1^2, in exact arithmetic."""
    import numpy as np

    from neurospec.training.forms import Weights
    from neurospec.training.population import exact_loss

    floor = neurospec.floor(EXPERIMENT.target, m=1, n=3)
    loss = exact_loss(
        floor.target, "gaussian", Weights(np.array([w]), np.array([[Fraction(4, 3) / sum(x * x for x in w)]]))
    )
    holds = (str(loss) == floor.exact) == (not any(w[1:]))
    return Trial(
        holds, f"a loss above the floor of {floor.exact}, which 4/3 x1^2 attains", loss, "exact moments"
    )


def rotation_changes_nothing(budget: Budget) -> Evidence:
    from scipy.stats import chi2_contingency, ttest_ind

    both = trained(EXPERIMENT.target, budget.seed), trained(ROTATED, budget.seed + 1)
    counts = [[len(log_losses(training, name)) for name in BASINS] for training in both]
    of_counts = chi2_contingency(counts).pvalue
    of_losses = ttest_ind(*(log_losses(training, FIRST, SECOND) for training in both)).pvalue
    return observed(
        min(of_counts, of_losses) >= LEVEL and bool(both[1].at_floor.any()),
        f"On {ROTATED}, {both[1].at_floor.sum()} runs fit exactly. At the level {LEVEL:g}, a chi-squared "
        f"test of the basin counts gives p = {of_counts:.2g}, and a t-test of the single-neuron losses "
        f"p = {of_losses:.2g}.",
    )


CLAIMS = [
    Claim(
        id="experiment-2-exact-fit",
        place=f"{PLACE}, expectation 1; Section 5",
        statement="A network of width 2 can output x1^2 + x2^2, and balanced runs fit it to machine "
        "precision.",
        check=fits_exactly(EXPERIMENT.target),
    ),
    Claim(
        id="experiment-2-basins",
        place=f"{PLACE}, expectation 2",
        statement="Runs end in three main basins (balanced, or either neuron dominant), and rarely at "
        "both-zero.",
        check=EXPERIMENT.three_basins,
    ),
    Claim(
        id="experiment-2-loss-order",
        place=f"{PLACE}, expectation 4",
        statement="Balanced runs have the lowest loss, then single-neuron runs, then both-zero runs.",
        check=EXPERIMENT.loss_order,
    ),
    Claim(
        id="experiment-2-basin-counts",
        place=f"{PLACE}.1, result 1",
        statement="Of 500 runs, 299 are balanced, 99 neuron-1, 86 neuron-2 and 16 both-zero.",
        check=EXPERIMENT.basin_counts((299, 99, 86, 16)),
        recorded="inconclusive",
    ),
    Claim(
        id="experiment-2-balanced-loss",
        place=f"{PLACE}.1, result 2",
        statement="Balanced runs have a mean log10 loss of -12.65.",
        check=balanced_loss,
        recorded="inconclusive",
    ),
    Claim(
        id="experiment-2-single-neuron-loss",
        place=f"{PLACE}.1, result 2",
        statement="The single-neuron basins have a mean log10 loss of 0.40.",
        check=EXPERIMENT.mean_loss(0.40, FIRST, SECOND),
    ),
    Claim(
        id="experiment-2-neurons-alike",
        place=f"{PLACE}.1, result 2",
        statement="The two single-neuron basins have the same error.",
        check=EXPERIMENT.neurons_alike,
    ),
    Claim(
        id="experiment-2-both-zero-loss",
        place=f"{PLACE}.1, result 2",
        statement="Runs in which both neurons collapse have a mean log10 loss of 1.45.",
        check=both_zero_loss(EXPERIMENT, "1.45"),
        recorded="refuted",
        witness={"target": EXPERIMENT.target, "m": 2},
    ),
    Claim(
        id="experiment-2-clusters",
        place=f"{PLACE}, expectation 3 and result 4",
        statement="In coefficient space the runs end in three point-like clusters: balanced, single-neuron, "
        "zero.",
        check=clusters,
        recorded="inconclusive",
    ),
    Claim(
        id="experiment-2-clusters/literal",
        place=f"{PLACE}.1, result 4",
        statement="The loss has three discrete optima as a function, so the best single neuron is unique.",
        check=Property(
            test=is_the_only_best_square,
            sweep=lambda _: [{"w": w} for w in ([1, 0, 0], [0, 0, 1], [0, 1, 0])],
        ),
        recorded="refuted",
        witness={"w": [0, 1, 0]},
    ),
    Claim(
        id="experiment-2-correlation",
        place=f"{PLACE}.1; Figure 5, right",
        statement="The initial distance to the converged points has a correlation of -0.267 with log10 loss.",
        check=EXPERIMENT.correlation(-0.267),
        recorded="inconclusive",
    ),
    Claim(
        id="experiment-2-p-value",
        place=f"{PLACE}.1",
        statement="Over 500 runs, a correlation of -0.267 has p = 1.41e-9.",
        check=p_value_matches(-0.267, 1.41e-9),
    ),
    Claim(
        id="experiment-2-rotation",
        place=f"{PLACE}.1",
        statement="Rotating the target gives the same results, so they are due to rank and not to Adam.",
        check=rotation_changes_nothing,
    ),
]

NOTES = [
    Note(
        place=f"{PLACE}, expectation 3 and result 3; Figure 2",
        kind="not machine-checkable",
        text="The ring, wedges and spindle in weight space describe a picture, and have no definition to "
        "test. Our own pictures stand under experiment-2-exact-fit.",
    ),
    Note(
        place=f"{PLACE}.1, initial distance",
        kind="gap",
        text="The solution sheet is not defined, nor is the space in which distance is taken. The p-values "
        "treat the runs as independent, though each distance depends on where the other runs ended.",
    ),
    Note(
        place=f"{PLACE}.1, initial distance",
        kind="misprint",
        text="The text points to Appendix Figure 3, but the scatter plots are Figure 5.",
    ),
]
