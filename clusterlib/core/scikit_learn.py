"""For those who come from scikit-learn: what to use in place of a parameter that we lack."""

from collections.abc import Iterable
from inspect import signature

EVERYWHERE = {
    "n_jobs": "Leave it out: the number of cores is chosen for you.",
    "verbose": "To follow the work, loop over model.steps(X).",
    "algorithm": "Leave it out: there is one algorithm, and it is exact.",
}
INSTEAD = {
    "AgglomerativeClustering": {
        "affinity": "Use metric=, as scikit-learn now does.",
        "compute_full_tree": "Leave it out: the whole tree is always built.",
        "connectivity": "To cluster along a graph of neighbours, use SpectralClustering.",
        "memory": "To cut one tree many times, use cl.trees.cut_by_count(model, k).",
        "method": "Use linkage=.",
    },
    "KMeans": {
        "batch_size": "There are no mini-batches. For a quicker fit, lower n_init or raise tol.",
        "metric": "Means go with Euclidean distance. For another metric, use KMedoids.",
    },
    "SpectralClustering": {
        "affinity": 'Use graph="knn" for "nearest_neighbors", graph="complete" with sigma= for '
        '"rbf", or graph="precomputed".',
        "gamma": 'Use graph="complete" and sigma=(2 * gamma) ** -0.5.',
        "assign_labels": "The rows of embedding_ are always grouped by k-means.",
        "n_init": "k-means gets 10 starts. For more, fit KMeans to embedding_.",
    },
    "HDBSCAN": {
        "cluster_selection_epsilon": "For the clusters at one radius, use DBSCAN(eps).",
        "cluster_selection_method": "The most stable clusters are kept; see min_cluster_size.",
        "allow_single_cluster": "A table with only one cluster is labelled as noise.",
    },
    "GaussianMixture": {
        "n_clusters": "Use n_components.",
        "init_params": "Starts of several kinds are tried. For your own, give means_init.",
    },
    "PCA": dict.fromkeys(
        ["svd_solver", "random_state", "tol", "copy"], "Leave it out: the result is exact."
    ),
    "TSNE": dict.fromkeys(["method", "angle"], "Leave it out: every pair is always visited."),
}


class UnknownParameter(TypeError, ValueError):
    """Python raises the first for an unknown keyword, and scikit-learn's set_params the second."""


def check_names(estimator: type, given: Iterable[str]) -> None:
    for name in given:
        if name not in (known := signature(estimator).parameters):
            advice = (EVERYWHERE | INSTEAD.get(estimator.__name__, {})).get(name, "")
            raise UnknownParameter(
                f"{estimator.__name__} has no parameter {name!r}. {advice}{' ' * bool(advice)}"
                f"It has {', '.join(known)}."
            )
