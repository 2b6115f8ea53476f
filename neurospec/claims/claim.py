"""A claim, the evidence that its check returns, and the budget that the check may spend."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_args

from neurospec.errors import require_choice

T = TypeVar("T")

Verdict = Literal["proved", "holds", "refuted", "inconclusive"]
BudgetName = Literal["quick", "standard", "deep"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)

Case = Mapping[str, Any]
"""Named values that JSON can hold: integers, text and lists of them."""


@dataclass(frozen=True)
class Budget:
    """How much work a check may do. It is never counted in seconds, so verdicts are repeatable."""

    name: BudgetName = "standard"
    seed: int = 0

    def __post_init__(self) -> None:
        require_choice("budget", self.name, get_args(BudgetName))

    def pick(self, quick: T, standard: T, deep: T) -> T:
        return {"quick": quick, "standard": standard, "deep": deep}[self.name]


@dataclass(frozen=True)
class Counterexample:
    case: Case
    claimed: str
    actual: str
    route: str  # what computed the actual value
    rechecked_by: str | None = None  # an independent route that agrees, if one reaches the case
    command: str | None = None  # reproduces it; the runner falls back on `neurospec audit ID`


@dataclass(frozen=True)
class Coverage:
    """The cases that one route checked."""

    route: str
    cases: int
    non_trivial: int
    extension_field: int = 0
    ranges: Mapping[str, tuple[int, int]] = field(default_factory=dict)


@dataclass(frozen=True)
class Hypothesis:
    """A hypothesis, and what happened when it alone was dropped."""

    name: str
    cases_without: int  # cases checked that break this hypothesis and meet the others
    witness: Counterexample | None  # the smallest of them in which the claim fails


@dataclass(frozen=True)
class Evidence:
    verdict: Verdict
    summary: str  # a plain sentence or two; if inconclusive, why, and what to try
    coverage: tuple[Coverage, ...] = ()
    counterexample: Counterexample | None = None
    hypotheses: tuple[Hypothesis, ...] = ()
    diagnosis: tuple[str, ...] = ()
    proof: str | None = None  # the machine-checked argument, or the file in proofs/ that was replayed
    given: tuple[str, ...] = ()  # ids of the claims that the proof rests on but does not prove
    exhibits: tuple[object, ...] = ()  # picklable results whose figures the HTML report draws

    def __post_init__(self) -> None:
        assert (self.verdict == "refuted") == (self.counterexample is not None)
        assert (self.verdict == "proved") == (self.proof is not None)


Check = Callable[[Budget], Evidence]


@dataclass(frozen=True, kw_only=True)
class Claim:
    id: str
    place: str  # where it stands, such as "Lemma 4.1"
    statement: str  # in our own words, as plain text
    latex: str = ""  # without delimiters
    reading: str = ""  # how a claim in the formula language was read
    check: Check
    recorded: Verdict | None = "holds"  # the verdict that the check gives under every budget
    witness: Case | None = None  # the pinned smallest counterexample of a refuted claim
    repair: str | None = None  # the id of the neighbouring claim that mends it
    finding: str = ""  # for the head of the report: what we learnt, in words fair to the authors


@dataclass(frozen=True, kw_only=True)
class Note:
    """Something to say about a paper that is no verdict."""

    place: str
    kind: Literal["misprint", "gap", "remark", "not machine-checkable"]
    text: str
