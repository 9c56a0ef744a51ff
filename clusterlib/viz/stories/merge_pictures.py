"""The three linked views of agglomerative clustering: the objects, the matrix and the tree."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np
from scipy.spatial import ConvexHull

from ...core.arrays import Data, Indices, Labels, Matrix
from ...distances import Space, distances_between
from ...hierarchical import AgglomerativeClustering
from ...linkages import GEOMETRIC
from ..dendrogram import Dendrogram
from ..marks import GREY, HIGHLIGHT, STAR, Curve, Mark, Points, Segments
from ..panels import matrix_panel
from ..render.text import shortened
from ..scene import Objects, Panel
from ..stage import Stage
from .density import circle
from .merge_log import WHOLE_MATRIX, take_notes

MOST_LINKS = 60  # lines drawn between two clusters
MOST_TRAILS = 500  # objects, for single linkage to leave its links behind
MOST_LEAF_NAMES = 20


class Pictures:
    """`made` always counts the merges that have been made so far."""

    def __init__(self, model: AgglomerativeClustering, X: Data, names: Sequence[str] | None = None):
        self.model, self.notes = model, take_notes(*model.prepare(X))
        tree, labels = model.cut(note.merge for note in self.notes)
        self.tree = Dendrogram(tree, labels.max() + 1)
        self.stage = Stage.by_metric(X, model.metric, names)
        self.linkage = "own" if callable(model.linkage) else model.linkage
        self._leaves = Objects(self.tree.xy[: self.tree.n], self.stage.names)
        self._table = Space.of(X, model.metric, model.p).table

    def between(self, A: Indices, B: Indices) -> Matrix:
        """The distances between two sets of objects."""
        if self.model.metric == "precomputed":
            return self._table[np.ix_(A, B)]
        return distances_between(self._table[A], self._table[B], self.model.metric, self.model.p)

    def colours(self, made: int) -> Labels:
        """An object stays grey until it joins another."""
        homes = self.tree.homes(made)
        return np.where(homes < self.tree.n, GREY, self.tree.colour[homes])

    def objects(self, made: int, about_to_merge: bool = False) -> Panel:
        colours = self.colours(made)
        marks = self._behind(made, colours)
        if not about_to_merge:
            return self.scatter([*marks, *self.stage.objects(colours)])
        pair = self.notes[made].pair
        merging = self.tree.parent[self.tree.homes(made)] == self.tree.n + made
        opacity = np.where(merging, 1, 0.4) if self.tree.n > WHOLE_MATRIX else 1
        points, names = self.stage.objects(colours, opacity)
        links, ends = self._deciding(*pair)
        return self.scatter([*marks, links, points, ends, names])

    def cut(self, k: int, height: float | None = None) -> list[Panel]:
        """The objects and the tree, cut into k clusters."""
        made = self.tree.n - k
        colours = self.tree.colour[self.tree.homes(made)]
        marks = [*self._behind(made, colours), *self.stage.objects(colours)]
        return [self.scatter(marks), self.tree_panel(self.tree.cut(k, height))]

    def matrix(self, made: int, highlight: Sequence[tuple[int, int]] = ()) -> Panel:
        """The distances between the clusters, whose markers stand on the diagonal."""
        note, count = self.notes[made], self.tree.n - made
        shown, names = len(note.clusters), [self._tag(cluster) for cluster in note.clusters]
        cells = [(note.place(a), note.place(b)) for a, b in highlight]
        title = "Matrix, {0:,} × {0:,}" if shown == count else "Part of the {0:,} × {0:,} matrix"
        row = np.full(2 * self.tree.n, -1)  # of each cluster, if it is shown
        row[note.clusters] = np.arange(shown)
        panel = matrix_panel(
            note.distances,
            names if shown <= 15 else None,
            title.format(count),
            column_names=names if max(map(len, names)) * shown <= 30 else [],
            digits=3 if shown <= 7 else 2,
            highlight=cells + [cell[::-1] for cell in cells],
            rows=row[self.tree.homes(made)],
        )
        colours = np.where(note.clusters < self.tree.n, GREY, self.tree.colour[note.clusters])
        return panel.plus(Points(np.repeat(np.arange(shown), 2), colours, min(7, 70 / shown)))

    def dendrogram(self, made: int, about_to_merge: bool = False) -> Panel:
        marks = self.tree.grown(made, self.colours(made))
        if about_to_merge:
            marks.insert(1, Curve(self.tree.corners[made], HIGHLIGHT, 3))
            marks.append(self.tree.height_tags(made, made + 1, HIGHLIGHT))
        return self.tree_panel(marks)

    def tree_panel(self, marks: Sequence[Mark]) -> Panel:
        named = range(self.tree.n if self.tree.n <= MOST_LEAF_NAMES else 0)
        panel = self.tree.panel(marks, [self.stage.name(i) for i in named], "Dendrogram")
        return replace(panel, share=0.85, objects=self._leaves)

    def deciding_objects(self, a: int, b: int) -> tuple[int, int]:
        """The farthest pair across two clusters for complete linkage; else the closest."""
        A, B = self.tree.members(a), self.tree.members(b)
        block = self.between(A, B)
        place = block.argmax() if self.linkage == "complete" else block.argmin()
        return A.item(place // len(B)), B.item(place % len(B))

    def scatter(self, marks: Sequence[Mark]) -> Panel:
        return replace(self.stage.panel(marks, "Objects"), share=1.25)

    def _deciding(self, a: int, b: int) -> tuple[Segments, Points]:
        """The distances that make up the linkage of a and b, and marks on their ends."""
        A, B, xy = self.tree.members(a), self.tree.members(b), self.stage.xy
        if self.linkage in GEOMETRIC and len(A) + len(B) > 2:
            ends = self._centres[[a, b]]
            return Segments(ends, HIGHLIGHT, 3), Points(ends, HIGHLIGHT, 7, STAR, style="outlined")
        if self.linkage in ("single", "complete"):
            links = np.array([self.deciding_objects(a, b)])
        elif len(A) * len(B) <= MOST_LINKS:
            links = np.array(list(product(A, B)))
        else:
            rng = np.random.default_rng(0)
            links = np.c_[rng.choice(A, MOST_LINKS), rng.choice(B, MOST_LINKS)]
        ringed = np.unique(links if len(links) <= 9 else links[:0])
        weight = len(links) ** -0.25
        rings = Points(xy[ringed], HIGHLIGHT, self.stage.size + 5, style="hollow")
        return Segments(xy[links], HIGHLIGHT, 3 * weight, weight), rings

    @cached_property
    def _centres(self) -> Matrix:
        """Every cluster's mean; for median linkage, the midpoint of its two parts."""
        centres = (self.stage.xy @ (1, 1j)).tolist()
        size = [1] * len(self.tree.size) if self.linkage == "median" else self.tree.size.tolist()
        for a, b in self.tree.pairs.tolist():
            centres.append((size[a] * centres[a] + size[b] * centres[b]) / (size[a] + size[b]))
        return np.c_[np.real(centres), np.imag(centres)]

    @cached_property
    def links(self) -> Indices:
        """The deciding pair of every merge: for single linkage, a minimum spanning tree."""
        pairs = [self.deciding_objects(*note.pair) for note in self.notes]
        return np.array(pairs, dtype=np.intp).reshape(-1, 2)

    def _behind(self, made: int, colours: Labels) -> list[Mark]:
        """A patch behind each cluster, and the links that single linkage has used."""
        tree, few = self.tree, self.tree.n <= WHOLE_MATRIX
        merged = [cluster for cluster in tree.clusters(made) if cluster >= tree.n] if few else []
        marks: list[Mark] = [patch(self.stage, tree.members(c), tree.colour[c]) for c in merged]
        if self.linkage == "single" and tree.n <= MOST_TRAILS:
            shown = 0.7 * (np.arange(tree.n - 1) < made)
            marks.append(Segments(self.stage.xy[self.links], colours[self.links[:, 0]], 2, shown))
        return marks

    def _tag(self, cluster: int) -> str:
        """A name short enough for a matrix: "ABC", or "Rome+2"."""
        members = np.sort(self.tree.members(cluster))
        names = [self.stage.name(i) for i in members[:5]]
        if len(members) <= 5 and all(name.isalpha() and len(name) == 1 for name in names):
            return "".join(names)
        return shortened(names[0], 7) + f"+{len(members) - 1}" * (len(members) > 1)


def patch(stage: Stage, members: Indices, colour: int, margin: float = 0.05) -> Curve:
    """A rounded area behind these objects. `margin` is a share of the picture's width."""
    radius, origin = margin * stage.x.length, stage.xy[0]
    around = ((stage.xy[members, None] - origin) / radius + circle(24)[:-1]).reshape(-1, 2)
    return Curve(origin + radius * around[ConvexHull(around).vertices], colour, 0, fill=0.18)
