import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import eigh
from scipy.sparse import block_diag, csr_array, eye_array
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

import clusterlib as cl
from clusterlib.embedding import clarity, spectrum
from clusterlib.graphs import GRAPHS, SIMILARITIES
from clusterlib.laplacians import LAPLACIANS, laplacian

MOONS, MOON = cl.datasets.moons(120)


def labels(X, c=2, **options):
    return cl.SpectralClustering(c, **options).fit_predict(X)


def same(a, b):
    return adjusted_rand_score(a, b) == 1


def path(n):
    return csr_array(eye_array(n, k=1) + eye_array(n, k=-1))


@pytest.mark.parametrize("name", ["blobs", "unequal", "stripes", "moons", "rings", "spirals"])
def test_the_defaults_find_every_toy_shape(name):
    X, y = cl.datasets.shapes(random_state=7)[name]
    assert adjusted_rand_score(y, labels(X, y.max() + 1)) > 0.95


def test_stragglers_between_noisy_moons_make_no_bridge():
    X, y = make_moons(2000, noise=0.12, random_state=4)
    assert adjusted_rand_score(y, labels(X)) > 0.9


@pytest.mark.parametrize("kind", LAPLACIANS)
def test_the_embedding_solves_the_textbook_eigenproblem(kind):
    model = cl.SpectralClustering(3, laplacian=kind, n_neighbors=30).fit(MOONS)
    W = model.affinity_matrix_.toarray()
    D = np.diag(W.sum(axis=1))
    values, F = eigh(D - W, None if kind == "unnormalized" else D, subset_by_index=(0, 2))
    F = F / np.linalg.norm(F, axis=1, keepdims=True) if kind == "symmetric" else F
    np.testing.assert_allclose(model.eigenvalues_, values, atol=1e-10)
    np.testing.assert_allclose(model.embedding_ @ model.embedding_.T, F @ F.T, atol=1e-8)


@pytest.mark.parametrize("graph", GRAPHS)
def test_order_position_and_units_do_not_matter(graph):
    X, _ = cl.datasets.blobs(90, spread=1.3)
    expected, order = labels(X, 3, graph=graph), np.random.default_rng(0).permutation(90)
    for moved in [X + 1.7e9, 1e-100 * X, 1e100 * X, X @ [[0.6, 0.8], [-0.8, 0.6]]]:
        assert same(labels(moved, 3, graph=graph), expected)
    assert same(labels(X[order], 3, graph=graph), expected[order])


@pytest.mark.parametrize("kind", LAPLACIANS)
@pytest.mark.parametrize("n", [20, 2000])
def test_separate_paths_are_the_clusters(n, kind):
    model = cl.SpectralClustering(5, graph="precomputed", laplacian=kind)
    assert same(model.fit_predict(block_diag([path(n)] * 5)), np.arange(5 * n) // n)
    assert model.eigenvalues_.tolist() == [0] * 5


@pytest.mark.parametrize("kind", LAPLACIANS)
@pytest.mark.parametrize("form", [csr_array, lambda W: W.toarray()])
def test_a_lone_vertex_is_a_component(form, kind):
    W = form(block_diag([path(4), path(3), csr_array((1, 1))]))
    assert same(labels(W, 3, graph="precomputed", laplacian=kind), [0] * 4 + [1] * 3 + [2])


def test_surplus_components_join_their_nearest():
    X = (np.array([0, 10, 100, 110])[:, None] + [0, 1, 2]).ravel()
    assert same(labels(X, n_neighbors=2), X > 50)


def test_copies_and_outliers_do_not_steal_a_cluster():
    assert same(labels(MOONS.repeat(12, axis=0)), MOON.repeat(12))
    assert same(labels(np.r_[MOONS, [[1e6, 0]]])[:120], MOON)
    assert same(labels(np.r_[MOONS, [[5, 5], [5, 5.1], [5.1, 5]]])[:120], MOON)


@pytest.mark.parametrize("seed", range(3))
def test_groups_of_strays_do_not_steal_a_cluster_from_touching_blobs(seed):
    rng, (X, y) = np.random.default_rng(seed), cl.datasets.blobs(300, seed, spread=1.0)
    for strays in [rng.normal(20, 0.2, (3, 2)), rng.normal(0, 30, (10, 2))]:
        assert adjusted_rand_score(y, labels(np.r_[X, strays], 3)[:300]) > 0.9


def test_a_ring_of_strays_does_not_steal_a_cluster():
    X, y = cl.datasets.blobs(400, 12, spread=1.0)
    angles = np.arange(9) * 2 * np.pi / 9
    strays = 60 * np.c_[np.cos(angles), np.sin(angles)]
    assert adjusted_rand_score(y, labels(np.r_[X, strays], 3)[:400]) > 0.9


def test_a_far_group_gets_a_cluster_if_there_is_one_to_spare():
    X, y = cl.datasets.blobs(200, n_clusters=2, spread=0.7)
    assert same(labels(np.r_[X, [[20, 20], [20, 21], [21, 20]]], 3), np.r_[y, 2, 2, 2])


@pytest.mark.parametrize("kind", LAPLACIANS)
def test_the_eigenvectors_of_zero_mark_the_components(kind):
    W = csr_array(block_diag([path(4), 3 * path(3), csr_array((1, 1))]))
    values, F = spectrum(W, 3, kind)
    assert not values.any()
    np.testing.assert_allclose(laplacian(W, kind) @ F, 0, atol=1e-12)
    np.testing.assert_allclose(F, spectrum(W, 4, kind).vectors[:, :3], atol=1e-12)


@pytest.mark.parametrize("kind", LAPLACIANS)
def test_vertices_kept_together_solve_the_constrained_eigenproblem(kind):
    rng = np.random.default_rng(0)
    W, together = rng.random((12, 12)), rng.permutation(12) % 5
    W, P = W + W.T, np.eye(5)[together]
    D = np.diag(W.sum(axis=1))
    mass = np.eye(12) if kind == "unnormalized" else D
    values, G = eigh(P.T @ (D - W) @ P, P.T @ mass @ P, subset_by_index=(0, 2))
    F = np.sqrt(D) @ P @ G if kind == "symmetric" else P @ G
    found = spectrum(W, 3, kind, together)
    np.testing.assert_allclose(found.values, values, atol=1e-12)
    np.testing.assert_allclose(abs(found.vectors), abs(F), atol=1e-10)


def test_clarity_by_hand():
    values = np.array([0, 0.01, 0.4, 0.5])
    assert [clarity(values, c) for c in (1, 2, 3, 4)] == [0.025, 0.78, 0.2, 0]


def test_whatever_is_chosen_is_stored_and_what_is_given_is_not():
    X = np.r_[MOONS, MOONS[:1], [[5, 5], [5, 5.1], [5.1, 5]]]
    model = cl.SpectralClustering().fit(X)
    assert list(model.choices_) == ["n_neighbors", "strays", "sigma", "copies"]
    assert model.choices_["n_neighbors"] == model.n_neighbors_
    assert model.choices_["copies"][120] == 0
    assert {121, 122, 123} <= set(model.choices_["strays"])
    assert cl.SpectralClustering(n_neighbors=20, sigma=0.3).fit(MOONS).choices_ == {}
    line = [0, 1, 10, 11, 100, 101]
    found = cl.SpectralClustering(graph="epsilon", n_neighbors=1, sigma=1).fit(line).choices_
    assert (found["epsilon"], found["pooling"].tolist()) == (1, [0, 0, 0, 0, 1, 1])


def test_large_data_stops_at_the_first_count_that_shows_a_gap():
    X, y = make_moons(5000, noise=0.1, random_state=0)
    choice, *_, end = cl.SpectralClustering().steps(X)
    assert list(choice.gaps) == [9]
    assert adjusted_rand_score(y, end.labels) > 0.95


def test_the_chosen_count_gives_the_same_result_when_it_is_given():
    X, _ = cl.datasets.blobs(300, spread=1.3)
    chosen = cl.SpectralClustering(3).fit(X)
    given = cl.SpectralClustering(3, n_neighbors=chosen.n_neighbors_).fit(X)
    np.testing.assert_allclose(chosen.embedding_, given.embedding_, atol=1e-6)


@pytest.mark.parametrize("graph", GRAPHS)
@pytest.mark.parametrize("similarity", ["gaussian", "cosine"])
def test_sparse_rows_give_the_dense_result_and_stay_sparse(graph, similarity):
    X = cl.datasets.blobs(60)[0][np.r_[:60, :5]]
    narrow = csr_array(X)
    wide = csr_array((narrow.data, narrow.indices, narrow.indptr), (65, 200_000))
    tracemalloc.start()
    found = labels(wide, 3, graph=graph, similarity=similarity)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert same(found, labels(X, 3, graph=graph, similarity=similarity))
    assert peak < 65 * 200_000 * 8 / 4


def test_scikit_learns_habits_work_or_are_answered():
    assert same(labels(MOONS, random_state=np.random.RandomState(0)), MOON)
    with pytest.raises(TypeError, match='graph="knn"'):
        cl.SpectralClustering(affinity="nearest_neighbors")


def test_few_objects():
    assert same(labels(np.array([0, 1, 2, 10, 11, 12]) + 1.7e9), [0, 0, 0, 1, 1, 1])
    assert same(labels([2, 2, 2, 7, 7, 7]), [0, 0, 0, 1, 1, 1])
    assert same(labels(np.uint8([10, 20, 30, 220, 230, 250])), [0, 0, 0, 1, 1, 1])
    assert sorted(labels([0, 1, 4, 10], 4)) == [0, 1, 2, 3]
    assert labels([5], 1).tolist() == [0]


@pytest.mark.parametrize("graph", GRAPHS)
@pytest.mark.parametrize("similarity", SIMILARITIES)
def test_there_are_exactly_c_clusters_and_copies_share_one(graph, similarity):
    rng = np.random.default_rng(0)
    for kind in LAPLACIANS:
        copy_of = np.r_[:5, rng.integers(5, size=rng.integers(12))]
        X, c = rng.normal(size=(5, 2))[copy_of], rng.integers(1, 6)
        found = labels(X, c, graph=graph, similarity=similarity, laplacian=kind)
        assert set(found) == set(range(c))
        assert np.array_equal(found, found[copy_of])


def test_the_last_step_is_the_fit_and_the_input_is_unchanged():
    S = np.exp(-10 * cdist(MOONS, MOONS))
    S.flags.writeable = False
    model = cl.SpectralClustering(graph="precomputed")
    assert np.array_equal(list(model.steps(S))[-1].labels, model.fit_predict(S))


def test_a_table_of_similarities_is_read_by_its_names():
    S = pd.DataFrame(np.kron(np.eye(2), np.ones((2, 2))), list("abcd"), list("abcd"))
    assert same(labels(S[list("cadb")], graph="precomputed"), [0, 0, 1, 1])


DISTANCES = np.abs(np.subtract.outer([0, 1, 4, 10], [0, 1, 4, 10]))


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        (DISTANCES, {}, "looks like distances"),
        (DISTANCES, {"graph": "precomputed"}, "looks like distances"),
        (DISTANCES / 10, {"graph": "precomputed"}, "looks like distances"),
        (MOONS, {"graph": "precomputed"}, "square matrix"),
        ([[1, -1], [-1, 1]], {"graph": "precomputed"}, "row 0, column 1 holds -1"),
        ([[1, 2], [0, 0], [3, 1]], {"similarity": "cosine"}, "row 1"),
        ([[1, 2], [np.nan, 0], [3, 1]], {}, "row 1, column 0"),
        ([2, 2, 2, 7, 7, 7], {"c": 3}, "only 2 distinct rows"),
        *[([0, 1, 4, 10], {"c": c}, "n_clusters") for c in (0, 5, 2.5)],
        *[(MOONS, {name: 0}, name) for name in ("n_neighbors", "sigma", "epsilon")],
        *[(MOONS, {name: "rbf"}, name) for name in ("graph", "similarity", "laplacian")],
    ],
)
def test_bad_input_is_refused(X, options, message):
    with pytest.raises(ValueError, match=message):
        labels(X, **options)
