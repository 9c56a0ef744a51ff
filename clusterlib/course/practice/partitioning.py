"""Problems on a round of k-means and a relocation move."""

from typing import Any

import numpy as np

from ...distances import pairwise_distances
from ...metrics import within_cluster_sum_of_squares
from ...viz.plot import scatter
from ..checks import Wrong
from .paper import NAMES, as_members, distinct_points, friendly, group, point, short, table
from .problem import Block, Part, Problem, by_hand


def kmeans_problem(rng: np.random.Generator) -> Problem | None:
    X, start = np.split(distinct_points(rng, 8), [6])
    squares = pairwise_distances(X, start, "sqeuclidean")
    labels = squares.argmin(axis=1)
    first = labels == 0
    if np.isclose(squares[:, 0], squares[:, 1]).any() or not 2 <= first.sum() <= 4:
        return None
    new = np.array([X[first].mean(axis=0), X[~first].mean(axis=0)])
    if not friendly(new):
        return None

    def judge(cluster_1: Any) -> None:
        for i in np.setxor1d(as_members(cluster_1, 6), np.flatnonzero(first)):
            raise Wrong(
                f"{NAMES[i]} belongs to centre {labels[i] + 1}: its squared distance "
                f"is {short(squares[i].min())}, against {short(squares[i].max())} to the other."
            )

    sizes = np.bincount(labels)[:, None]
    mistakes = {
        "Give centre 1 first.": new[::-1],
        "You added the points up; now divide by their number.": new * sizes,
        "The old centre is no object: leave it out of the mean.": (new * sizes + start)
        / (sizes + 1),
    }
    question = (
        f"Centre 1 is at {point(start[0])} and centre 2 at {point(start[1])}. Do one round of "
        "k-means. Which points join centre 1, and where do the two centres move?"
    )
    means = [
        f"Centre {j + 1} moves to the mean of {group(own)}: {point(X[own].sum(axis=0))} / "
        f"{own.sum()} = {point(new[j])}."
        for j, own in enumerate([first, ~first])
    ]
    worked: list[Block] = [
        "**Assign.** Compare squared distances, which needs no roots.",
        table(squares.T, ["to centre 1", "to centre 2"], NAMES),
        f"{group(first)} are nearer to centre 1, and {group(~first)} to centre 2.",
        f"**Update.** {' '.join(means)}",
        scatter(X, labels, "After the round", centres=new, names=list(NAMES)),
    ]
    parts = {
        "cluster_1": Part("".join(NAMES[first]), judge, '"AB..."'),
        "centres": by_hand(new, "your centres", mistakes, "[(x, y), (x, y)]"),
    }
    return Problem("k-means", [question, table(X.T, "xy", NAMES)], worked, **parts)


def relocation_problem(rng: np.random.Generator) -> Problem | None:
    x, labels = rng.choice(np.arange(16.0), 6, replace=False), rng.permutation([0, 0, 0, 1, 1, 1])
    means = np.array([x[labels == j].mean() for j in (0, 1)])
    if not friendly(means, 1):
        return None
    before = within_cluster_sum_of_squares(x, labels)
    # The definition, for each object in turn: the total with only that object moved.
    changes = [
        within_cluster_sum_of_squares(x, labels ^ moved) - before for moved in np.eye(6, dtype=int)
    ]
    mover = int(np.argmax(np.less(changes, 0)))
    if mover == 0 or np.isclose(changes, 0).any():
        return None
    right = changes[mover]
    own, other = (x - means[labels]) ** 2, (x - means[1 - labels]) ** 2

    def judge(moves: Any) -> None:
        i, *more = as_members(moves, 6)
        if more:
            raise Wrong("Name one object: the first that moves.")
        if changes[i] > 0:
            raise Wrong(f"Moving {NAMES[i]} would raise the total, by {short(changes[i])}.")
        if i != mover:
            raise Wrong(f"Moving {NAMES[i]} would help, but so would moving an earlier object.")

    mistakes = {
        "The total falls, so the change is negative.": -right,
        "Both centroids move too: you left out the factors 3/4 and 3/2.": other[mover] - own[mover],
        "That is the new total, not its change.": before + right,
    }
    question = (
        f"Six objects on a line are in the clusters {group(labels == 0)} and {group(labels == 1)}. "
        "Quality is the sum of squared distances to the centroids. Try A, B, C and so on in turn. "
        "Which is the first to move to the other cluster, and by how much does the sum change?"
    )
    worked = [
        f"The centroids are at {short(means[0])} and {short(means[1])}. Moving x from a cluster of "
        "three with centroid a to one of three with centroid b changes the sum by "
        "3/4 (x − b)² − 3/2 (x − a)².",
        *(
            f"**{NAMES[i]}**: 3/4 × {short(other[i])} − 3/2 × {short(own[i])} = "
            f"{short(changes[i])}, so it {'moves' if i == mover else 'stays'}."
            for i in range(mover + 1)
        ),
        f"The sum falls from {short(before)} to {short(before + right)}.",
    ]
    moves, change = Part(str(NAMES[mover]), judge, '"A"'), by_hand(right, "your change", mistakes)
    return Problem(
        "Relocation", [question, table([x], "x", NAMES)], worked, moves=moves, change=change
    )
