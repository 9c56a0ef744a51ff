"""Problems on a dissimilarity matrix and on Gower's distance."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from ...distances import pairwise_distances
from ..checks import Wrong, as_array
from .paper import NAMES, distinct_points, friendly, short, table
from .problem import TWO_DECIMALS, Block, Problem, by_hand

# For each metric: its name in prose, and how its sum is written out.
METRICS = {
    "manhattan": ("Manhattan", "{} + {}"),
    "sqeuclidean": ("squared Euclidean", "{}² + {}²"),
    "euclidean": ("Euclidean", "√({}² + {}²)"),
    "chebyshev": ("Chebyshev", "max({}, {})"),
}


def distance_problem(rng: np.random.Generator) -> Problem | None:
    X, metric = distinct_points(rng, 4), ("manhattan", "euclidean")[rng.integers(2)]
    known = {name: squareform(pairwise_distances(X, metric=name)) for name in METRICS}
    right, pairs = known[metric], list(combinations(range(4), 2))
    if len(set(right.round(2))) < 6 or np.sum(right == right.round()) < 3:
        return None
    names = ["".join(NAMES[[i, j]]) for i, j in pairs]
    mistakes = {f"That is the {METRICS[name][0]} distance.": known[name] for name in known}
    six = by_hand(
        right, [f"your distance {name}" for name in names], mistakes, f"[{', '.join(names)}]"
    )
    words, formula = METRICS[metric]
    question = f"Write down the matrix of {words} distances between these points"
    question += ", to two decimals." if metric == "euclidean" else "."
    sums = [
        f"d({', '.join(name)}) = {formula.format(*map(short, abs(X[i] - X[j])))} = {short(value)}"
        for name, (i, j), value in zip(names, pairs, right, strict=True)
    ]
    worked: list[Block] = [
        f"For each pair, take the differences in x and in y: {'; '.join(sums)}.",
        "The matrix is symmetric, with zeros on its diagonal.",
        table(squareform(right), NAMES[:4], NAMES[:4]),
    ]
    distances = six._replace(judge=lambda answer: six.judge(_pair_distances(answer)))
    return Problem(
        "Dissimilarity matrix", [question, table(X.T, "xy", NAMES[:4])], worked, distances=distances
    )


def _pair_distances(answer: Any) -> np.ndarray:
    """The six distances, from a list of them or from the whole matrix."""
    if np.asarray(answer, dtype=object).shape != (4, 4):
        return as_array(answer, (6,), "your distances")
    D = as_array(answer, (4, 4), "your matrix")
    if D.diagonal().any() or not np.allclose(D, D.T, atol=TWO_DECIMALS):
        raise Wrong("A matrix of distances is symmetric, with zeros on its diagonal.")
    return squareform(D, checks=False)


def gower_problem(rng: np.random.Generator) -> Problem | None:
    ages, rooms = 5.0 * rng.choice(np.arange(4, 15), 4, replace=False), rng.integers(1, 7, 4) * 1.0
    travel = rng.choice(["bike", "bus", "car"], 4)
    rooms[rng.integers(1, 4)] = np.nan
    people = pd.DataFrame({"age": ages, "rooms": rooms, "travel": travel}, NAMES[:4])
    ranges = np.array([np.ptp(ages), np.nanmax(rooms) - np.nanmin(rooms)])
    if ranges[1] < 2 or len(set(travel == travel[0])) < 2 or travel[0] not in travel[1:]:
        return None
    apart = np.abs(np.c_[ages, rooms][1:] - [ages[0], rooms[0]])
    scores = np.c_[apart / ranges, travel[1:] != travel[0]]
    if not friendly(np.nan_to_num(scores), 20):
        return None
    right = pairwise_distances(people, metric="gower")[0, 1:]
    mistakes = {
        "Take the mean of the scores, not their sum.": np.nansum(scores, axis=1),
        "A column with an empty cell drops out of the count too.": np.nansum(scores, axis=1) / 3,
    }
    distances = by_hand(right, [f"your d(A, {name})" for name in "BCD"], mistakes, "[AB, AC, AD]")
    worked: list[Block] = [f"The ranges are {short(ranges[0])} years and {short(ranges[1])} rooms."]
    for name, gaps, row, distance in zip(NAMES[1:4], apart, scores, right, strict=True):
        terms = [
            f"{short(gap)}/{short(r)}" for gap, r in zip(gaps, ranges, strict=True) if gap >= 0
        ]
        total = " + ".join([*terms, short(row[-1])])
        worked.append(f"d(A, {name}) = ({total}) / {len(terms) + 1} = {short(distance)}")
    question = (
        "Find Gower's distance from A to B, C and D, to two decimals. A dash is an empty cell."
    )
    shown = people.assign(
        age=ages.astype(int), rooms=["–" if np.isnan(count) else short(count) for count in rooms]
    )
    return Problem("Gower's distance", [question, shown], worked, distances=distances)
