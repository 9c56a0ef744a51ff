"""The marks in which graphs are drawn: edges, matrices, eigenvalues and eigenvectors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array, csr_array, triu
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

from ...core.arrays import Graph, Indices, Matrix, Vector
from ...graphs import symmetrised
from ...numerics.euclidean import dense
from ..marks import CIRCLE, GREY, HIGHLIGHT, INK, Mark, Points, Segments, Text
from ..panels import MOST_NUMBERS, image_panel, matrix_panel, number
from ..scene import Axis, Panel
from ..stage import Stage

MOST_EDGES = 4_000  # more would only blacken the picture
MOST_CUT_EDGES = 400
MOST_BLOCKS = 200  # along one side of a matrix
MOST_LANDMARKS = 60
POSITIVE, NEGATIVE = 0, 1  # blue and orange, as in a matrix


def edge_list(graph: Graph, most: int = MOST_EDGES) -> tuple[Indices, Vector]:
    """The pairs that a graph joins, and their weights. Of very many, the heaviest."""
    W = triu(coo_array(symmetrised(graph)), 1)
    count = min(most, W.count_nonzero())
    kept = np.sort(np.argpartition(-W.data, count - 1)[:count])
    return np.c_[W.row[kept], W.col[kept]], W.data[kept]


def edges(xy: Matrix, graph: Graph, colour: ArrayLike = GREY, most: int = MOST_EDGES) -> Segments:
    """A graph's edges between the points, darker if heavier."""
    pairs, weights = edge_list(graph, most)
    strength = (weights / np.quantile(weights, 0.9)).clip(max=1) if len(pairs) else weights
    opacity = (1 + np.ceil(3 * strength)) / 4 * np.clip(5 * len(xy) / (len(pairs) + 1), 0.2, 0.9)
    return Segments(xy[pairs], colour, 2.5 if len(xy) <= 12 else 1.2, opacity)


def cut_edges(xy: Matrix, graph: Graph, labels: ArrayLike) -> Segments:
    """The edges that run between clusters."""
    W, labels = coo_array(graph), np.asarray(labels)
    crossing = coo_array((W.data * (labels[W.row] != labels[W.col]), (W.row, W.col)), W.shape)
    lines = edges(xy, crossing, HIGHLIGHT, MOST_CUT_EDGES)
    return replace(lines, width=3.5 if len(xy) <= 12 else 1.8)


def blocks_panel(M: Graph, labels: ArrayLike, title: str = "") -> Panel:
    """An n x n matrix or operator, sorted by `labels` so that the clusters show as blocks."""
    n, size = np.size(labels), min(np.size(labels), MOST_BLOCKS)
    block = np.argsort(labels, kind="stable").argsort() * size // n
    averaging = coo_array((1 / np.bincount(block)[block], (block, np.arange(n)))).tocsr()
    means = averaging @ (M @ averaging.T.toarray())
    darkest = np.quantile(np.abs(means[means != 0]), 0.7) if means.any() else None
    return image_panel(means, title, darkest)


def graph_matrix_panel(M: Graph, stage: Stage, places: ArrayLike, title: str) -> Panel:
    """A small matrix with its numbers and names; a large one with object i at `places[i]`."""
    if M.shape[0] > MOST_NUMBERS:
        return blocks_panel(M, places, title)
    names = [stage.name(i) for i in range(M.shape[0])]
    return matrix_panel(dense(M), names, title, digits=2, rows=np.arange(len(names)))


def spectrum_panel(
    values: Vector, used: int = 0, ringed: int | None = None, title: str = "Lowest eigenvalues"
) -> Panel:
    """Eigenvalues in rising order, with the first `used` in the highlight colour."""
    xy = np.c_[1 + np.arange(len(values)), values]
    colours = np.where(xy[:, 0] <= used, HIGHLIGHT, INK)
    marks: list[Mark] = [Segments(np.stack([xy * (1, 0), xy], axis=1), GREY, 2)]
    marks.append(Points(xy, colours, 6 if len(xy) <= 20 else 3))
    if ringed is not None:
        marks.append(Points(xy[[ringed]], HIGHLIGHT, 12, style="hollow"))
    top = float(values.max()) or 1
    x = Axis(0.4, len(xy) + 0.6, "eigenvalue number", whole=True)
    return Panel(marks, x, Axis(-0.08 * top, 1.1 * top), title, share=0.8)


def painted(stage: Stage, f: Vector) -> list[Mark]:
    """A number on each vertex: blue if positive, orange if negative, larger if far from 0."""
    strength = np.abs(f) / (np.abs(f).max() or 1)
    colours = np.where(strength < 1e-6, GREY, np.where(f > 0, POSITIVE, NEGATIVE))
    sizes = stage.size * (0.4 + 1.1 * np.sqrt(strength))
    marks: list[Mark] = [Points(stage.xy, colours, sizes, CIRCLE), stage.name_tags]
    if len(f) <= MOST_NUMBERS:
        texts = [number(value, 2) for value in f * (colours != GREY)]
        high = stage.xy[:, 1:] > np.median(stage.xy[:, 1])  # edges run inwards, numbers outwards
        offsets = np.where(high, (-16, 25), (0, -24))
        marks.append(Text(stage.xy, texts, size=17, offset=offsets, halo=True))
    return marks


def graph_stage(W: Graph, names: Sequence[str] | None = None) -> Stage:
    """Places for vertices that have no coordinates: near each other if a short path joins them."""
    n = W.shape[0]
    pairs, weights = edge_list(W, 50 * n)
    lengths = csr_array((np.sqrt(1 - np.log(weights / weights.max(initial=0))), pairs.T), (n, n))
    landmarks = np.linspace(0, n - 1, min(n, MOST_LANDMARKS)).astype(int)
    paths = dijkstra(lengths, directed=False, indices=landmarks).T
    paths = paths.clip(max=1 + 1.5 * paths[np.isfinite(paths)].max())
    xy = Stage.of(paths).xy
    stage = Stage.of(_relaxed(xy, paths) if n <= MOST_LANDMARKS else xy, names)
    x = replace(stage.x, label="laid out from the graph", ticks=())
    return replace(stage, x=x, y=replace(stage.y, ticks=()), exact=False)


def _relaxed(xy: Matrix, distances: Matrix) -> Matrix:
    """Move the points until their distances resemble the given ones (stress majorisation)."""
    xy = xy + 0.1 * np.random.default_rng(0).normal(size=xy.shape)
    for _ in range(100):
        pull = distances / np.maximum(cdist(xy, xy), 1e-9)
        xy = (pull.sum(axis=1, keepdims=True) * xy - pull @ xy) / len(xy)
    return xy
