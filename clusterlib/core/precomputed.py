"""Checks on a matrix of distances, or a tree of merges, that the user has computed."""

from contextlib import suppress
from typing import Any

import numpy as np

from .arrays import Data, Matrix
from .inputs import as_numbers, asymmetry, check_finite, precision
from .memory import check_matrix_fits
from .names import row_name


def as_distances(D: Data) -> Matrix:
    """A precomputed dissimilarity matrix, as a new array without rounding noise."""
    check_matrix_fits(np.shape(D)[0] if np.ndim(D) == 2 else 0, "Use a sample of the objects.")
    distances = as_numbers(D)
    n, p = distances.shape
    if n != p:
        raise ValueError(
            f'metric="precomputed" needs a square matrix of distances, not {n} x {p}. For '
            "coordinates, leave the metric out; for SciPy's condensed form, use squareform."
        )
    check_finite(D, distances)
    distances = in_row_order(D, distances)
    noise = precision(D) * np.abs(distances).max()
    if np.abs(distances.diagonal()).max() > noise:
        row = int(np.abs(distances.diagonal()).argmax())
        raise ValueError(
            f"An object is at distance 0 from itself, but {row_name(D, row)} has "
            f"{distances[row, row]:g} on the diagonal. This looks like a similarity matrix: turn "
            "it into distances first, for instance with 1 - S."
        )
    if distances.min() < -noise:
        i, j = np.unravel_index(distances.argmin(), distances.shape)
        raise ValueError(f"A distance cannot be negative, but d({i}, {j}) = {distances[i, j]:g}.")
    if pair := asymmetry(distances, precision(D)):
        a, b = (row_name(D, row).removeprefix("row ") for row in pair)
        raise ValueError(
            f"Distances must be symmetric, but d({a}, {b}) = {distances[pair]:g} and "
            f"d({b}, {a}) = {distances.T[pair]:g}. Correct one, or average them with (D + D.T) / 2."
        )
    distances = np.maximum(distances, distances.T).clip(min=0)
    np.fill_diagonal(distances, 0)
    return distances


def in_row_order(D: Any, distances: Matrix) -> Matrix:
    """A DataFrame may list the same objects in one order down and in another across."""
    if hasattr(D, "columns") and D.index.is_unique and set(D.index) == set(D.columns):
        return distances[:, D.columns.get_indexer(D.index)]
    return distances


def as_tree(tree: Data) -> Matrix:
    """The checked linkage matrix of a fitted AgglomerativeClustering, or such a matrix itself."""
    if hasattr(tree, "fit") and not hasattr(tree, "linkage_matrix_"):
        raise ValueError(f"{tree!r} has no tree. Pass a fitted AgglomerativeClustering.")
    with suppress(TypeError, ValueError):  # not a table of numbers
        tree = np.asarray(getattr(tree, "linkage_matrix_", tree), dtype=float)
        if tree.ndim == 2 and tree.shape[1] == 4 and _is_tree(tree):
            return tree
    raise ValueError(
        "This is not a tree of merges. Pass a fitted AgglomerativeClustering, or a linkage "
        "matrix with a row (left, right, height, size) for each merge."
    )


def _is_tree(tree: Matrix) -> bool:
    pairs, made = tree[:, :2], len(tree) + 1 + np.arange(len(tree))
    each_once = np.array_equal(np.sort(pairs, axis=None), np.arange(pairs.size))
    return each_once and bool((made > pairs.T).all() and ((tree >= 0) & (tree < np.inf)).all())
