import subprocess
import sys

import pytest

pytest_plugins = ["pytester"]

TRUE, FALSE = "(q^n-1)(q^k-1)/(q-1) + 1", "q^n"


def outcomes(pytester, formula, extra=""):
    pytester.makefile(
        ".toml", draft=f'[[claim]]\nid = "lemma-1"\nformula = "{formula}"\nwhere = "m=1"\n{extra}'
    )
    # In this process and without a snapshot of its modules, so that compiled kernels stay loaded.
    seen = []

    class Listener:
        def pytest_runtest_logreport(self, report):
            if report.when == "call":
                seen.append((report.nodeid, "xfailed" if hasattr(report, "wasxfail") else report.outcome))

    pytest.main(["-q", "-m", "spec", "--spec-budget", "quick", str(pytester.path)], [Listener()])
    return seen


@pytest.mark.parametrize(
    ("formula", "extra", "outcome"),
    [
        (TRUE, "", "passed"),
        (FALSE, "", "failed"),
        (FALSE, 'expect = "refuted"', "xfailed"),
        (FALSE, 'expect = "refuted"\nwitness = {k = 2, q = 2}', "xfailed"),
        (FALSE, 'expect = "refuted"\nwitness = {q = 7}', "failed"),
        (TRUE, 'expect = "refuted"', "failed"),
        ("9^(9^9)", "", "failed"),
    ],
)
def test_a_claim_file_is_collected_and_judged(pytester, formula, extra, outcome):
    assert outcomes(pytester, formula, extra) == [("draft.toml::lemma-1", outcome)]


def test_other_toml_files_are_left_alone(pytester):
    pytester.makefile(".toml", claims='[claims]\nissuer = "someone"')
    assert pytester.runpytest_subprocess("--collect-only").ret == pytest.ExitCode.NO_TESTS_COLLECTED


def test_loading_the_plugin_imports_nothing_heavy():
    script = (
        "import sys, pytest; a = {*sys.modules}; import neurospec.pytest_plugin; print(*{*sys.modules} - a)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name.split(".")[0] for name in loaded} <= {"neurospec", *sys.stdlib_module_names}
    assert len(loaded) < 6
