"""The baseline that is hard to beat: spectral clustering of the prepared views side by side."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from ..core.arrays import Graph, Mask, Rows
from ..core.views import as_dense, padded, side_by_side
from ..graphs import unit_rows
from ..spectral import SpectralClustering, SpectralStep
from .base import MultiViewEstimator
from .scaling import units
from .view_graphs import row_normalised, view_graphs, weighted_mean
from .views import Views

SWEEPS = 20  # a borrowed row can come from this many edges away


@dataclass(frozen=True)
class Joining:
    """Each view with its missing rows borrowed, and X, all of them side by side."""

    tables: list[Rows]
    X: Rows


def borrowed(X: Rows, has: Mask, P: Graph) -> Rows:
    """Each missing row becomes the mean of its neighbours' rows, weighted by its row of P.

    Neighbours may be missing too, so start from the view's mean and repeat.
    """
    known, among = as_dense(P[~has] @ X), P[~has][:, ~has]
    rows = np.broadcast_to(X[has].mean(axis=0), known.shape)
    for _ in range(SWEEPS):
        rows = known + among @ rows
    return X + padded(csr_array(rows), ~has)


def by_column(views: Views) -> Views:
    """Share the measurements' say equally among their columns, however they were cut into views.

    Otherwise a view of one column would outweigh each column of a view of twenty.
    """
    rows = zip(views.is_text, views.tables, views.present, strict=True)
    spreads = np.array([0 if is_text else units(X[has]).max() for is_text, X, has in rows])
    factors, stretch = np.ones(len(spreads)), 1 / spreads[spreads > 0]
    factors[spreads > 0] = unit_rows(stretch[None])[0] * np.sqrt(len(stretch))
    return replace(views, tables=[X * f for X, f in zip(views.tables, factors, strict=True)])


@dataclass(eq=False, repr=False)
class SideBySide(MultiViewEstimator):
    """Spectral clustering of all the views' columns. A row of NaN: the view lacks that object.

    Fitting sets `labels_`, `affinity_matrix_` and `embedding_`.
    """

    allows_missing: ClassVar = True

    def _steps(self, views: Views, rng: Generator) -> Iterator[Joining | SpectralStep]:
        """Borrow any missing rows, paste the columns together, and cluster them."""
        views = by_column(views) if self.scale == "auto" else views
        tables = list(views.tables)
        if not views.present.all():
            graphs = view_graphs(views, self._neighbours(views))
            P = row_normalised(weighted_mean(graphs, views.say))
            for v in np.flatnonzero(~views.present.all(axis=1)):
                X = borrowed(tables[v], views.present[v], P)[views.original]
                tables[v] = unit_rows(X) * views.say[v] if views.is_text[v] else X
        yield Joining(tables, X := side_by_side(tables))
        c, k = self.n_clusters, self.n_neighbors
        yield from SpectralClustering(c, n_neighbors=k, random_state=rng).steps(X)
