"""MVCC: factorise every view into c concepts, and draw the views' memberships to one consensus.

    minimise  sum_v ||X_v - V_v W_v' X_v||^2 + alpha tr(V_v' L_v V_v) + beta a_v ||V_v - C||^2
              + (beta gamma / 2) ||a||^2

A concept is a mixture of objects (a column of W), and an object a mixture of concepts (a row of
V). The arrays W and V hold one n x c matrix for each view, so each line below serves them all.
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from itertools import count
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import Generator

from ..core.arrays import Data, Graph, Indices, Labels, Matrix, Rows, Vector
from ..core.parameters import Count, NonNegative, Positive
from ..core.views import rows_of
from ..graphs import symmetrised, unit_rows
from ..kmeans import kmeans
from ..laplacians import degrees, normalised
from ..metrics.labels import numbered
from .base import MultiViewEstimator
from .preparation import Detail
from .scaling import non_negative
from .simplex import onto_simplex
from .split_views import SplitViews
from .subspaces import shared_directions, view_factors
from .view_graphs import gaussian_graph, neighbours_among
from .views import Views

FEWEST_ROUNDS = 10  # a poor start hardly moves at first
TINY = 1e-100  # keeps 0 / 0 away from an object whose row is all zeros


@dataclass(frozen=True)
class Ratios(Detail):
    """What a round multiplies each entry of W and of V by. Above 1, it grows."""

    W: Matrix
    V: Matrix


@dataclass(frozen=True)
class Round:
    """Every view's W and V, the consensus C, and each object's strongest concept in it."""

    number: int
    W: Matrix
    V: Matrix
    C: Matrix
    weights: Vector
    labels: Labels

    def concepts(self, views: Views) -> list[Matrix]:
        """W'X for each prepared view: a row for each concept, in that view's own columns."""
        return [W.T @ X for W, X in zip(self.W, views.tables, strict=True)]


def concept_rounds(
    K: SplitViews, S: list[Graph], V: Matrix, alpha: float, beta: float, gamma: float
) -> Iterator[Ratios | Round]:
    """Multiply each entry by (what pulls it up) / (what pulls it down), for ever."""
    W, C, a = V, V[0], np.full(len(V), 1 / len(V))
    KW, D = K @ W, np.array([degrees(S_v)[:, None] for S_v in S])
    for number in count(1):
        W_ratio = (K @ V) / (KW @ (V.mT @ V) + TINY)
        W = W * W_ratio
        KW, pull = K @ W, beta * a[:, None, None]
        SV = np.array([S[v] @ V[v] for v in range(len(V))])
        up = KW + alpha * SV + pull * C
        down = V @ (W.mT @ KW) + alpha * D * V + pull * V + TINY
        yield Ratios(W_ratio, up / down)
        V = V * up / down
        lengths = np.linalg.norm(V, axis=1, keepdims=True) + TINY
        V, W, KW = V / lengths, W * lengths, KW * lengths
        C = np.average(V, axis=0, weights=a)
        a = onto_simplex(-np.sum((V - C) ** 2, axis=(1, 2)) / gamma)
        yield Round(number, W, V, C, a, C.argmax(axis=1))


def smoothing_graph(X: Rows, original: Indices, k: int) -> Graph:
    """A view's normalised neighbour graph. A row of zeros has no direction, and so no edges."""
    near = neighbours_among(X, X.sum(axis=1) > 0, original, k)
    return normalised(symmetrised(gaussian_graph(near, k)))


def variance_per_concept(K: SplitViews, labels: Labels, m: int) -> float:
    """The sum of squares between the clusters, per view and cluster: what a concept is worth."""
    G = np.eye(labels.max() + 1)[labels]
    H = (G - G.mean(axis=0)) / np.sqrt(G.sum(axis=0))
    return float(np.sum(H * (K @ np.array([H] * m)))) / (m * G.shape[1])


@dataclass(eq=False, repr=False)
class MVCC(MultiViewEstimator):
    """Multi-view clustering via concept factorisation, in this process or on a Dask `client`.

    `alpha` smooths the memberships along each view's graph, and `beta` draws each view to the
    consensus. Both count in units of the variance that one concept explains, so they mean the
    same on any data. A larger `gamma` evens out the views' weights. `init` may give a starting
    label for each object. Each view is cut into `n_blocks` blocks of rows; by default, as few as
    give every worker the same number.

    Fitting sets `labels_`, `consensus_` (C), `view_weights_` and `n_iter_`.
    """

    _: KW_ONLY
    alpha: NonNegative = 1.0
    beta: NonNegative = 30.0
    gamma: Positive = 1.0
    init: Data | None = None
    max_iter: Count = 200
    tol: NonNegative = 1e-3
    client: Any = None
    n_blocks: Count | None = None

    usual_neighbours: ClassVar = 5
    results: ClassVar = {"consensus_": "C", "view_weights_": "weights", "n_iter_": "number"}
    _scaled = staticmethod(non_negative)

    def among(self, X: Data, rows: Indices) -> tuple[Self, Any]:
        init = None if self.init is None else np.asarray(self.init)[rows]
        return replace(self, init=init), rows_of(X, rows)

    def _steps(self, views: Views, rng: Generator) -> Iterator[Ratios | Round]:
        c, m, labels = self.n_clusters, len(views.tables), self._start(views, rng)
        K = SplitViews(views.tables, self.client, self.n_blocks)
        S = K.each(smoothing_graph, views.original, self._neighbours(views))
        C = unit_rows((np.eye(c)[labels] + 0.1 / c).T).T  # a zero could never grow
        V, unit = np.array([C] * m), variance_per_concept(K, labels, m)
        yield Round(0, V, V, C, np.full(m, 1 / m), labels)
        alpha, beta, gamma = self.alpha * unit, self.beta * unit * m, self.gamma * c
        for step in concept_rounds(K, S, V, alpha, beta, gamma):
            yield step
            if isinstance(step, Round):
                settled = abs(step.C - C).sum() <= self.tol * C.sum()
                if (settled and step.number >= FEWEST_ROUNDS) or step.number == self.max_iter:
                    break
                C = step.C
        assert isinstance(step, Round)
        directions = unit_rows(step.C[views.original])  # k-means leaves no cluster empty
        yield replace(step, labels=kmeans(directions, c, rng, init=np.eye(c)).labels)

    def _start(self, views: Views, rng: Generator) -> Labels:
        c = self.n_clusters
        if self.init is None:  # k-means in the space that the views' principal components share
            eigenvalues, U = shared_directions(view_factors(views, c, 1.0, 2 * c), 2 * c)
            Y = (U * eigenvalues)[views.original]
            return kmeans(unit_rows(Y) if views.is_text.any() else Y, c, rng).labels
        if np.shape(self.init) != (views.n,):
            raise ValueError(f"init must be None, or one label for each of the {views.n} objects.")
        names, labels = numbered(numbered(self.init).numbers[views.original])
        if (found := len(names)) != c:
            raise ValueError(f"init has objects in {found} clusters, but n_clusters is {c}.")
        return labels
