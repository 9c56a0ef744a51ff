"""What the multi-view estimators share: preparing the views, and keeping the result."""

import warnings
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import chain
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import Generator

from ..core.arrays import Data, Indices
from ..core.copies import check_enough_rows
from ..core.estimator import Estimator
from ..core.parameters import Count, Seed, check_n_clusters, random_generator
from ..core.progress import with_progress
from ..core.views import check_overlap, rows_of
from .preparation import Detail, Preparation, without_noise
from .scaling import Scale, scaled, scaled_views
from .views import Views, as_views


@dataclass(eq=False, repr=False)
class MultiViewEstimator(Estimator[Any]):
    """A subclass adds its own keyword-only fields and writes `_steps`.

    `results` maps each fitted attribute besides `labels_` to a field, and takes it from the last
    step that has that field.
    """

    n_clusters: Count = 2
    _: KW_ONLY
    scale: Scale | None = "auto"
    drop_noise: bool = True
    n_neighbors: Count | None = None
    random_state: Seed = 0

    allows_missing: ClassVar[bool] = False
    usual_neighbours: ClassVar[int] = 10
    results: ClassVar[dict[str, str]] = {"affinity_matrix_": "W", "embedding_": "F"}
    _scaled = staticmethod(scaled)

    @abstractmethod
    def _steps(self, views: Views, rng: Generator) -> Iterator[Any]:
        """The method's own steps, on the prepared views."""

    def steps(self, X: Data, detailed: bool = False) -> Iterator[Any]:
        """X is a list or dict of views, each with one row per object.

        `detailed` adds the preparation, and the steps within a round.
        """
        preparation = self.prepare(X)
        steps = self._steps(preparation.views, random_generator(self.random_state))
        return (s for s in chain([preparation], steps) if detailed or not isinstance(s, Detail))

    def prepare(self, X: Data) -> Preparation:
        """The first step alone: the views checked, lined up, scaled and rid of noise."""
        self._check_parameters()
        given = as_views(X, self.allows_missing)
        check_n_clusters(self.n_clusters, given.n)
        views = scaled_views(given, self.scale, self._scaled)
        if self.drop_noise and len(views.tables) > 1:
            preparation = without_noise(given, views, self.n_clusters)
        else:
            preparation = Preparation(views, np.ones(len(views.tables), bool), None)
        check_overlap(preparation.views.names, given.present[preparation.kept])
        check_enough_rows(preparation.views.original[:, None], self.n_clusters)
        return preparation

    def fit(self, X: Data, y: object = None) -> Self:
        self._keep(self.steps(X, detailed=True))
        return self

    def among(self, X: Data, rows: Indices) -> tuple[Self, Any]:
        """The model and the views for some of the objects, for `metrics.stability`."""
        return self, rows_of(X, rows)

    def _neighbours(self, views: Views) -> int:
        """The given count, or the usual one, or fewer if an average cluster is smaller."""
        per_cluster = (len(np.unique(views.original)) - 1) // self.n_clusters
        return self.n_neighbors or max(1, min(self.usual_neighbours, per_cluster))

    def _keep(self, steps: Iterator[Any]) -> None:
        self.preparation_ = preparation = next(steps)
        self.view_names_, self.left_out_ = preparation.scaled.names, preparation.left_out
        self.object_names_ = preparation.scaled.object_names
        for name in self.left_out_:
            warnings.warn(
                f"{name!r} is left out as noise: it agrees with no other view, and has no groups "
                "that could be the clusters. Check its rows' order, or pass drop_noise=False.",
                stacklevel=3,
            )
        fields = {"labels_": "labels", **self.results}
        latest: dict[str, Any] = {}
        for step in with_progress(steps, type(self).__name__, None):
            latest |= {name: getattr(step, f) for name, f in fields.items() if hasattr(step, f)}
        spread = np.eye(len(preparation.kept))[:, preparation.kept]  # a view left out weighs 0
        for name, value in latest.items():
            setattr(self, name, spread @ value if name.endswith("weights_") else value)
