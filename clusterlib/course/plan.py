"""course.toml: which lessons, sections and tasks a course has."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .assignment import Assignment, notebook_path, read_assignment
from .materials import lessons
from .sections import outline, read_cells, split_at_sections

FILE = "course.toml"
TITLE = "Clustering, step by step"
SETTINGS = {"title": str, "year": int, "address": str, "hub": str, "lessons": dict, "tasks": dict}


@dataclass(frozen=True)
class Plan:
    folder: Path
    title: str = TITLE
    year: int | None = None  # with a student's id, it draws that student's numbers
    address: str = ""  # where the handout is published
    hub: str = ""
    lessons: dict[str, Any] | None = None  # for each a list of sections, or "all"
    tasks: dict[str, Any] = field(default_factory=dict)  # for each assignment {task: points}

    def lesson_names(self) -> list[str]:
        if self.lessons is None:
            return [path.stem for path in lessons(self.folder / "notebooks")]
        self._check_present(map(self.lesson_path, self.lessons))
        return list(self.lessons)

    def lesson_path(self, name: str) -> Path:
        return self.folder / "notebooks" / f"{name}.ipynb"

    def all_sections(self, lesson: str) -> list[str]:
        return list(outline(split_at_sections(read_cells(self.lesson_path(lesson)))).sections)

    def sections(self, lesson: str) -> list[str]:
        """The titles that are taught, in order."""
        known = self.all_sections(lesson)
        chosen = "all" if self.lessons is None else self.lessons.get(lesson, [])
        if chosen == "all":
            return known
        if unknown := [title for title in chosen if title not in known]:
            raise ValueError(f"{FILE}: {lesson} has no section {unknown[0]!r}. It has {known}.")
        return list(dict.fromkeys(chosen))

    def assignment_names(self) -> list[str]:
        """Those under [tasks], unless their lesson is left out."""
        self._check_present(notebook_path(self.folder / "solutions", name) for name in self.tasks)
        taught = self.lesson_names()
        return [
            name for name in self.tasks if name in taught or not self.lesson_path(name).exists()
        ]

    def assignment(self, name: str) -> Assignment:
        """The solutions with this course's tasks, points and year. No task is on a cut section."""
        whole = read_assignment(self.folder / "solutions", name)
        listed = self.tasks.get(name, "all")
        points = {} if listed == "all" else listed
        known = [task.name for task in whole.tasks]
        if unknown := [task for task in points if task not in known]:
            raise ValueError(f"{FILE}: {name} has no task {unknown[0]}. It has {', '.join(known)}.")
        return whole.chosen(set(known) - set(self.left_out(name)), points, self.year)

    def left_out(self, name: str) -> dict[str, str]:
        """The tasks of an assignment that the course does without, and why."""
        reasons, listed = {}, self.tasks.get(name, "all")
        may_be_cut = self.lessons is not None and self.lesson_path(name).exists()
        known, taught = (self.all_sections(name), self.sections(name)) if may_be_cut else ([], [])
        for task in read_assignment(self.folder / "solutions", name).tasks:
            lacking = [title for title in task.needs if may_be_cut and title not in taught]
            if listed != "all" and task.name not in listed:
                reasons[task.name] = f"is not in {FILE}"
            elif unknown := [title for title in lacking if title not in known]:
                raise ValueError(
                    f"The task {task.name} needs the section {unknown[0]!r}, but {name} has only "
                    f"{known}. Correct its `needs` line in solutions/, or take it out of {FILE}."
                )
            elif lacking:
                reasons[task.name] = f"needs the section “{lacking[0]}”"
        return reasons

    def skipped(self, lesson: str) -> list[str]:
        taught = self.sections(lesson)
        return [title for title in self.all_sections(lesson) if title not in taught]

    def _check_present(self, notebooks: Iterable[Path]) -> None:
        for path in notebooks:
            if not path.exists():
                raise ValueError(f"{FILE} names {path.stem}, but {path} is missing.")


def read_plan(folder: Path) -> Plan:
    """A folder without a course.toml is the whole course, as it comes."""
    if not (folder / FILE).exists():
        return Plan(folder)
    try:
        settings = tomllib.loads((folder / FILE).read_text(encoding="utf-8-sig"))
        _check(settings)
    except ValueError as error:
        raise ValueError(f"{FILE}: {error}") from None
    return Plan(folder, **settings)


def _check(settings: dict[str, Any]) -> None:
    for name, value in settings.items():
        if name not in SETTINGS:
            raise ValueError(f"there is no setting {name!r}. There are {', '.join(SETTINGS)}.")
        if type(value) is not SETTINGS[name]:
            kinds = {str: "text in quotes", int: "a whole number", dict: f"a table, [{name}]"}
            raise ValueError(f"{name} must be {kinds[SETTINGS[name]]}.")
    for name in ("address", "hub"):
        if settings.get(name) and not re.fullmatch(r"https?://[^\s\"\\]+", settings[name]):
            raise ValueError(f"{name} must be a web address that starts with https://.")
    for name in [*settings.get("lessons", ()), *settings.get("tasks", ())]:
        if re.search(r"[/\\]|^\.|\.ipynb$", name):
            raise ValueError(f"{name} must be a notebook's plain name, with no folder or .ipynb.")
    for lesson, sections in settings.get("lessons", {}).items():
        if sections != "all" and not isinstance(sections, list):
            raise ValueError(f'{lesson} under [lessons] must be "all" or a list of sections.')
    for assignment, tasks in settings.get("tasks", {}).items():
        points: list[Any] = list(tasks.values()) if isinstance(tasks, dict) else [None]
        are_points = all(type(n) in (int, float) and 0.01 <= n <= 10_000 for n in points)
        if tasks != "all" and not are_points:
            raise ValueError(
                f'{assignment} must be "all", or give each task 0.01 to 10,000 points.'
            )
