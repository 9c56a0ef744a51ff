"""Marks one student: their code in its own process, the tests in this one."""

import re
import warnings
from base64 import b64encode
from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from ...assignment import STUDENT_ID, Task, Variant
from ...checks.marker import Marker
from ...checks.verdict import Verdict
from ..sandbox.bubblewrap import Limits
from ..sandbox.session import Pause, Session, Snapshot
from .program import Program, first_line
from .results import Result, TaskResult

LONGEST_MESSAGE, LONGEST_CODE, MOST_CHECKS = 1000, 20_000, 20
ABSENT = re.compile("ModuleNotFoundError|ImportError|FileNotFoundError|URLError|PermissionError")
LIMITED = re.compile("MemoryError|File too large|No space left|temporarily unavailable|new thread")


@dataclass(frozen=True)
class TaskTest:
    """One test of a task, at a pause in the notebook."""

    cell: int
    verdict: Verdict
    stopped: str = ""
    student_id: str = ""


def mark_student(program: Program, marker: Marker, limits: Limits) -> Result:
    if not program.cells:
        return Result({}, program.notes, program.review)
    tasks = [each for each in marker.assignment.tasks if each.name in program.tasks]
    tests: dict[str, list[TaskTest]] = defaultdict(list)
    with closing(Session(program.cells, marker.files(), limits)) as session:
        for pause in session.pauses():
            for task in tasks:
                if _is_due(task.name, pause, program, tests[task.name]):
                    tests[task.name].append(_test(task, pause, program, session, marker))
    results, notes, review = {}, list(program.notes), list(program.review)
    ids = set()
    for task in tasks:
        unreached = TaskTest(len(program.cells), Verdict("blank"))
        best = max(reversed(tests[task.name]), key=_merit, default=unreached)  # the last of equals
        ids |= {best.student_id} - {""}
        result = results[task.name] = _task_result(task, best, program, session)
        if doubt := _doubt(task.name, result, best, program, session):
            review.append(f'"{task.title}" lost points, but {doubt}.')
    for cell, problem in list(session.cell_problems.items())[:5]:
        notes.append(f"In the cell {first_line(program.cells[cell])}: {problem[:LONGEST_MESSAGE]}")
    if all(result.status == "blank" for result in results.values()):
        review.append("Nothing is filled in. Was the notebook saved?")
    if len(ids) > 1:
        review.append(f"The student id changes within the notebook: {', '.join(sorted(ids))}.")
    met_limit = bool(session.stopped_cells) or any(t.stopped for ts in tests.values() for t in ts)
    return Result(results, notes, review, met_limit and bool(review), min(ids, default=""))


def _test(task: Task, pause: Pause, program: Program, session: Session, marker: Marker) -> TaskTest:
    with closing(Snapshot(session)) as answers:
        variant = program.variant
        if variant:  # as the check in the notebook would find it
            variant = Variant.of(answers.look(STUDENT_ID).get("value"), variant.year)
        verdict = marker.mark(task, answers, variant)
    return TaskTest(pause.cell, verdict, answers.stopped, variant.student[:100] if variant else "")


def _is_due(name: str, pause: Pause, program: Program, tests: list[TaskTest]) -> bool:
    """A task is tested where the notebook checks it, and wherever else its answer may be ready."""
    if tests and tests[-1].verdict.status == "right":
        return False
    if pause.check:
        return pause.check == name and len(tests) < MOST_CHECKS
    if pause.cell == program.due_after.get(name):
        return not tests or tests[-1].cell < pause.cell or len(tests) == MOST_CHECKS
    if pause.cell < len(program.cells) - 1:
        return False
    if not tests or "NameError" in tests[-1].verdict.message:  # its helper may come later
        return True
    later = program.cells[tests[-1].cell + 1 :]
    return not tests[-1].stopped and any(re.search(rf"^\s*{name}\b", c, re.M) for c in later)


def _merit(test: TaskTest) -> tuple[float, bool]:
    return test.verdict.share, test.verdict.status != "blank"


def _doubt(
    name: str, result: TaskResult, test: TaskTest, program: Program, session: Session
) -> str:
    """Why lost points may not be due to a wrong answer."""
    if result.status in ("right", "written"):
        return ""
    cell = program.answer_cell.get(name)
    above = {i: problem for i, problem in session.cell_problems.items() if i <= test.cell}
    # A cell that was cut short shows in a later one as a NameError.
    causes = " ".join([result.message, *(above.values() if "NameError" in result.message else ())])
    doubts = {
        "its code met a limit of time or memory": test.stopped
        or cell in session.stopped_cells
        or LIMITED.search(causes),
        "the notebook used up its time before this was run": test.cell == len(program.cells),
        "the notebook needs a package or a file that is not here": ABSENT.search(causes),
        "it passed the check in the notebook, and failed only on other inputs": (
            result.hidden_failure
        ),
        "the check could not make sense of the answer": result.status == "unclear",
        "its answer cell is missing": cell is None,
        "it is answered in several cells, none of which passed": name in program.repeated,
        "its cell stopped with an error": cell in above and not _is_unwritten(above[cell]),
        "it uses a name that the notebook does not define": "NameError" in result.message,
        "an earlier cell met a limit": session.stopped_cells & set(above)
        and result.status != "blank",
        "it was worked on, yet some of it is still as handed out": result.status == "blank"
        and name in program.attempted,
    }
    return next((doubt for doubt, holds in doubts.items() if holds), "")


def _is_unwritten(problem: str) -> bool:
    return "NotImplementedError" in problem


def _task_result(task: Task, test: TaskTest, program: Program, session: Session) -> TaskResult:
    verdict, cell = test.verdict, program.answer_cell.get(task.name)
    code = "" if cell is None else program.cells[cell]
    problem = session.cell_problems.get(cell, "") if cell is not None else ""
    if verdict.status == "blank" and problem and not _is_unwritten(problem):
        verdict = Verdict("wrong", problem)
    elif verdict.status == "blank":
        verdict = Verdict("blank")  # its advice was for a notebook that is still open
    if task.kind == "written" and verdict.status not in ("blank", "written"):
        verdict = replace(verdict, status="written")  # Python cannot read it, but a person can
    code = test.verdict.text or code
    if prose := program.prose.get(task.name):
        code = f"{code if verdict.status == 'written' else ''}\n{prose}"
        verdict = Verdict("written")
    return TaskResult(
        verdict.status,
        round(test.verdict.share * task.points, 2),
        task.points,
        verdict.message[:LONGEST_MESSAGE],
        verdict.call,
        code[:LONGEST_CODE],
        _png(verdict),
        "" if verdict.picture is None else repr(verdict.picture),
        test.verdict.hidden_failure,
    )


def _png(verdict: Verdict) -> str:
    if verdict.picture is not None:
        from ....viz.render.saving import as_png  # slow to load

        # A student's numbers may be beyond drawing; the message then has to do.
        with suppress(ValueError, OverflowError), warnings.catch_warnings(action="ignore"):
            return b64encode(as_png(verdict.picture.run)).decode()
    return ""
