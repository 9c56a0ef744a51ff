"""The layout comes from a sample of the rows, but a cell outside that sample counts as much."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import clusterlib as cl

ROWS, DEEP = 1000, 777  # the sample holds every sixth row


@pytest.fixture
def read(tmp_path):
    def read(usual, deep, sep=",", **options):
        lines = [deep if i == DEEP else usual for i in range(ROWS)]
        (path := tmp_path / "data.csv").write_text("\n".join([f"a{sep}b{sep}c", *lines]))
        return cl.read_table(path, **options)

    return read


@pytest.mark.parametrize(
    ("sep", "usual", "deep", "expected"),
    [
        (",", "1,2.5,3", "1,007,3", "007"),
        (",", "1,2.5,3", '1," 007",3', "007"),
        (",", "1,2,05/01/2020", "1,01,05/01/2020", "01"),
        (",", "1,2,3", "1,+31612345678,3", "+31612345678"),
        (",", "1,2.5,3", "1,9007199254740995,3", "9007199254740995"),
        (",", "1,2.5,3", "1,1e20,3", 1e20),
        (",", "1,2.5,3", "1,0.00000000000000000012345678,3", 1.2345678e-19),
        (",", "1,2.5,3", '1,"1,250",3', 1250),
        (",", "1,2.5,3", "1,−2,3", -2),
        (",", "1,2.5,3", "1,nA,3", np.nan),
        (",", "1,2.5,3", "1,2.5,3,,", 2.5),
        (",", "1,x,3", '1,"two\n\nlines",3', "two\n\nlines"),
        (";", "1;2,5;3", "1;1.250;3", 1250),
        (";", "1;1.250;3", "1;1.250;0,5", 1250),
        (";", "1;1.250;3", "1;1.25;3", 1.25),
        ("\t", "1\t2\t3", "1\t\t2.5\t3", 2.5),
        ("，", "1，x，3", '1，"y，z"，3', "y，z"),
    ],
)
def test_one_odd_cell_keeps_its_value(read, sep, usual, deep, expected):
    table = read(usual, deep, sep)
    assert table.shape == (ROWS, 3)
    assert_array_equal(table["b"][DEEP], expected)


@pytest.mark.parametrize(
    ("sep", "usual", "deep", "cause"),
    [
        (",", "1,2.5,3", "1,lost,3", "Line 779 has 'lost'"),
        (",", "1,2.5,3", "1,True,3", "Line 779 has 'True'"),
        (",", "1,2.5,3", "1,2,5,3", "Line 779 .* has 4 cell"),
        (",", "1,2.5,3", "1,2.5,3,NA", "Line 779 .* has 4 cell"),
        (",", "x,2.5,3", '"a note, with, commas"', "Line 779 .* has 1 cell"),
        (",", "1,2.5,3", '1,"2.5,3', "Line 779 opens a quotation"),
        (",", "1,2,3", '1,"1,3",3', "list of answers"),
        (" ", "1 2.5 3", "1 3", "Line 779 .* has 2 cell"),
        (";", "1;2;3", "1;1.000;3", "'1.000'.* thousands"),
        ("\t", "1\t1.250\t3", "1\t950\t3", "'1.250'.* thousands"),
    ],
)
def test_one_doubtful_row_is_named(read, sep, usual, deep, cause):
    with pytest.raises(ValueError, match=cause):
        read(usual, deep, sep)


def test_lines_are_counted_past_a_cell_with_a_line_break(tmp_path):
    (path := tmp_path / "a.csv").write_text('n,x\n"A\nB",1\n\nC,2\nD,oops\nE,3')
    with pytest.raises(ValueError, match="Line 6 has 'oops'"):
        cl.read_table(path)


@pytest.mark.parametrize("decimal", [".", ","])
def test_every_digit_survives_writing_and_reading(tmp_path, decimal):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(ROWS, 3)) * 10.0 ** rng.integers(-20, 12, (ROWS, 3))
    cl.write_table(pd.DataFrame(values), path := tmp_path / "a.csv", decimal)
    table = cl.read_table(path)
    assert_array_equal(table, values)
    table.iloc[0, 0] = 1  # the table is the user's own to change
