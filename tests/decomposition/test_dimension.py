import math
from itertools import product

import pytest

import neurospec


def test_alexander_hirschowitz():
    defective = {(3, 5, 4), (4, 9, 4), (5, 14, 4), (5, 7, 3)}
    for n, m, r in product(range(1, 6), range(16), (3, 4)):
        result = neurospec.dimension(n, m, 1, r)
        assert result.dimension == min(m * n, math.comb(n + r - 1, r)) - ((n, m, r) in defective)
        assert result.certain == ((n, m, r) not in defective)


def test_matrices_of_bounded_rank():
    for n, m, k in product(range(1, 6), repeat=3):
        rank = min(n, m, k)
        assert neurospec.dimension(n, m, k, r=1).dimension == rank * (n + k - rank)
    assert neurospec.dimension(6, 3, 1, r=2).dimension == 6 * 3 - 3


def test_limits():
    assert neurospec.dimension(3, 10**30, 2, r=2).fills
    with pytest.raises(neurospec.OutOfReach):
        neurospec.dimension(1000, 1000, 1, r=3)
