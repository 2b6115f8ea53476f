"""The rivals of a set X of j powers: other sets of at most j whose span meets that of X.

Subspaces of span X are written in the basis X. Lists of them are arrays of (number, weight) rows.
proofs/rank-table.md shows why these walks miss nothing.
"""

import numpy as np

from neurospec.counting.kernels.linear import (
    DIV,
    EMPTY,
    MUL,
    SHORTER,
    SUB,
    Codes,
    Ints,
    combine,
    copy_row,
    decode,
    deposit,
    encode,
    grown,
    helper,
    insert,
    kernel,
    lead,
    move,
    slot,
    subtract,
)

END, SPANNED = -1, -2  # in a chain: no later point hashes alike; the pivots span this point
FIRST_TABLE = 256


@helper
def uses_all(rows: Codes, rank: int) -> bool:
    """Whether the subspace needs every power of X. If not, X is plainly not shortest for it."""
    for c in range(rows.shape[1]):
        seen = 0
        for i in range(rank):
            seen |= rows[i, c]
        if not seen:
            return False
    return True


@helper
def project(
    field: Codes, rows: Codes, chain: Ints, depth: int, pivot: int, outside: int, heads: Ints, stamp: int
) -> None:
    """Fill the next depth with the later points modulo the pivot, scaled, and chain those that hash alike."""
    here, below = rows[depth], rows[depth + 1]
    column = lead(here, pivot, outside)
    for b in range(len(here) - 1, pivot, -1):
        chain[depth + 1, b] = SPANNED
        if chain[depth, b] == SPANNED:
            continue
        factor = here[b, column]
        first = np.uint16(0)
        for c in range(outside):
            first = field[SUB, here[b, c], field[MUL, factor, here[pivot, c]]]
            if first:
                break
        if not first:
            continue
        inverse, code = field[DIV, 1, first], 0
        for c in range(here.shape[1]):
            below[b, c] = field[MUL, inverse, field[SUB, here[b, c], field[MUL, factor, here[pivot, c]]]]
        for c in range(outside):
            code = code * 8191 + below[b, c]  # wraps on purpose
        bucket = (code * 0x2545F4914F6CDD1D >> 32) & (len(heads) - 1)
        chain[depth + 1, b] = max(heads[bucket] - stamp, END)
        heads[bucket] = stamp + b


@kernel("u3 u2 u2 i1 i0 i0 i2")
def meets(
    field: Codes, points: Codes, inside: Codes, orbit_sizes: Ints, least: int, unit: int, numbering: Ints
) -> Ints:
    """Each meet, of dimension `least` or more, of span X with the span of a rival; as a hash table.

    A row of `points` is a power modulo span X, then its part in span X. Row 0 is blank; the others
    come an orbit at a time. A walk starts from each row with an orbit size, and its rivals stand for
    all their images, in weights of `unit` for one rival. The walk from row 0 finds the rivals made
    only of the powers `inside` span X.

    A rival is a few pivots, independent modulo span X, and a choice from the pool of points that
    they span. Each pooled point gives one vector of the meet.
    """
    q, j, count = field.shape[1], inside.shape[1], len(points)
    outside, deepest = points.shape[1] - j, j - least
    rows, chain = np.empty((j + 1, count, outside + j), np.uint16), np.zeros((j + 1, count), np.int64)
    pool, in_orbit = np.empty((count + len(inside), j), np.uint16), np.zeros(count + len(inside), np.int64)
    cursor, pooled, hits = np.zeros(j + 2, np.int64), np.zeros(j + 2, np.int64), np.zeros(j + 2, np.int64)
    bases, picked, shared = (
        np.empty((j + 1, j, j), np.uint16),
        np.zeros(j + 1, np.int64),
        np.zeros(j + 1, np.int64),
    )
    buckets = 64
    while buckets < 8 * count:
        buckets *= 2
    heads, stamp = np.zeros(buckets, np.int64), 0
    table, used = np.full((FIRST_TABLE, 2), EMPTY, np.int64), 0
    for i in range(count):
        copy_row(rows[0], i, points, i)
    for i in range(len(inside)):
        copy_row(pool, i, inside, i)

    depth = start = 0  # the number of pivots with the one at hand, and the first of them
    while depth >= 0:
        a = cursor[depth]
        if a == (count if depth else 1):
            depth -= 1
            continue
        cursor[depth] += 1
        if depth <= 1:
            start = a
            if depth and not orbit_sizes[a]:
                continue
        if chain[depth, a] == SPANNED or (depth and depth == deepest and chain[depth, a] == END):
            continue

        fresh, top = pooled[depth], pooled[depth] if depth else len(inside)
        b = chain[depth, a] if depth else END
        while b != END:
            c = 0
            while c < outside and rows[depth, a, c] == rows[depth, b, c]:
                c += 1
            if c == outside:
                for c in range(j):
                    pool[top, c] = field[SUB, rows[depth, b, outside + c], rows[depth, a, outside + c]]
                in_orbit[top] = b < start + orbit_sizes[start]
                top += 1
            b = chain[depth, b]
        shared[0] = hits[depth] + (a < start + orbit_sizes[start])

        # The first pick is a fresh one: otherwise the newest pivot would add nothing to the meet.
        rank = 0 if orbit_sizes[start] else -1
        picked[0] = top
        while rank >= 0:
            picked[rank] -= 1
            if picked[rank] < (0 if rank else fresh):
                rank -= 1
                continue
            basis = bases[rank + 1]
            for i in range(rank):
                copy_row(basis, i, bases[rank], i)
            copy_row(basis, rank, pool, picked[rank])
            if not insert(field, basis, rank):
                continue
            size, shared[rank + 1] = depth + rank + 1, shared[rank] + in_orbit[picked[rank]]
            if size >= j - 1 and rank + 1 >= least and uses_all(basis, rank + 1):
                weight = unit // shared[rank + 1] * orbit_sizes[start] if size == j else SHORTER
                used += deposit(table, encode(basis, rank + 1, numbering, q), weight)
                if 2 * used > len(table):
                    table = grown(table)
            if size < j:
                rank += 1
                picked[rank] = picked[rank - 1]

        if depth < min(deepest, outside):
            stamp += count
            project(field, rows, chain, depth, a, outside, heads, stamp)
            depth += 1
            cursor[depth], pooled[depth], hits[depth] = a + 1, top, shared[0] if depth > 1 else 0
    return table


@kernel("u3 i2 i0 i2")
def subspaces(field: Codes, spaces: Ints, s: int, numbering: Ints) -> Ints:
    """Hand each space's weight down to its subspaces of dimension s that use all of X; as a hash table."""
    q, j = field.shape[1], len(numbering) - 1
    space, sub = np.empty((j, j), np.uint16), np.empty((s, j), np.uint16)
    cells = np.empty((j * j, 3), np.int64)  # the free coefficients: row of sub, row of space, value
    table, used = np.full((FIRST_TABLE, 2), EMPTY, np.int64), 0
    for at in range(len(spaces)):
        dimension = decode(spaces[at, 0], space, numbering, q)
        for pivots in range(1 << dimension):
            rank = free = 0
            for i in range(dimension):
                rank += pivots >> i & 1
            if rank != s:
                continue
            rank = 0
            for i in range(dimension):
                if pivots >> i & 1:
                    copy_row(sub, rank, space, i)
                    rank += 1
                else:
                    for row in range(rank):
                        cells[free, 0], cells[free, 1], cells[free, 2] = row, i, 0
                        free += 1
            more = True
            while more:
                if uses_all(sub, s):
                    used += deposit(table, encode(sub, s, numbering, q), spaces[at, 1])
                    if 2 * used > len(table):
                        table = grown(table)
                more = False
                for cell in range(free):
                    old = cells[cell, 2]
                    new = cells[cell, 2] = old + 1 if old + 1 < q else 0
                    subtract(field, sub, cells[cell, 0], field[SUB, new, old], space, cells[cell, 1])
                    if new:
                        more = True
                        break
    return table


@kernel("u3 i2 i3 u2 i2")
def fold(field: Codes, spaces: Ints, maps: Ints, twists: Codes, numbering: Ints) -> Ints:
    """One row (number, total weight, size) for each orbit of the maps that meets these spaces."""
    q, j = field.shape[1], len(numbering) - 1
    space, image = np.empty((j, j), np.uint16), np.empty((j, j), np.uint16)
    orbit_of, used = np.full((FIRST_TABLE, 2), EMPTY, np.int64), 0
    orbits, found = np.empty((len(spaces), 3), np.int64), 0
    waiting = [0]
    for at in range(len(spaces)):
        key = spaces[at, 0]
        if orbit_of[slot(orbit_of, key), 0] == EMPTY:
            before = used
            waiting.append(key)
            while len(waiting) > 1:
                member = waiting.pop()
                if orbit_of[slot(orbit_of, member), 0] != EMPTY:
                    continue
                used += deposit(orbit_of, member, found)
                if 2 * used > len(orbit_of):
                    orbit_of = grown(orbit_of)
                rank = decode(member, space, numbering, q) if len(maps) else 0
                for g in range(len(maps)):
                    move(field, space, rank, maps, twists, g, image)
                    waiting.append(encode(image, rank, numbering, q))
            orbits[found, 0], orbits[found, 1], orbits[found, 2] = key, 0, used - before
            found += 1
        orbit = orbit_of[slot(orbit_of, key), 1]
        orbits[orbit, 1] = combine(orbits[orbit, 1], spaces[at, 1])
    return orbits[:found]
