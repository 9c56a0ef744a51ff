"""Runs an assignment's solutions, also for other numbers than the original ones."""

import linecache
import pickle
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from io import StringIO
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from ..assignment import Assignment, Task
from .inputs import Arguments
from .kinds import Check, OwnNumbers
from .workspace import describe

MAGIC = re.compile(r"^[%!].*", re.MULTILINE)


@contextmanager
def inside(folder: Path) -> Iterator[None]:
    """As in a notebook there, the folder's files can be opened and its modules imported."""
    for file in folder.glob("*.py"):
        loaded = Path(getattr(sys.modules.get(file.stem), "__file__", None) or file)
        if loaded != file and loaded.parent.parent == folder.parent:  # another assignment's
            del sys.modules[file.stem]
    sys.path.insert(0, str(folder))
    try:
        with chdir(folder):
            yield
    finally:
        sys.path.remove(str(folder))


def _check_with(numbers: Callable[[str], Arguments]) -> SimpleNamespace:
    """Stands in for the notebook's `check`."""
    return SimpleNamespace(numbers=lambda name: deepcopy(numbers(name)), show=lambda name: None)


@dataclass
class Solutions:
    assignment: Assignment
    checks: dict[str, Check]
    _solved: dict[bytes, tuple[Any, str]] = field(default_factory=dict)

    @cached_property
    def variables(self) -> dict[str, dict[str, Any]]:
        """For each task, the notebook's variables as they are at its check."""
        check = _check_with(lambda name: cast(OwnNumbers, self.checks[name]).numbers(name, None))
        names = {task.position: task.name for task in self.assignment.tasks}
        answers = {each.position: self.assignment.answer(each) for each in self.assignment.tasks}
        variables, found = {"__name__": "__main__", "display": print}, {}
        for position, code in sorted((self.assignment.given_code() | answers).items()):
            variables["check"] = check
            self._run(code, position, variables)
            if position in names:
                found[names[position]] = dict(variables)
        return found

    def with_numbers(self, task: Task, numbers: Arguments) -> tuple[Any, str]:
        """The answer, and what the solution printed on the way."""
        name, case = task.name, pickle.dumps((task.name, numbers))
        if case not in self._solved:
            variables = self.variables[name] | {"check": _check_with({name: numbers}.__getitem__)}
            printed = self._run(self.assignment.answer(task), task.position, variables)
            self._solved[case] = variables[name], printed
        return self._solved[case]

    def _run(self, code: str, position: int, variables: dict[str, Any]) -> str:
        file = f"{self.assignment.name}, cell {position + 1}"
        linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
        try:
            with inside(self.assignment.folder), redirect_stdout(StringIO()) as printed:
                exec(compile(MAGIC.sub("", code), file, "exec"), variables)
        except Exception as error:
            raise ValueError(f"{file}: your own code stopped with {describe(error)}") from error
        return printed.getvalue().strip()
