"""A made-up class for the first assignment, in which every student makes other mistakes."""

import json
from pathlib import Path

import numpy as np

from clusterlib.course.assignment import notebook_path, read_assignment

COURSE, NAME = Path(__file__).parents[1], "01_introduction"
MISTAKES = {
    "kind_of_job": ('"birdsong": "clustering"', '"birdsong": "classification"'),
    "by_hand": ("np.sqrt(np.sum(gaps**2))", "np.sum(gaps**2)"),
    "minkowski": ("np.abs(x - y)", "(x - y)"),
    "dissimilarities": ("D[i, j] = D[j, i]", "D[i, j]"),
    "standardise": ("centred.std(axis=0)", "centred.var(axis=0)"),
    "three_points": ("(5, 0)", "(9, 0)"),
    "strangers": ("np.inf", "0"),
    "gower": (" if spread > 0 else 0", ""),
}


def solution(task: str) -> str:
    solutions = read_assignment(COURSE / "solutions", NAME)
    code = next(solutions.answer(each) for each in solutions.tasks if each.name == task)
    return "\n".join(line for line in code.splitlines() if not line.lstrip().startswith("#"))


def mistake(task: str) -> str:
    right, wrong = MISTAKES[task]
    assert right in solution(task), task
    return solution(task).replace(right, wrong)


def answered(answers: dict[str, str], student: str = "s1") -> dict:
    """The exercise notebook with this code in the answer cells."""
    notebook = json.loads(notebook_path(COURSE / "exercises", NAME).read_bytes())
    answers = {"student_id": f'student_id = "{student}"'} | answers
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    return notebook


def random_student(rng: np.random.Generator) -> dict:
    """Seven answers in ten are right, two are wrong and one is missing."""
    luck = dict(zip(MISTAKES, rng.random(len(MISTAKES)), strict=True))
    return answered(
        {
            task: solution(task) if chance < 0.7 else mistake(task)
            for task, chance in luck.items()
            if chance < 0.9
        },
        f"s{rng.integers(10**9)}",
    )
