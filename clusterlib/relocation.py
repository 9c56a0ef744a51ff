"""Relocation: from a random partition, move one object at a time while the quality improves."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from .core.arrays import Data, Indices, Labels, Matrix, Vector
from .core.copies import check_enough_rows
from .core.estimator import Estimator, last
from .core.inputs import as_points
from .core.parameters import Count, Seed, random_generator
from .distances import Metric, dissimilarity_matrix
from .numerics.centres import RunningCentroids, centroids, membership, squared_errors
from .numerics.medoids import RunningTotals
from .numerics.turns import improvements, rounding_in
from .starts import NumberOfStarts, Start, best_of, count_starts, kmeans_plus_plus


class Move(NamedTuple):
    object: int
    source: int  # the cluster that it left
    target: int
    change: float  # in the cost, so below 0


@dataclass(frozen=True)
class Step:
    """The partition at a start or after a move. "best" ends a run, and repeats its best start."""

    kind: Literal["start", "move", "best"]
    table: Matrix = field(repr=False)  # coordinates, or dissimilarities
    labels: Labels
    centres: Matrix | Indices  # the centroids, or the row numbers of the medoids
    move: Move | None = None
    saves: float = 0.0  # by leaving; joining adds this plus the change
    starts: Sequence[Start] = ()  # only in "best"

    @cached_property
    def inertia(self) -> float:
        return (centroid_cost if self.centres.ndim == 2 else medoid_cost)(self.table, self.labels)


def centroid_cost(X: Matrix, labels: Labels) -> float:
    """W, the sum of squared distances from the objects to their clusters' means."""
    return float(squared_errors(X, labels, centroids(X, labels, labels.max() + 1)).sum())


def medoid_cost(D: Matrix, labels: Labels) -> float:
    """M, the sum of distances from the objects to their clusters' most central members."""
    members = membership(labels, labels.max() + 1)
    return float(np.where(members.toarray(), members @ D, np.inf).min(axis=1).sum())


def relocate(X: Matrix, labels: Labels) -> Iterator[Step]:
    """Take the objects in turn, and move each to the cluster where W falls most.

    By Hartigan's formula, W changes by what joining adds, less what leaving saves.
    """
    means_of = RunningCentroids(X, k := labels.max() + 1)
    means = means_of(labels)

    def prices(rows: slice) -> tuple[Vector, Matrix]:
        n = means_of.sizes
        own = labels[rows, None] == np.arange(k)
        squares = cdist(X[rows], means, "sqeuclidean")
        saves = n / np.where(n > 1, n - 1, np.inf) * squares
        adds = n / (n + 1) * squares
        return saves[own], np.where(own, np.inf, adds)

    yield Step("start", X, labels, means)
    turns = improvements(prices, len(X), k, rounding_in(X))
    for i, new, saves, adds in turns:
        move = Move(i, int(labels[i]), new, adds - saves)
        labels = labels.copy()
        labels[i] = new
        means = means_of(labels)
        yield Step("move", X, labels, means, move, saves)


def relocate_by_medoids(D: Matrix, labels: Labels) -> Iterator[Step]:
    """The same for M. Either cluster may get another medoid, so every member is tried as one."""
    now = RunningTotals(D, labels)  # what each cluster would cost with each member as its medoid

    def prices(objects: slice) -> tuple[Vector, Matrix]:
        own = now.labels[objects, None] == np.arange(len(now.costs))
        without = now.totals - D[objects]
        np.fill_diagonal(without[:, objects], np.inf)  # whoever leaves cannot be the medoid
        saves = now.costs - now.least_by_cluster(without)
        joined = np.minimum(now.least_by_cluster(now.totals + D[objects]), now.sums[:, objects].T)
        return saves[own], np.where(own, np.inf, joined - now.costs)

    yield Step("start", D, now.labels, now.medoids)
    for i, target, saves, adds in improvements(prices, len(D), len(D), now.rounding):
        move = Move(i, int(now.labels[i]), target, change=adds - saves)
        now.move(i, target)
        yield Step("move", D, now.labels, now.medoids, move, saves)


QUALITIES = {"centroid": relocate, "medoid": relocate_by_medoids}


def random_partition(n: int, k: int, rng: Generator) -> Labels:
    """Every cluster gets one object, and the other objects go anywhere."""
    return rng.permutation(np.concatenate([np.arange(k), rng.integers(k, size=n - k)]))


def spread_partition(table: Matrix, quality: str, k: int, rng: Generator) -> Labels:
    """Every object joins the nearest of k objects that k-means++ draws."""

    def squares_to(objects: Indices) -> Matrix:
        if quality == "centroid":
            return cdist(table[objects], table, "sqeuclidean")
        # Only the object itself is at 0, so that there is always another one to draw.
        squares = np.maximum((table[objects] / (table[0].max() or 1)) ** 2, np.finfo(float).tiny)
        return squares * (objects[:, None] != np.arange(len(table)))

    seeds = np.array([draw.chosen for draw in kmeans_plus_plus(table, squares_to, k, rng)])
    labels = squares_to(seeds).argmin(axis=0)
    labels[seeds] = np.arange(k)
    return labels


@dataclass(eq=False, repr=False)
class Relocation(Estimator[Step]):
    """Improve a partition until no single object can move to another cluster with any gain.

    `quality` is "centroid" (squared distances to the means, as in k-means) or "medoid" (distances
    to the medoids, by any `metric`). The best of `n_init` starts is kept. `init` is "random",
    each object's starting cluster, or "mixed": one random start and then starts by k-means++,
    since random ones alone seldom find many clusters.

    Fitting sets `labels_`, `inertia_` and `starts_`.
    """

    n_clusters: Count = 8
    _: KW_ONLY
    quality: Literal["centroid", "medoid"] = "centroid"
    metric: Metric = "euclidean"
    p: float = 2
    init: Literal["mixed", "random"] | Data = "mixed"
    n_init: NumberOfStarts = "auto"
    random_state: Seed = 0

    def steps(self, X: Data) -> Iterator[Step]:
        self._check_parameters()
        check_enough_rows(table := self._table(X), self.n_clusters)
        search, starts = QUALITIES[self.quality], self._starts(table)
        return best_of((search(table, labels) for labels in starts), init="labels")

    def _table(self, X: Data) -> Matrix:
        """What the quality is computed from: checked coordinates, or else dissimilarities."""
        if self.quality == "medoid":
            return dissimilarity_matrix(X, self.metric, self.p)
        if self.metric != "euclidean":
            raise ValueError(
                'quality="centroid" takes means, so it needs coordinates and metric="euclidean", '
                f'not {self.metric!r}. With that metric, choose quality="medoid".'
            )
        return as_points(X)

    def _starts(self, table: Matrix) -> Iterator[Labels]:
        n, k, rng = len(table), self.n_clusters, random_generator(self.random_state)
        if isinstance(self.init, str):
            return (
                spread_partition(table, self.quality, k, rng)
                if start and self.init == "mixed"
                else random_partition(n, k, rng)
                for start in range(count_starts(self.n_init, n, fewest=10))
            )
        labels = np.asarray(self.init)
        if labels.shape != (n,) or set(labels.tolist()) != set(range(k)):
            raise ValueError(
                f'init must be "mixed", "random", or give each of the {n} objects a cluster '
                f"number from 0 to {k - 1} and use all n_clusters={k} numbers."
            )
        return iter([labels.astype(np.intp)])

    def _keep(self, steps: Iterator[Step]) -> None:
        best = last(steps)
        self.labels_, self.inertia_, self.starts_ = best.labels, best.inertia, best.starts
