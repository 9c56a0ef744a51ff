"""A mixture of Gaussians, fitted by EM (Dempster, Laird and Rubin, 1977)."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import count, islice
from typing import Literal

import numpy as np

from .core.arrays import Data, Labels, Matrix, Vector
from .core.copies import check_enough_rows, distinct_rows
from .core.estimator import Estimator
from .core.inputs import as_centres, as_points
from .core.memory import check_memory
from .core.parameters import Count, NonNegative, Positive, Seed, check_count, random_generator
from .gaussians import CovarianceType, Mixture, Shape, column_gaps, e_step, free_parameters, m_step
from .mixture_starts import Clustering, Trial, around_means, first_clusterings, score

# Floors under a variance, in squared gaps between a column's values.
ROUNDED = 1 / 12  # what rounding to such steps hides
WARY = 1 / 5  # a Gaussian for each side of a coin then only ties with one for both
TRIAL_ROUNDS = 20  # enough to tell a good start from a bad one


@dataclass(frozen=True, eq=False)
class Step:
    """After an E step the memberships are new; after an M step the mixture is.

    "floor" holds the narrowest Gaussian allowed, "start" a first clustering, and "best" repeats
    the last step of the start that goes on.
    """

    kind: Literal["floor", "start", "E", "M", "best"]
    round: int
    mixture: Mixture
    shape: Shape
    memberships: Matrix  # row i: how likely it is that object i came from each component
    log_likelihood: float = -np.inf  # per object, as measured by the latest E step
    settled: bool = False
    trials: Sequence[Trial] = ()  # in "best", with the place of the one that goes on
    best: int = 0

    @property
    def labels(self) -> Labels:
        return self.memberships.argmax(axis=1)


def em_steps(
    X: Matrix, mixture: Mixture, shape: Shape, max_iter: int, tol: float
) -> Iterator[Step]:
    """Take E and M steps in turn, until the likelihood stops rising."""
    likelihood = -np.inf
    for t in count(1):
        memberships, log_densities = e_step(X, mixture)
        before, likelihood = likelihood, log_densities.mean()
        settled = abs(likelihood - before) < tol
        yield Step("E", t, mixture, shape, memberships, likelihood, settled)
        if settled or t > max_iter:
            return
        mixture = m_step(X, memberships, shape)
        yield Step("M", t, mixture, shape, memberships, likelihood)


@dataclass(eq=False, repr=False)
class GaussianMixture(Estimator[Step]):
    """Fit `n_components` Gaussians, and label each object with its likeliest one.

    No variance falls below `variance_floor_`, unless `reg_covar` is given: that is added to every
    variance instead. EM tries `n_init` starts, or the one that `means_init` gives.
    """

    n_components: Count = 1
    _: KW_ONLY
    covariance_type: CovarianceType = "full"
    tol: NonNegative = 1e-4
    reg_covar: Positive | None = None
    max_iter: Count = 300
    n_init: Count = 3
    means_init: Data | None = None
    random_state: Seed = 0

    def steps(self, X: Data) -> Iterator[Step]:
        self._check_parameters()
        check_enough_rows(rows := as_points(X), k := self.n_components, "n_components")
        points = np.asfortranarray(rows)  # EM reads by columns
        shape, rng = self._shape(points), random_generator(self.random_state)
        if self.means_init is None:
            return self._search(points, shape, first_clusterings(rows, k, rng))
        means = as_centres(self.means_init, "means_init", X, k, points.shape[1])
        return em_steps(points, around_means(points, means, shape), shape, self.max_iter, self.tol)

    def _search(self, X: Matrix, shape: Shape, clusterings: Iterator[Clustering]) -> Iterator[Step]:
        """Try each start for a few rounds, and let the one with the best score go on."""
        n, k, trials, runs = len(X), self.n_components, [], []
        wary = shape if shape.added else replace(shape, floor=shape.floor * WARY / ROUNDED)
        fair = Shape(shape.kind, WARY * column_gaps(X, piles=True) ** 2)
        narrowest = Mixture(np.ones(1), X.mean(axis=0)[None], shape.floor[None])
        yield Step("floor", 0, narrowest, shape, np.ones((n, 1)))
        for method, rows, labels in islice(clusterings, self.n_init if k > 1 else 1):
            memberships = np.zeros((n, k))
            memberships[rows] = np.eye(k)[labels]
            allowed = shape if method == "k-means" else wary  # the others distrust a 0/1 column
            start = m_step(X[rows], memberships[rows], allowed)
            yield Step("start", 0, start, allowed, memberships)
            run = em_steps(X, start, allowed, self.max_iter, self.tol)
            for step in islice(run, 2 * TRIAL_ROUNDS + 1):
                yield step
            mark = score(X, step.mixture, step.memberships, fair)
            trials.append(Trial(method, float(step.log_likelihood), mark))
            runs.append((step, run))
        best = int(np.argmax([round(trial.score, 3) for trial in trials]))  # of equals, the first
        step, run = runs[best]
        yield replace(step, kind="best", trials=trials, best=best)
        yield from run

    def predict(self, X: Data) -> Labels:
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X: Data) -> Matrix:
        """Each object's membership of each component."""
        return e_step(self._as_new_points(X), self._mixture)[0]

    def score_samples(self, X: Data) -> Vector:
        """The logarithm of the mixture's density at each object."""
        return e_step(self._as_new_points(X), self._mixture)[1]

    def score(self, X: Data, y: object = None) -> float:
        """The log-likelihood per object."""
        return float(self.score_samples(X).mean())

    def bic(self, X: Data) -> float:
        """Bayesian information criterion: misfit plus a price per parameter. Lower is better."""
        logs = self.score_samples(X)
        return float(-2 * logs.sum() + self._free_parameters * np.log(len(logs)))

    def aic(self, X: Data) -> float:
        """Akaike's criterion, which charges 2 per parameter. Lower is better."""
        return float(-2 * self.score_samples(X).sum() + 2 * self._free_parameters)

    def sample(self, n_samples: int = 1) -> tuple[Matrix, Labels]:
        """New objects drawn from the mixture, and the component of each."""
        self._check_fitted()
        check_count("n_samples", n_samples)
        check_memory(n_samples * self.n_features_in_, "These objects", "Draw fewer at a time.")
        return self._mixture.draw(n_samples, random_generator(self.random_state))

    @property
    def precisions_(self) -> Matrix:
        """The inverses of `covariances_`."""
        S = self.covariances_
        return 1 / S if self._mixture.covariances.ndim == 2 else np.linalg.inv(S)

    def _shape(self, points: Matrix) -> Shape:
        kind, (n, p), k = self.covariance_type, points.shape, self.n_components
        check_memory(8 * n * k, f"The memberships of {k:,} Gaussians", "Ask for fewer components.")
        if kind in ("full", "tied"):  # each start keeps its own, and a step needs several more
            what = f"{k} covariance matrices of {p:,} x {p:,}"
            check_memory(12 * k * p * p, what, 'Use covariance_type="diag", or fewer columns.')
        if self.reg_covar is None:
            each_its_own = len(distinct_rows(points).first) == k  # then one value each is right
            return Shape(kind, column_gaps(points) ** 2 * (1e-6 if each_its_own else ROUNDED))
        return Shape(kind, np.full(p, self.reg_covar), added=True)

    def _keep(self, steps: Iterator[Step]) -> None:
        self.starts_: Sequence[Trial] = ()
        for end in steps:
            self.starts_ = end.trials or self.starts_
        self._mixture, S = end.mixture, end.mixture.covariances
        self.labels_, self.variance_floor_ = end.labels, end.shape.floor
        self.weights_, self.means_ = end.mixture.weights, end.mixture.means
        self._free_parameters = free_parameters(self.covariance_type, *self.means_.shape)
        self.covariances_ = {"tied": S[0], "spherical": S[:, 0]}.get(self.covariance_type, S)
        self.lower_bound_, self.converged_ = float(end.log_likelihood), bool(end.settled)
        self.n_iter_ = end.round - 1
