"""The orbit search: a(e, j, s) from one set X of j points in each orbit (proofs/rank-table.md).

Each subspace of span X for which X is a shortest decomposition counts 1 / (how many it has).
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import combinations, islice, permutations

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from neurospec.counting import geometry
from neurospec.counting.closed_forms import may_have_rivals
from neurospec.counting.kernels import rivals
from neurospec.counting.kernels.linear import EMPTY, MUL, SHORTER, SUB, Codes, Ints, row_reduce
from neurospec.counting.kernels.orbits import point_orbits, stabiliser
from neurospec.counting.plan import SHARD_WORK, Search
from neurospec.counting.powers import exponents
from neurospec.counting.qanalogues import frames, fully_supported, spanning_sets
from neurospec.counting.shards import Runner, Shard
from neurospec.fields import field

SAMPLED_SYMMETRIES = 8  # they nearly always generate the stabiliser; a subgroup would only be slower
MAX_SHARDS = 4096

Points = tuple[int, ...]


@dataclass(frozen=True)
class Orbit:
    points: Points
    size: int
    matrices: Codes  # with the automorphisms in `twists`: some maps that fix the set
    twists: Codes


def run(search: Search, runner: Runner) -> list[int]:
    """a(e, j, s) for each of the search's dimensions s."""
    sets = [orbit.points for orbit in orbits(search.powers.q, search.e, search.j)]
    parts = search.parts
    if parts > 1:
        each = search.work / len(sets) / parts
        walks = runner.run([Shard(walk, (search, x, i, parts), each) for x in sets for i in range(parts)])
        shares = [Rivalry(search, x).tally(islice(map(_rows, walks), parts)) for x in sets]
    else:
        count = min(len(sets), math.ceil(search.work / SHARD_WORK), MAX_SHARDS)
        shards = [Shard(settle, (search, sets[i::count]), search.work / count) for i in range(count)]
        shares = [[fmpq(share) for share in result.decode().split()] for result in runner.run(shards)]
    totals = [sum((row[i] for row in shares), fmpq()) for i in range(len(search.dimensions))]
    assert all(total.q == 1 for total in totals), "the shares of each space must add up to 1"
    return [int(total.p) for total in totals]


def settle(search: Search, sets: list[Points]) -> bytes:
    """A shard: the fraction that these orbits add to each dimension."""
    rivalries = (Rivalry(search, points) for points in sets)
    shares = [rivalry.tally([rivalry.walk()]) for rivalry in rivalries]
    return " ".join(str(sum(column, fmpq())) for column in zip(*shares, strict=True)).encode()


def walk(search: Search, points: Points, part: int, parts: int) -> bytes:
    """A shard: some of the meets of one orbit."""
    return Rivalry(search, points).walk(part, parts).astype("<i8", copy=False).tobytes()


def _rows(walked: bytes) -> Ints:
    return np.frombuffer(walked, "<i8").reshape(-1, 2)


@lru_cache(maxsize=32)
def orbits(q: int, e: int, j: int) -> list[Orbit]:
    """The earliest set in each orbit of spanning j-sets. Less its last point, it is earliest too."""
    count = len(geometry.space(q, e).points)
    smaller = [orbit.points for orbit in orbits(q, e, j - 1)] if j > e else []
    sets = ((*x, a) for x in smaller for a in range(x[-1] + 1, count)) if j > e else [tuple(range(e))]
    found = [orbit for points in sets if (orbit := _orbit(q, e, points))]
    assert sum(orbit.size for orbit in found) == spanning_sets(e, j, q), "the orbits must hold every set"
    return found


def _orbit(q: int, e: int, points: Points) -> Orbit | None:
    """The orbit of this set, if it is the earliest in it."""
    space, (bases, orders, group) = geometry.space(q, e), _arrangements(q, e, len(points))
    matrices, twists = np.empty((SAMPLED_SYMMETRIES, e, e), np.uint16), np.empty(SAMPLED_SYMMETRIES, np.int64)
    arrays = space.field, space.automorphisms, space.points, space.index
    fixing = stabiliser(*arrays, np.array(points), bases, orders, matrices, twists)
    return Orbit(points, group // fixing, matrices, space.automorphisms[twists]) if fixing else None


@lru_cache(maxsize=8)
def _arrangements(q: int, e: int, j: int) -> tuple[Ints, Ints, int]:
    """Each way to put e of j points first, each order of e coordinates, and the order of the group."""
    bases = [[*basis, *(i for i in range(j) if i not in basis)] for basis in combinations(range(j), e)]
    group = int(frames(e, e, q)) // (q - 1) * field(q).degree
    return np.array(bases), np.array(list(permutations(range(e)))), group


class Rivalry:
    """One set X, with every power written modulo span X and in it, and the symmetries of X."""

    def __init__(self, search: Search, points: Points) -> None:
        q, e, j = search.powers.q, search.e, search.j
        orbit = _orbit(q, e, points)
        assert orbit
        self.search, self.orbit, self.space = search, orbit, geometry.space(q, e)
        self.numbering = geometry.numbering(j, j, q)
        self.unit = math.lcm(*range(1, j + 1))  # the weight of one rival, which up to j walks may share

        # With the powers as columns, X first, row reduction rewrites them in a basis that starts with X.
        vectors = geometry.point_powers(search.powers, e)
        columns = np.concatenate([vectors[list(points)], vectors]).T.copy()
        row_reduce(self.space.field, columns, len(columns))
        self.independent = j <= len(columns) and bool(columns[j - 1, j - 1])
        self.rows = np.concatenate([columns[j:, j:], columns[:j, j:]]).T

        images = self.space.apply(orbit.matrices, orbit.twists, self.space.points)
        moved = self.space.locate(images)
        self.orbit_of, needed = point_orbits(np.ascontiguousarray(moved))
        kept, x = needed.nonzero()[0], list(points)
        self.twists = orbit.twists[kept]
        # A map sends a point of X to c times another, and so its power to c^r times the other's.
        images = images[kept][:, x]
        scales = np.take_along_axis(images, (images != 0).argmax(axis=2)[..., None], axis=2)
        degree = sum(exponents(search.powers, e)[0])
        self.maps = self.space.sparse(_power_table(q, degree)[scales] * (moved[kept][:, x, None] == x))

    def walk(self, part: int = 0, parts: int = 1) -> Ints:
        if not self.independent:
            return np.empty((0, 2), np.int64)
        j = self.search.j
        outside = self.rows[:, :-j].any(axis=1)
        sizes = np.bincount(self.orbit_of)[self.orbit_of]
        order = np.lexsort((self.orbit_of, -sizes))  # large orbits first: later walks leave them out
        order = order[(outside & self._suspects())[order]]
        rows = np.zeros((len(order) + 1, self.rows.shape[1]), np.uint16)
        rows[1:] = self.rows[order]
        starts = np.concatenate([[1], sizes[order] * (self.orbit_of[order] == order)])
        starts[(starts > 0).cumsum() % parts != part] = 0
        inside, least = np.ascontiguousarray(self.rows[~outside, -j:]), self.search.dimensions[0]
        return _filled(rivals.meets(self.space.field, rows, inside, starts, least, self.unit, self.numbering))

    def tally(self, walks: Iterable[Ints]) -> list[fmpq]:
        """What the whole orbit adds to a(e, j, s), for each s."""
        meets = reduce(self._merge, walks)
        if not self.independent:
            return [fmpq() for _ in self.search.dimensions]
        whole = meets[:, 0] == 0  # span X itself: these rivals decompose every subspace
        bases = int(meets[whole, 1].sum()) // self.unit
        proper = self._fold(meets[~whole])
        shares = []
        for s in self.search.dimensions:
            spaces = rivals.subspaces(self.space.field, proper, s, self.numbering)
            _, weights, sizes = self._fold(_filled(spaces)).T
            unrivalled = fully_supported(self.search.j, s, self.search.powers.q) - int(sizes.sum())
            weights, sizes = weights[weights != SHORTER], sizes[weights != SHORTER]
            others, rest = np.divmod(weights, sizes * self.unit)
            assert not rest.any(), "the spaces of one orbit must have equally many rivals"
            values, which = np.unique(others, return_inverse=True)
            counts = np.zeros(len(values), np.int64)
            np.add.at(counts, which, sizes)
            pairs = [(0, unrivalled), *zip(values.tolist(), counts.tolist(), strict=True)]
            shares.append(
                sum((fmpq(count, bases + others) for others, count in pairs), fmpq()) * self.orbit.size
            )
        return shares

    def _merge(self, some: Ints, more: Ints) -> Ints:
        both = np.concatenate([some, more])
        return rivals.fold(self.space.field, both, self.maps[:0], self.twists, self.numbering)[:, :2]

    def _fold(self, spaces: Ints) -> Ints:
        return rivals.fold(self.space.field, spaces, self.maps, self.twists, self.numbering)

    def _suspects(self) -> NDArray[np.bool_]:
        """The points that a shortest rival can use: those in the span of a crowded part of X."""
        search, points, tables = self.search, self.space.points, self.space.field
        everywhere = may_have_rivals(search.powers, search.j, search.e, search.dimensions[0])
        suspect = np.full(len(points), everywhere or bool(search.powers.literal))
        for size in range(2, 2 if suspect[0] else search.j):
            outputs = search.dimensions[0] - (search.j - size)
            if not may_have_rivals(search.powers, size, 2, outputs):
                continue
            for part in combinations(self.orbit.points, size):
                basis = points[list(part)]
                rank = row_reduce(tables, basis, size)
                if may_have_rivals(search.powers, size, rank, outputs):
                    rest = points
                    for row in basis[:rank]:
                        rest = tables[SUB][rest, tables[MUL][rest[:, row.nonzero()[0][0], None], row]]
                    suspect |= ~rest.any(axis=1)
        return suspect


@lru_cache(maxsize=8)
def _power_table(q: int, exponent: int) -> Codes:
    return field(q).power(exponent)


def _filled(table: Ints) -> Ints:
    return np.compress(table[:, 0] != EMPTY, table, axis=0)
