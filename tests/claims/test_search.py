import pytest
from hypothesis import strategies as st

from neurospec.claims.claim import Budget
from neurospec.claims.search import Property, compare


def numbers(budget):
    return ({"a": a} for a in range(20))


def test_the_sweep_finds_the_first_failure():
    evidence = Property(test=lambda a: compare(a % 7 == 5, False), sweep=numbers)(Budget())
    assert (evidence.verdict, evidence.counterexample.case) == ("refuted", {"a": 5})


def test_hypothesis_goes_past_the_sweep_and_shrinks():
    larger = st.fixed_dictionaries({"a": st.integers(0, 10**6)})
    check = Property(test=lambda a: compare(a < 1234, True), sweep=numbers, strategy=lambda budget: larger)
    assert check(Budget()).counterexample.case == {"a": 1234}


def test_each_hypothesis_is_dropped_in_turn():
    hypotheses = {"even": lambda a: a % 2 == 0, "small": lambda a: a < 10}
    evidence = Property(test=lambda a: compare(a % 2, 0), sweep=numbers, hypotheses=hypotheses)(Budget())
    even, small = evidence.hypotheses
    assert (evidence.verdict, evidence.coverage[0].cases) == ("holds", 5)
    assert even.witness.case == {"a": 1}
    assert (small.witness, small.cases_without) == (None, 5)


def test_no_case_is_no_evidence():
    assert Property(test=lambda a: None, sweep=numbers)(Budget()).verdict == "inconclusive"


def test_a_crash_is_no_verdict():
    with pytest.raises(ZeroDivisionError):
        Property(test=lambda a: compare(1 // a, 0), sweep=numbers)(Budget())
