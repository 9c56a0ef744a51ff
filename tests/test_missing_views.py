"""PIC, against hand calculation, SciPy's canonical angles and a search over the simplex."""

from itertools import product

import numpy as np
import pytest
from scipy.linalg import orth, subspace_angles

import clusterlib as cl
from clusterlib.metrics import clustering_accuracy
from clusterlib.multiview import PIC
from clusterlib.multiview.missing_views import largest_angle
from clusterlib.viz.figures.missing_views import hinged_planes, stretched_circle, with_holes
from tests.drawing import draw_every_step

points = cl.datasets.named_points
SIX = [
    points({"A": (2, 1), "B": (1, 4), "C": (3, 4), "D": (6, 2), "E": (9, 4), "F": (8, 0)}),
    points({"A": (0, 3), "B": (2, 6), "D": (6, 2), "E": (7, 5), "F": (9, 1)}),
    points({"A": (2, 1), "B": (2, 7), "C": (3, 3), "D": (6, 3), "F": (8, 1)}),
]


def holed_blobs(share, n=90, seed=0, spread=6):
    rng, classes = np.random.default_rng(seed), np.arange(n) % 3
    views = {f"v{p}": spread * np.eye(3, p)[classes] + rng.normal(size=(n, p)) for p in (3, 4, 5)}
    return with_holes(views, share, seed), classes


def test_a_missing_row_is_the_mean_of_the_objects_other_rows():
    filling = next(PIC(2, n_neighbors=2, scale=None).steps(SIX))
    own, filled = ([S.toarray() for S in graphs] for graphs in (filling.own, filling.filled))
    assert not own[1][2].any()
    assert filled[1][2] == pytest.approx([(3 / 12 + 12 / 20) / 2, 9 / 24, 0, 8 / 40, 0, 0])
    assert np.array_equal(np.delete(filled[1], 2, axis=0), np.delete(own[1], 2, axis=0))


@pytest.mark.parametrize("seed", range(5))
def test_the_largest_angle_is_scipys(seed):
    A, B = map(orth, np.random.default_rng(seed).normal(size=(2, 8, 3)))
    assert largest_angle(A, B) == pytest.approx(subspace_angles(A, B).max())
    assert largest_angle(A, -A[:, ::-1]) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_no_weights_on_a_grid_leave_a_smaller_residual(seed):
    views, _ = holed_blobs(0.2, 40, seed, spread=2)
    filling, result, _ = PIC(3, beta=0, drop_noise=False).steps(views)
    W = np.array([(S + S.T).toarray() for S in filling.filled])
    N = W / np.sqrt(W.sum(axis=1)[:, None] * W.sum(axis=2)[..., None])
    E, U = (part[..., -3:] for part in np.linalg.eigh(N))

    def residual(a):
        return np.sum((np.tensordot(a, N, 1) @ U - U * E[:, None]) ** 2)

    grid = [(i / 20, j / 20, 1 - (i + j) / 20) for i, j in product(range(21), repeat=2)]
    assert residual(result.weights) <= min(residual(a) for a in grid if a[2] >= 0)
    assert result.M.toarray() == pytest.approx(np.tensordot(result.weights, N, 1))
    assert result.angles[0, 1] == pytest.approx(subspace_angles(U[0], U[1]).max())


def test_a_large_beta_evens_out_the_weights():
    views, _ = holed_blobs(0.2, spread=2)
    assert PIC(3, beta=1e6).fit(views).view_weights_ == pytest.approx([1 / 3] * 3, abs=1e-4)


@pytest.mark.parametrize("share", [0, 0.2, 0.45])
def test_clusters_survive_holes_in_any_order_of_rows(share):
    views, classes = holed_blobs(share)
    order = np.random.default_rng(1).permutation(90)
    shuffled = PIC(3).fit_predict([X[order] for X in views.values()])
    assert clustering_accuracy(classes[order], shuffled) == 1


def test_digits_survive_losing_a_third_of_their_rows():
    views, classes = cl.datasets.digits()
    views = with_holes({name: views[name][:500] for name in ("pixels", "fourier", "profiles")}, 0.3)
    assert clustering_accuracy(classes[:500], PIC(10).fit_predict(views)) > 0.75


def test_copies_of_an_object_share_its_neighbours_and_its_label():
    views, classes = holed_blobs(0.2)
    rows = np.r_[np.arange(90), [7] * 60, [8] * 40]
    copied = [X[rows] for X in views.values()]
    for S in next(PIC(3).steps(copied)).filled:
        assert np.array_equal(S.toarray(), S.toarray()[rows]) and not S[:, 90:].nnz
    assert clustering_accuracy(classes[rows], PIC(3).fit_predict(copied)) == 1


@pytest.mark.parametrize("c", [1, 2, 5, 12])
def test_views_that_share_no_object_need_a_third_to_link_them(c):
    left, right, link = np.random.default_rng(0).normal(size=(3, 12, 2))
    left[:6] = right[6:] = link[:5] = link[7:] = np.nan
    with pytest.raises(ValueError, match="No object links 'view 1' to 'view 2'"):
        PIC(c).fit([left, right])
    assert len(set(PIC(c).fit_predict([left, right, link]))) == c


def test_the_story_asks_for_the_strongest_borrowed_link():
    player = cl.animate(PIC(2, n_neighbors=2, scale=None), SIX, predict=True)
    assert "strongest link is A" in draw_every_step(player)[2]
    question = player[1].question
    marks = {question.choices[at].name: v.right for (at,), v in question.verdicts.items()}
    assert marks == {"A": True, "B": False, "D": False, "E": False, "F": False}


@pytest.mark.parametrize("share", [0, 0.3])
def test_every_step_of_a_larger_story_draws(share):
    views, _ = holed_blobs(share, 40)
    player = cl.animate(PIC(3), views, predict=True)
    captions = draw_every_step(player, matplotlib=False)
    assert sum("must be borrowed" in caption for caption in captions) == (3 if share else 0)
    assert np.array_equal(player[-1].labels, PIC(3).fit_predict(views))
    draw_every_step(cl.animate([PIC(3), PIC(2)], views), matplotlib=False)


def test_the_ellipse_has_the_stretches_worked_out_by_hand():
    captions = draw_every_step(stretched_circle(np.array([[-1, -3], [3, 1]])), matplotlib=False)
    assert [caption.split()[-2] for caption in captions[1:5]] == ["3.16", "4", "3.16", "2"]
    assert "4 and 2" in captions[-1]


def test_spinning_a_basis_leaves_the_angles_alone():
    captions = draw_every_step(hinged_planes(), matplotlib=False)
    assert [caption.split()[-1] for caption in captions] == [
        f"{a}°." for a in (0, 0, 0, 30, 60, 90)
    ]
