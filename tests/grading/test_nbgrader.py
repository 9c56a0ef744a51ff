"""The assignments in plain nbgrader, set up as docs/grading.md says."""

import shutil

import pytest
from nbgrader.apps import NbGraderAPI
from traitlets.config import Config

from benchmarks.submissions import COURSE, NAME, mistake
from clusterlib.course.assignment import assignment_names, notebook_path, read_assignment

from .handing_in import notebook, write_folder

pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # nbgrader's own


def autograde(folder, name, submission):
    shutil.copytree(COURSE / "solutions" / name, folder / "source" / name)
    write_folder(folder, {f"submitted/ann/{name}/{name}.ipynb": submission})
    course = NbGraderAPI(config=Config(CourseDirectory={"root": str(folder)}))
    for outcome in (course.generate_assignment(name), course.autograde(name, "ann")):
        assert outcome["success"], outcome["log"]
    assert not list((folder / "release").rglob("kept.py"))
    with course.gradebook as gradebook:
        grades = gradebook.find_submission_notebook(name, name, "ann").grades
        return {grade.name.removeprefix("check-"): grade.score for grade in grades}


def test_nbgrader_gives_the_same_marks(tmp_path):
    wrong = {task: mistake(task) for task in ("by_hand", "standardise", "gower")}
    blank = {"three_points": "three_points = ...", "check-by_hand": "pass"}
    assert autograde(tmp_path, NAME, notebook(**wrong | blank)) == {
        "kind_of_job": 1,
        "by_hand": 0.5,
        "minkowski": 2,
        "dissimilarities": 2,
        "standardise": 0,
        "three_points": 0,
        "strangers": 2,
        "gower": 0,
        "always_standardise": 0,
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", assignment_names(COURSE / "solutions"))
def test_solutions_get_full_marks_in_nbgrader(name, tmp_path):
    solutions = notebook_path(COURSE / "solutions", name).read_bytes()
    tasks = read_assignment(COURSE / "solutions", name).tasks
    assert autograde(tmp_path, name, solutions) == {
        task.name: 0 if task.kind == "written" else task.points for task in tasks
    }
