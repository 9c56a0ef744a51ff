"""Two ways to end: k-means on a graph's leading eigenvectors, or cutting a latent space."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.sparse import eye_array

from ..core.arrays import Graph, Labels, Matrix, Vector
from ..embedding import pooled
from ..graphs import components, unit_rows
from ..numerics.eigen import lowest_eigenpairs
from ..spectral import SpectralStep, spectral_steps
from .view_graphs import view_graphs
from .views import Views, as_views


@dataclass(frozen=True)
class Clusters:
    """The clusters that k-means finds among the rows of F."""

    labels: Labels
    F: Matrix


@dataclass(frozen=True)
class Latent:
    """Row i of Y is object i in the space that the views share."""

    eigenvalues: Vector
    Y: Matrix


def embedding(N: Graph, c: int, views: Views) -> Matrix:
    """The c leading eigenvectors of a normalised graph, as unit rows. Spare components join."""
    if (component := components(N)).max() + 1 >= c:
        return np.eye(c)[pooled(component, c, views.joined)]
    F = lowest_eigenpairs(eye_array(views.n, format="csr") - N, c).vectors
    return unit_rows(F)[views.original]


def latent_steps(
    latent: Latent, views: Views, c: int, k: int, rng: Generator
) -> Iterator[Latent | SpectralStep]:
    """Cut the objects' neighbour graph, since k-means would favour clusters of one size.

    Documents go by direction, here as in their own views.
    """
    Y = (unit_rows(latent.Y) if views.is_text.any() else latent.Y)[views.original]
    yield Latent(latent.eigenvalues, Y)
    (W,) = view_graphs(as_views([Y]), k)
    yield from spectral_steps(W, c, rng, X=views.joined)
