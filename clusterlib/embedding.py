"""From a graph to coordinates: the lowest eigenvectors of its Laplacian."""

import numpy as np
from scipy.sparse import csr_array

from .core.arrays import Data, Graph, Labels, Rows, Vector
from .core.graph_inputs import check_weights
from .core.parameters import check_count
from .graphs import components, neighbour_graph, symmetrised
from .laplacians import degrees, inverse_roots, laplacian
from .numerics.eigen import Eigenpairs, lowest_eigenpairs
from .numerics.neighbours import nearest_groups


def spectrum(
    W: Data, r: int, kind: str = "symmetric", together: Labels | None = None
) -> Eigenpairs:
    """The r lowest eigenpairs of the graph W's Laplacian, of any of the three kinds.

    Vertices with the same number in `together` act as one vertex, and are never parted.
    """
    check_count("r", r)
    check_weights(W := symmetrised(W))
    if kind == "random_walk":  # the same values as the symmetric kind, and vectors times D^(-1/2)
        values, vectors = spectrum(W, r, "symmetric", together)
        return Eigenpairs(values, vectors * inverse_roots(degrees(W))[:, None])
    L, n = laplacian(W, kind), W.shape[0]
    if together is None or together.max() + 1 == n:
        return lowest_eigenpairs(L, r)
    # Look only among the mixes of Q's columns, each of which marks one group and has length 1.
    mass = inverse_roots(degrees(W)) ** -2 if kind == "symmetric" else np.ones(n)
    shares = mass / np.bincount(together, mass)[together]
    Q = csr_array((np.sqrt(shares), (np.arange(n), together)))
    values, mixes = lowest_eigenpairs(Q.T @ L @ Q, r)
    return Eigenpairs(values, Q @ mixes)


def leading_graph_eigenpairs(W: Graph, r: int) -> Eigenpairs:
    """The r leading eigenpairs of N(W), which is I minus the symmetric Laplacian."""
    values, vectors = spectrum(W, r, "symmetric")
    return Eigenpairs(1 - values, vectors)


def clarity(eigenvalues: Vector, c: int) -> float:
    """(l_(c+1) - l_c) / l_(c+2): near 1 if c clusters are cheap, and one more is not cheap too."""
    if len(eigenvalues) <= c:
        return 0.0
    gap, following = eigenvalues[c] - eigenvalues[c - 1], eigenvalues[: c + 2][-1]
    return round(float(gap / (following + 1e-9)), 4)  # rounding noise must not decide


def pooled(component: Labels, c: int, X: Rows | None = None) -> Labels:
    """Exactly c groups of whole components. No grouping cuts an edge, so distances must decide.

    With coordinates, the components that are cheapest to carry (size times gap) join their
    nearest one: strays and close pieces first. Without, the smallest share the last group.
    """
    if X is None:
        return component.clip(max=c - 1)
    while (surplus := component.max() + 1 - c) > 0:
        partner, gap = nearest_groups(X, component)
        cheapest = np.argsort(np.bincount(component) * gap, kind="stable")[: (surplus + 1) // 2]
        moves = np.zeros((len(partner), 1))
        moves[cheapest] = 1
        component = components(neighbour_graph(partner[:, None], moves))[component]
    return component
