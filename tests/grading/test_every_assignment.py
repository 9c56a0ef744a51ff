"""Every assignment through the real command and its sandbox."""

import pytest

from benchmarks.submissions import COURSE
from clusterlib.course.assignment import assignment_names, notebook_path, read_assignment

from .handing_in import grade, marks, write_folder


@pytest.mark.slow
@pytest.mark.usefixtures("sandbox")
@pytest.mark.parametrize("name", assignment_names(COURSE / "solutions"))
def test_solutions_get_everything_and_the_blank_nothing(name, tmp_path):
    parts = ("solutions", "exercises")
    files = {f"{part}.ipynb": notebook_path(COURSE / part, name).read_bytes() for part in parts}
    assert grade(write_folder(tmp_path / "class", files), tmp_path / "out") == 0
    solved, blank = (marks(tmp_path / "out")[part] for part in parts)
    for task in read_assignment(COURSE / "solutions", name).tasks:
        assert solved[task.name] == ("" if task.kind == "written" else str(task.points)), task.name
    assert (blank["total"], blank["notes"]) == ("0", "")
    assert "Not right" not in (tmp_path / "out/feedback/exercises_feedback.html").read_text("utf-8")
