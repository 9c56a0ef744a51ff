"""Runs a student's generator, and keeps whatever steps it gave before it failed or was cut off."""

import reprlib
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from inspect import signature
from itertools import tee
from pathlib import Path
from time import monotonic
from traceback import extract_tb
from types import FunctionType
from typing import Any, NamedTuple, Self

import numpy as np

from ..core.arrays import Labels, Matrix
from .tracing import Stack, Tracer

MOST_STEPS, MOST_SECONDS = 500, 10.0
LIBRARY = Path(__file__).parents[1]
NO_YIELD = "write `yield labels` after each step, instead of returning a result"


class OutOfTime(BaseException):
    """Not an Exception, so that the student's `except Exception` lets it through."""


class OwnStep(NamedTuple):
    labels: Labels
    centres: Matrix | None = None
    origin: object = None  # what leads to the lines that made it: see `Tracer.origin`


class Trouble(NamedTuple):
    """Why a run ended early, and where."""

    words: str
    origin: Stack | None = None


@dataclass
class OwnCode:
    """A function of X that yields labels or (labels, centres). Its defaults are its parameters."""

    function: Callable[..., Iterable[Any]]
    title: str
    settings: dict[str, Any]

    @classmethod
    def of(cls, code: Any) -> Self:
        title = getattr(getattr(code, "func", code), "__name__", "").strip("<>") or "your code"
        if isinstance(code, Iterator):
            # It can run only once, and a player may ask for it again.
            replay = tee(map(deepcopy, code), 1)[0]
            return cls(lambda X: replay.__copy__(), title, {})  # type: ignore[attr-defined]
        optional = [p for p in signature(code).parameters.values() if p.default is not p.empty]
        return cls(with_present_variables(code), title, {p.name: p.default for p in optional})

    def get_params(self) -> dict[str, Any]:
        return self.settings

    def set_params(self, **values: Any) -> Self:
        self.settings = self.settings | values
        return self

    def run(self, X: Matrix) -> tuple[list[OwnStep], Trouble | None]:
        steps: list[OwnStep] = []
        names: dict[Any, int] = {}
        most = MOST_STEPS + len(X)  # room for a merge or a visit for each object
        tracer, endless = Tracer(_time_limit(MOST_SECONDS)), "does your loop ever end?"
        try:
            with tracer:
                values = self.function(X.copy(), **deepcopy(self.settings))
                if not isinstance(values, Iterator):
                    raise TypeError(NO_YIELD)
                for value in values:
                    if len(steps) == most:
                        return steps, Trouble(f"Cut off after {most:,} steps: {endless}")
                    tracer.failed = tracer.latest  # the place to blame if this is no proper step
                    steps.append(OwnStep(*_as_step(value, X, names), tracer.latest))
        except OutOfTime:
            return steps, Trouble(f"Cut off after {MOST_SECONDS:g} seconds: {endless}")
        except Exception as error:
            return steps, Trouble(explained(error, f"Step {len(steps) + 1}"), tracer.failed)
        return steps, None if steps else Trouble("Your code ended without yielding a step.")


def _as_step(value: Any, X: Matrix, names: dict[Any, int]) -> tuple[Labels, Matrix | None]:
    """A copy, since students often change one array in place. `names` numbers text labels."""
    centres = getattr(value, "centres", None)
    if isinstance(value, tuple | list) and value and np.ndim(value[0]) > 0:
        if len(value) != 2 or np.ndim(value[0]) > 1:
            raise ValueError("yield labels, or (labels, centres) in that order, and nothing more")
        value, centres = value
    labels = _as_labels(getattr(value, "labels", value), len(X), names)
    return labels, as_centres(centres, X.shape[1])


def _as_labels(value: Any, n: int, names: dict[Any, int]) -> Labels:
    labels = np.array(value)
    if labels.shape != (n,):
        given = f"shape {labels.shape}" if labels.ndim else reprlib.repr(value)
        raise ValueError(f"yield one label for each of {n} objects, not {given}")
    if labels.dtype.kind not in "biuf":
        outside = {None, -1, "-1"}  # among text, NumPy turns -1 into text
        for name in sorted(set(labels) - outside - set(names), key=str):
            names[name] = len(names)
        labels = np.array([names.get(name, -1) for name in labels])
    if not (np.isfinite(labels).all() and np.all(labels == np.rint(labels))):
        raise ValueError("a label is a whole number, or -1 for an object in no cluster")
    return labels.astype(np.intp).clip(min=-1)


def as_centres(value: Any, columns: int) -> Matrix | None:
    if value is None or np.size(value) == 0:
        return None
    centres = np.array(value, dtype=float)
    if centres.shape == (columns,):
        centres = centres[None]
    if centres.shape[1:] != (columns,) and not (centres.ndim == columns == 1):
        raise ValueError(f"centres need shape (k, {columns}), not {centres.shape}")
    if not np.isfinite(centres).all():
        raise ValueError("a centre is not a finite number; did you average an empty cluster?")
    return centres.reshape(-1, columns)


def explained(error: Exception, what: str) -> str:
    """The error, with the place in the user's own code."""
    frames = extract_tb(error.__traceback__)
    own = [frame for frame in frames if LIBRARY not in Path(frame.filename).parents]
    where = f", at line {own[0].lineno} of {own[0].name}" if own else ""
    return f"{what} failed{where}. {type(error).__name__}: {str(error)[:300]}"


def _time_limit(seconds: float) -> Callable[..., Any]:
    """Stops even a loop that never yields. Unlike an alarm, tracing works in any thread."""
    deadline = monotonic() + seconds

    def check(*_: Any) -> Any:
        if monotonic() > deadline:
            raise OutOfTime
        return check

    return check


def with_present_variables(function: Any) -> Any:
    """A copy for which the global variables stay as they are now, also in the user's helpers.

    A control reruns the function later, when the notebook has given those names other values.
    """
    if not isinstance(function, FunctionType):
        return function
    variables = dict(function.__globals__)

    def copied(own: FunctionType) -> FunctionType:
        copy = FunctionType(
            own.__code__, variables, own.__name__, own.__defaults__, own.__closure__
        )
        copy.__kwdefaults__ = own.__kwdefaults__
        vars(copy).update(vars(own))
        return copy

    for name, value in variables.items():
        if isinstance(value, FunctionType) and value.__globals__ is function.__globals__:
            variables[name] = copied(value)
    return copied(function)
