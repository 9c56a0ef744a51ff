"""Files from statistics offices and other programs, and the advice that a refusal gives."""

import ast
import re
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

import clusterlib as cl

NAN = np.nan
ARGUMENT = r"(\w+)=(\[[^\]]*\]|True|False|\".\")"


def by_following_advice(path):
    """Reads the file as a user would who always takes the first way out."""
    options = {}
    for _ in range(3):
        try:
            return cl.read_table(path, **options)
        except ValueError as error:
            advice = re.search(rf"[Pp]ass ({ARGUMENT}(, )?)+", str(error))[0]
            options |= {key: ast.literal_eval(text) for key, text in re.findall(ARGUMENT, advice)}
    pytest.fail(f"The advice {options} leads nowhere.")


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        (
            'who,uses,hours\nA,"1,3",3.75\nB,2,1.5\nC,1,2',
            ["uses", "hours"],
            [["1,3", 3.75], ["2", 1.5], ["1", 2]],
        ),
        ('who,uses\nA,"1,3"\nB,2\nC,"2,4"', ["uses"], [["1,3"], ["2"], ["2,4"]]),
        (
            "geo\\time\t2021 \t2020 \t2019 \nA\t125 b\t: \t3 \nB\t: \t7 p\t: c\nC\t4 \t5 \t6 ",
            ["2021", "2020", "2019"],
            [[125, NAN, 3], [NAN, 7, NAN], [4, 5, 6]],
        ),
        (
            "geo,2019,2020\nA,125 b,:\nB,:,7\nC,4,5",
            ["2019", "2020"],
            [[125, NAN], [NAN, 7], [4, 5]],
        ),
        (
            '"Work"\n"";"men";"women"\n"Region";"%";"%"\nA;1,5;2\nB;3;4\nC;5;.\n"Bron: CBS"',
            ["men", "women"],
            [[1.5, 2], [3, 4], [5, NAN]],
        ),
        (
            '"Data Source","WDI",\n\n"Last Updated Date","2024-06-28",\n\n'
            '"Country Name","ISO","1960","1961","1962",\n'
            '"A","AA","","1.5","2",\n"B","BB","","","",\n"C","CC","","3","4",',
            ["ISO", "1960", "1961", "1962"],
            [["AA", NAN, 1.5, 2], ["BB", NAN, NAN, NAN], ["CC", NAN, 3, 4]],
        ),
        ("A\t1.5\t2\nB\t\t3.5\t4\nC\t5\t\t6", [1, 2], [[1.5, 2], [3.5, 4], [5, 6]]),
        (
            "# Birds, 2007\n#\n# by us, 1, 2\n#checked\nn,a\nA,1\n# a pause\nB,2\nC,3",
            ["a"],
            [[1], [2], [3]],
        ),
        ("n,a\nA,1\nB,2\nC,3\nTotal,6\nMean,2", ["a"], [[1], [2], [3]]),
        ("n,a,b\nA,lost,1\nB,2,gone\nC,3,4", ["a", "b"], None),
    ],
)
def test_the_first_advice_leads_to_the_right_table(tmp_path, text, columns, rows):
    (path := tmp_path / "data.csv").write_text(text)
    if rows is None:  # only the reader of the file knows that its first line holds the names
        rows = [[NAN, 1], [2, NAN], [3, 4]]
    expected = pd.DataFrame(rows, list("ABC"), columns)
    table = by_following_advice(path)
    pd.testing.assert_frame_equal(table, expected, check_dtype=False, check_names=False)


def test_percentages_become_numbers_by_the_advice_of_a_method(tmp_path):
    (path := tmp_path / "data.csv").write_text("n,share\nA,4.5%\nB,12 %\nC,")
    with pytest.raises(ValueError, match=re.escape("units=['%']")):
        cl.KMeans(2).fit(cl.read_table(path))
    assert_array_equal(cl.read_table(path, units=["%"]), [[4.5], [12], [NAN]])


def test_an_arff_file_keeps_its_categories(tmp_path):
    (path := tmp_path / "a.arff").write_text(
        "% birds\n@relation b\n@attribute mass numeric\n@attribute kind {1,2}\n@data\n"
        "1.125,1\n?,2\n3,?\n"
    )
    expected = pd.DataFrame({"mass": [1.125, NAN, 3], "kind": ["1", "2", None]})
    pd.testing.assert_frame_equal(cl.read_table(path), expected)


def test_a_mat_file_with_numbered_views_and_a_damaged_one(tmp_path):
    views = {f"X{v}": np.arange(4.0 * v).reshape(v, 4) for v in (10, 2, 1)}
    savemat(path := tmp_path / "v.mat", views | {"gt": [1, 1, 2, 2]}, do_compression=True)
    assert [view.shape for view in cl.read_views(path)] == [(4, 1), (4, 2), (4, 10)]
    path.write_bytes(path.read_bytes()[:150] + bytes(20) + path.read_bytes()[170:])
    with pytest.raises(ValueError, match="damaged"):
        cl.read_views(path)


def workbook(path, rows, **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(path)
    return path


def test_a_stray_space_in_the_last_cell_of_a_sheet_is_harmless(tmp_path):
    path = workbook(tmp_path / "a.xlsx", [["a", "b"], [1, 2], [3, 4]], XFD1048576=" ")
    assert_array_equal(cl.read_table(path), [[1, 2], [3, 4]])


def test_a_workbook_past_its_limits_is_refused(tmp_path):
    path = workbook(tmp_path / "a.xlsx", [], **{f"XFD{row}": 1 for row in range(1, 400)})
    with pytest.raises(ValueError, match="5,000,000 cells"):
        cl.read_table(path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as parts:
        parts.writestr("xl/worksheets/sheet2.xml", bytes(101_000_000))
    with pytest.raises(ValueError, match="100 MB"):
        cl.read_table(path)


def test_a_formula_without_a_value_is_named(tmp_path):
    with pytest.raises(ValueError, match="cell B3"):
        cl.read_table(workbook(tmp_path / "a.xlsx", [["a", "b"], [1, 2], [3, "=A3*2"]]))


@pytest.mark.parametrize("via", ["t.csv", "t.xlsx"])
def test_codes_and_text_survive_reading_and_writing(tmp_path, via):
    text = (
        "name,postcode,barcode,phone,note,x\n"
        "Ann,01234,9007199254740995,+31612345678,NA,1.5\n"
        "Bo,98765,17,+31687654321,-,2\n"
    )
    (path := tmp_path / "in.csv").write_text(text)
    cl.write_table(cl.read_table(path), tmp_path / via)
    cl.write_table(cl.read_table(tmp_path / via), path)
    assert path.read_text(encoding="utf-8-sig") == text


def test_dates_and_truth_values_stay_so_in_a_workbook(tmp_path):
    rows = [("day", "seen", "x"), (datetime(2020, 1, 2), True, 1), (datetime(2021, 3, 4), False, 2)]
    path = workbook(tmp_path / "a.xlsx", rows)
    cl.write_table(cl.read_table(path), path)
    assert list(openpyxl.load_workbook(path).active.values) == rows


def test_a_date_outside_the_table_leaves_the_row_names_alone(tmp_path):
    rows = [(datetime(2024, 3, 1),), (), ("id", "x", "y"), ("p1", 1, 2), ("p2", 3, 4)]
    assert list(cl.read_table(workbook(tmp_path / "a.xlsx", rows)).index) == ["p1", "p2"]


def test_a_number_among_a_workbooks_text_gains_no_digit(tmp_path):
    path = workbook(tmp_path / "a.xlsx", [("x", "room"), (1, "hall"), (2, 1.125), (3, "lab")])
    assert cl.read_table(path)["room"].tolist() == ["hall", "1.125", "lab"]


def test_a_truth_value_on_another_sheet_leaves_text_alone(tmp_path):
    book = openpyxl.load_workbook(path := workbook(tmp_path / "a.xlsx", [("x", "s"), (1, "True")]))
    book.create_sheet("About").append(("checked", True))
    book.save(path)
    assert cl.read_table(path)["s"].tolist() == ["True"]


@pytest.mark.parametrize(
    "text",
    [
        "n,x,y\nA,1,5\nB,2,6\nSubtotal,3,11\nC,4,7\nD,8,9\nSubtotal,12,16",
        "n,x,y\nN,1,5\nN,2,6\nN Total,3,\nS,4,7\nS Total,4,\nW,8,9\nW Total,8,\nGrand Total,15,",
        ",,id,x,y\n,,1,1,5\n,,2,2,6\n,,Subtotal,3,11\n,,3,4,7\n,,4,8,9",
        "r;n;x;y\nN;A;1;5\nN;B;2;6\n;Totaal;3;5,5\nS;C;4;7\nS;D;8;9",
    ],
)
def test_a_subtotal_is_no_object(tmp_path, text):
    (path := tmp_path / "a.csv").write_text(text)
    assert_array_equal(by_following_advice(path)[["x", "y"]], [[1, 5], [2, 6], [4, 7], [8, 9]])


@pytest.mark.parametrize(
    "text",
    [
        "n,x\nAlbumin,4\nTotal protein,7\nUrea,5",
        "n,x\nShell,4\nBP,2\nTotal,7\nEni,5",
        "land,sex,x\nNL,F,1\nNL,M,2\nNL,Total,3\nBE,F,4",
    ],
)
def test_an_object_may_be_called_total(tmp_path, text):
    (path := tmp_path / "a.csv").write_text(text)
    assert len(cl.read_table(path)) == text.count("\n")


@pytest.mark.parametrize(
    "text", ["a;b\n3,840E-01;2\n1,761E+00;3", "a;b\n3.840E-01;2,5\n1.761E+00;3,5"]
)
def test_a_number_with_an_exponent_has_no_thousands(tmp_path, text):
    (path := tmp_path / "a.csv").write_text(text)
    assert cl.read_table(path, text_columns=["b"])["a"].tolist() == [0.384, 1.761]


def test_a_summary_with_two_rows_of_names_is_written(tmp_path):
    table = pd.DataFrame({"g": list("aabb"), "x": [1, 3, 5, 9]}).groupby("g").agg(["mean", "max"])
    cl.write_table(table, path := tmp_path / "a.xlsx")
    assert cl.read_table(path).to_dict("list") == {"x mean": [2, 7], "x max": [3, 9]}


def test_other_sheets_are_not_deleted(tmp_path):
    book = openpyxl.Workbook()
    book.create_sheet("notes")
    book.save(path := tmp_path / "a.xlsx")
    before = path.read_bytes()
    with pytest.raises(FileExistsError, match="2 sheets"):
        cl.write_table([[1]], path)
    assert path.read_bytes() == before


def test_na_in_text_is_empty_where_the_numbers_use_it_too(tmp_path):
    (path := tmp_path / "r.csv").write_text("n,sex,mass\nA,f,1\nB,NA,NA\nC,f,2")
    assert cl.read_table(path)["sex"].isna().tolist() == [False, True, False]
