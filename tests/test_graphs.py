import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, csr_matrix, issparse
from scipy.spatial.distance import cdist

import clusterlib as cl
from clusterlib.embedding import pooled, spectrum
from clusterlib.graph_choice import with_strays_tied
from clusterlib.graphs import (
    GRAPHS,
    adaptive_weights,
    components,
    similarity_graph,
    symmetrised,
    unit_rows,
)
from clusterlib.laplacians import laplacian
from clusterlib.numerics.neighbours import distinct_neighbours

X = np.random.default_rng(0).normal(size=(40, 3))


def dense(S):
    return S.toarray() if issparse(S) else S


def by_definition(graph, similarity, k, sigma):
    points = X / np.linalg.norm(X, axis=1, keepdims=True) if similarity == "cosine" else X
    d = cdist(points, points) + np.diag([np.inf] * len(X))
    ranked = np.sort(d)
    near = d <= ranked[:, [k - 1]]
    edges = {"knn": near, "mutual_knn": near & near.T, "epsilon": d <= 0.9, "complete": d < np.inf}
    margins = (ranked[:, [k]] ** 2 - d**2).clip(min=0)
    width = 2 * sigma**2 if sigma else np.outer(ranked[:, 6], ranked[:, 6])
    discount = (np.median(ranked[:, 6]) / np.maximum.outer(ranked[:, 6], ranked[:, 6])) ** 2
    discount = discount.clip(max=1)
    weights = {
        "binary": 1,
        "cosine": (points @ points.T).clip(min=0),
        "gaussian": np.exp(-(d**2) / width) * (1 if sigma else discount),
        "adaptive": margins / margins.sum(axis=1, keepdims=True),
    }
    return edges[graph] * weights[similarity]


@pytest.mark.parametrize("form", [np.array, csr_array])
@pytest.mark.parametrize("graph", GRAPHS)
@pytest.mark.parametrize(
    ("similarity", "sigma"),
    [("binary", None), ("cosine", None), ("gaussian", None), ("gaussian", 0.7), ("adaptive", None)],
)
def test_every_graph_matches_its_definition(graph, similarity, sigma, form):
    S = similarity_graph(form(X), graph, similarity, 8, sigma, epsilon=0.9)
    np.testing.assert_allclose(dense(S), by_definition(graph, similarity, 8, sigma), atol=1e-9)
    assert S.data.all() if issparse(S) else graph == "complete"


def test_the_default_radius_is_the_smallest_that_gives_everyone_their_neighbours():
    assert similarity_graph(X, "epsilon", "binary", n_neighbors=3).sum(axis=1).min() == 3


def test_adaptive_weights_by_hand():
    costs = np.array([[1.0, 2, 4], [3, 3, 3], [5, 1, 4]])
    assert adaptive_weights(costs).tolist() == [[0.6, 0.4, 0], [0, 0, 0], [0, 1, 0]]


def test_a_far_outlier_stays_attached():
    assert components(similarity_graph(np.r_[X, [[1e9, 0, 0]]])).max() == 0


def test_components_are_numbered_by_size_and_ignore_stored_zeros():
    S = csr_array(([1.0, 0.0, 1.0], ([1, 0, 3], [2, 1, 2])), shape=(4, 4))
    assert components(S).tolist() == components(S.toarray()).tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_unit_rows_leave_a_zero_row(form):
    np.testing.assert_allclose(dense(unit_rows(form([[3.0, 4], [0, 0]]))), [[0.6, 0.8], [0, 0]])


def test_huge_graphs_are_refused_with_the_memory_and_the_alternative():
    many = np.random.default_rng(0).random((30_000, 2))
    with pytest.raises(ValueError, match=r'7\.2 GB.*graph="knn"'):
        cl.SpectralClustering(graph="complete").fit(many)
    with pytest.raises(ValueError, match=r'edges would need \d+ GB.*graph="knn"'):
        cl.SpectralClustering(graph="epsilon", epsilon=0.25).fit(many)


@pytest.mark.parametrize("distinct", [30_000, 10_000])
def test_too_many_neighbours_are_refused_before_any_search(distinct, monkeypatch):
    monkeypatch.setattr("clusterlib.numerics.neighbours._search_in", None)
    many = np.resize(np.random.default_rng(0).random((distinct, 2)), (30_000, 2))
    with pytest.raises(ValueError, match=r"edges would need \d+ GB.*fewer neighbours"):
        cl.SpectralClustering(n_neighbors=29_999).fit(many)


def test_copies_count_as_one_neighbour():
    assert distinct_neighbours(np.c_[[4.0, 4, 9, 11]], 1).indices.ravel().tolist() == [1, 0, 3, 2]
    indices, squared = distinct_neighbours(np.c_[[4.0, 4, 4, 9, 11]], 2)
    assert indices.tolist() == [[1, 3], [0, 3], [0, 3], [4, 0], [3, 0]]
    assert squared.tolist() == [[0, 25], [0, 25], [0, 25], [4, 25], [4, 49]]


def test_a_far_pair_is_tied_on_and_nothing_else_changes():
    S = similarity_graph(np.r_[np.arange(20), 60, 61], n_neighbors=4)
    tied, strays = with_strays_tied(S, 4)
    assert strays.tolist() == [20, 21]
    assert np.array_equal(tied[:20].toarray(), S[:20].toarray())
    assert tied[[20]].data.tolist() == [S[20, 21]] * 4


def test_pooling_joins_strays_and_close_pieces_first():
    points = np.c_[[0.0, 0.1, 0.2, 1, 1.1, 1.2, 4, 4.1, 4.2, 9]]
    component = np.array([0, 0, 0, 1, 1, 1, 2, 2, 2, 3])
    assert pooled(component, 3, points).tolist() == [0] * 6 + [1] * 3 + [2]
    assert pooled(component, 2, points).tolist() in ([0] * 6 + [1] * 4, [1] * 6 + [0] * 4)
    assert pooled(component, 2).tolist() == [0] * 3 + [1] * 7


PATH = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]


@pytest.mark.parametrize("form", [list, pd.DataFrame, csr_matrix, lambda W: np.array(W, bool)])
def test_a_graph_may_be_written_in_any_form(form):
    W = form(PATH)
    assert components(W).tolist() == [0, 0, 0]
    assert dense(symmetrised(W)).tolist() == PATH
    assert dense(laplacian(W)).tolist() == [[1, -1, 0], [-1, 2, -1], [0, -1, 1]]
    assert spectrum(W, 3, "unnormalized").values == pytest.approx([0, 1, 3])


@pytest.mark.parametrize("function", [components, symmetrised, laplacian, lambda W: spectrum(W, 2)])
def test_coordinates_are_not_taken_for_a_graph(function):
    with pytest.raises(ValueError, match="square matrix of similarities"):
        function(X)


def test_a_laplacian_is_not_taken_for_its_graph():
    with pytest.raises(ValueError, match="not their Laplacian"):
        spectrum(laplacian(PATH), 3)


def test_a_radius_is_not_ignored_in_silence():
    with pytest.raises(ValueError, match='use graph="epsilon"'):
        cl.SpectralClustering(epsilon=0.5).fit(X)
