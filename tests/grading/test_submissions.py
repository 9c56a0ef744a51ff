"""Whose file is whose, in the downloads of each platform."""

import random
from zipfile import ZIP_BZIP2

import pytest

from clusterlib.course.grading.downloads import submissions
from clusterlib.course.grading.downloads.submissions import read_submissions

from .handing_in import write_folder, zipped

ANN, BO = ("Ann Lee", ""), ("Bo", "")
STAMP = "attempt_2027-02-01-10-00-00"
# For each download, the owner of each file.
LAYOUTS = {
    "Moodle, in folders": {
        "Ann Lee_12_assignsubmission_file_/a.ipynb": ("Ann Lee", "12"),
        "Zoë O'Neil_7_assignsubmission_file/b.ipynb": ("Zoë O'Neil", "7"),
    },
    "Moodle, flat, with namesakes": {
        "Bo_1_assignsubmission_file_01_introduction.ipynb": ("Bo", "1"),
        "Bo_2_assignsubmission_file_x_3_assignsubmission_file.ipynb": ("Bo", "2"),
    },
    "Moodle, one student": {"Bo_1_assignsubmission_file_/w/a.ipynb": ("Bo", "1")},
    "Moodle, groups": {
        "Default group_assignsubmission_file/a.ipynb": ("Default group", ""),
        "Team 1_31_assignsubmission_file/a.ipynb": ("Team 1", "31"),
    },
    "Canvas": {
        "leeann_101_9001_01_introduction-1.ipynb": ("leeann", "101"),
        "leeann_101_9003_2026001_work.ipynb": ("leeann", "101"),
        "wubo_LATE_102_9002_1_mine.ipynb": ("wubo", "102"),
    },
    "Canvas, groups": {
        "group_1_102_9003_a.ipynb": ("group_1", "102"),
        "group_2026_104_9004_a.ipynb": ("group_2026", "104"),
        "team_a_101_9001_a.ipynb": ("team_a", "101"),
        "team_a_101_9002_b.ipynb": ("team_a", "101"),
    },
    "Canvas, one numbered group": {"group_1_102_9003_a.ipynb": ("group_1", "102")},
    "Canvas, anonymous": {
        "anon_aB3x9_9001_a.ipynb": ("anon_aB3x9", "anon_aB3x9"),
        "anon_aB3x9_9002_b.ipynb": ("anon_aB3x9", "anon_aB3x9"),
        "LATE_anon_12345_9003_a.ipynb": ("anon_12345", "anon_12345"),
    },
    "Canvas, zipped again": {"week 1/wubo_102_9002_mine.ipynb": ("wubo", "102")},
    "Brightspace": {
        "11-70 - Ann Lee - Oct 10, 2025 1022 AM/a.ipynb": ("Ann Lee", "11-70"),
        "12-70 - Ann Lee - Oct 10, 2025 1022 AM - a - 2025.ipynb": ("Ann Lee", "12-70"),
        "13-70 - Team - A - 10 oktober 2025 0915/a.ipynb": ("Team - A", "13-70"),
    },
    "Blackboard": {
        f"Week_1_1234567_{STAMP}_a.ipynb": ("1234567", "1234567"),
        f"Week_1_7654321_{STAMP}_a.ipynb": ("7654321", "7654321"),
        f"Week_1_j_smit_{STAMP}_a.ipynb": ("j_smit", "j_smit"),
    },
    "a file each": {"Ann Lee.ipynb": ANN, "Bo.ipynb.txt": BO},
    "a folder each": {"class/Ann Lee/a.ipynb": ANN, "class/Bo/a.ipynb": BO},
    "nbgrader": {"Ann Lee/01_x/01_x.ipynb": ANN, "Bo/01_x/01_x.ipynb": BO},
}


def holding(text):
    return {"cells": [{"cell_type": "code", "source": text}]}


def codes(submission):
    return [notebook.cells[0].code for notebook in submission.notebooks]


def read_zip(tmp_path, files, *options):
    (tmp_path / "class.zip").write_bytes(zipped(files))
    return read_submissions(tmp_path / "class.zip", *options)


def read_folder(tmp_path, files, *options):
    return read_submissions(write_folder(tmp_path, files), *options)


def owners_by_file(found):
    assert len({(each.owner.name, each.owner.id) for each in found}) == len(found)
    return {code: (each.owner.name, each.owner.id) for each in found for code in codes(each)}


@pytest.mark.parametrize("read", [read_zip, read_folder])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_file_goes_to_its_student(layout, read, tmp_path):
    files = {name: holding(name) for name in [*LAYOUTS[layout], "__MACOSX/._a.ipynb"]}
    found = read(tmp_path, files)
    assert owners_by_file(found) == LAYOUTS[layout]
    assert all(each.owner.late == any("LATE" in code for code in codes(each)) for each in found)


@pytest.mark.parametrize("seed", range(20))
def test_canvas_names_with_numbers_anywhere_are_never_merged_or_split(seed, tmp_path):
    rng, files = random.Random(seed), {"leeann_4100_880001_a.ipynb": ("leeann", "4100")}
    for user in rng.sample(range(5000, 60000), 8):
        name = rng.choice(["leeann", "team_a", "group_1", "group_12", "year_2027", "müller2"])
        late = rng.choice(["", "LATE_"])
        for _ in range(rng.randint(1, 2)):
            file = rng.choice(["a", "01_introduction", "1_intro", "20270001_work", "7_8_9"])
            files[f"{name}_{late}{user}_{rng.randint(870000, 890000)}_{file}.ipynb"] = (
                name,
                str(user),
            )
    assert owners_by_file(read_zip(tmp_path, {name: holding(name) for name in files})) == files


@pytest.mark.parametrize(
    "names",
    [
        ["assignment_1_2026001_anna.ipynb", "assignment_1_2026002_bo.ipynb"],
        ["hw_1_2026001_anna.ipynb", "lab_1_2026002_bo.ipynb", "hw_2_2026003_cy.ipynb"],
        ["Ann_1_assignsubmission_file/a.ipynb", "Bo.ipynb"],
    ],
)
def test_an_ambiguous_download_is_refused_and_the_advice_works(names, tmp_path):
    files = {name: holding(name) for name in names}
    with pytest.raises(ValueError, match="--layout plain"):
        read_zip(tmp_path, files)
    assert sorted(map(codes, read_zip(tmp_path, files, "plain"))) == [[n] for n in sorted(names)]


def test_a_folder_of_downloads_is_refused(tmp_path):
    whole = zipped({name: holding(name) for name in LAYOUTS["Moodle, in folders"]})
    with pytest.raises(ValueError, match="download of its own"):
        read_folder(tmp_path, {"monday.zip": whole, "tuesday.zip": whole})


def test_a_lone_folder_is_a_known_students_or_else_holds_one(tmp_path):
    for file in ("Ann/a.ipynb", "late/Ann.ipynb"):
        (found,) = read_zip(tmp_path, {file: b""}, "", {"Ann"})
        assert found.owner.name == "Ann"


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("1-7 - Bo - Oct 10, 2025 945 AM/a.ipynb", "1-7 - Bo - Oct 10, 2025 122 PM/a.ipynb"),
        ("1-7 - Bo - 30 mei 2025 2359/a.ipynb", "1-7 - Bo - 1 juni 2025 0900/a.ipynb"),
        (f"W_bo_{STAMP}_z.ipynb", "W_bo_attempt_2027-02-03-09-00-00_a.ipynb"),
    ],
)
def test_the_last_attempt_counts(first, last, tmp_path):
    (bo,) = read_zip(tmp_path, {first: holding("1"), last: holding("2"), "index.html": b""})
    assert codes(bo) == ["2"] and not bo.problems
    (bo,) = read_zip(tmp_path, {first: holding("1"), last.replace("ipynb", "pdf"): b""})
    assert codes(bo) == ["1"] and "earlier one" in bo.problems[0]


def test_attempts_whose_dates_are_ambiguous_stay_together(tmp_path):
    dates = ("01-02-2027 0900", "02-01-2027 0900")
    (bo,) = read_zip(tmp_path, {f"1-7 - Bo - {date}/a.ipynb": holding(date) for date in dates})
    assert codes(bo) == list(dates)


def test_blackboards_receipt_gives_the_name_and_the_whole_username(tmp_path):
    receipt = b"Name: Jo (J.) Smit (j_smit)\r\nAssignment: Week 1\r\n"
    start = f"Week_1_j_smit_{STAMP}"
    (jo,) = read_zip(tmp_path, {f"{start}_a.ipynb": holding("1"), f"{start}.txt": receipt})
    assert (jo.owner.label, jo.others) == ("Jo (J.) Smit (j_smit)", [])


def test_notebooks_are_found_under_other_endings_and_in_a_students_zip(tmp_path):
    inner = {"w/a.ipynb": holding("1"), "w/.ipynb_checkpoints/a.ipynb": b"old", "w/a.pdf": b""}
    files = {"Ann/w.zip": zipped(inner), "Bo/a.ipynb.txt": holding("2"), "Cy/a.json": holding("3")}
    found = read_zip(tmp_path, files)
    assert list(map(codes, found)) == [["1"], ["2"], ["3"]]
    assert found[0].others == ["w.zip/w/a.pdf"]


def test_a_zip_writes_nothing_wherever_its_paths_point(tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    monkeypatch.chdir(tmp_path / "in")
    names = ["../Ann.ipynb", "..\\Bo.ipynb", f"{tmp_path}/Cy.ipynb", "Ann.ipynb"]
    found = read_zip(tmp_path / "in", {name: holding(name) for name in names})
    assert sorted(code for each in found for code in codes(each)) == sorted(names)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["class.zip", "in"]


def test_a_name_in_unannounced_utf8_is_read(tmp_path):
    content = zipped({"Zo??.ipynb": b""}).replace(b"Zo??", "Zoë".encode())
    (tmp_path / "class.zip").write_bytes(content)
    assert read_submissions(tmp_path / "class.zip")[0].owner.name == "Zoë"


def test_a_link_is_not_followed(tmp_path):
    write_folder(tmp_path, {"solution.ipynb": b"secret", "class/Ann.ipynb": b"1"})
    (tmp_path / "class/Bo.ipynb").symlink_to(tmp_path / "solution.ipynb")
    _, bo = read_submissions(tmp_path / "class")
    assert not bo.notebooks and "link" in bo.problems[0]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (zipped({"a.ipynb": b" " * 2_000_000}), "larger than 1 MB"),
        (zipped({f"{i}.ipynb": b"" for i in range(501)}), "more than 500 files"),
        (zipped({"a.ipynb": b"{}"}, ZIP_BZIP2), "unusual"),
        (zipped({"a.ipynb": b"{}"})[:40], "could not be read"),
    ],
    ids=["large", "many", "bzip2", "cut short"],
)
def test_a_bad_zip_is_one_students_problem(content, problem, tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MOST_BYTES", 1_000_000)
    ann, bo = read_zip(tmp_path, {"Ann.zip": content, "Bo.ipynb": b"{}"})
    assert not ann.notebooks and problem in ann.problems[0]
    assert bo.notebooks and not bo.problems
