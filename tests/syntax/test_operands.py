import pytest

from neurospec import InputError
from neurospec.syntax.matrices import rational, read_matrix, real
from neurospec.syntax.operands import forms_or_matrices


@pytest.mark.parametrize("text", ["[[1, 2], [2, 1]]", "Matrix([[1, 2], [2, 1]])", "1 2; 2 1"])
def test_typed_matrices(text):
    assert forms_or_matrices(text, rational) == [[[1, 2], [2, 1]]]


@pytest.mark.parametrize("text", ["x1*x2", "x y", "0.5 x1", "sin(x)"])
def test_typed_forms_are_left_to_the_grammar(text):
    assert forms_or_matrices(text, rational) == [text]


@pytest.mark.parametrize("name", ["pair.json", "data/pair", "target"])
def test_a_missing_file_is_reported_as_that(name):
    with pytest.raises(InputError, match="cannot read"):
        forms_or_matrices(name, rational)


@pytest.mark.parametrize("row", ["#REF!,4", "oops,4", "missing,4", "NULL,NULL", "Total,7", "n/a,4"])
def test_a_row_with_a_bad_entry_is_never_dropped(row, tmp_path):
    (tmp_path / "points.csv").write_text(f"x,y\n1,2\n{row}\n5,6\n")
    with pytest.raises(InputError, match=r"entry \(2, 1\)"):
        read_matrix(tmp_path / "points.csv", real)
