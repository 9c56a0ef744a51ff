"""The simplex: the vectors of weights that are 0 or more and add up to 1."""

import numpy as np
from scipy.optimize import nnls

from ..core.arrays import Matrix, Vector


def onto_simplex(y: Matrix) -> Matrix:
    """The nearest point of the simplex to y, or to each row of y.

    It is max(y - level, 0), at the one level that leaves a total of 1. An entry of -inf
    always gets weight 0.
    """
    y = y - np.max(y, axis=-1, keepdims=True)  # the same answer, and no large numbers
    falling = -np.sort(-y)
    levels = (falling.cumsum(axis=-1) - 1) / np.arange(1, y.shape[-1] + 1)
    return np.maximum(y - levels.max(axis=-1, keepdims=True), 0)


def minimum_on_simplex(H: Matrix) -> Vector:
    """The weights a that minimise a'Ha. Where H cannot tell them apart, they are equal."""
    R = np.linalg.cholesky(H / (np.trace(H) or 1) + 1e-9 * np.eye(len(H))).T
    a = nnls(np.r_[R, np.ones((1, len(H)))], np.r_[np.zeros(len(H)), 1])[0]  # a'Ha + (Σa - 1)²
    return a / a.sum()
