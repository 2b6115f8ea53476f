import pickle

import numpy as np
import pytest

import neurospec
from neurospec.training.flattening import ranks
from neurospec.training.floors import loss
from neurospec.training.forms import Weights

SPHERE = "x^2 + y^2 + z^2"


def test_flows_end_at_the_floor_of_the_rank_that_they_learn():
    training = neurospec.train(SPHERE, m=2, optimiser="flow", sample="population", runs=100)
    assert [basin.name for basin in training.basins][:3] == [
        "balanced",
        "neuron 1 dominates",
        "neuron 2 dominates",
    ]
    assert np.median(np.abs(training.runs.losses - np.array([15, 20 / 3, 5 / 2])[training.ranks])) < 1e-6
    assert training.at_floor.sum() == training.basins[0].runs


def test_a_seed_fixes_the_runs():
    first, again, other = (neurospec.train(SPHERE, m=2, runs=5, epochs=50, seed=seed) for seed in (1, 1, 2))
    assert (first.runs.curves == pickle.loads(pickle.dumps(again)).runs.curves).all()
    assert (first.runs.losses != other.runs.losses).all()


def test_each_run_stands_beside_the_floor_of_its_own_points():
    fresh, shared = (
        neurospec.train(SPHERE, m=2, runs=40, sample=sample).runs for sample in ("fresh", "shared")
    )
    assert len(set(fresh.floors)) == 40 and len(set(shared.floors)) == 1
    assert (fresh.floors <= fresh.losses).all() and 1.9 < fresh.floors.mean() < 2.2 < fresh.floor.upper


@pytest.mark.parametrize("size", [4, 300])  # on the points, and on moments
def test_given_points_are_trained_on_in_their_own_units(size):
    points = np.random.default_rng(0).normal(size=(size, 3)) * [2, 1, 0.1]
    runs = neurospec.train(SPHERE, m=1, inputs=points, runs=2, epochs=100).runs
    assert runs.losses[0] == pytest.approx(
        loss(runs.target, points, Weights(runs.final.W1[0], runs.final.W2[0]))
    )


def test_divergence_is_counted_and_never_averaged():
    training = neurospec.train(
        "x^2", m=1, optimiser="descent", rate=0.05, start="normal", runs=100, epochs=500
    )
    assert 0 < training.runs.diverged.sum() == 100 - sum(basin.runs for basin in training.basins)
    assert all(basin.mean_log_loss < 1 for basin in training.basins)


def test_the_rank_learned_is_that_of_the_function():
    W1 = np.array([[[1, 0], [0, 1], [1, 1]], [[1, 0], [2, 0], [0, 1]], [[1, 0], [1, 0], [0, 0]]], float)
    assert ranks(Weights(W1, np.array([[[1, 1, 1]], [[1, 1, 0]], [[1, -1, 5]]])), 2, 1e-3).tolist() == [
        2,
        1,
        0,
    ]


@pytest.mark.parametrize(
    "bad",
    [{"runs": 0}, {"rate": float("nan")}, {"optimiser": "sgd"}, {"seed": -1}, {"m": 0}, {"save": "runs.xls"}],
)
def test_bad_protocols_are_refused(bad):
    with pytest.raises(neurospec.InputError):
        neurospec.train(SPHERE, **{"m": 2} | bad)
