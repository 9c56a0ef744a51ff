"""`clusterlib gradescope 01 --out autograder.zip`, and the autograder that runs from that zip."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from ...files.writing import write_whole
from ..archives import zipped
from ..assignment import find_assignment, notebook_path
from ..checks.marker import Marker
from ..edition.handout import package
from ..materials import files_in
from ..plan import read_plan
from .downloads.submissions import read_one
from .marking.classroom import marker_for, try_solutions
from .marking.program import prepare
from .marking.results import OUTCOMES, Result
from .marking.student import mark_student
from .sandbox.bubblewrap import Limits

NOBODY = 65534
SETUP = """#!/usr/bin/env bash
set -euo pipefail
apt-get update && apt-get install --yes python3-venv
python3 -m venv /opt/uv && /opt/uv/bin/pip install uv
export UV_PYTHON_INSTALL_DIR=/opt/python
/opt/uv/bin/uv venv --python 3.12 /opt/clusterlib
/opt/uv/bin/uv pip install --compile-bytecode --python /opt/clusterlib \\
    /autograder/source/library cattrs cloudpickle psutil
"""
RUN = """#!/usr/bin/env bash
exec /opt/clusterlib/bin/python -m clusterlib.course.grading.gradescope /autograder
"""


def run(assignment: str, out: Path, course: Path) -> None:
    name = find_assignment(course / "solutions", assignment)
    solutions = read_plan(course).assignment(name)
    Marker(solutions).verify()
    notebook = notebook_path(Path("solutions"), name)
    whole = json.loads((course / notebook).read_bytes())
    files: dict[str, bytes | str] = {"setup.sh": SETUP, "run_autograder": RUN}
    files |= {f"library/{path}": content for path, content in package().items()}
    files |= {f"solutions/{name}/{path}": file for path, file in files_in(solutions.folder).items()}
    files[notebook.as_posix()] = json.dumps(whole | {"cells": solutions.cells}, indent=1)
    write_whole(out, zipped(files))
    points = sum(each.points for each in solutions.tasks if each.kind != "written")
    print(f"Wrote {out}, for {points:g} autograder points. It holds the solutions.")


def autograde(root: Path) -> None:
    """Gradescope's container has no bubblewrap, so the code runs as a user who owns nothing."""
    source, results = root / "source", root / "results"
    results.mkdir(exist_ok=True)
    for private in (source, results):
        private.chmod(0o700)
    limits = Limits(sandbox=False, user=NOBODY if os.geteuid() == 0 else None)
    marker = marker_for(source, next((source / "solutions").iterdir()).name)
    try_solutions(marker, limits)
    program = prepare(read_one(root / "submission"), marker.assignment.for_students())
    report = _report(mark_student(program, marker, limits), marker)
    write_whole(results / "results.json", json.dumps(report, indent=1))


def _report(result: Result, marker: Marker) -> dict[str, Any]:
    """Until the marks are published a student learns only whether the notebook could be read."""
    found = "Your notebook was read." if result.tasks else " ".join(result.review)
    tests = [_test("Your submission", 0, 0, found) | {"visibility": "visible"}]
    for task in marker.assignment.tasks:
        marked = result.tasks.get(task.name)
        if task.kind != "written":
            lines = ["Not marked."]
            if marked:
                lines = [OUTCOMES[marked.status], marked.message, marked.call]
            points = marked.points if marked else 0
            tests.append(_test(task.title, points, task.points, "\n".join(lines).strip()))
    if result.tasks and (lines := result.review + result.notes):
        name = "To review" if result.review else "Notes"
        tests.append(_test(name, 0, 0, "\n".join(lines)))
    return {"tests": tests}


def _test(name: str, score: float, most: float, output: str) -> dict[str, Any]:
    test = {"name": name, "score": score, "max_score": most, "output": output}
    return test | {"visibility": "after_published"}


if __name__ == "__main__":
    autograde(Path(sys.argv[1]))
