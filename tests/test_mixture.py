import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm
from sklearn.datasets import load_wine
from sklearn.mixture import GaussianMixture as Peer

import clusterlib as cl
from clusterlib.gaussians import COVARIANCE_TYPES, Mixture, Shape, free_parameters
from clusterlib.metrics import adjusted_rand_score
from clusterlib.mixture_starts import score
from clusterlib.numerics.diagonal import squared_scores, weighted_variances

every_type = pytest.mark.parametrize("kind", COVARIANCE_TYPES)
IRIS = cl.datasets.iris()[0].to_numpy()


def test_one_round_by_hand():
    e, m, *_ = cl.GaussianMixture(2, means_init=[2, 7]).steps([1, 2, 4, 8, 9])
    assert_allclose(e.mixture.covariances.ravel(), [2, 2], rtol=1e-4)
    assert e.memberships[2, 0] == pytest.approx(1 / (1 + np.exp(-5 / 4)), rel=1e-4)
    assert_allclose(m.mixture.weights, [2.78 / 5, 2.22 / 5], atol=0.01)
    assert_allclose(m.mixture.means.ravel(), [6.11 / 2.78, 17.89 / 2.22], atol=0.02)


@every_type
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_equals_scikit_learn_from_the_same_start(kind):
    shared = {"covariance_type": kind, "reg_covar": 1e-3, "tol": 0, "max_iter": 7}
    ours = cl.GaussianMixture(3, means_init=IRIS[[0, 60, 120]], **shared).fit(IRIS)
    start = next(ours.steps(IRIS)).mixture
    P = 1 / start.covariances if start.covariances.ndim == 2 else np.linalg.inv(start.covariances)
    precisions = {"tied": P[0], "spherical": P[:, 0]}.get(kind, P)
    given = {"means_init": start.means, "weights_init": start.weights}
    peer = Peer(3, precisions_init=precisions, init_params="random", **given, **shared).fit(IRIS)
    for name in "weights_", "means_", "covariances_", "n_iter_", "converged_":
        assert_allclose(getattr(ours, name), getattr(peer, name), atol=1e-8)
    for name in "predict", "predict_proba", "score_samples", "score", "bic", "aic":
        assert_allclose(getattr(ours, name)(IRIS + 0.1), getattr(peer, name)(IRIS + 0.1), atol=1e-7)


@every_type
@pytest.mark.parametrize("data", [cl.datasets.iris, cl.datasets.penguins, cl.datasets.unequal])
def test_the_defaults_fit_at_least_as_well_as_scikit_learns(kind, data):
    X = np.asarray(data()[0])
    peer = Peer(3, covariance_type=kind, random_state=0).fit(X)
    chance = np.sqrt(free_parameters(kind, 3, X.shape[1])) / len(X)
    model, y = cl.GaussianMixture(3, covariance_type=kind).fit(X), np.asarray(data()[1])
    truer = adjusted_rand_score(y, model.labels_) - adjusted_rand_score(y, peer.predict(X))
    assert model.score(X) > peer.score(X) - chance or truer > 0.5  # a surer start may go on


@every_type
def test_the_likelihood_never_falls(kind):
    model = cl.GaussianMixture(4, covariance_type=kind, means_init=IRIS[:4])
    assert np.diff([step.log_likelihood for step in model.steps(IRIS)]).min() > -1e-9


@pytest.mark.parametrize(("n", "seed"), [(200, 0), (200, 1), (200, 2), (3000, 3)])
@pytest.mark.parametrize("shape", ["stripes", "unequal"])
def test_the_defaults_find_what_kmeans_cannot(shape, n, seed):
    X, y = cl.datasets.shapes(n, seed)[shape]
    assert adjusted_rand_score(y, cl.GaussianMixture(y.max() + 1).fit_predict(X)) > 0.9


@pytest.mark.parametrize("kind", ["full", "tied", "diag"])
def test_each_column_may_have_its_own_unit(kind):
    model = cl.GaussianMixture(3, covariance_type=kind)
    X = cl.datasets.penguins()[0].to_numpy()
    rescaled = model.fit_predict(X * [1e-9, 1, 1e4, 1e9])
    assert adjusted_rand_score(rescaled, model.fit_predict(X)) > 0.98


@every_type
def test_constant_and_repeated_columns_are_harmless(kind):
    X, y = cl.datasets.blobs(60, spread=0.4)
    model = cl.GaussianMixture(3, covariance_type=kind).fit(np.c_[X, X[:, 0], np.full(60, 0.1)])
    assert adjusted_rand_score(y, model.labels_) == 1


@every_type
def test_a_mean_that_nobody_is_near_gives_no_nan(kind):
    model = cl.GaussianMixture(3, covariance_type=kind, means_init=[0, 10, 1e6]).fit([0, 1, 10, 11])
    assert_allclose(model.weights_, [0.5, 0.5, 0], atol=1e-9)
    assert_allclose(model.predict_proba([-1e9, 5, 1e9]).sum(axis=1), 1)


@pytest.mark.parametrize(
    "setting",
    [{"covariance_type": "round"}, {"means_init": [1]}, {"reg_covar": -1}, {"n_init": 0}],
)
def test_a_bad_parameter_is_named(setting):
    with pytest.raises(ValueError, match=f"^{min(setting)} must"):
        cl.GaussianMixture(2, **setting).steps([0, 1, 2])


def test_equal_starting_means_are_refused():
    with pytest.raises(ValueError, match="never part them"):
        cl.GaussianMixture(2, means_init=[3, 3]).fit([1, 2, 4, 8, 9])


def test_bic_describes_the_fitted_model_and_not_later_parameters():
    model = cl.GaussianMixture(2).fit(IRIS)
    before = model.bic(IRIS)
    assert model.set_params(covariance_type="tied").bic(IRIS) == before


EXTRA_COLUMNS = {
    "constant": lambda rng, n: np.full(n, 1e9),
    "answers from 0 to 4": lambda rng, n: rng.integers(5, size=n),
    "0/1": lambda rng, n: rng.integers(2, size=n),
    "rare 0/1": lambda rng, n: rng.random(n) < 0.1,
    "one-hot of 3": lambda rng, n: np.eye(3)[rng.integers(3, size=n)],
    "one-hot of 5": lambda rng, n: np.eye(5)[rng.integers(5, size=n)],
    "one-hot of 9": lambda rng, n: np.eye(9)[rng.integers(9, size=n)],
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("extra", EXTRA_COLUMNS)
def test_no_gaussian_collapses_onto_one_value_of_a_column(extra, seed):
    for X, y in cl.datasets.blobs(300, seed), cl.datasets.penguins():
        wider = np.c_[X, EXTRA_COLUMNS[extra](np.random.default_rng(seed), len(X))]
        assert adjusted_rand_score(np.array(y), cl.GaussianMixture(3).fit_predict(wider)) > 0.9


@pytest.mark.parametrize("kind", ["full", "diag"])
@pytest.mark.parametrize(("others", "count"), [("normal", 2), ("uniform", 1), ("uniform", 2)])
def test_a_yes_or_no_is_found_as_often_as_by_the_peer_where_other_columns_hold_nothing(
    kind, others, count
):
    y, leads = np.arange(200) % 2, []
    for seed in range(6):
        nothing = getattr(np.random.default_rng(seed), others)(size=(200, count))
        X = cl.standardize(np.c_[nothing, y])
        models = (m(2, covariance_type=kind, random_state=0) for m in (cl.GaussianMixture, Peer))
        ours, theirs = (adjusted_rand_score(y, model.fit_predict(X)) for model in models)
        leads.append(ours - theirs)
    assert np.mean(leads) > -0.15


@pytest.mark.parametrize("seed", range(3))
def test_a_pile_of_zeros_can_be_a_cluster(seed):
    rng, is_on = np.random.default_rng(seed), np.arange(300) % 2
    X = np.c_[is_on * rng.gamma(3, 10, 300), rng.normal(20, 3, 300).round(1)]
    assert adjusted_rand_score(is_on, cl.GaussianMixture(2).fit_predict(X)) == 1


def test_a_score_by_hand():
    # Each side of a coin has its own Gaussian, widened to σ = 0.5, and is 90% sure of it.
    coin, unsure = np.arange(8.0)[:, None] % 2, np.tile([0.9, 0.1], (8, 1))
    split = Mixture(np.full(2, 0.5), coin[:2], np.full((2, 1), 0.1))
    likelihood = np.log((norm.pdf(0, 0, 0.5) + norm.pdf(1, 0, 0.5)) / 2)
    entropy = -0.9 * np.log(0.9) - 0.1 * np.log(0.1)
    found = score(coin, split, unsure, Shape("diag", np.array([0.25])))
    assert found == pytest.approx(likelihood - 2 * entropy / np.log(2))


def test_a_narrow_bell_inside_a_wide_one_is_not_lost_to_a_lopsided_start():
    rng = np.random.default_rng(16)
    y = rng.integers(2, size=150)
    X = rng.normal(size=(150, 2)) * np.array([1, 5])[y, None]
    assert adjusted_rand_score(y, cl.GaussianMixture(2).fit_predict(X)) > 0.75


AWKWARD = {
    "repeated": lambda rng, X: X[:60][np.arange(300) % 60],
    "rounded": lambda rng, X: X.round(),
    "outliers": lambda rng, X: np.r_[X, rng.uniform(-30, 30, (4, 2))],
    "amounts, half of them 0": lambda rng, X: np.c_[
        X, rng.exponential(size=300) * rng.integers(2, size=300)
    ],
    "wide": lambda rng, X: np.c_[X[:60], rng.normal(0, 0.5, (60, 70))],
}


@pytest.mark.parametrize("kind", ["full", "diag"])
@pytest.mark.parametrize("family", AWKWARD)
def test_scikit_learns_defaults_are_not_clearly_better(family, kind):
    leads = []
    for seed in range(4):
        X, y = cl.datasets.blobs(300, seed)
        X = AWKWARD[family](np.random.default_rng(seed), X)
        models = (
            each(3, covariance_type=kind, random_state=0) for each in (cl.GaussianMixture, Peer)
        )
        ours, theirs = (adjusted_rand_score(y[:60], m.fit_predict(X)[:60]) for m in models)
        leads.append(ours - theirs)
    assert np.mean(leads) > -0.05


def test_a_small_table_with_columns_in_different_units():
    X, y = load_wine(return_X_y=True)
    samples = [np.random.default_rng(seed).permutation(len(X))[:80] for seed in range(5)]
    scores = [adjusted_rand_score(y[s], cl.GaussianMixture(3).fit_predict(X[s])) for s in samples]
    assert np.mean(scores) > 0.7


def test_the_choices_are_steps_and_are_stored():
    X = np.c_[IRIS, np.arange(150) % 2]
    model = cl.GaussianMixture(3).fit(X)
    kinds = [step.kind for step in model.steps(X) if step.kind not in ("E", "M")]
    assert kinds == ["floor", "start", "start", "start", "best"]
    assert model.variance_floor_[[0, -1]] == pytest.approx([0.1**2 / 12, 1 / 12])
    assert len({start.method for start in model.starts_}) == 3


@every_type
def test_a_sample_has_the_fitted_weights_means_and_spreads(kind):
    model = cl.GaussianMixture(2, covariance_type=kind, random_state=np.random.RandomState(0))
    X, y = model.fit(IRIS).sample(20_000)
    again = cl.GaussianMixture(2, covariance_type=kind, means_init=model.means_).fit(X)
    assert_allclose(np.bincount(y) / len(y), model.weights_, atol=0.02)
    assert_allclose(again.means_, model.means_, atol=0.03)
    assert_allclose(again.covariances_, model.covariances_, atol=0.03)
    assert_allclose(again.precisions_, model.precisions_, rtol=0.1, atol=2)


@pytest.mark.parametrize("apart", [1, 100, 1e8])
def test_the_products_equal_plain_subtraction(apart):
    rng = np.random.default_rng(0)
    y, variances = np.arange(90) % 3, rng.uniform(0.5, 2, (3, 4))
    X, shares = rng.normal(apart * y[:, None], size=(90, 4)), np.eye(3)[:, y] / 30
    squares = (X - (means := shares @ X)[:, None]) ** 2
    assert_allclose(squared_scores(X, means, variances), (squares / variances[:, None]).sum(axis=2))
    assert_allclose(weighted_variances(X, means, shares), (shares[..., None] * squares).sum(axis=1))


def test_huge_covariances_are_refused():
    with pytest.raises(ValueError, match=r"GB.*diag"):
        cl.GaussianMixture(3).steps(np.random.default_rng(0).normal(size=(60, 20_000)))


@every_type
def test_as_many_piles_as_gaussians_get_one_each(kind):
    model = cl.GaussianMixture(2, covariance_type=kind).fit([2] * 9 + [7])
    assert_allclose(
        sorted(zip(model.means_[:, 0], model.weights_, strict=True)), [(2, 0.9), (7, 0.1)]
    )
