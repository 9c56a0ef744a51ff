import itertools

import numpy as np
import pandas as pd
import pytest

import clusterlib as cl
from clusterlib.viz import own_code
from tests.drawing import draw_every_step

X = np.array([[0, 0], [1, 0], [3, 1], [6, 0], [7, 2], [12, 1.0]])
START = X[:2]


def my_kmeans(X, middle=np.mean, power=2):
    centres, labels = START.copy(), None
    while True:
        nearest = (np.abs(X[:, None] - centres) ** power).sum(axis=2).argmin(axis=1)
        if np.array_equal(nearest, labels):
            return
        labels = nearest
        for j in range(2):
            centres[j] = middle(X[labels == j], axis=0)  # in place, as students do
        yield labels, centres


def marks(player):
    return [scene.caption.splitlines()[0] for scene in player if scene.caption[0] in "✓✗"]


def test_each_step_is_copied_and_described():
    player = cl.animate(my_kmeans, X)
    assert player[0].centres.tolist() == [[0, 0], [5.8, 0.8]]
    assert player[-1].labels.tolist() == [0, 0, 0, 1, 1, 1]
    assert draw_every_step(player)[1].startswith("2 clusters. {#1} changed label.")


def test_the_callers_data_is_safe_from_the_generator():
    def careless(X):
        X *= 0
        yield [0] * 6

    before = X.copy()
    cl.animate(careless, X)
    assert np.array_equal(X, before)


def test_a_right_generator_agrees_with_the_library_at_its_own_pace():
    player = cl.animate([my_kmeans, cl.KMeans(2, init=START)], X)
    assert marks(player) == ["✓ The runs formed the same clusters."]
    assert draw_every_step(player, matplotlib=False)[-1].startswith("✓")


def test_other_label_numbers_are_no_difference():
    def swapped(X):
        return ((1 - labels, centres[::-1]) for labels, centres in my_kmeans(X))

    assert marks(cl.animate([swapped, cl.KMeans(2, init=START)], X))[0].startswith("✓")


def test_a_wrong_centre_is_marked_before_it_changes_a_cluster():
    player = cl.animate([lambda X: my_kmeans(X, np.median), cl.KMeans(2, init=START)], X)
    # The median of the other five points is (6, 1), and their mean (5.8, 0.8).
    assert marks(player) == [
        "✗ First difference: the clusters agree, but a centre is 0.283 away from the other run's."
    ]
    assert player.run.poster.caption.startswith("✗")


def test_the_objects_placed_otherwise_are_named():
    def wrong(X):
        yield [0, 1, 1, 1, 1, 1]
        yield [0, 0, 1, 1, 1, 0]

    player = cl.animate([wrong, cl.KMeans(2, init=START)], X, names="ABCDEF")
    assert marks(player) == ["✗ First difference: the runs disagree on where to put {F}."]


def test_stopping_early_is_a_difference():
    player = cl.animate([itertools.islice(my_kmeans(X), 1), cl.KMeans(2, init=START)], X)
    assert "has ended, but the other run goes on" in marks(player)[0]


def test_an_own_metric_is_compared_with_the_librarys():
    def city(x, y):
        return float(np.abs(x - y).sum())

    def pair(metric):
        models = [cl.AgglomerativeClustering(linkage="single", metric=m) for m in (city, metric)]
        return marks(cl.animate(models, [[0, 0], [2, 2], [5.2, 2], [20, 0]]))[0][0]

    assert (pair("manhattan"), pair("euclidean")) == ("✓", "✗")


def test_the_mark_survives_thinning():
    def counting(wrong_at):
        def steps(X):
            for step in range(1, 400):
                yield np.arange(len(X)) < step + (step == wrong_at)

        return steps

    player = cl.animate([counting(0), counting(151)], np.arange(500.0))
    assert len(player) < player.run.total
    assert marks(player) == ["✗ First difference: the runs disagree on where to put {#151}."]


def test_an_endless_generator_is_cut_off():
    player = cl.animate(itertools.repeat([0, 0, 0, 1, 1, 1]), X)
    assert player[-1].caption == "Cut off after 506 steps: does your loop ever end?"


def test_a_loop_that_never_yields_is_cut_off(monkeypatch):
    def stuck(X):
        yield [0] * 6
        while True:
            pass

    monkeypatch.setattr(own_code, "MOST_SECONDS", 0.2)
    assert [scene.caption[:26] for scene in cl.animate(stuck, X)][
        -1
    ] == "Cut off after 0.2 seconds:"


def test_an_exception_keeps_the_steps_so_far():
    def failing(X):
        yield ["a", "a", "b", "b", None, None]
        yield X[99]

    first, last = draw_every_step(cl.animate(failing, X))
    assert first == "2 clusters, 2 in none."
    assert last.startswith("Step 2 failed, at line ")
    assert "of failing. IndexError: index 99" in last


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        (lambda X: [0] * 6, "write `yield labels`"),
        (lambda X: iter([]), "without yielding"),
        (lambda X: iter([[0, 1]]), "one label for each of 6"),
        (lambda X: iter([[0.5] * 6]), "whole number"),
        (lambda X: iter([([0] * 6, [1, 2, 3])]), "shape (k, 2)"),
        (lambda X: iter([([0] * 6, [[np.nan, 1]])]), "empty cluster"),
    ],
)
def test_a_step_in_the_wrong_form_is_explained(code, advice):
    assert advice in cl.animate(code, X)[-1].caption


def test_a_functions_defaults_can_be_controls():
    player = cl.animate(my_kmeans, X, controls={"middle": [np.mean, np.median]})
    assert player.rerun(middle=np.median).scenes[0].centres[1].tolist() == [6, 1]


@pytest.mark.parametrize("predict", [False, True])
def test_a_linkage_that_fails_keeps_the_merges_so_far(predict):
    def mine(between):
        return between.min() + 0 / (4 - max(between.shape))

    model = cl.AgglomerativeClustering(linkage=mine)
    *_, merge, end = cl.animate(model, [0, 1, 3, 6, 10, 15], predict=predict)
    assert merge.labels.tolist() == [0, 0, 0, 0, 1, 2]
    assert "of mine. ZeroDivisionError" in end.caption


def in_two_steps(update):
    def mine(X):
        centres = START
        for _ in range(4):
            labels = cl.pairwise_distances(X, centres).argmin(axis=1)
            yield labels, centres
            centres = np.array(update(X, labels))
            yield labels, centres

    return mine


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("update", "words"),
    [
        (lambda X, labels: [X[labels == 0].mean(axis=0)], "has 2 centres and the other 1"),
        (lambda X, labels: [X[labels == j].mean() for j in (0, 1)], "2 centres and the other 1"),
        # (5.8, 0.8) is right, and the first cluster's centre is nearer to (0, 1).
        (lambda X, labels: [(0, 0), (0, 1)], "a centre is 5.8 away"),
    ],
)
def test_a_wrong_update_is_marked_at_that_update(update, words, order):
    player = cl.animate([in_two_steps(update), cl.KMeans(2, init=START)][::order], X)
    assert words in player.run.poster.verdict
    assert "Update:" in player.run.poster.caption


def test_a_run_that_agrees_but_never_ends_gets_no_tick():
    def endless(X):
        steps = [(labels, centres.copy()) for labels, centres in my_kmeans(X)]
        yield from steps
        yield from itertools.repeat(steps[-1])

    player = cl.animate([endless, cl.KMeans(2, init=START)], X)
    assert marks(player) == ["✗ The clusters agree, but endless does not end properly."]


def test_an_own_linkage_is_compared_on_a_table_with_text():
    table = pd.DataFrame({"size": [1, 2, 7, 9.5], "kind": list("aabb")})
    linkages = [lambda between: between.min(), "single"]
    both = [cl.AgglomerativeClustering(2, linkage=each, metric="gower") for each in linkages]
    assert cl.animate(both, table).run.poster.verdict.startswith("✓")
