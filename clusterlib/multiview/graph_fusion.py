"""The graph family at its simplest: average the views' graphs, then cut the average."""

from collections.abc import Iterator
from dataclasses import dataclass

from numpy.random import Generator

from ..core.arrays import Graph
from ..spectral import SpectralStep, spectral_steps
from .base import MultiViewEstimator
from .view_graphs import view_graphs, weighted_mean
from .views import Views


@dataclass(frozen=True)
class Fusion:
    """Every view's graph, and their mean W."""

    graphs: list[Graph]
    W: Graph


def graph_fusion_steps(
    views: Views, c: int, k: int, rng: Generator
) -> Iterator[Fusion | SpectralStep]:
    """Spectral clustering of the mean of the views' k-nearest-neighbour graphs."""
    graphs = view_graphs(views, k)
    W = weighted_mean(graphs, views.say)
    yield Fusion(graphs, W)
    yield from spectral_steps(W, c, rng, X=views.joined)


@dataclass(eq=False, repr=False)
class GraphFusion(MultiViewEstimator):
    """Give each view a neighbour graph and a vote on every edge: an equal one, but for short texts.

    Fitting sets `labels_`, `affinity_matrix_` (the mean graph) and `embedding_`.
    """

    def _steps(self, views: Views, rng: Generator) -> Iterator[object]:
        return graph_fusion_steps(views, self.n_clusters, self._neighbours(views), rng)
