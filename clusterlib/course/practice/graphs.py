"""A problem on a graph's Laplacian and its cut."""

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from ...laplacians import laplacian, ratio_cut
from .paper import NAMES, friendly, group, short, table
from .problem import Block, Problem, by_hand


def laplacian_problem(rng: np.random.Generator) -> Problem | None:
    W = squareform(rng.permutation([0.0] * 4 + [*rng.integers(1, 5, size=6)]))
    names, side = NAMES[:5], rng.permutation([True, True, False, False, False])
    L, score = laplacian(W), ratio_cut(W, side)
    if connected_components(W)[0] > 1 or not friendly(score):
        return None
    cut = side @ L @ side
    mistakes = {
        "It is D − W, not W − D.": -L,
        "Off the diagonal, the weights get a minus sign.": abs(L),
        "A degree adds up weights; it does not count edges.": np.diag((W > 0).sum(axis=1)) - W,
    }
    halved = {"Add a term for each of the two clusters.": cut / 2, "Do not halve.": score / 2}
    parts = {
        "laplacian": by_hand(L, "your Laplacian", mistakes, "[[...], ...]"),
        "cost": by_hand(cut, "your f'Lf", {"Count each edge once.": 2 * cut}),
        "ratio_cut": by_hand(score, "your RatioCut", halved),
    }

    def edges(weights: np.ndarray) -> str:
        pairs = np.argwhere(np.triu(weights))
        return ", ".join(f"{names[i]}–{names[j]} ({short(W[i, j])})" for i, j in pairs)

    inside, outside = group(np.flatnonzero(side)), group(np.flatnonzero(~side))
    question = (
        f"A graph has these edges and weights: {edges(W)}. Write down its Laplacian L = D − W. Let "
        f"f be 1 on {inside} and 0 on {outside}. Find f'Lf, and the RatioCut of that split."
    )
    worked: list[Block] = [
        "Put minus the weights off the diagonal, and each vertex's total weight on it. Every row "
        "then adds up to 0.",
        table(L, names, names),
        f"**f'Lf** is the weight of the edges that cross the split: "
        f"{edges(W * (side ^ side[:, None]))}, in all {short(cut)}.",
        f"**RatioCut** = {short(cut)}/2 + {short(cut)}/3 = {short(score)}.",
    ]
    return Problem("Laplacian", [question], worked, **parts)
