"""Grading a class of 30, beside plain `nbgrader autograde` on the same notebooks."""

import compileall
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import numpy as np

from .harness import Job
from .submissions import COURSE, NAME, random_student

NBGRADER_CONFIG = 'c.CourseDirectory.source_directory = "solutions"\n'


def run(folder: Path, *words: str) -> float:
    """The seconds that a command takes."""
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", *words], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def set_up_class(folder: Path, students: int, seed: int) -> None:
    """A course that both graders can use, with the submissions in nbgrader's layout."""
    for part in ("solutions", "exercises"):
        shutil.copytree(COURSE / part / NAME, folder / part / NAME)
    compileall.compile_dir(COURSE / "clusterlib", quiet=1)  # as pip has done for nbgrader
    (folder / "nbgrader_config.py").write_text(NBGRADER_CONFIG)
    run(folder, "nbgrader", "generate_assignment", NAME)
    rng = np.random.default_rng(seed)
    for student in range(students):
        path = folder / "submitted" / f"student{student}" / NAME / f"{NAME}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(random_student(rng)))


def jobs(seed: int, students: int = 30) -> Iterator[Job]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        set_up_class(folder, students, seed)
        yield Job(
            f"grade a class of {students}",
            lambda: run(folder, "clusterlib", "grade", "submitted", "--out", mkdtemp(dir=folder)),
            lambda: run(folder, "nbgrader", "autograde", NAME, "--force"),
            "nbgrader autograde",
            self_timed=True,
            once=True,
        )
