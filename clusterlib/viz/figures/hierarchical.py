"""Figures for the lesson on hierarchical clustering: how to read a tree, and how it is found."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ...core.arrays import Data, Indices, Matrix
from ...distances import dissimilarity_matrix
from ...hierarchical import AgglomerativeClustering
from ...metrics import contingency_table
from ...trees import cophenetic_correlation, cophenetic_distances, count_at_height, cut_by_count
from ..dendrogram import Dendrogram
from ..figure import Figure, stepped
from ..marks import FAINT, GREY, HIGHLIGHT, INK, Curve, Mark, Points, Segments, Text
from ..panels import number, table_panel
from ..player.player import Player, slider
from ..plot.basic import matrix
from ..scene import Axis, Panel, Scene
from ..stories.hierarchical import Scenes
from ..stories.merge_pictures import Pictures, patch
from ..story import Options


def nested(model: AgglomerativeClustering, X: Data) -> Figure:
    """Every cluster of the tree as an outline around its objects, beside the dendrogram."""
    pictures = Pictures(model, X)
    stage, tree = pictures.stage, pictures.tree
    depth, outlines = [0] * tree.n, []
    for merge, (a, b) in enumerate(tree.pairs):
        depth.append(1 + max(depth[a], depth[b]))
        outline = patch(stage, tree.members(tree.n + merge), merge, 0.035 + 0.02 * depth[-1])
        outlines.append(replace(outline, width=2.5, fill=0.06))
    objects = stage.including(outlines[-1].xy).panel([*outlines[::-1], *stage.objects()], "Objects")
    caption = "Each outline on the left is the bracket of the same colour on the right."
    return Figure([objects, pictures.tree_panel(tree.plain(np.arange(tree.n - 1)))], caption)


def numbered(model: AgglomerativeClustering) -> Figure:
    """The linkage matrix of a small fitted model, beside its tree with every cluster's number."""
    tree = Dendrogram(model.linkage_matrix_)
    rows = [["makes", "left", "right", "height", "size"]]
    rows += [[f"{tree.n + t}:", *map(number, row)] for t, row in enumerate(tree.tree)]
    table = table_panel(
        rows, "linkage_matrix_", [GREY] * 5 + [HIGHLIGHT, *[INK] * 4] * (tree.n - 1)
    )
    colours = np.where(np.arange(len(tree.xy)) < tree.n, INK, HIGHLIGHT)
    numbers = [str(cluster) for cluster in range(len(tree.xy))]
    tags = Text(tree.xy, numbers, colours, 20, "left", (6, 13), bold=True, halo=True)
    caption = f"The objects are clusters 0 to {tree.n - 1}. Each merge takes the next number."
    picture = tree.panel([*tree.plain(GREY), tags], model.names_ or (), "The tree")
    return Figure([table, picture], caption)


@stepped
def meetings(model: AgglomerativeClustering, X: Data, pairs: Iterable[str]) -> Iterator[Scene]:
    """For each pair of names, their distance and the route between them in the tree."""
    pictures = Pictures(model, X)
    stage, tree = pictures.stage, pictures.tree
    for pair in pairs:
        i, j = map(list(stage.names or ()).index, pair)
        route, distance = _route(tree, i, j), pictures.between(np.array([i]), np.array([j])).item()
        caption = (
            f"{' and '.join(pair)} are {number(distance)} apart, "
            f"and meet at height {number(route[:, 1].max())}."
        )
        beside = pictures.tree_panel(tree.plain(GREY, Curve(route, HIGHLIGHT, 5)))
        marks = [Segments(stage.xy[[i, j]], HIGHLIGHT, 3), *stage.objects()]
        yield stage.scene(marks, "Objects", caption, beside, key=True)


def _route(tree: Dendrogram, i: int, j: int) -> Matrix:
    """Up from leaf i to the first merge that holds j too, and down to leaf j."""
    sides = []
    for cluster, other in ((i, j), (j, i)):
        corners = []
        while other not in tree.members(cluster):
            parent = tree.parent[cluster]
            corners += [tree.xy[cluster], (tree.xy[cluster, 0], tree.xy[parent, 1])]
            cluster = parent
        sides.append(corners)
    return np.array(sides[0] + sides[1][::-1])


@stepped
def mobile(model: AgglomerativeClustering, X: Data) -> Iterator[Scene]:
    """The same tree again and again, with one more bracket turned round each time."""
    pictures = Pictures(model, X)
    stage, upright = pictures.stage, pictures.tree
    names = [stage.name(i) for i in range(upright.n)]
    places = upright.xy[: upright.n, 0].copy()
    for turn, merge in enumerate([None, *range(upright.n - 2, -1, -1)]):
        caption = "The tree as it is usually drawn."
        if merge is not None:
            a, b = sorted(map(upright.members, upright.pairs[merge]), key=lambda m: places[m[0]])
            places[a] += len(b)
            places[b] -= len(a)
            caption = f"Swap {stage.group(a)} and {stage.group(b)}: it is still the same tree."
        tree = Dendrogram(upright.tree, places=places)
        colours = np.where(np.arange(tree.n - 1) == merge, HIGHLIGHT, INK)
        beside = tree.panel([*tree.plain(colours), tree.height_tags()], names, "Dendrogram")
        yield stage.scene(stage.objects(), "Objects", caption, beside, key=turn < 2)


def faithfulness(model: AgglomerativeClustering, X: Data, title: str = "") -> Figure:
    """A dot for each pair of objects: their distance, against the height at which they meet."""
    tree = Pictures(model, X).tree.tree
    D = dissimilarity_matrix(X, model.metric, model.p)
    xy = np.stack([D, cophenetic_distances(tree)], axis=-1)[np.triu_indices(len(D), 1)]
    top = 1.08 * xy.max()
    marks: list[Mark] = [
        Curve([(0, 0), (top, top)], GREY, dashed=True),
        Text([(0.8 * top, 0.86 * top)], ["a perfect tree"], GREY, align="right"),
        Points(xy, 0, 6, opacity=0.7),
    ]
    x, y = Axis(0, top, "distance d(i, j)"), Axis(0, top, "height at which i and j meet")
    caption = f"A dot for each pair. The correlation is {cophenetic_correlation(tree, D):.2f}."
    return Figure(Panel(marks, x, y, title, equal=True), caption)


def cuts(model: AgglomerativeClustering, X: Data, counts: Iterable[int] = range(1, 7)) -> Player:
    """A line that moves down the finished tree."""
    scenes = Scenes(model, X, Options())
    return Player(replace(scenes.ending(k), key=k == scenes.tree.n_clusters) for k in counts)


def cut_at(model: AgglomerativeClustering, X: Data, heights: list[float], first: float) -> Player:
    """The objects and their tree. A slider, which starts at `first`, moves the cut."""
    scenes = Scenes(model, X, Options())
    counts = {height: count_at_height(scenes.tree.tree, height) for height in [*heights, first]}
    return slider("height", heights, lambda height: scenes.ending(counts[height], height), first)


def last_heights(model: AgglomerativeClustering, title: str = "", most: int = 8) -> Figure:
    """For each k, a bar over the heights at which a cut leaves k clusters."""
    heights = np.r_[0, model.distances_][::-1][:most]
    k = np.arange(2, len(heights) + 1)
    bars = np.stack([np.c_[k, heights[1:]], np.c_[k, heights[:-1]]], axis=1)
    gaps = -np.diff(heights)
    longest = gaps.argmax()
    colours = np.where(k == k[longest], HIGHLIGHT, 0)
    share = f"{gaps[longest] / heights.max():.0%} of the tree's height"
    tag = Text([bars[longest].mean(axis=0)], [share], HIGHLIGHT, 17, "left", (12, 0))
    x = Axis(1.4, k[-1] + 0.6, "number of clusters k", whole=True)
    y = Axis(0, 1.1 * heights.max(), "heights that give k clusters")
    ends = Points(bars.reshape(-1, 2), np.repeat(colours, 2), 4, shape=0)
    return Figure(Panel([Segments(bars, colours, 4), ends, tag], x, y, title))


def levels(model: AgglomerativeClustering, classes: Data, counts: Iterable[int]) -> Figure:
    """For each cut of a fitted tree, how many objects of each class are in each cluster."""
    panels = []
    for k in counts:
        (panel,) = matrix(contingency_table(classes, cut_by_count(model, k)), f"k = {k}").panels
        panels.append(replace(panel, x=replace(panel.x, label="cluster"), equal=True, share=k + 2))
    return Figure(panels)


@stepped
def neighbour_arrows() -> Iterator[Scene]:
    """Why few rows need a new search after a merge: few had the pair as nearest neighbour."""
    x = [0.3, 1.0, 1.6, 3.4, 4.3, 5.6, 6.7, 7.5, 7.9, 9.1, 8.6, 10.8, 11.9, 12.6, 4.9, 11.2]
    y = [3.9, 5.2, 0.9, 0.4, 4.9, 3.9, 0.6, 2.9, 3.7, 4.9, 1.6, 0.5, 1.6, 4.4, 1.1, 5.2]
    X = np.c_[x, y]  # well spread, so that every arrow is long enough to see
    pictures = Pictures(AgglomerativeClustering(linkage="average"), X)
    stage, note = pictures.stage.framed(2.1), pictures.notes[0]
    nearest, n = np.nanargmin(note.distances, axis=1), len(stage.xy)
    tips = stage.xy[nearest] - stage.xy
    tips *= 0.012 * stage.x.length / np.linalg.norm(tips, axis=1, keepdims=True)
    arrows = np.stack([stage.xy, stage.xy[nearest] - tips], axis=1)

    def scene(picked: Indices, others: int, caption: str, *more: Mark) -> Scene:
        colours = np.where(np.isin(np.arange(n), picked), HIGHLIGHT, others)
        dots = Points(stage.xy, np.where(colours == HIGHLIGHT, HIGHLIGHT, GREY), 6, shape=0)
        marks = [*more, Segments(arrows, colours, 2.5, arrow=True), dots]
        return Scene([stage.panel(marks)], caption, key=True)

    pair = np.array(note.pair)
    stale = np.setdiff1d(np.flatnonzero(np.isin(nearest, pair)), pair)
    yield scene(pair[:0], INK, f"Each of the {n} objects remembers its nearest neighbour.")
    yield scene(pair, FAINT, f"The closest pair is the shortest of these {n} arrows.")
    caption = (
        f"They merge. Only the {len(stale)} objects that pointed at them must search again; the "
        f"other {n - 2 - len(stale)} keep their arrows."
    )
    yield scene(stale, INK, caption, patch(stage, pair, 0))
