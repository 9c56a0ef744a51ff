"""`clusterlib gradescope 01 --out autograder.zip`, and the autograder that runs from that zip."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from ...files.writing import write_whole
from ..archives import zipped
from ..assignment import find_assignment
from ..checks.marker import Marker
from ..edition.handout import package
from ..materials import files_in
from ..plan import FILE, read_plan
from ..release import notebook_text
from .downloads.submissions import read_one
from .marking.classroom import try_solutions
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
    if out.is_file() and b"run_autograder" not in out.read_bytes():
        raise FileExistsError(f"{out} exists and is no autograder. Choose another name.")
    name = find_assignment(course / "solutions", assignment)
    solutions = read_plan(course).assignment(name)
    if not solutions.tasks:
        raise ValueError(f"{FILE} leaves out every task of {name}, or the sections they need.")
    Marker(solutions).verify()
    files: dict[str, bytes | str] = {"setup.sh": SETUP, "run_autograder": RUN}
    files |= {f"library/{path}": content for path, content in package().items()}
    files |= files_in(solutions.folder, f"solutions/{name}/")
    files[f"solutions/{name}/{name}.ipynb"] = notebook_text(solutions)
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
    marker = Marker(read_plan(source).assignment(next((source / "solutions").iterdir()).name))
    try_solutions(marker, limits)
    program = prepare(read_one(root / "submission"), marker.assignment.for_students())
    report = _report(mark_student(program, marker, limits), marker)
    write_whole(results / "results.json", json.dumps(report, indent=1))


def _report(result: Result, marker: Marker) -> dict[str, Any]:
    """Until the marks are published a student learns only whether the notebook could be read."""
    found = "Your notebook was read." if result.tasks else " ".join(result.review)
    tests = [_test("Your submission", found) | {"visibility": "visible"}]
    for task in marker.assignment.tasks:
        if task.kind == "written":
            continue
        if marked := result.tasks.get(task.name):
            output = "\n".join([OUTCOMES[marked.status], marked.message, marked.call]).strip()
            tests.append(_test(task.title, output, marked.points, task.points))
        else:
            tests.append(_test(task.title, "Not marked.", 0, task.points))
    if result.tasks and (lines := result.review + result.notes):
        tests.append(_test("To review" if result.review else "Notes", "\n".join(lines)))
    return {"tests": tests}


def _test(name: str, output: str, score: float = 0, most: float = 0) -> dict[str, Any]:
    test = {"name": name, "score": score, "max_score": most, "output": output}
    return test | {"visibility": "after_published"}


if __name__ == "__main__":
    autograde(Path(sys.argv[1]))
