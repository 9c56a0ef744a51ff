"""Proves every assignment's checks. For one of them: pytest tests/test_assignments.py -k 01_"""

import json
import re

import pytest

from clusterlib.course.assignment import KEYS, SOLUTION, Variant, read_assignment
from clusterlib.course.checks.kinds import OwnNumbers
from clusterlib.course.checks.plain import unpacked
from clusterlib.course.checks.workspace import Workspace
from clusterlib.course.release import notebook_text
from clusterlib.course.sections import source
from tests.assignments import COURSE, NAMES, handed_out, marker, run_cells
from tests.released import released

pytestmark = pytest.mark.parametrize("name", NAMES)


@pytest.fixture(autouse=True)
def no_pictures(request, monkeypatch):
    if not request.node.get_closest_marker("slow"):
        for module in ("trial", "questions"):
            monkeypatch.setattr(f"clusterlib.course.checks.{module}.drawn", lambda picture: None)


def own_tasks(name):
    own = marker(name)
    return [
        each for each in own.assignment.tasks if isinstance(own.checks.get(each.name), OwnNumbers)
    ]


def test_released_files_are_up_to_date(name):
    assignment, folder = marker(name).assignment, COURSE / "exercises" / name
    notebook = notebook_text(assignment.for_students(), is_handout=True)
    for file, content in (assignment.data_files() | {f"{name}.ipynb": notebook.encode()}).items():
        assert (folder / file).read_bytes() == content, f"Run: clusterlib release {name}"
    for exercise in assignment.tasks:
        answers = Workspace(marker(name).solutions.variables[exercise.name])
        verdict = handed_out(name).verdict(exercise.name, answers, None)
        assert verdict.status == ("written" if exercise.kind == "written" else "right"), verdict


def test_no_solution_is_handed_out(name):
    solutions = [source(cell) for cell in marker(name).assignment.cells]
    folder = COURSE / "exercises" / name
    assert not list(folder.rglob("kept.py"))
    given = "\n".join(map(source, read_assignment(folder.parent, name).cells))
    given += "".join((folder / file).read_text("utf-8") for file in (KEYS, "checks.py"))
    starters = {line.strip() for cell in solutions for line in SOLUTION.sub("", cell).splitlines()}
    for cell in solutions:
        for _, secret in SOLUTION.findall(cell):
            for line in {line.strip() for line in secret.splitlines()} - starters:
                assert len(line) < 45 or line not in given or "import" in line


def test_tasks_have_kept_answers_and_name_their_sections(name):
    own, lesson = marker(name), json.loads((COURSE / "notebooks" / f"{name}.ipynb").read_bytes())
    sections = re.findall(r"^## (.+)", "\n".join(map(source, lesson["cells"])), re.MULTILINE)
    assert len(own.assignment.tasks) >= 5
    for task in own.assignment.tasks:
        assert task.needs and set(task.needs) <= set(sections), task.name
        wrong = own.kept.of(task.name, "wrong") + own.kept.of(task.name, "mistake")
        assert len(wrong) >= {"coding": 3, "value": 1, "written": 0}[task.kind], task.name
        assert task.kind != "coding" or own.kept.of(task.name, "right"), task.name


def test_kept_answers_get_their_verdicts(name):
    suite, failures = handed_out(name), []
    for kind, task, feedback, answer in marker(name).kept.answers:
        verdict = suite.verdict(task, Workspace({task: answer}), None)
        if kind == "mistake" and verdict.status == "wrong" and feedback not in verdict.message:
            # Another processor rounds otherwise, and may flip an eigenvector: record it here.
            assert feedback in dict(unpacked(suite.keys[task]["record"])[3])
            verdict = marker(name).visible.verdict(task, Workspace({task: answer}), None)
        hints = [each.feedback for each in marker(name).kept.of(task, "mistake")]
        is_misled = any(hint in verdict.message for hint in hints if hint != feedback)
        wanted = ["right"] if kind == "right" else ["wrong", "partly"]
        if verdict.status not in wanted or feedback not in verdict.message or is_misled:
            line = getattr(getattr(answer, "__code__", None), "co_firstlineno", answer)
            failures.append(f"{kind} {task} ({line}), {feedback!r}: {repr(verdict)[:300]}")
    assert not failures, "\n".join(failures)


def test_the_solution_follows_each_students_numbers(name):
    own = marker(name)
    assert own_tasks(name)
    for exercise in own_tasks(name):
        task, statements, answers = own.checks[exercise.name], set(), []
        variants = [Variant(f"s{i}", str(year)) for i in range(3) for year in (2027, 2028)]
        for variant in variants:
            answer, _ = own.solutions.with_numbers(exercise, task.numbers(exercise.name, variant))
            answers.append(Workspace({exercise.name: answer}))
            assert handed_out(name).verdict(exercise.name, answers[-1], variant).status == "right"
            statements.add(task.asked(exercise.name, variant).statement)
        copied = [handed_out(name).verdict(exercise.name, each, variants[0]) for each in answers]
        assert len(statements) > 1 and any(verdict.share < 1 for verdict in copied), exercise.name


@pytest.mark.slow
def test_kept_answers_with_their_pictures_and_on_fresh_inputs(name):
    own = marker(name)
    own.verify()
    for kind, task, _, answer in own.kept.answers:
        mark = own.mark(own.tasks[task], Workspace({task: answer}), None)
        assert (mark.share == 1) == (kind == "right"), (task, mark)
        assert mark.status != "unclear" and not mark.hidden_failure, (task, mark)


@pytest.mark.slow
def test_each_blank_task_runs_alone_and_gets_nothing(name, monkeypatch):
    monkeypatch.chdir(COURSE / "exercises" / name)
    for task, exercise in marker(name).tasks.items():
        variables = run_cells(marker(name).assignment.chosen([task]).for_students().cells)
        assert variables["check"].verdict(task).status == "blank", task
        variables = run_cells(marker(name).assignment.chosen([task]).cells)
        assert variables["check"].verdict(task).share == (exercise.kind != "written"), task


@pytest.mark.slow
def test_a_released_notebook_keeps_its_points_without_files_beside_it(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, status in {"answered": "right", "blank": "blank"}.items():
        for file in (file for file in released(folder) if file.stem == name):
            variables = run_cells(json.loads(file.read_bytes())["cells"])
            for task in re.findall(r'check\(\\"(\w+)', file.read_text("utf-8")):
                assert variables["check"].verdict(task).status == status, task
                mark = marker(name).mark(marker(name).tasks[task], Workspace(variables), None)
                assert mark.status == status, task
