"""Four families of methods. Each picks its own k, and is then tried on noise as well."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from ..core.arrays import Indices, Labels, Matrix, Vector
from ..core.copies import distinct_rows
from ..core.estimator import Estimator
from ..distances import Space
from ..embedding import spectrum
from ..gaussians import CovarianceType, free_parameters
from ..graphs import local_gaussian_graph, symmetrised
from ..kmeans import KMeans
from ..kmedoids import KMedoids
from ..metrics.quality import silhouettes
from ..mixture import GaussianMixture
from ..numerics.neighbours import nearest_neighbours
from ..spectral import SpectralClustering
from .noise import KINDS, evidence, mixed_noise
from .valleys import FEWEST, JoinedMixture, borders, joining

PATIENCE = 3  # further k that are tried after the best so far
QUICK: dict[str, Any] = {"n_init": 2, "tol": 1e-3}  # for the many mixtures that are only compared
COVARIANCES: tuple[CovarianceType, ...] = ("tied", "diag", "full")
CLEAR_VALLEY = 2  # with the price, two hills are then e³, or 20 times, as likely as one
NEIGHBOURS = (7, 14, 28)
FLOOR = 1e-4  # below this an eigenvalue counts as 0


@dataclass(frozen=True, eq=False)
class Candidate:
    """A family's proposal: `model` gives `labels` on `X`."""

    family: str
    model: Estimator
    X: Any
    labels: Labels
    criterion: str
    scores: dict[int, float]  # of each k that was tried
    evidence: float  # standard deviations beyond noise
    tiles: bool = False  # its Gaussians pave a shape, and are not groups themselves
    stability: Vector = field(default_factory=lambda: np.ones(0))  # if it beats noise
    rows: Indices = field(default_factory=lambda: np.arange(0))  # of the table, that X holds

    @property
    def k(self) -> int:
        return len(np.unique(self.labels))

    @property
    def call(self) -> str:
        """The model as code, with its k even where that is the default."""
        (name, k), *_ = self.model.get_params().items()
        kind, _, rest = repr(self.model).partition("(")
        return (
            repr(self.model) if name in rest else f"{kind}({name}={k}, {rest}".replace(", )", ")")
        )

    @property
    def best_k(self) -> int:
        """By the family's own criterion, before any joining."""
        return (min if self.criterion == "BIC" else max)(self.scores, key=self.scores.__getitem__)

    @property
    def close_ks(self) -> list[int]:
        """The other values of k that the family's own criterion finds nearly as good."""
        best = self.scores[self.best_k]
        margin = 6 if self.criterion == "BIC" else 0.05 * abs(best)
        close = [k for k, score in self.scores.items() if abs(score - best) <= margin]
        return [k for k in close if k != self.best_k]

    @property
    def mean_stability(self) -> float:
        """Over the objects, so that a large cluster counts for more. NaN if it was not measured."""
        return float(self.stability[self.labels].mean()) if len(self.stability) else np.nan


def mixture(X: Matrix, most: int, rng: Generator) -> Candidate:
    """Gaussians, as many as BIC asks for, joined where no valley parts them."""

    def bic(kind: CovarianceType, k: int, effort: dict[str, Any] = QUICK) -> float:
        if k > 1 and free_parameters(kind, k, X.shape[1]) > X.size / 2:
            return np.inf
        return GaussianMixture(k, covariance_type=kind, **effort).fit(X).bic(X)

    tried = {kind: _lowest(partial(bic, kind), range(1, most + 1)) for kind in COVARIANCES}
    kind = min(tried, key=lambda kind: min(tried[kind].values()))
    bics = tried[kind]
    rough = min(bics, key=bics.__getitem__)  # a quick fit may stop on a low hill, so look again
    bics |= {k: bic(kind, k, effort={}) for k in bics if abs(k - rough) <= 1}
    k = min(bics, key=bics.__getitem__)
    plain = GaussianMixture(k, covariance_type=kind)
    pieces = plain.fit_predict(X)
    *_, end = steps = list(joining(X, pieces))
    model = JoinedMixture(k, covariance_type=kind) if end.labels.max() + 1 < k else plain
    valleys = [step.border.valley for step in steps if step.border]

    def in_noise(Y: Matrix) -> Labels:
        one, many = (GaussianMixture(each, covariance_type=kind, **QUICK).fit(Y) for each in (1, k))
        return min(one, many, key=lambda fitted: fitted.bic(Y)).labels_

    beyond = _valley_evidence(X, pieces, in_noise, rng)
    tiles = bool(valleys and np.median(valleys) < CLEAR_VALLEY)
    return Candidate("mixture", model, X, end.labels, "BIC", bics, beyond, tiles)


def graph(X: Matrix, most: int, rng: Generator) -> Candidate:
    """The pieces of the neighbour graph, as many as its clearest eigengap shows."""
    reach = np.linalg.norm(X - np.median(X, axis=0), axis=1)
    core = X[reach <= 1.5 * np.quantile(reach, 0.98, method="lower")]  # outliers would be a piece
    gaps = eigengaps(core, most)
    model = SpectralClustering(int(gaps.argmax()) + 2)

    def beyond(noise: Callable) -> float:
        def of_noise() -> float:  # whose clearest gap comes early
            return np.log(eigengaps(noise(core, rng), min(most, 8)).max())

        # As logarithms, since chance gaps have a long tail, above all in a thin cloud.
        return evidence(np.log(gaps.max()), of_noise, 0.2)

    scores = dict(enumerate(gaps.tolist(), start=2))
    return Candidate(
        "graph", model, X, model.fit_predict(X), "eigengap", scores, min(map(beyond, KINDS))
    )


def eigengaps(X: Matrix, most: int) -> Vector:
    """The jump in log(eigenvalue) after the 2nd, 3rd, ..., averaged over three graphs."""
    neighbours = nearest_neighbours(X, max(NEIGHBOURS))
    graphs = [symmetrised(local_gaussian_graph(neighbours, min(k, len(X) - 1))) for k in NEIGHBOURS]
    eigenvalues = np.array([spectrum(W, most + 1)[0] for W in graphs])
    return np.diff(np.log(eigenvalues.clip(min=0) + FLOOR)).mean(axis=0)[1:]


def centres(X: Matrix, most: int, rng: Generator) -> Candidate:
    """k-means, with the k of the best silhouette."""
    space = Space.of(X)
    scores = _silhouettes(space, lambda k: KMeans(k, n_init=3).fit_predict(X), most)
    model = KMeans(k := max(scores, key=scores.__getitem__))
    labels = model.fit_predict(X)
    beyond = _valley_evidence(X, labels, KMeans(k, n_init=3).fit_predict, rng)
    return Candidate("centres", model, X, labels, "silhouette", scores, beyond)


def medoids(table: pd.DataFrame, most: int, rng: Generator) -> Candidate:
    """k-medoids under Gower's distance, with the k of the best silhouette."""
    space = _gower_space(table)
    most = min(most, len(distinct_rows(space.table).first))

    def labels_in(space: Space, k: int) -> Labels:
        k = min(k, len(distinct_rows(space.table).first))
        return KMedoids(k, metric="precomputed", n_init=2).fit_predict(space.table)

    def of_noise() -> float:
        noise = _gower_space(mixed_noise(table, rng))
        return float(silhouettes(noise, labels_in(noise, k)).mean())

    scores = _silhouettes(space, lambda k: labels_in(space, k), most)
    model = KMedoids(k := max(scores, key=scores.__getitem__), metric="gower")
    labels, beyond = model.fit_predict(table), evidence(scores[k], of_noise, 0.01)
    return Candidate("medoids", model, table, labels, "silhouette", scores, beyond)


def _gower_space(table: pd.DataFrame) -> Space:
    return Space.of(Space.of(table, "gower").matrix(), "precomputed")


def _silhouettes(space: Space, labels_for: Callable[[int], Labels], most: int) -> dict[int, float]:
    def misfit(k: int) -> float:
        labels = labels_for(k)
        return -silhouettes(space, labels).mean() if np.bincount(labels).min() >= FEWEST else 1

    misfits = _lowest(misfit, range(2, most + 1))
    return {k: -value for k, value in misfits.items() if value < 1} or {2: -1.0}


def _lowest(cost: Callable[[int], float], ks: range) -> dict[int, float]:
    """The cost of each k, until it has stopped falling."""
    costs: dict[int, float] = {}
    for k in ks:
        if np.isinf(value := float(cost(k))):
            break
        costs[k] = value
        if k - min(costs, key=costs.__getitem__) >= PATIENCE:
            break
    return costs


def _valley_evidence(X: Matrix, labels: Labels, method: Callable, rng: Generator) -> float:
    """How far the deepest valley beats those that the same method finds in noise."""

    def deepest(X: Matrix, labels: Labels) -> float:
        return max((border.valley for border in borders(X, labels)), default=0)

    if (found := deepest(X, labels)) <= 0:
        return 0.0

    def beyond(noise: Callable) -> float:
        return evidence(found, lambda: deepest(Y := noise(X, rng), method(Y)), 1.5)

    return min(map(beyond, KINDS))
