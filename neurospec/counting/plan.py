"""Which searches a count needs, and what each will cost. Work is in microseconds of one core."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from neurospec.counting.closed_forms import all_spaces, may_have_rivals, table_entry, widest
from neurospec.counting.powers import Powers, span_bound
from neurospec.counting.qanalogues import frames, gaussian, spanning_sets
from neurospec.fields import MAX_TABLE_ORDER, field

MAX_VECTORS = 2**24  # q^e, for the index of points
MAX_HELD_SPACES = 2**24  # in the hash tables of one orbit
MAX_SWEPT_SPACES = 2**28
MAX_SEARCH_WIDTH = 15
MAX_PARTS = 32  # of one orbit's walk
SHARD_WORK = 250_000


class Cell(NamedTuple):
    """The place of a(e, j, s) in the rank table of these powers."""

    powers: Powers
    e: int
    j: int
    s: int


class Block(NamedTuple):
    """The entries a(e, j, s) of one e, with j up to m and s up to k."""

    powers: Powers
    e: int
    m: int
    k: int


@dataclass(frozen=True)
class Search:
    """The orbit search for a(e, j, s), for some increasing dimensions s."""

    powers: Powers
    e: int
    j: int
    dimensions: tuple[int, ...]

    @property
    def cells(self) -> list[Cell]:
        return [Cell(self.powers, self.e, self.j, s) for s in self.dimensions]

    @cached_property
    def costs(self) -> dict[Hashable, float]:
        return {cell: _search_cost(cell).work for cell in self.cells}

    @property
    def work(self) -> float:
        return sum(self.costs.values())

    @property
    def parts(self) -> int:
        """Into how many shards to cut each orbit. Where there are many orbits, they are the shards."""
        cost = _search_cost(self.cells[0])
        each = cost.walk / cost.orbits
        if cost.orbits > MAX_PARTS or cost.walk < 0.7 * self.work:
            return 1
        return max(1, int(min(MAX_PARTS, each / SHARD_WORK, each / (1 + cost.meets))))


@dataclass(frozen=True)
class Sweep:
    """The sweep of every space of dimension up to `most`, in e variables."""

    powers: Powers
    e: int
    most: int

    @property
    def group(self) -> int:
        return _group(self.e, self.powers.q)

    @property
    def costs(self) -> dict[Hashable, float]:
        return {self: self.work}

    @cached_property
    def work(self) -> float:
        q, (span, _) = self.powers.q, span_bound(self.powers, self.e)
        if not _has_arrays(self.powers, self.e) or self.most * span > 64:
            return math.inf
        spaces = sum(gaussian(span, s, q) for s in range(self.most + 1))
        if spaces > MAX_SWEPT_SPACES:
            return math.inf
        neighbours: float = (spaces / self.group + span) * gaussian(self.e, 1, q) * q**self.most
        return 800 + _setup(self.powers, self.e) + self.most * span * (0.02 * spaces + 0.003 * neighbours)


Piece = Search | Sweep


def by_remainder(cell: Cell) -> bool:
    """Whether the entry is just what the narrower ones leave of all spaces."""
    powers, e, j, s = cell
    return not powers.literal and j == widest(powers, e, s) and all_spaces(powers, e, s) is not None


@lru_cache(maxsize=2**16)
def needs_search(cell: Cell) -> bool:
    powers, e, j, s = cell
    return j <= widest(powers, e, s) and not (table_entry(*cell) or by_remainder(cell))


def searches(block: Block, wanted: Callable[[Cell], bool], least: int = 1) -> list[Search]:
    """The orbit searches for the wanted entries of dimension `least` or more, narrowest first."""
    powers, e, m, k = block
    found = []
    for j in range(e, m + 1):
        if dimensions := tuple(s for s in range(least, min(j, k) + 1) if wanted(Cell(powers, e, j, s))):
            found.append(Search(powers, e, j, dimensions))
    return found


def cheapest(block: Block, wanted: Callable[[Cell], bool]) -> Sequence[Piece]:
    """A sweep up to the dimension where that pays, and orbit searches for the rest."""
    options: list[Sequence[Piece]] = [searches(block, wanted)]
    for most in range(1, block.k + 1 if options[0] else 0):
        if (sweep := Sweep(block.powers, block.e, most)).work < total_work(options[0]):
            options.append([sweep, *searches(block, wanted, most + 1)])
    return min(options, key=total_work)


def total_work(pieces: Sequence[Piece]) -> float:
    return sum(piece.work for piece in pieces)


def _group(e: int, q: int) -> int:
    return int(frames(e, e, q)) // (q - 1)


def _has_arrays(powers: Powers, e: int) -> bool:
    return powers.q <= MAX_TABLE_ORDER and e <= 24 and powers.q**e <= MAX_VECTORS and span_bound(powers, e)[1]


def _setup(powers: Powers, e: int) -> float:
    q = powers.q
    return (
        100
        + 0.02 * q * q
        + 0.03 * e * math.pow(q, e)
        + 0.005 * e * gaussian(e, 1, q) * span_bound(powers, e)[0]
    )


class _Cost(NamedTuple):
    work: float
    walk: float = 0
    orbits: float = 1
    meets: float = 0  # distinct ones, of one orbit


@lru_cache(maxsize=2**16)
def _search_cost(cell: Cell) -> _Cost:
    """A model in which the powers are random vectors; its constants are fitted to timings."""
    powers, e, j, s = cell
    q = powers.q
    if j > MAX_SEARCH_WIDTH or not _has_arrays(powers, e) or q ** (j * j // 4) > 2**58:
        return _Cost(math.inf)
    points, span, twists = gaussian(e, 1, q), span_bound(powers, e)[0], field(q).degree
    plain = spanning_sets(e, j, q) / (_group(e, q) * twists)  # each orbit, over the order of its stabiliser
    special = 1 + (e - 2 + math.sqrt(plain)) * (j - e) ** 2 * 0.7  # orbits with a large one
    orbits = plain + special
    listing = math.perm(j, e) * (q - 1) ** (e - 1) * twists * (j - e + 1) * e * 0.003

    variables = e
    while (
        not powers.literal
        and variables > 2
        and not may_have_rivals(powers, j - e + variables, variables, s - e + variables)
    ):
        variables -= 1
    suspects = gaussian(variables, 1, q) + j
    walks = plain + special * min(0.5, 2 * j / suspects)
    outside = span - j
    pivots = min(j - s, outside)
    steps = math.comb(suspects, pivots)
    rivals = math.comb(suspects, j) * float(q) ** -((j - pivots) * (outside - pivots))
    meets = min(rivals, gaussian(j, j - pivots, q))
    handed_down = meets * gaussian(j - pivots, s, q)
    held = min(handed_down, gaussian(j, s, q))
    if max(meets, held) > MAX_HELD_SPACES:
        return _Cost(math.inf)
    walk = walks * (steps * span * 0.002 + rivals * (j - pivots) * j * 0.006)
    tally = walks * handed_down * j * s * 0.003 + special * (meets + held) * j * s * 0.02
    each = 150 + listing * 3 + points * span * span * 0.001
    return _Cost(_setup(powers, e) + orbits * each + walk + tally, walk, orbits, meets)
