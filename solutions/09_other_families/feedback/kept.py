"""Kept answers for assignment 9, and the feedback on each. Students never get this file."""

from math import comb

import numpy as np
from scipy.special import softmax
from scipy.stats import norm

from clusterlib.course.checks import Kept

kept = Kept()
right, wrong, mistake = kept.right, kept.wrong, kept.mistake

JOBS = {"fish": "Mixture", "photos": "constrained", "quakes": "DBSCAN", "dialects": "hierarchical"}
SPELLING = "Answer with one of the four words that the task lists."
kept.explain(
    "which_method",
    why=("Start from what you need: a probability, known pairs, noise, or groups within groups."),
    hints={
        "fish": "The question asks for a probability. Which method gives one?",
        "photos": "You know something about certain pairs. Which method can use that?",
        "quakes": "The clusters are long and curved, and some objects belong to none.",
        "dialects": "You have only distances, and want groups within groups.",
        ("fish", "gmm"): SPELLING,
        ("fish", "gaussianmixture"): SPELLING,
        ("photos", "constrainedkmeans"): SPELLING,
        ("dialects", "agglomerative"): SPELLING,
    },
)
right("which_method")(JOBS)
wrong("which_method", "four words")(JOBS | {"fish": "GMM"})
wrong("which_method", "belong to none")(JOBS | {"quakes": "mixture"})

CORE = "Count what lies within 2. A core object counts itself, and those that are exactly 2 away."
NOISE = "Noise is neither core nor within 2 of a core object."
kept.explain(
    "by_hand",
    why="Asking for one more neighbour turns core objects into border or noise.",
    hints={"core with 4": CORE, "noise with 4": NOISE, "core with 3": CORE, "noise with 3": NOISE},
)


@kept.slips("by_hand")
def noise_slips(x):
    near, letters, slips = abs(x - x[:, None]) <= 2, np.array(list("ABCDEFGHI")), {}
    for needed in (4, 3):
        core = near.sum(axis=1) >= needed
        reached = near[core].any(axis=0)
        slips[f"noise with {needed}"] = {
            "A border object is not core, but it is not noise either.": set(letters[~core]),
            "Being near a border object does not help.": set(letters[~near[reached].any(axis=0)]),
        }
    return slips


right("by_hand")((["F"], "a, b, c, d, i", set("HGFEDCB"), "I"))
wrong("by_hand", "counts itself")(("", "ABCDEFGHI", "F", "ABCDI"))
wrong("by_hand", "near a border object")(("F", "ABCI", "BCDEFGH", "I"))
wrong("by_hand", "not noise either")(("F", "ABCDI", "BCDEFGH", "AI"))


def dbscan_with(within=np.less_equal, own=0, only_core=True, border=True, hops=40):
    """Spreads the highest row number, so a border object may side with another cluster."""

    def dbscan(D, eps, min_samples):
        near = within(D, eps)
        core = near.sum(axis=1) - own >= min_samples
        labels = np.where(core, np.arange(len(D)), -1)
        for _ in range(hops):
            labels = np.where(near & (core | (not only_core)), labels, -1).max(axis=1)
        others = np.where(near & (core | (not only_core)), labels, -1).max(axis=1)
        return np.where(core, labels, others if border else -1)

    return dbscan


right("dbscan")(dbscan_with())
wrong("dbscan", "noise")(dbscan_with(only_core=False))
wrong("dbscan")(dbscan_with(within=np.less))
wrong("dbscan", "counting itself")(dbscan_with(own=1))
wrong("dbscan", "is border")(dbscan_with(border=False))
wrong("dbscan", "You separate")(dbscan_with(hops=1))


@right("memberships")
def row_by_row(x, weights, means, sigmas):
    logs = [np.log(weights) - np.log(sigmas) - (v - means) ** 2 / (2 * sigmas**2) for v in x]
    return [np.exp(row - np.logaddexp.reduce(row)) for row in logs]


def joint(x, weights, means, sigmas):
    return weights / sigmas * np.exp(-(((x[:, None] - means) / sigmas) ** 2) / 2)


@mistake(
    "memberships",
    "Far from every mean each density rounds to 0. Work with logarithms, "
    "and take off the largest of each row before exp.",
)
def without_logarithms(*arguments):
    with np.errstate(invalid="ignore"):
        return joint(*arguments) / joint(*arguments).sum(axis=1, keepdims=True)


wrong("memberships")(lambda *a: joint(*a) / joint(*a).sum(axis=0))
mistake("memberships", "The weights are missing.")(lambda x, w, m, s: row_by_row(x, w**0, m, s))
mistake("memberships", "The factor 1 / σ is missing: a wider bell is lower.")(
    lambda x, w, m, s: row_by_row(x, w * s, m, s)
)
mistake("memberships", "You treat σ as the variance, which is σ².")(
    lambda x, w, m, s: row_by_row(x, w, m, s**0.5)
)


def within_hops(hops):
    def contradictions(n, must, cannot):
        linked = np.eye(n, dtype=bool)
        for i, j in must:
            linked[i, j] = linked[j, i] = True
        reach = np.linalg.matrix_power(linked, hops)
        return {(j, i) for i, j in cannot if reach[i, j]}

    return contradictions


@mistake(
    "contradictions",
    "A link joins the whole groups of its two objects, not just one object to a group.",
)
def moves_one_object(n, must, cannot):
    group = list(range(n))
    for i, j in must:
        group[j] = group[i]
    return [(i, j) for i, j in cannot if group[i] == group[j]]


right("contradictions")(within_hops(64))
mistake("contradictions", "You look only at direct links. A chain of them counts too.")(
    within_hops(1)
)
wrong("contradictions", "You miss")(within_hops(2))
wrong("contradictions", "no contradiction")(lambda n, must, cannot: cannot)

kept.explain(
    "flowers",
    why=("Two species touch, so BIC merges them. Given k, ellipses fit them better than balls do."),
    hints={
        ("k", 1): "That has the highest BIC, and lower is better.",
        ("k", 3): "That is the number of species. What does the BIC say?",
        ("k", 4): "More Gaussians fit better, but BIC also charges for parameters.",
        "k": "Fit a model for each k, and compare their bic on your sample.",
        ...: "In each column of cl.metrics.contingency_table, count all but the largest entry.",
    },
)
right("flowers")({"k": np.int64(2), "misplaced": 5.0, "by k-means": 16})
wrong("flowers", "number of species")({"k": 3, "misplaced": 5, "by k-means": 16})

right("three_groups")(np.array([[-9, -6, -3], [1, 1, 1], [1.5, 1.6, 1.7]]))
wrong("three_groups", "eps = 1 finds all three")([[0, 1, 2], [5, 6, 7], [10, 11, 12]])
wrong("three_groups", "No eps finds group 2")([[0, 1, 2], [5, 6, 7], [12, 30, 50]])
wrong("three_groups", "No eps finds group 0")([[1, 1, 1]] * 3)
wrong("three_groups", "3 to 20")([[0], [1], [5, 9]])


def chance(h, m, theta):
    return comb(m, h) * theta**h * (1 - theta) ** (m - h)


def coins_with(f=chance, share=lambda row: row / row.sum()):
    def coin_round(heads, m, weights, thetas):
        r = np.array([share(weights * f(h, m, thetas)) for h in heads])
        new = [np.average(heads / m, weights=column) for column in r.T]
        return {"weights": r.mean(axis=0), "thetas": new}

    return coin_round


right("coin_round")(coins_with())
mistake("coin_round", "You give each coin wholly to one kind. EM shares it out.")(
    coins_with(share=lambda row: 1.0 * (row == row.max()))
)
mistake("coin_round", "Tails count too: the factor with 1 - θ is missing.")(
    coins_with(lambda h, m, theta: theta**h)
)
mistake("coin_round", "Bayes' rule multiplies each density by the old weight.")(
    lambda h, m, w, t: coins_with()(h, m, w**0, t)
)

wrong("memberships")(lambda *a: joint(*a) / (joint(*a).sum(axis=1, keepdims=True) + 1e-300))
wrong("contradictions", "You miss")(within_hops(10))


@right("memberships")
def with_scipys_density(x, weights, means, sigmas):
    return softmax(np.log(weights) + norm.logpdf(x[:, None], means, sigmas), axis=1)


@mistake("coin_round", "That is the mean number of heads. θ is their share of the m tosses.")
def counting_heads(heads, m, weights, thetas):
    weights, thetas = coins_with()(heads, m, weights, thetas).values()
    return weights, m * np.array(thetas)
