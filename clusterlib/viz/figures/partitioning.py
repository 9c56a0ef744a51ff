"""Figures for the lesson on partitioning."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Data, Indices, Labels, Matrix
from ...core.inputs import as_points
from ...distances import distances_between
from ...kmeans import KMeans
from ...kmedoids import KMedoids
from ...metrics.gap import Gap
from ...metrics.quality import silhouette_samples, within_cluster_sum_of_squares
from ...numerics.centres import centroids
from ...numerics.medoids import RunningTotals
from ..figure import Figure, stepped
from ..marks import GREY, HIGHLIGHT, INK, Boxes, Mark, Points, Segments, Text
from ..panels import columns, curves_panel, image_panel, number
from ..player.player import Player
from ..plot.silhouettes import silhouette
from ..scene import Axis, Panel, Scene
from ..stage import Stage
from ..stories.partitions import cells, members, rings, spokes, stars


def quality(X: Data, labels: ArrayLike, measure: str = "centroid") -> Figure:
    """A partition, with what each object adds to its cost written on a line to its centre."""
    stage, points, clusters = Stage.of(X), as_points(X), np.asarray(labels)
    k, is_medoid = clusters.max() + 1, measure == "medoid"
    centres = centroids(points, clusters, k)
    if is_medoid:
        centres = points[RunningTotals(distances_between(points, points), clusters).medoids]
    terms = np.linalg.norm(points - centres[clusters], axis=1) ** (1 if is_medoid else 2)
    xy, shown = stage.project(centres), terms > 0
    texts = [number(term) for term in terms[shown]]
    marks = [*spokes(stage, clusters, xy), *_starred(stage, clusters, xy)]
    marks.append(_in_red(stage.xy[shown], texts))
    name, what = ("M", "distances") if is_medoid else ("W", "squared distances")
    title = f"{name} = {number(terms.sum(), 4)}"
    return Figure(stage.panel(marks, title), f"In red, the {what} to the {measure}s (stars).")


def _starred(stage: Stage, labels: Labels, xy: Matrix) -> list[Mark]:
    return [*members(stage, labels), *stars(xy, numbered=False)]


def _in_red(xy: Matrix, texts: list[str]) -> Text:
    return Text(xy, texts, HIGHLIGHT, 17, offset=(0, -22), bold=True, halo=True)


@stepped
def every_split(X: Data) -> Iterator[Scene]:
    """All partitions of a few objects into two clusters, from the worst to the best."""
    stage = Stage.of(X)
    splits = [np.array((0, *rest)) for rest in product((0, 1), repeat=len(X) - 1) if any(rest)]
    splits.sort(key=lambda labels: -within_cluster_sum_of_squares(X, labels))
    costs = [within_cluster_sum_of_squares(X, labels) for labels in splits]
    bars = columns(np.arange(1, len(splits) + 1), costs, 0.8)
    x, y = Axis(0, len(splits) + 1, "partition", whole=True), Axis(0, 1.05 * costs[0])
    ranking = Panel([Boxes(bars, GREY, 0.5)], x, y, "W of every partition", share=0.8)
    for labels, bar in zip(splits, bars, strict=True):
        groups = " and ".join(stage.group(np.flatnonzero(labels == j)) for j in (0, 1))
        panels = [*quality(X, labels).panels, ranking.plus(Boxes([bar], HIGHLIGHT))]
        yield Scene(panels, f"{groups}: W = {number(bar[1, 1], 4)}.")


def clusters(model: KMeans | KMedoids, X: Data, title: str = "", borders: bool = False) -> Figure:
    """What a model makes of X: its clusters and their centres."""
    stage = Stage.of(X).framed() if borders else Stage.of(X)
    xy = stage.project(np.asarray(model.fit(X).cluster_centers_))
    marks = [*cells(stage, xy) * borders, *_starred(stage, model.labels_, xy)]
    return Figure(stage.panel(marks, title or f"Cost {number(model.inertia_)}"))


@stepped
def outlier(X: Matrix, places: Sequence[ArrayLike], k: int) -> Iterator[Scene]:
    """k-means beside k-medoids, while one extra object moves away."""
    room = Stage.of(np.vstack([X, *places]))
    y = Axis(room.y.middle - room.x.length / 10, room.y.middle + room.x.length / 10, ticks=())
    for place in places:
        stage = replace(room, xy=np.vstack([X, place]), y=y)
        panels, sizes = [], []
        for title, model in ("k-means", KMeans(k)), ("k-medoids", KMedoids(k)):
            order = np.argsort(np.asarray(model.fit(stage.xy).cluster_centers_)[:, 0])
            labels, xy = np.argsort(order)[model.labels_], np.asarray(model.cluster_centers_)[order]
            marks = [*_starred(stage, labels, xy), rings(stage, [-1])]
            panels.append(replace(stage.panel(marks, title), share=1.45))
            sizes.append(f"{title} {' + '.join(map(str, np.bincount(labels)))}")
        caption = f"The outlier is at {number(stage.xy[-1, 0])}. Cluster sizes: {'; '.join(sizes)}."
        yield Scene(panels, caption, columns=1)


def one_silhouette(X: Data, labels: ArrayLike, i: int) -> Figure:
    """The distances that make up one object's silhouette, where there are two clusters."""
    stage, clusters = Stage.of(X), np.asarray(labels)
    others = np.delete(np.arange(len(clusters)), i)
    ends, own = stage.xy[others], clusters[others] == clusters[i]
    lengths = np.linalg.norm(ends - stage.xy[i], axis=1)
    marks = [
        Segments([(stage.xy[i], end) for end in ends], clusters[others], 2),
        *stage.objects(clusters),
        Text(ends, [f"{length:.2f}" for length in lengths], INK, 17, offset=(6, -21), halo=True),
        rings(stage, [i]),
    ]
    a, b, s = lengths[own].mean(), lengths[~own].mean(), silhouette_samples(X, clusters)[i]
    title = f"Distances from {stage.name(i)}"
    return Figure(stage.panel(marks, title), f"a = {a:.2f}, b = {b:.2f}, s = {s:.2f}.")


def elbows(samples: dict[str, Data], ks: Sequence[int], elbow: int) -> Figure:
    """The cost of k-means against k, for each named data set. The first has its elbow ringed."""
    panels: list[Panel] = []
    for name, X in samples.items():
        costs = [KMeans(k, n_init=5).fit(X).inertia_ for k in ks]
        ring = None if panels else ks.index(elbow)
        panels.append(curves_panel(ks, costs, name, "k", "W", highlight=ring, from_zero=True))
    return Figure(panels, "W falls with k, with or without groups.")


def silhouettes(X: Data, ks: Iterable[int]) -> Player:
    """The clusters of k-means beside their silhouettes, for each k. The best mean is the poster."""
    scenes, means = [], []
    for k in ks:
        model = KMeans(k)
        both = clusters(model, X, f"k = {k}") | silhouette(X, model.labels_)
        scenes.append(Scene(both.panels, f"k = {k}. {both.caption}"))
        means.append(silhouette_samples(X, model.labels_).mean())
    return Player([replace(s, key=m == max(means)) for s, m in zip(scenes, means, strict=True)])


def gap(result: Gap, title: str) -> Figure:
    """log W for the data and for noise, and the gap between them with its errors."""
    logs = {"noise": result.expected, "data": result.observed}
    ks, best = result.ks, result.best_k - 1
    ends = result.gaps[:, None] + result.errors[:, None] * (-1, 1)
    bars = Segments(np.stack([np.c_[ks, ks], ends], axis=-1), INK)
    gaps = curves_panel(ks, result.gaps, "The gap between them", "k", highlight=best).plus(bars)
    panels = [curves_panel(ks, logs, title, "k", "log W"), replace(gaps, y=Axis.around(ends))]
    return Figure(panels, f"The gap statistic chooses k = {result.best_k}.")


def disputed_pairs(X: Data, classes: Data, labels: Data) -> Figure:
    """Clusters, with a line for each pair that is together in only one of two labellings."""
    stage, pairs = Stage.of(X), list(combinations(range(len(X)), 2))
    disputed = [(i, j) for i, j in pairs if (classes[i] == classes[j]) != (labels[i] == labels[j])]
    marks = [Segments(stage.xy[np.array(disputed)], HIGHLIGHT, 2), *stage.objects(labels)]
    groups = (stage.group(np.flatnonzero(np.equal(classes, c))) for c in np.unique(classes))
    panel = stage.panel(marks, f"The classes are {' and '.join(groups)}")
    return Figure(panel, f"Colours are clusters. In red, the {len(disputed)} pairs in dispute.")


def hard_shapes(shapes: dict[str, tuple[Matrix, Labels]], models: dict[str, KMeans]) -> Figure:
    """A row of true groups, above what k-means makes of each."""
    true, found = [], []
    for name, (X, groups) in shapes.items():
        found += clusters(models[name], X, "k-means", borders=True).panels
        true.append(replace(found[-1], marks=members(Stage.of(X), groups), title=name))
    caption = "Above, the true groups. Below, the best of many starts, with the true k."
    return Figure(true + found, caption, columns=len(shapes))


@stepped
def repainted(photograph: Matrix, ks: Iterable[int]) -> Iterator[Scene]:
    """A photograph in k colours, with its palette, for each k."""
    pixels = photograph.reshape(-1, 3)
    original = image_panel(photograph, f"{len(np.unique(pixels, axis=0)):,} colours")
    for k in ks:
        model = KMeans(k, n_init=1, tol=1e-4).fit(pixels)
        palette, labels = model.cluster_centers_, model.labels_
        painted = image_panel(palette[labels].reshape(photograph.shape), f"{k} colours")
        error = 255 * np.sqrt(model.inertia_ / pixels.size)
        caption = (
            f"k = {k}: {np.log2(k):g} of 24 bits a pixel. Red, green and blue are typically "
            f"{error:.0f} off, on a scale of 0 to 255."
        )
        panels = [original, painted, _palette(palette, np.bincount(labels))]
        yield Scene(panels, caption, key=k == 8)


def _palette(colours: Matrix, counts: Indices) -> Panel:
    """Bands from dark to light, each as thick as its share of the pixels."""
    order = np.argsort(colours.sum(axis=1))
    bands = np.repeat(order, counts[order])[np.linspace(0, counts.sum() - 1, 150).astype(int)]
    return replace(image_panel(np.repeat(colours[bands, None], 50, 1), "The centres"), share=0.5)


def chances(X: Data, first: int) -> Figure:
    """Each object's chance of becoming the second centre under k-means++."""
    stage, points = Stage.of(X), as_points(X)
    squares = ((points - points[first]) ** 2).sum(axis=1)
    shares = squares / squares.sum()
    marks = [
        Points(stage.xy, GREY, 45 * np.sqrt(shares), opacity=0.3),
        *_starred(stage, np.full(len(shares), GREY), stage.xy[[first]]),
        _in_red(stage.xy, [f"{share:.0%}" for share in shares]),
    ]
    listed, total = ", ".join(map(number, squares)), number(squares.sum())
    return Figure(stage.panel(marks), f"Squared distances: {listed}. Total {total}.")
