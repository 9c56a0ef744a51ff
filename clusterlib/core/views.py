"""Checking, lining up and pasting views: several tables with one row per object."""

from collections.abc import Mapping, ValuesView
from numbers import Real
from typing import Any

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack, issparse
from scipy.sparse.csgraph import connected_components

from .arrays import Data, Indices, Mask, Matrix, Rows
from .inputs import as_numbers, as_rows
from .memory import check_memory
from .names import row_name, row_names

ALLOW_MISSING = "multiview.SideBySide or multiview.PIC"


def checked_views(
    views: Data, allow_missing: bool
) -> tuple[list[Rows], list[str], Mask, list[str] | None]:
    """The tables, their names, which objects each has, and the objects' names."""
    names, given = lined_up(views, allow_missing)
    tables, masks = [], []
    for name, table in zip(names, given, strict=True):
        try:
            rows, has = _present_rows(table, allow_missing)
        except (TypeError, ValueError) as error:
            raise type(error)(f"In {name!r}: {error}") from None
        tables.append(rows)
        masks.append(has)
        if len(has) != len(masks[0]):
            raise ValueError(
                f"{names[0]!r} has {len(masks[0])} rows but {name!r} has {len(has)}. Every view "
                "needs one row per object, in the same order. If objects are columns, pass X.T; "
                f"if a view lacks some, give them rows of NaN and use {ALLOW_MISSING}."
            )
    frame = next((table for table in given if hasattr(table, "iloc")), given[0])
    if not (somewhere := np.any(masks, axis=0)).all():
        row = row_name(frame, int(somewhere.argmin()))
        raise ValueError(f"Every view is missing {row}. Drop that object from all of them.")
    return tables, names, np.array(masks), row_names(frame)


def lined_up(views: Data, allow_missing: bool) -> tuple[list[str], list[Data]]:
    """The views' names, and the caller's own tables. DataFrames take the order of the first."""
    named = _named(views)
    indexes = [table.index for table in named.values() if hasattr(table, "iloc")]
    if all(index.equals(indexes[0]) for index in indexes):
        return list(named), list(named.values())
    if len(indexes) < len(named):
        raise ValueError(
            "The DataFrames list different rows or orders, so the rows of a view without an index "
            "cannot be matched with theirs. Make every view a DataFrame, indexed by object."
        )
    listed = indexes[0].append(indexes[1:])
    everyone, shared = listed.unique(), listed[listed.duplicated()]
    for name, index in zip(named, indexes, strict=True):
        if not index.is_unique:
            twice = index[index.duplicated()].tolist()[0]
            raise ValueError(f"In {name!r}, {twice!r} names more than one row. Rename or drop one.")
        if not index.isin(shared).any():
            raise ValueError(
                f"{name!r} shares no row name with another view. Index every view by the same "
                "names, or pass table.to_numpy() to match the rows by position."
            )
        if len(index) < len(everyone) and not allow_missing:
            raise ValueError(
                f"{name!r} has {len(index)} of the {len(everyone)} objects: it lacks "
                f"{everyone.difference(index, sort=False).tolist()[0]!r}. Keep the objects that "
                f"every view has, or use {ALLOW_MISSING}, which allow missing ones."
            )
    return list(named), [table.reindex(everyone) for table in named.values()]


def check_overlap(names: list[str], present: Mask) -> None:
    """Only shared objects can tell which cluster of one view is which cluster of another."""
    if (group := connected_components(present @ present.T)[1]).any():
        raise ValueError(
            f"No object links {names[0]!r} to {names[group.argmax()]!r}, directly or through "
            "other views. Check the rows' names, or cluster these views separately."
        )


def rows_of(views: Data, rows: Indices) -> dict[str, Any]:
    """The caller's views, lined up and cut down to some of the objects."""
    names, tables = lined_up(views, allow_missing=True)
    return {name: _part(table, rows) for name, table in zip(names, tables, strict=True)}


def _named(views: Data) -> dict[str, Any]:
    if isinstance(views, list | tuple | ValuesView):
        views = {f"view {v}": table for v, table in enumerate(views, 1)}
    if not isinstance(views, Mapping):
        raise TypeError(
            f"Expected a list or dict of views, such as [X1, X2], not one {type(views).__name__}. "
            "To make views from one table, split its columns: [X[:, :3], X[:, 3:]]."
        )
    if not views:
        raise ValueError("There are no views. Pass a list of tables, such as [X1, X2].")
    first = next(iter(views.values()))
    if isinstance(first, Mapping) and not issparse(first):
        raise TypeError("The first view is a dict. Of (views, classes), pass only the views.")
    flat = isinstance(first, list | tuple) and all(np.isscalar(cell) for cell in first)
    if isinstance(first, Real) or (flat and len(first) < len(views)):
        raise TypeError("This looks like one table, not a list of views. Pass [X1, X2].")
    return {str(name): table for name, table in views.items()}


def _present_rows(table: Data, allow_missing: bool) -> tuple[Rows, Mask]:
    """The table with zeros for its rows of NaN, and which rows it has."""
    cells = csr_array(table) if issparse(table) else as_numbers(table)
    present = (cells != cells).sum(axis=-1) < cells.shape[-1]  # only NaN differs from itself
    if present.all() or not allow_missing:
        return as_rows(table), present
    if not present.any():
        raise ValueError("Every row is missing (NaN). Leave this view out.")
    if hasattr(table, "iloc"):
        return padded(as_rows(table[present]), present), present
    return as_rows(padded(cells[present], present)), present  # errors name the right row


def padded(X: Rows, has: Mask) -> Rows:
    """X's rows in the places where `has` holds, and zeros in the others."""
    return X if has.all() else eye_array(len(has)).tocsr()[:, has] @ X


def side_by_side(tables: list[Rows]) -> Rows:
    """All the columns in one table, which is sparse if any view is."""
    if any(map(issparse, tables)):
        return hstack([csr_array(X) for X in tables], format="csr")
    return np.hstack(tables)


def without_unused_columns(X: Rows) -> Rows:
    """A hashed vocabulary has a million columns, and most are empty."""
    used = np.ravel((X != 0).sum(axis=0)) > 0
    return X[:, used] if used.any() else X[:, :1]


def as_dense(X: Rows) -> Matrix:
    if isinstance(X, np.ndarray):
        return X
    n, p = X.shape
    check_memory(n * p, f"Filling in this sparse {n:,} x {p:,} view", "Drop its rare columns.")
    return X.toarray()


def _part(table: Any, rows: Indices) -> Any:
    if hasattr(table, "iloc"):
        return table.iloc[rows]
    return csr_array(table)[rows] if issparse(table) else np.asanyarray(table)[rows]
