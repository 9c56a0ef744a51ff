"""Checking, lining up and scaling views, and their neighbour graphs."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array, issparse
from sklearn.preprocessing import normalize, scale

from clusterlib.core import progress
from clusterlib.multiview import GraphFusion
from clusterlib.multiview.scaling import holds_counts, scaled
from clusterlib.multiview.view_graphs import (
    gaussian_graph,
    neighbours_among,
    view_graphs,
    view_neighbours,
)
from clusterlib.multiview.views import as_views


def frame(names):
    return pd.DataFrame({"x": [float(ord(name)) for name in names]}, index=list(names))


def test_frames_take_the_order_of_the_first():
    views = as_views([frame("bac"), frame("cba")])
    assert views.object_names == list("bac")
    assert views.tables[1].ravel().tolist() == [98, 97, 99]


def test_missing_objects_come_from_the_index_or_from_rows_of_nan():
    views = as_views([frame("ab"), frame("cb")], allow_missing=True)
    assert views.present.tolist() == [[True, True, False], [False, True, True]]
    assert views.tables[1].ravel().tolist() == [0, 98, 99]
    holed = np.array([[1, 0], [np.nan, np.nan], [0, 3]])
    views = as_views([holed, csr_array(holed), np.eye(3)], allow_missing=True)
    assert views.present[:2].tolist() == [[True, False, True]] * 2
    assert views.tables[0].tolist() == [[1, 0], [0, 0], [0, 3]]
    assert np.array_equal(views.tables[1].toarray(), views.tables[0])


@pytest.mark.parametrize(
    ("views", "message"),
    [
        (np.eye(3), "list or dict of views"),
        (frame("abc"), "not one DataFrame"),
        ([[1, 2], [3, 4], [5, 6]], "looks like one table"),
        ([], "no views"),
        (["a.csv", "b.csv"], "not a file name"),
        ([frame("abc"), frame("ab")], "2 of the 3 objects: it lacks 'c'"),
        ([frame("abc"), frame("xyz")], "shares no row name"),
        ([frame("abc"), frame("aab")], "'a' names more than one row"),
        ([frame("abc"), frame("cba"), np.eye(3)], "without an index"),
        ({"words": csr_array([[0, 1], [np.inf, 0]])}, "'words'.*row 1, column 0"),
        ([[[1, "tall"], [2, "short"]]], "'tall' in row 0, column 1"),
    ],
)
def test_refusals(views, message):
    with pytest.raises((ValueError, TypeError), match=message):
        as_views(views)


def test_refusals_when_objects_may_be_missing():
    nan = np.nan
    for views, message in [
        ([[1, nan, 2], [1, nan, 2]], "Every view is missing row 1"),
        ([[1, 2], [nan, nan]], "Every row is missing"),
        ([[[nan, nan], [1, 2], [3, nan]], np.eye(3)], "row 2, column 1"),
    ]:
        with pytest.raises(ValueError, match=message):
            as_views(views, allow_missing=True)


def test_scales_match_scikit_learn():
    wide = np.random.default_rng(0).normal(5, 3, (20, 12))
    assert_allclose(scaled(wide), scale(wide) / np.sqrt(12))
    assert_allclose(scaled(wide[:, :2]), scale(wide[:, :2]) / np.sqrt(2))
    assert_allclose(scaled(wide, "columns"), scale(wide))
    assert_allclose(scaled(csr_array(wide), "rows"), scale(wide, axis=1))
    with pytest.raises(ValueError, match="next to nothing"):
        scaled(wide[:, :2], "rows")


def test_counts_are_weighted_and_stay_sparse():
    counts = np.random.default_rng(0).poisson(0.3, (30, 40)).astype(float)
    counts[0] = 0
    weighted = normalize(np.log1p(counts) * np.log(31 / (counts > 0).sum(axis=0)))
    assert_allclose(scaled(counts), weighted)
    assert issparse(scaled(csr_array(counts)))
    assert_allclose(scaled(csr_array(counts)).toarray(), weighted)


def test_what_counts_as_counts():
    rng = np.random.default_rng(0)
    words, one_hot = rng.poisson(0.2, (50, 8)), np.eye(9)[np.arange(50) % 9]
    in_every_document = np.c_[words, 1 + rng.poisson(3, 50)]
    for X in (words, 1.0 * (words > 0), in_every_document, csr_array(words / 7)):
        assert holds_counts(X)
    whole = rng.integers(170, 230, (50, 2))
    for X in (np.c_[whole, one_hot], np.c_[whole, np.zeros((50, 20))], words[:, :1], words / 7):
        assert not holds_counts(X)


def test_no_column_that_varies_is_erased_by_a_category():
    rng = np.random.default_rng(0)
    X = np.c_[rng.integers(170, 230, (90, 2)), np.eye(9)[np.arange(90) % 9]]
    assert_allclose(scaled(X).var(axis=0)[:2], 1 / (2 + 8 / 9))


def test_a_row_at_the_column_means_stays_at_the_origin():
    X = np.random.default_rng(0).normal(5, 3, (20, 40))
    assert_allclose(scaled(np.r_[X, [X.mean(axis=0)]])[-1], 0, atol=1e-12)


def test_neighbours_never_outnumber_an_average_cluster():
    views = [np.random.default_rng(0).normal(size=(40, 2))]
    models = GraphFusion(2), GraphFusion(8), GraphFusion(8, n_neighbors=25)
    fewest = [np.diff(next(model.steps(views)).W.indptr).min() for model in models]
    assert fewest == [10, 4, 25]


def test_a_tie_for_last_place_gives_no_edge():
    x = np.array([[0.0], [1], [2], [10]])
    S = gaussian_graph(neighbours_among(x, np.ones(4, bool), np.arange(4), 1), 1)
    assert np.transpose(S.nonzero()).tolist() == [[0, 1], [2, 1], [3, 2]]


def test_where_a_view_cannot_choose_the_views_side_by_side_do():
    x = np.array([0.0, 1, 2, 10])  # 1 lies midway, but its square is nearer to that of 0
    assert view_neighbours(as_views([x, x**2]), 1)[0].indices[:, 0].tolist() == [1, 0, 1, 2]
    assert view_neighbours(as_views([x, (x - 2) ** 2]), 1)[0].indices[1, 0] == 2


def test_graphs_of_duplicate_rows_do_not_depend_on_their_order():
    rng = np.random.default_rng(0)
    views, order = (
        [rng.normal(size=(40, 2)), 1.0 * rng.integers(3, size=(40, 1))],
        rng.permutation(40),
    )
    shuffled = view_graphs(as_views([X[order] for X in views]), 4)
    for W, other in zip(view_graphs(as_views(views), 4), shuffled, strict=True):
        assert_allclose(W.toarray()[order][:, order], other.toarray())
        assert W.sum(axis=1).min() > 0


def test_only_a_long_fit_shows_a_bar(monkeypatch, capsys):
    for patience, shown in [(1000, False), (0, True)]:
        monkeypatch.setattr(progress, "PATIENCE", patience)
        GraphFusion().fit([[0, 1, 5, 7]])
        assert ("GraphFusion" in capsys.readouterr().err) == shown
