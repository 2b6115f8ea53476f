"""Experiment 3: cubics of rank 3 and 2, at width 2."""

from itertools import permutations

import neurospec
from neurospec.claims.claim import Budget, Claim, Coverage, Evidence, Note

from .experiments import fits_exactly, observed, trained

G1, G2 = "x1^3 + x2^3 + x3^3", "x1^3 + x2^3"
PLACE = "Section 4.3"


def ten_critical_points(budget: Budget) -> Evidence:
    """Zeros of the population gradient, told apart by their neurons' outputs, which no rescaling changes."""
    import numpy as np
    from scipy.optimize import root
    from scipy.spatial.distance import cdist

    from neurospec.training.objective import on_population
    from neurospec.training.search import minimise

    objective = on_population(neurospec.floor(G1, m=0).target, "gaussian")
    _, starts = minimise(objective, np.random.default_rng(budget.seed).standard_normal((2, 3, 60)), steps=4)
    outputs, losses = [], []
    for start in starts.transpose(2, 0, 1):
        found = root(lambda v: objective.gradient(v.reshape(2, 4, 1)).ravel(), start.ravel(), method="lm").x
        for order in permutations(
            range(3)
        ):  # the target's symmetries give more, and so does swapping neurons
            for batch in (found.reshape(2, 4, 1)[::step, [*order, 3]] for step in (1, -1)):
                if np.abs(objective.gradient(batch)).max() < 1e-9:
                    outputs.append((batch[:, 3:] * (objective.nodes @ batch[:, :3]) ** 3).ravel())
                    losses.append(round(float(objective.loss(batch)[0]), 3))
    distinct = np.array(losses)[~np.tril(cdist(outputs, outputs) < 0.05, -1).any(axis=1)]
    levels = ", ".join(
        f"{count} at {loss:g}" for loss, count in zip(*np.unique(distinct, return_counts=True), strict=True)
    )
    summary = (
        f"Up to rescaling its neurons, the population loss has at least {len(distinct)} (by loss: {levels})."
    )
    covered = (Coverage("Levenberg-Marquardt on the gradient", starts.shape[-1], starts.shape[-1]),)
    return Evidence("holds" if len(distinct) >= 10 else "inconclusive", summary, covered)


def loop_and_cluster(budget: Budget) -> Evidence:
    import numpy as np

    from neurospec.training.outcomes import principal_components

    training = trained(G1, budget.seed)
    ends = training.final.coefficients(3)[:, 0]
    x, y = principal_components(ends[training.ranks == 2], 2).T
    radii, angles = np.hypot(x, y), np.sort(np.degrees(np.arctan2(y, x)))
    hole, gap = np.percentile(radii, 2) / np.median(radii), np.diff(angles, append=angles[0] + 360).max()
    two, one = (training.log_losses[training.ranks == rank] for rank in (2, 1))
    return observed(
        hole > 0.5 and gap < 90 and one.mean() > two.mean(),
        f"In their first two principal components, the {len(two)} runs of rank 2 go round a hole: 98% lie "
        f"beyond {hole:.2f} of the median radius (we asked for 0.5), and the widest gap is {gap:.0f} degrees "
        f"(we allowed 90). The {len(one)} runs of rank 1 are the cluster, with a mean log10 loss of "
        f"{one.mean():.2f} against {two.mean():.2f}.",
        training,
    )


CLAIMS = [
    Claim(
        id="experiment-3-critical-points",
        place=PLACE,
        statement="For x1^3 + x2^3 + x3^3 there are at least 10 critical points in the parameter space.",
        check=ten_critical_points,
    ),
    Claim(
        id="experiment-3-loop",
        place=f"{PLACE}; Figure 3",
        statement="For x1^3 + x2^3 + x3^3 the learned functions form a closed loop and a small cluster.",
        check=loop_and_cluster,
    ),
    Claim(
        id="experiment-3-exact-fit",
        place=f"{PLACE}; Figure 4",
        statement="The network learns x1^3 + x2^3 exactly, so the loop shrinks to one cluster of optimal "
        "functions.",
        check=fits_exactly(G2),
    ),
]

NOTES = [
    Note(
        place=f"{PLACE}; Figure 3",
        kind="not machine-checkable",
        text="The families of 4 and 6 points are clusters in a picture. Their number depends on the "
        "projection and on whether signs and scales of neurons are told apart.",
    ),
    Note(
        place=PLACE,
        kind="remark",
        text="The loop is made of minima of different samples. On the population loss, the search under "
        "experiment-3-critical-points finds isolated minima and saddles along it, at nearly the same height.",
    ),
    Note(place="Figure 4", kind="misprint", text="The caption calls the target q_2; the text calls it g_2."),
]
