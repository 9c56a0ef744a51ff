"""Files as people save them give the clean file's numbers, or an error that names the way out."""

import csv
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import clusterlib as cl

NAN = np.nan
CLEAN = [[0.125, 7.5], [2.25, 8.5]]
NASTY_NAMES = ["=1+1", "+31 6", "-a", "@SUM(A1)", "x;=2", 'say "hi", <b>', "Zoë 李雷", "two\nlines"]


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return cl.read_table(path, **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "mass,len\n0.125,7.5\n2.250,8.5\n",
        "mass;len\n0,125;7,5\n2,250;8,5",
        "\ufeffmass;len\r\n0,125;7,5\r\n2,250;8,5\r\n",
        "mass;len\r0,125;7,5\r2,250;8,5\r",
        "sep=;\nmass;len\n0,125;7,5\n2,250;8,5",
        "Birds, 2007;\n;\nmass;len\n0,125;7,5\n;\n\n2,250;8,5\n;\n",
        "Birds measured in 2007\nmass len\n0,125 7,5\n2,250 8,5",
        "Birds, by mass\n\nmass,len\n0.125,7.5\n2.250,8.5",
        " mass ; len ;;\n 0,125 ; 7,5 ;;\n 2,250 ; 8,5 ;;",
        ";mass;;len\n;0,125;;7,5\n;2,250;;8,5",
        "mass,len\n0.125,7.5,\n2.250,8.5,",
        'mass,len\n"0,125","7,5"\n"2,250","8,5"',
        "mass\tlen\n0,125\t7,5\n2,250\t8,5",
        "mass|len\n.125|75e-1\n+2.25|8.5",
        "  mass    len\n 0.125 \t 7.5\n 2.250    8.5",
        "# mass len\n1.25e-01 7.5e+00\n2.25e+00 8.5e+00",
        "mass，len\n０．１２５，7.5\n2.25，8.5",
        ",mass,len\n0,0.125,7.5\n1,2.25,8.5",
        '"mass" "len"\n"1" 0.125 7.5\n"2" 2.25 8.5',
        "name,mass,len\nBird 1,0.125,7.5\nBird 2,2.25,8.5",
        "mass;len;student_id\n0,125;7,5;17\n2,250;8,5;4",
    ],
)
def test_every_layout_gives_the_clean_table(read, text):
    table = read(text)
    assert list(table.columns) == ["mass", "len"]
    assert_array_equal(table, CLEAN)


@pytest.mark.parametrize(
    "text",
    [
        "0.125,7.5\n2.250,8.5",
        "\ufeff0,125;7,5\n2,250;8,5",
        "0,125 7,5\n2,250 8,5",
        "A;0,125;7,5\nB;2,250;8,5",
        "Birds\n0,125;7,5\n2,250;8,5",
        "Birds;;\n\nA;0,125;7,5\nB;2,250;8,5",
        "Birds measured in 2007\n0.125 7.5\n2.250 8.5",
    ],
)
def test_without_a_header_the_first_row_is_kept(read, text):
    assert_array_equal(read(text), CLEAN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mass\n0,125\n2,250", [[0.125], [2.25]]),
        ("body mass\n3\n4.5", [[3], [4.5]]),
        ("5\n7\n9", [[5], [7], [9]]),
        ("x,y\n1,250\n3,400", [[1, 250], [3, 400]]),
        ("1,2,3\n4,5,6", [[1, 2, 3], [4, 5, 6]]),
        ("1,250,300\n2,100,700", [[1, 250, 300], [2, 100, 700]]),
        ("1,2\n3,-4", [[1, 2], [3, -4]]),
        ("a;b\n1.234,5;1.250\n−2;3", [[1234.5, 1250], [-2, 3]]),
        ('a,b\n"1,234.5","1,250"\n2,3', [[1234.5, 1250], [2, 3]]),
        ("a;b\n1 234,5;1'250\n2;3", [[1234.5, 1250], [2, 3]]),
        ("a b\n1.250 2.500\n3.125 4.000", [[1.25, 2.5], [3.125, 4]]),
        ("a,b\n1,\nNA,2\n?,-", [[1, NAN], [NAN, 2], [NAN, NAN]]),
        ("NA,1.5\n2,3\n4,5", [[NAN, 1.5], [2, 3], [4, 5]]),
        ("A,,\nB,2,3\nC,4,5", [[NAN, NAN], [2, 3], [4, 5]]),
        ("id,2019,2020\n7,1.5,2\n8,3,4", [[1.5, 2], [3, 4]]),
        (",0,1\n0,1.5,2\n1,3,4", [[1.5, 2], [3, 4]]),
    ],
)
def test_numbers_keep_their_values(read, text, expected):
    assert_array_equal(read(text), expected)


@pytest.mark.parametrize(
    ("text", "way_out", "options", "expected"),
    [
        ("a;b\n1,250;3\n2,500;4", 'decimal=","', {"decimal": ","}, [[1.25, 3], [2.5, 4]]),
        ("a;b\n1.250;3\n2.500;4", 'decimal=","', {"decimal": ","}, [[1250, 3], [2500, 4]]),
        ("a;b\n1,250;3.5\n2,500;4", 'decimal=","', {"decimal": ","}, [[1.25, 3.5], [2.5, 4]]),
        ("a\tb\n1.250\t3\n950\t4", 'decimal=","', {"decimal": ","}, [[1250, 3], [950, 4]]),
        (
            'a,b\n14.622,\n3.125,"12,5"',
            "thousands",
            {"decimal": "."},
            [[14.622, NAN], [3.125, 12.5]],
        ),
        ("0,125\n2,250", 'decimal=","', {"decimal": ","}, [[0.125], [2.25]]),
        ("1,2\n3,4", 'sep=","', {"sep": ","}, [[1, 2], [3, 4]]),
        ("land,2019,2020\nNL,1,5\nBE,7,2", "header=True", {"header": True}, [[1, 5], [7, 2]]),
        ("0,1\n1.5,2.5\n3.5,4.5", "header=True", {"header": True}, [[1.5, 2.5], [3.5, 4.5]]),
        (
            "Birds\n1.5,oops\n2,3\n4,5\n6,7",
            "skip=[1], header=True",
            {"skip": [1], "header": True, "sep": ","},
            [[2, 3], [4, 5], [6, 7]],
        ),
        ("a,b\n(g),(mm)\n1,2\n3,4", "skip=[2]", {"skip": [2]}, [[1, 2], [3, 4]]),
        ("a,b\n-,-\n1,2\n3,4", "skip=[2]", {"skip": [2]}, [[1, 2], [3, 4]]),
        (
            "a,b\n1,2\n3,lost\n5,6",
            "missing=['lost']",
            {"missing": ["lost"]},
            [[1, 2], [3, NAN], [5, 6]],
        ),
        ("n,a\nA,1\nB,2\nTotal,3", "skip=[4]", {"skip": [4]}, [[1], [2]]),
        ("n,a\nA,1\nB,2\nC,3\nSource: us", "skip=[5]", {"skip": [5]}, [[1], [2], [3]]),
        ("a,b\n1,2\n3,4,5\n6,7", "skip=[3]", {"skip": [3]}, [[1, 2], [6, 7]]),
        ("a b c\n1 2 3\n4 5\n6 7 8", "skip=[3]", {"skip": [3]}, [[1, 2, 3], [6, 7, 8]]),
        ('n,a\n"A,1\nB,2\nC,3', "Line 2 opens a quotation", {"skip": [2]}, [[2], [3]]),
        ("n;a\nZoë;1,5".encode("cp1252"), 'encoding="cp1252"', {"encoding": "cp1252"}, [[1.5]]),
        ("n\ta\n李\t1.5".encode("utf-16"), '"utf-16"', {"encoding": "utf-16"}, [[1.5]]),
    ],
)
def test_an_ambiguous_file_names_the_argument_that_settles_it(
    read, text, way_out, options, expected
):
    with pytest.raises(ValueError, match=re.escape(way_out)):
        read(text)
    assert_array_equal(read(text, **options), expected)


@pytest.mark.parametrize("text", ["", "\n;;\n", "mass,len\n"])
def test_a_file_without_data_is_refused(read, text):
    with pytest.raises(ValueError, match="no rows of data"):
        read(text)


def test_names_stay_as_written(read):
    table = read("naam;质量\nZoë;1,5\n李雷;2\nNA;3\n007;4")
    assert table.to_dict() == {"质量": {"Zoë": 1.5, "李雷": 2, "NA": 3, "007": 4}}
    assert read("id,x\n007,1\n7,2").index.tolist() == ["007", "7"]


def test_repeated_text_and_quantities_do_not_become_row_names(read):
    for cells in (["red", "red"], ["12%", "15%"], ["5 kg", "7 kg"]):
        table = read("first,x\n{},1\n{},2".format(*cells))
        assert table["first"].tolist() == cells
        with pytest.raises(ValueError, match="column 'first'"):
            cl.standardize(table)


def test_the_id_column_can_be_chosen_or_declined(read):
    text = "name,tag,x\nA,5,1.5\nB,9,2.5"
    assert read(text, id_column="tag").index.tolist() == [5, 9]
    assert list(read(text, id_column=False)) == ["name", "tag", "x"]
    assert read(text, text_columns=["tag"])["tag"].tolist() == ["5", "9"]
    with pytest.raises(ValueError, match="no column 'nom'"):
        read(text, id_column="nom")


def test_two_columns_of_one_name_are_both_kept(read):
    assert_array_equal(read("x,x\n1,2\n3,4"), [[1, 2], [3, 4]])


def test_a_distance_matrix_with_names_can_be_clustered(read):
    D = read(";A;B;C\nA;0;1;4,5\nB;1;0;3\nC;4,5;3;0")
    model = cl.AgglomerativeClustering(2, linkage="complete", metric="precomputed").fit(D)
    assert model.linkage_matrix_[:, 2].tolist() == [1, 4.5]


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_survive_every_dialect(read, seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers((5, 2), (12, 6))
    values = (rng.normal(size=shape) * 10.0 ** rng.integers(0, 5, shape[1])).round(
        rng.integers(1, 6)
    )
    sep, decimal = [(",", "."), (";", ","), ("\t", ","), ("\t", "."), (" ", "."), (" ", ",")][
        seed % 6
    ]
    named, header = rng.random(2) < 0.5
    table = pd.DataFrame(values).add_prefix("c").rename(index="bird{}".format)
    text = table.to_csv(sep=sep, decimal=decimal, index=named, header=bool(header), index_label="n")
    assert_array_equal(read(text), values)


def test_a_workbook_is_read_like_a_text_file(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    sheet = book.create_sheet("birds")
    for row in (["Birds"], [], ["name", "mass", "len"], ["A", 1.125, "7,5"], [], ["李", 2.25, 8.5]):
        sheet.append(row)
    book.save(path := tmp_path / "birds.xlsx")
    assert cl.read_table(path).T.to_dict("list") == {"A": [1.125, 7.5], "李": [2.25, 8.5]}
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(ValueError, match="sheet='birds'"):
        cl.read_table(path)
    assert cl.read_table(path, sheet="birds").shape == (2, 2)


def test_the_example_file_holds_the_penguins():
    table = cl.read_table(cl.datasets.example_file())
    assert table.shape == (60, 5)
    with pytest.raises(ValueError, match="column 'Eiland'"):
        cl.standardize(table)
    birds = (table.drop(columns="Eiland").dropna() * [1, 1, 1, 1000]).round(6)
    assert len(birds) == 59
    assert set(map(tuple, birds.to_numpy())) <= set(
        map(tuple, cl.datasets.penguins()[0].to_numpy())
    )


@pytest.mark.parametrize("decimal", [".", ","])
@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.xlsx"])
def test_a_saved_table_reads_back(tmp_path, name, decimal):
    table = pd.DataFrame({"x": [-1.5, NAN, 1e-7], "k": [0.0, 1, 2]}, ["Zoë", "李, 雷", "007"])
    cl.write_table(table, tmp_path / name, decimal)
    assert cl.read_table(tmp_path / name).equals(table)


@pytest.mark.parametrize("sep", [",", ";"])
def test_text_is_no_formula_in_a_text_file(tmp_path, sep):
    table = pd.DataFrame({"=head": -1.5, "note": NASTY_NAMES}, NASTY_NAMES)
    cl.write_table(table, path := tmp_path / "t.csv", decimal="." if sep == "," else ",")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file, delimiter=sep)
    assert header == ["id", "'=head", "note"]
    assert [row[0] for row in rows] == [f"'{n}" for n in NASTY_NAMES[:4]] + NASTY_NAMES[4:]
    assert all(row[0] == row[2] and row[1].replace(",", ".") == "-1.5" for row in rows)


def test_text_is_no_formula_in_a_workbook(tmp_path):
    cl.write_table(pd.Series(range(8), NASTY_NAMES, name="=k"), tmp_path / "t.xlsx")
    names, numbers = openpyxl.load_workbook(tmp_path / "t.xlsx").active.columns
    assert [cell.value for cell in names] == ["id", *NASTY_NAMES]
    assert {cell.data_type for cell in (*names, numbers[0])} == {"s"}
    assert [cell.value for cell in numbers[1:]] == list(range(8))


def test_excels_line_that_names_the_separator_is_left_out(read):
    assert list(read("sep=,\nname,kind,x,y\nA,a,1,2\nB,a,3,4")) == ["kind", "x", "y"]


@pytest.mark.parametrize("cell", ["1.75-", "(1.75)"])
def test_no_advice_loses_a_minus_sign(read, cell):
    with pytest.raises(ValueError, match="Correct it, or pass text_columns"):
        read(f"n,a,b\nA,1,2\nB,{cell},3\nC,2,4")


def test_wavelengths_as_column_names_do_not_become_an_object(read):
    text = "400.5,402.7,405,411.2,420,450\n0.3,0.1,0.4,0.1,0.5,0.9\n0.2,0.6,0.5,0.3,0.5,0.8"
    with pytest.raises(ValueError, match="header=True"):
        read(text)
    assert read(text, header=True).shape == (2, 6)


def test_a_total_above_its_parts_is_no_object(read):
    with pytest.raises(ValueError, match=re.escape("skip=[2]")):
        read("region;people\nTotaal;5\nNorth;2\nSouth;3")
