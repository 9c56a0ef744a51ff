"""A neighbour graph for each view, which neither copies nor the order of the rows can mislead.

- Objects that are identical in every view are one neighbour, and all have the same neighbours.
- Neighbours that tie with the first one left out get no edge: only row numbers chose them.
- If they all tie, the views side by side choose. Only a missing object has an empty row.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array

from ..core.arrays import Graph, Indices, Mask, Rows, Vector
from ..graphs import adaptive_weights, local_gaussian_graph, neighbour_graph, symmetrised
from ..laplacians import degrees
from ..numerics.neighbours import Neighbours, check_edges_fit, nearest_neighbours
from .views import Views


def view_graphs(views: Views, k: int) -> list[Graph]:
    """Each view's symmetric graph of k nearest neighbours, with locally scaled Gaussian weights."""
    own = [gaussian_graph(near, k) for near in view_neighbours(views, k)]
    return [symmetrised(S) for S in filled_in(own)]


def view_neighbours(views: Views, k: int) -> list[Neighbours]:
    """Each object's k + 1 nearest in each view, or side by side where the view cannot choose."""
    pairs = zip(views.tables, views.present, strict=True)
    found = [neighbours_among(X, has, views.original, k) for X, has in pairs]
    expected = views.present | ~views.present.any(axis=0)  # a document may be empty in all views
    if (silent := expected & ~np.array([has_opinion(near) for near in found])).any():
        together = neighbours_among(views.joined, np.ones(views.n, bool), views.original, k)
        for (indices, squared), rows in zip(found, silent, strict=True):
            width = indices.shape[1]
            indices[rows] = together.indices[rows, :width]
            squared[rows] = np.arange(width) == width - 1  # equal shares for all but the last
    return found


def neighbours_among(X: Rows, has: Mask, original: Indices, k: int) -> Neighbours:
    """The k + 1 nearest of the objects that the view has. For any other, all distances tie."""
    n = len(original)
    objects = np.flatnonzero(has & (original == np.arange(n)))
    width = np.clip(len(objects) - 1, 0, k + 1)
    check_edges_fit(n * width, "Ask for fewer neighbours.")
    indices, squared = np.tile(np.arange(width), (n, 1)), np.zeros((n, width))
    if width:
        near = nearest_neighbours(X[objects], k + 1)
        indices[objects], squared[objects] = objects[near.indices], near.squared_distances
    return Neighbours(indices[original], squared[original])


def has_opinion(near: Neighbours) -> Mask:
    """For each object, whether some neighbour is nearer than another."""
    return np.any(near.squared_distances < near.squared_distances[:, -1:], axis=1)


def gaussian_graph(near: Neighbours, k: int) -> Graph:
    """Locally scaled Gaussian weights on those of the k nearest that beat the next."""
    indices, squared = near
    runner_up = squared[:, k:].min(axis=1, initial=np.inf, keepdims=True)
    clear = (squared < runner_up) & squared.any(axis=1, keepdims=True)
    return csr_array(local_gaussian_graph(near, k) * neighbour_graph(indices, 1.0 * clear))


def adaptive(near: Neighbours) -> Graph:
    """s_ij = (e_(k+1) - e_j) / sum_h (e_(k+1) - e_h), from the squared distances e."""
    return neighbour_graph(near.indices, adaptive_weights(near.squared_distances))


def filled_in(graphs: list[Graph]) -> list[Graph]:
    """Each empty row becomes the mean of that object's rows in the views that have one."""
    speakers = np.count_nonzero([degrees(S) for S in graphs], axis=0)
    mean = rows_times(1 / speakers.clip(min=1), sum(graphs))
    return [S + rows_times(degrees(S) == 0, mean) for S in graphs]


def row_normalised(S: Graph) -> Graph:
    """S with rows that add up to 1. Empty rows stay empty."""
    totals = degrees(S)
    return rows_times(1 / np.where(totals > 0, totals, 1), S)


def weighted_mean(graphs: list[Graph], weights: Vector) -> Graph:
    return sum(w * S for w, S in zip(weights / weights.sum(), graphs, strict=True))


def rows_times(factors: Vector | Mask, S: Graph) -> Graph:
    return diags_array(1.0 * factors, format="csr") @ csr_array(S)
