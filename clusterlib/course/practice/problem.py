"""A problem: what is asked, how an answer is checked, and the worked solution."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from inspect import signature
from string import ascii_uppercase
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from IPython.display import Markdown, display
from numpy.typing import ArrayLike

from ...viz.player.player import Player
from ..checks.expect import expect
from ..checks.plain import has_blank, is_blank
from ..checks.verdict import Verdict, Wrong, right

Block: TypeAlias = str | pd.DataFrame | Player  # text is Markdown
NAMES = np.array(list("ABCDEF"))
TWO_DECIMALS = 0.005
expect_by_hand = partial(expect, tolerance=TWO_DECIMALS, reveal=False)


@dataclass(frozen=True)
class Page:
    blocks: Sequence[Block]

    def _ipython_display_(self) -> None:
        for block in self.blocks:
            display(Markdown(block) if isinstance(block, str) else block)

    def __repr__(self) -> str:
        return "\n\n".join(map(str, self.blocks))


@dataclass(frozen=True, repr=False)
class Problem:
    """Show it, work it out on paper, then call `check(...)` or `solution()`."""

    title: str
    question: Sequence[Block]
    worked: Sequence[Block]
    answer: dict[str, Any]
    judge: Callable[..., None]  # takes the answer's parts, and raises Wrong
    form: str  # how to write an answer

    def check(self, *parts: Any, **named: Any) -> Verdict:
        """Say whether an answer is right and, if not, where it goes wrong."""
        given = [*parts, *named.values()]
        if not given or is_blank(given):
            return Verdict("blank", f"Answer with check({self.form}).")
        try:
            signature(self.judge).bind(*parts, **named)
        except TypeError:
            return Verdict("unclear", f"Answer with check({self.form}).")
        if has_blank(given):
            return Verdict("wrong", "Replace each ... that is left.")
        try:
            self.judge(*parts, **named)
        except Wrong as fault:
            return Verdict("wrong", str(fault))
        return right()

    def solution(self) -> Page:
        return Page(self.worked)

    def _page(self) -> Page:
        first, *rest = self.question
        return Page([f"**{self.title}.** {first}", *rest, f"Answer with `.check({self.form})`."])

    def _ipython_display_(self) -> None:
        self._page()._ipython_display_()

    def __repr__(self) -> str:
        return repr(self._page())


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
