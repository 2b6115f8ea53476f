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
    hashed,
    helper,
    insert,
    kernel,
    lead,
    move,
    scale,
    scatter,
    slot,
    subtract,
)

END, SPANNED = -1, -2  # in a chain: no later point hashes alike; the pivots span this point
FIRST_TABLE = 256


@helper
def support(rows: Codes, rank: int) -> int:
    """How many powers of X the subspace needs. If not all, X is plainly not shortest for it."""
    needed = 0
    for c in range(rows.shape[1]):
        seen = 0
        for i in range(rank):
            seen |= rows[i, c]
        needed += seen != 0
    return needed


@helper
def residue(field: Codes, rows: Codes, b: int, pivot: int, column: int, c: int) -> int:
    """Entry c of row b, after the pivot has cleared its column."""
    return field[SUB, rows[b, c], field[MUL, rows[b, column], rows[pivot, c]]]  # type: ignore[no-any-return]


@helper
def project(
    field: Codes,
    rows: Codes,
    chain: Ints,
    depth: int,
    pivot: int,
    outside: int,
    last: bool,
    heads: Ints,
    stamp: int,
) -> None:
    """Fill the next depth with the later points modulo the pivot, scaled, and chain those that hash alike.

    At the last depth only parallel points matter, so only the rows in a chain are written out.
    """
    here, below = rows[depth], rows[depth + 1]
    column, telling, told = lead(here, pivot, outside), 1, 1
    while told < len(heads):  # hash as many entries as there are buckets for
        telling, told = telling + 1, told * field.shape[1]
    for b in range(len(here) - 1, pivot, -1):
        first = outside if chain[depth, b] == SPANNED else 0
        while first < outside and not residue(field, here, b, pivot, column, first):
            first += 1
        if first == outside:
            chain[depth + 1, b] = SPANNED
            continue
        inverse, code = field[DIV, 1, residue(field, here, b, pivot, column, first)], first
        for c in range(first + 1, min(first + telling + 1, outside)):
            code = code * 8191 + field[MUL, inverse, residue(field, here, b, pivot, column, c)]
        bucket = scatter(code) & (len(heads) - 1)
        later = chain[depth + 1, b] = max(heads[bucket] - stamp, END)
        heads[bucket] = stamp + b
        if not last or later != END:
            reduce_row(field, here, below, b, pivot, column)
        if last and later != END and chain[depth + 1, later] == END:
            reduce_row(field, here, below, later, pivot, column)


@helper
def reduce_row(field: Codes, here: Codes, below: Codes, b: int, pivot: int, column: int) -> None:
    for c in range(here.shape[1]):
        below[b, c] = residue(field, here, b, pivot, column, c)
    scale(field, below, b, lead(below, b, here.shape[1]))


@helper
def pick(
    field: Codes,
    pool: Codes,
    in_orbit: Ints,
    terms: tuple[int, int, int, int, int],
    bases: Codes,
    picked: Ints,
    shared: Ints,
    rank: int,
    numbering: Ints,
    table: Ints,
    used: int,
) -> tuple[int, int]:
    """Complete the pivots to rivals in every way, going down the pool; pause when the table is crowded.

    For each rank, `picked` holds the place in the pool, `bases` the meet so far, and `shared` how many
    of the rival's points are in the orbit that the walk started from.
    """
    pivots, fresh, inside, least, weight = terms
    q, j = field.shape[1], pool.shape[1]
    while rank >= 0 and 2 * used <= len(table):
        picked[rank] -= 1
        # If fewer powers of X can stand in for all the points outside it, the rival is not shortest.
        wasteful = picked[rank] == inside - 1 and support(bases[rank], rank) < pivots + rank
        # The first pick is a fresh one: otherwise the newest pivot would add nothing to the meet.
        if wasteful or picked[rank] < (0 if rank else fresh):
            rank -= 1
            continue
        basis = bases[rank + 1]
        for i in range(rank):
            copy_row(basis, i, bases[rank], i)
        copy_row(basis, rank, pool, picked[rank])
        if not insert(field, basis, rank):
            continue
        size, shared[rank + 1] = pivots + rank + 1, shared[rank] + in_orbit[picked[rank]]
        if size >= j - 1 and rank + 1 >= least and support(basis, rank + 1) == j:
            key = encode(basis, rank + 1, numbering, q)
            used += deposit(table, key, weight // shared[rank + 1] if size == j else SHORTER)
        if size < j:
            rank += 1
            picked[rank] = picked[rank - 1]
    return rank, used


@kernel("u3 u2 u2 i1 i0 i0 i0 i2")
def meets(
    field: Codes,
    points: Codes,
    inside: Codes,
    orbit_sizes: Ints,
    least: int,
    deepest: int,
    unit: int,
    numbering: Ints,
) -> Ints:
    """Each meet, of dimension `least` or more, of span X with the span of a rival; as a hash table.

    A row of `points` is a power modulo span X, then its part in span X. Row 0 is blank; the others
    come an orbit at a time. A walk starts from each row with an orbit size, and its rivals stand for
    all their images, in weights of `unit` for one rival. The walk from row 0 finds the rivals made
    only of the powers `inside` span X.

    A rival is up to `deepest` pivots, independent modulo span X, and a choice from the pool of points that
    they span. Each pooled point gives one vector of the meet.
    """
    j, count = inside.shape[1], len(points)
    outside = points.shape[1] - j
    rows, chain = np.empty((j + 1, count, outside + j), np.uint16), np.zeros((j + 1, count), np.int64)
    pool, in_orbit = np.empty((count + len(inside), j), np.uint16), np.zeros(count + len(inside), np.int64)
    cursor, pooled, hits = np.zeros(j + 2, np.int64), np.zeros(j + 2, np.int64), np.zeros(j + 2, np.int64)
    bases, picked, shared = (
        np.empty((j + 1, j, j), np.uint16),
        np.zeros(j + 1, np.int64),
        np.zeros(j + 1, np.int64),
    )
    buckets = 64
    while buckets < 16 * count:
        buckets *= 2
    heads, stamp = np.zeros(buckets, np.int64), 0
    table, used = np.full((FIRST_TABLE, 2), EMPTY, np.int64), 0
    for i in range(count):
        copy_row(rows[0], i, points, i)
    for i in range(len(inside)):
        copy_row(pool, i, inside, i)

    depth = start = 0  # the number of pivots with the one at hand, and the first of them
    while depth >= 0:
        a, stop = cursor[depth], count if depth else 1
        idle = END if 0 < depth == deepest else SPANNED  # a last pivot needs a parallel point
        while a < stop and (chain[depth, a] <= idle or (depth == 1 and not orbit_sizes[a])):
            a += 1
        if a == stop:
            depth -= 1
            continue
        cursor[depth], start = a + 1, a if depth <= 1 else start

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

        rank, picked[0] = 0 if orbit_sizes[start] else -1, top
        terms = depth, fresh, len(inside), least, unit * orbit_sizes[start]
        while rank >= 0:
            rank, used = pick(
                field, pool, in_orbit, terms, bases, picked, shared, rank, numbering, table, used
            )
            if 2 * used > len(table):
                table = hashed(table, 2 * len(table))

        if depth < min(deepest, outside):
            stamp += count
            project(field, rows, chain, depth, a, outside, depth + 1 == deepest, heads, stamp)
            depth += 1
            cursor[depth], pooled[depth], hits[depth] = a + 1, top, shared[0] if depth > 1 else 0
    return table


@helper
def hand_down(
    field: Codes, space: Codes, sub: Codes, cells: Ints, weight: int, numbering: Ints, table: Ints, used: int
) -> tuple[bool, int]:
    """Turn the cells like an odometer until they are done, or the table is crowded and more are to come."""
    q = field.shape[1]
    while 2 * used <= len(table):
        used += deposit(table, encode(sub, len(sub), numbering, q), weight)
        cell = new = 0
        while not new:
            if cell == len(cells):
                return False, used
            old = cells[cell, 2]
            new = cells[cell, 2] = old + 1 if old + 1 < q else 0
            subtract(field, sub, cells[cell, 0], field[SUB, new, old], space, cells[cell, 1])
            cell += 1
    return True, used


@kernel("u3 i2 i0 i2")
def subspaces(field: Codes, spaces: Ints, s: int, numbering: Ints) -> Ints:
    """Hand each space's weight down to its subspaces of dimension s; as a hash table."""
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
                more, used = hand_down(field, space, sub, cells[:free], spaces[at, 1], numbering, table, used)
                if 2 * used > len(table):
                    table = hashed(table, 2 * len(table))
    return table


@kernel("u3 u2 i2 u1 u3 i2")
def fold(
    field: Codes, automorphisms: Codes, table: Ints, twists: Codes, maps: Codes, numbering: Ints
) -> Ints:
    """One row (number, total weight, size, dimension) for each orbit in the table that needs all of X.

    The table is used up. `twists` and `maps` list every element of the group.
    """
    q, j = field.shape[1], len(numbering) - 1
    space, image = np.empty((j, j), np.uint16), np.empty((j, j), np.uint16)
    orbits, found = np.empty((len(table), 4), np.int64), 0
    for at in range(len(table)):
        key = table[at, 0]
        if key == EMPTY or not table[at, 1]:
            continue
        rank, weight, fixing = decode(key, space, numbering, q), 0, 0
        if support(space, rank) < j:
            continue
        for g in range(len(maps)):
            move(field, space, rank, automorphisms[twists[g]], maps[g], image)
            member = encode(image, rank, numbering, q)
            fixing += member == key
            there = slot(table, member)
            if table[there, 0] != EMPTY:
                weight, table[there, 1] = combine(weight, table[there, 1]), 0
        orbits[found, 0], orbits[found, 1] = key, weight
        orbits[found, 2], orbits[found, 3] = len(maps) // fixing, rank
        found += 1
    return orbits[:found]
