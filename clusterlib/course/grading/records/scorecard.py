"""Where a student stands: the automatic result, with the lecturer's marks laid over it."""

from dataclasses import dataclass, field

from ...assignment import Assignment
from ..marking.results import Result
from .class_register import BY_HAND, Student
from .csv_file import number_in


@dataclass
class Scorecard:
    student: Student
    result: Result
    points: dict[str, float | None] = field(default_factory=dict)
    total: float | None = None  # None as long as any of it is unknown
    out_of: float = 0
    flags: list[str] = field(default_factory=list)  # also those that the lecturer has cleared
    bases: dict[str, str] = field(default_factory=dict)
    worked: dict[str, str] = field(default_factory=dict)  # solutions to show them, by task

    @property
    def waiting(self) -> list[str]:
        """The written answers that the lecturer has yet to mark."""
        tasks = self.result.tasks.items()
        return [n for n, task in tasks if task.status == "written" and self.points[n] is None]

    @property
    def review(self) -> list[str]:
        """A flag stays until the lecturer deletes it from marks.csv."""
        edit = self.student.corrections.get("review")
        return [f for f in self.flags if not edit or f not in edit.basis or f in edit.text]

    def is_corrected(self, task: str) -> bool:
        automatic = self.result.tasks[task]
        return automatic.status != "written" and self.points[task] != automatic.points


def scorecard_of(
    student: Student, result: Result, assignment: Assignment, flags: list[str]
) -> Scorecard:
    flags = list(dict.fromkeys([*result.review, *student.review, *flags]))
    card = Scorecard(student, result, flags=flags)
    most = {name: task.out_of for name, task in result.tasks.items()}
    most = most or {task.name: task.points for task in assignment.tasks}
    card.out_of = sum(most.values())
    for name in most:
        task = result.tasks.get(name)
        card.bases[name] = task.basis if task else ""
        automatic = None if task is None or task.status == "written" else task.points
        card.points[name] = _corrected(card, name, automatic, most[name])
    known = [points for points in card.points.values() if points is not None]
    total = round(sum(known), 2) if len(known) == len(most) else None
    card.bases["total"] = points_as_text(round(sum(known), 2))
    card.total = _corrected(card, "total", total, card.out_of)
    if student.old_total is not None and result.tasks and not student.replaced:
        now = round(sum(task.points for task in result.tasks.values()), 2)
        if now != student.old_total:
            card.flags.append(f"Version 0.1.0 gave {student.old_total:g} points, now {now:g}.")
    card.bases |= {"review": " ".join(card.flags), "notes": " ".join(result.notes)}
    return card


def points_as_text(points: float | None) -> str:
    return "" if points is None else f"{round(points, 2):g}"


def _corrected(card: Scorecard, column: str, automatic: float | None, most: float) -> float | None:
    correction = card.student.corrections.get(column)
    if correction is None:
        return automatic
    points, yours = number_in(correction.text), f'Your "{correction.text}" for {column}'
    if points is None:
        card.flags.append(f"{yours} is not a number, so there is no total.")
    elif not 0 <= points <= most:
        card.flags.append(f"{yours} is not between 0 and {most:g}.")
    is_changed = correction.basis != card.bases[column] and points != automatic
    if is_changed and card.student.owner.layout != BY_HAND:
        now = "" if automatic is None else f" It would now be {automatic:g}."
        card.flags.append(f"{yours} is kept, but what it was for has changed since.{now}")
    return points
