import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from clusterlib.distances import Space
from clusterlib.numerics.neighbours import nearest_groups, nearest_neighbours
from clusterlib.numerics.within_radius import pairs_within


def squared_without_diagonal(X):
    return cdist(X, X, "sqeuclidean") + np.diag([np.inf] * len(X))


@pytest.mark.parametrize("columns", [1, 3, 14])
@pytest.mark.parametrize(
    "change",
    [np.array, csr_array, lambda X: X + 1.7e9, lambda X: 0.1 * X + 5, lambda X: 1e-100 * X],
    ids=["plain", "sparse", "far", "other units", "tiny"],
)
def test_search_matches_brute_force_with_ties_to_the_lower_row(columns, change):
    X = np.random.default_rng(columns).integers(0, 3, (150, columns)).astype(float)
    expected = squared_without_diagonal(X).argsort(kind="stable")[:, :9]
    assert np.array_equal(nearest_neighbours(change(X), 9).indices, expected)


@pytest.mark.parametrize("columns", [2, 30])
def test_distances_are_exact_in_clusters_far_from_each_other(columns):
    X = np.random.default_rng(0).normal(size=(120, columns))
    X[::2] += 1e9
    expected = np.sort(squared_without_diagonal(X))[:, :4]
    assert nearest_neighbours(X, 4).squared_distances == pytest.approx(expected, rel=1e-10)


def test_a_duplicate_is_a_neighbour_but_the_object_itself_is_not():
    assert nearest_neighbours(np.c_[[4.0, 4, 9, 11]], 1).indices.ravel().tolist() == [1, 0, 3, 2]


@pytest.mark.parametrize("form", [np.array, csr_array])
@pytest.mark.parametrize("columns", [2, 20])
def test_the_nearest_group_matches_brute_force(columns, form):
    X, group = np.random.default_rng(0).normal(size=(90, columns)), np.arange(90) % 7
    gaps = [[cdist(X[group == a], X[group == b]).min() for b in range(7)] for a in range(7)]
    gaps += np.diag([np.inf] * 7)
    partner, gap = nearest_groups(form(X), group)
    assert np.array_equal(partner, gaps.argmin(axis=1)) and np.allclose(gap, gaps.min(axis=1))


@pytest.mark.parametrize("n", [1, 2, 3])
def test_there_are_at_most_n_minus_one_neighbours(n):
    assert nearest_neighbours(np.c_[np.arange(float(n))], 5).indices.shape == (n, n - 1)


@pytest.mark.parametrize("columns", [2, 12])
def test_pairs_within_a_radius_include_its_rim(columns):
    X = np.random.default_rng(1).integers(0, 3, (200, columns)).astype(float)
    found = sorted(zip(*pairs_within(Space.of(0.1 * X), 0.3), strict=True))
    assert np.array_equal(found, np.argwhere(np.triu(squared_without_diagonal(X) <= 9)))
