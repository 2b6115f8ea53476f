"""The paper's protocol, and the checks that its experiments share.

The paper does not say how the weights start. We assume PyTorch's default for linear layers, which
comes closest to its figures. Every statistical test is at the level LEVEL.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import neurospec
from neurospec.claims.claim import Budget, Check, Counterexample, Coverage, Evidence

if TYPE_CHECKING:
    from neurospec.training.forms import Array
    from neurospec.training.outcomes import Training

RUNS, POINTS = 500, 1000
LEVEL = 1e-6  # low enough for a verdict to be the same under any seed
MARGIN = 0.05  # mean log10 losses this close are the same: 12% in the loss
STARTS = {"torch": "PyTorch's default", "normal": "N(0, 1)", "small": "N(0, 0.01^2)"}
BASINS = BALANCED, FIRST, SECOND, BOTH_ZERO = (
    "balanced",
    "neuron 1 dominates",
    "neuron 2 dominates",
    "all zero",
)
RAN = (Coverage("Adam from PyTorch's default weights", RUNS, RUNS),)


@cache
def trained(target: str, seed: int, m: int = 2, **changes: Any) -> "Training":
    return neurospec.train(target, m=m, n=3, runs=RUNS, points=POINTS, seed=seed, **changes)


def log_losses(training: "Training", *basins: str) -> "Array":
    return training.log_losses[[name in basins for name in training.names]]


def observed(seen: bool, summary: str, *exhibits: object) -> Evidence:
    """What our runs did. They cannot refute a report of other runs, so a miss is inconclusive."""
    if seen:
        return Evidence("holds", summary, RAN, exhibits=exhibits)
    return Evidence("inconclusive", f"{summary} The authors' code would settle it.", RAN, exhibits=exhibits)


def fits_exactly(target: str) -> Check:
    def check(budget: Budget) -> Evidence:
        training = trained(target, budget.seed)
        balanced = log_losses(training, BALANCED)
        fitted = int((balanced < -12).sum())
        floor = neurospec.floor(target, m=2, n=3).exact
        return observed(
            floor == "0" and fitted > 0.9 * len(balanced),
            f"The exact floor is {floor}. Of {len(balanced)} balanced runs, {fitted} end with a loss under "
            "1e-12; we asked for nine in ten, since Adam jumps away from a minimum now and then.",
            training,
        )

    return check


@dataclass(frozen=True)
class Experiment:
    """An experiment on x1^2 + ... + xd^2 in three variables, whose methods are checks of what it reports."""

    d: int

    @property
    def target(self) -> str:
        return " + ".join(f"x{i + 1}^2" for i in range(self.d))

    def three_basins(self, budget: Budget) -> Evidence:
        counts = self._counts(budget)
        return observed(
            min(counts[:3]) >= RUNS / 10 > counts[3],
            f"Our runs split {_split(counts)} (balanced, neuron 1, neuron 2, both zero). We asked for a "
            "tenth of the runs in each of the first three, and for fewer in the last.",
        )

    def loss_order(self, budget: Budget) -> Evidence:
        from scipy.stats import ttest_ind

        training = trained(self.target, budget.seed)
        low, middle, high = (
            log_losses(training, *names) for names in [[BALANCED], [FIRST, SECOND], [BOTH_ZERO]]
        )
        p = max(ttest_ind(*pair, alternative="less").pvalue for pair in [(low, middle), (middle, high)])
        return observed(
            p < LEVEL,
            f"The mean log10 losses are {low.mean():.2f}, {middle.mean():.2f} and {high.mean():.2f}. "
            f"One-sided t-tests of the two steps, at the level {LEVEL:g}, give p <= {p:.0e}.",
        )

    def neurons_alike(self, budget: Budget) -> Evidence:
        from scipy.stats import ttest_ind

        first, second = (log_losses(trained(self.target, budget.seed), name) for name in (FIRST, SECOND))
        p = ttest_ind(first, second).pvalue
        return observed(
            p >= LEVEL,
            f"The mean log10 losses are {first.mean():.3f} and {second.mean():.3f}. A two-sided t-test at "
            f"the level {LEVEL:g} gives p = {p:.2g}.",
        )

    def basin_counts(self, printed: tuple[int, int, int, int]) -> Check:
        def check(budget: Budget) -> Evidence:
            from scipy.stats import chi2_contingency

            counts = {name: self._counts(budget, start) for start, name in STARTS.items()}
            p = {name: chi2_contingency([printed, ours]).pvalue for name, ours in counts.items()}
            ours = {name: f"{_split(counts[name])} (p = {p[name]:.1g})" for name in counts}
            return _under_each_start(
                min(p.values()) >= LEVEL and sum(printed) == RUNS, "Chi-squared tests", ours
            )

        return check

    def correlation(self, printed: float) -> Check:
        def check(budget: Budget) -> Evidence:
            from scipy.stats import norm, pearsonr

            ours, least = {}, 1.0
            for start, name in STARTS.items():
                training = self._trained(budget, start)
                found = pearsonr(training.initial_distances, training.log_losses).statistic
                p = 2 * norm.sf(abs(math.atanh(found) - math.atanh(printed)) / math.sqrt(2 / (RUNS - 3)))
                ours[name], least = f"{found:.3f} (p = {p:.1g})", min(least, p)
            tests = "With distance taken in the weights, to the nearest end of any run, Fisher's z-tests"
            return _under_each_start(least >= LEVEL, tests, ours)

        return check

    def mean_loss(self, printed: float, *basins: str) -> Check:
        """An equivalence test: is the mean log10 loss in these basins within MARGIN of the printed one?"""

        def check(budget: Budget) -> Evidence:
            from scipy.stats import ttest_1samp

            ours = log_losses(trained(self.target, budget.seed), *basins)
            sides = {"greater": printed - MARGIN, "less": printed + MARGIN}
            p = max(ttest_1samp(ours, end, alternative=side).pvalue for side, end in sides.items())
            summary = (
                f"Our {len(ours)} runs have a mean of {ours.mean():.3f}. Two one-sided t-tests at the level "
                f"{LEVEL:g}, that it is within {MARGIN} of {printed:.2f}, give p = {p:.1g}."
            )
            if p >= LEVEL:
                summary += (
                    f" One run varies by {ours.std():.2f}, mostly with its sample, so the printed value "
                    "could arise if all runs shared one sample."
                )
            return observed(p < LEVEL, summary)

        return check

    def _trained(self, budget: Budget, start: str) -> "Training":
        return trained(self.target, budget.seed, **({} if start == "torch" else {"start": start}))

    def _counts(self, budget: Budget, start: str = "torch") -> list[int]:
        return [len(log_losses(self._trained(budget, start), name)) for name in BASINS]


def _split(counts: list[int]) -> str:
    return "/".join(map(str, counts))


def _under_each_start(all_agree: bool, tests: str, ours: Mapping[str, str]) -> Evidence:
    found = "; ".join(f"{value} from {start} weights" for start, value in ours.items())
    lead = "" if all_agree else "It depends on the first weights, which the paper does not state. "
    return observed(
        all_agree, f"{lead}{tests} at the level {LEVEL:g} compare the printed value with {found}."
    )


def p_value_matches(correlation: float, p: float) -> Check:
    """Whether some correlation that rounds to the printed one has the printed p-value."""

    def check(budget: Budget) -> Evidence:
        from scipy.stats import t

        ends = (abs(correlation) + half for half in (0.0005, -0.0005))
        low, high = (2 * t.sf(r * math.sqrt((RUNS - 2) / (1 - r * r)), RUNS - 2) for r in ends)
        summary = (
            f"A correlation that rounds to {correlation} has a two-sided p from {low:.3g} to {high:.3g}."
        )
        if 0.995 * low <= p <= 1.005 * high:  # p itself is printed to three digits
            return Evidence("holds", summary)
        found = Counterexample({"runs": RUNS}, f"{p:g}", f"{low:.3g} to {high:.3g}", "Student's t")
        return Evidence("refuted", summary, counterexample=found)

    return check
