import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist
from sklearn.metrics.pairwise import cosine_similarity

import clusterlib as cl
from clusterlib.core.copies import check_enough_rows
from clusterlib.core.inputs import as_points, as_table
from clusterlib.core.names import row_names
from clusterlib.core.parameters import check_n_clusters
from clusterlib.core.precomputed import as_distances

LINE = np.abs(np.subtract.outer([0, 1, 4, 10], [0, 1, 4, 10]))


def birds(cell):
    return pd.DataFrame({"bill": [1, 2], "mass": [3, cell]}, index=["Ada", "Bo"])


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (birds(np.nan), r"row 'Bo', column 'mass' is missing.*dropna"),
        (birds(None).convert_dtypes(), r"row 'Bo', column 'mass' is missing"),
        (birds(np.inf), r"row 'Bo', column 'mass' is inf"),
        (birds(1e200), r"row 'Bo', column 'mass'.*rescale"),
        (birds("heavy"), r"'heavy' in row 'Bo', column 'mass'.*drop"),
        (birds("4"), r"'4' in row 'Bo', column 'mass'"),
        (birds(4).assign(day=pd.Timestamp("2020-01-01")), r"column 'day'"),
        (np.array(["2020-01-01", "2021-01-01"], "datetime64[ns]"), r"dates"),
        ([[1, 2], [3, np.nan]], r"row 1, column 1 is missing"),
        ([[1, 2], [3, None]], r"row 1, column 1 is missing"),
        ([[1, 2], [3, "a"]], r"'a' in row 1, column 1"),
        (np.ma.masked_equal([[1, 2], [3, 4]], 4), r"row 1, column 1 is missing"),
        ([[1, 2], [np.nan, np.nan]], r"All of row 1.*PIC"),
        ([[1, 2], [3]], "differ in length"),
        ([], "0 sample"),
        (np.ones((2, 2, 2)), "one row per object"),
        ([1j, 2], "Complex"),
    ],
)
def test_a_bad_cell_is_named_with_the_way_out(X, message):
    with pytest.raises(ValueError, match=message):
        as_points(X)


@pytest.mark.parametrize(("X", "way_out"), [("a.csv", "read_table"), (csr_array([[1]]), "toarray")])
def test_what_is_no_table_is_refused(X, way_out):
    with pytest.raises(TypeError, match=way_out):
        as_points(X)


def test_a_flat_list_is_one_column_and_booleans_are_numbers():
    assert as_points([0, 2, 7]).tolist() == [[0], [2], [7]]
    assert as_points(pd.DataFrame({"a": [True], "b": [2.5]})).tolist() == [[1, 2.5]]


@pytest.mark.parametrize("name", ["id", "CustomerID", "student_id", "Unnamed: 0", "学号", "Sample"])
def test_an_id_column_is_refused(name):
    table = pd.DataFrame({"x": [0.5, 1.5, 2], name: [17, 4, 9]})
    with pytest.raises(ValueError, match=f"set_index\\('{name}'\\)"):
        as_table(table)
    assert as_table(table.set_index(name)).shape == (3, 1)


def test_a_first_column_that_counts_the_rows_is_refused_whatever_its_name():
    table = pd.DataFrame({"vogel": range(1, 31), "x": np.cos(range(30))})
    with pytest.raises(ValueError, match="'vogel' looks like an id"):
        as_table(table)
    assert as_table(table.to_numpy()).shape == (30, 2)


@pytest.mark.parametrize("name", ["lipid", "malic_acid", "width", "idle", "NO"])
def test_a_measurement_is_not_taken_for_an_id(name):
    assert as_table(pd.DataFrame({name: [17, 4, 4]})).shape == (3, 1)


def test_distances_are_not_taken_for_coordinates():
    with pytest.raises(ValueError, match='metric="precomputed"'):
        as_points(LINE)
    assert_array_equal(as_distances(LINE), LINE)


@pytest.mark.parametrize(
    ("D", "message"),
    [
        ([[1, 0.2], [0.2, 1]], "looks like a similarity"),
        ([[0, 1], [9, 0]], r"d\(0, 1\) = 1 and d\(1, 0\) = 9"),
        (pd.DataFrame([[0, 1], [9, 0]], ["A", "B"], ["A", "B"]), r"d\('A', 'B'\) = 1"),
        ([[0, -1], [-1, 0]], "negative"),
        ([[0, np.nan], [1, 0]], "row 0, column 1"),
        ([1, 4, 3], "squareform"),
    ],
)
def test_a_bad_precomputed_matrix_is_refused(D, message):
    with pytest.raises(ValueError, match=message):
        as_distances(D)


def test_rounding_is_not_asymmetry():
    given = np.array([[1e-17, 0.1 + 0.2], [0.3, 0]])
    D = as_distances(given)
    assert D[0, 1] == D[1, 0] == pytest.approx(0.3) and D[0, 0] == 0
    assert given[1, 0] == 0.3


def test_columns_in_another_order_than_the_rows_are_matched_by_name():
    named = pd.DataFrame(LINE, list("ABCD"), list("ABCD"))
    assert_array_equal(as_distances(named[list("DBAC")]), LINE)
    assert row_names(pd.Series(0, pd.date_range("2020", periods=1))) == ["2020-01-01"]
    assert row_names(named) == list("ABCD") and row_names(pd.DataFrame(LINE)) is None


@pytest.mark.parametrize("k", [0, 5, 2.5, True, "2"])
def test_k_outside_its_limits_is_refused(k):
    check_n_clusters(4, 4)
    with pytest.raises(ValueError, match="n_clusters"):
        check_n_clusters(k, 4)


def test_too_few_distinct_rows_are_refused():
    with pytest.raises(ValueError, match="only 2 distinct rows"):
        check_enough_rows(as_points([2, 2, 2, 7, 7, 7]), 3)


def test_the_size_limit_names_the_memory_and_can_be_changed(monkeypatch):
    with pytest.raises(ValueError, match=r"20 GB.*KMeans.*max_objects"):
        cl.pairwise_distances(np.arange(50_000))
    monkeypatch.setattr(cl.limits, "max_objects", 3)
    with pytest.raises(ValueError, match="limit is 3"):
        cl.pairwise_distances(LINE, metric="precomputed")


def test_a_data_set_that_was_not_unpacked_is_recognised():
    with pytest.raises(TypeError, match="Unpack"):
        as_table((np.ones((5, 2)), np.ones(5)))


@pytest.mark.parametrize("n", [5, 30, 200])
@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "cosine"])
def test_condensed_distances_are_not_taken_for_a_column(n, metric):
    condensed = pdist(np.random.default_rng(n).normal(size=(n, 3)), metric)
    with pytest.raises(ValueError, match="squareform"):
        cl.AgglomerativeClustering(4, linkage="average").fit(condensed)


def test_a_column_of_such_a_length_stays_a_column():
    incomes = np.random.default_rng(0).lognormal(size=300)
    for column in incomes, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], np.arange(10) + 1.7e9:
        assert as_points(column).shape == (len(column), 1)


def test_rounding_is_judged_in_the_precision_of_the_input():
    A = np.random.default_rng(0).normal(size=(60, 300)).astype(np.float32)
    D = 1 - cosine_similarity(A)
    assert D.diagonal().any()
    np.testing.assert_allclose(
        as_distances(D), cl.pairwise_distances(A, metric="cosine"), atol=1e-5
    )
    with pytest.raises(ValueError, match="looks like distances"):
        as_points(D)
