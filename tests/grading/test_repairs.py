"""A mishandled notebook is repaired or flagged, before any of it is run."""

import pytest

from benchmarks.submissions import COURSE, NAME, answered
from clusterlib.course.assignment import read_assignment
from clusterlib.course.grading.downloads.layouts import Owner
from clusterlib.course.grading.downloads.notebooks import read_submitted
from clusterlib.course.grading.downloads.submissions import Submission
from clusterlib.course.grading.marking.program import prepare

from .handing_in import RIGHT, as_file, notebook

HANDOUT = read_assignment(COURSE / "solutions", NAME).for_students()


def program(*files, others=()):
    notebooks = [read_submitted(f"{i}.ipynb", as_file(file)) for i, file in enumerate(files)]
    return prepare(Submission(Owner("plain", "Ann"), notebooks, list(others)), HANDOUT)


def answers(program):
    return {
        task: program.cells[cell] for task, cell in program.answer_cell.items() if task in RIGHT
    }


def without(code):
    whole = notebook()
    return whole | {
        "cells": [cell for cell in whole["cells"] if code not in "".join(cell["source"])]
    }


def test_an_orderly_notebook_needs_no_remark():
    found = program(notebook())
    assert (answers(found), found.notes, found.review, found.repeated) == (RIGHT, [], [], [])


def test_answers_are_found_without_any_metadata():
    cells = [{"cell_type": c["cell_type"], "source": c["source"]} for c in notebook()["cells"]]
    found = program({"cells": cells})
    assert (answers(found), found.review) == (RIGHT, [])


def test_a_deleted_cell_of_the_lecturers_is_restored():
    found = program(without("= cl.datasets.penguins()"))
    assert sorted(found.cells) == sorted(program(notebook()).cells)
    assert "restored" in found.notes[0] and not found.review


def test_line_ends_of_windows_change_nothing():
    whole = notebook()
    cells = [c | {"source": "".join(c["source"]).replace("\n", "\r\n")} for c in whole["cells"]]
    assert program(whole | {"cells": cells}) == program(whole)


def test_another_years_numbers_are_flagged():
    assert "numbers of 1" in program(as_file(notebook()).replace(b"year=2", b"year=1")).review[0]


def test_an_untouched_copy_of_a_cell_does_not_replace_the_answer():
    doubled = notebook()
    doubled["cells"] += [cell for cell in answered({})["cells"] if cell["id"] == "minkowski"]
    found = program(doubled)
    assert (answers(found), found.review, found.repeated) == (RIGHT, [], [])


def test_what_is_left_of_a_cut_file_is_marked_and_flagged():
    content = as_file(notebook())
    found = program(content[: content.index(b"def gower")])
    assert answers(found) == {task: code for task, code in RIGHT.items() if task != "gower"}
    assert "its intact cells were marked" in found.review[-1]


@pytest.mark.parametrize(
    ("file", "reason"),
    [
        (b"", "damaged"),
        (b"%PDF\xff\x00", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b'{"cells": [1, null, {"cell_type": "code", "source": 3}]}', "damaged"),
        ({"cells": [{"cell_type": "code", "source": "print(1)"}]}, "another notebook"),
        (
            as_file(notebook()).replace(b"01_introduction", b"05_spectral"),
            "is 05_spectral, not this",
        ),
    ],
    ids=["empty", "PDF", "deep", "odd cells", "other notebook", "other assignment"],
)
def test_what_cannot_be_marked_is_flagged(file, reason):
    found = program(file)
    assert not found.cells and reason in found.review[0]


def test_a_submission_without_a_notebook_is_flagged():
    assert program(others=["a.pdf"]).review == ["No notebook was found among a.pdf."]


def test_the_fullest_of_several_notebooks_is_marked():
    found = program(answered({"gower": RIGHT["gower"]}), notebook(), answered({}))
    assert answers(found) == RIGHT and "1.ipynb" in found.review[0]
