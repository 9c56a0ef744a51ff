"""Each object's nearest other objects, by Euclidean distance.

A quick search proposes candidates, and plain subtraction measures them, so the answer is exact
however far the data lies from the origin. Of equally distant objects, the lower row comes first.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import issparse
from scipy.spatial import KDTree

from ..core.arrays import Indices, Matrix, Rows, Vector
from ..core.copies import distinct_rows
from ..core.memory import check_memory
from .blocks import blocks
from .euclidean import SquaredDistances, squared_differences

# From some rows and a count: that many candidates each, and a squared distance no other beats.
Search: TypeAlias = Callable[[Rows, int], tuple[Indices, Vector]]

TREE_COLUMNS = 10  # with more, a tree has to visit nearly every object anyway
BLOCK = 500_000  # numbers handled at a time
BITS = 36  # squared distances that agree to about 11 digits are a tie, not a rounding lottery
NUMBERS_PER_EDGE = 10  # its ends and its weight, in each of the matrices made from a graph


class Neighbours(NamedTuple):
    """Row i lists object i's neighbours, nearest first, and their squared distances from it."""

    indices: Indices
    squared_distances: Matrix

    def first(self, k: int) -> "Neighbours":
        return Neighbours(self.indices[:, :k], self.squared_distances[:, :k])


def nearest_neighbours(X: Rows, k: int) -> Neighbours:
    """The k nearest other rows of each row, or all n - 1 if there are no more."""
    n = X.shape[0]
    k = min(int(k), n - 1)
    check_edges_fit(n * k, "Ask for fewer neighbours.")
    nearest = Neighbours(np.empty((n, k), np.intp), np.empty((n, k)))
    search, rows, count = _search_in(X), np.arange(n if k else 0), min(k + 2, n)
    while len(rows):  # ever more candidates, for the rows where an equally near one may be missing
        unsettled = []
        for block in (rows[part] for part in blocks(len(rows), count, BLOCK)):
            candidates, bound = search(X[block], count)
            indices, squared = _ranked(X, block, candidates).first(k)
            nearest.indices[block], nearest.squared_distances[block] = indices, squared
            unsettled.append(block[(squared[:, -1] >= _rounded(bound)) & (count < n)])
        rows, count = np.concatenate(unsettled), min(4 * count, n)
    return nearest


def distinct_neighbours(X: Rows, k: int) -> Neighbours:
    """The k nearest neighbours, where all the copies of a row count as one.

    Otherwise a row with k copies would see nothing else, and be cut off from its cluster.
    """
    first, place, _ = distinct_rows(X)
    check_edges_fit(len(place) * min(k, len(first)), "Ask for fewer neighbours.")
    indices, squared = nearest_neighbours(X[first], k)
    indices, squared = first[indices[place]], squared[place]
    # The nearest neighbour of a copy is its original, and that of an original its first copy.
    copies = np.flatnonzero(first[place] != np.arange(len(place)))
    originals, earliest = np.unique(first[place[copies]], return_index=True)
    rows, twins = np.r_[copies, originals], np.r_[first[place[copies]], copies[earliest]]
    indices[rows] = np.c_[twins, indices[rows]][:, :-1]
    squared[rows] = np.c_[0 * twins, squared[rows]][:, :-1]
    return Neighbours(indices, squared)


def nearest_groups(X: Rows, group: Indices) -> tuple[Indices, Vector]:
    """For each group of rows, the nearest other one and the gap between them.

    Two different numbers differ in some binary digit, so one search per digit meets every pair.
    """
    pairs = []
    for digit in range(int(group.max()).bit_length()):
        sides = [np.flatnonzero(group >> digit & 1 == bit) for bit in (0, 1)]
        for rows, targets in (sides, sides[::-1]):
            pairs.append((rows, targets[_search_in(X[targets])(X[rows], 1)[0][:, 0]]))
    i, j = np.concatenate(pairs, axis=1)
    gaps = np.sqrt(squared_distances_of_pairs(X, i, j))
    order = np.argsort(gaps, kind="stable")
    shortest = order[np.unique(group[i[order]], return_index=True)[1]]
    return group[j[shortest]], gaps[shortest]


def squared_distances_of_pairs(X: Rows, i: Indices, j: Indices) -> Vector:
    """||x_i - x_j||^2 for each pair in the two lists."""
    return _rounded(squared_differences(X, i, X, j))


def check_edges_fit(count: float, alternative: str) -> None:
    check_memory(NUMBERS_PER_EDGE * count, f"A graph of about {count:,.0f} edges", alternative)


def _ranked(X: Rows, rows: Indices, candidates: Indices) -> Neighbours:
    """The candidates in order of distance and then of row, with the object itself last."""
    candidates = np.sort(candidates)
    squared = squared_distances_of_pairs(X, rows.repeat(candidates.shape[1]), candidates.ravel())
    squared = np.where(candidates == rows[:, None], np.inf, squared.reshape(candidates.shape))
    order = squared.argsort(kind="stable")
    return Neighbours(
        np.take_along_axis(candidates, order, 1), np.take_along_axis(squared, order, 1)
    )


def _search_in(X: Rows) -> Search:
    return _product_search(X) if issparse(X) or X.shape[1] > TREE_COLUMNS else _tree_search(X)


def _tree_search(X: Matrix) -> Search:
    tree = KDTree(X)

    def search(Y: Matrix, count: int) -> tuple[Indices, Vector]:
        distances, candidates = tree.query(Y, range(1, count + 1))
        return candidates, distances[:, -1] ** 2

    return search


def _product_search(X: Rows) -> Search:
    squares = SquaredDistances(X)

    def search(Y: Rows, count: int) -> tuple[Indices, Vector]:
        candidates, last = np.empty((Y.shape[0], count), np.intp), np.empty(Y.shape[0])
        for rows in blocks(Y.shape[0], X.shape[0], BLOCK):
            rough = squares.rough(Y[rows])
            candidates[rows] = rough.argpartition(count - 1)[:, :count]
            last[rows] = rough[np.arange(len(rough)), candidates[rows, -1]]
        # A rival x within that distance of y has |x|^2 <= 2 |y|^2 + 2 last, which caps its error.
        return candidates, last - squares.rounding * (3 * squares.lengths_of(Y) + 2 * abs(last))

    return search


def _rounded(values: Vector) -> Vector:
    fraction, exponent = np.frexp(values)
    return np.ldexp(np.rint(fraction * 2.0**BITS), exponent - BITS)
