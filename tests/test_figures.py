"""Still figures: what they show, on a user's Axes and in files, and that no name goes missing."""

import pickle
import re
from itertools import combinations

import numpy as np
import pandas as pd
import PIL.Image
import pytest
from matplotlib.figure import Figure
from scipy.cluster import hierarchy
from scipy.sparse import csr_array

import clusterlib as cl
from clusterlib.viz.marks import Text
from clusterlib.viz.render.layout import Layout
from clusterlib.viz.render.text import text_width, told_apart

from .drawing import draw_every_step


def table(n, p=2, name="Republic of Somewhere {}"):
    values = np.random.default_rng(n).normal(size=(n, p))
    return pd.DataFrame(values, [name.format(i) for i in range(n)], [f"c{j}" for j in range(p)])


def tree(X, k=3):
    return cl.AgglomerativeClustering(k, linkage="average").fit(X)


def sheet(figure):
    return Layout().pictures([figure[0]])[0][0][0]


def words(figure):
    drawn = sheet(figure)
    return [text for m in drawn.surround + drawn.words if isinstance(m, Text) for text in m.texts]


def axes(*shape):
    return Figure().subplots(*shape)


def tick_texts(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


X = table(12, 2, "o{}")
LABELS = np.arange(12) % 3
W = np.exp(-cl.pairwise_distances(X.to_numpy()))
CALLS = {
    "scatter": (X, LABELS),
    "dendrogram": (tree(X),),
    "heatmap": (X, LABELS),
    "profiles": (X, LABELS),
    "silhouette": (X, LABELS),
    "matrix": (W,),
    "curves": ([1, 2], {"a": [3, 4]}),
    "bars": ({"a": 1},),
    "image": (np.ones((2, 3, 3)),),
    "graph": (X, W, LABELS),
    "spectrum": (W,),
    "views": ([X], LABELS),
    "grid": ([cl.plot.scatter(X)],),
}


@pytest.mark.parametrize("name", cl.plot.__all__)
def test_every_plot_draws_on_the_axes_it_is_given(name):
    if name not in CALLS:
        assert not callable(getattr(cl.plot, name))
        return
    ax, other = axes(1, 2)
    assert getattr(cl.plot, name)(*CALLS[name], ax=ax) is ax
    ax.figure.draw_without_rendering()
    assert ax.has_data()
    assert not other.has_data()


def test_the_axes_are_real_and_in_data_units():
    ax = cl.plot.scatter(X, LABELS, "From $1 to $2", ax=axes())
    np.testing.assert_allclose(ax.collections[0].get_offsets(), X)
    assert (ax.get_xlabel(), ax.get_title()) == ("c0", r"From \$1 to \$2")
    assert [text.get_text() for text in ax.legend(loc="lower left").texts] == ["0", "1", "2"]


def test_several_panels_need_as_many_axes():
    with pytest.raises(ValueError, match="2 panel"):
        cl.plot.views([X, X], ax=axes())
    assert all(ax.has_data() for ax in cl.plot.views([X, X], ax=axes(1, 2)))


@pytest.mark.parametrize("kind", ["pdf", "svg", "png"])
def test_a_file_has_the_chosen_size_and_the_same_bytes(kind, tmp_path):
    files = [tmp_path / f"{name}.{kind}" for name in "ab"]
    for file in files:
        cl.plot.heatmap(X, LABELS, "Findable").save(file, size=(4, 3.5), dpi=100)
    content = files[0].read_bytes()
    assert content == files[1].read_bytes()
    expected = {
        "pdf": [b"/MediaBox [ 0 0 288 252 ]", b"/FontFile2"],
        "svg": [b'width="288pt" height="252pt"', b">Findable</text>"],
    }
    if kind == "png":
        assert PIL.Image.open(files[0]).size == (400, 350)
    assert all(part in content for part in expected.get(kind, []))


@pytest.mark.parametrize(("size", "why"), [((800, 600), "inches"), (5, "inches"), ((1, 1), "room")])
def test_a_size_that_cannot_work_is_refused(size, why, tmp_path):
    with pytest.raises(ValueError, match=why):
        cl.plot.heatmap(X, LABELS).save(tmp_path / "a.pdf", size=size)
    assert not list(tmp_path.iterdir())


def test_a_heat_map_keeps_each_value_with_its_names():
    data = table(15, 4, "o{}")
    model = tree(data.iloc[::-1])
    panel = cl.plot.heatmap(data, rows=model, standardize=False).panels[0]
    rows, columns = ([name for _, name in axis.ticks] for axis in (panel.y, panel.x))
    np.testing.assert_array_equal(panel.marks[0].values, data.loc[rows, columns])
    clusters = pd.Series(model.labels_, model.names_)[rows]
    assert np.count_nonzero(np.diff(clusters)) == 2


def test_a_heat_map_takes_distances_and_empty_cells():
    D = cl.pairwise_distances(X.to_numpy())
    shown = cl.plot.heatmap(D, metric="precomputed").panels[0].marks[0].values
    order = cl.trees.leaf_order(hierarchy.linkage(X, "average"))
    np.testing.assert_allclose(shown, D[np.ix_(order, order)])
    gappy = X.assign(c2=[np.nan, *range(11)], flat=0.1)
    assert "empty" in words(cl.plot.heatmap(gappy, metric="gower"))
    with pytest.raises(ValueError, match="profiles"):
        cl.plot.heatmap(X.assign(kind=list("ab") * 6))


def test_profiles_by_hand():
    data = pd.DataFrame(
        {"age": [10, 20, None, 60], "pet": ["cat", "dog", "dog", None], "tax": [1, 3, None, None]}
    )
    labels = pd.Series(list("aabb"))
    panel = cl.plot.profiles(data, labels).panels[0]
    assert [name for _, name in panel.y.ticks] == ["age", "pet: dog", "tax"]
    assert panel.marks[1].texts == ["15", "60", "50%", "100%", "2", "–"]
    np.testing.assert_allclose(panel.marks[0].values[0], np.array([-15, 30]) / np.std([10, 20, 60]))
    assert "The 1 of 3 rows that differ most" in words(cl.plot.profiles(data, labels, most=1))


def test_a_truncated_tree_has_the_branches_that_scipy_finds():
    model = tree(table(80).to_numpy())
    panel = cl.plot.dendrogram(model, leaves=7).panels[0]
    sizes = np.bincount(hierarchy.fcluster(model.linkage_matrix_, 7, "maxclust"))[1:]
    assert sorted(name for _, name in panel.x.ticks) == sorted(f"({size})" for size in sizes)
    assert set(panel.marks[0].xy[..., 1].flat) == {0, *model.linkage_matrix_[-6:, 2]}
    colour_at = dict(zip(panel.marks[1].xy[:, 0], panel.marks[1].colour, strict=True))
    assert [colour_at[x] for x in panel.objects.xy[:, 0]] == model.labels_.tolist()


def test_a_sideways_tree_has_its_names_down_the_side():
    model = tree(X)
    ax = cl.plot.dendrogram(model, sideways=True, ax=axes())
    assert tick_texts(ax.yaxis) == X.index[cl.trees.leaf_order(model)].tolist()
    assert ax.get_xlabel() == "height"


@pytest.mark.parametrize("index", [X.index, np.arange(12) * 7])
def test_labels_are_matched_by_name(index):
    data, labels = X.set_axis(index), pd.Series(LABELS, index)
    for plot in (
        lambda labels: cl.plot.dendrogram(tree(data), labels=labels),
        lambda labels: cl.plot.scatter(data, labels),
        lambda labels: cl.plot.heatmap(data, labels),
        lambda labels: cl.plot.silhouette(data, labels),
        lambda labels: cl.plot.graph(None, pd.DataFrame(W, index, index), labels),
    ):
        shown = plot(labels.iloc[::-1]).panels[0].objects.values["label"]
        assert shown.tolist() == list(map(str, LABELS))


NAMED = {
    "scatter": cl.plot.scatter,
    "dendrogram": lambda X, **more: cl.plot.dendrogram(tree(X), **more),
    "matrix": cl.plot.matrix,
    "heatmap": cl.plot.heatmap,
    "silhouette": lambda X, **more: cl.plot.silhouette(X, np.arange(len(X)) % 2, **more),
    "bars": lambda X, **more: cl.plot.bars(X.c0, **more),
}


@pytest.mark.parametrize("n", [27, 50, 100, 300])
@pytest.mark.parametrize("kind", NAMED)
def test_each_name_is_written_or_counted(kind, n):
    texts = words(NAMED[kind](table(n, name="site {}")))
    counted = re.search(r"No room for (\d+)", " ".join(texts))
    assert sum(text.startswith("site") for text in texts) + int(counted[1] if counted else 0) == n
    assert not counted or n > 50


@pytest.mark.parametrize("kind", NAMED)
def test_on_axes_a_warning_counts_the_names(kind):
    with pytest.warns(UserWarning, match="No room for"):
        NAMED[kind](table(300), ax=axes())


def test_name_tags_do_not_overprint():
    (tags,) = sheet(cl.plot.scatter(table(27))).words
    assert len(tags.texts) == 27
    for (a, one), (b, other) in combinations(zip(tags.xy, tags.texts, strict=True), 2):
        across, up = abs(a - b)
        assert up >= tags.size or across >= text_width(one + other, tags.size) / 2 - 1e-9


@pytest.mark.parametrize(
    "pattern", ["Harbour_survey_2019_plot{}", "x" * 30 + "{}" + "y" * 30, "{} " + "long " * 9]
)
def test_long_names_stay_different(pattern):
    names = [*map(pattern.format, range(6)), "another"]
    for some in names, names[:-1]:
        assert len(set(told_apart(some, 14))) == len(some)
    assert told_apart(["short", "short"], 14) == ["short", "short"]


@pytest.mark.parametrize("kinds", [[0, 1], [2007, 2070], [f"kind {i}" for i in range(14)]])
def test_every_group_has_its_own_look_and_a_legend_entry(kinds):
    figure = cl.plot.scatter(table(28).to_numpy(), np.resize(kinds, 28))
    points = sheet(figure).inside[0]
    assert len(set(zip(points.colour, points.shape, strict=True))) == len(kinds)
    assert [text for _, text in figure.panels[0].legend] == list(map(str, kinds))


def test_too_many_groups_are_told_of():
    figure = cl.plot.scatter(table(70).to_numpy(), range(70))
    assert "70 groups are too many for a legend" in words(figure)


def test_text_makes_a_categorical_axis():
    ax = cl.plot.curves(pd.Index(["b", "a", "10"]), [1, 2, 3], ax=axes())
    assert tick_texts(ax.xaxis) == ["b", "a", "10"]
    assert draw_every_step(cl.plot.curves(X.columns, X.mean(), caption="means")) == ["means"]


def test_a_figure_can_be_pickled(tmp_path):
    figure = cl.plot.scatter(np.eye(4), [0, 0, 1, 1], caption="Four corners.")
    figure.save(tmp_path / "before.png")
    pickle.loads(pickle.dumps(figure)).save(tmp_path / "after.png")
    assert (tmp_path / "after.png").read_bytes() == (tmp_path / "before.png").read_bytes()


def test_a_huge_dendrogram_keeps_every_branch():
    n = 7_000
    chain = np.c_[np.r_[0, n : 2 * n - 2], 1:n, 1:n, 2 : n + 1].astype(float)
    assert len(sheet(cl.plot.dendrogram(chain)).inside[0].xy) == 3 * (n - 1)


def test_a_map_of_distances_keeps_them_in_any_unit():
    D = cl.pairwise_distances(cl.datasets.blobs(80)[0])
    for unit in (1, 1e-120):
        xy = cl.plot.scatter(unit * D, precomputed=True).panels[0].objects.xy
        assert np.allclose(cl.pairwise_distances(xy / unit), D)


@pytest.mark.parametrize("equal", [True, False])
def test_a_centre_far_from_the_objects_is_in_the_picture(equal):
    (panel,) = cl.plot.scatter(
        [[0, 0], [1, 2]], [0, 1], centres=[[0, 1], [9, -7]], equal=equal
    ).panels
    assert panel.x.stop > 9 and panel.y.start < -7


def test_years_take_no_comma_but_large_numbers_do():
    texts = words(cl.plot.curves([1990, 2000, 2010], [0, 20_000, 40_000]))
    assert {"2000", "20,000"} <= set(texts)


def test_a_sparse_table_is_drawn_like_a_dense_one():
    X, y = cl.datasets.blobs(20)
    dense, sparse = (cl.plot.scatter(each, y).panels[0] for each in (X, csr_array(X)))
    assert np.array_equal(dense.marks[0].xy, sparse.marks[0].xy)


@pytest.mark.parametrize("constant", [0, 2020])
def test_a_constant_column_does_not_shrink_the_objects_to_a_dot(constant):
    (panel,) = cl.plot.scatter(np.c_[[0.01, 0.02, 0.05], [constant] * 3]).panels
    assert panel.x.length == pytest.approx(0.048, rel=1e-3)
    assert panel.y.start < constant < panel.y.stop
