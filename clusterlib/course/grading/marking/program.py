"""Turns what a student handed in into the cells to run, and says what had to be repaired."""

import re
from dataclasses import dataclass, field

from ...assignment import HEADING, Assignment, Task, Variant, variant_in
from ...sections import source
from ...setup_cell import is_setup
from ..downloads.notebooks import CodeCell, SubmittedNotebook
from ..downloads.submissions import Submission

CHECK_CALL = re.compile(r"""^[^#\n]*\bcheck\(\s*["'](\w+)["']\s*\)""", re.MULTILINE)
NUMBER = re.compile(r"^\d+\. ")
YEAR_ARGUMENT = re.compile(r", year=[^)]*")


@dataclass
class Program:
    cells: list[str] = field(default_factory=list)
    tasks: list[str] = field(default_factory=list)  # those that this notebook was given
    variant: Variant | None = None
    answer_cell: dict[str, int] = field(default_factory=dict)  # for each task that has one
    due_after: dict[str, int] = field(default_factory=dict)  # the cell that should check it
    attempted: list[str] = field(default_factory=list)  # tasks whose answer cell was changed
    repeated: list[str] = field(default_factory=list)  # tasks with differing answers
    prose: dict[str, str] = field(default_factory=dict)  # a written answer outside its cell
    changes: list[str] = field(default_factory=list)  # to the tasks, since it was handed out
    notes: list[str] = field(default_factory=list)  # repairs that need no second look
    review: list[str] = field(default_factory=list)


def prepare(submission: Submission, handout: Assignment) -> Program:
    """The program has no cells if nothing was handed in that can be marked."""
    fitting = [notebook for notebook in submission.notebooks if _fits(notebook, handout)]
    if not fitting:
        return Program(review=submission.problems + _why_nothing(submission))
    repaired = [(repair(notebook.cells, handout), notebook) for notebook in fitting]
    program, chosen = max(repaired, key=lambda pair: len(pair[0].attempted))
    program.prose = _own_prose(chosen, handout)
    program.changes = _changes(chosen, handout) if program.variant else []
    program.notes += submission.notes
    program.review += submission.problems
    if any(notebook.cells != chosen.cells for notebook in fitting):
        program.review.append(
            f"Of {len(fitting)} notebooks, the fullest was marked: {chosen.file}."
        )
    for notebook in submission.notebooks:
        if notebook.is_damaged:
            fate = "its intact cells were marked" if notebook is chosen else "it was left out"
            program.review.append(f"{notebook.file} is damaged; {fate}.")
    if any(name.endswith(".py") for name in submission.others):
        program.review.append("Python files were handed in too, but only the notebook is run.")
    return program


def repair(submitted: list[CodeCell], handout: Assignment) -> Program:
    variant = variant_in(cell.code for cell in submitted)
    given = variant_in(handout.given_code().values())
    is_first_edition = variant is None and given is not None
    if is_first_edition:  # which had the same numbers for everyone, and no written tasks
        handout = handout.chosen([e.name for e in handout.tasks if e.kind != "written"])
    program = Program(tasks=[task.name for task in handout.tasks], variant=variant)
    if variant and given and variant.year != given.year:
        program.review.append(f"The notebook has the numbers of {variant.year}, not {given.year}.")
    cells = _with_given_cells(submitted, handout, is_first_edition, program.notes)
    program.cells = [cell.code for cell in cells]
    for task in handout.tasks:
        _locate(task, handout.answer(task), cells, program)
    checked = {name for code in program.cells for name in CHECK_CALL.findall(code)}
    if unchecked := [name for name in program.tasks if name not in checked]:
        program.notes.append(f"Changed or deleted checks were restored: {', '.join(unchecked)}.")
    return program


def first_line(code: str) -> str:
    return f'"{code.strip().splitlines()[0][:60]}"'


def _fits(notebook: SubmittedNotebook, handout: Assignment) -> bool:
    if notebook.assignment:
        return notebook.assignment == handout.name
    return any(_defines(cell, task) for cell in notebook.cells for task in handout.tasks)


def _own_prose(notebook: SubmittedNotebook, handout: Assignment) -> dict[str, str]:
    """What a student added to the text below the heading of each written task."""
    given = {line.strip() for cell in handout.cells for line in source(cell).splitlines()}
    names = {each.title: each.name for each in handout.tasks if each.kind == "written"}
    prose, name = dict.fromkeys(names.values(), ""), None
    for line in notebook.prose:
        if heading := HEADING.match(line):
            name = names.get(heading[1])
        elif name and line.strip() not in given:
            prose[name] += f"{line}\n"
    return prose


def _changes(notebook: SubmittedNotebook, handout: Assignment) -> list[str]:
    """Tasks are compared without their numbers, which shift when one is cut."""
    headings = HEADING.findall("\n".join(notebook.prose))
    theirs, ours = (
        {f'"{NUMBER.sub("", title)}" (worth {float(points):g})' for title, points in tasks}
        for tasks in (headings, [(each.title, each.points) for each in handout.tasks])
    )
    lacking = ours - theirs if theirs else ()
    return [
        *(f"The task {task} is in the notebook only." for task in sorted(theirs - ours)),
        *(f"The task {task} is in the course only." for task in sorted(lacking)),
    ]


def _why_nothing(submission: Submission) -> list[str]:
    if not submission.notebooks:
        among = f" among {', '.join(submission.others[:5])}" if submission.others else ""
        return [f"No notebook was found{among}."]
    return [
        f"{notebook.file} is damaged, and no answer could be read."
        if notebook.is_damaged
        else f"{notebook.file} is {notebook.assignment or 'another notebook'}, not this assignment."
        for notebook in submission.notebooks
    ]


def _defines(cell: CodeCell, task: Task) -> bool:
    definition = rf"^(def\s+{task.name}\b|{task.name}\s*(=(?!=)|:))"
    return cell.role == task.name or bool(re.search(definition, cell.code, re.MULTILINE))


def _with_given_cells(
    cells: list[CodeCell], handout: Assignment, is_first_edition: bool, notes: list[str]
) -> list[CodeCell]:
    """Puts back given cells. An edited one stays as well, since it may hold an import."""
    cells, place = list(cells), 0
    answers = {task.position: task for task in handout.tasks}
    given = {
        position: YEAR_ARGUMENT.sub("", code) if is_first_edition else code
        for position, code in handout.given_code().items()
        if not (is_setup(handout.cells[position]) or code.startswith("check.show("))
    }
    for position in sorted(given | answers):
        if position in answers:
            found = [i for i, cell in enumerate(cells) if _defines(cell, answers[position])]
        else:
            found = [i for i, cell in enumerate(cells) if cell.code.strip() == given[position]]
        if not found and position in given:
            cells.insert(place, CodeCell(given[position]))
            found = [place]
            notes.append(f"A changed or deleted cell was restored: {first_line(given[position])}.")
        place = next((i + 1 for i in found if i >= place), place)
        while place < len(cells) and cells[place].code.startswith("check("):
            place += 1
    return cells


def _locate(task: Task, stub: str, cells: list[CodeCell], program: Program) -> None:
    defining = [i for i, cell in enumerate(cells) if _defines(cell, task)]
    answers = [i for i in defining if cells[i].code.strip() != stub.strip()] or defining
    if not answers:
        return
    last = program.answer_cell[task.name] = answers[-1]
    # An untouched copy of the answer cell would overwrite the real answer.
    end = next((i for i in defining if i > last), len(cells))
    checks = (i for i in range(last, end) if task.name in CHECK_CALL.findall(cells[i].code))
    program.due_after[task.name] = next(checks, last)
    if cells[last].code.split() != stub.split():
        program.attempted.append(task.name)
    if len({cells[i].code for i in answers}) > 1:
        program.repeated.append(task.name)
