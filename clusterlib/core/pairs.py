"""Checks on pairs of rows, such as must-links."""

from numbers import Integral
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order

from .arrays import Data, Indices
from .names import row_names


def as_pairs(X: Any, pairs: Data | None, parameter: str) -> Indices:
    """Pairs of row numbers, from pairs of row numbers or of a DataFrame's row names."""
    cells = np.array([] if pairs is None else [*pairs] if isinstance(pairs, set) else pairs, object)
    if cells.size and cells.shape[1:] != (2,):
        raise ValueError(f"{parameter} must be a list of pairs, such as [(0, 1), (4, 2)].")
    names = row_names(X)
    if cells.size and names and X.index.dtype.kind in "iu":
        raise ValueError(
            f"A number in {parameter} could mean a row's position or its number in the table's "
            "index, and these differ. For positions, pass table.reset_index(drop=True); for the "
            "index, pass table.rename(index=str) and write the pairs as strings."
        )
    places: dict[str, list[int]] = {}
    for row, name in enumerate(names or []):
        places.setdefault(name, []).append(row)

    def row_of(cell: Any) -> int:
        if isinstance(cell, Integral) and not isinstance(cell, bool) and 0 <= int(cell) < len(X):
            return int(cell)
        if isinstance(cell, str) and len(places.get(cell, [])) == 1:
            return places[cell][0]
        raise ValueError(
            f"{parameter} mentions {cell!r}, which is not a row number from 0 to {len(X) - 1}, "
            "nor the name of exactly one row."
        )

    return np.array([row_of(cell) for cell in cells.flat], dtype=np.intp).reshape(-1, 2)


def refuse_joined(joined_pairs: Indices, must_link: Indices, name: list[str]) -> None:
    """If there is any cannot-link that must-links join, name the chain that does so."""
    for i, j in joined_pairs:
        graph = coo_array((np.ones(len(must_link)), tuple(must_link.T)), (len(name),) * 2)
        chain, towards_j = [i], breadth_first_order(graph, j, directed=False)[1]
        while chain[-1] != j:
            chain.append(towards_j[chain[-1]])
        joined = f"must_link joins them: {listed([name[row] for row in chain], ' - ')}"
        raise ValueError(
            f"cannot_link separates rows {name[i]} and {name[j]}, but "
            f"{'that is one object' if i == j else joined}. Remove a pair."
        )


def listed(items: list[str], separator: str) -> str:
    return separator.join(items if len(items) <= 8 else [*items[:7], "...", items[-1]])
