"""The layout of an assignment: opening cells, then for each task its text, answer and check."""

import ast
import json
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from .materials import files_in, files_named_in
from .sections import Cell, read_cells, source

Kind: TypeAlias = Literal["coding", "value", "written"]

CHECKS, KEYS, KEPT = "checks.py", "keys.json", "feedback/kept.py"
STUDENT_ID = "student_id"

CHECK = re.compile(r"""^check\(["'](\w+)["']\)""", re.MULTILINE)
HEADING = re.compile(r"^## (.+) \((\d+(?:\.\d+)?) points?\)[ \t]*$", re.MULTILINE)
NEEDS = re.compile(r"\n*<!-- needs: *(.+?) *-->")
YEAR = re.compile(r"""(\bChecker\([^)]*\byear\s*=\s*)["']?([^"',)]*)["']?""")
TYPED_ID = re.compile(rf"^{STUDENT_ID}\s*=(?!=)(.*)", re.MULTILINE)
SOLUTION = re.compile(r"\n*^([ \t]*)### BEGIN SOLUTION\b(.*?)### END SOLUTION\b", re.M | re.S)
MARKER = re.compile(r"#\s*(BEGIN|END)[ _]*(SOLUTION|HIDDEN)", re.IGNORECASE)


class Variant(NamedTuple):
    """What a student's own numbers are drawn from."""

    student: str
    year: str

    @classmethod
    def of(cls, student: object, year: object) -> "Variant":
        typed = student if isinstance(student, str | int) else ""
        return cls(str(typed).strip().casefold(), str(year).strip())


@dataclass(frozen=True)
class Task:
    name: str  # of the variable or function that holds the answer
    title: str
    points: float
    position: int  # of the answer cell; the check cell is the next
    start: int  # the position of its heading
    kind: Kind
    needs: tuple[str, ...]  # sections of the lesson of the same name


@dataclass(frozen=True)
class Assignment:
    name: str
    cells: list[Cell]
    tasks: list[Task]
    folder: Path

    @property
    def title(self) -> str:
        return source(self.cells[0]).partition("\n")[0].lstrip("# ")

    @property
    def points(self) -> float:
        return sum(task.points for task in self.tasks)

    def code(self) -> dict[int, str]:
        return {i: source(cell) for i, cell in enumerate(self.cells) if cell["cell_type"] == "code"}

    def given_code(self) -> dict[int, str]:
        """The code that the student does not touch, but for the checks, by position."""
        taken = {task.position + step for task in self.tasks for step in (0, 1)}
        return {i: c for i, c in self.code().items() if i not in taken and not TYPED_ID.match(c)}

    def answer(self, task: Task) -> str:
        return source(self.cells[task.position])

    def question(self, task: Task) -> str:
        cells = self.cells[task.start : task.position]
        text = "\n\n".join(source(cell) for cell in cells if cell["cell_type"] == "markdown")
        return NEEDS.sub("", text)

    def chosen(
        self, names: Collection[str], points: Mapping[str, float] = {}, year: int | None = None
    ) -> "Assignment":
        """With only these tasks, numbered afresh, and with these points and this year."""
        has_closing = self.cells[-1]["cell_type"] == "markdown"
        borders = [task.start for task in self.tasks] + [len(self.cells) - has_closing]
        cells, number = self.cells[: borders[0]], 0
        for task, (start, stop) in zip(self.tasks, pairwise(borders), strict=True):
            if task.name in names:
                number += 1
                heading = _heading(task, number, points.get(task.name, task.points))
                cells += [
                    _edited(self.cells[start], HEADING, heading),
                    *self.cells[start + 1 : stop],
                ]
        cells += self.cells[borders[-1] :]
        if year is not None:
            cells = [_edited(cell, YEAR, rf"\g<1>{year}") for cell in cells]
        return _laid_out(self.name, cells, self.folder)

    def for_students(self) -> "Assignment":
        """With the starters in place of the solutions."""
        cells = [cell | {"source": without_solutions(source(cell))} for cell in self.cells]
        for cell in cells:
            if marker := MARKER.search(source(cell)):
                raise ValueError(
                    f'In {self.name}, "{marker[0]}" would reach the students. A solution stands '
                    "between the lines ### BEGIN SOLUTION and ### END SOLUTION. Further tests "
                    f"belong in {CHECKS}."
                )
        return _laid_out(self.name, cells, self.folder)

    def data_files(self) -> dict[str, bytes]:
        """The checks, all of data/, and whatever else the students' notebook or checks name."""
        files = files_in(self.folder)
        text = "\n".join(map(source, self.for_students().cells))
        text += f"\n{CHECKS}\n{files.get(CHECKS, b'').decode()}"
        named = files_named_in(text, files)
        return {name: named[name] for name in named if name not in (KEYS, KEPT)}


def without_solutions(code: str) -> str:
    """Outside a function a stub would stop the notebook. There, `...` marks the gap."""
    stub = "\n{0}# YOUR CODE HERE\n{0}raise NotImplementedError()"
    return SOLUTION.sub(lambda region: region[1] and stub.format(region[1]), code).strip()


def variant_in(code_cells: Iterable[str]) -> Variant | None:
    """None for a notebook with no year and no id, which has the original numbers."""
    code = "\n".join(code_cells)
    years, ids = YEAR.findall(code), TYPED_ID.findall(code)
    if not years and not ids:
        return None
    student = ""
    with suppress(IndexError, SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        student = ast.literal_eval(ids[-1].strip())
    return Variant.of(student, years[-1][1] if years else "")


def notebook_path(folder: Path, name: str) -> Path:
    return folder / name / f"{name}.ipynb"


def assignment_names(folder: Path) -> list[str]:
    names = sorted(
        path.name for path in folder.glob("*") if notebook_path(folder, path.name).exists()
    )
    if not names:
        raise ValueError(f"There are no assignments in {folder}/. Run this in the course's folder.")
    return names


def find_assignment(folder: Path, start: str) -> str:
    """The full name for "01" or "1"."""
    known = assignment_names(folder)
    names = [start] if start in known else [n for n in known if n.startswith(start.zfill(2))]
    if len(names) != 1:
        raise ValueError(f"The assignment {start!r} should be one of {', '.join(known)}.")
    return names[0]


def read_assignment(folder: Path, name: str) -> Assignment:
    cells = [cell for cell in read_cells(notebook_path(folder, name)) if source(cell).strip()]
    return _laid_out(name, cells, (folder / name).resolve())


def _laid_out(name: str, cells: list[Cell], folder: Path) -> Assignment:
    tasks: list[Task] = []
    start = None
    for i, cell in enumerate(cells):
        if cell["cell_type"] == "markdown" and HEADING.search(source(cell)):
            if start is not None:
                break
            start = i
        elif cell["cell_type"] == "code" and (check := CHECK.match(source(cell))):
            if start is None or cells[i - 1]["cell_type"] != "code":
                raise ValueError(
                    f'In {name}, {check[0]} needs a heading such as "## 1. Title (2 points)" '
                    "before it, and its answer cell directly above it."
                )
            tasks.append(_task(check[1], cells, start, i - 1))
            start = None
    if start is not None:
        title = HEADING.findall(source(cells[start]))[0][0]
        raise ValueError(f'In {name}, the task "{title}" needs a cell with check("its_name").')
    if len({task.name for task in tasks}) < len(tasks):
        raise ValueError(f"In {name}, two tasks have the same name.")
    return Assignment(name, cells, tasks, folder)


def _task(name: str, cells: list[Cell], start: int, position: int) -> Task:
    title, points = HEADING.findall(source(cells[start]))[0]
    starter = without_solutions(source(cells[position]))
    kind: Kind = "value"
    if re.search(rf"^def {name}\b", starter, re.MULTILINE):
        kind = "coding"
    elif re.search(rf'^{name} = r?"""', starter, re.MULTILINE):
        kind = "written"
    needs = tuple(NEEDS.findall("\n".join(map(source, cells[start:position]))))
    return Task(name, title, json.loads(points), position, start, kind, needs)


def _heading(task: Task, number: int, points: float) -> str:
    title = re.sub(r"^\d+\. ", f"{number}. ", task.title).replace("\\", r"\\")
    return f"## {title} ({counted(points, 'point')})"


def counted(number: float, thing: str) -> str:
    return f"{number:g} {thing}{'s' * (number != 1)}"


def _edited(cell: Cell, pattern: re.Pattern[str], replacement: str) -> Cell:
    return cell | {"source": pattern.sub(replacement, source(cell), count=1)}
