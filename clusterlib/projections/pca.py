"""Principal component analysis (Pearson, 1901; Hotelling, 1933): the axes of most variance."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any

import numpy as np

from ..core.arrays import Data, Matrix, Rows, Vector
from ..core.estimator import Projection
from ..core.inputs import as_rows, as_table
from ..core.memory import check_memory
from ..core.parameters import check_count
from ..numerics.euclidean import squared_lengths
from ..numerics.svd import centred, principal_components


@dataclass(frozen=True, eq=False)
class Centre:
    """The origin moves to the mean. `total` is the sum of the columns' variances."""

    mean: Vector
    total: float
    n: int


@dataclass(frozen=True, eq=False)
class Component:
    """A new axis, each object's coordinate along it, and the variance of those scores."""

    axis: Vector
    scores: Vector
    variance: float


def pca_steps(X: Rows, r: int) -> Iterator[Centre | Component]:
    """Measure the centred objects along each of the r axes of most variance."""
    mean = X.mean(axis=0)
    yield Centre(mean, total_variance(X), X.shape[0])
    for axis in covariance_eigenvectors(X, r):
        scores = X @ axis - mean @ axis
        variance = scores.var(ddof=1)
        yield Component(axis, scores, variance)


def covariance_eigenvectors(X: Rows, r: int) -> Matrix:
    """A row for each, the largest eigenvalue first. The SVD finds them without the p x p matrix."""
    axes = principal_components(X, r).axes
    p, spanned = axes.shape
    if spanned < r:  # no variance is left, so any directions at right angles will do
        basis = np.linalg.qr(np.c_[axes, np.eye(p, r - spanned)]).Q
        axes = np.c_[axes, basis[:, spanned:]]
    return np.ascontiguousarray(axes.T)


def total_variance(X: Rows) -> float:
    """The sum of the columns' variances. The zeros of a sparse X are counted, not filled in."""
    n = X.shape[0]
    if isinstance(X, np.ndarray):
        return float(squared_lengths(centred(X)).sum() / (n - 1))
    mean, zeros = X.mean(axis=0), n - np.bincount(X.indices, minlength=X.shape[1])
    return float((np.sum((X.data - mean[X.indices]) ** 2) + zeros @ mean**2) / (n - 1))


@dataclass(eq=False, repr=False)
class PCA(Projection[Centre | Component]):
    """Centre the columns, without scaling them, and turn the axes.

    `n_components` is a count, a share of the variance to keep, such as 0.9, or None for all.
    With `whiten`, every new column gets variance 1.
    """

    n_components: int | float | None = None
    _: KW_ONLY
    whiten: bool = False

    _takes_sparse = True

    def steps(self, X: Data) -> Iterator[Centre | Component]:
        self._check_parameters()
        rows, wanted = as_rows(X), self.n_components
        n, p = rows.shape
        if n < 2:
            raise ValueError("One object has no variance (n_samples=1). Give at least two.")
        share = float(wanted) if isinstance(wanted, Real) and 0 < float(wanted) < 1 else None
        r = min(n, p)
        if wanted is not None and not share:
            check_count("n_components, unless it is a share between 0 and 1,", wanted)
            if wanted > r:
                raise ValueError(
                    f"n_components={wanted} is too many: a table with n_samples={n} and "
                    f"n_features={p} has at most {r}."
                )
            r = int(wanted)
        check_memory((n + p) * r, f"{r:,} components", "Ask for fewer with n_components.")
        return _until_share(pca_steps(rows, r), share) if share else pca_steps(rows, r)

    def _keep(self, steps: Iterator[Any]) -> None:
        centre = next(steps)
        axes, variances = zip(*((step.axis, step.variance) for step in steps), strict=True)
        self.mean_, self.components_, self.n_components_ = centre.mean, np.array(axes), len(axes)
        self.explained_variance_ = np.array(variances)
        self.explained_variance_ratio_ = self.explained_variance_ / (centre.total or np.inf)
        self.n_samples_ = centre.n
        self.singular_values_ = np.sqrt(self.explained_variance_ * (self.n_samples_ - 1))

    def transform(self, X: Data) -> Matrix:
        """The scores: a row for each object and a column for each component."""
        rows, axes = self._as_new_points(X), self.components_.T
        return (rows @ axes - self.mean_ @ axes) / self._units()

    def fit_transform(self, X: Data, y: object = None) -> Matrix:
        return self.fit(X).transform(X)

    def inverse_transform(self, X: Data) -> Matrix:
        """From scores back to the original columns, less what the dropped components held."""
        self._check_fitted()
        scores = as_table(X)
        if scores.shape[1] != self.n_components_:
            raise ValueError(
                f"Give one column for each of the {self.n_components_} components, "
                f"not {scores.shape[1]}."
            )
        return (scores * self._units()) @ self.components_ + self.mean_

    def _units(self) -> Vector:
        """Whitening must not blow up a component that holds only rounding errors."""
        real = self.explained_variance_ratio_ > 1e-20
        return np.where(real & bool(self.whiten), np.sqrt(self.explained_variance_), 1)


def _until_share(steps: Iterator[Any], share: float) -> Iterator[Centre | Component]:
    yield (centre := next(steps))
    kept = 0.0
    for component in steps:
        yield component
        kept += component.variance
        if kept >= (share - 1e-12) * centre.total:
            return
