from fractions import Fraction

import numpy as np
import pytest
import sympy

from neurospec import InputError
from neurospec.syntax.matrices import (
    as_matrices,
    rational,
    read_matrices,
    read_matrix,
    real,
    require_symmetric,
)

PAIR = [[[1, -2], [-2, 3]], [[0, Fraction(1, 2)], [Fraction(1, 2), 4]]]


@pytest.mark.parametrize(
    "text",
    [
        "[[[1, -2], [-2, 3]], [[0, 0.5], [5e-1, 4]]]",
        '{"matrices": [[[1, -2], [-2, 3]], [[0, "1/2"], [0.5, 4]]], "q": 5}',
        '{"A": [[1, -2], [-2, 3]], "B": [[0, "1/2"], [0.5, 4]]}',
        "{{{1, -2}, {-2, 3}}, {{0, 1/2}, {5.*^-1, 4}}}",
        "A1 = matrix(GF(5), [[1,-2],[-2,3]])\nA2 = Matrix(QQ, [[0,1/2],[1/2,4]])  # second",
        "(np.array([[1, -2], [-2, 3]], dtype=int), [(0, Fraction(1, 2)), (np.float64(0.5), 4)])",
        "(((1, -2), (-2, 3)), ((0, .5), (.5, 4)))",
        "[[[ 1. -2.]\n  [-2.  3.]]\n\n [[ 0.  0.5]\n  [ 0.5  4.]]]",
        "[ 1 -2]\n[-2  3]\n\n[  0 1/2]\n[1/2   4]",
        "[\n[ 1 -2]  [  0 1/2]\n[-2  3], [1/2   4]\n]",
        "A = [1 -2; -2 3];\nB = [0, 1/2; 1/2, 4];",
        "1 -2; -2 3\n0 1/2; 1/2 4",
        "1,-2\n-2,3\n\n0,0.5\n0.5,4\n",
        "1,-2,,\n-2,3,,\n,,,\n0,0.5,,\n0.5,4,,\n",
        "\ufeff1;-2\r\n\r\n-2;3\r\n\r\n0;0,5\r\n0,5;4\r\n\r\n",
        '"1"\t"−2"\n-2\t3\n0\t1 / 2\n1/2\t4',
        "```\n,1,-2\n,-2,3\n,0,.5\n,.5,4\n```",
        "Matrix 1\n1 -2\n-2 3\nA2:\n0 1/2\n1/2 4",
        "x,y\n1,-2\n-2,3\n\nx,y\n0,.5\n.5,4",
    ],
)
def test_every_spelling_reads_the_same(text, tmp_path):
    (tmp_path / "pair").write_bytes(text.encode())
    assert read_matrices(tmp_path / "pair", rational, square=True) == PAIR


def test_python_objects_and_npy(tmp_path):
    np.save(tmp_path / "pair.npy", np.array(PAIR, np.float32))
    assert read_matrices(tmp_path / "pair.npy", rational) == PAIR
    for data in (PAIR, np.array(PAIR), [sympy.Matrix(m) for m in PAIR], [np.array(m, float) for m in PAIR]):
        assert as_matrices(data, rational, square=True) == PAIR
    assert as_matrices(np.array([[0.1]]), rational) == [[[Fraction(1, 10)]]]
    assert as_matrices([[10**5000]], rational) == [[[10**5000]]]


def test_rectangular(tmp_path):
    (tmp_path / "points").write_text("1 2 3\n4 5 6\n\n7 8 1/2\n")
    assert read_matrices(tmp_path / "points", real) == [[[1, 2, 3], [4, 5, 6]], [[7, 8, 0.5]]]
    assert read_matrix(tmp_path / "points", real) == [[1, 2, 3], [4, 5, 6], [7, 8, 0.5]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no matrix"),
        ("[[]]", "no matrix"),
        ("[[1,2],[2]]", "row 2 has 1 entries"),
        ("1 2 3\n2 1 3", "not square"),
        ("[[[1]], [[1,0],[0,1]]]", "matrix 2 has 2 rows"),
        ("1,,2\n1,2,3\n1,2,3", r"entry \(1, 2\)"),
        ("1 2\n2 nan", r"entry \(2, 2\) is 'nan'"),
        ("1 0\n0 1\n1 0\n\n0 1\n1 0\n0 1", "3 x 2"),
        ("1;1.000\n1.000;2,5", "ambiguous"),
        ("1,#REF!\n2,1", "'#REF!'"),
        ("[[1/0]]", "divides by zero"),
        ("[[1e99999999]]", "limit"),
        ("[[1,2],3]", "'3' is not part"),
        ("-np.array([[1]])", "not part"),
        ("np.diag([1])", "not part"),
        ("[[1,2],[2,1]", "never closed"),
        ("[[1]]]", "not part"),
        ("[" * 10**5, "nested"),
        ('{"a":' * 10**5, "not valid JSON"),
        ("1,2;2,1\n0,1;1,0", "ambiguous"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        as_matrices(text, rational, square=True)


def test_asymmetry_names_the_entry():
    with pytest.raises(InputError, match=r"matrix 2 is not symmetric: entry \(1, 2\) is 5"):
        require_symmetric([PAIR[0], [[0, 5], [6, 0]]])
