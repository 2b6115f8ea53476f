import json
from pathlib import Path

from neurospec.claims import runner
from neurospec.claims.catalogue import Paper, papers, select
from neurospec.claims.claim import Budget, Claim, Counterexample, Evidence

ALL = [claim for paper in papers() for claim in paper.claims]
REPORTS = Path(__file__).parents[2] / "reports"
REFUTED = Evidence("refuted", "no", counterexample=Counterexample({"q": 4}, "1", "2", "reference"))


def claim(id, evidence, **record):
    return Claim(id=id, place="", statement="", check=lambda budget: evidence, **record)


def run(*claims):
    return runner.run("", [Paper("", (claims,))], Budget())


def test_a_proof_falls_with_its_premise():
    def proof(*given):
        return Evidence("proved", "yes", proof="argument", given=given)

    audit = run(claim("a", REFUTED), claim("b", proof("a")), claim("c", proof("b")), claim("d", proof()))
    assert [result.verdict for result in audit] == ["refuted", "inconclusive", "inconclusive", "proved"]


def test_a_new_verdict_or_witness_is_a_surprise():
    audit = run(
        claim("new", REFUTED),
        claim("moved", REFUTED, recorded="refuted", witness={"q": 2}),
        claim("gone", Evidence("holds", "yes"), recorded="refuted"),
        claim("known", REFUTED, recorded="refuted", witness={"q": 4}),
    )
    assert [bool(result.surprise) for result in audit] == [True, True, True, False]
    assert audit["known"].evidence.counterexample.command == "neurospec audit known"


def test_processes_give_the_same_results():
    some = select(["equation-6", "lemma-4.2", "cor-5.2.1/literal"])
    one, two = (runner.run("", some, Budget("quick"), jobs).results for jobs in (1, 2))
    assert one == two


def test_the_catalogue_is_consistent():
    ids = [claim.id for claim in ALL]
    assert len(set(ids)) == len(ids)
    assert {claim.repair for claim in ALL} <= {None, *ids}
    assert all(claim.recorded and (claim.recorded == "refuted") == bool(claim.witness) for claim in ALL)


def test_the_committed_reports_are_fresh():
    """`pytest -m spec` holds the records against the checks. To refresh the reports: `make reports`."""
    stored = json.loads((REPORTS / "audit.json").read_text("utf-8"))["claims"]
    assert [(c["id"], c["verdict"]) for c in stored] == [(claim.id, claim.recorded) for claim in ALL]
    markdown = (REPORTS / "audit.md").read_text("utf-8")
    for found, claim in zip(stored, ALL, strict=True):
        pinned = json.loads(json.dumps(claim.witness or {}))
        assert {name: found["counterexample"][name] for name in pinned} == pinned
        assert set(found["given"]) <= {other.id for other in ALL if other.recorded in ("holds", "proved")}
        assert f") | {claim.recorded} |" in next(
            line for line in markdown.splitlines() if f"| [{claim.id}]" in line
        )
