"""Whether a view has groups: seen along some line, its histogram has a valley between two hills."""

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from ..core.arrays import Matrix, Vector
from ..distances import standardize
from ..graphs import unit_rows
from ..numerics.svd import principal_components

LINES = 100
DIRECTIONS = 6  # principal axes; the weaker ones would only tilt a line through two objects
BINS = np.linspace(-4, 4, 129)  # in standard deviations
WIDTHS = 1.5, 3, 5  # of the bell that smooths a histogram, in bins


def valleys(X: Matrix, steps: Vector, rng: Generator) -> float:
    """The most water held along a column, a principal axis or a line through two objects."""

    def along(lines: Matrix) -> Matrix:
        # Answers on a scale have a gap after every step, and a change of category is two steps.
        blur = np.sort(abs(lines) * steps)[:, -2:].sum(axis=1) / 2
        return rng.normal(X @ lines.T, blur)

    (n, p), axes = X.shape, principal_components(X, DIRECTIONS).axes.T
    Y = along(axes)
    a, b = Y[rng.integers(n, size=(2, LINES))]
    towards, around = unit_rows(b - a), Y - a[:, None]
    places = standardize(along(np.r_[np.eye(min(p, LINES), p), axes, towards @ axes])).T
    # Groups beside a line can fill its valley, so look again with only the nearer half.
    aside = np.vecdot(around, around) - np.vecdot(around, towards[:, None]) ** 2
    nearer = np.take_along_axis(places[-LINES:], aside.round(9).argsort()[:, : n // 2], axis=1)
    counts = np.array([np.diff(np.sort(x).searchsorted(BINS)) for x in [*places, *nearer]], float)
    return max(water(counts, width).max() for width in WIDTHS)


def water(counts: Matrix, width: float) -> Vector:
    """Pour water on each row's histogram. A single hill, flat or lopsided, holds none."""
    smooth = gaussian_filter1d(counts, width, mode="constant") * width * np.sqrt(2 * np.pi)
    height = np.sqrt(smooth + 0.5) / 0.6  # so that chance moves any difference by about 1
    left, right = np.maximum.accumulate([height, height[:, ::-1]], axis=2)
    depth = np.minimum(left, right[:, ::-1]) - height
    return np.cbrt(np.sum(depth**3, axis=1) / (4 * width))  # cubed, puddles count for little


def scale_steps(X: Matrix) -> Vector:
    """From each column's middle value to the next one: next to nothing, unless it is rounded."""
    gaps = abs(X - np.sort(X, axis=0)[len(X) // 2])
    return np.where(gaps > 0, gaps, gaps.max(axis=0)).min(axis=0)
