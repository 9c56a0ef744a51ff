"""The output folder only gains: downloads add to it, and what the lecturer did stays."""

import json
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import pytest

from clusterlib.course.cli import main
from clusterlib.course.grading.marking.results import Result, ResultStore
from clusterlib.course.grading.records import marks_csv
from clusterlib.course.grading.records.out_folder import locked

from .handing_in import COURSE, grade, write_folder, zipped
from .lecturer import edit_table, moodle, read_table
from .tiny_course import NAME, answered, write_course

ANN, BO = answered("s1"), answered("s2", pair='pair = {"a": 1, "b": 3}')  # 7 and 6 points
BO_AGAIN = answered("s2")
CLASS = {moodle("Ann", 1): ANN, moodle("Bo", 2): BO}


def test_a_late_download_adds_to_the_class(lecturer):
    lecturer.grade({moodle("Ann", 1): ANN})
    lecturer.grade({moodle("Bo", 2): BO})
    assert lecturer.column("total") == ["7", "6"] and len(lecturer.uploads()) == 2
    assert "Ann (1): 7 of 10" in lecturer.page("Ann")


def test_a_resubmission_replaces_and_the_old_download_does_not_undo_it(lecturer):
    old = lecturer.folder / "old.zip"
    old.write_bytes(zipped(CLASS))
    lecturer.grade(None, old)
    lecturer.grade({moodle("Bo", 2): BO_AGAIN})
    lecturer.grade(None, old)
    assert lecturer.column("total") == ["7", "7"]
    lecturer.grade({moodle("Bo", 2, "work.pdf"): b""})
    assert lecturer.column("total") == ["7", "7"] and "no notebook" in lecturer.column("review")[1]


def test_downloads_are_taken_in_the_order_of_their_dates(lecturer):
    def download(day, notebook):
        lecturer.grade({ZipInfo(moodle("Bo", 2), (2027, 2, day, 9, 0, 0)): notebook})
        return lecturer.column("total")[0], lecturer.column("review")[0]

    assert download(1, BO) == download(2, BO) == ("6", "")
    assert download(10, BO_AGAIN) == download(1, BO) == ("7", "")
    total, flag = download(9, answered("s2", tallest="tallest = 0"))
    assert total == "7" and "its notebook is older" in flag
    total, flag = download(11, BO)
    assert total == "6" and "brought back an earlier" in flag


def test_two_students_who_mail_a_file_of_one_name_are_not_merged(lecturer):
    for notebook in (ANN, BO, BO_AGAIN):
        lecturer.grade({"work.ipynb": notebook})
    assert lecturer.column("student") == ["work", "work s2"]
    assert lecturer.column("total") == ["7", "7"] and "another student id" in lecturer.said


def test_a_student_stays_one_when_anonymous_marking_ends(lecturer):
    lecturer.grade({"anon_aB3x9_9001_a.ipynb": ANN})
    lecturer.type(0, pair="1")
    lecturer.grade({"leeann_101_9001_a.ipynb": ANN})
    assert (lecturer.column("id"), lecturer.column("total")) == (["101"], ["6"])
    mark = {"student": "canvas anon_aB3x9", "column": "why", "text": "2", "basis": ""}
    saved = {"assignment": NAME, "saved": "2027-02-01", "marks": [mark]}
    write_folder(lecturer.out, {"written-marks.json": saved})
    lecturer.grade()
    assert lecturer.column("total") == ["8"]
    assert len(list(lecturer.out.glob("feedback/*"))) == 1
    lecturer.grade(CLASS, status=1)
    assert "students could appear twice" in lecturer.said


def test_corrections_reach_totals_and_feedback_and_survive(lecturer):
    lecturer.grade(CLASS)
    lecturer.type(0, total="5", comment="'- Two days late.", room="B12")
    lecturer.type(1, pair="1.5", notes="Talked to Bo.")
    for _ in range(2):
        lecturer.grade(CLASS)
        assert lecturer.column("total") == ["5", "6.5"] and lecturer.column("room") == ["B12", ""]
        assert (
            lecturer.column("notes")[1] == "Talked to Bo." and lecturer.column("review") == [""] * 2
        )
    assert "5 of 10" in lecturer.page("Ann") and ">- Two days late." in lecturer.page("Ann")
    assert "1.5 / 2" in lecturer.page("Bo") and "Talked" not in lecturer.page("Bo")
    lecturer.type(1, pair="")
    lecturer.grade()
    assert lecturer.column("total") == ["5", "6"]


def test_a_total_that_was_only_added_up_is_not_frozen(lecturer):
    lecturer.grade(CLASS)
    lecturer.type(1, pair="2", total="7")
    lecturer.grade()
    lecturer.type(1, tallest="0")
    lecturer.grade()
    assert lecturer.column("total") == ["7", "6"] and lecturer.column("review") == ["", ""]


def test_a_correction_of_a_replaced_answer_is_kept_and_flagged_until_cleared(lecturer):
    lecturer.grade(CLASS)
    lecturer.type(1, pair="1.5")
    lecturer.grade({moodle("Bo", 2): BO_AGAIN})
    assert lecturer.column("pair")[1] == "1.5" and "would now be 2" in lecturer.column("review")[1]
    lecturer.type(1, review="")
    lecturer.grade()
    assert lecturer.column("review") == ["", ""] and "Review" not in lecturer.said


def test_a_file_as_a_spreadsheet_saves_it(lecturer):
    lecturer.grade({moodle("Zoë", 1): ANN, moodle("阿依", 2): BO})

    def change(rows):
        rows[1]["pair"] = "0,5"
        rows.reverse()
        rows.append({"student": "On Paper", "id": "007", "total": "9"})

    edit_table(lecturer.out / "marks.csv", change, "cp1252", ";")
    for _ in range(2):
        lecturer.grade()
        rows = zip(*map(lecturer.column, ("student", "id", "total")), strict=True)
        assert set(rows) == {("Zoë", "1", "7"), ("阿依", "2", "5,5"), ("On Paper", "007", "9")}


def test_a_spreadsheet_may_garble_both_name_and_id(lecturer):
    folders = [
        f"1{n}-70 - {name} - Oct 10, 2025 1022 AM" for n, name in enumerate(["李伟", "王芳"])
    ]
    lecturer.grade({f"{folders[0]}/a.ipynb": ANN, f"{folders[1]}/a.ipynb": BO})

    def change(rows):
        rows[0]["id"], rows[1]["id"], rows[1]["pair"] = "Oct-70", "Nov-70", "0"
        rows.reverse()

    edit_table(lecturer.out / "marks.csv", change, "cp1252")
    lecturer.grade()
    assert (lecturer.column("id"), lecturer.column("total")) == (["10-70", "11-70"], ["7", "5"])


def test_an_older_copy_of_the_table_adds_its_edits_and_undoes_nothing(lecturer):
    lecturer.grade(CLASS)
    table = lecturer.out / "marks.csv"
    left_open = table.read_bytes()
    lecturer.grade({moodle("Bo", 2): BO_AGAIN, moodle("Cy", 3): answered("s3")})
    lecturer.type(0, tallest="0")
    lecturer.grade()
    table.write_bytes(left_open)
    lecturer.type(0, pair="1")
    lecturer.grade()
    assert lecturer.column("total") == ["5", "7", "7"] and lecturer.column("review") == [""] * 3
    table.write_bytes(left_open)
    lecturer.type(0, tallest="0.5")
    lecturer.type(1, pair="1.5")
    lecturer.grade()
    ann, bo, _ = lecturer.column("review")
    assert lecturer.column("total") == ["5.5", "6.5", "7"] and "would now be 2" in bo
    assert '"1" and "2" for pair' in ann and '"0" and "0.5" for tallest' in ann


def test_corrections_count_without_the_rows_versions(lecturer):
    lecturer.grade(CLASS)
    for points, total in (("0", "5"), ("1", "6")):
        edit_table(lecturer.out / "marks.csv", lambda rows: [r.pop("row version") for r in rows])
        lecturer.type(0, pair=points)
        lecturer.grade()
        assert lecturer.column("total") == [total, "6"]


def test_a_second_run_at_the_same_time_is_refused(lecturer):
    with locked(lecturer.out):
        lecturer.grade(CLASS, status=1)
    assert "Another run" in lecturer.said
    lecturer.grade(CLASS)


def test_options_hold_for_later_runs(lecturer):
    lecturer.grade({moodle("Bo", 2): BO}, "--solutions", "--seconds=21", "--decimal=,")
    lecturer.grade()
    assert "earlier run: 1." in lecturer.said and "A worked solution" in lecturer.page("Bo")
    assert "student;id;" in (lecturer.out / "marks.csv").read_text("utf-8")
    lecturer.grade(None, "--no-solutions")
    assert "A worked solution" not in lecturer.page("Bo")


def test_tasks_that_changed_since_the_handout_are_not_marked_unasked(lecturer, tmp_path):
    def handed_out(notebook, **tasks):
        headings = [f"## {i}. {t} ({n} points)" for i, (t, n) in enumerate(tasks.items(), 1)]
        return {
            "cells": notebook["cells"] + [{"cell_type": "markdown", "source": "\n".join(headings)}]
        }

    tasks = {"Pair": 2, "Doubled": 1, "Tallest": 1, "Spread": 3, "Why": 3}
    lecturer.course = write_course(tmp_path / "course")
    lecturer.grade({moodle("Ann", 1): handed_out(ANN, **tasks)})
    plan = f"[tasks.{NAME}]\npair = 2\ntallest = 1\nspread = 3\nwhy = 3"
    (lecturer.course / "course.toml").write_text(plan)
    lecturer.grade(status=1)
    assert 'given. The task "Doubled" (worth 1) is in the notebook only. Put' in lecturer.said
    assert lecturer.column("total") == ["7"]
    lecturer.grade(None, "--changed")
    lecturer.grade({moodle("Bo", 2): handed_out(BO, **tasks, Extra=1)})
    assert lecturer.column("total") == ["6", "5"]
    assert lecturer.column("review") == ["", 'The task "Extra" (worth 1) is in the notebook only.']


def test_text_for_points_is_kept_and_gives_no_total(lecturer):
    lecturer.grade(CLASS)
    lecturer.type(0, pair="ill")
    lecturer.grade()
    assert (lecturer.column("pair")[0], lecturer.column("total")[0]) == ("ill", "")
    assert "not a number" in lecturer.column("review")[0]


def test_a_table_with_a_doubled_row_is_refused_and_left_alone(lecturer):
    lecturer.grade(CLASS)
    edit_table(lecturer.out / "marks.csv", lambda rows: rows.append(rows[0] | {"pair": "0"}))
    lecturer.grade(status=1)
    assert "whose row Ann" in lecturer.said and lecturer.column("pair") == ["2", "1", "0"]


def test_the_lecturers_own_and_edited_files_stay(lecturer):
    lecturer.grade(CLASS)
    own = lecturer.out / "feedback/general_feedback.html"
    (edited,) = lecturer.out.glob("feedback/Ann*")
    for path in (own, edited):
        path.write_text("Well done")
    lecturer.grade({moodle("Bo", 2): BO_AGAIN})
    assert own.read_text() == edited.read_text() == lecturer.uploads()[edited.name] == "Well done"
    assert "7 of 10" in lecturer.page("Bo") and edited.name in lecturer.said


def test_a_run_that_is_cut_short_makes_up_no_correction(lecturer, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    lecturer.grade(CLASS)
    lecturer.type(0, pair="0")
    with monkeypatch.context() as patch:
        patch.setattr(marks_csv, "write_whole", full_disk)
        lecturer.grade({moodle("Bo", 2): BO_AGAIN}, status=1)
    lecturer.grade()
    assert lecturer.column("total") == ["5", "7"]


def test_written_marks_reach_totals_and_feedback_and_survive(lecturer):
    essay = {moodle("Ann", 1): answered("s1", why='why = r"""Grams <b>drown</b> the rest."""')}
    lecturer.grade(essay | {moodle("Bo", 2): BO})
    assert lecturer.column("total") == ["", "6"] and "marking.html" in lecturer.said
    page = (lecturer.out / "marking.html").read_text("utf-8")
    assert "Grams &lt;b&gt;drown" in page and "Scale matters." in page
    where = {"student": "moodle 1", "basis": page.split('data-basis="')[1].partition('"')[0]}
    marks = [
        where | {"column": "why", "text": "2.5"},
        where | {"column": "why comment", "text": "Ok!"},
    ]
    saved = {"assignment": NAME, "saved": "2027-02-01", "marks": marks}
    (lecturer.out / "written-marks (1).json").write_text(json.dumps(saved))
    for files in (None, essay):
        lecturer.grade(files)
        assert lecturer.column("total") == ["9.5", "6"] and "Ok!" in lecturer.page("Ann")
    lecturer.type(0, why="3")
    lecturer.grade()
    lecturer.grade()
    assert lecturer.column("total") == ["10", "6"] and lecturer.column("review") == ["", ""]


def test_a_written_answer_in_a_markdown_cell_is_not_overlooked(lecturer):
    texts = ["## 5. Why (3 points)\n\nAnswer it.", "Because of the units."]
    prose = [{"cell_type": "markdown", "source": text} for text in texts]
    lecturer.grade({moodle("Ann", 1): {"cells": ANN["cells"] + prose}}, "--changed")
    assert lecturer.column("total") == [""] and "Because of the units." in lecturer.page("Ann")
    assert "Answer it." not in lecturer.page("Ann")


def test_a_folder_of_version_0_1_0_keeps_its_students_and_corrections(tmp_path):
    with ZipFile(Path(__file__).with_name("marks-0.1.0.zip")) as archive:
        archive.extractall(tmp_path)
    out = tmp_path / "marks"

    def correct(rows):
        rows[0]["gower"], rows[1]["total"], rows[2]["total"] = "1", "8", "12"

    def totals():
        return {row["id"]: row["total"] for row in read_table(out / "marks.csv")}

    edit_table(out / "marks.csv", correct)
    late = write_folder(tmp_path / "late", {moodle("Cy", 14, "a.pdf"): b""})
    assert grade(late, out, "--no-sandbox") == 0
    assert totals() == {"11": "13", "13": "8", "12": "12", "14": ""}
    smit = (out / "feedback/J. Smit_12_assignsubmission_file_feedback.html").read_text("utf-8")
    assert "12 of 15" in smit and "the root is missing" in smit
    assert len(list(out.glob("feedback/*"))) == 4
    assert grade(tmp_path / "class.zip", out, "--no-sandbox") == 0
    assert totals() == {"11": "13", "13": "8", "12": "12", "14": ""}
    rows = {row["id"]: row for row in read_table(out / "marks.csv")}
    assert (
        "0.1.0" not in rows["11"]["review"]
        and "0.1.0 gave 14 points, now 14.5" in rows["12"]["review"]
    )


def test_a_page_of_version_0_1_0_that_was_edited_is_the_one_to_hand_out(tmp_path, capsys):
    with ZipFile(Path(__file__).with_name("marks-0.1.0.zip")) as archive:
        archive.extractall(tmp_path)
    out = tmp_path / "marks"
    (page,) = out.glob("feedback/J_*")
    edited = page.read_bytes().replace(b"</h1>", b"</h1><p>Come and see me.</p>")
    page.write_bytes(edited)
    for _ in range(2):
        assert main(["grade", "--out", str(out), "--course", str(COURSE), "--no-sandbox"]) == 0
        assert f"made anew):\n  feedback/{page.name}\nWrote" in capsys.readouterr().out
    with ZipFile(out / "feedback.zip") as archive:
        uploaded = archive.read("J. Smit_12_assignsubmission_file_feedback.html")
    assert page.read_bytes() == uploaded == edited and len(list(out.glob("feedback/*"))) == 3


def test_a_damaged_stored_result_is_not_used(tmp_path):
    store = ResultStore(tmp_path)
    store.save("whole", Result(review=["kept"]))
    (store.folder / "cut.json").write_text("{")
    assert store.load("whole").review == ["kept"] and store.load("cut") is None


@pytest.mark.parametrize(
    ("present", "options", "message"),
    [
        ({}, ["--seconds=0"], "--seconds"),
        ({}, ["--assignment=77"], "should be one of"),
        ({"marks.csv": b"mine"}, [], "already holds other marks"),
        ({"state/run.json": {"format": 3}}, [], "in format 3"),
        ({"state/run.json": b"{"}, [], "is damaged"),
        ({"state/run.json": {"format": 1, "assignment": "02_x"}}, [], "for 02_x"),
    ],
)
def test_bad_requests_are_refused(present, options, message, lecturer):
    write_folder(lecturer.out, present)
    lecturer.grade(CLASS, *options, status=1)
    assert message in lecturer.said
