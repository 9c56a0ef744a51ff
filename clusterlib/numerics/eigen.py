"""The eigensolver of every graph method.

The Lanczos method, SciPy's `eigsh`, finds a few eigenvectors of a large matrix quickly, but can
miss the copies of a repeated eigenvalue: the very ones that clustering needs. So each connected
component is solved on its own, and after each search we look again for anything missed.
"""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array, eye_array, issparse
from scipy.sparse.csgraph import shortest_path
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh, splu
from threadpoolctl import ThreadpoolController

from ..core.arrays import Graph, Matrix, Vector
from ..core.memory import check_matrix_fits, check_memory
from .components import components

SMALL = 200  # up to this size, LAPACK's dense solver is the quickest
TOLERANCE = 1e-7
RESTARTS = 300
SHIFT = 1e-9  # makes a Laplacian invertible


class Eigenpairs(NamedTuple):
    """Eigenvalues, and their orthonormal eigenvectors as columns."""

    values: Vector
    vectors: Matrix

    def first(self, r: int) -> "Eigenpairs":
        return Eigenpairs(self.values[:r], self.vectors[:, :r])


def lowest_eigenpairs(L: Graph, r: int) -> Eigenpairs:
    """The r lowest eigenpairs of a symmetric Laplacian, in rising order.

    Each component gives one eigenvalue of exactly 0, the largest component first.
    """
    n, component = L.shape[0], components(L)
    r = min(r, n)
    check_memory(n * r, f"{r:,} eigenvectors of {n:,} objects", "Ask for fewer clusters.")
    parts = [np.flatnonzero(component == part) for part in range(min(component.max() + 1, r))]
    blocks = [L] if len(parts[0]) == n else (L[np.ix_(part, part)] for part in parts)
    solved = [_lowest_of_connected(block, r - len(parts) + 1) for block in blocks]
    found = [
        (max(value, 0) if rank else 0.0, rank, part, vector)
        for part, (values, vectors) in zip(parts, solved, strict=True)
        for rank, (value, vector) in enumerate(zip(values, vectors.T, strict=True))
    ]
    values, vectors = np.zeros(r), np.zeros((n, r))
    for column, (value, _, part, vector) in enumerate(sorted(found, key=lambda f: f[:2])[:r]):
        values[column], vectors[part, column] = value, vector
    return Eigenpairs(values, _with_fixed_signs(vectors))


def leading_eigenpairs(M: Any, r: int) -> Eigenpairs:
    """The r largest eigenpairs of a symmetric array, sparse matrix or operator, falling."""
    n = M.shape[0]
    r = min(r, n)
    if not _is_small(n, r):
        with suppress(ArpackError):  # eigenvalues too crowded for Lanczos
            values, vectors = _lanczos(M, r)
            return Eigenpairs(values, _with_fixed_signs(vectors))
    values, vectors = _dense_lowest(-M, r)
    return Eigenpairs(-values, _with_fixed_signs(vectors))


def _lowest_of_connected(L: Graph, r: int) -> Eigenpairs:
    """Lanczos finds the largest eigenvalues, so turn L's spectrum upside down for it."""
    n = L.shape[0]
    if _is_small(n, r):
        return _dense_lowest(L, min(r, n))
    top = 2 * L.diagonal().max()  # no eigenvalue is larger
    if not (issparse(L) and _is_thin(L)):
        flipped = LinearOperator((n, n), lambda x: x - L @ x / top, dtype=float)
        with suppress(ArpackError):  # eigenvalues too crowded: the inverse spreads them out
            values, vectors = _lanczos(flipped, r)
            return Eigenpairs((1 - values) * top, vectors)
    if not issparse(L):
        return _dense_lowest(L, r)
    values, vectors = _lowest_by_inverse(L / top, r)
    return Eigenpairs(values * top, vectors)


def _lowest_by_inverse(L: csr_array, r: int) -> Eigenpairs:
    """Shift and invert: L's lowest eigenvalues are by far the largest of (L + SHIFT I)^(-1)."""
    solve = splu(
        (L + SHIFT * eye_array(L.shape[0])).tocsc(),
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        relax=1,  # with the next, suits factors as sparse as these
        panel_size=4,
        options={"SymmetricMode": True},
    ).solve
    inverse = LinearOperator(L.shape, solve, dtype=float)
    try:
        values, vectors = _lanczos(inverse, r)
    except ArpackError:  # many eigenvalues lie below SHIFT, so any of them will do
        values, vectors = _lanczos(inverse, r, tolerance=1e-2)
        vectors = np.linalg.qr(solve(vectors)).Q
    return Eigenpairs(1 / values - SHIFT, vectors)


# It alternates between NumPy and SciPy, whose two pools of threads would fight for the cores.
@ThreadpoolController().wrap(limits=1, user_api="blas")
def _lanczos(M: Any, r: int, tolerance: float = TOLERANCE) -> Eigenpairs:
    """The r largest eigenpairs: search, then search what is left until it holds nothing larger."""
    n, rng = M.shape[0], np.random.default_rng(0)

    def search(operator: Any, count: int, tol: float) -> tuple[Vector, Matrix]:
        start = rng.standard_normal(n)
        return eigsh(operator, count, which="LA", v0=start, maxiter=RESTARTS, tol=tol)

    values, vectors = search(M, r, tolerance)
    while True:
        order = np.argsort(-values, kind="stable")[:r]
        values, vectors = values[order], vectors[:, order]
        rest = _without(M, vectors, values[-1] - abs(values[-1]))
        for tol in np.geomspace(1e-2, tolerance, 4):  # a rough look is usually enough
            (value,), vector = search(rest, 1, tol)
            if value + tol * abs(value) < values[-1]:
                break
        if value <= values[-1] + tolerance * abs(values[-1]):
            return Eigenpairs(values, vectors)
        values, vectors = np.append(values, value), np.hstack([vectors, vector])


def _without(M: Any, vectors: Matrix, low: float) -> LinearOperator:
    """M, with the eigenvalues of the given eigenvectors moved down to `low`."""

    def times(x: Vector) -> Vector:
        known = vectors @ (x @ vectors)
        y = M @ (x - known)
        return y - vectors @ (y @ vectors) + low * known

    return LinearOperator(M.shape, times, dtype=float)


def _dense_lowest(M: Any, r: int) -> Eigenpairs:
    if not isinstance(M, np.ndarray):
        check_matrix_fits(M.shape[0], "Ask for fewer clusters.")
        M = M.toarray() if issparse(M) else M @ np.eye(M.shape[0])
    values, vectors = eigh(M, subset_by_index=(0, r - 1))
    if len(values) < r:  # LAPACK can lose a subset that ends inside a repeated eigenvalue
        values, vectors = eigh(M, driver="evd")
    return Eigenpairs(values, vectors).first(r)


def _is_small(n: int, r: int) -> bool:
    return n <= max(SMALL, 10 * r)


def _is_thin(L: csr_array) -> bool:
    """Whether L factorises cheaply: few vertices lie at any one number of hops from the first."""
    hops = shortest_path(abs(L), unweighted=True, indices=0)
    widest = int(np.bincount(hops[np.isfinite(hops)].astype(int)).max())
    return widest**2 < 8 * L.nnz and widest < len(hops) / 3


def _with_fixed_signs(vectors: Matrix) -> Matrix:
    """-v is an eigenvector whenever v is. Choose the one whose first sizeable entry is positive."""
    sizeable = np.abs(vectors) > 0.01 * np.abs(vectors).max(axis=0)
    return vectors * np.sign(vectors[sizeable.argmax(axis=0), np.arange(vectors.shape[1])]) + 0.0
