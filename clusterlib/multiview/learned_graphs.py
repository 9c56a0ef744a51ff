"""GBS and GMC: learn one graph that is close to every view's and has exactly c components.

    minimise  sum_v w_v ||U - S_v||^2 + 2 lambda tr(F' L_U F)

over U with rows on the simplex and no edge that no view has, and F with F'F = I. The second term
is the sum of the c lowest eigenvalues of U's Laplacian, so it is zero once U has c components:
those are the clusters. GMC is GBS with one more line, which relearns the S_v.
"""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import ClassVar, Literal, TypeAlias, cast

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array, eye_array

from ..core.arrays import Graph, Indices, Labels, Matrix, Vector
from ..core.estimator import last
from ..core.memory import check_memory
from ..core.parameters import Count
from ..graphs import GraphKind, Similarity, components, similarity_graph
from ..laplacians import degrees, laplacian
from ..numerics.eigen import lowest_eigenpairs
from ..numerics.neighbours import Neighbours, squared_distances_of_pairs
from ..spectral import Partition, spectral_steps
from .base import MultiViewEstimator
from .preparation import Detail
from .simplex import onto_simplex
from .view_graphs import (
    adaptive,
    has_opinion,
    row_normalised,
    rows_times,
    view_neighbours,
    weighted_mean,
)
from .views import Views

CLOSEST = 1e-3  # a view that equals U would otherwise get an infinite weight
HIGHEST_LAMBDA = 2.0**100  # the votes have long stopped counting; doubling on would overflow


@dataclass(frozen=True)
class Embedding(Detail):
    """The c lowest eigenpairs of the Laplacian of the last round's U. Row i of F is object i."""

    eigenvalues: Vector
    F: Matrix


@dataclass(frozen=True)
class Tolls(Detail):
    """For each edge (i, j): the views' weighted mean vote, and the toll on its span in F."""

    i: Indices
    j: Indices
    votes: Vector
    tolls: Vector


@dataclass(frozen=True)
class Round:
    """The fused graph U, projected from the graphs S with this lambda. `labels`: its components.

    The very last step repeats the last round with exactly c labels, and an `outcome` that says
    how they arose.
    """

    number: int
    lam: float
    S: list[Graph]
    w: Vector
    U: Graph
    labels: Labels
    outcome: Literal["components", "pooled", "cut"] | None = None

    @property
    def weights(self) -> Vector:
        return self.w / self.w.sum()

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1


LearnedGraphStep: TypeAlias = Embedding | Tolls | Round


def graph_rounds(
    S: list[Graph], c: int, max_iter: int, views: Views, near: Sequence[Neighbours]
) -> Iterator[LearnedGraphStep]:
    """Steer lambda until U has c components. Given each view's neighbours, this is GMC.

    In F, a copy of an object lies on its original.
    """
    say = np.sqrt(views.say)  # all 1, but for short texts
    U = row_normalised(weighted_mean(S, say))  # the mean graph
    w, lam = say / say.sum(), 1.0
    i, j = U.nonzero()  # the edges that some view offers
    yield (step := Round(0, 0.0, S, w, U, components(U)))
    if step.count > c:  # and no new edge can join them
        return
    for number in range(1, max_iter + 1):
        if step.count <= c:
            eigenvalues, F = lowest_eigenpairs(laplacian(U), c)
            yield Embedding(eigenvalues, F := F[views.original])
        S = [relearned(near[v], U, w[v]) for v in range(len(S))] if near else S  # only in GMC
        w = say * view_weights(S, U)  # 1 / (2 ‖U - S_v‖)
        votes = weighted_mean(S, w)[i, j]
        spans = squared_distances_of_pairs(F, i, j)
        tolls = lam * spans / (2 * w.sum())
        yield Tolls(i, j, votes, tolls)
        U = fused_graph(votes - tolls, i, j, len(F))  # project
        yield (step := Round(number, lam, S, w, U, components(U)))
        if step.count == c:
            return
        lam = min(2 * lam, HIGHEST_LAMBDA) if step.count < c else lam / 2


def relearned(near: Neighbours, U: Graph, w_v: float) -> Graph:
    """GMC's graph of a view: the adaptive one, with e_j - 2 w_v u_ij for each cost e_j."""
    j, e = near
    u = U[np.arange(len(e)).repeat(j.shape[1]), j.ravel()].reshape(e.shape) if e.size else e
    return adaptive(Neighbours(j, e - 2 * w_v * u * has_opinion(near)[:, None]))


def view_weights(S: list[Graph], U: Graph) -> Vector:
    """1 / (2 ||U - S_v||)."""
    distances = np.sqrt([((U - S_v) ** 2).sum() for S_v in S])
    return 1 / (2 * np.maximum(distances, CLOSEST))


def fused_graph(y: Vector, i: Indices, j: Indices, n: int) -> Graph:
    """The graph with y on the edges (i, j), listed row by row, and each row put on the simplex."""
    place = np.arange(len(i)) - np.searchsorted(i, np.arange(n))[i]
    rows = np.full((n, place.max(initial=0) + 1), -np.inf)
    rows[:, 0] = 0  # so that a row without edges has a largest entry too
    rows[i, place] = y
    u = onto_simplex(rows)[i, place]
    return csr_array((u[u > 0], (i[u > 0], j[u > 0])), shape=(n, n))


@dataclass(eq=False, repr=False)
class LearnedGraph(MultiViewEstimator):
    """What GBS and GMC share.

    `n_neighbors` is 15, or fewer if an average cluster does not have that many to offer.
    Fitting sets `labels_`, `affinity_matrix_` (U), `view_weights_`, `n_iter_` and `outcome_`:
    "components" if the clusters are U's components; "pooled" if U had too many, and near ones
    were joined; "cut" if it had too few after `max_iter` rounds, and was cut spectrally.
    """

    _: KW_ONLY
    max_iter: Count = 50

    usual_neighbours: ClassVar = 15
    results: ClassVar = {
        "affinity_matrix_": "U",
        "view_weights_": "weights",
        "n_iter_": "number",
        "outcome_": "outcome",
    }

    def _learning(
        self, views: Views, rng: Generator, S: list[Graph], near: Sequence[Neighbours] = ()
    ) -> Iterator[LearnedGraphStep]:
        """The rounds, then c clusters even if U has not c components."""
        c = self.n_clusters
        for step in graph_rounds(S, c, self.max_iter, views, near):
            yield step
        assert isinstance(step, Round)
        if step.count == c:
            yield replace(step, outcome="components")
        else:
            labels = cast(Partition, last(spectral_steps(step.U, c, rng, X=views.joined))).labels
            yield replace(step, labels=labels, outcome="pooled" if step.count > c else "cut")


@dataclass(eq=False, repr=False)
class GBS(LearnedGraph):
    """The graph-based system: fuse view graphs that stay as they were built.

    `graph` and `similarity` are those of `SpectralClustering`. See `LearnedGraph` for the rest.
    """

    _: KW_ONLY
    graph: GraphKind = "knn"
    similarity: Similarity = "adaptive"

    def _steps(self, views: Views, rng: Generator) -> Iterator[LearnedGraphStep]:
        if self.graph == "complete":  # an edge takes the room of about ten numbers
            what = f"Complete graphs of {views.n:,} objects"
            check_memory(10 * len(views.tables) * views.n**2, what, 'Use graph="knn".')
        k = self._neighbours(views)
        S = [adaptive(near) for near in view_neighbours(views, k)]
        if (self.graph, self.similarity) != ("knn", "adaptive"):
            S = [self._other_graph(views, v, k, S_v) for v, S_v in enumerate(S)]
        return self._learning(views, rng, S)

    def _other_graph(self, views: Views, v: int, k: int, usual: Graph) -> Graph:
        """View v's graph, with copies as one. An object left alone gets its `usual` row."""
        distinct, place = np.unique(views.original, return_inverse=True)
        S = csr_array(similarity_graph(views.tables[v][distinct], self.graph, self.similarity, k))
        S = rows_times(views.present[v], S[place] @ eye_array(views.n, format="csr")[distinct])
        return row_normalised(S + rows_times(degrees(S) == 0, usual))


@dataclass(eq=False, repr=False)
class GMC(LearnedGraph):
    """Graph-based multi-view clustering: the fused graph and the view graphs improve each other.

    See `LearnedGraph` for the parameters and what fitting sets.
    """

    def _steps(self, views: Views, rng: Generator) -> Iterator[LearnedGraphStep]:
        near = view_neighbours(views, self._neighbours(views))
        return self._learning(views, rng, list(map(adaptive, near)), near)
