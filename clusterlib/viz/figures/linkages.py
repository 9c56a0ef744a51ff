"""Figures for the lesson on linkages: what each one measures, and what follows from that."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ...core.arrays import Data, Indices, Labels, Matrix
from ...core.names import row_names
from ...distances import pairwise_distances
from ...hierarchical import AgglomerativeClustering
from ...trees import count_at_height
from ..figure import Figure, stepped
from ..marks import GREY, HIGHLIGHT, INK, STAR, Mark, Points, Segments, Text
from ..panels import matrix_panel, number
from ..plot.basic import grid, scatter
from ..scene import Axis, Panel, Scene
from ..stage import Stage
from ..stories.merge_pictures import Pictures, patch
from ..stories.merge_words import Words

COMPARED = ("single", "complete", "average", "ward")


@stepped
def definitions(X: Data, first: Sequence[str], second: Sequence[str]) -> Iterator[Scene]:
    """The distances between two groups of named objects, and those that each linkage uses."""
    stage, A, B = Stage.of(X), _rows(X, first), _rows(X, second)
    pairs, block = np.array(list(product(A, B))), pairwise_distances(X)[np.ix_(A, B)]
    least, most, mean = map(number, (block.min(), block.max(), block.mean()))
    everything = np.full(block.shape, True)
    used = {
        f"From {stage.group(A)} to {stage.group(B)} there are {block.size} pairs.": ~everything,
        f"Single linkage takes the closest pair: {least}.": block == block.min(),
        f"Complete linkage takes the farthest pair: {most}.": block == block.max(),
        f"Single takes {least}, complete {most}, and average the mean of all: {mean}.": everything,
    }
    links = Segments(stage.xy[pairs], GREY, 1.5, 0.6)
    for caption, cells in used.items():
        taken, lit = Segments(stage.xy[pairs[cells.ravel()]], HIGHLIGHT, 3), np.argwhere(cells)
        objects = replace(_groups(stage, [A, B], [links, taken], "Objects"), share=1.6)
        table = matrix_panel(block, first, "Distances", column_names=second, highlight=lit)
        yield Scene([objects, replace(table, equal=True)], caption, key=True)


def ward_cost(X: Data, first: Iterable[str], second: Iterable[str]) -> Figure:
    """The sum of squares of two groups of named objects, before and after they merge."""
    stage, A, B = Stage.of(X), _rows(X, first), _rows(X, second)
    panels, totals = [], []
    for moment, groups in {"Apart": [A, B], "Merged": [np.r_[A, B]]}.items():
        ends = stage.xy[np.concatenate(groups)]
        means = np.array([stage.xy[group].mean(axis=0) for group in groups])
        starts = np.repeat(means, list(map(len, groups)), axis=0)
        squares = np.sum((ends - starts) ** 2, axis=1)
        totals.append(squares.sum())
        terms = " + ".join(f"{round(square, 3):g}" for square in squares)
        spokes = Segments(np.stack([starts, ends], axis=1), HIGHLIGHT, 2.5)
        panel = _groups(stage, groups, [spokes], f"{moment}: {terms} = {number(totals[-1])}")
        panels.append(panel.plus(Points(means, HIGHLIGHT, 6, STAR, style="outlined")))
    cost = f"{number(totals[1])} − {number(totals[0])} = {number(totals[1] - totals[0])}"
    return Figure(panels, f"Stars are means. This merge costs {cost}.")


def update(X: Data, first: Iterable[str], second: Iterable[str], other: Iterable[str]) -> Figure:
    """The distances from a third group of named objects to two groups, and to their union."""
    stage, A, B, C = Stage.of(X), _rows(X, first), _rows(X, second), _rows(X, other)
    D, panels = pairwise_distances(X), []
    for moment, groups in {"Before": [A, B], "After": [np.r_[A, B]]}.items():
        lines = [Segments(stage.xy[list(product(G, C))], i, 3) for i, G in enumerate(groups)]
        means = (f"{D[np.ix_(G, C)].mean():.2f} to {stage.group(G)}" for G in groups)
        panels.append(_groups(stage, groups, lines, f"{moment}: {' and '.join(means)}"))
    caption = f"Average linkage from {stage.group(C)}. A merge only pools lines that were there."
    return Figure(panels, caption)


def _rows(X: Data, names: Iterable[str]) -> Indices:
    return np.array([(row_names(X) or []).index(name) for name in names])


def _groups(stage: Stage, groups: list[Indices], lines: Sequence[Mark], title: str) -> Panel:
    colours = np.full(len(stage.xy), GREY)
    for colour, group in enumerate(groups):
        colours[group] = colour
    patches = [patch(stage, group, colour) for colour, group in enumerate(groups)]
    return stage.panel([*patches, *lines, *stage.objects(colours)], title)


def contest(X: Matrix, n_clusters: int, linkages: Any = COMPARED, caption: str = "") -> Figure:
    """The clusters that each linkage (a name or a function) finds, with their sizes."""
    panels = []
    snug = replace(Axis.around(X[:, 1], "", 0.15), ticks=())  # flat data gets a flat picture
    for linkage in linkages:
        labels = AgglomerativeClustering(n_clusters, linkage=linkage).fit_predict(X)
        sizes = " + ".join(map(str, sorted(np.bincount(labels), reverse=True)))
        name = getattr(linkage, "__name__", linkage)
        (panel,) = scatter(X, labels, f"{name}: {sizes}", ticks=False, legend=False).panels
        panels.append(replace(panel, y=snug))
    return Figure(panels, caption, columns=2)


def gallery(shapes: Mapping[str, tuple[Matrix, Labels]], caption: str = "") -> Figure:
    """A row for each data set and a column for each linkage, cut at the true number of clusters."""
    figures = []
    for row, (X, y) in enumerate(shapes.values()):
        for linkage in COMPARED:
            labels = AgglomerativeClustering(len(set(y)), linkage=linkage).fit_predict(X)
            figures.append(scatter(X, labels, linkage * (row == 0), ticks=False, legend=False))
    return grid(figures, 4, caption)


def bridged_blobs(random_state: int = 0) -> Matrix:
    """Two round clusters with a thin line of objects between them."""
    rng = np.random.default_rng(random_state)
    left, right = rng.normal([[(-3, 0)], [(3, 0)]], 0.65, (2, 30, 2))
    bridge = np.c_[np.linspace(-2, 2, 13), rng.normal(0, 0.04, 13)]
    return np.vstack([left, right, bridge])


@stepped
def chaining(X: Data, heights: Iterable[float]) -> Iterator[Scene]:
    """The links of single linkage, as longer and longer hops are allowed."""
    pictures = Pictures(AgglomerativeClustering(linkage="single"), X)
    tree = pictures.tree
    for height in heights:
        k = count_at_height(tree.tree, height)
        made = tree.n - k
        marks = [*tree.grown(made, pictures.colours(made), rest=0.3), tree.cut(k, height)[-1]]
        caption = (
            f"Hops of up to {height:g} leave {k} clusters. "
            f"The largest has {tree.size[tree.clusters(made)].max()} of the {tree.n} objects."
        )
        yield Scene([pictures.objects(made), pictures.tree_panel(marks)], caption)


def edges(X: Data) -> Figure:
    """The deciding pair of each merge of single linkage, with its distance."""
    pictures = Pictures(AgglomerativeClustering(linkage="single"), X)
    stage, tree = pictures.stage, pictures.tree
    ends, heights = stage.xy[pictures.links], tree.tree[:, 2]
    along = np.diff(ends, axis=1)[:, 0] / heights[:, None]
    below = np.sign(along[:, :1]) * along[:, ::-1] * (1, -1)
    lengths = Text(ends.mean(axis=1), list(map(number, heights)), size=16, offset=22 * below)
    objects = pictures.scatter([Segments(ends, HIGHLIGHT, 3), *stage.objects(), lengths])
    return Figure(
        [objects, pictures.tree_panel([*tree.plain(INK), tree.height_tags()])],
        f"These {tree.n - 1} edges join all objects without a loop. Their lengths are the heights.",
    )


@stepped
def spanning_tree(X: Data, most: int = 4) -> Iterator[Scene]:
    """The minimum spanning tree loses its longest edges, as the cut moves down the dendrogram."""
    pictures = Pictures(AgglomerativeClustering(linkage="single"), X)
    n, ends, heights = pictures.tree.n, pictures.stage.xy[pictures.links], pictures.tree.tree[:, 2]
    caption = f"The {n - 1} links of single linkage join all {n} objects into one tree."
    for k in range(1, most + 1):
        if k > 1:
            caption = f"Remove the longest edge left, of {number(heights[n - k])}: {k} clusters."
        objects, dendrogram = pictures.cut(k)
        removed = Segments(ends[n - k :], HIGHLIGHT, 3, dashed=True)
        yield Scene([objects.plus(removed), dendrogram], caption, key=k < most)


def inversion(X: Data) -> Figure:
    """The last merge of centroid linkage, beside the whole tree."""
    pictures = Pictures(AgglomerativeClustering(linkage="centroid"), X)
    last = pictures.tree.n - 2
    tree = pictures.dendrogram(last, about_to_merge=True).plus(pictures.tree.height_tags(0, last))
    return Figure([pictures.objects(last, about_to_merge=True), tree], Words(pictures).merge(last))
