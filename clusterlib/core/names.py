"""The names of a pandas table's rows and columns: for messages, and for matching two tables."""

from typing import Any

import numpy as np

from .arrays import Matrix


def row_names(X: Any) -> list[str] | None:
    """The names of a DataFrame's rows, if it has any besides row numbers."""
    if not hasattr(X, "iloc") or list(X.index) == list(range(len(X))):
        return None
    return [str(name).removesuffix(" 00:00:00") for name in X.index]  # a date is no midnight


def row_name(X: Any, row: int) -> str:
    return f"row {X.index[row : row + 1].tolist()[0]!r}" if hasattr(X, "iloc") else f"row {row}"


def column_name(X: Any, column: int) -> str:
    return f"column {X.columns.tolist()[column] if hasattr(X, 'columns') else int(column)!r}"


def named_like(X: Any, numbers: Matrix) -> Any:
    """The numbers in the shape of X, and with its names if it has any."""
    if hasattr(X, "columns"):
        return type(X)(numbers, index=X.index, columns=X.columns)
    if hasattr(X, "to_frame"):
        return type(X)(numbers[:, 0], index=X.index, name=X.name)
    return numbers[:, 0] if np.ndim(X) == 1 else numbers


def in_column_order(table: Any, like: Any) -> Any:
    """If two DataFrames name the same columns, the first with its columns in the other's order."""
    names, wanted = (list(getattr(frame, "columns", ())) for frame in (table, like))
    is_shuffled = names != wanted and set(names) == set(wanted) and len(set(names)) == len(names)
    return table[wanted] if is_shuffled else table


def matched_by_name(labels: Any, like: Any) -> Any:
    """If two pandas tables name the same rows, the first with its rows in the other's order."""
    if not (hasattr(labels, "iloc") and hasattr(like, "iloc")) or len(labels) != len(like):
        return labels
    ours, theirs = labels.index, like.index
    if ours.equals(theirs) or not ours.is_unique or set(ours) != set(theirs):
        return labels
    if row_names(labels) is None or row_names(like) is None:
        raise ValueError(
            "One table has its rows numbered 0, 1, 2, ..., and the other has those numbers in "
            "another order, so it is ambiguous whether to match them by number or by position. "
            "Pass both as .to_numpy() to match by position, or as .sort_index() to match by number."
        )
    return labels.loc[theirs]
