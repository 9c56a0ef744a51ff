"""The autograder zip, unpacked and run as Gradescope's specification describes."""

import json
import os
from zipfile import ZipFile

import pytest

from clusterlib.course.cli import main
from clusterlib.course.grading import gradescope
from clusterlib.course.grading.sandbox.bubblewrap import Limits
from clusterlib.course.grading.sandbox.process import StudentProcess

from .handing_in import write_folder
from .tiny_course import NAME, answered, write_course


def test_the_autograder_marks_the_courses_own_choice_of_tasks(tmp_path, monkeypatch):
    course, root = write_course(tmp_path / "course"), tmp_path / "autograder"
    (course / "course.toml").write_text(f"[tasks.{NAME}]\npair = 5\ntallest = 1\nwhy = 2")
    assert main(["gradescope", "1", "--course", str(course), "--out", str(tmp_path / "a.zip")]) == 0
    with ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(root / "source")
        for script in ("setup.sh", "run_autograder"):
            assert archive.read(script).startswith(b"#!/usr/bin/env bash\n")
            assert archive.getinfo(script).external_attr >> 16 & 0o111
    assert (root / "source/library/clusterlib/course/grading/sandbox/runner.py").exists()
    write_folder(root / "submission", {"mine.ipynb": answered(pair='pair = {"a": 1, "b": 0}')})
    monkeypatch.setattr("os.geteuid", lambda: 1000)  # `nobody` may not be able to read this Python
    gradescope.autograde(root)
    tests = json.loads((root / "results/results.json").read_bytes())["tests"]
    assert [(test["score"], test["max_score"], test["visibility"]) for test in tests] == [
        (0, 0, "visible"),
        (2.5, 5, "after_published"),
        (1, 1, "after_published"),
    ]
    assert all(test["name"] and test["output"] for test in tests)


def test_an_assignment_without_tasks_gets_no_autograder(tmp_path, capsys):
    course = write_course(tmp_path / "course")
    (course / "course.toml").write_text(f"[tasks.{NAME}]")
    assert main(["gradescope", "1", "--course", str(course), "--out", str(tmp_path / "a.zip")]) == 1
    assert "leaves out every task" in capsys.readouterr().err


def test_the_autograder_replaces_only_an_autograder(tmp_path):
    course = write_course(tmp_path / "course")
    command = ["gradescope", "1", "--course", str(course), "--out", str(out := tmp_path / "a.zip")]
    out.write_text("the handout")
    assert (main(command), out.read_text()) == (1, "the handout")
    out.unlink()
    assert [main(command), main(command)] == [0, 0]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can start a process as another user")
def test_the_students_user_cannot_read_the_solutions(tmp_path, monkeypatch):
    tmp_path.chmod(0o700)
    start = ["/bin/sh", "-c", f"touch mine && ls {tmp_path}"], {"PATH": "/usr/bin:/bin"}
    monkeypatch.setattr(
        "clusterlib.course.grading.sandbox.process.python_command", lambda *_: start
    )
    with pytest.raises(OSError, match=r"ls: .*Permission denied"):
        StudentProcess(Limits(sandbox=False, user=gradescope.NOBODY))
