"""Linkages: how far apart two clusters are.

When A and B merge, the distance from A ∪ B to any other cluster C follows from distances that
are already known (the Lance-Williams updates). Each function gives it for every C at once.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from .core.arrays import Indices, Vector


class Known(NamedTuple):
    """What is known when A and B merge. The vectors have an entry for each cluster C."""

    d_ac: Vector
    d_bc: Vector
    d_ab: float
    n_a: float  # the number of objects in A
    n_b: float
    n_c: Vector
    a: int  # A's cluster number
    b: int
    c: Indices


Update: TypeAlias = Callable[[Known], Vector]


def single(m: Known) -> Vector:
    """The distance of the closest pair of objects."""
    return np.minimum(m.d_ac, m.d_bc)


def complete(m: Known) -> Vector:
    """The distance of the farthest pair of objects."""
    return np.maximum(m.d_ac, m.d_bc)


def average(m: Known) -> Vector:
    """The mean distance over all pairs of objects (UPGMA)."""
    share = m.n_a / (m.n_a + m.n_b)
    return share * m.d_ac + (1 - share) * m.d_bc


def weighted(m: Known) -> Vector:
    """Like average, but A and B count equally whatever their sizes (WPGMA)."""
    return (m.d_ac + m.d_bc) * 0.5


def centroid(m: Known) -> Vector:
    """The squared distance between the means (UPGMC)."""
    return average(m) - m.n_a * m.n_b / (m.n_a + m.n_b) ** 2 * m.d_ab


def median(m: Known) -> Vector:
    """Like centroid, but the new centre lies halfway between the two old ones (WPGMC)."""
    return weighted(m) - m.d_ab / 4


def ward(m: Known) -> Vector:
    """Twice the rise in the sum of squares that a merge would cause."""
    total = (m.n_a + m.n_c) * m.d_ac + (m.n_b + m.n_c) * m.d_bc - m.n_c * m.d_ab
    return total / (m.n_a + m.n_b + m.n_c)


LINKAGES: dict[str, Update] = {
    update.__name__: update
    for update in (single, complete, average, weighted, ward, centroid, median)
}
GEOMETRIC = ("ward", "centroid", "median")  # these update squared Euclidean distances
