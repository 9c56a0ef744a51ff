"""Graph Laplacians, and the cuts that they measure. Sparse graphs give sparse matrices."""

from typing import Literal, TypeAlias, get_args

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array, issparse

from .core.arrays import Data, Graph, Indices, Vector
from .core.graph_inputs import as_graph
from .core.inputs import as_table
from .core.parameters import check_choice
from .graphs import symmetrised

Laplacian: TypeAlias = Literal["unnormalized", "random_walk", "symmetric"]
LAPLACIANS = get_args(Laplacian)


def degrees(W: Graph) -> Vector:
    """The total weight of each vertex's edges: the diagonal of D."""
    return np.ravel(W.sum(axis=1))


def normalised(W: Graph) -> Graph:
    """N(W) = D^(-1/2) W D^(-1/2). An isolated vertex keeps its row of zeros."""
    scale = diags_array(inverse_roots(degrees(W)), format="csr")
    return scale @ W @ scale


def laplacian(S: Data, kind: str = "unnormalized") -> Graph:
    """L = D - W, D^(-1) L ("random_walk") or D^(-1/2) L D^(-1/2) ("symmetric"); W = (S + S')/2.

    An isolated vertex has a row of zeros in all three, so it counts as a component.
    """
    check_choice("laplacian", kind, LAPLACIANS)
    L = -symmetrised(S)
    degree = -degrees(L)
    L = L + diags_array(degree, format="csr")
    if kind != "unnormalized":
        scale = inverse_roots(degree)
        L *= scale[:, None]
        L *= scale if kind == "symmetric" else scale[:, None]
    return csr_array(L) if issparse(L) else L


def inverse_roots(degree: Vector) -> Vector:
    """The diagonal of D^(-1/2), with 1 for an isolated vertex."""
    return 1 / np.sqrt(np.where(degree > 0, degree, 1))


def ratio_cut(S: Data, labels: Data) -> float:
    """The sum over clusters A of cut(A) / |A|, where cut(A) weighs the edges that leave A."""
    cuts, sizes, _ = _cuts(S, labels)
    return float(np.sum(cuts / sizes))


def normalised_cut(S: Data, labels: Data) -> float:
    """Ncut: the sum over clusters A of cut(A) / vol(A), where vol(A) is A's total degree."""
    cuts, _, volumes = _cuts(S, labels)
    return float(np.sum(cuts[volumes > 0] / volumes[volumes > 0]))


def _cuts(S: Data, labels: Data) -> tuple[Vector, Indices, Vector]:
    """Each cluster's cut, size and volume."""
    W = coo_array(symmetrised(as_graph(S)))
    if np.shape(labels) != W.shape[:1]:
        raise ValueError(f"Give one label for each of the {W.shape[0]} vertices, in a flat list.")
    _, cluster, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    leaving = W.data * (cluster[W.row] != cluster[W.col])
    cuts = np.bincount(cluster[W.row], leaving, len(sizes))
    return cuts.astype(float), sizes, np.bincount(cluster, degrees(W)).astype(float)


def eigengap(eigenvalues: Data) -> int:
    """The number of clusters, 2 or more, that a Laplacian's lowest ten or so eigenvalues suggest.

    It is the place of the widest relative gap, where a hundredth of their mean counts as zero.
    """
    values = np.sort(as_table(eigenvalues), axis=None)
    if len(values) < 3 or values[-1] <= 0:
        raise ValueError("Give more of the lowest eigenvalues: three or more, and not all zero.")
    gaps = np.diff(values) / (values[1:] + values.mean() / 100)
    return 2 + int(gaps[1:].argmax())
