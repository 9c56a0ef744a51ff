"""Points without clusters, drawn along the data's principal axes: a correlation is no cluster."""

import numpy as np
from numpy.random import Generator

from ..core.arrays import Matrix
from .svd import principal_components


def gaussian_noise(X: Matrix, rng: Generator) -> Matrix:
    """One Gaussian cloud with the means, spreads and correlations of X."""
    coordinates, axes, _ = principal_components(X)
    return X.mean(axis=0) + rng.normal(0, coordinates.std(axis=0), coordinates.shape) @ axes.T


def box_noise(X: Matrix, rng: Generator, enclosing: bool = False) -> Matrix:
    """An evenly filled box with the spreads of X, or else the plumper one that encloses X."""
    coordinates, axes, _ = principal_components(X)
    half = np.sqrt(3) * coordinates.std(axis=0)
    low, high = (coordinates.min(axis=0), coordinates.max(axis=0)) if enclosing else (-half, half)
    return X.mean(axis=0) + rng.uniform(low, high, coordinates.shape) @ axes.T
