"""Where a student stands: the automatic result, with the lecturer's marks laid over it."""

from ...assignment import Assignment
from ..marking.program import Program
from ..marking.results import Result
from .class_register import BY_HAND, Student
from .csv_file import number_in


class Scorecard:
    def __init__(
        self, student: Student, program: Program, result: Result, assignment: Assignment
    ) -> None:
        self.student, self.owner = student, student.owner
        self.program, self.result = program, result
        self.flags = list(dict.fromkeys(result.review + student.review))  # also the cleared ones
        self.worked: dict[str, str] = {}  # solutions to show them, by task
        self.written = [name for name, task in result.tasks.items() if task.status == "written"]
        self.points: dict[str, float | None] = {}
        self._bases: dict[str, str] = {}
        most = {name: task.out_of for name, task in result.tasks.items()}
        most = most or {task.name: task.points for task in assignment.tasks}
        self.out_of = sum(most.values())
        for name in most:
            task = result.tasks.get(name)
            self._bases[name] = task.basis if task else ""
            automatic = None if task is None or name in self.written else task.points
            self.points[name] = self._corrected(name, automatic, most[name])
        known = round(sum(filter(None, self.points.values())), 2)
        total = None if None in self.points.values() else known
        self._bases["total"] = points_as_text(known)
        self.total = self._corrected("total", total, self.out_of)
        if student.old_total is not None and result.tasks and not student.replaced:
            now = round(sum(task.points for task in result.tasks.values()), 2)
            if now != student.old_total:
                self.flags.append(f"Version 0.1.0 gave {student.old_total:g} points, now {now:g}.")

    @property
    def bases(self) -> dict[str, str]:
        """By column of marks.csv, what a correction would replace."""
        return self._bases | {"review": " ".join(self.flags), "notes": " ".join(self.result.notes)}

    @property
    def waiting(self) -> list[str]:
        """The written answers that the lecturer has yet to mark."""
        return [name for name in self.written if self.points[name] is None]

    @property
    def review(self) -> list[str]:
        """A flag stays until the lecturer deletes it from marks.csv."""
        edit = self.student.corrections.get("review")
        return [f for f in self.flags if not edit or f not in edit.basis or f in edit.text]

    def is_corrected(self, task: str) -> bool:
        return task not in self.written and self.points[task] != self.result.tasks[task].points

    def _corrected(self, column: str, automatic: float | None, most: float) -> float | None:
        if (correction := self.student.corrections.get(column)) is None:
            return automatic
        points, yours = number_in(correction.text), f'Your "{correction.text}" for {column}'
        if points is None:
            self.flags.append(f"{yours} is not a number, so there is no total.")
        elif not 0 <= points <= most:
            self.flags.append(f"{yours} is not between 0 and {most:g}.")
        is_changed = correction.basis != self._bases[column] and points != automatic
        if is_changed and self.owner.layout != BY_HAND:
            now = "" if automatic is None else f" It would now be {automatic:g}."
            self.flags.append(f"{yours} is kept, but what it was for has changed since.{now}")
        return points


def points_as_text(points: float | None) -> str:
    return "" if points is None else f"{round(points, 2):g}"
