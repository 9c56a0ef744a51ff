"""PIC: where a view lacks an object, fill in its row of the graph, and not its features."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from ..core.arrays import Graph, Matrix, Vector
from ..core.parameters import NonNegative
from ..embedding import leading_graph_eigenpairs
from ..graphs import symmetrised
from ..kmeans import kmeans
from ..laplacians import laplacian, normalised
from ..numerics.eigen import Eigenpairs
from .base import MultiViewEstimator
from .endings import Clusters, embedding
from .simplex import minimum_on_simplex
from .view_graphs import adaptive, filled_in, view_neighbours, weighted_mean
from .views import Views


@dataclass(frozen=True)
class Filling:
    """Each view's graph as it was built, and with its empty rows filled in."""

    own: list[Graph]
    filled: list[Graph]


@dataclass(frozen=True)
class Consensus:
    """M = sum_v a_v N_v. `angles[u, v]` is the largest between two views' eigenspaces."""

    angles: Matrix
    weights: Vector
    M: Graph


def pic_steps(
    views: Views, c: int, k: int, beta: float, rng: Generator
) -> Iterator[Filling | Consensus | Clusters]:
    """Complete each view's graph, weigh the views by how their eigenspaces agree, and cut."""
    own = [adaptive(near) for near in view_neighbours(views, k)]
    filled = filled_in(own)
    yield Filling(own, filled)
    W = [symmetrised(S) for S in filled]
    N = [normalised(W_v) for W_v in W]
    spaces = [leading_graph_eigenpairs(W_v, c) for W_v in W]
    angles = np.array([[largest_angle(A, B) for _, B in spaces] for _, A in spaces])
    a = perturbation_weights(N, spaces, angles, beta)  # the least Σ ‖M F_v - F_v Λ_v‖² + β a'Qa
    a = a * views.say / (a @ views.say)
    M = weighted_mean(N, a)
    yield Consensus(angles, a, M)
    F = embedding(M, c, views)
    yield Clusters(kmeans(F, c, rng).labels, F)


def largest_angle(A: Matrix, B: Matrix) -> float:
    """The largest canonical angle, in radians, between the spans of orthonormal columns."""
    cosines = np.linalg.svd(A.T @ B, compute_uv=False)
    return float(np.arccos(min(cosines.min(), 1)))


def perturbation_weights(
    N: list[Graph], spaces: list[Eigenpairs], angles: Matrix, beta: float
) -> Vector:
    """The a on the simplex that minimises sum_v ||M F_v - F_v Lambda_v||^2 + beta a'Qa."""
    H = np.zeros((len(N), len(N)))
    for values, F in spaces:
        residuals = np.array([(N_u @ F - F * values).ravel() for N_u in N])
        H += residuals @ residuals.T  # a adds up to 1, so M's residual is their mixture
    Q = laplacian(np.pi - angles)  # views with like eigenspaces get like weights
    return minimum_on_simplex(H + beta * np.linalg.norm(H) / (np.linalg.norm(Q) or 1) * Q)


@dataclass(eq=False, repr=False)
class PIC(MultiViewEstimator):
    """Perturbation-oriented incomplete clustering. A row of NaN: the view lacks that object.

    `n_neighbors` is 15, or fewer if an average cluster does not have that many to offer. A larger
    `beta` draws the weights of the views together.
    Fitting sets `labels_`, `view_weights_`, `affinity_matrix_` (M) and `embedding_`.
    """

    _: KW_ONLY
    beta: NonNegative = 0.1

    allows_missing: ClassVar = True
    usual_neighbours: ClassVar = 15
    results: ClassVar = {"view_weights_": "weights", "affinity_matrix_": "M", "embedding_": "F"}

    def _steps(self, views: Views, rng: Generator) -> Iterator[Filling | Consensus | Clusters]:
        return pic_steps(views, self.n_clusters, self._neighbours(views), self.beta, rng)
