"""Reading a tree of merges: cuts, the order of the leaves, and how faithful the tree is.

A tree is a linkage matrix: row t holds the two clusters that form cluster n + t, their height
and the new size. Everything here is a loop, since a tree can be as deep as it has leaves.
"""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import squareform

from .core.arrays import Data, Indices, Labels, Matrix
from .core.memory import check_matrix_fits
from .core.parameters import check_n_clusters, check_positive
from .core.precomputed import as_distances, as_tree
from .distance_table import TIE


def children(tree: Matrix) -> Indices:
    """The two clusters that each merge joins."""
    return tree[:, :2].astype(np.intp)


def cut_by_count(tree: Data, n_clusters: int) -> Labels:
    """Make only the first n - k merges. Clusters are numbered in order of their first object."""
    tree = as_tree(tree)
    n = len(tree) + 1
    check_n_clusters(n_clusters, n)
    top = list(range(2 * n - 1))  # the largest cluster below the cut that holds each cluster
    made = children(tree)[: n - n_clusters].tolist()
    for new, (left, right) in reversed(list(enumerate(made, n))):
        top[left] = top[right] = top[new]
    numbers: dict[int, int] = {}
    return np.array([numbers.setdefault(cluster, len(numbers)) for cluster in top[:n]], np.intp)


def count_at_height(tree: Data, height: float) -> int:
    """How many clusters are left when the next merge would be higher than `height`."""
    check_positive("height", height, or_zero=True)
    too_late = np.maximum.accumulate(as_tree(tree)[:, 2]) > height * (1 + TIE)
    return 1 + int(too_late.sum())


def cut_by_height(tree: Data, height: float) -> Labels:
    """Stop before the first merge above `height`. A merge exactly at that height is made."""
    return cut_by_count(tree, count_at_height(tree, height))


def spans(tree: Matrix) -> Indices:
    """Each cluster's start and stop in a row of leaves, ordered so that no branches cross.

    Of two branches, the one with the earlier object is on the left.
    """
    n = len(tree) + 1
    first, size, pairs = list(range(n)), [1] * n, []
    for pair in children(tree).tolist():
        left, right = sorted(pair, key=first.__getitem__)
        first.append(first[left])
        size.append(size[left] + size[right])
        pairs.append((len(size) - 1, left, right))
    start = [0] * len(size)
    for new, left, right in reversed(pairs):
        start[left], start[right] = start[new], start[new] + size[left]
    return np.column_stack([start, np.add(start, size)])


def leaf_order(tree: Data) -> Indices:
    """The objects from left to right in the dendrogram."""
    tree = as_tree(tree)
    return np.argsort(spans(tree)[: len(tree) + 1, 0])


def merged_members(tree: Data) -> Iterator[tuple[Indices, Indices]]:
    """For each merge, the objects on its two sides."""
    tree = as_tree(tree)
    order = leaf_order(tree)
    for left, right in spans(tree)[children(tree)]:
        yield order[slice(*left)], order[slice(*right)]


def cophenetic_distances(tree: Data) -> Matrix:
    """For each pair of objects, the height at which they first share a cluster."""
    tree = as_tree(tree)
    check_matrix_fits(len(tree) + 1, "Use the tree of a sample.")
    heights = np.zeros((len(tree) + 1,) * 2)
    for (A, B), height in zip(merged_members(tree), tree[:, 2], strict=True):
        heights[np.ix_(A, B)] = heights[np.ix_(B, A)] = height
    return heights


def cophenetic_correlation(tree: Data, D: Data) -> float:
    """Pearson's correlation between the dissimilarities D and the cophenetic distances."""
    tree = as_tree(tree)
    n = len(tree) + 1
    if np.shape(D) != (n, n):
        raise ValueError(
            f"The tree has {n} objects, so D must be their {n} x {n} dissimilarity matrix, but its "
            f"shape is {np.shape(D)}. For coordinates X, pass pairwise_distances(X)."
        )
    D = as_distances(D)
    true, told = squareform(D), squareform(cophenetic_distances(tree))
    if len(true) == 0 or any(np.ptp(each) <= TIE * each.max() for each in (true, told)):
        raise ValueError(
            "The correlation is undefined: all distances, or all merge heights, are the same."
        )
    return float(np.corrcoef(true / true.max(), told / told.max())[0, 1])
