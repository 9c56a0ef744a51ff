"""A scene describes one step: panels of marks, a caption, and perhaps a question."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .marks import Mark
from .tracing import Pause


@dataclass(frozen=True)
class Axis:
    """From `start` (left or bottom) to `stop`. Ticks: round numbers if None, none if empty."""

    start: float
    stop: float
    label: str = ""
    ticks: Sequence[tuple[float, str]] | None = None
    whole: bool = False  # automatic ticks stay on whole numbers
    opposite: bool = False  # of a y axis: the ticks are on the right

    def __post_init__(self) -> None:
        if self.ticks is not None:  # an axis is a key in caches, so it holds no lists
            object.__setattr__(self, "ticks", tuple((float(at), text) for at, text in self.ticks))
        if self.start == self.stop:
            object.__setattr__(self, "stop", self.start + (abs(self.start) or 1))

    @classmethod
    def around(cls, values: ArrayLike, label: str = "", pad: float = 0.07) -> Self:
        """An axis that holds all the values, with some room on both sides."""
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        room = pad * (high - low) or 0.1 * abs(high) or 1.0
        return cls(low - room, high + room, label)

    @property
    def length(self) -> float:
        return abs(self.stop - self.start)

    @property
    def middle(self) -> float:
        return (self.start + self.stop) / 2

    def holding(self, values: ArrayLike) -> Self:
        """Widened, if need be, to hold these values too."""
        low, high = np.min(values), np.max(values)
        room = 0.06 * (high - low)
        return replace(self, start=min(self.start, low - room), stop=max(self.stop, high + room))

    def stretched_to(self, length: float) -> Self:
        """At least this long, around the same middle."""
        more = max(0, length - self.length) / 2
        return replace(self, start=self.start - more, stop=self.stop + more)


def frame_around(xy: ArrayLike, shape: float = 1) -> tuple[Axis, Axis]:
    """Axes without ticks that just hold these points. `shape` is their width over their height."""
    low, high, sides = np.min(xy, axis=0), np.max(xy, axis=0), np.array([shape, 1])
    reach = 0.58 * sides * (np.max((high - low) / sides) or 1)
    (left, bottom), (right, top) = (low + high) / 2 - reach, (low + high) / 2 + reach
    return Axis(left, right, ticks=()), Axis(bottom, top, ticks=())


@dataclass(frozen=True, eq=False)
class Objects:
    """Where a panel shows each object (NaN: nowhere), and what to say of one that is pointed at."""

    xy: ArrayLike
    names: Sequence[str] | None = None
    values: Mapping[str, ArrayLike] = field(default_factory=dict)
    in_rows: bool = False  # each has a row, one unit high, to itself


@dataclass(frozen=True)
class ColourBar:
    """What the shades of a panel's `Cells` stand for. Zero lies between `low` and `high`."""

    low: float
    high: float
    label: str = ""
    strength: float = 1


@dataclass(frozen=True, eq=False)
class Panel:
    """One plot. Marks are drawn in order; one that several scenes share is sent only once."""

    marks: Sequence[Mark]
    x: Axis
    y: Axis
    title: str = ""
    equal: bool = False  # one unit is equally long on both axes, so distances look true
    frame: bool = True
    share: float = 1  # its width, relative to the other panels in its row
    legend: Sequence[tuple[int, str]] = ()  # (colour, text), in a row under the title
    objects: Objects | None = None
    colour_bar: ColourBar | None = None
    height: int = 0  # the pixels that it needs, if more than usual
    note: str = ""  # what it leaves out
    unwritten: int = 0  # names that it leaves out; a note counts them with those that do not fit

    def plus(self, *marks: Mark) -> Self:
        """This panel with more marks on top."""
        return replace(self, marks=[*self.marks, *marks])

    def bare(self) -> Self:
        """Without ticks, and without the axes' labels."""
        x, y = (replace(axis, label="", ticks=()) for axis in (self.x, self.y))
        return replace(self, x=x, y=y)

    def without_ticks(self) -> Self:
        return replace(self, x=replace(self.x, ticks=()), y=replace(self.y, ticks=()))


@dataclass(frozen=True, eq=False)
class Choice:
    """One possible answer: a button called `name`, and spots to click in the first panel."""

    name: str
    xy: ArrayLike = ()


@dataclass(frozen=True)
class Verdict:
    right: bool
    why: str


@dataclass(frozen=True, eq=False)
class Question:
    """Asks for the next step. A key of `verdicts` lists picked choices, in ascending order."""

    prompt: str
    choices: Sequence[Choice]
    verdicts: Mapping[tuple[int, ...], Verdict]

    @classmethod
    def pick_one(cls, prompt: str, answers: Iterable[tuple[Choice, bool | np.bool_, str]]) -> Self:
        """An answer is a choice, whether it is right, and why."""
        choices, rights, whys = zip(*answers, strict=True)
        verdicts = map(Verdict, map(bool, rights), whys)
        return cls(prompt, choices, {(place,): each for place, each in enumerate(verdicts)})


@dataclass(frozen=True, eq=False)
class Scene:
    panels: Sequence[Panel]
    caption: str
    question: Question | None = None
    labels: ArrayLike | None = None  # the clusters at this step, to find where two runs differ
    key: bool = False  # worth a place in a handout; the last such scene is the poster
    columns: int | None = None  # panels in a row; by default all of them, up to four
    centres: ArrayLike | None = None  # in the data's own space; compared like `labels`
    step: object = None  # what the generator yielded: it leads to the lines that made this scene
    values: Mapping[str, ArrayLike] = field(default_factory=dict)  # of each object, for pointing at
    pause: Pause | None = None  # the player finds it from `step`, when it shows the code
    failed: bool = False  # a user's own code crashed here, or was cut off
    verdict: str = ""  # on a comparison of two runs; the player shows it at every step


# A function stands for a scene that is built only if it is shown: long runs are thinned.
Shot: TypeAlias = Scene | Callable[[], Scene]
