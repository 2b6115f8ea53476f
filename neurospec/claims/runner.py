"""Run claims and hold each verdict against the recorded one."""

import shlex
import signal
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from neurospec.claims import catalogue
from neurospec.claims.catalogue import Paper
from neurospec.claims.claim import Budget, Check, Claim, Evidence
from neurospec.claims.counting import CountingCheck
from neurospec.claims.search import case_text
from neurospec.errors import OutOfReach
from neurospec.progress import progress, quietly

STANDING = ("proved", "holds")


@dataclass(frozen=True)
class Result:
    claim: Claim
    evidence: Evidence

    def __repr__(self) -> str:
        return f"<{self.claim.id}: {self.verdict}. {self.evidence.summary}>"

    @property
    def verdict(self) -> str:
        return self.evidence.verdict

    @property
    def surprise(self) -> str | None:
        """How the result differs from what the claim records, if it does."""
        found, pinned = self.evidence.counterexample, self.claim.witness
        if self.claim.recorded not in (None, self.verdict):
            return f"recorded as {self.claim.recorded}, but is now {self.verdict}"
        if found and pinned and any(found.case.get(name) != value for name, value in pinned.items()):
            return f"the pinned witness is {case_text(pinned)}, but the one found is {case_text(found.case)}"
        return None

    @property
    def is_news(self) -> bool:
        """Whether it is a surprise, or a claim with no verdict on record that does not stand."""
        return bool(self.surprise) or (self.claim.recorded is None and self.verdict not in STANDING)


@dataclass(frozen=True)
class Audit:
    title: str
    budget: Budget
    papers: tuple[Paper, ...]
    results: dict[str, Result]  # by id, in the order of the papers

    def __repr__(self) -> str:
        return f"<{self.title}: {len(self.results)} claims>"

    def __getitem__(self, id: str) -> Result:
        return self.results[id]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results.values())


def run_claim(claim: Claim, budget: Budget) -> Result:
    return _result(claim, _evidence(claim.check, budget), budget)


def run(title: str, papers: Sequence[Paper], budget: Budget, jobs: int = 1) -> Audit:
    claims = [claim for paper in papers for claim in paper.claims]
    if len(claims) == 1:  # its own progress says more than "0 of 1"
        evidence = {claims[0].id: _evidence(claims[0].check, budget)}
    else:
        evidence = {}
        one_by_one = ({claim.id: _evidence(claim.check, budget)} for claim in claims)
        with progress("Checking claims", len(claims)) as advance:
            for found in _in_processes(_tasks(papers), budget, jobs) if jobs > 1 else one_by_one:
                evidence |= found
                advance(len(found))
    results = {claim.id: _result(claim, _supported(claim.id, evidence), budget) for claim in claims}
    return Audit(title, budget, tuple(papers), results)


def _evidence(check: Check, budget: Budget) -> Evidence:
    try:
        return check(budget)
    except OutOfReach as error:
        return Evidence("inconclusive", f"Out of reach: {error}.")


Task = dict[str, Check | None]
"""Claims for one process, by id. A counting check is plain data; any other is found again in spec/."""


def _tasks(papers: Sequence[Paper]) -> list[Task]:
    """Whole sections first, since their claims may share work and take longest."""
    sections: list[Task] = []
    singles: list[Task] = []
    for section in (section for paper in papers for section in paper.sections):
        sections.append({claim.id: None for claim in section if not isinstance(claim.check, CountingCheck)})
        singles += [{claim.id: claim.check} for claim in section if claim.id not in sections[-1]]
    return [*filter(None, sections), *singles]


def _in_processes(tasks: list[Task], budget: Budget, jobs: int) -> Iterator[dict[str, Evidence]]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor, as_completed

    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, context, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        try:
            for done in as_completed([pool.submit(_run_task, task, budget) for task in tasks]):
                yield done.result()
        except BaseException:  # Ctrl-C or a crash: the pool itself would wait for the work in hand
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _run_task(task: Task, budget: Budget) -> dict[str, Evidence]:
    with quietly():
        return {id: _evidence(check or catalogue.claim(id).check, budget) for id, check in task.items()}


def _supported(id: str, evidence: dict[str, Evidence]) -> Evidence:
    """A proof counts only while the claims that it rests on stand."""
    for premise in evidence[id].given:
        if premise in evidence and _supported(premise, evidence).verdict not in STANDING:
            return Evidence("inconclusive", f"The proof rests on {premise}, which does not stand.")
    return evidence[id]


def _result(claim: Claim, evidence: Evidence, budget: Budget) -> Result:
    if (found := evidence.counterexample) and not found.command:
        options = [] if budget == Budget() else ["--budget", budget.name, "--seed", str(budget.seed)]
        command = shlex.join(["neurospec", "audit", claim.id, *options])
        evidence = replace(evidence, counterexample=replace(found, command=command))
    return Result(claim, evidence)
