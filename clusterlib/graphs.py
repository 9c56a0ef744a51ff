"""Similarity graphs: which objects are joined, and how strongly.

A graph is an n x n matrix of weights. It is sparse, and stores no zeros, unless it is complete.
"""

from typing import Literal, TypeAlias, get_args

import numpy as np
from scipy.sparse import csr_array

from .core.arrays import Data, Graph, Indices, Matrix, Rows, Vector
from .core.graph_inputs import as_square
from .core.measurable import as_measurable
from .core.memory import check_matrix_fits
from .core.parameters import Count, Positive, check_arguments
from .distances import Space, distances_between
from .numerics.blocks import blocks
from .numerics.components import components as components
from .numerics.euclidean import squared_lengths
from .numerics.neighbours import (
    Neighbours,
    check_edges_fit,
    nearest_neighbours,
    squared_distances_of_pairs,
)
from .numerics.within_radius import expected_pairs, pairs_within

GraphKind: TypeAlias = Literal["knn", "mutual_knn", "epsilon", "complete"]
Similarity: TypeAlias = Literal["binary", "cosine", "gaussian", "adaptive"]
GRAPHS, SIMILARITIES = get_args(GraphKind), get_args(Similarity)
SCALE_NEIGHBOUR = 7  # Zelnik-Manor and Perona's choice
FAINTEST = 25  # no locally scaled weight is below exp(-25), so a far outlier stays attached


def similarity_graph(
    X: Data,
    graph: GraphKind = "knn",
    similarity: Similarity = "gaussian",
    n_neighbors: Count = 10,
    sigma: Positive | None = None,
    epsilon: Positive | None = None,
    neighbours: Neighbours | None = None,
) -> Graph:
    """The graph S of the rows of X. "i has j as a neighbour" is one-way, so S may be too.

    Without `sigma` the Gaussian is scaled locally, and discounted in sparse regions. Without
    `epsilon` the radius is the smallest that gives everyone `n_neighbors` neighbours.
    `neighbours` saves a search already made.
    """
    check_arguments(similarity_graph.__annotations__, locals())
    points = graph_points(X, graph, similarity)
    neighbours = neighbours or nearest_neighbours(points, n_neighbors + 1)
    near, n = neighbours.first(n_neighbors), points.shape[0]
    everyone, s = np.arange(n), local_scales(near)

    def weight(squared: Matrix, i: Indices, j: Indices) -> Matrix:
        if similarity == "cosine":  # the rows have length 1, so d^2 = 2 - 2 cos
            return (1 - squared / 2).clip(min=0)
        if similarity != "gaussian":
            return np.ones(squared.shape)
        if sigma is not None:
            return np.exp(squared / (-2 * sigma) / sigma)
        return local_gaussian(squared, s[i], s[j]) * sparseness_discount(s[i], s[j], np.median(s))

    if graph == "complete":
        S: Graph = np.empty((n, n))
        for rows in blocks(n, n):  # a strip at a time needs no second n x n matrix
            squared = distances_between(points[rows], points, "sqeuclidean")
            S[rows] = weight(squared, everyone[rows, None], everyone)
        np.fill_diagonal(S, 0)
    elif graph == "epsilon":
        space, radius = Space(points, "euclidean", 2, np.asarray), epsilon or covering_radius(near)
        check_edges_fit(expected_pairs(space, radius), 'Use a smaller epsilon, or graph="knn".')
        i, j = pairs_within(space, radius)
        S = csr_array((weight(squared_distances_of_pairs(points, i, j), i, j), (i, j)), (n, n))
        S = S + S.T
    else:
        weights = weight(near.squared_distances, everyone[:, None], near.indices)
        S = neighbour_graph(near.indices, weights)
        S = mutual_edges(near).multiply(S) if graph == "mutual_knn" else S
    if similarity == "adaptive":
        indices, costs = neighbours.first(n_neighbors + 1)
        S = csr_array(neighbour_graph(indices, adaptive_weights(costs)).multiply(S))
    return S


def symmetrised(S: Data) -> Graph:
    """W = (S + S')/2."""
    square = as_square(S).astype(float, copy=False)
    return (square + square.T) / 2


def neighbour_graph(indices: Indices, weights: Matrix) -> csr_array:
    """The directed graph S with S[i, indices[i, h]] = weights[i, h]."""
    n, k = indices.shape
    S = csr_array((weights.flatten(), indices.flatten(), k * np.arange(n + 1)), shape=(n, n))
    S.eliminate_zeros()
    S.sort_indices()
    return S


def mutual_edges(near: Neighbours) -> csr_array:
    """1 where two objects choose each other, and from a copy to the original that it chooses."""
    chosen = neighbour_graph(near.indices, np.ones(near.indices.shape))
    copies = neighbour_graph(near.indices, 1.0 * (near.squared_distances == 0))
    return chosen.multiply(chosen.T).maximum(copies)


def local_scales(neighbours: Neighbours) -> Vector:
    """s_i, the distance from i to its 7th neighbour (or its last): the spread around i."""
    scales = np.sqrt(neighbours.first(SCALE_NEIGHBOUR).squared_distances.max(axis=1, initial=0))
    # An object with seven copies has scale 0. It takes the typical scale instead.
    return np.where(scales > 0, scales, np.median(scales[scales > 0]) if scales.any() else 1)


def local_gaussian(squared: Matrix, s_i: Matrix, s_j: Matrix) -> Matrix:
    """exp(-d^2 / (s_i s_j)), from squared distances and local scales."""
    return np.exp(np.maximum(squared / -s_i / s_j, -FAINTEST))


def sparseness_discount(s_i: Matrix, s_j: Matrix, typical: float) -> Matrix:
    """(typical / max(s_i, s_j))^2, at most 1: an edge counts for less where objects are sparse.

    Local scaling alone makes a few stragglers between two clusters as firm a bridge as any.
    """
    return np.minimum(typical / np.maximum(s_i, s_j), 1) ** 2


def local_gaussian_graph(neighbours: Neighbours, k: int) -> csr_array:
    """S with locally scaled Gaussian weights on each object's k nearest."""
    indices, squared = neighbours.first(k)
    scales = local_scales(neighbours.first(k))
    return neighbour_graph(indices, local_gaussian(squared, scales[:, None], scales[indices]))


def adaptive_weights(costs: Matrix) -> Matrix:
    """Weights (e_(k+1) - e_j) / sum_h (e_(k+1) - e_h) from each row's k + 1 costs e.

    The last column is e_(k+1), and gets weight 0, as does any cost above it. A row whose costs
    all tie says nothing about its object, and stays zero.
    """
    margins = (costs[:, -1:] - costs).clip(min=0)
    totals = margins.sum(axis=1, keepdims=True)
    return margins / np.where(totals > 0, totals, 1)


def covering_radius(near: Neighbours) -> float:
    """The smallest radius within which every object has all these neighbours."""
    return float(np.sqrt(near.squared_distances.max(initial=0)))


def unit_rows(M: Rows) -> Rows:
    """M with each row scaled to length 1. A row of zeros stays as it is."""
    lengths = np.sqrt(squared_lengths(M))
    lengths = np.where(lengths > 0, lengths, 1)[:, None]
    return M / lengths if isinstance(M, np.ndarray) else csr_array(M.multiply(1 / lengths))


def graph_points(X: Data, graph: str, similarity: str) -> Rows:
    """The checked rows that a graph measures. Cosine similarity sees only their directions."""
    points = as_measurable(X, "cosine" if similarity == "cosine" else "euclidean")
    if graph == "complete":
        check_matrix_fits(points.shape[0], 'Use graph="knn", which is sparse.')
    return unit_rows(points) if similarity == "cosine" else points
