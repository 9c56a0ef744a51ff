"""Problems on the silhouette and on the stability of clusters."""

import numpy as np

from ...metrics import silhouette_samples
from ...metrics.resampling import ABSENT, best_overlaps
from .paper import NAMES, friendly, group, short, table
from .problem import Block, Problem, by_hand


def silhouette_problem(rng: np.random.Generator) -> Problem | None:
    x = np.sort(rng.choice(np.arange(21.0), 6, replace=False))
    labels = np.repeat([0, 1, 2], rng.permutation([3, 2, 1]))
    i = int(rng.choice(np.flatnonzero(np.bincount(labels)[labels] == 3)))
    distances, rest = np.abs(x - x[i]), np.arange(6) != i
    groups = [(labels == j) & rest for j in sorted(range(3), key=lambda j: j != labels[i])]
    inside, *outside = (distances[members].mean() for members in groups)
    nearest, score = min(outside), silhouette_samples(x, labels)[i]
    if not friendly([inside, *outside]) or len({inside, *outside}) < 3 or not friendly(score, 20):
        return None
    a = by_hand(inside, "your a", {f"Leave {NAMES[i]} itself out of the mean.": inside * 2 / 3})
    to_others = distances[labels != labels[i]]
    mistakes = {
        "Take the nearest other cluster, not the farthest.": max(outside),
        "Take a mean for each other cluster, then the smaller.": to_others.mean(),
        "Take the mean distance to a cluster, not its nearest member.": to_others.min(),
    }
    b = by_hand(nearest, "your b", mistakes)
    mistakes = {"It is b − a, not a − b.": -score, "Divide by the larger.": nearest - inside}
    s = by_hand(score, "your s", mistakes)
    question = (
        f"Six objects on a line are in the clusters {group(labels == 0)}, {group(labels == 1)} and "
        f"{group(labels == 2)}. Find a, b and the silhouette s of {NAMES[i]}."
    )
    means = [
        f"{group(members)} is ({' + '.join(map(short, distances[members]))}) / {members.sum()} = "
        f"{short(distances[members].mean())}"
        for members in groups
    ]
    worked = [
        f"**a** is the mean distance to the rest of {NAMES[i]}'s cluster. That to {means[0]}.",
        f"**b** is the smallest mean distance to another cluster. That to {means[1]}, and that to "
        f"{means[2]}. So b = {short(nearest)}.",
        f"**s** = (b − a) / max(a, b) = {short(nearest - inside)} / {short(max(inside, nearest))} "
        f"= {short(score)}.",
    ]
    return Problem("Silhouette", [question, table([x], "x", NAMES)], worked, a=a, b=b, s=s)


def stability_problem(rng: np.random.Generator) -> Problem | None:
    labels, sample = np.sort(rng.integers(2, size=6)), rng.integers(2, size=6)
    sample[absent := rng.integers(6)] = ABSENT
    drawn = sample != ABSENT
    if min(np.bincount(each[drawn], minlength=2).min() for each in (labels, sample)) < 2:
        return None
    right = best_overlaps(labels, sample)
    if right.max() == 1 or right[0] == right[1]:
        return None
    old, new = [labels == j for j in (0, 1)], [sample == j for j in (0, 1)]
    with_absent = [max(np.sum(A & B) / np.sum(A | B) for B in new) for A in old]
    of_own = [max(np.sum(A & B) / np.sum(A & drawn) for B in new) for A in old]
    mistakes = {
        f"{NAMES[absent]} was not drawn, so it does not count.": with_absent,
        "Divide by the number of objects that are in either cluster.": of_own,
    }
    jaccard = by_hand(
        right, [f"your index for {group(A)}" for A in old], mistakes, "[first, second]"
    )
    worked: list[Block] = [f"Leave out {NAMES[absent]}. Divide those in both by those in either."]
    for A, value in zip([A & drawn for A in old], right, strict=True):
        shares = [f"{np.sum(A & B)}/{np.sum(A | B)} with {group(B)}" for B in new]
        worked.append(f"{group(A)} has {' and '.join(shares)}. The best is {short(value)}.")
    question = (
        f"Six objects form the clusters {group(old[0])} and {group(old[1])}. A sample without "
        f"{NAMES[absent]} gives {group(new[0])} and {group(new[1])}. Find the Jaccard index of "
        "each original cluster with its best match, to two decimals."
    )
    return Problem("Stability", [question], worked, jaccard=jaccard)
