"""Kept answers for assignment 6, and the feedback on each. Students never get this file."""

import numpy as np

from clusterlib.course.checks import Kept

kept = Kept()
right, wrong, mistake = kept.right, kept.wrong, kept.mistake

RULES = {"thumbnail": "Independent", "disease": "likeliest", "birds": "applies"}
kept.explain(
    "bound",
    why=("A rule need not be good. It must err on its own, and favour the truth in every class."),
    hints={
        "thumbnail": "If one rule is wrong on a photograph, what do you expect of the other?",
        "disease": "Take one class at a time. What does an ill patient most often hear?",
        ("birds", "likeliest"): "Likeliest does not mean over half. Which one answer comes most?",
        ...: "Go through the two conditions, one class at a time.",
    },
)
right("bound")(RULES)
wrong("bound", "over half")(RULES | {"birds": "likeliest"})
wrong("bound", "ill patient")(RULES | {"disease": "applies"})

kept.explain(
    "fused_edges",
    why="An edge is strong only if both ends choose it in both views.",
    hints={...: "In each view, which ends choose it?"},
)


@kept.slips("fused_edges")
def edge_slips(views):
    chosen, slips = abs(views[:, :, None] - views[:, None]).argsort().argsort() <= 2, {}
    for name, (i, j) in {"AB": (0, 1), "CD": (2, 3), "BD": (1, 3)}.items():
        ends = chosen[:, [i, j], [j, i]]
        slips[name] = {
            "That is the sum of the two graphs, not their mean.": ends.sum() / 2,
            "An edge that only one end chooses gets half a point, not one.": ends.max(1).mean(),
            "An edge that only one end chooses still gets half a point.": ends.min(1).mean(),
        }
    return slips


right("fused_edges")([1 / 2, 3 / 4, 1 / 4])
wrong("fused_edges", "not their mean")({"AB": 1, "CD": 1.5, "BD": 0.5})
wrong("fused_edges", "half a point, not one")({"AB": 0.5, "CD": 1, "BD": 0.5})
wrong("fused_edges", "still gets half")({"AB": 0.5, "CD": 0.5, "BD": 0})


def advice(embeddings, v):
    others = np.hstack([F for u, F in enumerate(embeddings) if u != v])
    return others @ others.T


def evened(M):
    return (M + M.T) / 2


right("take_advice")(lambda W, U, v: evened(advice(U, v) @ W).clip(min=0))
mistake("take_advice", "View v advises itself: leave its own embedding out of P.")(
    lambda W, U, v: evened(advice(U, -1) @ W).clip(min=0)
)
mistake("take_advice", "Negative entries must become 0.")(lambda W, U, v: evened(advice(U, v) @ W))
mistake("take_advice", "That is PW alone. Average it with WP.")(
    lambda W, U, v: (advice(U, v) @ W).clip(min=0)
)
mistake("take_advice", "PW is a matrix product: write @, not *.")(
    lambda W, U, v: (advice(U, v) * W).clip(min=0)
)


def centred(K):
    J = np.eye(len(K)) - 1 / len(K)
    return J @ K @ J


def unit_trace(K):
    return K / np.trace(K)


right("prepare_kernel")(lambda K: unit_trace(centred(K)))
mistake("prepare_kernel", "Only the column means are taken off.")(
    lambda K: unit_trace(K - K.mean(axis=0))
)
mistake(
    "prepare_kernel", "The two means each take the mean of all entries away once, so add it back."
)(lambda K: unit_trace(centred(K) - K.mean()))
mistake("prepare_kernel", "Centre first, then scale.")(lambda K: centred(unit_trace(K)))


@right("self_representation")
def from_inner_products(X, ridge):
    return X @ X.T @ np.linalg.inv(X @ X.T + ridge * np.eye(len(X)))


mistake("self_representation", "That is Z for a ridge of 1: multiply the identity by `ridge`.")(
    lambda X, ridge: from_inner_products(X, 1)
)
mistake("self_representation", "That is Z without the ridge, which never shrinks a recipe.")(
    lambda X, ridge: X @ np.linalg.pinv(X)
)
mistake("self_representation", "You add the ridge to every entry. It goes on the diagonal only.")(
    lambda X, ridge: X @ np.linalg.inv(X.T @ X + ridge) @ X.T
)
mistake("self_representation", "That rebuilds the columns. The objects are the rows.")(
    lambda X, ridge: from_inner_products(X.T, ridge)
)

kept.explain(
    "counts",
    why=(
        "The bound fails for Karhunen-Loeve: those are principal components of the pixels, so "
        "the two rules share their mistakes and disagree less often than they err."
    ),
    hints={
        ("error", 0): "Each digit is at distance 0 from itself: leave the diagonal out.",
        "error": "Count the digits whose guessed class is wrong.",
        ...: "Compare this rule's guesses with those of the pixels rule, not with the truth.",
    },
)
right("counts")({"error": np.int64(26), "karhunen_loeve": 17, "fourier": 104})
wrong("counts", "diagonal out")({"error": 0, "karhunen_loeve": 0, "fourier": 0})
wrong("counts", "not with the truth")({"error": 26, "karhunen_loeve": 34, "fourier": 88})

ROW, NOISE = np.arange(60), np.random.default_rng(0).normal(size=(60, 2))
right("misleading_views")(
    (np.repeat([0, 20, 90, 110], 15) + NOISE[:, 0], ROW % 30 // 15 * 20 + NOISE[:, 1])
)
wrong("misleading_views", "leave a second cut free")([ROW // 30 * 9 + NOISE[:, 0], NOISE[:, 1]])
wrong("misleading_views", "separate the classes better")([NOISE, NOISE])
wrong("misleading_views", "All objects are alike")([0 * ROW, NOISE])
wrong("misleading_views", "60 ×")([NOISE[:30], NOISE[:30]])


def pair_by_pair(share):
    return lambda labels: [[share(a, b) for b in labels.T] for a in labels.T]


def votes(a, b):
    return (a == b)[(a >= 0) & (b >= 0)]


right("late_fusion")(pair_by_pair(lambda a, b: votes(a, b).sum() / (votes(a, b).size or 1)))
mistake("late_fusion", "That is the number of votes, not their share.")(
    pair_by_pair(lambda a, b: votes(a, b).sum())
)
mistake("late_fusion", "A view that lacks one of the two objects has no vote.")(
    pair_by_pair(lambda a, b: np.mean(a == b))
)
mistake("late_fusion", "You divide by all the views. Count only those that have both objects.")(
    pair_by_pair(lambda a, b: votes(a, b).sum() / len(a))
)
mistake("late_fusion", "If no view has both objects, the entry is 0, not 0 / 0.")(
    pair_by_pair(lambda a, b: votes(a, b).sum() / np.int64(votes(a, b).size))
)

mistake(
    "prepare_kernel",
    "That is not symmetric. Which way does NumPy line up a flat vector with a matrix?",
)(lambda K: unit_trace(K - 2 * K.mean(axis=0) + K.mean()))
mistake("take_advice", "Add up the other views' advice; do not average it.")(
    lambda W, U, v: evened(advice(U, v) @ W).clip(min=0) / (len(U) - 1)
)


@wrong("take_advice")
def leaving_out_views_that_agree(W, embeddings, v):
    P = sum((F @ F.T for F in embeddings if np.any(embeddings[v] != F)), 0 * W)
    return np.maximum(0, P @ W + W @ P) / 2
