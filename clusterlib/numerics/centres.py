"""Quick ways to the sums, means and squared errors of clusters."""

import numpy as np
from scipy.sparse import csc_array

from ..core.arrays import Indices, Labels, Matrix, Rows, Vector
from .blocks import blocks
from .euclidean import squared_lengths


def centroids(X: Rows, labels: Labels, k: int) -> Matrix:
    """The mean of each of k clusters, none of them empty."""
    return cluster_sums(X, labels, k) / np.bincount(labels, minlength=k)[:, None]


def cluster_sums(X: Rows, labels: Labels, k: int) -> Matrix:
    members = membership(labels, k)
    return members @ X if isinstance(X, np.ndarray) else (members.tocsr() @ X).toarray()


def membership(labels: Labels, k: int) -> csc_array:
    """A row for each cluster and a column for each object, with a 1 where it is a member."""
    n = len(labels)
    return csc_array((np.ones(n), labels, np.arange(n + 1)), shape=(k, n))


def squared_errors(X: Rows, labels: Labels, centres: Matrix) -> Vector:
    """Each object's squared distance to the centre of its own cluster."""
    if not isinstance(X, np.ndarray):  # where a row stores nothing, it differs by the centre itself
        rows = np.repeat(np.arange(len(labels)), np.diff(X.indptr))
        cells = labels[rows], X.indices
        gaps = centres**2 * (np.bincount(X.indices, minlength=X.shape[1]) < len(labels))
        unstored = gaps.sum(axis=1)[labels] - np.bincount(rows, gaps[cells], len(labels))
        return np.bincount(rows, (X.data - centres[cells]) ** 2, len(labels)) + unstored.clip(0)
    errors = np.empty(len(X))
    for block in blocks(len(X), X.shape[1], fewest=256):
        errors[block] = squared_lengths(centres.take(labels[block], axis=0) - X[block])
    return errors


class RunningCentroids:
    """Equals `centroids`, call after call, but reads only the objects that have changed cluster."""

    def __init__(self, X: Rows, k: int):
        self.X, self.k, self.labels = X, k, np.full(X.shape[0], -1)
        self.sums, self.sizes = np.empty((k, 0)), np.zeros(k, np.intp)

    def __call__(self, labels: Labels) -> Matrix:
        before, self.labels, k = self.labels, labels, self.k
        moved = np.flatnonzero(labels != before)
        afresh = before[0] < 0 or k * len(moved) > max(len(labels), 2**14)  # which is then quicker
        if not afresh:
            clusters = np.arange(k)[:, None]  # 1 where an object arrives, and -1 where it leaves
            change = 1.0 * (labels[moved] == clusters) - (before[moved] == clusters)
            old, self.sums = self.sums, self.sums + change @ self.X[moved]
            self.sizes += change.sum(axis=1).astype(np.intp)
            # If a far outlier has left, the rounding that it caused must not stay behind.
            afresh = (abs(old).max(axis=1) > 100 * abs(self.sums).max(axis=1)).any()
        if afresh:
            self.sums, self.sizes = cluster_sums(self.X, labels, k), np.bincount(labels, None, k)
        return self.sums / self.sizes[:, None]


def two_least(table: Matrix) -> tuple[Indices, Vector, Vector]:
    """The first row with each column's least entry, that entry and the next. Spoils `table`."""
    (k, n), first = table.shape, table.min(axis=0)
    countdown = np.arange(k, 0, -1, dtype=np.min_scalar_type(k))[:, None]
    rows = k - ((table == first) * countdown).max(axis=0).astype(np.intp)  # argmin is far slower
    table.put(rows * n + np.arange(n), np.inf)
    return rows, first, table.min(axis=0)
