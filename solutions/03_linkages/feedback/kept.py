"""Kept answers for assignment 3, and the feedback on each. Students never get this file."""

from itertools import combinations

import numpy as np

import clusterlib as cl
from clusterlib.course.checks import Kept
from clusterlib.course.practice.following import EXPLANATIONS

kept = Kept()
right, wrong, mistake = kept.right, kept.wrong, kept.mistake

kept.explain("between", why="Average linkage always lies between single and complete.")


@kept.slips("between")
def linkage_slips(A, B):
    gaps, x = B - A[:, None], np.r_[A, B]
    after, before = (
        cl.metrics.within_cluster_sum_of_squares(x, labels) for labels in ([0] * 5, [0, 0, 1, 1, 1])
    )
    classic = {"single": gaps.min(), "complete": gaps.max(), "average": gaps.mean()}
    slips = {EXPLANATIONS[name]: value for name, value in classic.items()} | {
        "That is halfway between the closest and the farthest pair, but every pair counts.": (
            (gaps.min() + gaps.max()) / 2
        ),
        "Divide by the number of pairs, not of objects.": gaps.sum() / 5,
    }
    cost = after - before
    ward_slips = {
        "That is the height in the dendrogram. The task asks for the cost.": (2 * cost) ** 0.5,
        "That is the squared distance between the means: the sizes are missing.": cost / 1.2,
        "The distance between the means must be squared.": (cost * 1.2) ** 0.5,
        "That is the sum of squares after the merge. The cost is only the rise.": after,
    }
    return dict.fromkeys(classic, slips) | {"ward": ward_slips}


right("between")([5, 12, 48 / 6, 384 / 5])
wrong("between", "sizes are missing")([5, 12, 8, 64])
wrong("between", "must be squared")([5, 12, 8, 9.6])
wrong("between", "only the rise")([5, 12, 8, 92.8])
wrong("between", "asks for the cost")([5, 12, 8, 12.39])
wrong("between", "every pair counts")([5, 12, 8.5, 76.8])
wrong("between", "number of pairs")([5, 12, 9.6, 76.8])
wrong("between", "farthest pair")([12, 5, 8, 76.8])

CHAIN = ["DB", "DBA", "DBAC", "DBACE"]
right("by_hand")((CHAIN, (2, 4, 8, 23 / 2)))
wrong("by_hand", "average the two distances without the cluster sizes")((CHAIN, [2, 4, 8.5, 11]))
wrong("by_hand", "single linkage")((CHAIN, [2, 3, 7, 10]))
wrong("by_hand", "(8 against 10)")((["BD", "ABD", "CE", "ABCDE"], [2, 4, 10, 10]))

CHOICES = {"depots": "Complete", "fire": "single", "upside down": "centroid", "spread": "Ward"}
kept.explain(
    "which_linkage",
    why=("Chaining is no fault when, as for the fire, a chain is what you are looking for."),
    hints={
        "depots": "The promise is about every pair in a cluster. Which pair is the worst case?",
        "fire": "How many close pairs does a fire need, to pass from one street to the next?",
        "upside down": "When can a merged cluster be nearer to a third than both its parts were?",
        ("spread", "centroid"): "Close means are not enough: merging large clusters adds more.",
        ("spread", "ward's"): "Write one of the four names exactly as it is given.",
        ("upside down", "median"): "That one can invert too, but choose among the four names.",
        "spread": "Which linkage is defined by the sum of squares?",
    },
)
right("which_linkage")(CHOICES)
wrong("which_linkage", "exactly")(CHOICES | {"spread": "Ward's"})
wrong("which_linkage", "worst case")(CHOICES | {"depots": "single"})
wrong("which_linkage", "large clusters")(CHOICES | {"spread": "centroid"})

right("average_update")(lambda a, b, n_a, n_b: list(np.average([a, b], 0, [n_a, n_b])))
mistake("average_update", "That averages the two distances without the cluster sizes.")(
    lambda a, b, n_a, n_b: (a + b) / 2
)
mistake("average_update", "The sizes are swapped: the larger cluster must count more.")(
    lambda a, b, n_a, n_b: (n_b * a + n_a * b) / (n_a + n_b)
)
mistake("average_update", "That is the sum of the distances, not their mean.")(
    lambda a, b, n_a, n_b: n_a * a + n_b * b
)
mistake("average_update", "You divide by 2, but how many distances are there?")(
    lambda a, b, n_a, n_b: (n_a * a + n_b * b) / 2
)
mistake("average_update", "Only the last term is divided. Are brackets missing?")(
    lambda a, b, n_a, n_b: n_a * a + n_b * b / (n_a + n_b)
)


def merging_with(choose=min, measure=max, report=max):
    def complete_linkage(D):
        clusters, merges = {frozenset([i]) for i in range(len(D))}, []
        while len(clusters) > 1:
            pairs = {(A, B): [D[i, j] for i in A for j in B] for A, B in combinations(clusters, 2)}
            A, B = choose(pairs, key=lambda pair: measure(pairs[pair]))
            clusters = clusters - {A, B} | {A | B}
            merges.append((A | B, report(pairs[A, B])))
        return merges

    return complete_linkage


right("complete_linkage")(merging_with())
wrong("complete_linkage", "are closer")(merging_with(measure=min))
wrong("complete_linkage", "Step 1: you merged")(merging_with(choose=max))
wrong("complete_linkage", "single linkage")(merging_with(report=min))

right("bridge")(np.array([(7.2, 1.2), (3.8, 0.9), (5.5, 1.3)]))
wrong("bridge", "across is 3.5")([(5.5, 1)])
wrong("bridge", "across is 2,")([(4, 1), (6, 1), (8, 1)])
wrong("bridge", "at most three")([(5, 100)])

kept.explain(
    "wine_sizes",
    why=("Tiny clusters of outliers hid the three groups. Always look at the sizes."),
    hints={
        ("k", 3): "Take the tree with a giant cluster, and cut it lower.",
        "k": "Print np.bincount(labels) for k = 4, 5, 6, ... and stop at the first k that will do.",
        ...: "Cluster only Z.iloc[rows], and pass linkage=. np.bincount(labels) gives the sizes.",
    },
)
right("wine_sizes")({"k": 8.0, "complete": np.int64(69), "average": 174})
wrong("wine_sizes", "only Z.iloc[rows]")({"complete": 83, "average": 130, "k": 4})
wrong("wine_sizes", "first k")({"complete": 69, "average": 174, "k": 9})
wrong("wine_sizes", "first k")({"complete": 69, "average": 174, "k": 5})


def radius(D, prototypes, members):
    return min(max(D[i][j] for j in members) for i in prototypes)


right("minimax")(lambda D, A, B: radius(D, {*A, *B}, {*A, *B}))
mistake("minimax", "That is the farthest pair across: complete linkage.")(
    lambda D, A, B: D[np.ix_(A, B)].max()
)
mistake("minimax", "The prototype must reach its own cluster as well as the other.")(
    lambda D, A, B: min(radius(D, A, B), radius(D, B, A))
)
mistake("minimax", "The prototype may be in either cluster, and must reach the members of both.")(
    lambda D, A, B: radius(D, A, B)
)
mistake("minimax", "Try every member of both clusters as the prototype.")(
    lambda D, A, B: radius(D, A, A + B)
)
mistake("minimax", "The prototype must be a member of A or B.")(
    lambda D, A, B: radius(D, range(len(D)), A + B)
)
mistake("minimax", "Objects outside A and B do not count.")(
    lambda D, A, B: radius(D, A + B, range(len(D)))
)


@wrong("complete_linkage", "are closer")
def skipping_zeros(D):
    clusters = [[i] for i in range(len(D))]
    while len(clusters) > 1:
        A, B = min(combinations(clusters, 2), key=lambda pair: D[np.ix_(*pair)].max() or np.inf)
        clusters = [C for C in clusters if C not in (A, B)] + [A + B]
        yield A + B, D[np.ix_(A, B)].max()
