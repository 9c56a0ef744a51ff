"""The whole command on the first assignment, in its sandbox."""

import re
from html import unescape

import pytest

from benchmarks.submissions import mistake
from clusterlib.course.grading.marking.results import ResultStore
from tests.released import released

from .handing_in import RIGHT, grade, marks, notebook, write_folder, zipped
from .lecturer import moodle
from .tiny_course import answered, write_course

HOSTILE = "=1+1 <img src=x onerror=alert(1)>"


def untidy():
    whole = notebook(
        "zoe", by_hand=f"%matplotlib inline\n%time x = 1\ndisplay(x)\n{RIGHT['by_hand']}"
    )
    scratch = {"cell_type": "code", "source": "sum = 0; range = 3; three_points.append((1, 1))"}
    return whole | {"cells": [*whole["cells"], scratch]}


def careless():
    changes = {
        "by_hand": "by_hand = 1 / 0  # <script>",
        "minkowski": mistake("minkowski"),
        "check-minkowski": "print('Right')",
        "dissimilarities": f"import a_package_at_home\n{RIGHT['dissimilarities']}",
        "standardise": mistake("standardise"),
        "kind_of_job": mistake("kind_of_job"),
    }
    return notebook("bo", **changes)


@pytest.fixture(scope="module")
def graded(tmp_path_factory, sandbox):
    folder = tmp_path_factory.mktemp("graded")
    files = {
        moodle("Zoë Lee", 1, "final (2).ipynb"): untidy(),
        moodle("Bo", 2): careless(),
        moodle(HOSTILE, 3, "<b>.ipynb"): b"not a notebook",
        moodle("Old", 4): released("answered")[0].read_bytes(),
    }
    (folder / "class.zip").write_bytes(zipped(files))
    assert grade(folder / "class.zip", folder / "out") == 0
    return folder / "out"


def test_marks_are_given_per_task_and_in_total(graded):
    zoe, bo = (marks(graded)[name] for name in ("Zoë Lee", "Bo"))
    assert [zoe[task] for task in RIGHT] == list("11222223")
    assert [zoe[key] for key in ("id", "total", "notes")] == ["1", "15", ""]
    assert [bo[task] for task in RIGHT] == ["0.75", *"0000223"] and bo["total"] == "7.75"


def test_a_notebook_of_version_0_1_0_is_marked_against_its_own_numbers(graded):
    old = marks(graded)["Old"]
    assert (old["total"], old["out of"]) == ("15", "15") and "restored" not in old["notes"]


def test_an_edited_check_changes_no_mark(graded):
    bo = marks(graded)["Bo"]
    assert bo["minkowski"] == "0" and "checks were restored: minkowski" in bo["notes"]


def test_only_doubtful_zeros_are_flagged(graded):
    review = marks(graded)["Bo"]["review"]
    assert re.findall(r'"(\d)\.', review) == ["2", "4"] and "needs a package" in review


def test_an_unreadable_file_gets_no_mark_rather_than_zero(graded):
    row = marks(graded)[f"'{HOSTILE}"]  # the apostrophe keeps a spreadsheet from calculating
    assert {row[key] for key in [*RIGHT, "total"]} == {""} and "damaged" in row["review"]


def test_what_students_wrote_stays_text_in_the_pages(graded):
    pages = [path.read_text(encoding="utf-8") for path in graded.rglob("*.html")]
    assert len(pages) == 5
    assert not any(re.search(r"<img src=x|<script|<b>\.ipynb", text) for text in pages)
    assert sum(HOSTILE in unescape(text) for text in pages) == 2


def test_feedback_explains_and_names_nobody_else(graded):
    feedback = next(graded.glob("feedback/Bo_2_assignsubmission_file_*")).read_text("utf-8")
    assert "The call was" in feedback and "data:image/png" in feedback and "Zoë" not in feedback


def test_the_summary_puts_the_hardest_tasks_first(graded):
    summary = (graded / "summary.html").read_text(encoding="utf-8")
    assert "".join(re.findall(r"<td>(\d)\. ", summary)) == "12345678"
    assert "3 of 4 submissions" in summary


def test_an_interrupted_run_goes_on_and_changes_no_submission(
    course, tmp_path, monkeypatch, capsys
):
    files = {"ann_1_7_a.ipynb": answered(), "bo_LATE_2_8_b.ipynb": answered(tallest="tallest = 1")}
    folder, out = write_folder(tmp_path / "class", files), tmp_path / "out"
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")}
    saved, save = [], ResultStore.save

    def save_and_interrupt_once(store, digest, result):
        save(store, digest, result)
        saved.append(digest)
        if len(saved) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(ResultStore, "save", save_and_interrupt_once)
    assert grade(folder, out, "--no-sandbox", "--jobs=1", course=course) == 130
    assert not (out / "marks.csv").exists()
    assert grade(folder, out, "--no-sandbox", course=course) == 0
    assert len(saved) == 2 and "earlier run: 1." in capsys.readouterr().out
    rows = [(row["total"], row["late"]) for row in marks(out).values()]
    assert rows == [("7", ""), ("6", "late")]
    assert before == {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*")}


def test_nobody_is_marked_if_the_solutions_fail_in_the_students_process(tmp_path, capsys):
    course = write_course(tmp_path / "course")
    path = course / "solutions/01_tiny/01_tiny.ipynb"
    path.write_text(path.read_text().replace("data/heights.csv", "unreleased.csv"))
    write_folder(path.parent, {"unreleased.csv": b"1"})
    folder = write_folder(tmp_path / "class", {"Ann.ipynb": answered()})
    assert grade(folder, tmp_path / "out", "--no-sandbox", course=course) == 1
    assert "your own solution to tallest fails" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("nowhere out", "no folder or zip"),
        ("a.zip out", "neither a folder nor a readable zip"),
        ("class class/out", "outside the submissions"),
    ],
)
def test_bad_paths_are_refused(words, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(write_folder(tmp_path, {"a.zip": b"text", "class/Ann.ipynb": notebook()}))
    assert grade(*words.split(), "--no-sandbox") == 1
    assert message in capsys.readouterr().err
