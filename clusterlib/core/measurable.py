"""Checks that a metric can measure the objects, and on what a user's own metric gives."""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from .arrays import Data, Matrix, Rows, Vector
from .inputs import as_points, as_rows
from .names import row_name
from .parameters import check_positive


def check_exponent(p: float, metric: object) -> None:
    if p != np.inf:  # which gives Chebyshev distance
        check_positive("p", p)
    if p != 2 and metric != "minkowski":
        raise ValueError(f'p={p} has a meaning only with metric="minkowski".')


def as_measurable(X: Data, metric: object) -> Rows:
    """X as coordinates between which `metric` is defined."""
    rows = as_rows(X) if metric in ("euclidean", "sqeuclidean", "cosine") else as_points(X)

    def refuse(faulty: Any, cause: str) -> None:
        if faulty.any():
            row = row_name(X, int(faulty.argmax()))
            raise ValueError(f"{str(metric).title()} distance is undefined for {row}: {cause}")

    way_out = "Drop that row or choose another metric."
    if metric == "cosine":
        refuse((rows != 0).sum(axis=1) == 0, f"it is all zeros, so it has no direction. {way_out}")
    if metric == "correlation":
        refuse(np.ptp(rows, axis=1) == 0, f"its values are all equal. {way_out}")
    if metric == "jaccard":
        refuse(~np.isin(rows, (0, 1)).all(axis=1), "it holds more than 0 and 1. Pass X > 0.")
    return rows


def own_distance(metric: Callable[[Vector, Vector], float], x: Vector, y: Vector) -> float:
    """What a user's metric gives, checked. It gets copies, which it may change."""
    value = metric(x.copy(), y.copy())
    if not (isinstance(value, Real | np.bool_) and 0 <= value < np.inf):
        raise ValueError(
            f"A distance is one finite number, 0 or more, but your metric gave {value!r} "
            f"for {x} and {y}."
        )
    return float(value)


def as_frame(X: Data) -> Any:
    import pandas as pd  # only here, so that fitting numbers need not load it

    if isinstance(X, str) or hasattr(X, "tocsr") or not 0 < np.ndim(X) < 3 or not np.size(X):
        raise TypeError("Expected a table with one row per object, such as a DataFrame.")
    return pd.DataFrame(X).replace("", None).infer_objects()


def check_one_kind(texts: Any) -> None:
    """Refuse numbers with a stray word among them, since each would count as a category."""
    is_number = texts.astype(str).str.fullmatch(r"[-+]?[\d.,]+(e[-+]?\d+)?") & texts.notna()
    if texts.count() > is_number.sum() > texts.count() / 2:
        row, cell = next(texts[texts.notna() & ~is_number].items())
        raise ValueError(
            f"Column {texts.name!r} holds numbers, but also {cell!r} in row {row!r}. Correct that "
            'cell, or say that these are categories with .astype("category").'
        )


def check_shared_columns(scaled: Matrix, names: Callable[[int], str]) -> None:
    """Refuse two rows that have no column in common, since they have no distance."""
    patterns, first = np.unique(np.isfinite(scaled), axis=0, return_index=True)
    if patterns.all(axis=0).any():
        return
    for pattern, row in zip(patterns, first, strict=True):
        if not (shared := patterns @ pattern).all():
            other = first[shared.argmin()]
            cause = f"no column in common with {names(other)}" if pattern.any() else "no value"
            raise ValueError(
                f"There is no distance for {names(row)}: it has {cause}. Drop the emptiest rows, "
                "for instance with table.dropna(thresh=...)."
            )
