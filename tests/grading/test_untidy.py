"""What passes its check in a real kernel, run from top to bottom, gets its points."""

import random

import nbformat
import pytest
from nbclient import NotebookClient

from clusterlib.course.grading.downloads.notebooks import CodeCell
from clusterlib.course.grading.marking.program import repair
from clusterlib.course.grading.marking.student import mark_student
from clusterlib.course.grading.sandbox.bubblewrap import Limits

from .handing_in import write_folder
from .tiny_course import RIGHT, TASKS, cells

SCRATCH = [
    "sum = 0",
    "range = max = 5",
    "del sum",
    "del range, max",
    "len = None; del len",
    'pair["a"] = 9',
    'pair["b"] = 2',
    "pair.clear()",
    "tallest += 1",
    "def spread(x):\n    return 0",
    "spread = spread([1, 2])",
    "factor = 2",
    "factor = 1",
    'student_id = "someone"',
    "1 / 0",
    "1 / 0\npair = None",
    "def broken(:",
    "%matplotlib inline",
    "%%time\nx = 1",
    "%timeit -n1 -r1 pass",
    "!echo hello",
    "print?",
    "import os; os.chdir('..')",
    "import a_package_at_home",
    "display(3)\n_",
    *(starter for name, (_, starter, _) in TASKS.items() if name != "spread"),
    *(f'check("{name}")' for name in TASKS),
]
ANSWERS = {
    "pair": ['pair = {"a": 1, "b": 0}', 'pair = {"a": 1, "b": 2}\ncheck("pair")\npair = 0'],
    "tallest": [
        "%%capture\ntallest = 193",
        "if True:\n    tallest = 193\n    print(check('tallest'))",
    ],
    "spread": [
        "factor = 1\ndef spread(x):\n    return factor * (max(x) - min(x))",
        "one = [1]\nspread = lambda x: one[0] * (max(x) - min(x))\ncheck('spread')\none.pop()",
    ],
}


def untidy(rng):
    changes = {name: rng.choice([RIGHT[name], *others]) for name, others in ANSWERS.items()}
    code = cells(**changes)
    for scratch in rng.choices(SCRATCH, k=rng.randint(2, 10)):
        code.insert(rng.randint(2, len(code)), scratch)
    return code


def passed_in_a_kernel(code, folder):
    """The tasks whose check said so."""
    spy = (
        "from clusterlib.course.checks import Checker as _C\n"
        "def _spy(self, name, call=_C.__call__):\n"
        "    if self.verdict(name).status == 'right': print('PASSED', name)\n"
        "    return call(self, name)\n"
        "_C.__call__ = _spy"
    )
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, [spy, *code])))
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    printed = "".join(out.get("text", "") for cell in notebook.cells for out in cell.outputs)
    return {name for name in TASKS if f"PASSED {name}" in printed}


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))]
)
def test_what_passes_top_to_bottom_gets_its_points(seed, marker, tmp_path):
    code = untidy(random.Random(seed))
    passed = passed_in_a_kernel(code, write_folder(tmp_path, marker.files()))
    program = repair(list(map(CodeCell, code)), marker.assignment.for_students())
    result = mark_student(program, marker, Limits(sandbox=False))
    assert passed
    assert {name: result.tasks[name].points for name in passed} == {n: TASKS[n][0] for n in passed}
