"""k-means: give each object to its nearest centre, move each centre to its mean, repeat."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from itertools import count
from typing import Any, Literal, cast

import numpy as np
from numpy.random import Generator

from .core.arrays import Data, Labels, Matrix, Rows, Vector
from .core.copies import check_enough_rows
from .core.estimator import Estimator, last
from .core.inputs import as_centres, as_rows
from .core.memory import check_memory
from .core.parameters import Count, NonNegative, Seed, random_generator
from .numerics.centres import RunningCentroids, centroids, squared_errors
from .numerics.euclidean import SquaredDistances, dense
from .numerics.nearest_centre import NearestCentre
from .starts import SEEDINGS, Draw, NumberOfStarts, Start, best_of, count_starts


@dataclass(frozen=True)
class Step:
    """The clusters and centres after one action. "best" ends a run, and repeats its best start."""

    kind: Literal["assign", "refill", "update", "best"]
    round: int
    labels: Labels
    centres: Matrix
    X: Rows = field(repr=False)
    starts: Sequence[Start] = ()  # only in "best"

    @cached_property
    def inertia(self) -> float:
        """The sum of squared distances from the objects to their own centres."""
        return float(squared_errors(self.X, self.labels, self.centres).sum())


def lloyd(squares: SquaredDistances, centres: Matrix, max_iter: int, tol: float) -> Iterator[Step]:
    """Assign and update in turn, until no object changes cluster."""
    X, k = squares.X, len(centres)
    nearest = NearestCentre(squares)  # argmin of ‖x - c‖²
    means_of = RunningCentroids(X, k)
    labels, done = np.empty(0, np.intp), False
    for t in count(1):
        before, labels = labels, nearest(centres)
        yield Step("assign", t, labels, centres, X)
        while 0 in np.bincount(labels, minlength=k):
            labels, centres = refill(X, labels, centres)
            yield Step("refill", t, labels, centres, X)
        if np.array_equal(labels, before) or done:
            return
        old, centres = centres, means_of(labels)
        done = t == max_iter or ((centres - old) ** 2).sum() < tol
        yield Step("update", t, labels, centres, X)


def refill(X: Rows, labels: Labels, centres: Matrix) -> tuple[Labels, Matrix]:
    """An empty cluster has no mean. Restart it on the object that is farthest from its centre."""
    empty, farthest = vacancy(labels, squared_errors(X, labels, centres), len(centres))
    labels, centres = labels.copy(), centres.copy()
    labels[farthest], centres[empty] = empty, dense(X[[farthest]])
    return labels, centres


def vacancy(labels: Labels, costs: Vector, k: int) -> tuple[int, int]:
    """An empty cluster, and the costliest object that can go there without emptying its own."""
    sizes = np.bincount(labels, minlength=k)
    return int(sizes.argmin()), int(np.where(sizes[labels] > 1, costs, -1).argmax())


def kmeans_steps(
    X: Rows,
    n_clusters: int,
    rng: Generator,
    init: str | Matrix = "k-means++",
    n_init: int = 10,
    max_iter: int = 300,
    tol: float = 0.0,
) -> Iterator[Draw | Step]:
    """Seed and run each start in turn, then yield the best. Given centres are run once."""
    squares = SquaredDistances(X)
    if tol:  # a share of the columns' mean variance
        mean = centroids(X, np.zeros(X.shape[0], np.intp), 1)
        tol *= squares.exact(mean).mean() / X.shape[1]
    if not isinstance(init, str):
        return best_of([lloyd(squares, init, max_iter, tol)], init="centres")

    def start() -> Iterator[Draw | Step]:
        for draw in SEEDINGS[init](X, lambda rows: squares.exact(X[rows]), n_clusters, rng):
            yield draw
        yield from lloyd(squares, draw.centres, max_iter, tol)

    return best_of((start() for _ in range(n_init)), init="centres")


def kmeans(X: Rows, n_clusters: int, rng: Generator, **options: Any) -> Step:
    """Only the last of `kmeans_steps`, for the methods that use k-means as a part."""
    return cast(Step, last(kmeans_steps(X, n_clusters, rng, **options)))


@dataclass(eq=False, repr=False)
class KMeans(Estimator[Draw | Step]):
    """Look for the k centres with the least sum of squared distances to their objects.

    `init` may hold one row for each starting centre. The best of `n_init` starts is kept. A start
    ends when no object changes cluster, after `max_iter` updates, or when the centres' squared
    moves add up to less than `tol` times the mean variance of the columns.

    Fitting sets `labels_`, `cluster_centers_`, `inertia_`, `n_iter_` and `starts_`.
    """

    n_clusters: Count = 8
    _: KW_ONLY
    init: Literal["k-means++", "random"] | Data = "k-means++"
    n_init: NumberOfStarts = "auto"
    max_iter: Count = 300
    tol: NonNegative = 1e-4
    random_state: Seed = 0

    _takes_sparse = True

    def steps(self, X: Data) -> Iterator[Draw | Step]:
        self._check_parameters()
        points, k, init = as_rows(X), self.n_clusters, self.init
        n, p = points.shape
        check_enough_rows(points, k)
        check_memory(k * p, "The centres", "Use fewer columns or clusters.")
        init = init if isinstance(init, str) else as_centres(init, "init", X, k, p)
        rng, n_init = random_generator(self.random_state), count_starts(self.n_init, n, fewest=10)
        return kmeans_steps(points, k, rng, init, n_init, self.max_iter, self.tol)

    def predict(self, X: Data) -> Labels:
        """The cluster of the nearest centre, for each new object."""
        return NearestCentre(SquaredDistances(self._as_new_points(X)))(self.cluster_centers_)

    def transform(self, X: Data) -> Matrix:
        """The distance from each object (a row) to each centre (a column)."""
        return np.sqrt(SquaredDistances(self._as_new_points(X)).exact(self.cluster_centers_).T)

    def fit_transform(self, X: Data, y: object = None) -> Matrix:
        return self.fit(X).transform(X)

    def score(self, X: Data, y: object = None) -> float:
        """Minus the sum of squared distances to the nearest centres, so that higher is better."""
        errors = squared_errors(self._as_new_points(X), self.predict(X), self.cluster_centers_)
        return -float(errors.sum())

    def _keep(self, steps: Iterator[Draw | Step]) -> None:
        best = cast(Step, last(steps))
        self.labels_, self.cluster_centers_, self.starts_ = best.labels, best.centres, best.starts
        self.inertia_, self.n_iter_ = best.inertia, min(best.round, self.max_iter)
