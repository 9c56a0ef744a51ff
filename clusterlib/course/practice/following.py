"""Follows a student's merges one by one. Either side of a tie is right."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from ...core.arrays import Matrix, Vector
from ..checks import Wrong, as_array, close, expect
from .problem import TWO_DECIMALS, as_members, group


@dataclass(frozen=True)
class Cluster:
    members: list[int]
    shares: Vector  # of its members, if every merge gives its two sides half each

    def joined(self, other: "Cluster") -> "Cluster":
        return Cluster(self.members + other.members, np.r_[self.shares, other.shares] / 2)

    def __str__(self) -> str:
        return group(self.members)


Linkage = Callable[[Cluster, Cluster], float]

EXPLANATIONS = {
    "single": "This is what you get from the closest pair of objects: single linkage.",
    "complete": "This is what you get from the farthest pair of objects: complete linkage.",
    "average": "This is what you get from the mean over all pairs: average linkage.",
    "weighted": (
        "This is what you get when you average the two distances without the cluster sizes."
    ),
}


def linkages(D: Matrix) -> dict[str, Linkage]:
    def block(A: Cluster, B: Cluster) -> Matrix:
        return D[np.ix_(A.members, B.members)]

    return {
        "single": lambda A, B: block(A, B).min(),
        "complete": lambda A, B: block(A, B).max(),
        "average": lambda A, B: block(A, B).mean(),
        "weighted": lambda A, B: float(A.shares @ block(A, B) @ B.shares),
    }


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
    rules = linkages(D)
    distance = rules[linkage]
    left = [Cluster([i], np.ones(1)) for i in range(len(D))]
    for step, members in enumerate(made, 1):
        A, B = _two_of(left, members, step)
        P, Q = min(combinations(left, 2), key=lambda pair: distance(*pair))
        if not close(distance(A, B), distance(P, Q), 0):
            raise Wrong(
                f"Step {step}: you merged {A} with {B}, but {P} and {Q} are closer "
                f"({distance(P, Q):.4g} against {distance(A, B):.4g})."
            )
        mistakes = {EXPLANATIONS[name]: rule(A, B) for name, rule in rules.items()}
        what = f"step {step}: the pair is right, but your height for {A} and {B}"
        if heights is not ...:
            right = distance(A, B)
            expect(heights[step - 1], right, what, mistakes, tolerance=tolerance, reveal=False)
        left = [C for C in left if C is not A and C is not B] + [A.joined(B)]
        left.sort(key=lambda C: min(C.members))


def _two_of(left: list[Cluster], members: Sequence[int], step: int) -> tuple[Cluster, Cluster]:
    for A, B in combinations(left, 2):
        if sorted(A.members + B.members) == sorted(members):
            return A, B
    raise Wrong(
        f"Step {step}: {group(list(members))} is not two of the clusters that are left, "
        f"{', '.join(map(str, left))}. Name the whole new cluster."
    )
