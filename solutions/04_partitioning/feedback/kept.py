"""Kept answers for assignment 4, and the feedback on each. Students never get this file."""

import numpy as np
from scipy.special import softmax

from clusterlib import pairwise_distances
from clusterlib.course.checks import Kept

kept = Kept()
right, wrong, mistake = kept.right, kept.wrong, kept.mistake


def sides(x, centres):
    return x[x < centres.mean()], x[x > centres.mean()]


def moved(x, centres):
    return np.array([side.mean() for side in sides(x, centres)])


kept.explain("by_hand", why="Each round lowers W, until no object changes sides.")


@kept.slips("by_hand")
def round_slips(x, start):
    first = moved(x, start)
    last, groups = moved(x, first), sides(x, first)
    early, W = (cost(x[:, None], x > centres.mean()) for centres in (start, last))
    gaps = np.concatenate([group - group.mean() for group in groups])
    squared = sum(((g - g[:, None]) ** 2).sum(axis=0).min() for g in groups)
    with_old = [np.r_[side, old].mean() for side, old in zip(sides(x, start), start, strict=True)]
    first_slips = {
        "Those are the starting centres. Assign, then move each to its cluster's mean.": set(start),
        "A centre is not an object: leave the old centre out of the mean.": set(with_old),
    }
    W_slips = {
        "That is the sum of the distances. Square each before you add.": abs(gaps).sum(),
        "That is the mean of the squares, not their sum.": W / 5,
        "That is W after the first round.": early,
    }
    return {
        "first": first_slips,
        "last": {"One round is not enough: assign again.": set(first)},
        "W": W_slips,
        "M": {"M does not square the distances.": squared},
    }


HAND = {"first": (10, 2), "last": np.array([12.5, 3]), "W": 41 / 2, "M": 9}
right("by_hand")(HAND)
wrong("by_hand", "One round is not enough")(HAND | {"last": [2, 10]})
wrong("by_hand", "old centre")(HAND | {"first": [1.67, 9]})
wrong("by_hand", "Square each")(HAND | {"W": 9})
wrong("by_hand", "does not square")(HAND | {"M": 33})


def offsets(X, labels, axis=0):
    return X - np.array([X[labels == j].mean(axis=axis) for j in labels]).reshape(len(X), -1)


def cost(X, labels):
    return np.linalg.norm(offsets(X, labels)) ** 2


right("sum_of_squares")(cost)
mistake("sum_of_squares", "Those are the distances: square each one before you add.")(
    lambda X, y: np.linalg.norm(offsets(X, y), axis=1).sum()
)
mistake("sum_of_squares", "That is the mean over the objects, not the sum.")(
    lambda X, y: cost(X, y) / len(X)
)
mistake("sum_of_squares", "You measure to the mean of all objects, not of each cluster.")(
    lambda X, y: X.var(axis=0).sum() * len(X)
)
mistake("sum_of_squares", "A centroid has one mean for each column: use axis=0.")(
    lambda X, y: np.sum(offsets(X, y, None) ** 2)
)
mistake(
    "sum_of_squares", "You miss clusters. Go through the numbers that occur: np.unique(labels)."
)(lambda X, y: sum(cost(X[y == j], y[y == j]) for j in range(len(set(y))) if j in y))


def squares(X, centres):
    return ((X[:, None] - centres) ** 2).sum(axis=2)


def shares(weights):
    return list(weights / weights.sum())


right("chances")(lambda X, C: shares(squares(X, C).min(axis=1)))
mistake("chances", "Square the distances.")(lambda X, C: shares(squares(X, C).min(axis=1) ** 0.5))
mistake("chances", "Divide the weights by their sum.")(lambda X, C: squares(X, C).min(axis=1))
mistake("chances", "You measure to the last centre. Take the nearest, whichever that is.")(
    lambda X, C: shares(squares(X, C)[:, -1])
)
wrong("chances")(lambda X, C: softmax(squares(X, C).min(axis=1)))


def afresh(measure):
    return lambda X, y, i, to: measure(X, np.where(np.arange(len(y)) == i, to, y)) - measure(X, y)


def hartigan(leaving, joining):
    def change(X, labels, i, target):
        old, new = X[labels == labels[i]], X[labels == target]
        a, b = squares(X[[i]], np.array([old.mean(axis=0), new.mean(axis=0)]))[0]
        return b * len(new) / (len(new) + joining) - a * len(old) / (len(old) + leaving)

    return change


right("change_in_cost")(afresh(cost))
mistake("change_in_cost", "That would be right if the centroids stood still, but both move.")(
    hartigan(0, 0)
)
mistake(
    "change_in_cost",
    "The old centroid moves too. Should leaving then save more than its square, or less?",
)(hartigan(1, -1))
mistake("change_in_cost", "The sign is wrong: a move that helps has a change below 0.")(
    lambda *move: -hartigan(-1, 1)(*move)
)

CORNERS = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])
right("trap")({"centres": [(0, 0), (1, 0)], "points": CORNERS * [1, 10]})
wrong("trap", "only 9 times")({"points": CORNERS * [1, 3], "centres": [(0, 0), (1, 0)]})
wrong("trap", "found the best")({"points": CORNERS * [1, 30], "centres": [(0, 0), (0, 30)]})
wrong("trap", "all be different")({"points": CORNERS * [0, 30], "centres": [(0, 0), (1, 0)]})

QUESTIONS = {
    "search": "Your groups are cheaper than the result. Did k-means find the lowest W?",
    "cost": "Would a perfect search ever return your groups, at this W?",
    "unknown": "What does W do when k grows, whatever the data?",
}
kept.explain(
    "to_blame",
    why="Restarts can mend a failed search. They cannot mend a cost that prefers other clusters.",
    hints=lambda causes: {case: QUESTIONS[cause] for case, cause in causes.items()},
)
right("to_blame")({"shops": "Unknown", "stars": "search", "rivers": "cost"})
wrong("to_blame", "when k grows")({"stars": "search", "rivers": "cost", "shops": "cost"})

WINES = {"raw k": 2, "raw ARI": 0.3694, "standardised k": 3, "standardised ARI": 0.8975}
kept.explain(
    "wine_study",
    why=(
        "The raw table has the higher silhouette, and by far the worse clusters. A silhouette can "
        "compare clusterings under one distance, but cannot tell you which distance to use."
    ),
    hints={
        ("raw k", 3): "There are three cultivars, but the silhouette does not know that.",
        ("standardised k", 2): "Did you measure the silhouette on the standardised table too?",
        ...: "Use silhouette_score, then adjusted_rand_score against cultivar.iloc[rows].",
    },
)
right("wine_study")(WINES)
wrong("wine_study", "standardised table too")(WINES | {"standardised k": 2})
wrong("wine_study", "adjusted_rand_score")(WINES | {"raw ARI": 0.66})
wrong("wine_study")(WINES | {"standardised ARI": 0.97})


def lower_median(members):
    return np.sort(members, axis=0)[(len(members) - 1) // 2]


def k_medians_with(middle=lower_median, power=1, rounds=99, empty=lambda centre: centre):
    def k_medians(X, centres):
        for _ in range(rounds):
            labels = (abs(X[:, None] - centres) ** power).sum(axis=2).argmin(axis=1)
            old = centres
            centres = [
                middle(X[labels == j]) if j in labels else empty(c) for j, c in enumerate(old)
            ]
            yield list(labels), centres
            if np.array_equal(old, centres):
                return

    return k_medians


right("k_medians")(k_medians_with())
mistake("k_medians", "You move each centre to the mean.")(
    k_medians_with(lambda members: members.mean(axis=0))
)
mistake("k_medians", "Each column has its own median: use axis=0.")(
    k_medians_with(lambda members: members[0] * 0 + np.median(members))
)
wrong("k_medians")(k_medians_with(power=2))
wrong("k_medians", "too early")(k_medians_with(rounds=1))
wrong("k_medians", "stay where it is")(k_medians_with(empty=np.zeros_like))
wrong("k_medians", "NaN")(k_medians_with(empty=lambda centre: centre * np.nan))
wrong("k_medians", "generator")(lambda X, C: list(k_medians_with()(X, C))[-1])

wrong("k_medians", "too early")(k_medians_with(rounds=10))
wrong("k_medians", "you go on")(
    lambda X, C: [*k_medians_with()(X, C), *[[*k_medians_with()(X, C)][-1]] * 2]
)


@mistake("k_medians", "An empty cluster has no median: its centre stays where it is.")
def median_of_nothing(X, centres):
    before = None
    while not np.array_equal(
        labels := pairwise_distances(X, centres, "manhattan").argmin(1), before
    ):
        centres = np.array([np.median(X[labels == j], axis=0) for j in range(len(centres))])
        before = labels
        yield labels, centres


@wrong("k_medians", "Yield a new one")
def reuses_its_centres(X, centres):
    reused = np.empty(centres.shape)
    for labels, new in k_medians_with()(X, centres):
        reused[:] = new
        yield labels, reused


@wrong("k_medians", "should stay where it is")
def sending_an_empty_centre_home(X, start):
    centres, before = start, None
    while not np.array_equal(labels := abs(X[:, None] - centres).sum(axis=2).argmin(1), before):
        medians = {j: np.median(X[labels == j], axis=0) for j in labels}
        centres, before = np.array([medians.get(j, home) for j, home in enumerate(start)]), labels
        yield labels, centres
