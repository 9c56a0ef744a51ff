"""Follows a student's merges one by one. Either side of a tie is right."""

from collections.abc import Sequence, Set
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np

from ...core.arrays import Matrix, Vector
from ..checks import Wrong, as_array, close, expect
from .paper import as_members, group
from .problem import TWO_DECIMALS

# Each object's share in it, if every merge gives its two sides half each. Others have 0.
Cluster: TypeAlias = Vector

EXPLANATIONS = {
    "single": "This is what you get from the closest pair of objects: single linkage.",
    "complete": "This is what you get from the farthest pair of objects: complete linkage.",
    "average": "This is what you get from the mean over all pairs: average linkage.",
    "weighted": (
        "This is what you get when you average the two distances without the cluster sizes."
    ),
}


def distances(A: Cluster, B: Cluster, D: Matrix) -> dict[str, float]:
    """By each of the linkages."""
    block = D[np.ix_(A > 0, B > 0)]
    by_definition = {"single": block.min(), "complete": block.max(), "average": block.mean()}
    return by_definition | {"weighted": float(A @ D @ B)}


def follow_by_hand(clusters: Any, heights: Any, D: Matrix, linkage: str) -> None:
    """Check clusters such as ["AB", "ABC"], and their heights unless those are `...`."""
    if not isinstance(clusters, list | tuple | np.ndarray):
        raise Wrong('Give the clusters as a list, such as ["AB", "ABC", ...].')
    listed = [list(cluster) if isinstance(cluster, Set) else cluster for cluster in clusters]
    follow([as_members(cluster, len(D)) for cluster in listed], heights, D, linkage)


def follow(
    made: Sequence[Sequence[int]],
    heights: Any,
    D: Matrix,
    linkage: str,
    tolerance: float = TWO_DECIMALS,
) -> None:
    """Each new cluster must join a closest pair of those that are left, at their distance."""
    if len(made) != len(D) - 1:
        raise Wrong(f"{len(D)} objects take {len(D) - 1} merges, but you have {len(made)}.")
    if heights is not ...:
        heights = as_array(heights, (len(made),), "your heights")
    left = list(np.eye(len(D)))
    for step, members in enumerate(made, 1):
        A, B = _two_of(left, members, step)
        P, Q = min(combinations(left, 2), key=lambda pair: distances(pair[0], pair[1], D)[linkage])
        a, b, p, q = (group(C > 0) for C in (A, B, P, Q))
        known, least = distances(A, B, D), distances(P, Q, D)[linkage]
        if not close(right := known[linkage], least, 0):
            raise Wrong(
                f"Step {step}: you merged {a} with {b}, but {p} and {q} are closer "
                f"({least:.4g} against {right:.4g})."
            )
        mistakes = {EXPLANATIONS[name]: known[name] for name in known}
        what = f"step {step}: the pair is right, but your height for {a} and {b}"
        if heights is not ...:
            expect(heights[step - 1], right, what, mistakes, tolerance=tolerance, reveal=False)
        left = [C for C in left if C is not A and C is not B] + [(A + B) / 2]
        left.sort(key=lambda C: np.argmax(C > 0))


def _two_of(left: list[Cluster], members: Sequence[int], step: int) -> tuple[Cluster, Cluster]:
    for A, B in combinations(left, 2):
        if np.flatnonzero(A + B).tolist() == sorted(members):
            return A, B
    raise Wrong(
        f"Step {step}: {group(list(members))} is not two of the clusters that are left, "
        f"{', '.join(group(C > 0) for C in left)}. Name the whole new cluster."
    )
