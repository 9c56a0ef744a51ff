"""Four families of methods. Each picks its own k, and is then tried on noise as well."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from ..core.arrays import Indices, Labels, Matrix, Vector
from ..core.copies import distinct_rows
from ..core.estimator import Estimator
from ..distances import Space, pairwise_distances
from ..gaussians import CovarianceType, free_parameters
from ..kmeans import KMeans
from ..kmedoids import KMedoids
from ..metrics.quality import silhouette_score, silhouettes
from ..mixture import GaussianMixture
from .chains import Chains, lifetimes
from .noise import evidence
from .valleys import CLEAR_VALLEY, FEWEST, JoinedMixture, borders, joining

PATIENCE = 3  # further k that are tried after the best so far
QUICK: dict[str, Any] = {"n_init": 2, "tol": 1e-3}  # for the many mixtures that are only compared
FAINT = 0.1  # in log-likelihood: a dip that makes the data a mere tenth likelier
COVARIANCES: tuple[CovarianceType, ...] = ("tied", "diag", "full")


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
    form: str = "coordinates"  # of the prepared table, that the model takes
    tiles: bool = False  # its Gaussians pave a shape, and are not groups themselves
    stability: Vector = field(default_factory=lambda: np.ones(0))  # if it beats noise
    rows: Indices = field(default_factory=lambda: np.arange(0))  # of the table, that X holds

    @property
    def k(self) -> int:
        return len(np.unique(self.labels))

    @property
    def best_k(self) -> int:
        """By the family's own criterion, before any joining."""
        return next(iter(self.model.get_params().values()))

    @property
    def call(self) -> str:
        """The model as code, with its k even where that is the default."""
        code, k = repr(self.model), f"{next(iter(self.model.get_params()))}={self.best_k}"
        return code if k in code else code.replace("(", f"({k}, ").replace(", )", ")")

    @property
    def close_ks(self) -> list[int]:
        """The other values of k that the family's own criterion finds nearly as good."""
        best = self.scores[self.best_k]
        margin = 6 if self.criterion == "BIC" else 0.05 * abs(best)
        return [k for k in self.scores if k != self.best_k and abs(self.scores[k] - best) <= margin]

    @property
    def mean_stability(self) -> float:
        """Over the objects, so that a large cluster counts for more. NaN if it was not measured."""
        return float(self.stability[self.labels].mean()) if len(self.stability) else np.nan


def mixture(X: Matrix, most: int, rng: Generator) -> Candidate:
    """Gaussians, as many as BIC asks for, joined where no valley parts them."""

    def bic(kind: CovarianceType, k: int, effort: dict[str, Any] = QUICK) -> float:
        return GaussianMixture(k, covariance_type=kind, **effort).fit(X).bic(X)

    tried = {}
    for kind in COVARIANCES:
        ks = [k for k in range(2, most + 1) if 2 * free_parameters(kind, k, X.shape[1]) <= X.size]
        tried[kind] = _lowest(partial(bic, kind), [1, *ks])
    kind, bics = min(tried.items(), key=lambda trial: min(trial[1].values()))
    rough = min(bics, key=bics.__getitem__)  # a quick fit may stop on a low hill, so look again
    bics |= {k: bic(kind, k, effort={}) for k in bics if abs(k - rough) <= 1}
    k = min(bics, key=bics.__getitem__)
    plain = GaussianMixture(k, covariance_type=kind).fit(X)
    *_, end = steps = list(joining(X, plain.labels_))
    model = JoinedMixture(k, covariance_type=kind) if end.labels.max() + 1 < k else plain
    # A shoulder or a bend also beats one beta density, but owes little of that to a dip.
    seen = [step.border for step in steps if step.border]
    valleys = [border.valley * (border.dip > border.valley / 10) for border in seen]

    def in_noise(Y: Matrix) -> Labels:
        one, many = (GaussianMixture(each, covariance_type=kind, **QUICK).fit(Y) for each in (1, k))
        return min(one, many, key=lambda fitted: fitted.bic(Y)).labels_

    beyond = _valley_evidence(X, plain.labels_, in_noise, rng)
    tiles = bool(np.median(valleys or 0) < CLEAR_VALLEY)
    return Candidate("mixture", model, X, end.labels, "BIC", bics, beyond, tiles=tiles)


def chains(X: Matrix, most: int, rng: Generator) -> Candidate:
    """The groups that empty gaps keep apart for longest, while a radius grows."""
    scores = {k: age for k, age in lifetimes(X).items() if k <= most}
    model = Chains(k := max(scores, key=scores.__getitem__))
    least_spread = max(0.05, len(X) ** -0.5)  # a few objects leave wide gaps by chance
    beyond = evidence(scores[k], lambda Y: max(lifetimes(Y).values()), X, rng, least_spread)
    labels, form = model.fit_predict(X), "blurred"  # or it would cut between rounded values
    return Candidate("chains", model, X, labels, "lifetime", scores, beyond, form)


def centres(X: Matrix, most: int, rng: Generator) -> Candidate:
    """k-means, with the k of the best silhouette."""
    scores = _silhouettes(Space.of(X), lambda k: KMeans(k, n_init=3).fit_predict(X), most)
    model = KMeans(k := max(scores, key=scores.__getitem__)).fit(X)
    beyond = _valley_evidence(X, model.labels_, KMeans(k, n_init=3).fit_predict, rng)
    return Candidate("centres", model, X, model.labels_, "silhouette", scores, beyond)


def medoids(table: pd.DataFrame, most: int, rng: Generator) -> Candidate:
    """k-medoids under Gower's distance, with the k of the best silhouette."""
    space = Space.of(pairwise_distances(table, metric="gower"), "precomputed")

    def labels_in(D: Matrix, k: int) -> Labels:
        k = min(k, len(distinct_rows(D).first))
        return KMedoids(k, metric="precomputed", n_init=2).fit_predict(D)

    def score(noise: pd.DataFrame) -> float:
        D = pairwise_distances(noise, metric="gower")
        return silhouette_score(D, labels_in(D, k), "precomputed")

    scores = _silhouettes(space, partial(labels_in, space.table), most)
    model = KMedoids(k := max(scores, key=scores.__getitem__), metric="gower")
    labels, beyond = model.fit_predict(table), evidence(scores[k], score, table, rng, 0.01)
    return Candidate("medoids", model, table, labels, "silhouette", scores, beyond, "mixed")


def _silhouettes(space: Space, labels_for: Callable[[int], Labels], most: int) -> dict[int, float]:
    def misfit(k: int) -> float:
        smallest = np.bincount(labels := labels_for(k), minlength=k).min()
        return -silhouettes(space, labels).mean() if smallest >= FEWEST else 1

    misfits = _lowest(misfit, range(2, most + 1))
    return {k: -value for k, value in misfits.items() if value < 1} or {2: -1.0}


def _lowest(cost: Callable[[int], float], ks: Iterable[int]) -> dict[int, float]:
    """The cost of each k, until it has stopped falling."""
    costs: dict[int, float] = {}
    for k in ks:
        costs[k] = float(cost(k))
        if k - min(costs, key=costs.__getitem__) >= PATIENCE:
            break
    return costs


def _valley_evidence(X: Matrix, labels: Labels, method: Callable, rng: Generator) -> float:
    """How far the deepest valley beats those that the same method finds in noise."""

    def in_noise(Y: Matrix) -> float:
        return max((border.valley for border in borders(Y, method(Y))), default=0)

    # A heavy tail also beats one beta density, as no noise does, but it has next to no dip.
    found = max((each.valley for each in borders(X, labels) if each.dip > FAINT), default=0)
    return evidence(found, in_noise, X, rng, 1.5) if found > 0 else 0.0
