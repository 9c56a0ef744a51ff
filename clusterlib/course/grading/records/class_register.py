"""The class as an output folder knows it. Downloads and corrections only ever add to it."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

from ....files.writing import write_whole
from ...assignment import variant_in
from ..downloads.layouts import Owner
from ..downloads.submissions import Submission
from ..marking.results import digest

FORMAT = 2
BY_HAND = "by hand"  # the layout of a row that the lecturer added to marks.csv
GRADEBOOK_ID = "gradebook id"

Row: TypeAlias = dict[str, str]  # by column of marks.csv


@dataclass(frozen=True)
class Correction:
    text: str
    basis: str = ""  # stands for what it replaced, so that a change underneath is noticed


@dataclass(frozen=True)
class RowVersion:
    """A student's row in marks.csv at one time."""

    cells: Row
    bases: Row = field(default_factory=dict)  # for a correction of each cell


@dataclass(eq=False)
class Student:
    submission: Submission
    corrections: dict[str, Correction] = field(default_factory=dict)  # by column of marks.csv
    versions: list[RowVersion] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)  # digests of their earlier submissions
    former_keys: list[str] = field(default_factory=list)  # such as an anonymous one
    review: list[str] = field(default_factory=list)
    old_page: str = ""  # from a folder in format 1, until a download brings their notebook
    old_total: float | None = None
    edited_page: str = ""  # an old page that the lecturer changed, and which therefore stays

    @property
    def owner(self) -> Owner:
        return self.submission.owner

    def typed(self, column: str) -> str:
        return self.corrections[column].text if column in self.corrections else ""


@dataclass
class ClassRegister:
    assignment: str
    students: list[Student] = field(default_factory=list)
    written_files: list[str] = field(default_factory=list)  # digests of those that were taken in
    own_columns: list[str] = field(default_factory=list)  # that the lecturer added to marks.csv
    old_files: dict[str, str] = field(default_factory=dict)  # digests of a format 1 folder's pages
    accepted_changes: list[str] = field(default_factory=list)  # to tasks that were handed out
    options: dict[str, Any] = field(default_factory=dict)  # that hold for later runs too

    @property
    def layout(self) -> str:
        """The platform of the downloads so far, if any."""
        layouts = {student.owner.layout for student in self.students} - {"plain", BY_HAND}
        return min(layouts, default="")

    def add(self, submission: Submission) -> None:
        layout = submission.owner.layout
        if layout != "plain" and self.layout not in ("", layout):
            raise ValueError(
                f"This download is from {layout.title()}, but --out holds one from "
                f"{self.layout.title()}, so students could appear twice. Choose another folder."
            )
        same = (s for s in self.students if s.owner.key == submission.owner.key)
        renamed = (s for s in self.students if _is_renamed(s, submission))
        student = next(same, None) or next(renamed, None)
        if student is None:
            self.students.append(Student(submission))
        elif layout == "plain" and (other := _other_id(student.submission, submission)):
            # Two students may well give their files the same name.
            name = f"{submission.owner.name} {other}"
            student.review.append(f"A file of the same name had another student id. See {name}.")
            self.add(replace(submission, owner=Owner(layout, name, prefix=name)))
        else:
            _update(student, submission)
        self.students.sort(key=lambda each: (each.owner.name.casefold(), each.owner.id))

    def add_by_hand(self, row: Row, name: str) -> Student:
        """For a row that the lecturer added to marks.csv."""
        empty = RowVersion({"student": row["student"], "id": row["id"]})
        self.students.append(Student(Submission(Owner(BY_HAND, name, row["id"])), versions=[empty]))
        return self.students[-1]

    def save(self, out: Path) -> None:
        write_whole(
            out / "state/run.json", json.dumps({"format": FORMAT} | asdict(self)), parents=True
        )


def _is_renamed(student: Student, submission: Submission) -> bool:
    """Whether a student whom the register knows under another key has handed this in."""
    old, new = student.owner, submission.owner
    if student.old_page:  # format 1 named a student after the start of their file's name
        ends = ("_",) if old.id else (".", "/")
        starts = tuple(old.prefix + end for end in ends)
        return any(f"{name}/".startswith(starts) for name in submission.saved)
    if old.layout == BY_HAND:
        return bool(old.id) and (old.name, old.id) == (new.name, new.id)
    # After anonymous marking, Canvas shows the same file under its owner's name.
    is_unveiled = old.id.startswith("anon_") != new.id.startswith("anon_")
    return old.layout == new.layout == "canvas" and is_unveiled and old.attempt == new.attempt


def _update(student: Student, new: Submission) -> None:
    old = student.submission
    if old.owner.layout == new.owner.layout == "blackboard" and new.owner.name == new.owner.id:
        new.owner = replace(new.owner, name=old.owner.name, id=old.owner.id)  # it had no receipt
    if old.notebooks and _code(old) != _code(new):
        if reason := _why_not(student, new):
            if _code(new) not in student.replaced:
                student.review.append(f"Another download was passed over, since {reason}.")
            return
        student.review = []
        if _code(new) in student.replaced:
            student.review.append("The last download brought back an earlier notebook.")
        if old.owner.name != new.owner.name:
            student.review.append(f"This replaced a notebook of {old.owner.label}.")
        student.replaced.append(_code(old))
    if old.owner.key != new.owner.key:
        student.former_keys.append(old.owner.key)
    student.submission, student.old_page = new, ""


def _why_not(student: Student, new: Submission) -> str:
    """Empty if this is the student's latest work. Downloads may be graded in any order."""
    old = student.submission
    if not new.notebooks:
        return "it holds no notebook"
    before, after = old.owner.attempt, new.owner.attempt
    if not before or not after or before == after:
        before, after = max(old.saved.values()), max(new.saved.values())
    is_older = after < before or (after == before and _code(new) in student.replaced)
    return "its notebook is older" if is_older else ""


def _other_id(old: Submission, new: Submission) -> str:
    """The new notebook's student id, if the old one had a different one."""
    before, after = (
        variant_in(cell.code for notebook in each.notebooks for cell in notebook.cells)
        for each in (old, new)
    )
    return after.student if before and after and before.student not in ("", after.student) else ""


def _code(submission: Submission) -> str:
    return digest([(notebook.cells, notebook.prose) for notebook in submission.notebooks])
