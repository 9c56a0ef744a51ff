"""Kept answers for assignment 1, and the feedback on each. Students never get this file."""

import numpy as np
from scipy.spatial.distance import cdist

import clusterlib as cl
from clusterlib.course.checks import Kept

kept = Kept()
right, wrong, mistake = kept.right, kept.wrong, kept.mistake

JOBS = {"fossil": "Classification", "spam": "classification", "shoppers": "clustering "}
kept.explain(
    "kind_of_job",
    why=("Classification learns from labelled examples. Clustering has none."),
    hints={
        ("birdsong", "classification"): "The number of groups is fixed, but is any song labelled?",
        ...: "Are there examples whose group is already known?",
    },
)
right("kind_of_job")(JOBS | {"birdsong": "clustering"})
wrong("kind_of_job", "is any song labelled")(JOBS | {"birdsong": "classification"})
wrong("kind_of_job", "birdsong: Still to do")(JOBS)

kept.explain("by_hand", why="The walk along the axes is never shorter than the straight line.")


@kept.slips("by_hand")
def distance_slips(A, B):
    manhattan, euclidean, largest = (np.linalg.norm(A - B, q) for q in (1, 2, np.inf))
    mistakes = {
        "A distance is never negative: take the size of each difference.": -abs(sum(A - B)),
        "That is the Euclidean distance, the straight line.": euclidean,
        "That is the Manhattan distance, the walk along the axes.": manhattan,
        "That is the sum of the squares: the root is missing.": euclidean**2,
        "That is only the largest of the three differences.": largest,
        "The differences have cancelled: a step counts in either direction.": abs(sum(A - B)),
    }
    return {"manhattan": mistakes, "euclidean": mistakes}


right("by_hand")((np.int64(11), 49**0.5))
wrong("by_hand", "root is missing")({"manhattan": 11, "euclidean": 49})
wrong("by_hand", "cancelled")({"manhattan": 1, "euclidean": 7})
wrong("by_hand", "straight line")({"manhattan": 7, "euclidean": 11})

right("minkowski")(lambda x, y, q: np.linalg.norm(x - y, q))
mistake("minkowski", "That is the sum before the root is taken.")(
    lambda x, y, q: np.sum(np.abs(x - y) ** q)
)
mistake("minkowski", "You take the square root, whatever q is.")(
    lambda x, y, q: np.sqrt(np.sum(np.abs(x - y) ** q))
)
mistake("minkowski", "Differences of opposite sign cancel: take absolute values first.")(
    lambda x, y, q: np.sum((x - y) ** q) ** (1 / q)
)
mistake("minkowski", "You divide by q. In Python, ** comes before /, so 1 / q needs brackets.")(
    lambda x, y, q: np.sum(np.abs(x - y) ** q) ** 1 / q
)
mistake("minkowski", "Take the absolute value of each difference, not of their sum.")(
    lambda x, y, q: abs(np.sum((x - y) ** q)) ** (1 / q)
)


@right("dissimilarities")
def nested_lists(X, distance):
    return [[distance(x, y) for y in X] for x in X]


mistake("dissimilarities", "Only one triangle is filled, but d(j, i) = d(i, j).")(
    lambda X, d: np.triu(nested_lists(X, d))
)
mistake("dissimilarities", "The decimals are cut off: your matrix holds integers.")(
    lambda X, d: np.array(nested_lists(X, d), dtype=int)
)
mistake("dissimilarities", "That is Euclidean: call the function that you are given.")(
    lambda X, d: np.linalg.norm(X[:, None] - X, axis=2)
)
mistake("dissimilarities", "That compares the columns. The objects are the rows.")(
    lambda X, d: nested_lists(X.T, d)
)

right("standardise")(lambda X: np.transpose([(c - c.mean()) / c.std(ddof=1) for c in X.T]))
mistake("standardise", "You divide by the variance, not by its root.")(
    lambda X: (X - X.mean(axis=0)) / X.var(axis=0)
)
mistake("standardise", "You take off the mean of the whole table, not of each column.")(
    lambda X: (X - X.mean()) / X.std(axis=0)
)
mistake("standardise", "That maps each column onto the range from 0 to 1.")(
    lambda X: (X - X.min(axis=0)) / np.ptp(X, axis=0)
)

right("three_points")(np.array([[1, 1], [0.3, 1.7], [1, 2.2]]))
wrong("three_points", "do not disagree")([(0, 0), (1, 0), (3, 3)])
wrong("three_points", "do not disagree")([(0, 0), (4, 0), (2, 2)])
wrong("three_points", "3 × 2")([(0, 0), (5, 0)])

kept.explain(
    "strangers",
    why=("In grams, body mass drowns the bill measurements, which tell the species apart."),
    hints={
        ("raw", 0): "Each penguin is at distance 0 from itself: leave the diagonal out.",
        "standardised": "Standardise your sample, then search each row off the diagonal.",
        ...: "In each row of the matrix, find the smallest entry off the diagonal.",
    },
)
right("strangers")({"standardised": np.int64(6), "raw": 44.0})
wrong("strangers", "diagonal out")({"raw": 0, "standardised": 0})
wrong("strangers", "standardised:")({"raw": 44, "standardised": 44})


def gower_with(number, category=lambda a, b: a != b, total=np.mean):
    def gower(x, y, ranges):
        columns = zip(x, y, ranges, strict=True)
        return total([category(a, b) if r is None else number(a, b, r) for a, b, r in columns])

    return gower


def share(a, b, spread):
    return abs(a - b) / (spread or 1)


right("gower")(gower_with(share))
mistake("gower", "That is the sum over the columns, not their mean.")(gower_with(share, total=sum))
mistake("gower", "Divide each difference by the range of its column.")(
    gower_with(lambda a, b, r: abs(a - b))
)
mistake("gower", "Equal categories score 0, and different ones 1.")(
    gower_with(share, lambda a, b: a == b)
)
mistake("gower", "A column whose range is 0 scores 0, and still counts in the mean.")(
    gower_with(lambda a, b, r: abs(a - b) / r)
)
mistake("gower", "A column whose range is None holds categories, even if they are digits.")(
    gower_with(share, lambda a, b: isinstance(a, str) and a != b)
)

mistake("dissimilarities", "Only one triangle is filled, but d(i, j) = d(j, i).")(
    lambda X, d: np.tril(nested_lists(X, d))
)
mistake(
    "dissimilarities", "Your matrix has the type of X, so for integers the decimals are cut off."
)(lambda X, d: np.array(nested_lists(X, d), dtype=X.dtype))
mistake("minkowski", "You use only the first two entries.")(
    lambda x, y, q: np.linalg.norm((x - y)[:2], q)
)
mistake("gower", "A range below 1 counts as it is.")(
    gower_with(lambda a, b, r: abs(a - b) / max(r, 1))
)
mistake("gower", "A difference counts in either direction.")(
    gower_with(lambda a, b, r: (a - b) / (r or 1))
)
mistake("standardise", "You divide by one number for the whole table.")(
    lambda X: (X - X.mean(axis=0)) / (X - X.mean(axis=0)).std()
)
wrong("standardise", "standard deviation")(
    lambda X: (X - X.mean(axis=0)) / np.maximum(X.std(axis=0), 1)
)


@wrong("standardise", "changes its argument")
def in_place(X):
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    X[:] = Z
    return Z


wrong("minkowski", "Write this part yourself")(
    lambda x, y, q: cl.pairwise_distances([x], [y], "minkowski", q)[0, 0]
)
wrong("dissimilarities", "Write this part yourself")(lambda X, d: cdist(X, X, d))


@wrong("gower")
def ignoring_case(x, y, ranges):
    return np.mean(
        [
            str(a).lower() != str(b).lower() if r is None else abs(a - b) / (r or 1)
            for a, b, r in zip(x, y, ranges, strict=True)
        ]
    )
