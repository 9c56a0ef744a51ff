"""Kept answers for assignment 7, and the feedback on each. Students never get this file."""

import numpy as np
from scipy.optimize import brentq

from clusterlib.course.checks import Kept
from clusterlib.multiview.simplex import onto_simplex

kept = Kept()
right, wrong, mistake = kept.right, kept.wrong, kept.mistake


def margins(costs, k):
    return (np.sort(costs)[k] - costs).clip(min=0)


kept.explain(
    "shares",
    why="The first object left out gets nothing, but it sets everyone else's margin.",
    hints={...: "A share is a margin to the first object left out, over the sum of the margins."},
)


@kept.slips("shares")
def share_slips(around):
    e = np.sum(around**2, axis=1)
    slips = {
        "That comes from the distances. The costs are their squares.": margins(np.sqrt(e), 3),
        "That measures the margins from the last object kept, not the first left out.": margins(
            e, 2
        ),
        "That is its share among four neighbours, but k is 3.": margins(e, 4),
        "That grows with the cost, but near objects should get more.": e * (margins(e, 3) > 0),
    }
    return {
        name: {why: other[j] / other.sum() for why, other in slips.items() if other[j]}
        for j, name in enumerate("ABCDE")
    }


right("shares")([0.125, 1 / 2, 0, 3 / 8, 0])
wrong("shares", "their squares")([0.103, 0.539, 0, 0.358, 0])
wrong("shares", "last object kept")({"A": 0, "B": 0.6, "C": 0, "D": 0.4, "E": 0})
wrong("shares", "grows with the cost")([8 / 14, 2 / 14, 0, 4 / 14, 0])
wrong("shares", "sum of the margins")([2, 8, 0, 6, 0])

kept.explain(
    "next_move",
    why="Each exact zero is a component. A tiny eigenvalue is a thin bridge, but still a bridge.",
    hints={
        ...: "Count the exact zeros. A higher toll removes more edges, and makes more components."
    },
)
right("next_move")({"third": "Stop", "second": "double", "first": "halve"})
wrong("next_move", "exact zeros")({"first": "halve", "second": "stop", "third": "stop"})
wrong("next_move", "exact zeros")({"first": "stop", "second": "double", "third": "stop"})


@right("project")
def by_root_finding(y):
    level = brentq(lambda level: (y - level).clip(min=0).sum() - 1, y.min() - 2, y.max())
    return list((y - level).clip(min=0))


mistake("project", "You rescale y. The projection subtracts one level from every entry.")(
    lambda y: y.clip(min=0) / y.clip(min=0).sum()
)
mistake("project", "An entry below the level must become 0, not negative.")(
    lambda y: y - (y.sum() - 1) / len(y)
)
mistake("project", "Entries that are clipped to 0 must not count towards the level.")(
    lambda y: (y - (y.sum() - 1) / len(y)).clip(min=0)
)
mistake("project", "These are the right numbers, but sorted. Keep y's order.")(
    lambda y: sorted(by_root_finding(y), reverse=True)
)


def graph_with(first_out, power=2, itself=np.inf):
    def neighbour_shares(X, k):
        e = np.linalg.norm(X[:, None] - X, axis=2) ** power + np.diag([itself] * len(X))
        margins = (np.sort(e)[:, [k + first_out]] - e).clip(min=0)
        return margins / margins.sum(axis=1, keepdims=True)

    return neighbour_shares


right("neighbour_shares")(graph_with(0))
mistake("neighbour_shares", "Each object gives a share to itself. Who is its nearest object?")(
    graph_with(0, itself=0)
)
mistake(
    "neighbour_shares", "Measure the margins from the first object left out, not the last kept."
)(graph_with(-1))
mistake("neighbour_shares", "The costs are the squared distances.")(graph_with(0, power=1))
wrong("neighbour_shares")(lambda X, k: graph_with(0, itself=0)(X, k) * (1 - np.eye(5)))


def row_with(toll, finish=onto_simplex):
    return lambda rows, w, d, lam: finish(np.average(rows, 0, w) - toll(lam * d, sum(w)))


right("unified_row")(row_with(lambda price, total: price / total / 2, by_root_finding))
mistake("unified_row", "The sum of the weights divides the toll too.")(
    row_with(lambda price, total: price / 2)
)
mistake("unified_row", "Completing the square halves the toll.")(
    row_with(lambda price, total: price / total)
)
mistake("unified_row", "The toll has the wrong sign: a long edge should lose weight.")(
    row_with(lambda price, total: -price / total / 2)
)
mistake("unified_row", "The row must still be projected onto the simplex.")(
    row_with(lambda price, total: price / total / 2, np.array)
)
wrong("unified_row")(lambda rows, w, d, lam: onto_simplex(rows.mean(0) - lam * d))


def scaled(s):
    with np.errstate(invalid="ignore"):
        return s / s.sum()


right("entropy_shares")(lambda e, beta: [1 / np.exp((own - e) / beta).sum() for own in e])
mistake(
    "entropy_shares",
    "With large costs you get 0 / 0. Taking the same amount off every cost "
    "changes no share. Which amount would help?",
)(lambda e, beta: scaled(np.exp(-e / beta)))
wrong("entropy_shares")(lambda e, beta: scaled(np.exp(-e / beta / 2)))
wrong("entropy_shares")(lambda e, beta: scaled(np.exp(e / beta)))
mistake("entropy_shares", "The shares must add up to 1.")(
    lambda e, beta: np.exp((e.min() - e) / beta)
)

right("strays")(np.random.default_rng(0).normal((-80, -50), 0.1, (3, 2)))
wrong("strays", "15 neighbours")(np.random.default_rng(0).normal((3, 1.5), 0.08, (4, 2)))
wrong("strays", "15 neighbours")([(3, 1.5)])
wrong("strays", "count as one")([(3, 1.5)] * 4)
wrong("strays", "at most 4")([(9, i / 100) for i in range(12)])

kept.explain(
    "rescue",
    why=("The weights rank the views rightly, but are too mild to silence the bad ones."),
    hints={
        ("six views", 0.53): "Give it in per cent.",
        ("six views", 1): "Give it in per cent.",
        ("six views", 53.33): "Round it to a whole number.",
        ("three views", 1): "Give it in per cent.",
        "three views": "Did you keep the heaviest three? np.argsort puts the smallest first.",
        ...: "Leave every parameter but the number of clusters at its default.",
    },
)
right("rescue")({"three views": 100.0, "six views": np.int64(53)})
wrong("rescue", "per cent")({"six views": 0.53, "three views": 1})
wrong("rescue", "smallest first")({"six views": 53, "three views": 51})

wrong("entropy_shares")(lambda e, beta: scaled(np.exp((e.mean() - e) / beta)))
