"""One step of the breadth-first search through every space of forms."""

import numpy as np

from neurospec.counting.kernels.linear import (
    MUL,
    Codes,
    Ints,
    copy_row,
    decode,
    encode,
    helper,
    insert,
    kernel,
    move,
    subtract,
)


@helper
def visit(seen: Codes, key: int) -> bool:
    """Set the key's bit. True if it was clear."""
    word = seen[key >> 4]
    seen[key >> 4] = word | 1 << (key & 15)
    return not word >> (key & 15) & 1


@kernel("u3 u2 i0 u2 u2 i2 u1 i1 i1")
def spread(
    field: Codes,
    powers: Codes,
    key: int,
    shear: Codes,
    cycle: Codes,
    numbering: Ints,
    seen: Codes,
    waiting: Ints,
    found: Ints,
) -> list[int]:
    """Visit the orbit of each new space that one more neuron makes of this one, and list one of each.

    The new spaces are added up by dimension in `found`. `waiting` is scratch space.
    """
    q, k, width = field.shape[1], len(found) - 1, powers.shape[1]
    outputs, space = np.empty((k, width), np.uint16), np.empty((k, width), np.uint16)
    image, untwisted = np.empty((k, width), np.uint16), field[MUL, 1]
    # Up to a change of outputs, a neuron feeds the forms of the basis and at most one more.
    rows = min(decode(key, outputs, numbering, q) + 1, k)
    orbits = [key]
    for point in range(len(powers)):
        for weights in range(1, q**rows):
            rank = 0
            for i in range(rows):
                copy_row(space, rank, outputs, i)
                subtract(field, space, rank, weights // q**i % q, powers, point)
                rank += insert(field, space, rank)
            waiting[0], top = encode(space, rank, numbering, q), 1
            if not visit(seen, waiting[0]):
                continue
            orbits.append(waiting[0])
            while top:
                top -= 1
                found[decode(waiting[top], space, numbering, q)] += 1
                for matrix in (shear, cycle):
                    move(field, space, rank, untwisted, matrix, image)
                    waiting[top] = encode(image, rank, numbering, q)
                    top += visit(seen, waiting[top])
    return orbits[1:]
