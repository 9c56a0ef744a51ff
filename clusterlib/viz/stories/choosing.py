"""Questions whose answer is one of the clusters."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Labels, Matrix, Vector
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
