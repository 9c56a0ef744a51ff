"""Spectral clustering: k-means on the lowest eigenvectors of a similarity graph's Laplacian."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import chain
from typing import Literal, TypeAlias, cast

from numpy.random import Generator

from .core.arrays import Data, Graph, Labels, Matrix, Rows, Vector
from .core.copies import check_enough_rows
from .core.estimator import Estimator
from .core.graph_inputs import as_graph, check_not_distances
from .core.parameters import Count, Positive, Seed, check_n_clusters, random_generator
from .embedding import spectrum
from .graph_choice import Chosen, Trial, clearest_graph, kept_together, neighbour_counts
from .graphs import (
    SCALE_NEIGHBOUR,
    GraphKind,
    Similarity,
    components,
    covering_radius,
    graph_points,
    local_scales,
    similarity_graph,
    symmetrised,
    unit_rows,
)
from .kmeans import Step, kmeans_steps
from .laplacians import Laplacian
from .numerics.eigen import Eigenpairs
from .numerics.neighbours import Neighbours, distinct_neighbours
from .starts import Draw


@dataclass(frozen=True)
class Similarities:
    """The graph S, which may be one-way, and its number of neighbours."""

    S: Graph
    n_neighbors: int | None


@dataclass(frozen=True)
class Weights:
    """The symmetric graph W, and each vertex's connected component."""

    W: Graph
    components: Labels


@dataclass(frozen=True)
class Spectrum:
    """The Laplacian's c lowest eigenvalues, and their eigenvectors as columns."""

    eigenvalues: Vector
    eigenvectors: Matrix


@dataclass(frozen=True)
class Embedding:
    """Row i of F is object i's new position."""

    F: Matrix


@dataclass(frozen=True)
class Grouping:
    """A step of k-means on the rows of F."""

    kmeans: Draw | Step


@dataclass(frozen=True)
class Partition:
    """The result, with what led to it."""

    labels: Labels
    W: Graph
    eigenvalues: Vector
    F: Matrix


SpectralStep: TypeAlias = (
    Chosen | Similarities | Weights | Spectrum | Embedding | Grouping | Partition
)


# fmt: off
def spectral_steps(
    S: Graph, c: int, rng: Generator, kind: str = "symmetric",
    X: Rows | None = None, solved: Eigenpairs | None = None,
) -> Iterator[SpectralStep]:
    """Cut the graph S into c clusters. X, if known, holds the points behind S.

    `solved` holds its c lowest eigenpairs, if they were found while the graph was chosen.
    """
    W = symmetrised(S)
    yield Weights(W, components(W))
    together = yield from kept_together(W, c, X)
    values, F = solved or spectrum(W, c, kind, together)
    yield Spectrum(values, F)
    F = unit_rows(F) if kind == "symmetric" else F
    yield Embedding(F)
    for step in kmeans_steps(F, c, rng):
        yield Grouping(step)
    yield Partition(cast(Step, step).labels, W, values, F)
# fmt: on


@dataclass(eq=False, repr=False)
class SpectralClustering(Estimator[SpectralStep]):
    """Join similar objects in a graph, and cut the graph where it is weakest.

    With graph="precomputed", X is the graph. Otherwise `n_neighbors`, `sigma` and `epsilon` are
    taken from the data unless you give them.

    Fitting sets `labels_`, `affinity_matrix_`, `eigenvalues_`, `embedding_` and `n_neighbors_`.
    `choices_` holds the value of each `Chosen` step, by its name.
    """

    n_clusters: Count = 2
    _: KW_ONLY
    graph: Literal[GraphKind, "precomputed"] = "knn"
    similarity: Similarity = "gaussian"
    laplacian: Laplacian = "symmetric"
    n_neighbors: Count | None = None
    sigma: Positive | None = None
    epsilon: Positive | None = None
    random_state: Seed = 0

    _takes_sparse = True

    def steps(self, X: Data) -> Iterator[SpectralStep]:
        self._check_parameters()
        if self.epsilon is not None and self.graph != "epsilon":
            raise ValueError(
                f'graph="{self.graph}" has no radius. For epsilon, use graph="epsilon".'
            )
        c, rng = self.n_clusters, random_generator(self.random_state)
        if self.graph == "precomputed":
            S = as_graph(X)
            check_not_distances(X)
            check_n_clusters(c, S.shape[0])
            return chain([Similarities(S, None)], spectral_steps(S, c, rng, self.laplacian))
        check_enough_rows(points := graph_points(X, self.graph, self.similarity), c)
        return self._from_points(points, rng)

    def _from_points(self, X: Rows, rng: Generator) -> Iterator[SpectralStep]:
        c, kind, n = self.n_clusters, self.laplacian, X.shape[0]
        counts = neighbour_counts(n, c)
        only_widths = (self.graph == "complete" or self.epsilon) and self.similarity != "adaptive"
        if self.n_neighbors or only_widths or len(counts) == 1:
            k = self.n_neighbors or min(SCALE_NEIGHBOUR, counts[-1])
            k = min(k, n - 1) or 1  # there are no more neighbours than that
            best = self._trial(X, k, distinct_neighbours(X, k + 1))
        else:
            best = yield from clearest_graph(X, c, kind, self._trial)
        if self.graph == "epsilon" and self.epsilon is None:
            yield Chosen("epsilon", covering_radius(best.near))
        if self.similarity == "gaussian" and self.sigma is None:
            yield Chosen("sigma", local_scales(best.near))
        yield Similarities(best.S, best.k)
        solved = best.lowest.first(c) if best.lowest else None
        yield from spectral_steps(best.S, c, rng, kind, best.X, solved)

    def _trial(self, X: Rows, k: int, near: Neighbours) -> Trial:
        graph = cast(GraphKind, self.graph)
        S = similarity_graph(X, graph, self.similarity, k, self.sigma, self.epsilon, near)
        return Trial(X, k, near.first(k), S)

    def _keep(self, steps: Iterator[SpectralStep]) -> None:
        choices = {}
        for step in steps:
            if isinstance(step, Chosen):
                choices[step.name] = step.value
            elif isinstance(step, Similarities):
                k = step.n_neighbors
        assert isinstance(step, Partition)
        self.labels_, self.affinity_matrix_ = step.labels, step.W
        self.eigenvalues_, self.embedding_ = step.eigenvalues, step.F
        self.n_neighbors_, self.choices_ = k, choices
