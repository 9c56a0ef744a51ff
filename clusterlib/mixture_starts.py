"""Where EM starts. It only climbs the nearest hill, so the starts differ in kind."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.random import Generator
from scipy.special import entr

from .core.arrays import Indices, Labels, Matrix
from .core.copies import distinct_rows
from .gaussians import Mixture, Shape, column_gaps, e_step, m_step
from .kmeans import kmeans
from .spectral import SpectralClustering

SAMPLE = 500  # rows, beyond one for each Gaussian: enough to place them
DOUBT = 2  # the price of unsure memberships, which outweighs what two bells gain on one hill

Clustering: TypeAlias = tuple[str, Indices | slice, Labels]


class Trial(NamedTuple):
    """Where a start has got to after a few rounds."""

    method: str
    log_likelihood: float
    score: float


def first_clusterings(X: Matrix, k: int, rng: Generator) -> Iterator[Clustering]:
    """Without end: a method's name, the rows that it saw, and their clusters."""
    sample = rng.permutation(distinct_rows(X).first)[: SAMPLE + k]
    tamed = X[sample].clip(*np.quantile(X[sample], [0.02, 0.98], axis=0))  # outliers drawn in
    units = tamed.std(axis=0) + column_gaps(X[sample], piles=True)  # so no 0/1 column leads
    tries = 1 + 2 * len(sample) // len(X)  # more on a small table, where they cost little
    spectral = SpectralClustering(k, n_neighbors=10, random_state=rng)
    while True:
        yield "k-means", slice(None), kmeans(X, k, rng, n_init=tries, tol=1e-4).labels
        yield "k-means on scaled columns", sample, kmeans(tamed / units, k, rng, n_init=3).labels
        yield "spectral clustering", sample, spectral.fit_predict(X[sample] / units)


def score(X: Matrix, mixture: Mixture, memberships: Matrix, wide: Shape) -> float:
    """The log-likelihood per object, less a price for the doubt that remains about the clusters.

    No Gaussian counts as narrower than `wide`, so that a spike cannot win by its height.
    """
    (k, p), lightest = mixture.means.shape, mixture.weights.argmin()
    weight, widest = mixture.weights[lightest], mixture.log_volumes().argmax()
    if weight * len(X) < p + 0.5 or (lightest == widest and k * weight < 0.2):
        return -np.inf  # it has collapsed, or is a net for strays
    covariances = wide.nearest_allowed(mixture.covariances, mixture.weights)
    likelihood = e_step(X, replace(mixture, covariances=covariances))[1].mean()
    before, after = entr(mixture.weights).sum(), entr(memberships).sum() / len(X)  # x is seen
    return float(likelihood - DOUBT * after / (before or 1))


def around_means(X: Matrix, means: Matrix, shape: Shape) -> Mixture:
    """Equal weights, and the spread of the objects around their nearest given mean."""
    if len(distinct_rows(means).first) < (k := len(means)):
        raise ValueError("Two rows of means_init are equal, and EM would never part them.")
    units = 1 if shape.kind == "spherical" else X.std(axis=0) + column_gaps(X)
    nearest = np.argmin([np.sum(((X - mean) / units) ** 2, axis=1) for mean in means], axis=0)
    offsets = np.r_[X - means[nearest], means[nearest] - X]  # whose mean is 0
    spread = m_step(offsets, np.ones((len(offsets), 1)), shape).covariances
    return Mixture(np.full(k, 1 / k), means, spread.repeat(k, axis=0))
