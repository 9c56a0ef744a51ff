"""The `check` of an exercise notebook."""

import json
import os
import sys
from copy import deepcopy
from functools import cached_property
from pathlib import Path

from ..assignment import KEYS, STUDENT_ID, Variant, read_assignment
from ..materials import shipped
from .inputs import Arguments
from .kinds import OwnNumbers
from .marker import Marker
from .suite import NO_ID, Suite, read_checks
from .verdict import Verdict, Wrong
from .workspace import Workspace


class Checker:
    """`check("name")` says how the answer in the variable `name` is doing.

    With a `year`, the variable `student_id` decides the student's own numbers.
    """

    def __init__(self, assignment: str, *, year: int | str | None = None) -> None:
        self.assignment, self.year = assignment, year
        self._variables = sys._getframe(1).f_globals
        self._here = Path.cwd()

    def __call__(self, name: str) -> float | None:
        from IPython.display import display

        verdict = self.verdict(name)
        display(verdict)
        if verdict.picture is not None:
            display(verdict.picture)
        if "NBGRADER_EXECUTION" not in os.environ or verdict.status == "right":
            return None
        # nbgrader reads an error as no points, and a cell's result as partial credit.
        key = self._suite.keys[name]
        if verdict.share == 0 and key["kind"] != "written":
            raise Wrong(repr(verdict))
        return round(verdict.share * key["points"], 2) or None

    def verdict(self, name: str) -> Verdict:
        return self._suite.verdict(name, Workspace(self._variables), self._variant)

    def show(self, name: str) -> None:
        """Shows the student's own numbers for a task."""
        from IPython.display import Markdown, display

        if self._variant and not self._variant.student:
            display(Markdown(f"**{NO_ID} Then run this cell again.**"))
            return
        question = self._own(name).asked(name, self._variant)
        if self._variant:  # shows when the numbers on the screen are those of an earlier id
            print(f"For the id {self._variant.student}:")
        display(Markdown(question.statement))
        if question.picture:
            display(question.picture())

    def numbers(self, name: str) -> Arguments:
        """What `show` shows, as values."""
        if self._variant and not self._variant.student:
            raise ValueError(NO_ID)
        return deepcopy(self._own(name).numbers(name, self._variant))

    def _own(self, name: str) -> OwnNumbers:
        check = self._suite.checks.get(name)
        if not isinstance(check, OwnNumbers):
            raise ValueError(f"The task {name!r} has no numbers of your own.")
        return check

    @property
    def _variant(self) -> Variant | None:
        return None if self.year is None else Variant.of(self._variables.get(STUDENT_ID), self.year)

    @cached_property
    def _suite(self) -> Suite:
        name, here = self.assignment, self._here
        if here.parts[-2:] == ("solutions", name):  # its author need not release it first
            return Marker(read_assignment(here.parent, name)).visible
        released = Path("exercises", name)
        for folder in (here, here / name, here / released, shipped() / released):
            keys = json.loads((folder / KEYS).read_bytes()) if (folder / KEYS).exists() else {}
            if keys.get("assignment") == name:
                return Suite(read_checks(folder), keys["tasks"])
        raise FileNotFoundError(
            f"The checks of {name} are not in {here}. Keep the notebook in one folder with the "
            f"files that came with it, such as {KEYS}."
        )
