"""The student's side of a check: finds an answer among their variables, and calls it.

Replies are JSON, so that in grading this side can live in a process of its own.
"""

import inspect
import sys
import traceback
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import redirect_stderr, suppress
from copy import deepcopy
from typing import Any, Protocol, TypeAlias

import numpy as np

from .plain import NotData, encode
from .sealed import fingerprint
from .watching import library_calls

Reply: TypeAlias = dict[str, Any]  # one of "value", "function", "blank" and "problem"


class Answers(Protocol):
    def look(self, name: str) -> Reply: ...

    def call(self, name: str, args: tuple, ban: Sequence[str], allow: Sequence[str]) -> Reply: ...


class Workspace:
    def __init__(self, variables: Mapping[str, Any]) -> None:
        self.variables = variables

    def look(self, name: str) -> Reply:
        if name not in self.variables:
            return {"blank": f"Nothing is called {name} yet: run the cell above."}
        answer = self.variables[name]
        if callable(answer):
            with suppress(OSError, TypeError):
                return {"function": fingerprint(inspect.getsource(answer))}
            return {"function": ""}
        try:
            return {"value": encode(answer)}
        except NotData as error:
            return {"problem": f"Your answer {error}"}

    def call(self, name: str, args: tuple, ban: Sequence[str], allow: Sequence[str]) -> Reply:
        before, args = args, deepcopy(args)
        try:
            # nbgrader gives no points to a cell that writes to stderr, even just a warning.
            with (
                warnings.catch_warnings(action="ignore"),
                np.errstate(all="ignore"),
                redirect_stderr(sys.stdout),
                library_calls(ban, allow) as borrowed,
            ):
                result = self.variables[name](*args)
                value = encode(_steps(result) if inspect.isgenerator(result) else result)
        except NotImplementedError:
            return {"blank": ""}
        except NotData as error:
            return {"problem": f"Your result {error}"}
        except (Exception, SystemExit) as error:
            return {"problem": f"Your function stopped with {describe(error)}"}
        if borrowed:
            return {"problem": f"Your function calls {borrowed[0]}. Write this part yourself."}
        if value is None:
            return {"problem": "Your function gave back nothing. Is a return statement missing?"}
        for place, (old, new) in enumerate(zip(before, args, strict=True), 1):
            if not _is_unchanged(old, new):
                return {"problem": f"Your function changes its argument {place}. Work on a copy."}
        return {"value": value}


def _steps(generator: Iterator[Any]) -> Iterator[Any]:
    """Whoever keeps the steps, as a player does, needs their arrays to stay as they were."""
    arrays, copies = [], []
    for step in generator:
        for part in step if isinstance(step, tuple | list) else [step]:
            if isinstance(part, np.ndarray):
                arrays.append(part)
                copies.append(part.copy())
        yield step
    if not _is_unchanged(copies, arrays):
        raise NotData(
            "holds an array that changes after it was yielded. Yield a new one each time."
        )


def _is_unchanged(old: Any, new: Any) -> bool:
    if isinstance(old, np.ndarray):
        if old.dtype == object:
            return _is_unchanged(old.tolist(), np.asarray(new).tolist())
        return old.shape == np.shape(new) and old.tobytes() == np.asarray(new).tobytes()
    if hasattr(old, "iloc"):
        return old.equals(new)
    if isinstance(old, dict):
        return list(old) == list(new) and _is_unchanged([*old.values()], [*new.values()])
    if isinstance(old, list | tuple):
        is_like = isinstance(new, type(old)) and len(old) == len(new)
        return is_like and all(map(_is_unchanged, old, new))
    return old is new or not isinstance(old, int | float | str | set) or bool(np.all(old == new))


def describe(error: BaseException) -> str:
    """The error, and the line of the student's own code that led to it."""
    frames = list(traceback.walk_tb(error.__traceback__))
    own = [pair for pair in frames if pair[0].f_globals.get("__name__") == "__main__"]
    line = traceback.StackSummary.extract(iter(own))[-1].line if own else None
    kind, cause = type(error).__name__, str(error)
    if isinstance(error, SyntaxError):
        kind, cause, line = "SyntaxError", error.msg, (error.text or "").strip()
    text = f"{kind}: {cause}".removesuffix(": ")[:500]
    return f"{text} (in the line: {line})" if line else text
