"""Problems on principal components and on tf-idf weights."""

import numpy as np

from ..checks import as_array
from .paper import NAMES, distinct_points, friendly, point, short, table
from .problem import Problem, by_hand

WORDS = ["the", "ship", "gold", "jobs"]


def pca_problem(rng: np.random.Generator) -> Problem | None:
    half = distinct_points(rng, 2, 9) - 4  # each has its mirror image, so the mean is whole
    X = rng.permutation(np.vstack([half, -half, [0, 0]])) + rng.integers(4, 7, 2)
    (a, b), (_, c) = S = np.cov(X.T)
    small, large = np.linalg.eigvalsh(S)
    if abs(b) < 0.1 or small < 0.1 or not friendly([small, large]):
        return None
    mistakes = {
        "Divide by n − 1 = 4, not by n.": 0.8 * S,
        "Those are the sums: divide them by n − 1 = 4.": 4 * S,
        "Take the mean away from each column first.": X.T @ X / 4,
    }
    covariance = by_hand(S, "your covariance matrix", mistakes, "[[xx, xy], [xy, yy]]")
    mistakes = {
        "Those are the variances along x and y, not along the new axes.": [max(a, c), min(a, c)],
        "Those are standard deviations: leave out the root.": np.sqrt([large, small]),
    }
    falling = by_hand([large, small], "your pair of variances", mistakes, "[first, second]")
    variances = falling._replace(
        judge=lambda got: falling.judge(np.sort(as_array(got, (2,), "your variances"))[::-1])
    )
    question = (
        "Write down the covariance matrix of these points, dividing by n − 1. Then find the "
        "variances along the two principal axes."
    )
    return Problem(
        "Principal components",
        [question, table(X.T, "xy", NAMES[:5])],
        [
            f"Take away the mean, {point(X.mean(axis=0))}:",
            table((X - X.mean(axis=0)).T, "xy", NAMES[:5]),
            f"The sums of x², xy and y² are {short(4 * a)}, {short(4 * b)} and {short(4 * c)}. "
            "Divide by 4:",
            table(S, "xy", "xy"),
            f"The eigenvalues solve ({short(a)} − λ)({short(c)} − λ) = {short(b * b)}, so they are "
            f"{short(large)} and {short(small)}. Axis 1 keeps {large / (a + c):.0%} of their sum.",
        ],
        covariance=covariance,
        variances=variances,
    )


def tf_idf_problem(rng: np.random.Generator) -> Problem | None:
    counts = np.c_[rng.integers(5, 10, 4), rng.integers(1, 5, (4, 3)) * (rng.random((4, 3)) < 0.5)]
    texts = np.count_nonzero(counts, axis=0)
    if set(texts) != {1, 2, 4} or np.count_nonzero(counts[0] * (texts < 4)) < 2:
        return None
    rarity = np.log2(4 / texts)
    raw = counts[0] * rarity
    length = float(np.linalg.norm(raw))
    mistakes = {
        "Now divide by the row's length.": raw,
        "Divide by the length, the root of the sum of squares, not by the sum.": raw / sum(raw),
        "Multiply each count by its word's idf first.": counts[0] / np.linalg.norm(counts[0]),
    }
    question = (
        "Here are the word counts of four texts. Multiply A's counts by idf = log₂(4 / texts with "
        "the word), and scale that row to length 1. Give two decimals."
    )
    steps = ["texts with the word", "idf", "A × idf", "length 1"]
    return Problem(
        "tf-idf",
        [question, table(counts, NAMES[:4], WORDS)],
        [
            f"A word that is in every text weighs 0. The weighted row has length {short(length)}.",
            table([texts, rarity, raw, raw / length], steps, WORDS),
        ],
        weights=by_hand(raw / length, "your row", mistakes, f"[{', '.join(WORDS)}]"),
    )
