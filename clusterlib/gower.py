"""Gower's distance, for tables that mix numbers, categories and empty cells."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .core.arrays import Data, Matrix, Vector
from .core.id_columns import check_no_id_column
from .core.measurable import as_frame, check_one_kind
from .core.names import in_column_order


def gower(A: Matrix, B: Matrix) -> Matrix:
    """The mean of min(|a - b|, 1) over the columns that both rows have. See `gower_scale`."""
    total = np.zeros((len(A), len(B)))
    for a, b in zip(A.T, B.T.copy(), strict=True):
        difference = np.abs(a[:, None] - b).clip(max=1)
        total += np.fmax(difference, 0, out=difference)  # an empty cell adds nothing
    shared = np.isfinite(A) @ np.isfinite(B).T.astype(float)
    return np.divide(total, shared, out=np.ones_like(total), where=shared > 0)


def gower_scale(X: Data, all_categories: bool = False) -> Callable[[Data], Matrix]:
    """A function that writes rows like those of X as numbers, so that one formula serves.

    Quantities and the ranks of ordered categories run from 0 to 1. Other categories become
    0, 1, 2, ..., which puts any two of them at least 1 apart.
    """
    table = as_frame(X)
    if not all_categories:
        quantities = table.select_dtypes("number", exclude="timedelta")
        check_no_id_column(quantities, quantities.to_numpy(float, na_value=np.nan))
        for _, column in table.select_dtypes(["object", "string"]).items():
            check_one_kind(column)
    return partial(_scaled, like=table, scale=_codes if all_categories else _by_kind)


def _scaled(Y: Data, like: Any, scale: Callable[[Any, Any], Vector]) -> Matrix:
    rows, p = as_frame(in_column_order(Y, like)), like.shape[1]
    if rows.shape[1] != p:
        raise ValueError(f"Expected {p} column(s), not {rows.shape[1]}.")
    return np.column_stack([scale(rows.iloc[:, j], like.iloc[:, j]) for j in range(p)])


def _by_kind(cells: Any, like: Any) -> Vector:
    """The cells on the scale of the column `like`; NaN if empty."""
    if like.dtype.kind not in "iufmM" and not getattr(like.dtype, "ordered", False):
        return _codes(cells, like)
    known = _quantities(like, like)
    return (_quantities(cells, like).to_numpy() - known.min()) / (known.max() - known.min() or 1)


def _quantities(cells: Any, like: Any) -> Any:
    if like.dtype == "category":
        ranks = {level: rank for rank, level in enumerate(like.cat.categories)}
        return cells.astype(object).map(ranks).astype(float)
    if like.dtype.kind in "mM":
        return (cells - like.min()).dt.total_seconds()
    if np.isinf(values := cells.astype(float)).any():
        row = values.abs().idxmax()
        raise ValueError(f"The cell in row {row!r}, column {cells.name!r} is infinite.")
    return values


def _codes(cells: Any, like: Any) -> Vector:
    codes = {level: code for code, level in enumerate(like.dropna().unique())}
    return np.where(cells.isna(), np.nan, [codes.get(cell, -1) for cell in cells])
