"""The layout comes from a sample of the rows, but a cell outside that sample counts as much."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import clusterlib as cl

ROWS, DEEP = 1000, 777  # a row that the sample lacks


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
        (",", '"1,05",2,3', '"1,05",007,3', "007"),
        (";", "1;2,5;3", "1;1.250;3", 1250),
        (";", "1;1.250;3", "1;1.250;0,5", 1250),
        (";", "1;1.250;3", "1;1.25;3", 1.25),
        (";", "1;950;3", "1;1.250.000;3", 1_250_000),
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


def test_a_first_row_that_is_too_wide_shifts_no_column(tmp_path):
    (path := tmp_path / "a.csv").write_text("a,b\n1,2,3\n" + "4,5\n" * ROWS)
    with pytest.raises(ValueError, match=r"Line 2 .* has 3 cell"):
        cl.read_table(path, header=True)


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


@pytest.mark.parametrize(
    ("sep", "usual", "deep", "decimal"),
    [
        (",", "1,14.622,3", '1,"12,5",3', "."),
        ("\t", "1\t14.622\t3", "1\t14.622\t12,5", "."),
        (";", "1;14,622;3", "1;12.5;3", ","),
    ],
)
def test_one_mistyped_mark_does_not_make_decimals_thousands(read, sep, usual, deep, decimal):
    with pytest.raises(ValueError, match="thousands"):
        read(usual, deep, sep)
    assert read(usual, deep, sep, decimal=decimal)["b"][0] == 14.622


def test_a_line_of_a_cell_is_no_comment(read):
    assert read("1,2,x", '1,2,"fine\n#proud\n# two"')["c"][DEEP] == "fine\n#proud\n# two"


def test_a_date_too_wide_for_its_cell_is_no_comment(read):
    assert read("2020-01-05,2,3", "########,7,3")["b"][DEEP] == 7


def test_a_quotation_mark_in_a_comment_opens_nothing(read):
    assert read("1,2,3", '# a pause, "or so').shape == (ROWS - 1, 3)


@pytest.mark.parametrize("rows", [5, ROWS])
def test_a_stray_mark_before_a_cell_with_a_line_break_is_refused(tmp_path, rows):
    lines = ["a,b,c,d", *["1,x,y,2"] * rows, '1,5" disk,"two', 'lines",2', "1,x,y,2"]
    (path := tmp_path / "a.csv").write_text("\n".join(lines))
    with pytest.raises(ValueError, match="quotation"):
        cl.read_table(path)


@pytest.mark.parametrize("rows", [12, ROWS])
def test_r_writes_no_name_above_its_row_names_and_may_leave_cells_empty(tmp_path, rows):
    lines = [f'"p{i}"\t1.5\t{i % 4 or ""}' for i in range(rows)]
    (path := tmp_path / "a.tsv").write_text("\n".join(['"a"\t"b"', *lines]))
    table = cl.read_table(path)
    assert table.loc["p3"].to_dict() == {"a": 1.5, "b": 3}
    assert table["b"].isna().sum() == rows // 4


def test_the_sample_does_not_keep_step_with_a_loggers_channels(tmp_path):
    lines = [f"{i},{'open' if i % 6 == 0 else 2.5}" for i in range(ROWS)]
    (path := tmp_path / "a.csv").write_text("\n".join(["t,value", *lines]))
    with pytest.raises(ValueError, match=r"missing=\['open'\]"):
        cl.read_table(path)
    assert cl.read_table(path, missing=["open"])["value"].mean() == 2.5


def test_a_column_that_a_logger_adds_later_does_not_shift_the_names(tmp_path):
    (path := tmp_path / "a.tsv").write_text("a\tb\n" + "1\t2\n" * 300 + "1\t2\t3\n" * 700)
    with pytest.raises(ValueError, match=r"Line 302 .* has 3 cell"):
        cl.read_table(path)


def test_na_in_text_is_empty_only_if_the_numbers_use_it(read):
    assert read("1,,NL", "1,2,NA")["c"][DEEP] == "NA"
    assert pd.isna(read("1,NA,NL", "1,2,NA")["c"][DEEP])


def test_one_na_among_numbers_that_also_have_blanks_counts(tmp_path):
    lines = ["NA,NA" if i == DEEP else f"{i % 3 or ''},NL" for i in range(ROWS)]
    (path := tmp_path / "a.csv").write_text("\n".join(["a,b", *lines]))
    assert cl.read_table(path).loc[DEEP].isna().all()
