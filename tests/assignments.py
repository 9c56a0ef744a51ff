"""The course's own assignments, solved once for all the tests."""

import json
import linecache
from functools import cache
from pathlib import Path

from clusterlib.course.assignment import CHECK, KEYS, assignment_names, read_assignment
from clusterlib.course.checks.marker import Marker
from clusterlib.course.checks.suite import Suite
from clusterlib.course.sections import source

COURSE = Path(__file__).parents[1]
NAMES = assignment_names(COURSE / "solutions")


@cache
def marker(name):
    return Marker(read_assignment(COURSE / "solutions", name))


@cache
def handed_out(name):
    keys = json.loads((COURSE / "exercises" / name / KEYS).read_bytes())
    return Suite(marker(name).checks, keys["tasks"])


def run_cells(cells):
    """The variables of a notebook. Its checks are left to the test."""
    variables = {"__name__": "__main__"}
    for cell in cells:
        if cell["cell_type"] == "code" and not CHECK.match(code := source(cell)):
            file = f"cell {hash(code)}"
            linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
            exec(compile(code, file, "exec"), variables)
    return variables
