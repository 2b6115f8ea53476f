"""What a checked claim and an audit say."""

from collections import Counter
from dataclasses import asdict
from importlib.metadata import version
from textwrap import shorten
from typing import Any

from neurospec.claims.claim import VERDICTS, Counterexample, Coverage, Hypothesis
from neurospec.claims.runner import Audit, Result
from neurospec.claims.search import case_text
from neurospec.report.page import Code, Facts, Heading, Math, Page, Table, Text, page, record

FORMAT_VERSION = 1


def details(result: Result) -> Page:
    """Everything about a claim but its name."""
    claim, evidence, found = result.claim, result.evidence, result.evidence.counterexample
    facts = [("Read as", claim.reading), ("Verdict", result.verdict), ("Evidence", evidence.summary)]
    if found:
        facts += [("Case", case_text(found.case)), ("Claimed", found.claimed), ("Actual", found.actual)]
        recheck = f"rechecked by {found.rechecked_by}" if found.rechecked_by else "no second route reaches it"
        facts += [("Found by", f"{found.route}; {recheck}")]
    facts += [("Diagnosis", line) for line in evidence.diagnosis]
    facts += [("Proof", evidence.proof or ""), ("Given", ", ".join(evidence.given))]
    facts += [("Repair", claim.repair or ""), ("Surprise", result.surprise or "")]
    blocks: Page = [Text(claim.statement)] if claim.statement else []
    if claim.latex:
        blocks.append(Math(claim.latex))
    blocks.append(Facts([(label, value) for label, value in facts if value]))
    if evidence.coverage:
        header = ["Route", "Cases", "Non-trivial", "Extension field", "Sampled from"]
        blocks.append(Table(header, [_coverage_row(route) for route in evidence.coverage]))
    if evidence.hypotheses and not found:
        blocks.append(Table(["Hypothesis", "Needed?"], [[h.name, _need(h)] for h in evidence.hypotheses]))
    if found and found.command:
        blocks.append(Code(found.command))
    return blocks


def _coverage_row(route: Coverage) -> list[str]:
    ranges = (f"{name} {a}..{b}" if a < b else f"{name} = {a}" for name, (a, b) in route.ranges.items())
    numbers = route.cases, route.non_trivial, route.extension_field
    return [route.route, *(f"{number:,}" for number in numbers), ", ".join(ranges)]


def _need(hypothesis: Hypothesis) -> str:
    if hypothesis.witness:
        return f"yes: fails without it at {case_text(hypothesis.witness.case)}"
    if hypothesis.cases_without:
        return f"no witness found in {hypothesis.cases_without:,} cases without it"
    return "unknown: no case without it was checked"


def headline(result: Result) -> str:
    """The evidence in a few words, for a table."""
    evidence = result.evidence
    if evidence.verdict == "proved":
        return f"given {', '.join(evidence.given)}" if evidence.given else "machine-checked"
    if evidence.verdict == "holds" and any(route.ranges for route in evidence.coverage):
        cases = ", ".join(f"{route.cases:,} by {route.route}" for route in evidence.coverage)
        hard = sum(route.non_trivial for route in evidence.coverage)
        extension = sum(route.extension_field for route in evidence.coverage)
        return f"cases: {cases}; {hard:,} non-trivial" + f", {extension:,} extension field" * bool(extension)
    return shorten(evidence.summary.replace(" = ", "="), 100, placeholder="…")


def tally(audit: Audit) -> str:
    counts = Counter(result.verdict for result in audit)
    verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict])
    return f"{counts.total()} checked: {verdicts} ({audit.budget.name} budget, seed {audit.budget.seed})."


def title(result: Result) -> str:
    return result.claim.id + f" ({result.claim.place})" * bool(result.claim.place)


@page.register
def _(result: Result) -> Page:
    return details(result)


@page.register
def _(audit: Audit) -> Page:
    if len(audit.results) == 1:
        return [block for result in audit for block in (Heading(title(result)), *details(result))]
    blocks: Page = []
    for paper in audit.papers:
        rows = [[c.id, audit[c.id].verdict, headline(audit[c.id])] for c in paper.claims]
        blocks += [Heading(paper.title), Table(["Claim", "Verdict", "Evidence"], rows)]
    for result in audit:  # what nobody expected is shown in full
        if result.is_news:
            blocks += [Heading(title(result)), *details(result)]
    return [*blocks, Text(tally(audit))]


@record.register
def _(result: Result) -> dict[str, Any]:
    claim, evidence = result.claim, result.evidence
    return {
        "id": claim.id,
        "verdict": result.verdict,
        "place": claim.place,
        "statement": claim.statement,
        "read_as": claim.reading,
        "latex": claim.latex,
        "summary": evidence.summary,
        "counterexample": _counterexample(evidence.counterexample),
        "diagnosis": evidence.diagnosis,
        "coverage": [asdict(route) for route in evidence.coverage],
        "hypotheses": [
            {"name": h.name, "cases_without": h.cases_without, "witness": _counterexample(h.witness)}
            for h in evidence.hypotheses
        ],
        "proof": evidence.proof,
        "given": evidence.given,
        "repair": claim.repair,
        "finding": claim.finding,
        "recorded": claim.recorded,
        "surprise": result.surprise,
    }


def _counterexample(found: Counterexample | None) -> dict[str, Any] | None:
    if found is None:
        return None
    return {**found.case, **{name: value for name, value in vars(found).items() if name != "case"}}


@record.register
def _(audit: Audit) -> dict[str, Any]:
    return {
        "format": "neurospec-audit",
        "version": FORMAT_VERSION,
        "neurospec": version("neurospec"),
        "title": audit.title,
        "budget": audit.budget.name,
        "seed": audit.budget.seed,
        "claims": [
            record(audit[c.id]) | {"paper": paper.title} for paper in audit.papers for c in paper.claims
        ],
        "notes": [asdict(note) | {"paper": paper.title} for paper in audit.papers for note in paper.notes],
    }
