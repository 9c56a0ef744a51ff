"""How good a clustering is, judged from the data alone."""

import numpy as np
from scipy.spatial.distance import cdist

from ..core.arrays import Data, Labels, Matrix, Vector
from ..core.inputs import as_points
from ..core.memory import check_matrix_fits
from ..core.parameters import Seed, check_count, random_generator
from ..distances import Metric, Space
from ..numerics.centres import centroids
from ..numerics.cluster_distances import mean_distances
from .labels import numbered


def within_cluster_sum_of_squares(X: Data, labels: Data) -> float:
    """The sum of squared distances from each object to its cluster's mean."""
    _, offsets = _centres_and_offsets(as_points(X), numbered(labels, X).numbers)
    return float(np.sum(offsets**2))


def silhouette_score(
    X: Data,
    labels: Data,
    metric: Metric = "euclidean",
    p: float = 2,
    *,
    sample_size: int | None = None,
    random_state: Seed = 0,
) -> float:
    """The mean silhouette of all objects, or within a random sample of `sample_size`."""
    space, clusters = Space.of(X, metric, p), numbered(labels, X).numbers
    if sample_size is not None:
        check_count("sample_size", sample_size, least=2)
        sample = random_generator(random_state).permutation(len(space))[:sample_size]
        space, clusters = space.subset(sample), numbered(clusters[sample]).numbers
    return float(silhouettes(space, clusters).mean())


def silhouette_samples(X: Data, labels: Data, metric: Metric = "euclidean", p: float = 2) -> Vector:
    """Each object's (b - a) / max(a, b), from -1 to 1; 0 if it is alone in its cluster.

    a is its mean distance to the rest of its cluster, and b to the nearest other cluster.
    """
    return silhouettes(Space.of(X, metric, p), numbered(labels, X).numbers)


def silhouettes(space: Space, clusters: Labels) -> Vector:
    sizes, order = _sizes(clusters, "The silhouette"), np.argsort(clusters, kind="stable")
    a, b = np.empty((2, len(space)))
    a[order], b[order] = mean_distances(space.subset(order).block, sizes)
    defined = (sizes[clusters] > 1) & (np.maximum(a, b) > 0)
    return np.divide(b - a, np.maximum(a, b), out=np.zeros_like(a), where=defined)


def calinski_harabasz_score(X: Data, labels: Data) -> float:
    """The variance between the clusters over the variance within them. Higher is better."""
    clusters = numbered(labels, X).numbers
    sizes = _sizes(clusters, "The Calinski-Harabasz score")
    centres, offsets = _centres_and_offsets(as_points(X), clusters)
    n, k = len(clusters), len(sizes)
    between = sizes @ np.sum((centres - sizes @ centres / n) ** 2, axis=1)
    within = np.sum(offsets**2)
    if within == 0:  # every cluster is a single spot
        return np.inf if between else 0.0
    return float(between / (k - 1) / (within / (n - k)))


def davies_bouldin_score(X: Data, labels: Data) -> float:
    """The mean, over the clusters, of the worst (radius + radius) / distance. Lower is better."""
    clusters = numbered(labels, X).numbers
    sizes = _sizes(clusters, "The Davies-Bouldin score")
    check_matrix_fits(len(sizes), "With this many clusters, use the silhouette.")
    centres, offsets = _centres_and_offsets(as_points(X), clusters)
    radii = np.bincount(clusters, np.linalg.norm(offsets, axis=1)) / sizes
    apart = cdist(centres, centres)
    overlap = np.divide(radii[:, None] + radii, apart, np.full_like(apart, np.inf), where=apart > 0)
    np.fill_diagonal(overlap, 0)
    return float(overlap.max(axis=1).mean())


def _sizes(clusters: Labels, measure: str) -> Labels:
    if not clusters.any():
        raise ValueError(f"{measure} compares clusters, so it needs at least 2, not 1.")
    return np.bincount(clusters)


def _centres_and_offsets(points: Matrix, clusters: Labels) -> tuple[Matrix, Matrix]:
    """Each cluster's mean, seen from the first object, and each object seen from its mean."""
    first_members = points[np.unique(clusters, return_index=True)[1]]
    offsets = points - first_members[clusters]  # keeps the digits far from the origin
    means = centroids(offsets, clusters, len(first_members))
    return first_members - points[0] + means, offsets - means[clusters]
