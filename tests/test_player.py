import re
import warnings

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import clusterlib as cl
from clusterlib.viz.player.controls import Control, prepared
from clusterlib.viz.player.player import OFFLINE
from clusterlib.viz.run import record
from clusterlib.viz.scene import Scene
from clusterlib.viz.stage import Stage
from tests.drawing import draw_every_step, unpacked

LINE = [0, 1, 4, 10]


@pytest.fixture(scope="module")
def player():
    return cl.animate(cl.KMeans(2, init=[0, 1]), LINE)


def test_a_gif_moves_and_a_pdf_has_a_page_for_each_step(player, tmp_path):
    player.save(tmp_path / "run.gif")
    player.save(tmp_path / "run.PDF")
    assert Image.open(tmp_path / "run.gif").n_frames > len(player)  # the centres glide
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "run.PDF").read_bytes())) == len(player)


def test_an_unknown_format_is_refused_and_the_file_is_left_alone(player, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match=r"\.html, \.gif, \.pdf"):
        player.save(tmp_path / "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_one_output_serves_a_kernel_a_web_page_and_a_code_host(player):
    bundle, _ = player._repr_mimebundle_()
    assert bundle.keys() == {
        "text/plain",
        "text/html",
        "image/png",
    }  # no widget to go stale
    assert '<img alt="Animation in' in bundle["text/html"]  # for an untrusted notebook


def test_an_export_carries_no_widget(player, monkeypatch):
    monkeypatch.setenv(OFFLINE, "1")
    assert player._repr_mimebundle_()[0].keys() == {"text/html"}


def test_python_answers_a_menu_with_that_run():
    player = cl.animate(cl.KMeans(2), LINE, controls={"n_clusters": [2, 3, 9]})
    three, nine = (unpacked(player.answer({"chosen": [i]}))["runs"][str(i)] for i in (1, 2))
    expected = [scene.caption for scene in cl.animate(cl.KMeans(3), LINE)]
    assert [scene["caption"] for scene in three["scenes"]] == expected
    assert len(nine["scenes"]) == 1  # more clusters than objects


def test_a_player_keeps_its_own_copy_of_model_and_data():
    X, model = np.array(LINE, dtype=float), cl.KMeans(2)
    player = cl.animate(model, X, controls={"n_clusters": [2, 3]})
    X[:] = 0
    assert len(set(player.rerun(n_clusters=3).scenes[-1].labels)) == 3
    assert model.n_clusters == 2


def test_a_long_run_builds_only_the_scenes_that_it_shows():
    built = []
    run = record(lambda i=i: built.append(i) or Scene([], str(i)) for i in range(10_000))
    assert len(built) <= 52
    assert run.numbers[:3] + run.numbers[-2:] == [0, 1, 2, 9998, 9999]
    assert run.counter(49) == "Step 10,000 of 10,000 (50 shown)"


def test_runs_side_by_side_are_named_by_what_differs():
    models = [cl.AgglomerativeClustering(linkage=name) for name in ("single", "complete")]
    player = cl.animate(models, LINE)
    assert [panel.title for panel in player[0].panels[:2]] == ["single", "complete"]
    draw_every_step(player, matplotlib=False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"model": cl.KMeans}, "not its class"),
        ({"model": "k-means"}, "one of clusterlib's estimators"),
        ({"model": []}, "One to four"),
        ({"controls": {"colour": [1]}}, "no such parameter"),
        ({"names": ["A"]}, "1 names for 4 objects"),
        ({"X": np.zeros((20_001, 2))}, "too many to animate"),
    ],
)
def test_what_cannot_be_animated_is_refused(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        cl.animate(**{"model": cl.KMeans(2), "X": LINE} | arguments)


def test_names_are_never_markup(tmp_path):
    names = ["<img src=x onerror=alert(1)>", r"$\broken{$", "</script>", "企鹅"]
    figure = cl.plot.scatter(pd.DataFrame({"x": LINE}, index=names), caption=" ".join(names))
    with warnings.catch_warnings(action="ignore"):  # this machine may have no Chinese font
        figure.save(tmp_path / "names.html")
    page = (tmp_path / "names.html").read_text(encoding="utf-8")
    assert "<img src=x" not in page
    assert page.count("</script>") == 1


def test_a_projection_says_how_much_it_keeps():
    X = [[2, 0, 0], [-2, 0, 0], [0, 2, 0], [0, -2, 0], [0, 0, 1], [0, 0, -1]]
    assert Stage.of(X).x.label == "3 columns projected, keeping 89%"  # 16 of 18


def test_flat_distances_are_mapped_exactly():
    D = cl.pairwise_distances([[0, 0], [3, 0], [0, 4], [5, 5]])
    assert np.allclose(cl.pairwise_distances(Stage.of(D, precomputed=True).xy), D)


def test_a_control_offers_the_models_own_value_in_order():
    assert Control.starting_at("k", [2, 3, 8], 5) == Control("k", [2, 3, 5, 8], 2)


def test_only_the_leading_controls_are_prepared():
    controls = [
        Control(name, list(range(size))) for name, size in zip("abc", (3, 4, 2), strict=True)
    ]
    kept, combinations = prepared(controls)
    assert (kept, len(combinations)) == (controls[:2], 12)


def test_the_everyday_figures_draw():
    figures = [
        cl.plot.scatter(LINE, ["a", "a", "b", "b"], centres=[[0.5], [7]]),
        cl.plot.matrix(cl.pairwise_distances(LINE), highlight=[(0, 1)]),
        cl.plot.curves([1, 2], {"up": [1, 2], "gap": [np.nan, 1]}),
        cl.plot.bars({"a": 1, "b": -2}),
        cl.plot.image(np.ones((2, 3, 3)) / 2),
    ]
    assert draw_every_step(cl.plot.grid(figures, 3, "Five figures")) == ["Five figures"]


def test_a_listing_is_the_real_source():
    assert repr(cl.source(cl.standardize)).startswith("def standardize(X")


def test_a_series_of_names_is_matched_to_the_rows_by_name():
    points = cl.datasets.six_points()
    names = points.index.to_series().str.lower()[::-1]
    panel = cl.animate(cl.KMeans(2), points, names=names)[0].panels[0]
    assert panel.objects.names == list("abcdef")
