"""The four families of lesson 6, each against its formula written out plainly."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.preprocessing import KernelCenterer

import clusterlib as cl
from clusterlib import multiview as mv
from clusterlib.multiview.co_training import FLOOR, Round
from clusterlib.multiview.kernels import KERNELS, view_kernels
from clusterlib.multiview.multi_kernel import Mixture
from clusterlib.multiview.subspaces import ridge_factor, strongest_links
from clusterlib.numerics.products import entries_of_product
from clusterlib.viz.figures import multiview as figures
from clusterlib.viz.figures.multiview import copying_rules, fruit, two_witnesses
from tests.drawing import draw_every_step

FIVE = [mv.GraphFusion, mv.CoTraining, mv.MultiKernel, mv.SelfRepresentation, mv.SharedLatent]
SIX = [
    pd.DataFrame([(1, 2), (0, 4), (5, 4), (7, 3), (10, 5), (8, 0)], index=list("ABCDEF")),
    pd.DataFrame([(0, 6), (4, 6), (3, 4), (3, 2), (7, 2), (9, 3)], index=list("ABCDEF")),
]
accuracy = cl.metrics.clustering_accuracy


def random_views(n=30, columns=(3, 12, 50)):
    rng = np.random.default_rng(0)
    return [rng.normal(size=(n, p)) for p in columns]


def web_pages(seed):
    """A page's own words, and two views of link texts: a word or two, often none, many alike."""
    rng, classes = np.random.default_rng(seed), np.repeat(np.arange(4), [100, 55, 25, 20])

    def view(p, length, on_topic, topic_words, empty):
        common = 1 / np.arange(1, p + 1)
        topics = rng.dirichlet(np.full(p, topic_words / p), 4)
        rates = (1 - on_topic) * common / common.sum() + on_topic * topics[classes]
        lengths = rng.lognormal(np.log(length), 0.7, 200).clip(min=1) * (rng.random(200) > empty)
        return csr_array(rng.multinomial(lengths.astype(int), rates))

    return [
        view(1000, 120, 0.12, 50, 0),
        view(200, 2, 0.4, 3, 0.35),
        view(200, 2, 0.3, 2, 0.15),
    ], classes


def representation(X, ridge):
    return X @ np.linalg.solve(X.T @ X + ridge * np.eye(X.shape[1]), X.T)


@pytest.mark.parametrize("method", FIVE)
def test_two_views_beat_either_one(method):
    assert accuracy(list("aaabbb"), method(2, scale=None).fit_predict(SIX)) == 1
    views, truth = two_witnesses()
    alone = max(accuracy(truth, cl.SpectralClustering(3).fit_predict(X)) for X in views.values())
    assert accuracy(truth, method(3).fit_predict(views)) > alone


@pytest.mark.parametrize("method", FIVE[2:])
def test_complementary_views(method):
    views, kinds = fruit()
    assert accuracy(kinds, method(4).fit_predict(views)) == 1


@pytest.mark.parametrize("method", [*FIVE[:3], mv.SharedLatent, mv.SideBySide, mv.GMC, mv.PIC])
def test_link_texts_do_not_drown_a_page(method):
    views, classes = web_pages(0)
    assert accuracy(classes, method(4, drop_noise=False).fit_predict(views)) > 0.75


def test_a_texts_say_is_the_chance_of_two_different_words():
    none_one_two = np.r_[
        np.zeros((1, 7)), np.eye(7)[:1], np.kron(np.eye(3), [1, 1]) @ np.eye(7)[1:]
    ]
    views = mv.SideBySide(drop_noise=False).prepare([none_one_two, np.arange(5)]).views
    assert_allclose(views.say, [(0 + 0 + 3 / 2) / 5, 1])


def test_chosen_entries_are_those_of_the_whole_product():
    rng = np.random.default_rng(0)
    (A, B), (i, j) = rng.normal(size=(2, 30, 50)), rng.integers(30, size=(2, 5000))
    assert_allclose(entries_of_product(A, B, i, j), (A @ B.T)[i, j])


def test_the_coefficients_rebuild_an_object_from_its_own_line():
    lines = np.array([(2, 1), (4, 2), (-6, -3), (1, 2), (2, 4), (-3, -6)])
    step = next(mv.SelfRepresentation(2, scale=None, ridge=1e-9).steps([lines]))
    assert_allclose(14 * step.factors[0] @ step.factors[0][0], [1, 2, -3, 0, 0, 0], atol=1e-6)


def test_the_ridge_keeps_pace_with_the_number_of_objects():
    X = random_views()[1]
    once, twice = (ridge_factor(rows, 1, 4, 200) for rows in (X, np.r_[X, X]))
    assert_allclose(np.linalg.svdvals(once), np.linalg.svdvals(twice))


def test_fusion_is_the_mean_of_the_single_view_graphs():
    views = random_views(columns=(3, 8, 90))
    graphs = []
    for D in map(cl.pairwise_distances, views):
        reach = np.sort(D)[:, [4]]
        graphs.append(np.exp(-(D**2) / reach / reach.T) * (D > 0) * (reach >= D))
    fused = mv.GraphFusion(n_neighbors=4, scale=None).fit(views).affinity_matrix_
    assert_allclose(fused.toarray(), sum(S + S.T for S in graphs) / 6)


def test_advice_follows_the_dense_formula():
    rounds = [s for s in mv.CoTraining(3, n_rounds=2).steps(random_views()) if isinstance(s, Round)]
    W, neighbours = rounds[0].graphs[0].toarray(), sum(rounds[0].graphs).toarray() > 0
    P = sum(U @ U.T for U in rounds[1].embeddings[1:])
    expected = neighbours * np.maximum(FLOOR, (P @ W + W @ P) / 2)
    assert_allclose(rounds[2].graphs[0].toarray(), expected)


def test_kernels_match_scikit_learn():
    X = random_views()[0]
    unit = (X - X.mean(axis=0)) / np.sqrt(X.var(axis=0).sum())
    plain = unit @ unit.T, polynomial_kernel(unit, degree=2, gamma=1), rbf_kernel(unit, gamma=0.5)
    for view in (X, 40 * X + 1e6, csr_array(X)):
        for ours, K in zip(view_kernels(view, list(KERNELS)), plain, strict=True):
            K = KernelCenterer().fit_transform(K)
            assert_allclose(ours, K / K.trace(), atol=1e-10)


def test_min_max_weights_match_a_grid_search():
    model = mv.MultiKernel(2, kernels="gaussian")
    rounds = [s for s in model.steps(random_views()[:2]) if isinstance(s, Mixture)]
    (first,), (second,) = rounds[0].kernels
    grid = np.linspace(0, 1, 201)
    worst = [np.linalg.eigvalsh(w**2 * first + (1 - w) ** 2 * second)[-2:].sum() for w in grid]
    assert rounds[-1].w[0, 0] == pytest.approx(grid[np.argmin(worst)], abs=0.01)
    assert rounds[-1].objective == pytest.approx(min(worst), rel=1e-3)
    assert len(rounds) < model.max_iter


def test_other_weightings():
    views = random_views()
    assert_allclose(mv.MultiKernel(3, weighting="equal").fit(views).kernel_weights_, 1 / 9)
    assert mv.MultiKernel(3, weighting="classical").fit(views).kernel_weights_[0, 0] > 0.99


@pytest.mark.parametrize("seed", range(3))
def test_multi_kernel_leaves_a_large_cluster_whole_in_any_row_order(seed):
    rng, classes = np.random.default_rng(seed), np.repeat([0, 1, 2], [200, 25, 20])
    views = [rng.normal(size=(3, 20))[classes] + rng.normal(size=(245, 20)) for _ in range(2)]
    labels, order = mv.MultiKernel(3).fit_predict(views), rng.permutation(245)
    assert accuracy(classes, labels) > 0.95
    assert accuracy(labels[order], mv.MultiKernel(3).fit_predict([X[order] for X in views])) == 1


def test_a_linear_kernel_separates_clusters_in_a_row():
    classes = np.arange(80) % 4
    x = 10 * classes + np.random.default_rng(0).normal(size=80)
    assert accuracy(classes, mv.MultiKernel(4, kernels="linear").fit_predict([x, x])) == 1


def test_views_straight_from_a_data_set():
    views, classes = two_witnesses(30)
    assert mv.GraphFusion(3).fit(views.values()).view_names_ == ["view 1", "view 2"]
    with pytest.raises(TypeError, match="only the views"):
        mv.GraphFusion(3).fit((views, classes))


def test_kernels_count_towards_the_size_limit(monkeypatch):
    monkeypatch.setattr(cl.limits, "max_objects", 60)
    assert len(mv.MultiKernel(kernels="linear").fit_predict(random_views())) == 30
    with pytest.raises(ValueError, match=r"9 kernel.*GB.*SharedLatent"):
        mv.MultiKernel().steps(random_views())


def relative_representation(X, ridge):
    X = X - X.mean(axis=0)
    return representation(X, ridge * np.mean(np.linalg.svdvals(X)[:2] ** 2))


def test_ridge_factor_for_narrow_wide_and_sparse_views():
    for X in random_views():
        for R in (ridge_factor(X, 2.5, 2, 200), ridge_factor(csr_array(X), 2.5, 2, 200)):
            assert_allclose(R @ R.T, relative_representation(X, 2.5), atol=1e-10)


def test_a_very_large_view_keeps_its_strongest_directions():
    X = random_views()[2]
    values, vectors = (part[..., -4:] for part in np.linalg.eigh(relative_representation(X, 2.5)))
    R = ridge_factor(csr_array(X), 2.5, 2, 4)
    assert_allclose(R @ R.T, vectors * values @ vectors.T, atol=1e-10)


def test_strongest_links_match_a_full_sort():
    R = np.abs(random_views()[1])
    Z = R @ R.T / np.sqrt(np.outer(*[np.sum(R**2, axis=1)] * 2)) - 2 * np.eye(len(R))
    kept = Z * (np.sort(Z)[:, [-4]] <= Z)
    assert_allclose(
        strongest_links(R, 4, np.arange(30)).toarray(), kept / kept.sum(axis=1, keepdims=True)
    )


def test_shared_space_has_the_eigenvalues_of_the_summed_representations():
    views = [X - X.mean(axis=0) for X in random_views(columns=(3, 8, 90))]
    total = sum(representation(X, np.mean(np.linalg.svdvals(X)[:4] ** 2)) for X in views)
    _, latent, *_ = mv.SharedLatent(2, scale=None).steps(views)
    assert_allclose(latent.eigenvalues, np.linalg.eigvalsh(total)[:-5:-1])


def test_shared_space_on_all_the_digits():
    views, classes = cl.datasets.digits()
    assert accuracy(classes, mv.SharedLatent(10).fit_predict(views)) > 0.95


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (mv.CoTraining(n_rounds=-1), "n_rounds"),
        (mv.GraphFusion(n_neighbors=0), "n_neighbors"),
        (mv.MultiKernel(kernels=["cubic"]), "'cubic'"),
        (mv.MultiKernel(kernels=[]), "kernels"),
        (mv.MultiKernel(weighting="best"), "weighting"),
        (mv.SelfRepresentation(ridge=0), "ridge"),
        (mv.SharedLatent(n_components=0), "n_components"),
    ],
)
def test_bad_parameters(model, message):
    with pytest.raises(ValueError, match=message):
        model.steps(SIX)


def test_co_training_without_an_adviser_cuts_the_views_own_graph():
    alone = mv.GraphFusion().fit_predict(SIX[:1])
    assert accuracy(alone, mv.CoTraining().fit_predict(SIX[:1])) == 1


@pytest.mark.parametrize("method", [*FIVE, mv.SideBySide])
def test_stories_draw_and_end_in_the_fit(method):
    awkward = [csr_array(random_views(14)[2]), np.arange(14), np.ones((14, 3)), *random_views(14)]
    for views in (SIX, awkward, [[0, 1, 5], [1, 0, 7]]):
        player = cl.animate(method(2, scale=None), views, predict=True)
        captions = draw_every_step(player, matplotlib=views is SIX)
        assert "2 clusters" in captions[-1]
        assert np.array_equal(player[-1].labels, method(2, scale=None).fit_predict(views))
    draw_every_step(cl.animate([method(2), method(1)], SIX), matplotlib=False)


@pytest.mark.parametrize(
    ("method", "answer"), [(mv.GraphFusion, "E"), (mv.MultiKernel, "view 1, gaussian")]
)
def test_questions_have_one_right_answer(method, answer):
    question = cl.animate(method(2, scale=None), SIX, predict=True).run.poster.question
    right = [
        question.choices[i].name for (i,), verdict in question.verdicts.items() if verdict.right
    ]
    assert right == [answer]


def test_co_training_asks_about_a_disputed_object():
    player = cl.animate(mv.CoTraining(2, scale=None), SIX, predict=True)
    question = player[1].question  # alone, view 1 puts D with E and F, as the result does
    assert "about D" in question.prompt
    assert [verdict.right for verdict in question.verdicts.values()] == [True, False]


def test_one_kind_of_kernel_shows_all_the_views_at_once():
    player = cl.animate(mv.MultiKernel(2, kernels="linear", weighting="classical"), SIX)
    draw_every_step(player, matplotlib=False)
    assert [panel.title for panel in player[2].panels] == ["view 1, linear", "view 2, linear"]


def test_the_lessons_own_players_draw():
    digits, classes = cl.datasets.digits()
    described = draw_every_step(figures.descriptions(digits, classes, [0, 1]), matplotlib=False)
    assert f"is a {classes[1]}" in described[1]
    views = {"a": [(0, 0), (1, 0), (2, 0), (9, 0)], "b": [(1, 0), (0, 0), (9, 0), (2, 0)]}
    (linked,) = draw_every_step(figures.linked(views, [0], k=2), matplotlib=False)
    assert "scatter 156%" in linked  # 0 and 9 have variance 40.5, and all four 50 / 3
    assert len(draw_every_step(figures.meeting_points(), matplotlib=False)) == 4


def test_the_arrows_of_a_recipe_end_where_the_formula_does():
    scene = [s for s in cl.animate(mv.SelfRepresentation(2, scale=None), SIX) if s.key][1]
    X = SIX[0].to_numpy() - SIX[0].mean().to_numpy()
    Z = representation(X, np.linalg.eigvalsh(X.T @ X).mean())
    mixture = (Z @ X)[Z.diagonal().argmax()] + SIX[0].mean()
    assert_allclose(scene.panels[0].marks[-1].xy[0], mixture)


def test_the_lessons_recipe_and_digits_draw():
    lines = np.array([(2, 1), (4, 2), (6, 3), (1, 2), (2, 4), (3, 6)])
    captions = draw_every_step(figures.rebuilt(lines, representation(lines, 1e-9), 0))
    assert "0.21 #2 + 0.14 #1 + 0.071 #0, at a distance of 0.00" in captions[-1]
    digits, classes = cl.datasets.digits()
    apart = {"by class": np.c_[classes, classes % 2][:60]}
    player = figures.digits_in_spaces(apart, digits["pixels"][:60], classes[:60])
    assert "100% lie next" in draw_every_step(player, matplotlib=False)[0]


def test_the_disagreement_bound_holds_only_for_independent_rules():
    first, *_, copies = draw_every_step(copying_rules(pairs=20), matplotlib=False)
    assert "fails for 0 of 20" in first and "fails for 20 of 20" in copies


def test_plot_shows_each_view_with_the_objects_that_it_has():
    figure = cl.plot.views([SIX[0], SIX[1].iloc[:1:-1]], [0, 0, 0, 1, 1, 1])
    assert [list(panel.marks[0].colour) for panel in figure.panels] == [
        [0, 0, 0, 1, 1, 1],
        [0, 1, 1, 1],
    ]
