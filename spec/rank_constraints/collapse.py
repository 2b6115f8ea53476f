"""How large the loss of a network with two collapsed neurons can be, on a sample."""

import math
from fractions import Fraction

import neurospec
from neurospec.claims.claim import Budget, Check, Counterexample, Evidence

from .experiments import BOTH_ZERO, LEVEL, POINTS, RUNS, Experiment, log_losses, trained

COLLAPSED = Fraction(1, 10)  # a generous reading of "s_j is about 0": the target needs strengths of 1


def both_zero_loss(experiment: Experiment, printed: str) -> Check:
    """A mean of log10 losses needs one run as high. This holds for any start and any optimiser."""

    def check(budget: Budget) -> Evidence:
        loss = Fraction(10 ** (float(printed) - 0.005))
        chance = min(1.0, RUNS * _chance_of_loss(experiment.d, 2 * COLLAPSED, loss))
        zero = float(neurospec.floor(experiment.target, m=0, n=3))
        ours = log_losses(trained(experiment.target, budget.seed), BOTH_ZERO)
        summary = (
            f"The zero network has a loss of {zero:g} (log10 {math.log10(zero):.2f}). Call a neuron "
            f"collapsed if s_j <= {float(COLLAPSED)}. By exact moments, the chance that any of {RUNS} "
            f"samples of {POINTS:,} points lets a collapsed network score {printed} is at most {chance:.0e}."
        )
        if chance >= LEVEL:
            return Evidence("inconclusive", summary)
        agree = len(ours) and ours.max() < math.log10(loss)
        found = Counterexample(
            {"target": experiment.target, "m": 2},
            claimed=f"a mean log10 loss of {printed}",
            actual=f"{math.log10(zero):.2f} for the zero network",
            route="Markov's inequality on exact moments",
            rechecked_by=f"{len(ours)} collapsed runs of Adam (mean {ours.mean():.2f})" if agree else None,
        )
        needed = next(s for s in range(200) if _mean_loss(experiment.d, Fraction(s, 100)) >= loss) / 100
        hint = f"To score {printed} on average, a network needs s_1 + s_2 of at least {needed:.1f}."
        return Evidence("refuted", summary, counterexample=found, diagnosis=(hint,))

    return check


def _error_moments(d: int, strength: Fraction, orders: int) -> list[Fraction]:
    """E Y^j for j < orders, where Y = (target + strength |x|^2)^2 bounds a point's squared error.

    A network has |f(x)| <= (s_1 + s_2) |x|^2. The target, and |x|^2 less the target, are independent
    chi-squared variables with d and 3 - d degrees of freedom.
    """

    def scaled(freedom: int, factor: Fraction) -> list[Fraction]:
        return [factor**j * math.prod(range(freedom, freedom + 2 * j, 2)) for j in range(2 * orders)]

    used, unused = scaled(d, 1 + strength), scaled(3 - d, strength)
    terms = (
        (math.comb(2 * j, i) * used[i] * unused[2 * j - i] for i in range(2 * j + 1)) for j in range(orders)
    )
    return [sum(term, Fraction(0)) for term in terms]


def _mean_loss(d: int, strength: Fraction) -> Fraction:
    return _error_moments(d, strength, 2)[1]


def _chance_of_loss(d: int, strength: Fraction, loss: Fraction, orders: int = 60) -> float:
    """A bound on the chance that the mean of Y over a sample is at least `loss`: E mean^j / loss^j."""
    from flint import fmpq, fmpq_poly

    moments = (moment / math.factorial(j) for j, moment in enumerate(_error_moments(d, strength, orders)))
    series = fmpq_poly([fmpq(*moment.as_integer_ratio()) for moment in moments]).pow_trunc(POINTS, orders)
    threshold = fmpq(*loss.as_integer_ratio()) * POINTS
    return min(float(series[j] * math.factorial(j) / threshold**j) for j in range(orders))
