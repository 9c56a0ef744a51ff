"""A parameter's annotation is its check."""

import numpy as np
import pytest

import clusterlib as cl

from .estimators import WITH_K, same_clusters

X = cl.datasets.blobs(150)[0]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (cl.KMeans(n_init="many"), 'n_init, unless it is "auto", must be a whole number'),
        (cl.KMeans(tol=-1), "tol must be a finite number 0 or more"),
        (cl.DBSCAN(eps=0), "eps must be a finite number above 0"),
        (cl.HDBSCAN(1), "min_cluster_size must be a whole number of at least 2"),
        (cl.SpectralClustering(graph=3), "graph must be one of 'knn'.*'precomputed'"),
        (cl.PCA(whiten="False"), "whiten must be True or False"),
        (cl.TSNE(init=None), "init must be one of 'pca', 'random'"),
        (cl.GaussianMixture(means_init="auto"), "means_init must hold the centres' coordinates"),
    ],
)
def test_a_bad_value_is_refused_by_name(model, message):
    with pytest.raises(ValueError, match=f"^{message}"):
        model.steps(X)


@pytest.mark.parametrize("method", WITH_K.values(), ids=WITH_K)
def test_a_narrow_integer_counts_like_any_other(method):
    assert same_clusters(method(np.int8(3)).fit_predict(X), method(3).fit_predict(X))


def test_a_subclass_with_its_own_constructor_is_still_checked():
    class Mine(cl.KMeans):
        def __init__(self, k):
            super().__init__(n_clusters=k)

    assert set(Mine(3).fit_predict(X)) == {0, 1, 2}
    with pytest.raises(ValueError, match="n_clusters must"):
        Mine(0).fit(X)


@pytest.mark.parametrize("method", [cl.DBSCAN, cl.HDBSCAN])
def test_a_high_minkowski_power_does_not_overflow(method):
    model = method(metric="minkowski", p=400)
    assert same_clusters(model.fit_predict(1024 * X), model.fit_predict(X))
