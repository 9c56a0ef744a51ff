"""Comparing two tables of the same objects with chance, without shuffling either."""

import numpy as np
from numpy.random import Generator

from ..core.arrays import Mask, Matrix, Rows
from .euclidean import SquaredDistances


def distance_ranks(X: Rows, rng: Generator) -> Matrix:
    """Entry (i, j) is 1 if j is i's nearest, and so on, with i itself last. Ties go by lot."""
    D = SquaredDistances(X).rough(X).round(9)  # rounding noise must not break a tie
    D += 1e-10 * rng.random(D.shape)
    np.fill_diagonal(D, np.inf)
    np.put_along_axis(D, D.argsort(), np.arange(1, len(D) + 1), axis=1)
    return D


def lead_over_shuffles(A: Matrix | Mask, B: Matrix) -> float:
    """The sum of A * B as a z-score among all renumberings of B's objects (Mantel's test).

    Once both are centred as below, the sum has mean 0 and variance 2 |A|² |B|² / (n (n - 3)).
    """
    a, b, n = centred_pairs(A), centred_pairs(B), len(A)
    variance = 2 * np.vdot(a, a) * np.vdot(b, b) / (n * (n - 3))
    return float(np.vdot(a, b) / np.sqrt(variance + 1e-9))


def centred_pairs(M: Matrix | Mask) -> Matrix:
    """M + M' without its diagonal, less a share for each object so that every row adds up to 0."""
    A, n = np.add(M, M.T, dtype=float), len(M)
    totals = A.sum(axis=1) - A.diagonal()
    shares = (totals - totals.sum() / (2 * n - 2)) / (n - 2)
    A -= shares[:, None] + shares
    np.fill_diagonal(A, 0)
    return A
