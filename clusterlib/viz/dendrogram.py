"""The marks of a dendrogram: whole, half grown or cut."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Indices, Labels, Matrix
from ..trees import children, spans
from .marks import GREY, HIGHLIGHT, INK, Boxes, Curve, Mark, Points, Segments, Text
from .panels import number
from .render.text import told_apart
from .scene import Axis, Panel

MOST_MARKERS = 60  # along a dendrogram that fills the page


class Dendrogram:
    """Where each cluster's branch lies, and its colour. Clusters have the tree's own numbers."""

    def __init__(self, tree: Matrix, n_clusters: int = 1, places: ArrayLike | None = None) -> None:
        """At `n_clusters`, the colours are the labels. `places` may rearrange the leaves."""
        self.tree, self.n, self.pairs = tree, len(tree) + 1, children(tree)
        self.spans = spans(tree)
        self.size = self.spans[:, 1] - self.spans[:, 0]
        x = np.asarray(self.spans[: self.n, 0] if places is None else places, float).tolist()
        for left, right in self.pairs.tolist():
            x.append((x[left] + x[right]) / 2)
        self.xy = np.c_[x, np.r_[np.zeros(self.n), tree[:, 2]]]
        self.parent = np.full(len(x), len(x))
        self.parent[self.pairs] = self.n + np.arange(len(tree))[:, None]
        self.order = np.argsort(self.spans[: self.n, 0])
        self.top = 1.1 * tree[:, 2].max(initial=0) or 1.0
        self.width = float(np.clip(14 / self.n**0.5, 1, 3))
        self.n_clusters, self.colour = int(n_clusters), self.label_colours(n_clusters)
        feet = self.xy[self.pairs]
        knees = np.stack([feet[..., 0], np.repeat(tree[:, 2:3], 2, axis=1)], axis=-1)
        self.corners = np.stack([feet[:, 0], knees[:, 0], knees[:, 1], feet[:, 1]], axis=1)
        self.lines = np.stack([self.corners[:, :-1], self.corners[:, 1:]], axis=2)

    def members(self, cluster: int) -> Indices:
        return self.order[slice(*self.spans[cluster])]

    def clusters(self, made: int) -> Indices:
        """The clusters there are after `made` merges, from left to right."""
        clusters = np.flatnonzero(self.parent[: self.n + made] >= self.n + made)
        return clusters[np.argsort(self.spans[clusters, 0])]

    def homes(self, made: int) -> Indices:
        """Each object's cluster after `made` merges."""
        clusters = self.clusters(made)
        return np.repeat(clusters, self.size[clusters])[self.spans[: self.n, 0]]

    def labels(self, made: int) -> Labels:
        """The same, with the clusters numbered in order of their first object."""
        _, first, labels = np.unique(self.homes(made), return_index=True, return_inverse=True)
        return first.argsort().argsort()[labels]

    def branches(self, colour: ArrayLike, opacity: ArrayLike = 1) -> Segments:
        """The three lines of each merge's bracket, given one look for all or one for each."""
        colour, opacity = (np.repeat(v, 3) if np.ndim(v) else v for v in (colour, opacity))
        return Segments(self.lines, colour, self.width, opacity)

    def plain(self, colour: ArrayLike, *more: Mark) -> list[Mark]:
        """The whole tree, and perhaps more marks, over grey leaves."""
        return [self.branches(colour), *more, self.leaves(GREY)]

    def grown(self, made: int, colours: Labels, rest: float = 0) -> list[Mark]:
        """The first merges in their objects' colours, and the others with opacity `rest`."""
        done = np.arange(self.n - 1) < made
        own = colours[self.order[self.spans[self.n :, 0]]]
        branches = self.branches(np.where(done, own, GREY), np.where(done, 1, rest))
        return [branches, self.leaves(colours)]

    def leaves(self, colours: ArrayLike) -> Mark:
        """A marker for each object; for many objects, a strip of their colours."""
        if self.n <= MOST_MARKERS:
            return Points(self.xy[: self.n], colours, min(6, 18 / self.n**0.45))
        return Boxes(self._strip, colours)

    @cached_property
    def _strip(self) -> Matrix:
        return self.xy[: self.n, None] + np.array([(-0.5, 0), (0.5, -self.top / 20)])

    def line_height(self, k: int) -> float | None:
        """Where a horizontal line leaves k clusters. A tie or an inversion may leave no room."""
        below = self.tree[: self.n - k, 2].max(initial=0)
        above = self.tree[self.n - k :, 2].min(initial=self.top)
        return float(below + above) / 2 if below < above else None

    def cut(self, k: int, height: float | None = None) -> list[Mark]:
        """The tree cut into k clusters: a line, or if none will do a dot on each cluster's top."""
        made = self.n - k
        marks = self.grown(made, self.colour[self.homes(made)], rest=1)
        height = self.line_height(k) if height is None else min(height, 0.98 * self.top)
        if height is None:
            return [*marks, Points(self.xy[self.clusters(made)], HIGHLIGHT, 9, style="hollow")]
        return [*marks, Curve([(-1, height), (self.n, height)], HIGHLIGHT, 2.5, dashed=True)]

    def height_tags(self, start: int = 0, stop: int | None = None, colour: int = INK) -> Text:
        """The height of each merge in that range, written over its bracket."""
        xy = self.xy[self.n :][start:stop]
        tags = Text(xy, list(map(number, xy[:, 1])), colour, 16, "left", (4, 11), halo=True)
        near_the_edge = (xy[:, 0] > 0.8 * self.n).any()
        return replace(tags, align="right", offset=(-4, 11)) if near_the_edge else tags

    def panel(self, marks: Sequence[Mark], names: Sequence[str] = (), title: str = "") -> Panel:
        ticks = sorted(zip(self.xy[:, 0], told_apart(names, 16), strict=False))
        room = 0.6 + self.n / 100
        x, y = Axis(-room, self.n - 1 + room, ticks=ticks), Axis(-self.top / 20, self.top, "height")
        return Panel(marks, x, y, title)

    def label_colours(self, k: int) -> Labels:
        """A merged cluster keeps the colour of its larger part."""
        colour, size = np.zeros(len(self.xy), dtype=np.intp), self.size.tolist()
        for merge, pair in reversed(list(enumerate(self.pairs.tolist()))):
            larger, smaller = sorted(pair, key=lambda each: -size[each])
            colour[larger], colour[smaller] = colour[self.n + merge], self.n - 1 - merge
        renamed = np.arange(self.n)
        renamed[colour[self.homes(self.n - k)]] = self.labels(self.n - k)
        return renamed[colour]
