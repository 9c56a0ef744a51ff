"""A problem: what is asked, how an answer is checked, and the worked solution."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from string import ascii_uppercase
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from IPython.display import Markdown, display
from numpy.typing import ArrayLike

from ...viz.player.player import Player
from ..checks.expect import as_array, expect
from ..checks.plain import has_blank, is_blank
from ..checks.questions import Judge
from ..checks.verdict import Verdict, Wrong, right

Block: TypeAlias = str | pd.DataFrame | Player  # text is Markdown
NAMES = np.array(list("ABCDEF"))
TWO_DECIMALS = 0.005
expect_by_hand = partial(expect, tolerance=TWO_DECIMALS, reveal=False)


class Part(NamedTuple):
    """One of the things that a problem asks for."""

    right: Any
    judge: Judge
    form: str = "..."  # how to write it


def by_hand(
    right: ArrayLike, what: str | list[str], mistakes: Mapping[str, Any], form: str = "..."
) -> Part:
    """Numbers to two decimals. With a `what` for each, they are judged one by one."""

    def judge(got: Any) -> None:
        if isinstance(what, str):
            return expect_by_hand(got, right, what, mistakes)
        for i, number in enumerate(as_array(got, (len(what),))):
            known = {why: values[i] for why, values in mistakes.items()}
            expect_by_hand(number, np.take(right, i), what[i], known)

    return Part(np.round(right, 2).tolist(), judge, form)


class Page:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks

    def _ipython_display_(self) -> None:
        for block in self.blocks:
            display(Markdown(block) if isinstance(block, str) else block)

    def __repr__(self) -> str:
        return "\n\n".join(map(str, self.blocks))


class Problem(Page):
    """Show it, work it out on paper, then call `check(...)` or `solution()`."""

    def __init__(
        self, title: str, question: Sequence[Block], worked: Sequence[Block], **parts: Part
    ) -> None:
        self.title, self.question, self.worked, self.parts = title, question, worked, parts
        self.answer = {name: part.right for name, part in parts.items()}
        self.form = ", ".join(f"{name}={part.form}" for name, part in parts.items())
        first, *rest = question
        super().__init__([f"**{title}.** {first}", *rest, f"Answer with `.check({self.form})`."])

    def check(self, *parts: Any, **named: Any) -> Verdict:
        """Say whether an answer is right and, if not, where it goes wrong."""
        given = dict(zip(self.parts, parts, strict=False)) | named
        if not given or is_blank(given):
            return Verdict("blank", f"Answer with check({self.form}).")
        if given.keys() != self.parts.keys() or len(given) < len(parts) + len(named):
            return Verdict("unclear", f"Answer with check({self.form}).")
        if has_blank(given):
            return Verdict("wrong", "Replace each ... that is left.")
        try:
            for name, part in self.parts.items():
                part.judge(given[name])
        except Wrong as fault:
            return Verdict("wrong", str(fault))
        return right()

    def solution(self) -> Page:
        return Page(self.worked)


def friendly(values: ArrayLike, parts: int = 2) -> bool:
    """Whether all are whole numbers or halves, or other `parts` of one."""
    scaled = np.multiply(values, parts)
    return bool(np.allclose(scaled, np.rint(scaled), rtol=0, atol=1e-9))


def short(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}".replace("-", "−")


def point(xy: Iterable[float]) -> str:
    return f"({', '.join(map(short, xy))})"


def group(members: Any) -> str:
    """Such as "{A, C}", from row numbers or a mask."""
    rows = np.flatnonzero(members) if np.asarray(members).dtype == bool else members
    return f"{{{', '.join(sorted(ascii_uppercase[row] for row in rows))}}}"


def table(values: ArrayLike, rows: Iterable[str], columns: Iterable[str]) -> pd.DataFrame:
    return pd.DataFrame(np.asarray(values), index=list(rows), columns=list(columns)).map(short)


def as_members(value: Any, n: int) -> list[int]:
    """Row numbers from "AC", "{a, c}" or ["A", "C"]."""
    letters = {letter for letter in str(value).upper() if letter.isalnum()}
    if not letters or not letters <= set(NAMES[:n]):
        raise Wrong(
            f'Name objects by their letters, A to {NAMES[n - 1]}, as in "AC": not {value!r}.'
        )
    return [row for row, name in enumerate(NAMES) if name in letters]


def distinct_points(rng: np.random.Generator, n: int, side: int = 10) -> np.ndarray:
    return np.column_stack(np.divmod(rng.choice(side**2, n, replace=False), side)).astype(float)
