import numpy as np
import pandas as pd
import pytest
from scipy.sparse import block_diag, csr_array, eye_array

import clusterlib as cl
from clusterlib.graph_choice import Chosen
from tests.drawing import draw_every_step

SIX = cl.datasets.named_points(
    {"A": (0, 0), "B": (0, 2), "C": (2, 1), "D": (5, 1), "E": (7, 2), "F": (7, 0)}
)
PATH = eye_array(40, k=1) + eye_array(40, k=-1)
RNG = np.random.default_rng(0)


def triangles(epsilon):
    return cl.SpectralClustering(
        graph="epsilon", epsilon=epsilon, similarity="binary", laplacian="unnormalized"
    )


def test_the_captions_give_the_numbers_of_the_hand_calculation():
    told = " ".join(draw_every_step(cl.animate(triangles(3), SIX)))
    assert "7 edges, 1 component." in told
    assert "The last of them is 0.44, the next 3." in told  # (5 - sqrt(17)) / 2
    assert "everything within ε = 3." in told
    assert "mean. The sum of squares is 0.0554." in told
    assert "1 edge cut (red): RatioCut 0.667." in told


@pytest.mark.parametrize(("epsilon", "zeros"), [(3, "1"), (2.5, "2"), (2, "4"), (1, "6")])
def test_the_right_answer_is_the_number_of_components(epsilon, zeros):
    player = cl.animate(triangles(epsilon), SIX, predict=True)
    (question,) = [scene.question for scene in player if scene.question]
    right = [question.choices[i].name for (i,), v in question.verdicts.items() if v.right]
    assert right == [zeros]
    draw_every_step(player, matplotlib=False)


@pytest.mark.parametrize(
    ("c", "options", "X"),
    [
        (2, {}, cl.datasets.moons(60)[0]),
        (1, {}, [4]),
        (3, {}, [0, 1, 5]),
        (2, {}, [2, 2, 2, 7, 7, 7]),
        (7, {"laplacian": "random_walk"}, RNG.normal(size=(50, 5))),
        (2, {"graph": "complete", "sigma": 1}, RNG.normal(size=(30, 2))),
        (2, {"graph": "mutual_knn", "n_neighbors": 1}, RNG.normal(size=(30, 2))),
        (2, {"graph": "precomputed"}, block_diag([PATH] * 3)),
        (2, {"graph": "precomputed"}, PATH.toarray()),
        (2, {"graph": "precomputed"}, csr_array((4, 4))),
    ],
)
def test_every_story_ends_at_the_fit(c, options, X):
    model = cl.SpectralClustering(c, **options)
    player = cl.animate(model, X)
    assert max(map(len, draw_every_step(player, matplotlib=False))) < 180
    assert np.array_equal(player[-1].labels, model.fit_predict(X))


@pytest.mark.parametrize(
    ("options", "X"),
    [
        ({}, np.r_[cl.datasets.moons(60)[0], [[5, 5], [5, 5], [5, 5.1]]]),
        ({}, np.c_[cl.datasets.blobs(80, n_clusters=2)[0], 9 * (np.arange(80) % 2)]),
        ({}, np.c_[np.linspace(0, 1, 40), np.arange(40) % 2]),
        ({"graph": "epsilon", "n_neighbors": 1}, [0, 1, 10, 11, 100, 101]),
    ],
)
def test_every_choice_has_a_scene(options, X):
    model = cl.SpectralClustering(**options)
    player = cl.animate(model, X, code=True)
    shown = [scene.step.name for scene in player if isinstance(scene.step, Chosen)]
    assert list(dict.fromkeys(shown)) == list(model.fit(X).choices_)
    draw_every_step(player, matplotlib=False)


def test_each_graph_that_is_tried_is_shown():
    player = cl.animate(cl.SpectralClustering(2), cl.datasets.moons(120)[0])
    titles = [player[step].panels[0].title for step in range(1, 5)]
    assert titles == ["Try k = 5", "Try k = 10", "Try k = 20", "Try k = 40"]


def test_a_caption_says_when_edges_are_left_out():
    model = cl.SpectralClustering(graph="complete", sigma=1)
    told = " ".join(scene.caption for scene in cl.animate(model, RNG.normal(size=(100, 2))))
    assert "4,950 edges (the 4,000 heaviest are drawn)" in told
    assert "(the 400 heaviest in red)" in told


def test_every_control_gives_a_run():
    player = cl.animate(cl.SpectralClustering(), SIX + 1)
    for control in player.controls:
        for value in control.values:
            assert player.rerun(**{control.name: value}).scenes[-1].labels is not None


def test_runs_side_by_side_stay_in_step():
    models = [cl.SpectralClustering(n_neighbors=k) for k in (2, 20)]
    captions = draw_every_step(cl.animate(models, cl.datasets.moons(60)[0]), matplotlib=False)
    assert [caption.count("Ncut") for caption in captions[-2:]] == [0, 2]


def test_a_graph_plot_marks_the_edges_that_are_cut():
    W = cl.graphs.similarity_graph(SIX, "epsilon", "binary", epsilon=3)
    everything, cut, *_ = cl.plot.graph(SIX, W, list("aaabbb")).panels[0].marks
    assert len(everything.xy) == 7
    assert cut.xy.tolist() == [[[2, 1], [5, 1]]]
    draw_every_step(cl.plot.graph(None, W, values=np.arange(6) - 2) | cl.plot.spectrum(W))
    with pytest.raises(ValueError, match="6 vertices, but labels has 2"):
        cl.plot.graph(SIX, W, [0, 1])


def test_a_graph_keeps_noise_grey_and_takes_an_index_as_names():
    figure = cl.plot.graph(None, 1 - np.eye(3), [-1, 0, 1], names=pd.Index(list("xyz")))
    *_, points, names = figure[0].panels[0].marks
    assert (list(points.colour), list(names.texts)) == ([-1, 0, 1], list("xyz"))
