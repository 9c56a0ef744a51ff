"""What Python decides of the code beside the picture, of motion, and of rows of panels."""

import os
import subprocess
import sys
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd
import pytest

import clusterlib as cl
from clusterlib.core.estimator import Estimator, last
from clusterlib.viz.marks import HIGHLIGHT, Curve, Points, Segments
from clusterlib.viz.panels import curves_panel, matrix_panel
from clusterlib.viz.player.controls import Control
from clusterlib.viz.render.layout import Layout
from clusterlib.viz.render.motion import between, motion
from clusterlib.viz.scene import Scene
from clusterlib.viz.stage import Stage
from tests.drawing import draw_every_step, unpacked

X = np.array([[0, 0], [1, 0], [4, 2], [6, 3.0]])


@dataclass
class Step:
    labels: np.ndarray


def cuts(X):
    """Left out of the listing."""
    for cut in (0.5, 5):
        labels = (X[:, 0] > cut).astype(int)
        yield Step(labels)


def wrapped(X):
    best = last(cuts(X))
    for step in chain(cuts(X)):
        yield replace(step)
    yield from cuts(X)
    yield Step(1 - best.labels)


@dataclass(eq=False, repr=False)
class Storyless(Estimator):
    def steps(self, X):
        return wrapped(X)

    def _keep(self, steps):
        self.labels_ = last(steps).labels


def lit(scene):
    return scene.pause.source.lines[scene.pause.line].strip()


def told(scene):
    lines = scene.pause.source.lines
    return {lines[line].strip(): words for line, words in scene.pause.values.items()}


@pytest.mark.parametrize("model", [Storyless(), wrapped])
def test_each_step_leads_through_wrappers_to_the_line_that_made_it(model):
    player = cl.animate(model, X, code=True)
    assert list(map(lit, player)) == ["yield Step(labels)"] * 4 + ["yield Step(1 - best.labels)"]
    assert told(player[1]) == {
        "def cuts(X):": "X = [[0, 0], [1, 0], [4, 2], [6, 3]]",
        "for cut in (0.5, 5):": "cut = 5",
        "labels = (X[:, 0] > cut).astype(int)": "labels = [0, 0, 0, 1]",
    }
    assert "Left out" not in str(player[0].pause.source.lines)


def test_a_named_generator_is_shown_in_place_of_its_helper():
    player = cl.animate(Storyless(), X, code=wrapped)
    assert list(map(lit, player))[1:3] == ["yield replace(step)", "yield from cuts(X)"]
    with pytest.raises(TypeError, match="lit does not"):
        cl.animate(Storyless(), X, code=lit)


def test_only_the_lines_that_ran_since_the_last_step_are_lit():
    def mine(X):
        labels = np.zeros(4)
        yield labels
        if labels.any():
            labels[0] = 2
        labels[3] = 1
        yield labels
        yield labels[9]

    _, second, crash = cl.animate(mine, X, code=True)
    ran = [second.pause.source.lines[line].strip() for line in sorted(second.pause.ran)]
    assert ran == ["if labels.any():", "labels[3] = 1", "yield labels"]
    assert told(second)["labels[3] = 1"] == "labels = [0, 0, 0, 1]"
    assert lit(crash) == "yield labels[9]"


def test_the_lines_of_an_inner_function_are_lit_too():
    def mine(X):
        def side(cut):
            labels = X[:, 0] > cut
            return labels

        labels = side(2)
        yield ~labels

    (scene,) = cl.animate(mine, X, code=True)
    assert "return labels" in [scene.pause.source.lines[line].strip() for line in scene.pause.ran]
    assert told(scene).keys() == {"def mine(X):", "labels = side(2)"}


def test_code_without_a_source_still_plays():
    made = {}
    exec("def mine(X):\n    yield [0, 0, 1, 1]", made)
    assert (
        "has not kept the source"
        in unpacked(cl.animate(made["mine"], X, code=True)._packed())["texts"][-1][0][1]
    )


@pytest.mark.parametrize(
    "model",
    [
        cl.KMeans(2),
        cl.KMedoids(2),
        cl.Relocation(2),
        cl.AgglomerativeClustering(2),
        cl.SpectralClustering(2),
        cl.DBSCAN(1.0),
        cl.GaussianMixture(2),
    ],
    ids=repr,
)
def test_showing_the_code_changes_no_step(model):
    data, tracing = cl.datasets.blobs(20)[0], sys.gettrace()
    player = cl.animate(model, data, code=True)
    assert draw_every_step(player, matplotlib=False) == [s.caption for s in cl.animate(model, data)]
    assert any(scene.pause for scene in player)
    assert sys.gettrace() is tracing


def test_an_estimator_of_another_library_plays_its_labels():
    cluster = pytest.importorskip("sklearn.cluster")
    model = cluster.AgglomerativeClustering(2)
    (scene,) = cl.animate(model, X)
    assert not hasattr(model, "labels_")
    assert scene.labels.tolist() == model.fit_predict(X).tolist()


def moving(before, after):
    [[old]], [[new]] = Layout().pictures([Scene([before], ""), Scene([after], "")])
    return new, motion(old, new)


def test_points_take_their_edges_along_and_other_lines_wait():
    stage = Stage.of(X)
    moved = replace(stage, xy=X[::-1])
    before = stage.panel([Segments(X[[[0, 1]]]), Segments(X[[[0, 2], [1, 3]]]), Points(X)])
    after = moved.panel([Segments(X[[[3, 2]]]), Segments(X[[[0, 1], [1, 2]]]), Points(X[::-1])])
    sheet, way = moving(before, after)
    edge, points = between(sheet, way, 0.5).inside
    assert np.allclose(points.xy, sheet.area.pixels((X + X[::-1]) / 2))
    assert np.allclose(edge.xy[0], points.xy[:2])


@pytest.mark.parametrize(
    ("mark", "moves"),
    [
        (lambda xy: Points(xy, HIGHLIGHT, style="hollow"), False),
        (lambda xy: Points(xy, 1), False),  # two other objects
        (lambda xy: Curve(xy), False),
        (lambda xy: Curve(xy, key="cut"), True),
        (lambda xy: Stage.of(X).stars(xy, np.arange(2)), True),
    ],
)
def test_only_what_keeps_its_identity_moves(mark, moves):
    stage = Stage.of(X)
    assert bool(moving(stage.panel([mark(X[:2])]), stage.panel([mark(X[2:])]))[1]) == moves


def test_two_rows_fold_into_one():
    before = matrix_panel(np.arange(9).reshape(3, 3), rows=[0, 1, 2])
    sheet, way = moving(before, matrix_panel(np.eye(2), rows=[0, 1, 0]))
    _, (_, numbers) = way.ghosts
    arrived = dict(zip(numbers.texts, numbers.xy, strict=True))
    assert np.allclose([arrived[text] for text in "0268"], sheet.area.pixels([(0, 0)]))
    assert np.allclose(arrived["5"], sheet.area.pixels([(0, 1)]))


def test_panels_in_a_row_share_their_top_bottom_and_title_line():
    stage = Stage.of(X)
    curves = curves_panel([1, 2], {"a": [1, 2], "b": [2, 1]}, "Curves", "round")
    panels = [stage.panel([], "Objects"), matrix_panel(np.eye(4), list("ABCD"), "Matrix"), curves]
    [[row]] = Layout().pictures([Scene(panels, "")])
    titles = [
        mark.xy[0, 1] for s in row for mark in s.surround if getattr(mark, "texts", 0) == [s.title]
    ]
    assert np.ptp([(s.area.top, s.area.bottom) for s in row], axis=0).max() < 1e-6
    assert len(titles) == 3
    assert np.ptp(titles) == 0


@pytest.mark.parametrize(
    ("values", "slides"),
    [([1, 2, 3, 4], True), ([None, 0.1, 1, 2, 5], True), ([1, 2, 3], False), ([4, 1, 2, 3], False)],
)
def test_rising_numbers_make_a_slider(values, slides):
    assert Control("k", values).is_slider == slides


def test_a_mixed_table_is_staged_by_its_distances_and_keeps_its_values():
    table = pd.DataFrame({"kind": ["a", "a", "b"], "mass": [1, np.nan, 9]}, index=list("PQR"))
    stage = Stage.by_metric(table, "gower")
    assert (stage.names, list(stage.values["kind"])) == (["P", "Q", "R"], ["a", "a", "b"])


def test_where_no_widget_can_reach_python_the_menus_are_prepared(monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", sys)
    player = cl.animate(cl.KMeans(2), X, controls={"n_clusters": [2, 3]})
    html = player._repr_mimebundle_()[0]["text/html"]
    assert unpacked(html.split('data-runs="')[1].split('"')[0])["runs"].keys() == {"0", "1"}
    assert "application/vnd.jupyter.widget-view+json" in cl.playground()._repr_mimebundle_()[0]


@pytest.mark.slow
def test_exports_are_the_same_bytes_on_every_run(tmp_path):
    program = """import clusterlib as cl, sys
player = cl.animate(cl.KMeans(2), [0, 1, 4, 10], code=True)
for kind in ("html", "pdf", "gif", "png"):
    player.save(f"{sys.argv[1]}.{kind}")"""
    for seed in "12":
        words = [sys.executable, "-c", program, tmp_path / seed]
        subprocess.run(words, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    for file in tmp_path.glob("1.*"):
        assert file.read_bytes() == file.with_stem("2").read_bytes(), file.suffix
