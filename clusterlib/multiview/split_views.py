"""MVCC's heavy work, split by view and by blocks of rows, here or on a Dask cluster.

The same tasks run either way. A block is sent once, and stays on its worker.
"""

from collections.abc import Callable
from itertools import cycle, pairwise
from math import gcd
from typing import Any

import numpy as np
from scipy.sparse import issparse, vstack

from ..core.arrays import Matrix, Rows
from ..numerics.workers import Workers


class SplitViews:
    """The views, cut into blocks of rows. `K @ M` gives X_v X_v' M_v for every view v.

    By default there are just enough blocks for every worker to get equally many.
    """

    def __init__(self, tables: list[Rows], client: Any = None, n_blocks: int | None = None) -> None:
        self.workers = Workers(client)
        n, count = tables[0].shape[0], len(self.workers.names)
        n_blocks = min(n_blocks or count // gcd(count, len(tables)), n)
        self.rows = [slice(*ends) for ends in pairwise(np.arange(n_blocks + 1) * n // n_blocks)]
        homes = cycle(self.workers.names)
        self.views = [
            [(home := next(homes), self.workers.keep(home, X[rows])) for rows in self.rows]
            for X in tables
        ]

    def __matmul__(self, M: Matrix) -> Matrix:
        products, run = [], self.workers.run
        for blocks, M_v in zip(self.views, M, strict=True):
            pairs = zip(blocks, self.rows, strict=True)
            shares = [run(home, share_of_sum, X_b, M_v[rows]) for (home, X_b), rows in pairs]
            products.append([run(home, times_sum, X_b, *shares) for home, X_b in blocks])
        return np.array([np.vstack(blocks) for blocks in self.workers.gather(products)])

    def each(self, task: Callable[..., Any], *arguments: Any) -> list[Any]:
        """task(X_v, *arguments) for every whole view, on a worker that has a block of it."""
        results = []
        for v, blocks in enumerate(self.views):
            homes, parts = zip(*blocks, strict=True)
            results.append(self.workers.run(homes[v % len(homes)], _whole, task, arguments, *parts))
        return self.workers.gather(results)


def share_of_sum(X_b: Rows, M_b: Matrix) -> Matrix:
    """X'M is the sum over the blocks of X_b' M_b."""
    return X_b.T @ M_b


def times_sum(X_b: Rows, *shares: Matrix) -> Matrix:
    """One block's rows of X (X'M)."""
    return X_b @ sum(shares)


def _whole(task: Callable[..., Any], arguments: tuple[Any, ...], *blocks: Rows) -> Any:
    return task(vstack(blocks, "csr") if issparse(blocks[0]) else np.vstack(blocks), *arguments)
