"""Watches generators run, to learn which lines made each step and what values they left."""

import ast
import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, is_dataclass
from functools import lru_cache
from numbers import Real
from pathlib import Path
from textwrap import dedent
from types import CodeType, FrameType
from typing import Any, Self

import numpy as np
from scipy.sparse import issparse

MOST_ITEMS = 8  # of a list or an array, beside a line
VIZ = str(Path(__file__).parent)


@dataclass(frozen=True)
class Source:
    """A function's lines by their numbers in the file, without its docstring."""

    lines: Mapping[int, str]
    assigned: Mapping[int, list[str]]  # the names that each line gives a value


@dataclass(frozen=True, eq=False)
class Pause:
    """A generator that stands at `line`, after running the lines `ran` since its last step."""

    source: Source
    code: CodeType
    line: int = 0
    ran: frozenset[int] = frozenset()
    values: Mapping[int, str] = field(default_factory=dict)  # by line


class Stack(tuple[Pause, ...]):
    """The generator that made a step, then those that passed it on."""


class Tracer:
    """Inside `with`, notes where each step comes from. `check` is called at every line."""

    def __init__(self, check: Callable[..., Any] | None = None) -> None:
        self.latest = self.failed = Stack()
        self._check = check
        self._stacks: dict[int, tuple[object, Stack]] = {}  # holding a step keeps its id its own
        self._inner: dict[CodeType, Any] = {}  # watchers of functions defined in a generator
        self._passing: tuple[object, FrameType | None] = (None, None)

    def __enter__(self) -> Self:
        self._earlier = sys.gettrace()
        sys.settrace(self._entering)
        return self

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._earlier)

    def origin(self, step: object) -> Stack:
        """Where a step came from. One that another tracer saw is given as its stack."""
        return step if isinstance(step, Stack) else self._stacks.get(id(step), (None, Stack()))[1]

    def _entering(self, frame: FrameType, *_: Any) -> Any:
        code = frame.f_code
        if not code.co_flags & inspect.CO_GENERATOR or code.co_name == "<genexpr>":
            return self._inner.get(code, self._check)
        if code.co_filename.startswith(VIZ):
            return self._check
        return frame.f_trace or self._watcher(code)  # a generator that resumes has its watcher

    def _watcher(self, code: CodeType) -> Any:
        ran: dict[int, None] = {}  # the lines, in the order in which they last ran
        places: dict[str, int] = {}  # for each name, the line that last assigned it

        def note(frame: FrameType, event: str, _: Any) -> Any:
            if self._check:
                self._check()
            if event == "line":
                ran.pop(frame.f_lineno, None)
                ran[frame.f_lineno] = None
            return note

        def watch(frame: FrameType, event: str, value: Any) -> Any:
            note(frame, event, value)
            if event == "exception":
                self.failed = Stack([_pause(frame, list(ran), places)])
            elif event == "return" and value is None:
                self._passing = (None, None)
            elif event == "return":
                self._yielded(frame, value, _pause(frame, list(ran), places))
                ran.clear()
            return watch

        self._inner |= {inner: note for inner in code.co_consts if isinstance(inner, CodeType)}
        return watch

    def _yielded(self, frame: FrameType, step: object, pause: Pause) -> None:
        inner, receiver = self._passing
        is_record = is_dataclass(step) or hasattr(step, "_fields")
        amended = is_record and type(step) is type(inner)
        passed_on = receiver is frame and (step is inner or amended)
        self.latest = Stack([*self.latest, pause] if passed_on else [pause])
        self._passing = (step, frame.f_back)
        known = self.origin(step)
        if is_record and (not known or known[0] is self.latest[0]):
            self._stacks[id(step)] = (step, self.latest)


def _pause(frame: FrameType, ran: list[int], places: dict[str, int]) -> Pause:
    source, own = source_of(frame.f_code, frame.f_code.co_filename), frame.f_locals
    if not places:
        parameters = inspect.getargs(frame.f_code).args
        for line, names in reversed(list(source.assigned.items())):
            places |= {name: line for name in names if name in parameters}
    for line in ran:
        places |= dict.fromkeys(source.assigned.get(line, ()), line)
    told: dict[int, list[str]] = {}
    for name, line in places.items():
        if not name.startswith("_") and (words := brief(own.get(name))):
            told.setdefault(line, []).append(f"{name} = {words}")
    values = {line: ",  ".join(each) for line, each in told.items()}
    return Pause(source, frame.f_code, frame.f_lineno, frozenset(ran), values)


@lru_cache(maxsize=256)
def source_of(code: CodeType, file: str) -> Source:
    """`file` tells apart the cells of a notebook whose code differs only in its comments."""
    try:
        lines, first = inspect.getsourcelines(code)
        text = dedent("".join(lines))
        function = ast.increment_lineno(ast.parse(text), first - 1).body[0]
    except (OSError, SyntaxError):
        return Source({0: f"# Python has not kept the source of {code.co_name}."}, {})
    shown = dict(enumerate(text.splitlines(), first))
    if isinstance(function, ast.FunctionDef) and ast.get_docstring(function):
        words = function.body[0]
        for line in range(words.lineno, (words.end_lineno or words.lineno) + 1):
            del shown[line]
    assigned: dict[int, list[str]] = {}
    for line, _, name in sorted(
        each for part in ast.iter_child_nodes(function) for each in _targets(part)
    ):
        assigned.setdefault(line, []).append(name)
    return Source(shown, assigned)


def _targets(node: ast.AST) -> Iterator[tuple[int, int, str]]:
    """The line, column and name of each parameter, and of each variable that is written to."""
    match node:
        case ast.comprehension() | ast.Lambda() | ast.FunctionDef():  # their names are their own
            return
        case (
            ast.arg(arg=name)
            | ast.Name(id=name, ctx=ast.Store())
            | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
        ):
            yield node.lineno, node.col_offset, name
    for child in ast.iter_child_nodes(node):
        yield from _targets(child)


def brief(value: Any, depth: int = 0) -> str:
    """A value in a few characters, or none if it is not made of numbers and words."""
    if isinstance(value, bool | np.bool_ | int | np.integer):
        return str(value)
    if isinstance(value, Real):
        return f"{value:.0f}" if 999 < abs(float(value)) < 1e9 else f"{float(value) + 0.0:.3g}"
    if isinstance(value, str):
        return repr(value if len(value) <= 20 else value[:19] + "…")
    if (issparse(value) or isinstance(value, np.ndarray)) and value.ndim > 1:
        large = issparse(value) or value.size > MOST_ITEMS
        return "×".join(map(str, value.shape)) + " matrix" if large else brief(value.tolist())
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return brief(value.item(), depth)
    if not isinstance(value, np.ndarray | list | tuple) or depth > 1:
        return ""
    long = len(value) > MOST_ITEMS
    items = [brief(item, depth + 1) for item in value[: 4 if long else None]]
    listed = ", ".join(items + [f"… {len(value):,} in all"] * long)
    return "" if not all(items) else f"({listed})" if isinstance(value, tuple) else f"[{listed}]"
