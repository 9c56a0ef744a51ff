"""GBS and GMC, against hand values, a general optimiser and a dense version of the formulas."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

import clusterlib as cl
from clusterlib.graphs import GRAPHS, SIMILARITIES
from clusterlib.multiview import GBS, GMC
from clusterlib.multiview.learned_graphs import Embedding, Round, Tolls, fused_graph
from clusterlib.viz.figures.learned_graphs import blurred_moons

from .drawing import draw_every_step

SIX = [
    np.array([(1, 2), (0, 4), (5, 4), (7, 3), (10, 5), (8, 0)]),
    np.array([(0, 6), (4, 6), (3, 4), (3, 2), (7, 2), (9, 3)]),
]
WORDS = 2 * np.eye(6, k=-1) + np.eye(6, k=-2)  # the first document is empty
both = pytest.mark.parametrize("method", [GBS, GMC])
accuracy = cl.metrics.clustering_accuracy


def noise(seed, n=40, m=2):
    return list(np.random.default_rng(seed).normal(size=(m, n, 2)))


def groups(n=60, c=3, apart=6, columns=(4, 12)):
    rng, classes = np.random.default_rng(0), np.arange(n) % c
    return [apart * np.eye(c, p)[classes] + rng.normal(size=(n, p)) for p in columns], classes


def spans(U, c):
    """The squared distances in the embedding, and the sum of its eigenvalues."""
    W = (U + U.T) / 2
    values, vectors = np.linalg.eigh(np.diag(W.sum(axis=1)) - W)
    return cdist(vectors[:, :c], vectors[:, :c], "sqeuclidean"), values[:c].sum()


def best_row(rows, w, d, lam):
    """The row's quadratic programme, solved by a general optimiser."""
    return minimize(
        lambda u: w @ ((u - rows) ** 2).sum(axis=1) + lam * u @ d,
        rows.mean(axis=0),
        jac=lambda u: 2 * w @ (u - rows) + lam * d,
        bounds=[(0, 1)] * len(d),
        constraints={"type": "eq", "fun": lambda u: u.sum() - 1},
        tol=1e-13,
    ).x


def test_first_round_by_hand():
    start, first, *_, result = GBS(2, scale=None).steps(SIX)
    assert np.allclose(19 * start.S[0].toarray()[4], [0, 0, 3, 16, 0, 0])
    assert np.allclose(19 * start.S[1].toarray()[4], [0, 0, 0, 4, 0, 15])
    assert np.allclose(38 * start.U.toarray()[4], [0, 0, 3, 20, 0, 15])
    assert np.allclose(first.U.toarray()[4], [0, 0, 0, 0.54, 0, 0.46], atol=0.005)
    assert result.labels.tolist() == [0, 0, 0, 0, 1, 1] and result.outcome == "components"


def test_gmc_discounts_costs_by_hand():
    _, first, *_ = GMC(2, scale=None).steps(SIX)
    margins = (29 - 15 / 38) - np.array([26 - 3 / 38, 13 - 20 / 38])
    assert np.allclose(first.S[0].toarray()[4], [0, 0, *margins / margins.sum(), 0, 0])


def test_a_round_is_an_embedding_then_tolls_then_a_projection():
    _, start, embedding, edges, first, *_ = GBS(2, scale=None).steps(SIX, detailed=True)
    U, d = start.U.toarray(), spans(start.U.toarray(), 2)[0]
    w = np.array([1 / (2 * np.linalg.norm(U - S)) for S in start.S])
    assert np.allclose(cdist(embedding.F, embedding.F, "sqeuclidean"), d)
    assert np.allclose(edges.votes, U[edges.i, edges.j])  # two views lie equally far from U
    assert np.allclose(edges.tolls, d[edges.i, edges.j] / (2 * w.sum()))
    projected = fused_graph(edges.votes - edges.tolls, edges.i, edges.j, 6)
    assert np.allclose(projected.toarray(), first.U.toarray())


@both
def test_every_round_follows_the_formulas(method):
    start, *rounds, _ = method(5, n_neighbors=4).steps(noise(3))
    offered, before, lam, d = start.U.toarray() > 0, start, 1, None
    for step in rounds:
        S, U = np.array([S_v.toarray() for S_v in step.S]), before.U.toarray()
        d = spans(U, 5)[0] if before.count <= 5 else d
        w = 1 / (2 * np.linalg.norm(U - S, axis=(1, 2)))
        assert step.lam == lam and np.allclose(step.weights, w / w.sum())
        for i in (0, 17, 33):
            row = best_row(S[:, i, offered[i]], w, d[i, offered[i]], lam)
            assert np.allclose(step.U.toarray()[i, offered[i]], row, atol=1e-5)
        assert np.allclose([step.U.sum(axis=1), *S.sum(axis=2)], 1) and step.U.min() >= 0
        assert step.count == connected_components(step.U, directed=False)[0]
        before, lam = step, lam * (2 if step.count < 5 else 0.5)
    assert max(step.count for step in rounds) > 5, "this run should overshoot, and halve lambda"


@pytest.mark.parametrize("seed", range(3))
def test_a_round_of_gbs_lowers_its_objective(seed):
    def objective(step, lam):
        U = step.U.toarray()
        return sum(np.linalg.norm(U - S) for S in step.S) + 2 * lam * spans(U, 3)[1]

    *rounds, _ = GBS(3, n_neighbors=6).steps(noise(seed, m=3))
    for before, after in pairwise(rounds):
        if before.count <= 3:
            assert objective(after, after.lam) <= objective(before, after.lam) + 1e-9


@pytest.mark.slow
@pytest.mark.parametrize(("method", "authors"), [(GBS, (0.881, 0.901)), (GMC, (0.882, 0.904))])
def test_reproduces_the_authors_on_the_digits(method, authors):
    views, classes = cl.datasets.digits()
    labels = method(10, scale="rows").fit_predict(views)
    ours = accuracy(classes, labels), cl.metrics.normalized_mutual_info_score(classes, labels)
    assert ours == pytest.approx(authors, abs=0.01)


@both
def test_two_blurred_views_do_what_one_cannot(method):
    views, classes = blurred_moons()
    assert accuracy(classes, method(2).fit_predict(views)) == 1
    assert accuracy(classes, method(2).fit_predict([views["view 2"]])) < 0.95


@both
def test_a_noise_view_gets_the_least_weight(method):
    views, classes = groups()
    model = method(3, drop_noise=False).fit([*views, *noise(0, 60, 1)])
    assert model.view_weights_.argmin() == 2 and accuracy(classes, model.labels_) == 1


@both
def test_shuffling_the_rows_changes_nothing(method):
    views, order = noise(5, 50), np.random.default_rng(0).permutation(50)
    shuffled = method(4).fit_predict([X[order] for X in views])
    assert accuracy(method(4).fit_predict(views)[order], shuffled) == 1


@pytest.mark.parametrize("graph", GRAPHS)
@pytest.mark.parametrize("similarity", SIMILARITIES)
def test_gbs_takes_every_graph_and_similarity(graph, similarity):
    views, classes = groups(apart=10)
    labels = GBS(3, graph=graph, similarity=similarity, max_iter=12).fit_predict(views)
    assert set(labels) == {0, 1, 2}
    if similarity != "binary" or "knn" in graph:  # the other two join nearly all pairs alike
        assert accuracy(classes, labels) == 1


@both
class TestExactlyCClusters:
    def test_too_many_components_are_pooled_by_nearness(self, method):
        x = np.repeat([0, 100, 130, 400], 8) + np.random.default_rng(0).normal(size=32)
        model = method(3, n_neighbors=4).fit([x, 2 * x])
        assert (model.outcome_, model.n_iter_) == ("pooled", 0)
        assert accuracy(np.repeat([0, 1, 1, 2], 8), model.labels_) == 1

    def test_too_few_are_cut(self, method):
        views, classes = groups(apart=4)
        model = method(3, n_neighbors=35, max_iter=1).fit(views)
        assert model.outcome_ == "cut" and accuracy(classes, model.labels_) > 0.95

    @pytest.mark.parametrize("seed", range(8))
    def test_few_values_and_many_copies(self, method, seed):
        rng = np.random.default_rng(seed)
        views = list(rng.integers(2, size=(2, 60, 2)))
        kinds = np.unique(np.hstack(views), axis=0, return_inverse=True)[1]
        c = int(rng.integers(2, kinds.max() + 2))
        labels = method(c, max_iter=6, drop_noise=False).fit_predict(views)
        assert set(labels) == set(range(c))
        assert len(set(zip(kinds, labels, strict=True))) == kinds.max() + 1, "copies were split"

    def test_every_copy_votes(self, method):
        """Rounded measurements fill a grid, and only the counts show where the clusters are."""
        rng, classes = np.random.default_rng(0), np.arange(500) % 2
        views = list(np.round(3 * classes + rng.normal(size=(2, 500))))
        assert accuracy(classes, method(2).fit_predict(views)) > 0.9

    def test_a_view_of_mostly_identical_rows_does_no_harm(self, method):
        views, classes = groups(90)
        views[1][:70] = 0
        assert accuracy(classes, method(3, drop_noise=False).fit_predict(views)) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_iter": 0}, "max_iter"),
        ({"n_neighbors": 0}, "n_neighbors"),
        ({"graph": "ring"}, "graph must be one of"),
        ({"similarity": "jaccard"}, "similarity must be one of"),
    ],
)
def test_bad_parameters_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        GBS(2, **options).steps(SIX)


@pytest.mark.parametrize("method", [GBS, GMC])
def test_a_constant_view_gets_no_weight(method):
    moons, moon = blurred_moons()
    views = moons | {"constant": np.ones((len(moon), 2))}
    with pytest.warns(UserWarning, match="'constant' is left out"):
        assert method(2).fit(views).view_weights_[-1] == 0
    assert accuracy(moon, method(2, drop_noise=False).fit_predict(views)) == 1


def test_lambda_stops_doubling_before_it_overflows():
    *_, last = GBS(5, max_iter=110).steps(noise(0, n=6))  # no object can be cut off alone
    assert (last.lam, last.outcome, last.count) == (2.0**100, "cut", 5)


def test_complete_graphs_past_the_limit_are_refused():
    with pytest.raises(ValueError, match='Use graph="knn"'):
        GBS(2, graph="complete").steps(noise(0, 5000))


@pytest.mark.parametrize(
    ("model", "views", "said"),
    [
        (GBS(2, scale=None), SIX, "λ = 1: 7 edges, 1 component. 3 went (red)."),
        (GMC(5, n_neighbors=4), noise(3), "came back"),
        (GMC(3, n_neighbors=35, max_iter=1), groups(apart=4)[0], "Cutting it spectrally"),
        (GBS(2, n_neighbors=4, scale=None), groups(apart=30)[0], "Joining the nearest"),
        (
            GMC(2, max_iter=2, drop_noise=False),
            [WORDS, SIX[0]],
            "has no words",
        ),
        (GBS(1), SIX[:1], "one cluster"),
    ],
)
@pytest.mark.parametrize("predict", [False, True])
def test_every_step_of_the_story(model, views, said, predict):
    player = cl.animate(model, views, controls={}, predict=predict)
    assert said in " ".join(draw_every_step(player, matplotlib=not predict))
    assert np.array_equal(player[-1].labels, model.fit_predict(views))


def right_answers(scene):
    verdicts, choices = scene.question.verdicts, scene.question.choices
    return [choices[place].name for (place,), verdict in verdicts.items() if verdict.right]


def test_the_questions_foretell_the_next_round():
    small = cl.animate(GBS(2, scale=None), SIX, names="ABCDEF", controls={}, predict=True)
    rounds = iter(list(GBS(2, scale=None).steps(SIX))[1:])
    asked = [scene for scene in small if scene.question]
    assert len(asked) == GBS(2, scale=None).fit(SIX).n_iter_
    for scene, after in zip(asked, rounds, strict=False):
        assert isinstance(scene.step, Tolls)
        i = "ABCDEF".index(scene.question.prompt.split("'s")[0][-1])
        offered = sorted(scene.step.j[scene.step.i == i])
        gone = ["ABCDEF"[j] for j in offered if after.U[i, j] == 0]
        assert sorted(right_answers(scene)) == (gone or ["None of them"])
    large = cl.animate(GBS(5, n_neighbors=4), noise(3), controls={}, predict=True)
    moves = [right_answers(scene)[0] for scene in large if scene.question]
    assert moves == ["Double λ"] * 4 + ["Halve λ", "Double λ", "Stop"]


@pytest.mark.parametrize(("model", "views"), [(GBS(2), SIX), (GMC(5, n_neighbors=4), noise(3))])
def test_beside_the_code_every_step_of_every_round_has_a_scene(model, views):
    kinds = (Embedding, Tolls, Round)
    player = cl.animate(model, views, controls={}, code=True)
    shown = [type(scene.step) for scene in player if isinstance(scene.step, kinds)]
    assert shown == [type(s) for s in model.steps(views, detailed=True) if isinstance(s, kinds)]
