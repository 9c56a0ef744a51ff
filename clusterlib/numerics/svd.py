"""Principal components: the singular value decomposition of a centred table, dense or sparse."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.linalg import aslinearoperator

from ..core.arrays import Matrix, Rows, Vector
from .eigen import leading_eigenpairs

ROUNDING = 1e-12  # a value this far below the largest cannot be told from 0


class Components(NamedTuple):
    """The centred table is `coordinates @ axes.T`, less the directions that were left off."""

    coordinates: Matrix  # a row for each object
    axes: Matrix  # orthonormal columns, the strongest first
    squares: Vector  # the sum of squares along each axis: the eigenvalues of X'X


def principal_components(X: Rows, r: int | None = None, centre: bool = True) -> Components:
    """The r directions of most variance: fewer if X spans fewer, and all of them by default.

    The largest entry of each axis is positive. A sparse X is never filled in.
    """
    r = min(*X.shape, r or min(X.shape))
    if isinstance(X, np.ndarray):
        found = _of_dense(centred(X) if centre else X, r)
    else:
        found = _of_sparse(X, r, np.ravel(X.mean(axis=0)) * centre)
    coordinates, axes, squares = found
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(squares))])
    return Components(coordinates * signs, axes * signs, squares)


def centred(X: Matrix) -> Matrix:
    """X with the mean of each column taken away. A constant column becomes exactly zero."""
    shifted = np.subtract(X, X[0], dtype=float)
    shifted -= shifted.mean(axis=0)
    return shifted


def _of_dense(X: Matrix, r: int) -> Components:
    n, p = X.shape
    if 3 * r < min(n, p):  # for a few, the smaller of XX' and X'X is many times quicker
        squares, vectors = eigh(-(X @ X.T if n < p else X.T @ X), subset_by_index=(0, r - 1))
        if len(squares) == r and -squares[-1] > 1e-5 * -squares[0]:  # squaring lost no digit we use
            axes = X.T @ vectors / np.sqrt(-squares) if n < p else vectors
            return Components(X @ axes, axes, -squares)
    left, values, right = np.linalg.svd(X, full_matrices=False)
    r = int(np.sum(values[:r] > ROUNDING * values[0]))
    return Components(left[:, :r] * values[:r], right[:r].T, values[:r] ** 2)


def _of_sparse(X: Rows, r: int, mean: Vector) -> Components:
    """XX' and X'X share their eigenvalues, so solve the smaller one."""
    n, p = X.shape
    table = aslinearoperator(X) - aslinearoperator(np.ones((n, 1))) @ aslinearoperator(mean[None])
    squares, vectors = leading_eigenpairs(table @ table.T if n < p else table.T @ table, r)
    spanned = squares > ROUNDING * (squares[0] + n * mean @ mean)
    squares = squares[spanned]
    axes = (table.T @ vectors)[:, spanned] / np.sqrt(squares) if n < p else vectors[:, spanned]
    return Components(X @ axes - mean @ axes, axes, squares)
