"""A mixture of Gaussians: its density, and its fit to objects whose memberships are known."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np

from .core.arrays import Labels, Matrix, Vector
from .numerics.diagonal import squared_scores, weighted_variances

CovarianceType: TypeAlias = Literal["full", "tied", "diag", "spherical"]
COVARIANCE_TYPES = get_args(CovarianceType)
TINY = 1e-100  # keeps a component that nobody belongs to from dividing by zero


@dataclass(frozen=True, eq=False)
class Mixture:
    """Component j has a weight, a mean and a covariance: a matrix, or only its diagonal."""

    weights: Vector
    means: Matrix
    covariances: Matrix

    def log_joint(self, X: Matrix) -> Matrix:
        """log(weight_j * density_j(x_i)), in row i and column j."""
        if self.covariances.ndim == 2:
            squares = squared_scores(X, self.means, self.covariances)
        else:  # (x - mean)ᵀ S⁻¹ (x - mean), by way of a square root of S
            roots = np.linalg.inv(np.linalg.cholesky(self.covariances))
            scores = (root @ (X - mean).T for root, mean in zip(roots, self.means, strict=True))
            squares = np.array([np.einsum("ij,ij->j", z, z) for z in scores])
        return np.log(self.weights) - self.log_volumes() - squares.T / 2

    def log_volumes(self) -> Vector:
        """The logarithm of sqrt(det(2π S)), by which each bell is divided."""
        S = 2 * np.pi * self.covariances
        return (np.log(S).sum(axis=1) if S.ndim == 2 else np.linalg.slogdet(S).logabsdet) / 2

    def draw(self, n: int, rng: np.random.Generator) -> tuple[Matrix, Labels]:
        """n new objects, and the component of each."""
        labels = np.arange(len(self.means)).repeat(rng.multinomial(n, self.weights))
        X = rng.normal(size=(n, self.means.shape[1]))
        for j, S in enumerate(self.covariances):
            z = X[labels == j]
            X[labels == j] = z * np.sqrt(S) if S.ndim == 1 else z @ np.linalg.cholesky(S).T
        return X + self.means[labels], labels


@dataclass(frozen=True, eq=False)
class Shape:
    """Which covariances are allowed: their type, and a floor under each column's variance."""

    kind: CovarianceType
    floor: Vector
    added: bool = False  # the floor is added to every variance, also to those above it

    @property
    def diagonal(self) -> bool:
        return self.kind in ("diag", "spherical")

    def nearest_allowed(self, S: Matrix, weights: Vector) -> Matrix:
        """The likeliest allowed covariances, given those of the objects."""
        if self.kind == "tied":
            S = np.average(S, axis=0, weights=weights)[None].repeat(len(S), axis=0)
        floor = self.floor
        if self.kind == "spherical":
            S, floor = S.mean(axis=1, keepdims=True) + 0 * floor, floor.min()
        if self.diagonal:
            return S + floor if self.added else np.maximum(S, floor)
        units = np.sqrt(np.outer(floor, floor))
        variances, axes = np.linalg.eigh(S / units)
        lift = np.ones_like(variances) if self.added else np.clip(1 - variances, 0, 1)
        S = S + units * ((axes * lift[:, None]) @ axes.mT)
        return S * (1 + 1e-12 * np.eye(len(floor)))  # so that rounding cannot make it singular


def e_step(X: Matrix, mixture: Mixture) -> tuple[Matrix, Vector]:
    """Bayes' rule: each object's memberships, and the logarithm of its density."""
    log_joint = mixture.log_joint(X)
    top = log_joint.max(axis=1, keepdims=True)  # taken out, so that exp cannot give all 0
    joint = np.exp(log_joint - top)
    total = joint.sum(axis=1, keepdims=True)
    return joint / total, (top + np.log(total)).ravel()


def m_step(X: Matrix, memberships: Matrix, shape: Shape) -> Mixture:
    """Each component's weight, mean and covariance, counting objects by membership."""
    counts = memberships.sum(axis=0) + TINY
    weights, shares = counts / counts.sum(), (memberships / counts).T
    means = shares @ X
    if shape.diagonal:
        S = weighted_variances(X, means, shares)
    else:
        offsets = (X - mean for mean in means)
        S = np.array([(d.T * share) @ d for d, share in zip(offsets, shares, strict=True)])
    return Mixture(weights, means, shape.nearest_allowed(S, weights))


def column_gaps(X: Matrix, piles: bool = False) -> Vector:
    """The usual step from one value of a column to the next: 1 for answers from 1 to 5.

    With `piles`, the commonest value, such as 0 among amounts, is as wide as those beside it.
    """
    gaps = np.zeros(X.shape[1])
    for j, column in enumerate(X.T):
        values, counts = np.unique(column, return_counts=True)
        steps, pile = np.diff(values), counts.max()
        if len(steps) and pile == 1:  # no sign of rounding, so one of the smallest steps
            gaps[j] = np.sort(steps)[len(steps) // 10]
        elif len(steps):
            gaps[j] = np.median(steps)
            if piles:
                beside = np.sort(np.abs(column - values[counts.argmax()]))[pile : 2 * pile]
                gaps[j] = max(gaps[j], np.median(beside) - beside[0])
    return np.where(gaps > 0, gaps, np.abs(X[0]) + (gaps.max() or 1))  # any will do if constant


def free_parameters(kind: str, k: int, p: int) -> int:
    """How many numbers describe k Gaussians in p columns: weights, means and covariances."""
    triangle = p * (p + 1) // 2
    spread = {"full": k * triangle, "tied": triangle, "diag": k * p, "spherical": k}
    return (k - 1) + k * p + spread[kind]
