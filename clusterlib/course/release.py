"""`clusterlib release`: from solutions/, what the students get."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat

from ..files.writing import made_in, write_into, write_whole
from .assignment import STUDENT_ID, Assignment, assignment_names, find_assignment, read_assignment
from .checks.marker import Marker
from .running import METADATA
from .sections import source
from .setup_cell import add_setup
from .workers import in_parallel


def run(names: list[str]) -> None:
    solutions = Path("solutions")
    names = [find_assignment(solutions, start) for start in names]
    assignments = [read_assignment(solutions, n) for n in names or assignment_names(solutions)]
    files = released(assignments)
    for assignment in assignments:
        folder = Path("exercises", assignment.name)
        write_into(folder, files[assignment.name], outdated=made_in(folder))
        # With its cells' roles marked, the solutions' notebook is also an nbgrader source.
        path, marked = assignment.folder / f"{assignment.name}.ipynb", notebook_text(assignment)
        if path.read_text("utf-8") != marked:
            write_whole(path, marked)
        print(f"{folder}: {len(assignment.tasks)} tasks, {assignment.points:g} points")


def released(assignments: Sequence[Assignment]) -> dict[str, dict[str, bytes]]:
    """By assignment, all that a student gets in its folder."""
    by_name = {assignment.name: assignment for assignment in assignments}
    with in_parallel(_released_files, by_name) as finished:
        return dict(sorted(finished))


def _released_files(assignment: Assignment) -> dict[str, bytes]:
    handout, marker = assignment.for_students(), Marker(assignment)
    marker.verify()
    notebook = notebook_text(handout, is_handout=True)
    return {f"{assignment.name}.ipynb": notebook.encode(), **marker.files(with_every_draw=True)}


def notebook_text(assignment: Assignment, is_handout: bool = False) -> str:
    """Without outputs, and with each cell's role in the form that nbgrader reads."""
    cells = []
    for cell, role in zip(assignment.cells, _roles(assignment), strict=True):
        locks = {"deletable": False, "editable": role["solution"]}
        metadata = (locks if is_handout else cell["metadata"]) | {"nbgrader": role}
        cells.append(cell | {"source": source(cell), "id": role["grade_id"], "metadata": metadata})
        if cell["cell_type"] == "code":
            cells[-1] |= {"outputs": [], "execution_count": None}
    metadata = METADATA | {"clusterlib": {"assignment": assignment.name}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    node = nbformat.from_dict(notebook)
    if is_handout:
        add_setup(node, assignment=assignment.name)
    return nbformat.writes(node) + "\n"


def _roles(assignment: Assignment) -> list[dict[str, Any]]:
    given = {"grade": False, "solution": False, "locked": True, "task": False, "schema_version": 3}
    answer = given | {"solution": True, "locked": False}
    roles: list[dict] = [given | {"grade_id": f"given-{i}"} for i in range(len(assignment.cells))]
    for position in assignment.code().keys() - assignment.given_code():  # the id, or a task's
        roles[position] = answer | {"grade_id": STUDENT_ID}
    for task in assignment.tasks:
        roles[task.position] = answer | {"grade_id": task.name}
        roles[task.position + 1] = given | {"grade_id": f"check-{task.name}"}
        graded = task.position if task.kind == "written" else task.position + 1
        roles[graded] |= {"grade": True, "points": task.points}
    return roles
