import csv
import inspect
import json
from dataclasses import asdict

import numpy as np
import pytest

import neurospec
from neurospec.cli.training import train
from neurospec.training.protocol import Protocol

SPHERE = "x1^2 + x2^2 + x3^2"


def test_an_exact_floor(cli):
    found = cli("floor", "-x1^2 - x2^2", "-m", 1, "-n", 3, "--json").json
    assert (found["floor"], found["exact"], found["kind"]) == (8 / 3, "8/3", "exact")
    assert np.shape(found["weights"]["W1"]) == (1, 3)
    assert [row["exact"] for row in cli("floor", SPHERE, "--json").json["widths"]] == [
        "15",
        "20/3",
        "5/2",
        "0",
    ]


def test_a_best_value_is_not_called_the_floor(cli):
    assert "at most 10.8 (best found), at least 5.99999 (proved)" in cli("floor", "x^3 + y^3", "-m", 1).out
    assert cli("floor", "x^3 + y^3", "-m", 1, "--json").json["kind"] == "upper bound"
    assert "border rank" in cli("floor", "x^2 y", "-m", 2).out


def test_the_weights_that_floor_prints_read_back_at_the_floor(cli, tmp_path):
    (path := tmp_path / "weights.json").write_text(json.dumps(cli("floor", SPHERE, "-m", 2, "--json").json))
    assert "The width is the limit" in cli("floor", SPHERE, "--weights", path).out
    assert cli("floor", SPHERE, "--weights", path, "--json").json["gap"] == pytest.approx(0)
    assert cli("floor", SPHERE, "--weights", path, "-m", 3).status == 2


def test_a_bad_term_is_named(cli):
    ran = cli("floor", "x1^2 + 3 x2", "-m", 1)
    assert ran.status == 2 and "3*x2" in ran.err


def test_the_defaults_are_the_protocol():
    defaults = {name: parameter.default for name, parameter in inspect.signature(train).parameters.items()}
    assert asdict(Protocol()).items() <= defaults.items()


def test_train_saves_runs_and_figures(cli, tmp_path):
    words = "train", SPHERE, "-m", 2, "--runs", 12, "--epochs", 300
    found = cli(*words, "--save", tmp_path / "new/runs.csv", "--out", tmp_path / "figures", "--json").json
    assert "Rank learned" in cli(*words, "--save", tmp_path / "runs.npz").out
    rows = list(csv.DictReader((tmp_path / "new/runs.csv").read_text().splitlines()))
    with np.load(tmp_path / "runs.npz") as saved:
        assert [float(row["W1_2_3"]) for row in rows] == saved["W1"][:, 1, 2].tolist()
        assert [row["basin"] for row in rows] == saved["basin"].tolist()
    assert sum(basin["runs"] for basin in found["basins"]) == len(rows) == 12
    assert {path.name for path in (tmp_path / "figures").iterdir()} == {
        "pca.png",
        "distance.png",
        "curves.png",
    }


def test_training_that_only_diverges_says_so(cli, tmp_path):
    words = "train", SPHERE, "-m", 2, "--runs", 3, "--epochs", 99, "--optimiser", "descent", "--rate", 9
    ran = cli(*words, "--json", "--save", tmp_path / "runs.csv", "--out", tmp_path)
    assert (ran.status, ran.json["diverged"], ran.json["basins"]) == (3, 3, [])
    assert "3 of 3 runs diverged" in cli(*words).out


def test_notebooks_show_the_figures():
    assert neurospec.train("x + y", m=1, runs=1, epochs=1)._repr_html_().count("<img") == 3
    assert "5/2" in neurospec.floor(SPHERE, m=2)._repr_html_()
