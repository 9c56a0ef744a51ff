"""Numbers and objects as they are written on paper."""

from collections.abc import Iterable
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..checks.verdict import Wrong

NAMES = np.array(list("ABCDEF"))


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
