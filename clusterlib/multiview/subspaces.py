"""The subspace family: write each object as a mixture of the objects, X = ZX, in every view.

Objects from one subspace use each other and no one else, so Z is a similarity matrix.
SelfRepresentation cuts the strongest links in the sum of the views' Z. SharedLatent (generalised
CCA with a ridge) clusters along the leading eigenvectors of that sum.
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.random import Generator

from ..core.arrays import Graph, Indices, Matrix, Rows
from ..core.parameters import Count, Positive
from ..core.views import without_unused_columns
from ..graphs import neighbour_graph, unit_rows
from ..numerics.eigen import Eigenpairs
from ..numerics.svd import principal_components
from ..spectral import SpectralStep, spectral_steps
from .base import MultiViewEstimator
from .endings import Latent, latent_steps
from .view_graphs import neighbours_among
from .views import Views

DIRECTIONS = 200  # of each view; the ridge leaves little of weaker ones


@dataclass(frozen=True)
class Representations:
    """For each view a factor R of its self-representation: Z = RR'."""

    factors: list[Matrix]


def ridge_factor(X: Rows, ridge: float, leading: int, r: int) -> Matrix:
    """R with RR' = Z = X (X'X + ridge I)^(-1) X', which minimises |X - ZX|^2 + ridge |Z|^2.

    Z keeps the directions whose eigenvalues exceed the ridge, and damps the rest. X is centred
    and the ridge counts in means of its `leading` eigenvalues, so that origin, units and size all
    cancel. Only the r strongest directions are used.
    """
    coordinates, _, eigenvalues = principal_components(without_unused_columns(X), r)
    if not len(eigenvalues):  # a constant view
        return np.zeros((X.shape[0], 1))
    return coordinates / np.sqrt(eigenvalues + ridge * eigenvalues[:leading].mean())


def view_factors(views: Views, c: int, ridge: float, r: int = DIRECTIONS) -> list[Matrix]:
    """For each view R, such that RR' is its Z times its say."""
    pairs = zip(views.tables, views.say, strict=True)
    return [np.sqrt(say) * ridge_factor(X, ridge, 2 * c, max(r, 2 * c)) for X, say in pairs]


def shared_latent_steps(
    views: Views, c: int, r: int, k: int, ridge: float, rng: Generator
) -> Iterator[Representations | Latent | SpectralStep]:
    """Cluster the objects along the r leading eigenvectors of Z_1 + ... + Z_m."""
    factors = view_factors(views, c, ridge)  # Z = X (X'X + ridge I)⁻¹ X' = RR'
    yield Representations(factors)
    eigenvalues, U = shared_directions(factors, r)  # of Z_1 + ... + Z_m
    yield from latent_steps(Latent(eigenvalues, U * eigenvalues), views, c, k, rng)


def shared_directions(factors: list[Matrix], r: int) -> Eigenpairs:
    """The r leading eigenpairs of the sum of the Z, or fewer if the views span fewer."""
    R = np.hstack(factors)  # RR' is that sum, which is never formed
    coordinates, _, values = principal_components(R, r)
    if not len(values):  # all objects are alike
        return Eigenpairs(np.zeros(1), R[:, :1])
    return Eigenpairs(values, coordinates / np.sqrt(values))


def strongest_links(R: Matrix, k: int, original: Indices) -> Graph:
    """The k largest of z_ij / sqrt(z_ii z_jj) in each row of Z = RR', scaled to add up to 1.

    Those are the cosines between the rows of R, so a neighbour search finds them without Z.
    """
    indices, squared = neighbours_among(unit_rows(R), np.ones(len(R), bool), original, k).first(k)
    cosines = (1 - squared / 2).clip(min=1e-9)
    return neighbour_graph(indices, cosines / cosines.sum(axis=1, keepdims=True))


@dataclass(eq=False, repr=False)
class SharedLatent(MultiViewEstimator):
    """Find one space that all the views predict well (generalised CCA), and cluster in it.

    It has `n_components` dimensions, by default twice `n_clusters`. A larger `ridge` ignores more
    of each view's weak directions. Fitting sets `labels_`, `affinity_matrix_` and `embedding_`.
    """

    _: KW_ONLY
    ridge: Positive = 1.0
    n_components: Count | None = None

    def _steps(self, views: Views, rng: Generator) -> Iterator[object]:
        c, k = self.n_clusters, self._neighbours(views)
        return shared_latent_steps(views, c, self.n_components or 2 * c, k, self.ridge, rng)


@dataclass(eq=False, repr=False)
class SelfRepresentation(MultiViewEstimator):
    """Cut the graph of the strongest coefficients in the views' ridge self-representations.

    A larger `ridge` ignores more of each view's weak directions.
    Fitting sets `labels_`, `affinity_matrix_` and `embedding_`.
    """

    _: KW_ONLY
    ridge: Positive = 1.0

    def _steps(self, views: Views, rng: Generator) -> Iterator[object]:
        """Add up the views' Z, keep each object's strongest links, and cut that graph."""
        yield Representations(factors := view_factors(views, self.n_clusters, self.ridge))
        offset = np.full(views.n, np.sqrt(views.say.sum() / views.n))  # undoes the centring
        R = np.column_stack([*factors, offset])  # RR' is the sum of the Z, which is never formed
        S = strongest_links(R, self._neighbours(views), views.original)
        yield from spectral_steps(S, self.n_clusters, rng, X=views.joined)
