"""The claims that go beyond the paper. `pytest -m spec` runs their checks."""

from dataclasses import replace
from fractions import Fraction
from importlib import import_module

import pytest

import neurospec
from neurospec.claims import catalogue
from neurospec.claims.claim import Budget


def spec(name):
    catalogue.papers()
    return import_module(f"neurospec.spec.{name}")


@pytest.mark.parametrize(
    ("id", "change"),
    [
        ("prop-4.3", {"formula": "Pbar = Pbar(n,2,1,r) projective(k - 1)"}),
        ("prop-4.3", {"where": "m = 2, p > 5"}),
        ("lemma-4.2", {"formula": "Pbar = Pbar(n,1,1,r) projective(k - 1)"}),
        ("lemma-3.2", {"where": "k = 1, r = 3"}),
    ],
)
def test_the_proof_of_the_conjecture_rests_on_its_premises(id, change):
    module = spec("finite_fields.section_3_conjecture")
    premises = [replace(c, check=replace(c.check, **change)) if c.id == id else c for c in module.PREMISES]
    assert module.capacity_tends_to_half(Budget()).verdict == "proved"
    assert module.capacity_tends_to_half(Budget(), premises).verdict == "inconclusive"


def test_the_figures_in_the_findings():
    count = spec("beyond.lower_bound").diagonal_tuples
    assert (count(2, 2, 2, 3), count(3, 2, 2, 3)) == (393, 102_129)
    for m, r, limit in [(2, 3, Fraction(1, 2)), (3, 5, Fraction(1, 6))]:
        assert neurospec.formula(2, m, 1, r=r, budget="quick").pieces[0].capacity == limit


@pytest.mark.parametrize(
    ("id", "old", "new"),
    [("width-3-cubes", "2 - q % 3", "q % 3"), ("width-4-squares", "5q - 3", "5q + 3")],
)
def test_the_recheck_reaches_the_fitted_entries(id, old, new):
    check = catalogue.claim(f"problem-4.5/{id}").check
    assert replace(check, formula=check.formula.replace(old, new))(Budget("quick")).verdict == "refuted"
