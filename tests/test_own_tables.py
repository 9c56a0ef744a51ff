"""Habits of people who work with tables of their own: units, codes, pickles and many panels."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.sparse import csr_array

import clusterlib as cl


def read(folder, text, **options):
    (path := folder / "table.csv").write_text(text, encoding="utf-8")
    return cl.read_table(path, **options)


def test_a_currency_sign_is_a_unit(tmp_path):
    text = 'name,price\nA,"$1,200.50"\nB,$ 30\nC,5 €\n'
    assert read(tmp_path, text, units=["$", "€"])["price"].tolist() == [1200.5, 30, 5]


def test_a_code_for_missing_is_found_however_it_is_written(tmp_path):
    table = read(tmp_path, "name,a,b\nA,-999.0,2\nB,3.5,-999\nC,5,5\n", missing=[-999])
    assert table.isna().sum().tolist() == [1, 1]


def test_a_spreadsheet_error_can_be_taken_as_missing(tmp_path):
    word = "#DIV/0!"
    text = f"name,a,b\nA,{word},2\nB,3.5,4\nC,5,5\nD,6,7\n"
    with pytest.raises(ValueError, match=rf"missing=\['{word}'\]"):
        read(tmp_path, text)
    assert read(tmp_path, text, missing=[word])["a"].sum() == 14.5


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("cells", [[[0], [2], [1]], [[1, 5], [2, 7]]])
def test_an_array_comes_back_without_an_extra_object(tmp_path, cells, suffix):
    cl.write_table(np.array(cells), path := tmp_path / f"labels.{suffix}")
    assert cl.read_table(path).to_numpy().tolist() == cells


@pytest.mark.parametrize("metric", ["gower", "hamming"])
def test_a_model_of_categories_can_be_pickled(metric):
    size = pd.Categorical(list("ssmlll"), list("sml"), ordered=True)
    table = pd.DataFrame({"kind": list("aaabbb"), "size": size, "x": [1, 1, None, 8, 9, 9]})
    model = pickle.loads(pickle.dumps(cl.KMedoids(2, metric=metric).fit(table)))
    assert model.predict(table).tolist() == model.labels_.tolist()


def test_the_gap_statistic_does_not_advise_the_metric_that_it_was_given():
    with pytest.raises(ValueError, match="needs coordinates"):
        cl.metrics.gap_statistic(pd.DataFrame(list("abc")), model=cl.KMedoids(metric="gower"))


def test_names_stay_apart_when_their_axes_shrinks():
    X = pd.DataFrame(cl.datasets.blobs(30)[0]).rename(index="plot {}".format)
    figure = Figure((6, 6))
    above, below = figure.subplots(2)
    cl.plot.dendrogram(cl.AgglomerativeClustering(3).fit(X), ax=above)
    cl.plot.scatter(X, equal=False, ax=below)
    before = below.texts[0].get_fontsize()
    figure.set_size_inches(3, 3)
    for _ in range(2):
        figure.draw_without_rendering()
    boxes = [name.get_window_extent() for name in above.get_xticklabels()]
    assert len(boxes) == 30 and max(np.diff([box.x0 for box in boxes])) > 0.9 * boxes[0].width
    assert below.texts[0].get_fontsize() == pytest.approx(before / 2)


@pytest.mark.parametrize("model", [cl.KMeans(2), cl.AgglomerativeClustering(2)], ids=repr)
def test_a_sparse_table_plays_as_the_dense_one_does(model):
    X = np.array([[5, 0, 1], [7, 0, 0], [4, 1, 0], [0, 9, 0], [0, 6, 2.5], [1, 8, 0]])
    sparse, dense = (cl.animate(model, table, predict=True) for table in (csr_array(X), X))
    assert [scene.caption for scene in sparse] == [scene.caption for scene in dense]


def test_a_graph_is_drawn_on_a_sparse_table():
    X = csr_array(np.diag([1.0, 2, 3, 4]))
    S = cl.graphs.similarity_graph(X, n_neighbors=2)
    assert len(cl.plot.graph(X, S).panels[0].objects.xy) == 4


def share_filled(panel):
    """How much of an axis the objects take, along the one where that is least."""
    return min(np.ptp(panel.objects.xy, axis=0) / [panel.x.length, panel.y.length])


@pytest.mark.parametrize("first", [0, 2])
def test_grams_beside_millimetres_do_not_flatten_a_mixture(first):
    X = cl.datasets.penguins()[0].iloc[::6, first:]
    player = cl.animate(cl.GaussianMixture(1), X, controls={})
    assert share_filled(player[-1].panels[0]) > 0.4
    assert [name[:4] for _, name in player[0].panels[1].y.ticks] == [name[:4] for name in X]


def test_grams_beside_millimetres_do_not_flatten_a_view():
    assert share_filled(cl.plot.views([cl.datasets.penguins()[0].iloc[:, 2:]]).panels[0]) > 0.4


def test_profiles_show_the_digits_in_which_clusters_differ():
    table = pd.DataFrame({"latitude": [52.31, 52.31, 52.34, 52.34], "x": [1 / 3, 1 / 3, 9, 9]})
    texts = cl.plot.profiles(table, [0, 0, 1, 1]).panels[0].marks[1].texts
    assert texts == ["52.31", "52.34", "0.333", "9"]


@pytest.mark.parametrize("metric", ["gower", "hamming"])
def test_lists_of_categories_play(metric):
    rows, model = [["a", 1], ["a", 1.5], ["b", 8], ["b", 9]], cl.KMedoids(2, metric=metric)
    shown = [scene.labels for scene in cl.animate(model, rows) if scene.labels is not None]
    assert shown[-1].tolist() == model.fit_predict(rows).tolist()


def test_round_gaussians_are_drawn_in_the_units_in_which_they_are_round():
    X, model = (
        cl.datasets.penguins()[0].iloc[::6, 2:],
        cl.GaussianMixture(1, covariance_type="spherical"),
    )
    assert cl.animate(model, X, controls={})[-1].panels[0].equal
