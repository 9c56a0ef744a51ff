"""Kept answers for assignment 10, and the feedback on each. Students never get this file."""

from functools import partial

import numpy as np

from clusterlib.course.checks import Kept

kept = Kept()
right, wrong, mistake = kept.right, kept.wrong, kept.mistake


def squares(X):
    return np.array([[np.sum((x - y) ** 2.0) for y in X] for x in X])


def ratios(X, power=0.5, nearest=1):
    D = np.sort(squares(X) ** power)
    return np.mean(D[:, nearest] / D[:, -1])


right("contrast")(ratios)
mistake("contrast", "An object is not its own nearest neighbour.")(partial(ratios, nearest=0))
mistake("contrast", "Those are squared distances: take the root.")(partial(ratios, power=1))
mistake("contrast", "A copy of a row is its nearest neighbour, at distance 0.")(
    lambda X: np.mean([row[row > 0].min() / row.max() for row in np.sqrt(squares(X))])
)


@kept.slips("by_hand")
def variance_slips(X):
    S = np.cov(X.T)
    small, large = np.linalg.eigvalsh(S)

    def slips(value):
        return {"Divide by n − 1, not by n.": 0.8 * value, "Divide the sum by n − 1.": 4 * value}

    uncentred = {"Take the mean away first.": X[:, 0] @ X[:, 1] / 4}
    other_axis = {
        "That is the second axis. The first has the larger eigenvalue.": small,
        "That is the variance of one column. A slanted axis has more.": S.diagonal().max(),
    }
    share = large / (small + large)
    return {
        "covariance": slips(S[0, 1]) | uncentred,
        "variance": slips(large) | other_axis,
        "share": {
            "That is the share that is lost.": 1 - share,
            "Give it from 0 to 1.": 100 * share,
        },
    }


right("by_hand")({"covariance": 3, "variance": 8, "share": 0.8})
wrong("by_hand", "not by n")({"covariance": 2.4, "variance": 6.4, "share": 0.8})
wrong("by_hand", "second axis")({"covariance": 3, "variance": 2, "share": 0.2})


def shadows(X, r, centre=True, back=True, order=1):
    mean = X.mean(axis=0) * centre
    axes = np.linalg.svd(X - mean)[2][::order][:r]
    return (X - mean) @ axes.T @ axes + mean * back


right("rebuilt")(shadows)
mistake("rebuilt", "Centre the table before you look for axes.")(partial(shadows, centre=False))
mistake("rebuilt", "Add the mean back at the end.")(partial(shadows, back=False))
mistake("rebuilt", "You kept the axes of least variance. eigh lists those first.")(
    partial(shadows, order=-1)
)


@right("lifted_distances")
def pair_by_pair(K):
    return [[K[i, i] + K[j, j] - 2 * K[i, j] for j in range(len(K))] for i in range(len(K))]


mistake("lifted_distances", "The task asks for squared distances: leave out the root.")(
    lambda K: np.sqrt(np.abs(pair_by_pair(K)))
)
mistake("lifted_distances", "You use K[j, j] twice. One of the two must be K[i, i].")(
    lambda K: 2 * np.diag(K) - 2 * K
)
mistake("lifted_distances", "Multiply out the square: K[i, j] appears twice.")(
    lambda K: pair_by_pair(K) + K
)
mistake("lifted_distances", "K[i, i] is 1 for a Gaussian kernel, but not for every kernel.")(
    lambda K: 2 - 2 * K
)


@kept.slips("mixture")
def topic_slips(W, text):
    amounts = np.linalg.lstsq(W.T, text)[0]
    alone = W @ text / np.sum(W**2, axis=1)
    return {
        name: {
            "That is the amount of the other topic.": amounts[1 - j],
            "The topics share words, so solve for both amounts together.": alone[j],
        }
        for j, name in enumerate(["sea", "money"])
    }


right("mixture")({"sea": 2, "money": 5})
wrong("mixture", "other topic")({"sea": 5, "money": 2})


def weighed(counts, texts=np.count_nonzero, norm=2, axis=1):
    weights = counts * np.log(len(counts) / texts(counts, axis=0))
    return weights / np.linalg.norm(weights, norm, axis, keepdims=True).clip(min=1e-300)


right("tf_idf")(weighed)
mistake("tf_idf", "Does the idf count texts, or occurrences?")(partial(weighed, texts=np.sum))
mistake("tf_idf", "Divide by a row's length, not by its sum.")(partial(weighed, norm=1))
mistake("tf_idf", "Scale the rows, not the columns.")(partial(weighed, axis=0))


def divergence(P, Y, power=1, diagonal=0, log=np.log):
    W = 1 / (1 + squares(Y) ** power) - (1 - diagonal) * np.eye(len(Y))
    return sum(p * log(p * W.sum() / w) for p, w in zip(P.flat, W.flat, strict=True) if p)


right("map_cost")(divergence)
mistake("map_cost", "Leave the diagonal out of Q's total.")(partial(divergence, diagonal=1))
mistake("map_cost", "Q uses the squared distance.")(partial(divergence, power=0.5))
mistake("map_cost", "Use the natural logarithm.")(partial(divergence, log=np.log2))
