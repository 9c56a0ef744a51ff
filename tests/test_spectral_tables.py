"""The defaults on tables that nobody tuned for, beside scikit-learn's."""

import numpy as np
import pytest
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_rand_score

import clusterlib as cl


def table(family, seed):
    """Three groups. Rows past the labels are outliers, and are not scored."""
    rng = np.random.default_rng(seed)
    X, y = cl.datasets.blobs(150, seed, spread=1.0)
    n, twice = len(y), rng.integers(len(y), size=2 * len(y))
    if family == "repeated rows":
        return X[twice], y[twice]
    if family == "more columns than rows":
        return rng.normal(size=(3, 200))[y[:45]] + rng.normal(0, 2, (45, 200)), y[:45]
    return {
        "rounded": X.round(),
        "0/1 column": np.c_[X, rng.integers(2, size=n)],
        "column of 0..4": np.c_[X, rng.integers(5, size=n)],
        "one-hot column": np.c_[X, np.eye(4)[rng.integers(4, size=n)]],
        "answers of 1..5": (np.eye(3).repeat(2, 1)[y] * 2 + rng.normal(2, 0.7, (n, 6))).round(),
        "scattered outliers": np.r_[X, rng.normal(0, 30, (5, 2))],
        "a far group": np.r_[X, rng.normal(20, 0.3, (4, 2))],
        "a code for missing": np.r_[X, np.full((4, 2), 99)],
    }[family], y


@pytest.mark.filterwarnings("ignore::UserWarning")  # the peer's, about its own graph
@pytest.mark.parametrize(
    "family",
    [
        *["repeated rows", "more columns than rows", "rounded", "0/1 column", "column of 0..4"],
        *["one-hot column", "answers of 1..5", "scattered outliers", "a far group"],
        "a code for missing",
    ],
)
def test_the_defaults_find_the_groups_at_least_as_well_as_the_peer(family):
    def score(model):
        tables = [table(family, seed) for seed in range(3)]
        return np.mean([adjusted_rand_score(y, model.fit_predict(X)[: len(y)]) for X, y in tables])

    ours = score(cl.SpectralClustering(3))
    assert ours > 0.9
    for affinity in ("rbf", "nearest_neighbors"):
        peer = SpectralClustering(3, affinity=affinity, n_init=2, random_state=0)
        assert ours > score(peer) - 0.03


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("columns", [1, 9, 30])
def test_constant_columns_change_nothing(columns, seed):
    X, _ = cl.datasets.blobs(120, seed, spread=1.5)
    model = cl.SpectralClustering(3)
    padded = np.c_[X, np.full((120, columns), 7)]
    assert np.array_equal(model.fit_predict(padded), model.fit_predict(X))


@pytest.mark.parametrize("seed", range(20))
def test_copies_share_a_cluster_on_a_symmetric_grid(seed):
    rng = np.random.default_rng(seed)
    grid = np.argwhere(np.ones(rng.integers(2, 5, size=2)))
    X, c = grid.repeat(3, axis=0), rng.integers(2, len(grid) + 1)
    found = cl.SpectralClustering(c).fit_predict(X).reshape(-1, 3)
    assert (found == found[:, :1]).all()
    assert len(np.unique(found)) == c


@pytest.mark.parametrize("values", [2, 5])
def test_a_standardised_column_of_few_values_does_not_slice_the_groups(values):
    scores = []
    for seed in range(3):
        for X, y in cl.datasets.blobs(300, seed, spread=1.0), cl.datasets.penguins():
            wider = cl.standardize(
                np.c_[X, np.random.default_rng(seed).integers(values, size=len(X))]
            )
            scores.append(adjusted_rand_score(y, cl.SpectralClustering(3).fit_predict(wider)))
    assert min(scores) > 0.9


@pytest.mark.parametrize("answers", [[[0], [1]], [[1, 2], [4, 5]]])
@pytest.mark.parametrize("seed", range(2))
def test_such_a_column_still_counts_where_it_holds_the_groups(answers, seed):
    rng, y = np.random.default_rng(seed), np.arange(200) % 2
    X = np.c_[rng.normal(size=(200, 2)), [rng.choice(answers[group]) for group in y]]
    assert adjusted_rand_score(y, cl.SpectralClustering(2).fit_predict(cl.standardize(X))) > 0.9


def test_chance_gaps_in_an_even_column_seldom_hide_a_yes_or_no():
    y, found = np.arange(100) % 2, 0
    for seed in range(30):
        X = cl.standardize(np.c_[y, np.random.default_rng(seed).uniform(18, 70, 100)])
        found += adjusted_rand_score(y, cl.SpectralClustering(2).fit_predict(X)) == 1
    assert found >= 28


@pytest.mark.parametrize("seed", range(4))
def test_two_moons_are_found_behind_a_coin(seed):
    X, y = cl.datasets.moons(200, seed)
    tossed = np.c_[X, np.random.default_rng(seed).integers(2, size=200)]
    assert adjusted_rand_score(y, cl.SpectralClustering(2).fit_predict(tossed)) > 0.9


def test_closing_up_the_layers_is_stored_as_a_factor_for_each_column():
    X = np.c_[cl.datasets.blobs(300)[0], 20 * (np.arange(300) % 2), np.ones(300)]
    model = cl.SpectralClustering(3).fit(X)
    factors = model.choices_["layers"]
    assert factors[[0, 1, 3]].tolist() == [1, 1, 1] and 0.2 < 20 * factors[2] < 2
    given = cl.SpectralClustering(3, n_neighbors=model.n_neighbors_)
    assert np.array_equal(given.fit_predict(X * factors), model.labels_)


@pytest.mark.parametrize("seed", [3, 8])
def test_a_question_that_all_answer_alike_does_not_slice_a_survey(seed):
    y, means = np.arange(300) % 3, np.array([[1.5, 4.5, 2, 3], [4.5, 4, 4, 3], [3, 1.5, 4.5, 3]])
    answers = np.random.default_rng(seed).normal(means[y], 0.6).round().clip(1, 5)
    assert (
        adjusted_rand_score(y, cl.SpectralClustering(3).fit_predict(cl.standardize(answers))) > 0.9
    )
