"""Constraint-based clustering: k-means that obeys must-link and cannot-link pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import count
from typing import Any, Self

import numpy as np

from .core.arrays import Data, Indices, Labels, Matrix
from .core.estimator import Estimator, last
from .core.inputs import as_points
from .core.names import row_names
from .core.pairs import as_pairs, listed, refuse_joined
from .core.parameters import Count, Seed, random_generator
from .distances import distances_between
from .kmeans import KMeans, Step, vacancy
from .numerics.centres import centroids
from .numerics.colouring import cheapest_colouring
from .numerics.components import linked
from .starts import NumberOfStarts, best_of, count_starts


@dataclass(frozen=True, eq=False)
class Constraints:
    """Objects that must-links join form a group, which moves as one. Most groups are one object."""

    must_link: Indices  # pairs of rows
    cannot_link: Indices
    group: Labels  # of each object

    @classmethod
    def of(cls, X: Any, must_link: Data | None, cannot_link: Data | None) -> Self:
        must = as_pairs(X, must_link, "must_link")
        group = linked(must[:, 0], must[:, 1], len(X))
        return cls(must, as_pairs(X, cannot_link, "cannot_link"), group)

    def cheapest_labels(self, costs: Matrix) -> Labels:
        """A cluster for each group, at the least total cost that keeps the cannot-links."""
        labels = cheapest_colouring(costs, self.group[self.cannot_link])
        assert labels is not None, "`check` refuses pairs that cannot be obeyed"
        return labels

    def check(self, costs: Matrix, names: Sequence[str] | None) -> None:
        """Refuse pairs that no clustering can obey, by name."""
        (n_groups, k), apart = costs.shape, self.group[self.cannot_link]
        name = [*map(repr, names or range(len(self.group)))]
        refuse_joined(self.cannot_link[np.equal(*apart.T)], self.must_link, name)
        if n_groups < k:
            raise ValueError(
                f"must_link joins the objects into {n_groups} group(s), too few for "
                f"n_clusters={k}. Ask for fewer clusters, or remove a pair."
            )
        if cheapest_colouring(costs, apart) is None:
            tangle = linked(apart[:, 0], apart[:, 1], n_groups)[apart[:, 0]]
            culprit = next(
                t
                for t in np.unique(tangle)
                if cheapest_colouring(costs, apart[tangle == t]) is None
            )
            pairs = [f"({name[i]}, {name[j]})" for i, j in self.cannot_link[tangle == culprit]]
            also = ", together with must_link" if len(self.must_link) else ""
            raise ValueError(
                f"With n_clusters={k}, no clustering obeys the cannot_link pairs "
                f"{listed(pairs, ', ')}{also}. Ask for more clusters, or remove a pair."
            )


def constrained_lloyd(
    X: Matrix, centres: Matrix, rules: Constraints, max_iter: int
) -> Iterator[Step]:
    """k-means, in which "nearest" becomes "cheapest that the rules allow"."""
    labels, k = np.full(len(X), -1), len(centres)
    for t in count(1):
        costs = group_costs(X, centres, rules.group)
        clusters = rules.cheapest_labels(costs)
        while 0 in np.bincount(clusters, minlength=k):  # being alone breaks no rule
            empty, costliest = vacancy(clusters, costs[np.arange(len(costs)), clusters], k)
            clusters[costliest] = empty
        before, labels = labels, clusters[rules.group]
        yield Step("assign", t, labels, centres, X)
        if np.array_equal(labels, before) or t > max_iter:
            return
        centres = centroids(X, labels, k)
        yield Step("update", t, labels, centres, X)


def group_costs(X: Matrix, centres: Matrix, group: Labels) -> Matrix:
    """The summed squared distance from each group's objects (a row) to each centre."""
    squares = distances_between(centres, X, "sqeuclidean")
    return np.array([np.bincount(group, to_centre) for to_centre in squares], float).T


@dataclass(eq=False, repr=False)
class ConstrainedKMeans(Estimator[Step]):
    """k-means in which `must_link` pairs share a cluster and `cannot_link` pairs do not.

    A pair holds two row numbers, or two row names of a DataFrame. Pairs that no clustering can
    obey are refused. The other parameters are those of KMeans.
    """

    n_clusters: Count = 8
    _: KW_ONLY
    must_link: Data | None = None
    cannot_link: Data | None = None
    init: str | Data = "k-means++"
    n_init: NumberOfStarts = 10
    max_iter: Count = 300
    random_state: Seed = 0

    def steps(self, X: Data) -> Iterator[Step]:
        self._check_parameters()
        points = as_points(X)
        starts, rules = self._starts(points), self.rules(X)
        rules.check(group_costs(points, starts[0], rules.group), row_names(X))
        runs = (constrained_lloyd(points, start, rules, self.max_iter) for start in starts)
        return best_of(runs, init="centres")

    def rules(self, X: Data) -> Constraints:
        """The pairs, as row numbers of X."""
        rows = X if hasattr(X, "iloc") else as_points(X)
        return Constraints.of(rows, self.must_link, self.cannot_link)

    def among(self, X: Data, rows: Indices) -> tuple[Self, Matrix]:
        """This model for some of the objects, with the pairs between those; and their rows."""
        points, rules = as_points(X), self.rules(X)
        place = np.full(len(points), -1)
        place[rows] = np.arange(len(rows))
        must, cannot = (
            p[(p >= 0).all(axis=1)] for p in (place[rules.must_link], place[rules.cannot_link])
        )
        return replace(self, must_link=must, cannot_link=cannot), points[rows]

    def predict(self, X: Data) -> Labels:
        """The cluster of the nearest centre. New objects are in no pair."""
        return distances_between(self._as_new_points(X), self.cluster_centers_).argmin(axis=1)

    def _starts(self, points: Matrix) -> list[Matrix]:
        """The centres from which plain k-means would start."""
        rng = random_generator(self.random_state)
        starts = count_starts(self.n_init, len(points), fewest=10)
        plain = KMeans(self.n_clusters, init=self.init, n_init=1, random_state=rng)
        return [
            next(step.centres for step in plain.steps(points) if isinstance(step, Step))
            for _ in range(starts if isinstance(self.init, str) else 1)
        ]

    def _keep(self, steps: Iterator[Step]) -> None:
        end = last(steps)
        self.labels_, self.cluster_centers_, self.starts_ = end.labels, end.centres, end.starts
        self.inertia_, self.n_iter_ = end.inertia, min(end.round, self.max_iter)
