"""t-SNE (van der Maaten and Hinton, 2008): a map on which neighbours stay neighbours."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import entr, rel_entr, softmax

from ..core.arrays import Data, Matrix
from ..core.estimator import Projection, last
from ..core.inputs import as_table
from ..core.memory import check_memory
from ..core.parameters import Count, Positive, Seed, random_generator
from ..core.progress import with_progress
from ..distances import Metric, Space
from ..numerics.eigen import leading_eigenpairs
from ..numerics.svd import centred

START_WIDTH = 1e-4  # so small that at first every pair is equally near
MOST_EARLY_MOVES = 250

Plan = list[tuple[float, float, float]]  # each move's exaggeration, rate and momentum


@dataclass(frozen=True, eq=False)
class Map:
    """The map Y after this many moves. P says how much each pair are neighbours in the data."""

    moves: int
    Y: Matrix
    P: Matrix
    exaggeration: float

    @property
    def Q(self) -> Matrix:
        """How much each pair are neighbours on the map."""
        W = closeness(self.Y)
        return W / W.sum()

    @property
    def cost(self) -> float:
        """The Kullback-Leibler divergence: the sum of P log(P / Q)."""
        return float(rel_entr(self.P, self.Q).sum())


def neighbour_shares(D: Matrix, perplexity: float) -> Matrix:
    """Each row shares 1 out by a bell curve, as wide as `perplexity` equal neighbours would be."""
    n = len(D)
    others = ~np.eye(n, dtype=bool)
    squares = (D[others] ** 2).reshape(n, n - 1)
    # Shifting a row changes no share, and scaling it lets one range of bells serve all rows.
    squares -= squares.min(axis=1, keepdims=True)
    squares /= squares.max(axis=1, keepdims=True).clip(min=1e-300)
    low, high = np.full((n, 1), -20.0), np.full((n, 1), 200.0)  # the log of each bell's steepness
    for _ in range(36):  # halve that range until the entropy is log(perplexity)
        middle = (low + high) / 2
        shares = softmax(-np.exp(middle) * squares, axis=1)
        too_wide = entr(shares).sum(axis=1, keepdims=True) > np.log(perplexity)
        low, high = np.where(too_wide, middle, low), np.where(too_wide, high, middle)
    square = np.zeros((n, n))
    square[others] = shares.ravel()
    return square


def closeness(Y: Matrix) -> Matrix:
    """1 / (1 + distance^2) for each pair on the map, and 0 from an object to itself."""
    W = cdist(Y, Y, "sqeuclidean")
    W += 1
    np.fill_diagonal(W, np.inf)
    return np.reciprocal(W, out=W)


def tsne_steps(P: Matrix, Y: Matrix, plan: Plan) -> Iterator[Map]:
    """Gradient descent on the sum of P log(P / Q)."""
    yield Map(0, Y, P, 1)
    velocity = np.zeros_like(Y)
    for moves, settings in enumerate(plan, 1):
        exaggeration, rate, momentum = settings
        W = closeness(Y)  # 1 / (1 + distance^2)
        Q = W / W.sum()
        pull = (exaggeration * P - Q) * W  # < 0: a push
        force = 4 * (pull @ Y - pull.sum(axis=1)[:, None] * Y)
        velocity = momentum * velocity + rate * force
        Y = centred(Y + velocity)
        yield Map(moves, Y, P, exaggeration)


def principal_map(D: Matrix, r: int) -> Matrix:
    """The first r principal components, from distances alone (classical scaling)."""
    values, vectors = leading_eigenpairs(centred(centred(-(D**2) / 2).T), r)
    return vectors * np.sqrt(values.clip(min=0))


@dataclass(eq=False, repr=False)
class TSNE(Projection[Map]):
    """Move the objects on a map until its neighbours match those of the data.

    `perplexity` is about the number of neighbours that each object attends to. The sizes of the
    map's groups, and the gaps between them, mean little. Every step visits all pairs.
    """

    n_components: Count = 2
    _: KW_ONLY
    perplexity: Positive = 30.0
    early_exaggeration: Positive = 12.0
    learning_rate: Positive | Literal["auto"] = "auto"
    max_iter: Count = 1000
    metric: Metric = "euclidean"
    init: Literal["pca", "random"] | Data = "pca"
    random_state: Seed = 0

    _takes_sparse = True

    def steps(self, X: Data) -> Iterator[Map]:
        self._check_parameters()
        space = Space.of(X, self.metric)
        self._check_size(n := len(space))
        D = space.matrix()
        D = D / (D.max() or 1)
        start = self._start(D)
        shares = neighbour_shares(D, self.perplexity)
        return tsne_steps((shares + shares.T) / (2 * n), start, self._plan(n))

    def _check_size(self, n: int) -> None:
        if not 1 <= self.perplexity <= n - 1:
            raise ValueError(
                f"perplexity={self.perplexity} counts neighbours, so it must be at least 1 and at "
                f"most the number of other objects, {n - 1} (n_samples={n})."
            )
        if self.n_components > n:
            raise ValueError(f"n_components={self.n_components} is more than the {n} objects.")
        advice = "Map a sample of the rows, or use scikit-learn's approximate TSNE."
        check_memory(7 * n * n, f"Exact t-SNE of {n:,} objects", advice)

    def _start(self, D: Matrix) -> Matrix:
        shape = (len(D), self.n_components)
        if not isinstance(self.init, str):
            if (given := as_table(self.init)).shape != shape:
                raise ValueError(f"init must have shape {shape}, not {given.shape}.")
            return given.copy()
        if self.init == "random":
            return START_WIDTH * random_generator(self.random_state).normal(size=shape)
        Y = principal_map(D, self.n_components)
        return START_WIDTH * Y / (Y[:, 0].std() or 1)

    def _plan(self, n: int) -> Plan:
        """Early on, stronger pulls gather the groups."""

        def phase(moves: int, exaggeration: float, momentum: float) -> Plan:
            # A row of P sums to about 1 / n, so this rate takes an object up to its neighbours.
            auto = n / (4 * exaggeration)
            rate = auto if self.learning_rate == "auto" else float(self.learning_rate)
            return [(exaggeration, rate, momentum)] * moves

        early = min(self.max_iter // 4, MOST_EARLY_MOVES)
        return phase(early, self.early_exaggeration, 0.5) + phase(self.max_iter - early, 1, 0.9)

    def _keep(self, steps: Iterator[Map]) -> None:
        final = last(with_progress(steps, "t-SNE", self.max_iter + 1))
        self.embedding_, self.kl_divergence_, self.n_iter_ = final.Y, final.cost, final.moves

    def fit_transform(self, X: Data, y: object = None) -> Matrix:
        """The map: a row for each object."""
        return self.fit(X).embedding_
