"""Problems on single, complete and average linkage."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from ...core.arrays import Matrix
from ...hierarchical import AgglomerativeClustering
from ...viz.plot import dendrogram
from ..checks import Question, markdown_table, number
from .following import EXPLANATIONS, follow_by_hand
from .paper import NAMES, friendly, group, short, table
from .problem import Block, Part, Problem

N = 5
RULES: dict[str, tuple[Any, str]] = {
    "single": (np.min, "the smallest"),
    "complete": (np.max, "the largest"),
    "average": (np.mean, "the mean"),
}


class Turn(NamedTuple):
    """The clusters before a merge, their distances by the definition, and the merge itself."""

    clusters: list[list[int]]
    between: Matrix
    left: list[int]
    right: list[int]
    height: float


def friendly_matrix(linkage: str, rng: np.random.Generator) -> Matrix | None:
    """Distances between five objects that merge with no tie, in whole numbers or halves."""
    D = squareform(rng.choice(np.arange(3.0, 17), N * (N - 1) // 2, replace=False))
    if np.any(D[:, None, :] > D[:, :, None] + D):
        return None  # a detour would be shorter than the direct way
    for turn in turns_of(D, linkage):
        if not friendly(turn.between) or np.sum(np.isclose(turn.between, turn.height)) > 2:
            return None
    return D


def question_on(D: Matrix, linkage: str, remark: str = "") -> Question:
    """The problem as a task of an assignment, with credit for the clusters and for the heights."""
    heights = {rule: hierarchy.linkage(squareform(D), rule)[:, 2] for rule in EXPLANATIONS}
    rules = EXPLANATIONS if linkage == "average" else RULES  # only there can sizes be forgotten
    mistakes = {EXPLANATIONS[rule]: heights[rule] for rule in rules if rule != linkage}
    parts = {
        "clusters": lambda clusters: follow_by_hand(clusters, ..., D, linkage),
        "heights": number(heights[linkage], mistakes),
    }
    return Question(markdown_table(D, NAMES[:N], NAMES[:N]), parts, remark)


def linkage_problem(linkage: str, rng: np.random.Generator) -> Problem | None:
    D = friendly_matrix(linkage, rng)
    return None if D is None else problem_on(D, linkage)


def problem_on(D: Matrix, linkage: str) -> Problem:
    model = AgglomerativeClustering(linkage=linkage, metric="precomputed")
    turns = list(turns_of(D, linkage))
    made = ["".join(NAMES[sorted(turn.left + turn.right)]) for turn in turns]
    follow = partial(follow_by_hand, D=D, linkage=linkage)
    question = (
        f"Cluster these five objects with {linkage} linkage. For each of the four merges, give the "
        "cluster that it makes and its height. Draw the dendrogram."
    )
    tree = dendrogram(model.fit(D), names=list(NAMES[:N]), n_clusters=1)
    return Problem(
        f"{linkage.capitalize()} linkage",
        [question, table(D, NAMES[:N], NAMES[:N])],
        [*_worked(linkage, D, turns), tree],
        clusters=Part(made, partial(follow, heights=...), '["AB", "ABC", ...]'),
        heights=Part([turn.height for turn in turns], partial(follow, made), "[...]"),
    )


def turns_of(D: Matrix, linkage: str) -> Iterator[Turn]:
    rule, members = RULES[linkage][0], {i: [i] for i in range(N)}
    for new, (i, j, height, _) in enumerate(hierarchy.linkage(squareform(D), linkage), N):
        clusters = sorted(members.values())
        between = [[rule(D[np.ix_(a, b)]) * (a != b) for b in clusters] for a in clusters]
        left, right = sorted([members.pop(int(i)), members.pop(int(j))])
        members[new] = sorted(left + right)
        yield Turn(clusters, np.array(between), left, right, float(height))


def _worked(linkage: str, D: Matrix, turns: list[Turn]) -> Iterator[Block]:
    for step, (turn, after) in enumerate(zip(turns, [*turns[1:], None], strict=True), 1):
        made = sorted(turn.left + turn.right)
        words = (
            f"**Merge {step}.** The smallest entry is {short(turn.height)}, so "
            f"{group(turn.left)} and {group(turn.right)} merge at that height."
        )
        if after is None:
            yield words
            return
        new_row = zip(after.clusters, after.between[after.clusters.index(made)], strict=True)
        sums = [
            f"to {group(other)}, {RULES[linkage][1]} of "
            f"{', '.join(map(short, D[np.ix_(made, other)].ravel()))} is {short(distance)}"
            for other, distance in new_row
            if other != made
        ]
        yield f"{words} From {group(made)} {'; '.join(sums)}."
        names = ["".join(NAMES[cluster]) for cluster in after.clusters]
        yield table(after.between, names, names)
