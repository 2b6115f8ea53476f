"""The exact value of a formula. A tree is compiled once to closures, since a check asks for it often."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq

from neurospec.errors import InputError
from neurospec.network import LEAST, Model
from neurospec.syntax.arithmetic import FUNCTIONS, TooLarge, Undefined, fits, whole
from neurospec.syntax.tree import Call, Count, Indexed, Name, Node, Number, Relation, walk

MAX_STEPS = 1_000_000  # one for each operation, and more on long numbers
BITS_A_STEP = 128

Counter = Callable[[int, int, int, int, bool, Model | None], int]
"""count(n, m, k, r, projective, model), over the case's field."""

COMPARE = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class NoNetwork(Undefined):
    """A count is of an architecture that does not exist, such as one with no inputs."""


@dataclass(slots=True)
class Meter:
    """The steps taken so far. A caller passes its own to read them, or to allow fewer."""

    limit: int = MAX_STEPS
    steps: int = 0


@dataclass(slots=True)
class Run:
    values: Mapping[str, int]
    count: Counter | None
    meter: Meter

    def spend(self, steps: int) -> None:
        if self.meter.steps + steps > self.meter.limit:
            raise TooLarge(f"the formula needs more than {self.meter.limit:,} steps, which is the limit")
        self.meter.steps += steps

    def weigh(self, value: fmpq) -> fmpq:
        if (bits := value.height_bits()) > BITS_A_STEP:
            fits(bits)
            self.spend(bits // BITS_A_STEP)
        return value


Compiled = Callable[[Run], Any]  # gives an fmpq, or a bool for a condition

# By identity, since hashing a tree costs as much as evaluating it. Holding the tree keeps its id unique.
_compiled: dict[int, tuple[Node, Compiled]] = {}


def evaluate(
    node: Node, values: Mapping[str, int], count: Counter | None = None, meter: Meter | None = None
) -> int | Fraction | bool:
    """Raises `Undefined` or `TooLarge`, and whatever `count` raises."""
    if not (known := _compiled.get(id(node))):
        if len(_compiled) > 4096:
            _compiled.clear()
        known = _compiled[id(node)] = node, _compile(node)
    value = known[1](Run(values, count, meter or Meter()))
    if isinstance(value, bool):
        return value
    return int(value.p) if value.q == 1 else Fraction(int(value.p), int(value.q))


def _compile(node: Node) -> Compiled:
    match node:
        case Number(value):
            constant = fmpq(value)
            return lambda run: constant
        case Name(name):
            return lambda run: fmpq(run.values[name])
        case Relation(Name(name), op, Number(value)):  # most conditions
            return lambda run: COMPARE[op](run.values[name], value)
        case Relation(left, op, right):
            a, b = _compile(left), _compile(right)
            return lambda run: COMPARE[op](a(run), b(run))
        case Call(function, arguments):
            return _call(function, [_compile(argument) for argument in arguments])
        case Indexed():
            return _indexed(node)
        case Count():
            return _count(node)


def _call(function: str, parts: list[Compiled]) -> Compiled:
    first, *others = parts
    match function:
        case "and":
            return lambda run: all(part(run) for part in parts)
        case "or":
            return lambda run: any(part(run) for part in parts)
        case "not":
            return lambda run: not first(run)
        case "-":
            return lambda run: -first(run)
        case "+" | "*":
            combine = operator.add if function == "+" else operator.mul

            def fold(run: Run) -> Any:
                value = first(run)
                for part in others:
                    value = run.weigh(combine(value, part(run)))
                return value

            return fold
    compute = FUNCTIONS[function].compute

    def apply(run: Run) -> fmpq | bool:
        value = compute(*[run.weigh(part(run)) for part in parts])
        return value if isinstance(value, bool) else run.weigh(value)

    return apply


def _indexed(node: Indexed) -> Compiled:
    term, first, last = _compile(node.term), _compile(node.first), _compile(node.last)
    combine, empty = (operator.add, 0) if node.function == "sum" else (operator.mul, 1)
    size = sum(1 for _ in walk(node.term))

    def fold(run: Run) -> fmpq:
        start, stop = int(whole(first(run), "a lower limit")), int(last(run).floor()) + 1
        run.spend(max(stop - start, 0) * size)
        value, outer = fmpq(empty), run.values
        run.values = inner = dict(outer)
        for inner[node.index] in range(start, stop):
            value = run.weigh(combine(value, term(run)))
        run.values = outer
        return value

    return fold


def _count(node: Count) -> Compiled:
    parts = {name: _compile(getattr(node, name)) for name in LEAST}

    def count(run: Run) -> fmpq:
        if run.count is None:
            raise InputError("the count P cannot be used here")
        sizes = [part(run) for part in parts.values()]
        for (name, least), size in zip(LEAST.items(), sizes, strict=True):
            try:
                if whole(size, f"{name} in a count") < least:
                    raise Undefined(f"a count needs {name} >= {least}")
            except Undefined as error:
                raise NoNetwork(*error.args) from None
        n, m, k, r = (int(size.p) for size in sizes)
        return fmpq(run.count(n, m, k, r, node.projective, node.model))

    return count
