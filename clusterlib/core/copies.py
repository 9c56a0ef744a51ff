"""Rows that are exact copies of one another."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse

from .arrays import Indices, Rows
from .parameters import check_n_clusters


class Distinct(NamedTuple):
    """The distinct rows are `X[first]`, in order of appearance, and `X[first][place]` is X."""

    first: Indices
    place: Indices
    counts: Indices  # how often each distinct row occurs


def distinct_rows(X: Rows) -> Distinct:
    if not issparse(X) and len(np.unique(X[:, 0])) == len(X):  # the usual case, and quick to see
        return Distinct(np.arange(len(X)), np.arange(len(X)), np.ones(len(X), np.intp))
    if issparse(X):
        rows = csr_array(X).sorted_indices()
        entries = np.c_[rows.indices, rows.data]
        keys = np.array([entries[a:b].tobytes() for a, b in pairwise(rows.indptr)], object)
    else:
        cells = np.ascontiguousarray(X + 0.0)  # adding 0.0 turns -0.0 into 0.0
        keys = cells.view(f"V{cells[0].nbytes}").ravel()
    _, first, place, counts = np.unique(keys, True, True, True)
    order = np.argsort(first)
    return Distinct(first[order], np.argsort(order)[place], counts[order])


def check_enough_rows(X: Rows, n_clusters: int, name: str = "n_clusters") -> None:
    """Refuse more clusters than distinct objects. X holds coordinates or a distance matrix."""
    check_n_clusters(n_clusters, X.shape[0], name)
    for rows in (X[: 4 * n_clusters], X):  # the first few nearly always settle it
        if (count := len(distinct_rows(rows).first)) >= n_clusters:
            return
    raise ValueError(
        f"The data has only {count} distinct row{'s' * (count > 1)}, so it cannot form "
        f"{n_clusters} clusters. Ask for at most {count}."
    )
