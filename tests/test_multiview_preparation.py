"""The preparation step, and every multi-view method on the tables that people really have."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn.datasets import load_breast_cancer, load_iris, load_wine

import clusterlib as cl
from clusterlib import multiview as mv
from clusterlib.multiview.preparation import Preparation
from clusterlib.multiview.valleys import water
from clusterlib.numerics.permutations import distance_ranks, lead_over_shuffles
from clusterlib.viz.figures.multiview import fruit
from tests.drawing import draw_every_step
from tests.test_multiview_estimators import NAMES, blobs, documents

ari = cl.metrics.adjusted_rand_score
PENGUINS, SPECIES = cl.datasets.penguins()
P = PENGUINS.to_numpy()
every_method = pytest.mark.parametrize("method", [getattr(mv, name) for name in NAMES])
quietly = pytest.mark.filterwarnings("ignore:.*left out as noise")


def beside(column):
    return lambda views, rng: [np.c_[X, column(rng, len(X))] for X in views]


def with_outliers(views, rng):
    return [X + 6 * np.eye(len(X), X.shape[1]) * (np.arange(len(X)) < 2)[:, None] for X in views]


HARMLESS = {
    "constant columns": beside(lambda rng, n: np.full((n, 30), 0.1)),
    "columns of zeros": beside(lambda rng, n: np.zeros((n, 30))),
    "a 0/1 column": beside(lambda rng, n: rng.integers(2, size=n)),
    "a rounded column": beside(lambda rng, n: rng.integers(5, size=n)),
    "a one-hot category": beside(lambda rng, n: np.eye(9)[rng.integers(9, size=n)]),
    "a repeated view": lambda views, rng: [*views, views[0]],
    "one view twice": lambda views, rng: [views[0], views[0]],
    "a constant view": lambda views, rng: [views[0], np.ones((len(views[0]), 3))],
    "rounded values": lambda views, rng: [np.round(X / 2) for X in views],
    "repeated rows": lambda views, rng: [np.tile(X, (4, 1)) for X in views],
    "outliers": with_outliers,
    "more columns than rows": lambda views, rng: [
        X @ rng.normal(size=(X.shape[1], 120)) + rng.normal(size=(len(X), 120)) for X in views
    ],
}


@quietly
@every_method
@pytest.mark.parametrize("change", HARMLESS)
@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_clear_clusters_survive(method, change, seed):
    views, classes = blobs(75, columns=(4, 6), seed=seed)
    labels = method(3).fit_predict(HARMLESS[change](views, np.random.default_rng(seed)))
    assert ari(np.resize(classes, len(labels)), labels) > 0.9


@every_method
@pytest.mark.parametrize("views", [blobs()[0], documents()[0]], ids=["measurements", "counts"])
def test_constant_columns_change_nothing(method, views):
    padded = [np.c_[X, np.zeros((60, 200)), np.full(60, 3)] for X in views]
    assert ari(method(4).fit_predict(views), method(4).fit_predict(padded)) == 1


@every_method
def test_answers_on_a_scale_may_each_be_a_view(method):
    rng, classes = np.random.default_rng(0), np.arange(400) % 3
    views = list(np.round(2 * classes + 0.7 * rng.normal(size=(4, 400))))
    assert ari(classes, method(3).fit_predict(views)) > 0.9


@every_method
def test_a_document_that_is_empty_in_every_view_takes_no_cluster(method):
    views, classes = documents()
    views[0][:2] = views[1][:2] = 0
    assert ari(classes[2:], method(3).fit_predict(views)[2:]) == 1


@every_method
def test_a_view_of_noise_is_left_out_and_named(method):
    (first, second), _ = blobs()
    views = {"a": first, "noise": np.random.default_rng(1).normal(size=(60, 4)), "b": second}
    with pytest.warns(UserWarning, match="'noise' is left out"):
        model = method(3).fit(views)
    assert model.left_out_ == ["noise"] and model.view_names_ == list(views)
    assert np.array_equal(model.labels_, method(3).fit_predict([first, second]))
    weights = getattr(model, "view_weights_", [0.5, 0, 0.5])
    assert weights[1] == 0 and sum(weights) == pytest.approx(1)
    assert method(3, drop_noise=False).fit(views).left_out_ == []
    player = cl.animate(method(3), {"a": first, "noise": views["noise"]}, controls={})
    assert "both tests: 'noise'" in draw_every_step(player, matplotlib=False)[1]


@pytest.mark.parametrize(
    ("draw", "columns"),
    [("normal", 1), ("normal", 4), ("uniform", 2), ("exponential", 50), ("poisson", 5)],
)
def test_noise_of_any_kind_is_told_from_penguins(draw, columns):
    noise = getattr(np.random.default_rng(0), draw)(size=(len(P), columns))
    assert mv.GMC(3).prepare([P, noise]).left_out == ["view 2"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("factors", "columns"), [(1, 20), (3, 40), (5, 5)])
def test_correlated_columns_are_no_groups(factors, columns, seed):
    rng = np.random.default_rng(seed)
    noise = rng.normal(size=(len(P), factors)) @ rng.normal(size=(factors, columns))
    assert mv.GMC(3).prepare([P, noise]).left_out == ["view 2"]


@pytest.mark.parametrize("kinds", [2, 3, 5])
@pytest.mark.parametrize(
    "coded", [np.array, pd.get_dummies, lambda kind: pd.get_dummies(kind, drop_first=True)]
)
def test_a_lone_category_is_kept_if_the_clusters_have_room_for_it(kinds, coded):
    views = [P, coded(np.random.default_rng(0).integers(kinds, size=len(P)))]
    assert mv.GMC(3 * kinds).prepare(views).left_out == []
    assert mv.GMC(3).prepare(views).left_out == ["view 2"]


@pytest.mark.parametrize("seed", range(2))
def test_a_category_is_left_out_if_the_others_show_all_the_clusters(seed):
    rng = np.random.default_rng(seed)
    X = 6 * np.eye(4)[np.arange(120) % 4] + rng.normal(size=(120, 4))
    assert mv.GMC(4).prepare([X, rng.integers(2, size=120)]).left_out == ["view 2"]


@pytest.mark.parametrize(("c", "kinds"), [(4, 2), (6, 2), (6, 3)])
def test_groups_in_a_row_leave_no_room_for_a_category(c, kinds):
    rng = np.random.default_rng(c)
    X = rng.normal(size=(300, 2)) + 4 * rng.integers(c, size=(300, 1))
    assert mv.GMC(c).prepare([X, rng.integers(kinds, size=300)]).left_out == ["view 2"]


def test_faint_groups_complete_the_clusters():
    rng, (size, colour) = np.random.default_rng(0), np.divmod(np.arange(200) % 4, 2)
    views = [gap * x[:, None] + rng.normal(size=(200, 5)) for gap, x in [(4, size), (1.9, colour)]]
    assert ari(2 * size + colour, mv.SideBySide(4).fit_predict(views)) > 0.8


def test_the_lead_is_a_z_score_among_all_the_shuffles():
    A, B = np.random.default_rng(0).exponential(size=(2, 6, 6))
    leads = [lead_over_shuffles(A, B[np.ix_(order, order)]) for order in permutations(range(6))]
    assert_allclose([np.mean(leads), np.std(leads)], [0, 1], atol=1e-9)


def test_distance_ranks_are_scipys_but_for_the_object_itself():
    X = np.random.default_rng(0).normal(size=(30, 3))
    expected = rankdata(cdist(X, X), axis=1) - 1 + 30 * np.eye(30)
    for form in (X, csr_array(X)):
        assert np.array_equal(distance_ranks(form, np.random.default_rng(0)), expected)


def test_the_kind_without_a_column_is_not_missing():
    kind = np.arange(60) % 5
    views = [pd.get_dummies(kind, drop_first=True), np.random.default_rng(0).normal(size=60) + kind]
    assert mv.SideBySide(5).prepare(views).views.present.all()


def test_no_view_is_left_out_if_too_few_objects_would_differ():
    size = np.arange(60) % 2
    views = [size, size, np.random.default_rng(0).normal(size=60)]
    assert mv.SideBySide(2).prepare(views).left_out == ["view 3"]
    assert mv.SideBySide(3).prepare(views).left_out == []


def test_a_category_completes_the_fruit():
    views, kinds = fruit()
    red = pd.get_dummies(np.isin(kinds, ["cherry", "red apple"]))
    assert ari(kinds, mv.SideBySide(4).fit_predict([views["size"], red])) == 1


def test_complementary_views_are_kept_though_they_do_not_agree():
    views, _ = fruit()
    for tables in (views, [X.iloc[:, 0] for X in views.values()]):
        step = next(mv.PIC(4).steps(tables, detailed=True))
        assert isinstance(step, Preparation) and step.kept.all()
        assert step.scores.agreement.max() < 3 < step.scores.structure.min()


def test_a_view_is_kept_if_nothing_can_replace_it():
    first, second = np.random.default_rng(0).normal(size=(2, len(P), 3))
    assert mv.PIC().prepare([first, second]).kept.all()
    assert mv.PIC().prepare([np.r_[P[:-1], [[np.nan] * 4]], second]).kept.all()


@pytest.mark.parametrize("other", [P, P[:, :2], np.ones((len(P), 2))])
def test_the_shared_space_is_no_larger_than_the_views_span(other):
    _, latent, *_, result = mv.SharedLatent(3, drop_noise=False).steps([P, other])
    assert latent.Y.shape[1] == 4 and latent.eigenvalues.max() <= 2
    assert ari(SPECIES, result.labels) > 0.9


@pytest.mark.parametrize("method", [mv.GraphFusion, mv.GBS, mv.GMC, mv.SharedLatent])
def test_rings_survive_any_number_of_zero_columns(method):
    rings, ring = cl.datasets.rings(200)
    assert ari(ring, method(2).fit_predict([np.c_[rings, np.zeros((200, 9))]] * 2)) == 1


@pytest.mark.parametrize(
    ("X", "classes"), [(P, SPECIES), load_iris(return_X_y=True), load_wine(return_X_y=True)]
)
def test_side_by_side_matches_the_uncut_table_even_with_holes(X, classes):
    whole = ari(classes, cl.SpectralClustering(3).fit_predict(cl.standardize(X)))
    left, right = np.array_split(X.copy(), 2, axis=1)
    assert ari(classes, mv.SideBySide(3).fit_predict([left, right])) > whole - 0.05
    left[::25] = right[1::25] = np.nan
    assert ari(classes, mv.SideBySide(3).fit_predict([left, right])) > whole - 0.15


@pytest.mark.parametrize("cut", [1, 6, 11])
def test_side_by_side_restores_a_table_wherever_it_was_cut(cut):
    X = load_wine().data
    joined = next(mv.SideBySide(3).steps(np.split(X, [cut], axis=1))).X
    assert_allclose(joined, cl.standardize(X) * np.sqrt(2 / 13))


def test_a_missing_row_is_the_mean_of_its_neighbours_rows():
    views = [[0, 1, 2, 10, 11, 12], [5, np.nan, 7, 20, 21, 23]]
    joining = next(mv.SideBySide(2, scale=None, n_neighbors=2).steps(views))
    assert 5.5 < joining.X[1, 1] < 6.5
    assert_allclose(np.delete(joining.X[:, 1], 1), [5, 7, 20, 21, 23])


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_documents_may_be_missing(form):
    (text, title), classes = documents()
    views = [form(text), form(np.where(np.arange(60)[:, None] < 20, np.nan, title))]
    player = cl.animate(mv.SideBySide(3), views, controls={})
    assert "lack 0 and 20 objects" in draw_every_step(player, matplotlib=False)[2]
    assert ari(classes, player[-1].labels) == 1


def test_an_empty_document_leaves_a_large_vocabulary_sparse(monkeypatch):
    monkeypatch.setattr(cl.limits, "max_objects", 200)
    views, classes = documents()
    views[0][0] = 0
    wide = [csr_array(np.c_[X, np.zeros((60, 1000))]) for X in views]
    assert ari(classes, mv.SideBySide(3).fit_predict(wide)) == 1


def test_stability_samples_the_same_objects_from_every_view():
    (first, second), classes = blobs()
    frames = {"a": pd.DataFrame(first), "b": pd.DataFrame(second)[:4:-1]}
    for model, views in [
        (mv.SideBySide(3), frames),
        (mv.MVCC(3, init=classes), [first.tolist(), csr_array(second)]),
    ]:
        assert_allclose(cl.metrics.stability(model, views, n_samples=3).jaccard, 1)


def test_the_concepts_are_the_clusters_own_words():
    views, classes = documents()
    preparation, *_, last = mv.MVCC(3).steps(views, detailed=True)
    favourites = last.concepts(preparation.views)[0].argmax(axis=1)
    assert np.array_equal(favourites[last.labels] % 3, classes)


@pytest.mark.parametrize("columns", [1, 2, 4])
@pytest.mark.parametrize(("groups", "apart"), [(2, 4.5), (3, 5), (5, 5)])
def test_groups_that_touch_are_kept_whatever_the_number_of_clusters(columns, groups, apart):
    rng = np.random.default_rng(groups)
    clear = rng.normal(7 * rng.integers(2, size=(300, 1)), 1, (300, 2))
    noise, size = rng.normal(size=(300, columns)), apart * rng.integers(groups, size=(300, 1))
    for line in (np.eye(columns)[0], np.full(columns, columns**-0.5)):
        assert mv.SideBySide(7).prepare([clear, noise + size * line]).left_out == []
    assert mv.SideBySide(2 * groups).prepare([clear, noise]).left_out == ["view 2"]


def test_groups_that_overlap_in_many_columns_are_told_from_noise():
    X, rng = load_breast_cancer().data, np.random.default_rng(0)
    for columns in (1, 4, 50):
        assert mv.GMC(2).prepare([X, rng.normal(size=(len(X), columns))]).left_out == ["view 2"]


def test_rings_are_groups():
    assert mv.SideBySide(3).prepare([P, cl.datasets.rings(len(P))[0]]).left_out == []


@pytest.mark.parametrize("columns", [1, 2, 6])
def test_gaps_between_answers_and_long_tails_are_no_valleys(columns):
    rng, shape = np.random.default_rng(0), (len(P), columns)
    answers, tails = rng.integers(5, size=shape), rng.standard_t(2, shape)
    for noise in (answers, answers > 2, tails, np.c_[tails, answers], rng.lognormal(size=shape)):
        assert mv.SideBySide(3).prepare([P, noise]).left_out == ["view 2"]


def test_a_text_with_topics_is_told_from_random_words():
    (text, _), _ = documents(120)
    jumbled = np.random.default_rng(0).permuted(text, axis=0)
    assert mv.SideBySide(3).prepare([csr_array(text), jumbled]).left_out == ["view 2"]


def test_only_a_dip_holds_water():
    x = np.arange(100)
    hills = np.array([0 * x + 9, x, 100 * 0.9**x, 50 - abs(x - 30).clip(max=50)], float)
    assert_allclose(water(hills, 3), 0, atol=1e-6)
    trough = 9.0 * (abs(x - 49.5) > 10)  # with hardly any smoothing, 20 bins are equally deep
    depth = (np.sqrt(9 * 0.1 * np.sqrt(2 * np.pi) + 0.5) - np.sqrt(0.5)) / 0.6
    assert_allclose(water(trough[None], 0.1), depth * np.cbrt(20 / 0.4))


def test_a_faint_view_is_kept_more_often_where_the_clusters_need_it():
    kept = {2: 0, 4: 0}
    for seed in range(20):
        rng = np.random.default_rng(seed)
        views = [rng.normal(size=(100, 1)) + gap * rng.integers(2, size=(100, 1)) for gap in (9, 4)]
        for c in kept:
            kept[c] += cl.multiview.SideBySide(c).prepare(views).kept[1]
    assert kept[4] >= 12 and kept[4] > kept[2] + 3
