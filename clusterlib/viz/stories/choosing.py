"""Questions whose answer is one of the clusters."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Labels, Matrix, Vector
from ..panels import distinct_numbers
from ..scene import Choice, Question


def cluster_question(
    prompt: str,
    xy: Matrix,
    scores: Vector,
    why: Callable[[int], str],
    members: tuple[Matrix, Labels] | None = None,
) -> Question:
    """The cluster with the least score is right, as is any that ties. `why` explains a pick.

    A cluster is picked by a click on its centre `xy`, or on one of the `members` (places, labels).
    """
    tied = np.flatnonzero(scores <= scores.min() + 1e-9 * abs(scores.min())).tolist()
    tie = f" It is a tie between clusters {' and '.join(map(str, tied))}." * (len(tied) > 1)
    places, labels = members or (xy[:0], np.empty(0, np.intp))
    answers = []
    for j, centre in enumerate(xy):
        choice = Choice(f"cluster {j}", np.vstack([centre, places[labels == j]]))
        answers.append((choice, j in tied, why(j) + tie * (j in tied)))
    return Question.pick_one(prompt, answers)


def nearest_question(
    name: str, xy: Matrix, distances: Vector, members: tuple[Matrix, Labels] | None = None
) -> Question:
    """Which centre will an object join? `xy` holds the centres' positions in the picture."""
    nearest, second = np.argsort(distances, kind="stable")[:2]

    def why(pick: int) -> str:
        other = second if pick == nearest else nearest
        own, rival = distinct_numbers(distances[pick], distances[other])
        if distances[pick] > distances[nearest] * (1 + 1e-9):
            return f"{name} is {own} from centre {pick}, but another centre is only {rival} away."
        return f"{name} is {own} from centre {pick}; the next, centre {other}, is {rival} away."

    return cluster_question(f"Which cluster will {name} join?", xy, distances, why, members)
