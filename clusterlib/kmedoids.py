"""k-medoids: k of the objects stand for the rest, and are swapped for better ones."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Self

import numpy as np
from scipy.sparse import csc_array

from .core.arrays import Data, Indices, Labels, Matrix, Vector
from .core.copies import check_enough_rows
from .core.estimator import Estimator, last
from .core.parameters import Count, Seed, random_generator
from .distances import Metric, Space, dissimilarity_matrix
from .numerics.centres import membership, two_least
from .numerics.euclidean import dense
from .numerics.turns import improvements
from .starts import NumberOfStarts, Start, best_of, count_starts


@dataclass(frozen=True)
class Step:
    """The medoids at a start or after a swap. "best" ends a run, and repeats its best start."""

    kind: Literal["start", "swap", "best"]
    medoids: Indices
    labels: Labels
    inertia: float  # M, the sum of distances from the objects to their nearest medoids
    change: float = 0.0  # in M, by this swap
    starts: Sequence[Start] = ()  # only in "best"


def swaps(D: Matrix, medoids: Indices) -> Iterator[Step]:
    """Try each object as a medoid; swap it in at once if that lowers the cost M.

    `costs` gives M now, and M if a candidate (a row) replaced a medoid (a column).
    """
    labels, first, second, members = two_nearest(D, medoids)

    def costs(rows: slice) -> tuple[Vector, Matrix]:
        kept = np.minimum(D[rows], first)  # if its medoid stays
        gone = np.minimum(D[rows], second)  # if its medoid goes
        M = kept.sum(axis=1) + members @ (gone - kept).T
        return np.full(len(kept), first.sum()), M.T

    yield Step("start", medoids, labels, first.sum())
    turns = improvements(costs, len(D), len(D))
    for i, j, before, after in turns:
        change = after - before  # in M
        medoids = np.where(medoids == medoids[j], i, medoids)
        labels, first, second, members = two_nearest(D, medoids)
        yield Step("swap", medoids, labels, first.sum(), change)


def two_nearest(D: Matrix, medoids: Indices) -> tuple[Labels, Vector, Vector, csc_array]:
    """The labels, each object's distances to its two nearest medoids, and the members."""
    labels, first, second = two_least(D[medoids])
    labels[medoids] = np.arange(len(medoids))  # even if two medoids coincide
    return labels, first, second, membership(labels, len(medoids))


@dataclass(eq=False, repr=False)
class KMedoids(Estimator[Step]):
    """Look for the k objects with the least sum of distances to the objects nearest to them.

    The swaps are PAM's, made as in FasterPAM (Schubert and Rousseeuw). `init` is "random" or the
    row numbers of the starting medoids. The best of `n_init` starts is kept.

    Fitting sets `labels_`, `medoid_indices_`, `inertia_`, `starts_` and `cluster_centers_` (the
    medoids' rows, or None if the metric is "precomputed").
    """

    n_clusters: Count = 8
    _: KW_ONLY
    metric: Metric = "euclidean"
    p: float = 2
    init: Literal["random"] | Data = "random"
    n_init: NumberOfStarts = "auto"
    random_state: Seed = 0

    _takes_sparse = True

    def steps(self, X: Data) -> Iterator[Step]:
        self._check_parameters()
        check_enough_rows(D := dissimilarity_matrix(X, self.metric, self.p), self.n_clusters)
        return best_of((swaps(D, start) for start in self._starts(len(D))), init="medoids")

    def fit(self, X: Data, y: object = None) -> Self:
        super().fit(X)
        self.cluster_centers_: Any = None
        if self.metric != "precomputed":
            self._medoids = Space.of(X, self.metric, self.p).subset(self.medoid_indices_)
            self.cluster_centers_ = dense(self._medoids.table)
        if self.metric in ("gower", "hamming"):  # the rows as given, with their text
            self.cluster_centers_ = getattr(X, "iloc", np.asarray(X))[self.medoid_indices_]
        return self

    def predict(self, X: Data) -> Labels:
        """Each new object's nearest medoid. If "precomputed", X has its distances to the old."""
        if self.metric == "precomputed":
            return dense(self._as_new_points(X))[:, self.medoid_indices_].argmin(axis=1)
        self._check_fitted()
        self._medoids.as_coordinates(X)  # a bad cell is named before a wrong shape
        self._check_columns(X)
        return self._medoids.distances_from(X).argmin(axis=1)

    def _starts(self, n: int) -> list[Indices]:
        k, rng = self.n_clusters, random_generator(self.random_state)
        if isinstance(self.init, str):
            count = count_starts(self.n_init, n, fewest=3)
            return [rng.choice(n, k, replace=False) for _ in range(count)]
        rows = np.asarray(self.init)
        if rows.shape != (k,) or len(set(rows.tolist()) & set(range(n))) < k:
            raise ValueError(
                f'init must be "random", or n_clusters={k} different row numbers from 0 to {n - 1}.'
            )
        return [rows.astype(np.intp)]

    def _keep(self, steps: Iterator[Step]) -> None:
        best = last(steps)
        self.labels_, self.medoid_indices_ = best.labels, best.medoids
        self.inertia_, self.starts_ = float(best.inertia), best.starts
