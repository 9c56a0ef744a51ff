"""The captions and the question of the spectral story. Brief ones are for runs side by side."""

import numpy as np
from scipy.sparse import coo_array

from ...core.arrays import Graph, Labels, Vector
from ...kmeans import Step
from ...laplacians import normalised_cut, ratio_cut
from ...spectral import SpectralClustering
from ..panels import counted, number
from ..scene import Choice, Question
from .graph_pictures import MOST_CUT_EDGES, MOST_EDGES

BLOCKS = (
    "The same matrix, with the objects sorted as the method will sort them. Clusters are blocks "
    "on the diagonal: finding them means finding this order."
)
LAPLACIAN = {
    "unnormalized": "The Laplacian L = D − W has each vertex's degree on the diagonal and minus "
    "the weights elsewhere, so every row adds up to 0.",
    "random_walk": "The random-walk Laplacian D⁻¹(D − W) divides each row by its vertex's degree: "
    "ones on the diagonal, and minus the chance of each step elsewhere.",
    "symmetric": "The symmetric Laplacian is D − W with entry (i, j) divided by the roots of both "
    "degrees: ones on the diagonal, negative numbers on the edges.",
}


def opening(model: SpectralClustering, n: int) -> str:
    return f"{counted(n, 'object')}, to be cut into {counted(model.n_clusters, 'cluster')}."


def neighbourhood(
    model: SpectralClustering, k: int | None, epsilon: float | None, name: str, weights: Vector
) -> str:
    joined = {
        "knn": f"its {k} nearest",
        "mutual_knn": f"those of its {k} nearest that choose it too",
        "epsilon": f"everything within ε = {number(epsilon or 0)}",
        "complete": "all the others",
    }[model.graph]
    rule = f"Join each object to {joined}. {name} gets {counted(len(weights), 'edge')}"
    if not len(weights):
        return f"{rule}."
    low, high = number(weights.min(), 2), number(weights.max(), 2)
    spread = f"weight {high}" if low == high else f"weights from {high} down to {low}"
    return f"{rule}, with {model.similarity.replace('gaussian', 'Gaussian')} {spread}."


def graph(W: Graph, pieces: int, brief: bool) -> str:
    count = (W != 0).sum() // 2
    drawn = f" (the {MOST_EDGES:,} heaviest are drawn)" * int(count > MOST_EDGES)
    size = f"{counted(count, 'edge')}{drawn}, {counted(pieces, 'component')}."
    matrix = " Row i, column j of W holds the weight of the edge between i and j, or 0."
    return size + matrix * (not brief)


def zeros_question(pieces: int) -> Question:
    options = range(max(0, pieces - 3), max(5, pieces + 2))
    why = (
        f"The graph has {counted(pieces, 'component')}, and each gives one eigenvalue 0: a vector "
        "can be level on a component without stretching any edge."
    )
    answers = ((Choice(str(count)), count == pieces, why) for count in options)
    return Question.pick_one("How many of the Laplacian's eigenvalues will be exactly 0?", answers)


def eigenvalues(values: Vector, c: int, pieces: int, brief: bool) -> str:
    zeros = f"Eigenvalue 0 occurs {'once' if pieces == 1 else counted(pieces, 'time')}"
    if brief:
        return f"{zeros}."
    kept = f"{zeros}: one for each component. Keep the {c} lowest (red)."
    if c == len(values):
        return kept
    return (
        f"{kept} The last of them is {number(values[c - 1], 2)}, the next {number(values[c], 2)}."
    )


def eigenvector(j: int, value: float, pieces: int, c: int, brief: bool) -> str:
    head = f"Eigenvector {j + 1}, with eigenvalue {number(value, 2)}"
    if brief:
        return f"{head}."
    if j >= pieces:
        return f"{head}, changes slowly along the edges, from positive (blue) to negative (orange)."
    if pieces == 1:
        return f"{head}, is positive everywhere: it marks the one component, and separates nothing."
    part = "one group of components" if pieces > c else "one component"
    return f"{head}, is positive (blue) on {part} and 0 (grey) everywhere else."


def departure(model: SpectralClustering, brief: bool) -> str:
    if brief:
        return "Each object will move to its row of F."
    scaled = ", and scale each row to length 1" * (model.laplacian == "symmetric")
    return (
        f"Set the {counted(model.n_clusters, 'eigenvector')} side by side as the columns of "
        f"F{scaled}. Row i will be object i's new position."
    )


def arrival(c: int, pieces: int, brief: bool) -> str:
    if brief:
        return "Each object moves to its row of F."
    if pieces >= c:
        part = "group of components" if pieces > c else "component"
        return f"Each {part} has shrunk to one point, whatever its shape was."
    return "In the embedding, near means well connected. The original distances play no more part."


def grouping(step: Step, brief: bool) -> str:
    if brief:
        return "k-means groups the rows of F."
    action = {
        "assign": "each row joins its nearest centre",
        "update": "each centre moves to its cluster's mean",
        "refill": "an empty cluster starts afresh",
        "best": "another start does better",
    }
    cost = number(round(step.inertia, 10))
    return f"k-means on the rows of F: {action[step.kind]}. The sum of squares is {cost}."


def result(model: SpectralClustering, W: Graph, labels: Labels, brief: bool) -> str:
    cells, sizes = coo_array(W), np.bincount(labels)
    cut = np.count_nonzero(labels[cells.row] != labels[cells.col]) // 2
    plain = model.laplacian == "unnormalized"
    name, measure = ("RatioCut", ratio_cut) if plain else ("Ncut", normalised_cut)
    red = (
        f" (the {MOST_CUT_EDGES} heaviest in red)" if cut > MOST_CUT_EDGES else " (red)" * bool(cut)
    )
    cost = f"{counted(cut, 'edge')} cut{red}: {name} {number(measure(W, labels))}."
    listed = " + ".join(f"{size:,}" for size in sizes) if len(sizes) <= 6 else f"{len(labels):,}"
    return cost if brief else f"Carry the labels back to the {listed} objects. {cost}"
