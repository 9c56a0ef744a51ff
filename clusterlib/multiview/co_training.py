"""Co-training: each view's graph is corrected by the clusters that the other views see.

After Kumar and Daumé (2011). They correct all n x n pairs. We correct only the pairs that are
neighbours in some view, so the graphs stay sparse.
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Annotated, ClassVar

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from ..core.arrays import Graph, Indices, Matrix
from ..core.parameters import check_count
from ..graphs import symmetrised
from ..kmeans import kmeans
from ..laplacians import normalised
from ..numerics.products import entries_of_product
from .base import MultiViewEstimator
from .endings import Clusters, embedding
from .view_graphs import view_graphs
from .views import Views

FLOOR = 1e-6  # an edge that gets no support keeps this much, so that no object is cut adrift


@dataclass(frozen=True)
class Round:
    """Each view's graph and spectral embedding after t rounds of advice."""

    t: int
    graphs: list[Graph]
    embeddings: list[Matrix]


def co_training_steps(
    views: Views, c: int, k: int, rounds: int, rng: Generator
) -> Iterator[Round | Clusters]:
    """Embed each view; let the others, if there are any, reweigh its graph; embed it again."""
    own, say = view_graphs(views, k), np.sqrt(views.say)  # all 1, but for short texts
    pairs = csr_array(sum(own)).nonzero()
    F = [embedding(normalised(W), c, views) * say[v] for v, W in enumerate(own)]
    yield Round(0, own, F)
    for t in range(1, rounds + 1 if len(own) > 1 else 0):
        H = [np.hstack(F[:v] + F[v + 1 :]) for v in range(len(F))]  # the advice is P = HH'
        graphs = [advised(W, H[v], pairs) for v, W in enumerate(own)]  # max(0, (PW + WP)/2)
        F = [embedding(normalised(W), c, views) * say[v] for v, W in enumerate(graphs)]
        yield Round(t, graphs, F)
    yield Clusters(kmeans(np.hstack(F), c, rng).labels, np.hstack(F))


def advised(W: Graph, H: Matrix, pairs: tuple[Indices, Indices]) -> Graph:
    """max(0, (PW + WP)/2) on the given pairs, where P = HH' is the other views' advice."""
    PW = entries_of_product(H, W @ H, *pairs)  # PW = H (WH)', so P is never formed
    mean = csr_array(symmetrised(csr_array((PW, pairs), shape=W.shape)))
    mean.data = mean.data.clip(min=FLOOR)
    return mean


@dataclass(eq=False, repr=False)
class CoTraining(MultiViewEstimator):
    """Let the views advise each other for `n_rounds` rounds, then cluster them together.

    No objective falls from round to round, so more rounds are not always better.
    Fitting sets `labels_` and `embedding_`.
    """

    _: KW_ONLY
    n_rounds: Annotated[int, partial(check_count, least=0)] = 3

    results: ClassVar = {"embedding_": "F"}

    def _steps(self, views: Views, rng: Generator) -> Iterator[object]:
        k = self._neighbours(views)
        return co_training_steps(views, self.n_clusters, k, self.n_rounds, rng)
