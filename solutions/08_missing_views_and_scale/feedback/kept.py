"""Kept answers for assignment 8, and the feedback on each. Students never get this file."""

import numpy as np
from scipy.linalg import orth, subspace_angles

from clusterlib.course.checks import Kept

kept = Kept()
right, wrong, mistake = kept.right, kept.wrong, kept.mistake


def margins(costs):
    return costs.max(axis=-1, keepdims=True) - costs


kept.explain(
    "borrowed_row",
    why="A now has three links in view 3, though k is 2, and still no position.",
    hints={
        ...: "In each view, a weight is the margin below the third squared distance, over the sum "
        "of both margins. Then take the mean of the two rows."
    },
)


@kept.slips("borrowed_row")
def row_slips(squared):
    rows, of_mean = (
        margins(squared) / margins(squared).sum(axis=1)[:, None],
        margins(squared.sum(0)),
    )
    slips = {
        "That is the sum over the two views, not their mean.": rows.sum(axis=0),
        "Only two views have A, so divide by 2, not by 3.": rows.sum(axis=0) / 3,
        "That averages the distances. Average the weights instead.": of_mean / of_mean.sum(),
        "That is the weight in view 1 alone.": rows[0],
        "That is the weight in view 2 alone.": rows[1],
    }
    return {name: {why: row[j] for why, row in slips.items()} for j, name in enumerate("BCD")}


right("borrowed_row")([2 / 5, 7 / 20, 1 / 4])
wrong("borrowed_row", "not by 3")({"B": 0.27, "C": 0.23, "D": 0.17})
wrong("borrowed_row", "averages the distances")({"B": 0, "C": 0.56, "D": 0.44})
wrong("borrowed_row", "view 1 alone")({"B": 0.8, "C": 0.2, "D": 0})
wrong("borrowed_row", "sum of both margins")({"B": 0.5, "C": 0.3, "D": 0.2})

kept.explain(
    "workers",
    why="One more worker would save less time than it costs.",
    hints=lambda figures: {
        "best": "Tabulate the time for 1, 2, 3, ... workers. The serial part is not divided.",
        ("speed_up", 1 / figures["speed_up"]): "Divide the other way round: above 1 means faster.",
        "speed_up": "Divide the time without workers by the best time, overhead included.",
        "ceiling": "Which seconds are left, however many workers there are?",
    },
)
right("workers")({"ceiling": 6.0, "best": 5, "speed_up": 2})
wrong("workers", "overhead included")({"best": 5, "speed_up": 3, "ceiling": 6})


@right("fill_in")
def row_by_row(S):
    filled = S.copy()
    for v, i in np.argwhere(S.sum(axis=2) == 0):
        filled[v, i] = np.mean([row for row in S[:, i] if row.any()], axis=0)
    return filled


def filled_with(rows):
    return lambda S: np.where(S.any(axis=2, keepdims=True), S, rows(S))


mistake("fill_in", "You divide by all the views. Count only those that have the object.")(
    filled_with(lambda S: S.mean(axis=0))
)
mistake("fill_in", "You divide by all the other views, but some lack the object too.")(
    filled_with(lambda S: S.sum(axis=0) / (len(S) - 1))
)
mistake("fill_in", "That is the sum of the other rows, not their mean.")(
    filled_with(lambda S: S.sum(axis=0))
)
mistake("fill_in", "A row that a view has must stay as it is.")(
    lambda S: [row_by_row(S).mean(axis=0)] * len(S)
)
mistake("fill_in", 'A single 0 means "no link". Fill only rows of zeros.')(
    lambda S: np.where(S == 0, S.sum(0) / S.sum((0, 2))[:, None], S)
)

kept.explain(
    "good_neighbours",
    why=("The mean knows nothing about the object, so it does no better than chance."),
    hints={
        "mean": "Replace the lost rows by the mean, and search only among those that are not lost.",
        "borrowed": "Search among the digits that are not lost, and look the position up there.",
    },
)
right("good_neighbours")({"mean": 9, "borrowed": 94})
wrong("good_neighbours", "not lost")({"mean": 9, "borrowed": 100})
wrong("good_neighbours", "Replace the lost")({"mean": 79, "borrowed": 94})

right("swing")(([[0, 0.004], [0.004, 0]], [[0, -0.004], [-0.004, 0]]))
wrong("swing", "ask of the gap")(([[2, 0], [0, 1]], [[2, 0.01], [0.01, 1]]))
wrong("swing", "aim the nudge")(([[1.001, 0], [0, 1]], [[1.001, 0.01], [0.01, 1]]))
wrong("swing", "no direction leads")((np.eye(2), [[1, 0], [0, 1.01]]))
wrong("swing", "more than 0.01")(([[2, 0], [0, 1]], [[1, 0], [0, 2]]))
wrong("swing", "not symmetric")(([[1, 0.01], [0, 1]], [[1, 0], [0.01, 1]]))


def shares(blocks, parts):
    return np.array([X.T @ V for X, V in zip(blocks, parts, strict=True)])


right("times_kernel")(lambda Xs, Vs: [x @ shares(Xs, Vs).sum(axis=0) for X in Xs for x in X])
right("times_kernel")(lambda Xs, Vs: np.concatenate([X.dot(sum(shares(Xs, Vs))) for X in Xs]))
wrong("times_kernel", "cannot be joined")(
    lambda Xs, Vs: np.vstack(Xs) @ np.vstack(Xs).T @ np.vstack(Vs)
)
wrong("times_kernel", "cannot be joined")(lambda Xs, Vs: np.r_[*Xs] @ sum(shares(Xs, Vs)))
mistake("times_kernel", "X'V is the sum of the shares, not their mean.")(
    lambda Xs, Vs: np.vstack([X @ shares(Xs, Vs).mean(axis=0) for X in Xs])
)
mistake("times_kernel", "Every block gets only the last share.")(
    lambda Xs, Vs: np.vstack([X @ shares(Xs, Vs)[-1] for X in Xs])
)
mistake(
    "times_kernel", "Each block sees only its own share, so objects in different blocks never meet."
)(lambda Xs, Vs: np.vstack([X @ X.T @ V for X, V in zip(Xs, Vs, strict=True)]))


def updating(rule):
    return lambda X, W, V: rule(V, X @ X.T @ W, V @ W.T @ X @ X.T @ W)


right("update_memberships")(updating(lambda V, up, down: V * up / np.maximum(down, 1e-9)))
mistake("update_memberships", "That is the ratio alone. Multiply V by it.")(
    updating(lambda V, up, down: up / down)
)
mistake("update_memberships", "The ratio is upside down: KW pulls upwards.")(
    updating(lambda V, up, down: V * down / up)
)
mistake("update_memberships", "An empty document gets 0 / 0. Keep the denominator above 0.")(
    updating(lambda V, up, down: V * up / down)
)


def cosines(A, B):
    return np.linalg.svd(A.T @ B, compute_uv=False)


def angles(cosines):
    return np.degrees(np.arccos(np.minimum(cosines, 1)))


right("canonical_angles")(lambda A, B: sorted(angles(cosines(orth(B), orth(A)))))
mistake("canonical_angles", "First make the columns of length 1, and at right angles.")(
    lambda A, B: angles(cosines(A, B))
)
wrong("canonical_angles")(lambda A, B: np.arccos(cosines(A, B).clip(max=1)))
wrong("canonical_angles")(lambda A, B: angles(np.sum(A * B, axis=0)))
wrong("canonical_angles", "NaN")(lambda A, B: np.degrees(np.arccos(cosines(orth(A), orth(B)))))

mistake("canonical_angles", "Those are radians.")(
    lambda A, B: np.radians(angles(cosines(orth(A), orth(B))))
)
wrong("canonical_angles", "Those are radians.")(
    lambda A, B: np.arccos(cosines(np.linalg.qr(A).Q, np.linalg.qr(B).Q).clip(max=1))
)
mistake("canonical_angles", "Put the smallest angle first.")(
    lambda A, B: angles(cosines(orth(A), orth(B)))[::-1]
)
wrong("canonical_angles", "Write this part yourself")(
    lambda A, B: np.degrees(subspace_angles(A, B))[::-1]
)
