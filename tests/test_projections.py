import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import entropy
from sklearn import decomposition, manifold
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import clusterlib as cl
from clusterlib.course.practice.projecting import pca_problem, tf_idf_problem
from clusterlib.projections.tsne import Map, neighbour_shares, tsne_steps
from tests.drawing import draw_every_step

FIVE = cl.datasets.named_points({"A": (1, 3), "B": (3, 1), "C": (4, 4), "D": (5, 7), "E": (7, 5)})


def table(n, p, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, p)) * rng.uniform(1, 4, p) * (rng.random((n, p)) < 0.7)


def test_pca_by_hand():
    model = cl.PCA().fit(FIVE)
    assert np.allclose(model.explained_variance_, [8, 2])
    assert np.allclose(model.components_[0], 0.5**0.5)
    assert np.allclose(model.transform(FIVE)[:, 0], 8**0.5 * np.array([-1, -1, 0, 1, 1]))


@pytest.mark.parametrize("shape", [(40, 6), (8, 30)])
@pytest.mark.parametrize("kind", [np.array, csr_array])
@pytest.mark.parametrize("wanted, whiten", [(3, False), (0.8, True)])
def test_pca_equals_scikit_learn(shape, kind, wanted, whiten):
    X, new = table(*shape), table(*shape, seed=1)
    ours = cl.PCA(wanted, whiten=whiten).fit(kind(X))
    peer = decomposition.PCA(wanted, whiten=whiten, svd_solver="full").fit(X)
    for name in vars(peer):
        if name.endswith("_") and name != "noise_variance_":
            assert np.allclose(getattr(ours, name), getattr(peer, name)), name
    scores = peer.transform(new)
    assert np.allclose(ours.transform(kind(new)), scores)
    assert np.allclose(ours.inverse_transform(scores), peer.inverse_transform(scores))


@pytest.mark.parametrize("X", [np.ones((5, 3)), np.outer([1, 5, 2, 7], [1, 2, 0]), table(3, 7)])
@pytest.mark.parametrize("whiten", [False, True])
def test_pca_gives_every_axis_where_the_data_spans_fewer(X, whiten):
    model = cl.PCA(3, whiten=whiten).fit(X)
    assert np.allclose(model.components_ @ model.components_.T, np.eye(3))
    assert np.allclose(model.transform(X)[:, 2], 0)
    assert np.allclose(model.inverse_transform(model.transform(X)), X)


@pytest.mark.parametrize("scale, shift", [(1e-100, 0), (1e100, 0), (1, 1e8)])
def test_units_and_origin_do_not_matter(scale, shift):
    X = table(20, 4)
    moved = X * scale + shift
    assert np.allclose(
        cl.PCA(2).fit_transform(moved) / scale, cl.PCA(2).fit_transform(X), atol=1e-5
    )
    first, second = (next(cl.TSNE(perplexity=5).steps(each)).P for each in (X, moved))
    assert np.allclose(first, second, atol=1e-7)


@pytest.mark.parametrize("perplexity", [1.5, 5, 28])
def test_each_row_has_the_perplexity_despite_an_outlier(perplexity):
    X = table(30, 5)
    X[0] += 1e6
    shares = neighbour_shares(cl.pairwise_distances(X), perplexity)
    assert np.allclose(np.exp(entropy(shares, axis=1)), perplexity, rtol=1e-5)
    assert np.allclose(shares.sum(axis=1), 1) and not shares.diagonal().any()


def test_a_move_goes_down_the_gradient_of_the_cost():
    P, Y = next(cl.TSNE(perplexity=2).steps(FIVE)).P, table(5, 2)
    Y -= Y.mean(axis=0)
    nudges = 1e-6 * np.eye(10).reshape(10, 5, 2)
    slopes = [(Map(0, Y + h, P, 1).cost - Map(0, Y - h, P, 1).cost) / 2e-6 for h in nudges]
    _, moved = tsne_steps(P, Y, [(1, 1, 0)])
    assert np.allclose((Y - moved.Y).ravel(), slopes, atol=1e-7)


def test_q_by_hand():
    Q = Map(0, np.array([[0.0], [1], [3]]), np.zeros((3, 3)), 1).Q
    assert np.allclose(Q, np.array([[0, 5, 1], [5, 0, 2], [1, 2, 0]]) / 16)


def test_tsne_has_scikit_learns_cost_and_keeps_neighbours_as_well():
    X = cl.datasets.digits()[0]["pixels"][:80]
    ours, peer = cl.TSNE(perplexity=10).fit(X), manifold.TSNE(perplexity=10, method="exact").fit(X)
    at_peers_map = next(cl.TSNE(perplexity=10, init=peer.embedding_).steps(X))
    assert at_peers_map.cost == pytest.approx(peer.kl_divergence_, rel=2e-3)
    assert ours.kl_divergence_ < 1.15 * peer.kl_divergence_
    trust = [manifold.trustworthiness(X, each.embedding_) for each in (ours, peer)]
    assert trust[0] > trust[1] - 0.02


def test_tsne_takes_distances_sparse_rows_and_copies():
    X, model = table(15, 4), cl.TSNE(perplexity=4, max_iter=3)
    Y = model.fit_transform(X)
    assert np.allclose(model.fit_transform(csr_array(X)), Y)
    assert np.allclose(
        model.set_params(metric="precomputed").fit_transform(cl.pairwise_distances(X)), Y
    )
    copies = cl.TSNE(perplexity=3).fit_transform(np.repeat(X[:3], 6, axis=0))
    assert cl.KMeans(3).fit_predict(copies).reshape(3, 6).std(axis=1).max() == 0
    assert np.isfinite(cl.TSNE(perplexity=2).fit_transform(np.ones((5, 2)))).all()


@pytest.mark.parametrize(
    "model, message",
    [
        (cl.PCA(3), "at most 2"),
        (cl.PCA(1.0), "whole number"),
        (cl.PCA("mle"), "whole number"),
        (cl.TSNE(), "other objects, 4"),
        (cl.TSNE(perplexity=2, init="spectral"), "init must be one of"),
        (cl.TSNE(perplexity=2, init=np.ones((4, 2))), "shape"),
        (cl.TSNE(perplexity=2, learning_rate=0), "learning_rate"),
    ],
)
def test_bad_parameters_are_refused_at_once(model, message):
    with pytest.raises(ValueError, match=message):
        model.steps(FIVE)


def test_the_memory_guard(monkeypatch):
    monkeypatch.setattr(cl.limits, "max_objects", 10)
    for model in (cl.PCA(), cl.TSNE()):
        with pytest.raises(ValueError, match="max_objects"):
            model.steps(table(40, 5))


def test_a_projection_feeds_a_pipeline_and_is_no_clusterer():
    X, y = cl.datasets.blobs(60)
    labels = make_pipeline(cl.PCA(2), cl.KMeans(3)).fit(X).predict(X)
    assert cl.metrics.adjusted_rand_score(y, labels) == 1
    with pytest.raises(AttributeError, match="fit_transform"):
        cl.PCA().fit_predict(X)
    with pytest.raises(ValueError, match="not fitted"):
        cl.PCA().transform(X)


@pytest.mark.parametrize("X", [FIVE, table(14, 10), table(6, 1), np.ones((4, 2))])
@pytest.mark.parametrize("model", [cl.PCA(), cl.TSNE(perplexity=2, max_iter=8)])
def test_every_step_draws(model, X):
    for options in ({"predict": True}, {"code": True}):
        draw_every_step(cl.animate(model, X, controls={}, **options), matplotlib=False)


def test_speeches():
    counts, years = cl.datasets.speeches()
    assert counts.shape == (236, 2000) and counts.index.is_unique and counts.columns[0] == "the"
    assert years.is_monotonic_increasing and (years.min(), years.max()) == (1790, 2024)
    assert years[counts["soviet"] > 0].min() > 1917


def drawn(kind, seed):
    rng = np.random.default_rng(seed)
    return next(problem for _ in range(9999) if (problem := kind(rng)))


@pytest.mark.parametrize("seed", range(4))
def test_practice_problems_against_independent_answers(seed):
    problem = drawn(pca_problem, seed)
    peer = decomposition.PCA().fit(problem.question[1].astype(float).T)
    assert problem.check(peer.get_covariance(), peer.explained_variance_).status == "right"
    assert "n − 1" in problem.check(0.8 * peer.get_covariance(), [1, 1]).message
    problem = drawn(tf_idf_problem, seed)
    counts = problem.question[1].astype(float)
    row = counts.iloc[0] * -np.log((counts > 0).mean())
    assert problem.check(list(row / np.hypot.reduce(row))).status == "right"


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit")
@pytest.mark.parametrize("model", [cl.PCA(), cl.TSNE(perplexity=2, max_iter=20)])
def test_scikit_learns_checks(model):
    results = check_estimator(model, on_fail=None, on_skip=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    assert failed == {"check_fit1d"}  # a flat list of numbers is one column, not an error
