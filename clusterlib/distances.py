"""How unlike two objects are: metrics, the dissimilarity matrix and standardising."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self, TypeAlias

import numpy as np
from scipy.sparse import diags_array, issparse
from scipy.spatial.distance import cdist, pdist, squareform

from .core.arrays import Data, Indices, Matrix, Rows, Vector
from .core.inputs import as_rows, as_table
from .core.measurable import as_measurable, check_exponent, check_shared_columns, own_distance
from .core.memory import check_matrix_fits, check_memory
from .core.names import in_column_order, named_like, row_name
from .core.parameters import check_choice
from .core.precomputed import as_distances
from .gower import gower, gower_scale
from .numerics.blocks import Block, symmetric_matrix
from .numerics.euclidean import SquaredDistances, dense, squared_lengths

Metric: TypeAlias = str | Callable[[Vector, Vector], float]

METRICS = (
    *("euclidean", "sqeuclidean", "manhattan", "chebyshev", "minkowski", "cosine"),
    *("correlation", "jaccard", "hamming", "gower"),
)
NO_MATRIX = "Use a sample of the rows, or KMeans, which needs no such matrix."


def distances_between(A: Rows, B: Rows, metric: Metric = "euclidean", p: float = 2) -> Matrix:
    """Distances between checked rows. Subtracting first keeps them exact far from the origin."""
    if callable(metric):
        return cdist(A, B, partial(own_distance, metric))
    if metric == "correlation":  # the cosine distance of rows that are centred on their own means
        A, B = (rows - rows.mean(axis=1, keepdims=True) for rows in (A, B))
    if metric in ("cosine", "correlation"):
        return _cosine(_directions(A), _directions(B))
    if metric in ("gower", "hamming"):  # Hamming's is Gower's where every column is a category
        return gower(A, B)
    if metric == "minkowski":
        return _minkowski(A, B, p)
    if issparse(A) or issparse(B):
        return SquaredDistances(B).exact(A) ** (0.5 if metric == "euclidean" else 1)
    return cdist(A, B, "cityblock" if metric == "manhattan" else metric)


def pairwise_distances(
    X: Data, Y: Data | None = None, metric: Metric = "euclidean", p: float = 2
) -> Matrix:
    """The distance from each row of X to each row of Y, or to each row of X itself.

    `metric` is one of METRICS or a function of two rows; `p` is Minkowski's exponent.
    """
    if isinstance(Y, str) or callable(Y):
        raise TypeError("The second argument is a second table. Give a metric as metric=...")
    if Y is None:
        return dissimilarity_matrix(X, metric, p)
    if np.ndim(X) == np.ndim(Y) == 1:
        raise ValueError(
            "X and Y are flat: they could be two objects, or two columns. Give each one row per "
            "object: write [y] for a single object y."
        )
    return Space.of(X, metric, p).distances_from(in_column_order(Y, like=X)).T


def dissimilarity_matrix(
    X: Data, metric: Metric = "euclidean", p: float = 2, alternative: str = NO_MATRIX
) -> Matrix:
    """A new n x n matrix of distances, from coordinates or from a "precomputed" matrix."""
    space = Space.of(X, metric, p)
    return space.table if metric == "precomputed" else space.matrix(alternative)


@dataclass(frozen=True, eq=False)
class Space:
    """Checked objects and their metric. Distances are measured on demand."""

    table: Rows  # coordinates, or distances if the metric is "precomputed"
    metric: Metric
    p: float
    as_coordinates: Callable[[Data], Rows]  # for other objects of the same kind

    @classmethod
    def of(cls, X: Data, metric: Metric = "euclidean", p: float = 2) -> Self:
        check_exponent(p, metric)
        if metric == "precomputed":
            return cls(as_distances(X), metric, p, as_rows)
        if not callable(metric):
            check_choice("metric", metric, METRICS)
        if metric not in ("gower", "hamming"):
            return cls(as_measurable(X, metric), metric, p, partial(as_measurable, metric=metric))
        scaled = gower_scale(X, all_categories=metric == "hamming")
        check_shared_columns(table := scaled(X), partial(row_name, X))
        return cls(table, metric, p, scaled)

    def __len__(self) -> int:
        return self.table.shape[0]

    @property
    def exponent(self) -> float:
        """Minkowski's p, or 0 if the metric is not of that family."""
        family = {"manhattan": 1, "euclidean": 2, "chebyshev": np.inf, "minkowski": self.p}
        return family.get(str(self.metric), 0)

    def subset(self, rows: Indices) -> Self:
        """These objects alone, in this order."""
        table = self.table[np.ix_(rows, rows) if self.metric == "precomputed" else rows]
        return replace(self, table=table)

    @cached_property
    def block(self) -> Block:
        """A function from some rows and columns to that part of the dissimilarity matrix."""
        X, metric = self.table, self.metric
        if metric == "precomputed":
            return lambda rows, columns: X[rows, columns].copy()
        if metric == "cosine":
            unit = _directions(X)
            return lambda rows, columns: _cosine(unit[rows], unit[columns])
        if metric in ("euclidean", "sqeuclidean") and X.shape[1] >= 16:  # a product is quicker
            squares, root = SquaredDistances(X), np.sqrt if metric == "euclidean" else np.asarray
            return lambda rows, columns: root(squares.exact(X[rows], columns))
        return lambda rows, columns: distances_between(X[rows], X[columns], metric, self.p)

    def matrix(self, alternative: str = NO_MATRIX) -> Matrix:
        check_matrix_fits(len(self), alternative)
        if callable(self.metric):
            return squareform(pdist(self.table, partial(own_distance, self.metric)))
        return symmetric_matrix(len(self), self.block)

    def distances_from(self, Y: Data) -> Matrix:
        """A row for each of the other objects Y, and a column for each of these."""
        others, (n, p) = self.as_coordinates(Y), self.table.shape
        if others.shape[1] != p:
            raise ValueError(
                f"X has {p} column(s) and Y has {others.shape[1]}; they must agree. Give each one "
                "row per object: write [y] for a single object y."
            )
        check_memory(n * others.shape[0], "These distances", "Take a block of rows at a time.")
        if self.metric in ("gower", "hamming"):
            both = np.vstack([others, self.table])
            check_shared_columns(
                both, lambda i: row_name(Y, i) if i < len(others) else "a row of X"
            )
        return distances_between(others, self.table, self.metric, self.p)


def _directions(X: Rows) -> Rows:
    """Rows of length 1. The largest entry goes first, or a tiny row's squares would vanish."""
    X = diags_array(1 / dense(abs(X).max(axis=1)).ravel()) @ X
    return diags_array(1 / np.sqrt(squared_lengths(X))) @ X


def _cosine(U: Rows, V: Rows) -> Matrix:
    return (1 - dense(U @ V.T)).round(14).clip(0, 2) + 0.0  # the last digits are noise


def _minkowski(A: Matrix, B: Matrix, p: float) -> Matrix:
    """Each pair's differences are divided by the largest, so that no power overflows."""
    largest = cdist(A, B, "chebyshev")
    unit = np.where(largest > 0, largest, 1)
    powers = sum((np.abs(a[:, None] - b) / unit) ** p for a, b in zip(A.T, B.T, strict=True))
    return largest * powers ** (1 / p)


def standardize(X: Data) -> Any:
    """Give each column mean 0 and standard deviation 1. The shape and any names are kept."""
    table = as_table(X)
    shifted = table - table[0]  # keeps the digits of values far from the origin
    spread = shifted.std(axis=0)
    varies = spread > 1e-15 * np.abs(table[0])  # by more than rounding: 0.1 + 0.2 is not 0.3
    scores = (shifted - shifted.mean(axis=0)) / np.where(varies, spread, np.inf) + 0.0
    return named_like(X, scores)
