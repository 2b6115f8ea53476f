"""The lowest loss that many starts find: BFGS on the directions, with the output weights solved for."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from neurospec.training.forms import Array
from neurospec.training.objective import Objective, power

ROUNDING = 1e-28  # a loss below this share of the zero network's is no more than rounding
MAX_INPUT_WEIGHTS = 1000  # m n, for BFGS holds a square matrix of that size for each start
MOST_STARTS, FEWEST_STARTS = 128, 6
WORK = 2e7  # arithmetic for one step of all the starts together, unless FEWEST_STARTS need more


def widen(
    objective: Objective,
    thorough_from: int,
    rng: np.random.Generator,
    advance: Callable[[int, float], object],
) -> Iterator[Array]:
    """The best network found at width 1, 2, ..., as batches of one, until the loss is only rounding.

    A quarter of the starts add a random neuron to the network before, which finds the small terms of
    a badly scaled target. Below `thorough_from` the widths are only stepping stones. `advance` is
    given the width in hand and the share of its steps just taken.
    """
    n, size = objective.n, len(objective.nodes)
    best = np.zeros((0, n + len(objective.values), 1))
    noise = ROUNDING * objective.loss(best)[0]
    for m in range(1, min(size, MAX_INPUT_WEIGHTS // n) + 1):  # `size` powers already span every form
        if objective.loss(best)[0] <= noise:
            return
        count = _starts(objective, m)
        # The best few go on in fresh rounds of BFGS, which follow valleys that lead to infinity.
        rounds = [count, *[count // 32 + 1] * 3] if m >= thorough_from else [count // 16 + 1]
        best = _with_neuron(best[:, :n], rounds[0], rng)
        for runs in rounds:
            steps = 400 if m >= thorough_from else 100
            tick = partial(advance, m, runs / sum(rounds) / steps)
            losses, batch = minimise(objective, best[:, :n, :runs], steps, tick=tick)
            best = batch[..., _by_merit(objective, losses, batch)]
        yield (best := best[..., :1])


def _with_neuron(narrower: Array, runs: int, rng: np.random.Generator) -> Array:
    directions = rng.standard_normal((len(narrower) + 1, narrower.shape[1], runs))
    directions[:-1, :, : -(-runs // 4)] = narrower
    return directions


def _starts(objective: Objective, m: int) -> int:
    size, weights = len(objective.nodes), m * objective.n
    step = size * (2 * weights + m * (m + 30)) + 10 * weights**2
    step += 0 if objective.moments is None else size**2 * m // 4
    return int(np.clip(WORK // step, FEWEST_STARTS, MOST_STARTS))


def _by_merit(objective: Objective, losses: Array, batch: Array) -> Array:
    """The runs in order of loss. Of those that tie with the best, the one with the smallest neurons leads."""
    tie = losses.min() * (1 + 1e-12) + ROUNDING * objective.loss(0 * batch[..., :1])[0]
    return np.lexsort((sizes(objective, batch).sum(axis=0), np.maximum(losses, tie)))


def minimise(
    objective: Objective,
    directions: Array,
    steps: int,
    tolerance: float = 1e-15,
    tick: Callable[[], object] = lambda: None,
) -> tuple[Array, Array]:
    """The losses and the batch that BFGS reaches from input weights of the shape (m, n, runs).

    Each run has its own line search and leaves when it is done, so a step is one gradient of the rest.
    """
    m, n, runs = directions.shape
    directions = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    losses, batch, slopes = _fitted(objective, directions)
    whole = objective.loss(0 * batch)
    noise = ROUNDING * whole
    # The curvature along a neuron's direction goes with the square of its size, unless neurons cancel.
    curvatures = 2 * objective.r * (np.minimum(sizes(objective, batch) ** 2, whole) + losses + noise) + 1e-300
    inverses = np.eye(m * n) / np.repeat(curvatures, n, axis=0).T[:, None]
    active, lengths = np.arange(runs), np.ones(runs)
    for _ in range(steps):
        moves = -lengths[:, None] * (inverses @ slopes[..., None])[..., 0]
        moves /= np.maximum(1, np.linalg.norm(moves, axis=1, keepdims=True))
        promised = -(moves * slopes).sum(axis=1)
        going = (promised > tolerance * losses[active]) & (losses[active] > 1e-4 * noise[active])
        if not going.all():
            active, lengths, slopes, inverses, moves, promised = (
                values[going] for values in (active, lengths, slopes, inverses, moves, promised)
            )
        if not going.any():
            break
        tick()
        tried = batch[:, :n, active] + moves.T.reshape(m, n, -1)
        new_losses, new_batch, new_slopes = _fitted(objective.of_runs(active), tried)
        better = new_losses <= losses[active] - 1e-4 * promised
        changes = new_slopes - slopes
        bends = (moves * changes).sum(axis=1)
        convex = better & (bends > 1e-3 * promised)
        _update(inverses, moves, changes, convex / np.where(convex, bends, 1))
        lengths = np.where(convex, 1, lengths * np.where(better, 3, 0.25))
        losses[active[better]], batch[..., active[better]] = new_losses[better], new_batch[..., better]
        slopes[better] = new_slopes[better]
    return losses, batch


def sizes(objective: Objective, batch: Array) -> Array:
    """The root mean square of each neuron's output, in the shape (m, runs)."""
    activations = power(objective.nodes @ batch[:, : objective.n], objective.r)
    squares = np.abs((activations * objective.weigh(activations)).sum(axis=1))
    return np.asarray(np.sqrt(squares) * np.linalg.norm(batch[:, objective.n :], axis=1))


def _fitted(objective: Objective, directions: Array) -> tuple[Array, Array, Array]:
    """The losses, the batch and the slopes (runs, m n) when the output weights are the best ones."""
    m, n, runs = directions.shape
    activations = power(objective.nodes @ directions, objective.r)
    rows, columns = objective.weigh(activations).transpose(2, 0, 1), activations.T
    gram = rows @ columns
    gram[:, range(m), range(m)] = gram[:, range(m), range(m)] * (1 + 1e-14) + 1e-300
    outputs = np.zeros((runs, m, len(objective.values)))
    for _ in range(2):  # the second pass wins back the digits that the normal equations lose
        outputs += np.linalg.solve(gram, rows @ (objective.values.T - columns @ outputs))
    batch = np.concatenate([directions, outputs.transpose(1, 2, 0)], axis=1)
    return objective.loss(batch), batch, objective.gradient(batch)[:, :n].reshape(m * n, runs).T


def _update(inverses: Array, moves: Array, changes: Array, weights: Array) -> None:
    """The BFGS update of the inverse Hessians, in place; `weights` is 1 / (move . change), or 0 to skip."""
    pulled = (inverses @ changes[..., None])[..., 0]
    half = (1 + weights * (changes * pulled).sum(axis=1)) / 2
    other = weights[:, None] * (half[:, None] * moves - pulled)
    inverses += np.stack([moves, other], axis=2) @ np.stack([other, moves], axis=1)
