"""Which objects lie within a radius of each other, under any metric and with no n x n matrix."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

import numpy as np
from scipy.sparse import csr_array, issparse
from scipy.spatial import KDTree

from ..core.arrays import Indices, Matrix, Rows, Vector
from ..core.copies import distinct_rows
from ..core.memory import check_memory
from .blocks import Block, blocks
from .euclidean import SquaredDistances
from .neighbours import TREE_COLUMNS

ROUNDING = 1 + 1e-9  # so that 0.4 - 0.3 is within 0.1
LISTED = 16  # neighbours found for each row, at the least
NUMBERS_PER_PAIR = 4  # the memory that a pair takes at the peak


class Space(Protocol):
    """What a search needs to know of the objects and their metric."""

    @property
    def table(self) -> Rows: ...
    @property
    def block(self) -> Block: ...
    @property
    def exponent(self) -> float: ...  # Minkowski's p, or 0 for any other metric
    def subset(self, rows: Indices) -> Self: ...
    def __len__(self) -> int: ...


def suits_a_tree(space: Space, columns: int = TREE_COLUMNS) -> bool:
    is_safe = 1 <= space.exponent <= 10 or space.exponent == np.inf  # higher powers overflow
    return is_safe and space.table.shape[1] <= columns and not issparse(space.table)


def expected_pairs(space: Space, radius: float) -> float:
    """About how many ordered pairs lie within the radius, going by a few of the rows."""
    n = len(space)
    sample = np.random.default_rng(0).permutation(n)[:16]
    return n * n * float(np.mean(space.block(sample, slice(0, n)) <= radius * ROUNDING))


def pairs_within(space: Space, radius: float) -> Indices:
    """Two rows, i and j, with every pair i < j that is at most `radius` apart."""
    X, n, radius = space.table, len(space), radius * ROUNDING
    if suits_a_tree(space):
        return KDTree(X).query_pairs(radius, space.exponent, output_type="ndarray").T
    squares, pairs = SquaredDistances(X) if space.exponent == 2 else None, []
    for rows in blocks(n, n, 2**19):
        later = slice(rows.start, n)
        if squares:  # roots would take as long as all the rest
            near = squares.exact(X[rows], later) <= radius * radius
        else:
            near = space.block(rows, later) <= radius
        i, j = np.divmod(np.flatnonzero(near), near.shape[1])  # far quicker than np.nonzero
        pairs.append(np.array([i[i < j], j[i < j]]) + rows.start)
    return np.hstack(pairs)


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    """The objects within a radius of each object, itself included. Copies share one list."""

    near: csr_array  # between distinct rows
    holds: csr_array  # row a marks the objects that are copies of distinct row a
    place: Indices  # each object's distinct row

    @cached_property
    def sizes(self) -> Indices:
        return (self.near @ np.diff(self.holds.indptr))[self.place]

    def of(self, objects: Indices | list[int]) -> Indices:
        """Every neighbour of one or more of these objects, in rising order."""
        rows = _marked(self.near, np.unique(self.place[objects]))
        return rows if len(self.place) == self.near.shape[0] else _marked(self.holds, rows)


def _marked(graph: csr_array, rows: Indices) -> Indices:
    """The columns that any of these rows marks, each once and in rising order."""
    ends = zip(graph.indptr[rows].tolist(), graph.indptr[rows + 1].tolist(), strict=True)
    columns = np.sort(np.concatenate([graph.indices[a:b] for a, b in ends]))
    return columns[np.append(True, columns[1:] > columns[:-1])]  # np.unique hashes, which is slower


class RadiusSearch:
    """Searches among the distinct rows of a space, and counts each as often as it occurs."""

    def __init__(self, space: Space):
        self.first, self.place, self.counts = distinct_rows(space.table)
        self.rows = space if len(self.first) == len(space) else space.subset(self.first)
        self._nearest = np.empty((0, 0), np.intp), np.empty((0, 0))

    def __len__(self) -> int:
        return len(self.place)

    def radii_holding(self, count: int) -> Vector:
        """For each object, the smallest radius that holds `count` objects, itself included."""
        indices, distances = self.nearest(count)
        enough = (self.counts[indices].cumsum(axis=1) >= count).argmax(axis=1)
        return distances[np.arange(len(enough)), enough][self.place]

    def nearest(self, k: int = 1) -> tuple[Indices, Matrix]:
        """Each distinct row's nearest, k or more, and their distances. It comes first itself."""
        m, X = len(self.rows), self.rows.table
        k = min(max(k, LISTED), m)
        if k <= self._nearest[0].shape[1]:
            return self._nearest
        what = f"Listing {k:,} neighbours for each of {m:,} rows"
        check_memory(NUMBERS_PER_PAIR * m * k, what, "Choose a smaller min_samples.")
        if suits_a_tree(self.rows):
            distances, indices = KDTree(X).query(X, range(1, k + 1), p=self.rows.exponent)
        else:
            indices, distances = np.empty((m, k), np.intp), np.empty((m, k))
            for rows in blocks(m, m):
                D = self.rows.block(rows, slice(0, m))
                np.fill_diagonal(D[:, rows], 0)
                indices[rows] = found = D.argpartition(k - 1)[:, :k]
                distances[rows] = np.take_along_axis(D, found, 1)
            indices = np.take_along_axis(indices, distances.argsort(), 1)
            distances.sort()
        self._nearest = indices, distances
        return self._nearest

    def within(self, radius: float) -> Neighbourhoods:
        m, n, pairs = len(self.rows), len(self), expected_pairs(self.rows, radius)
        what = f"Listing the neighbours of {n:,} objects within eps={radius:.3g}"
        check_memory(NUMBERS_PER_PAIR * pairs, what, "Choose a smaller eps, or use HDBSCAN.")
        (i, j), own = pairs_within(self.rows, radius), np.arange(m)
        ends = [np.concatenate(each, dtype=np.int32) for each in ((i, j, own), (j, i, own))]
        near = csr_array((np.ones(len(ends[0]), bool), ends), shape=(m, m))
        holds = csr_array((np.ones(n, bool), (self.place, np.arange(n))))
        return Neighbourhoods(near, holds, self.place)
