"""What the multi-view stories share: the views side by side, graphs, and view weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import aslinearoperator
from scipy.spatial.distance import cdist

from ....core.arrays import Data, Graph, Indices, Labels, Mask, Matrix, Rows, Vector
from ....core.views import lined_up
from ....multiview.views import Views, as_views
from ....numerics.euclidean import dense
from ....numerics.svd import principal_components
from ...marks import GREY, HIGHLIGHT, Mark, Points, Segments, Text
from ...panels import MOST_NUMBERS, bars_panel, counted, matrix_panel, number
from ...render.text import told_apart
from ...scene import Choice, Panel, Question, Scene
from ...stage import Stage
from ...story import Options
from ..graph_pictures import blocks_panel, edges

MOST_VIEWS = 8  # panels in one scene


@dataclass(frozen=True, eq=False)
class Gallery:
    """A flat picture of each view. One object, `followed`, is ringed in all of them."""

    views: Views  # scaled, as the algorithm sees them
    stages: list[Stage]  # each of the objects that its view has
    followed: int
    compact: bool
    beside_code: bool = False  # then two panels are all that stay legible

    @classmethod
    def showing(cls, views: Views, X: Data, options: Options, as_given: bool = True) -> Self:
        """A wide view shows scaled and projected. One of two columns may show as it is in X."""
        names = views.object_names if options.names is None else list(options.names)
        if names is not None and len(names) != views.n:
            raise ValueError(f"There are {len(names)} names for {views.n} objects.")
        given, frames = as_views(X, allow_missing=True), lined_up(X, allow_missing=True)[1]
        stages = [
            _stage(_shown(raw, table, as_given)[has], raw.shape[1], frame, has, names)
            for raw, table, frame, has in zip(
                given.tables, views.tables, frames, given.present, strict=True
            )
        ]
        views = replace(views, present=given.present, object_names=names)  # empty documents show
        followed = int(views.present.sum(axis=0).argmax())
        return cls(views, stages, followed, options.compact, options.code)

    def only(self, kept: Mask) -> Self:
        return replace(self, views=self.views.only(kept), stages=list(compress(self.stages, kept)))

    @cached_property
    def _short_names(self) -> Sequence[str]:
        return told_apart(self.views.object_names or [], 24)

    def name(self, i: int) -> str:
        return self._short_names[i] if self._short_names else f"#{i}"

    def title(self, v: int) -> str:
        return told_apart(self.views.names, 24)[v]

    def shown(self, most: int = MOST_VIEWS) -> range:
        """The views that get a panel."""
        return range(min(len(self.stages), 1 if self.compact else most))

    def panel(
        self, v: int, labels: ArrayLike = GREY, graph: Graph | None = None, title: str | None = None
    ) -> Panel:
        """View v, coloured by all n objects' `labels`, over the edges of an n x n `graph`."""
        stage, present = self.stages[v], self.views.present[v]
        if graph is not None and not present.all():
            graph = graph[np.ix_(present, present)]
        marks: list[Mark] = [] if graph is None else [edges(stage.xy, graph)]
        marks += stage.objects(np.asarray(labels)[present] if np.ndim(labels) else labels)
        if present[self.followed]:
            marks += self.ring(stage, int(present[: self.followed].sum()))
        return stage.panel(marks, self.title(v) if title is None else title)

    def panels(
        self, labels: ArrayLike = GREY, graph: Graph | None = None, most: int = MOST_VIEWS
    ) -> list[Panel]:
        return [self.panel(v, labels, graph) for v in self.shown(most)]

    def ring(self, stage: Stage, row: int) -> list[Mark]:
        """The followed object, which is in that row of the stage."""
        at, name = stage.xy[[row]], self.name(self.followed)
        tag = Text(at, [name], HIGHLIGHT, offset=(0, 22), bold=True, halo=True)
        return [ringed(stage, [row])] + [tag] * (not len(stage.name_tags.texts))

    def matrix(self, M: Graph, labels: Labels, title: str) -> Panel:
        """An n x n matrix: with names and numbers if it is small, or else sorted into blocks."""
        n = self.views.n
        if n > MOST_NUMBERS:
            return blocks_panel(M, labels, title)
        values = (M @ np.eye(n)).round(2)
        names = [self.name(i) for i in range(n)]
        return matrix_panel(np.where(values == 0, np.nan, values), names, title, digits=2)

    @property
    def sorting(self) -> str:
        """A sentence for the first caption under a `matrix`."""
        return " Rows and columns are sorted by final cluster." * (self.views.n > MOST_NUMBERS)

    def scene(self, panels: Sequence[Panel], headline: str, more: str = "", **rest: Any) -> Scene:
        """Beside another run, only the last panel and the headline show."""
        if self.compact:
            return Scene(panels[-1:], headline, **rest)
        return Scene(panels, f"{headline} {more}".strip(), **rest)

    def opening(self) -> Scene:
        m, shown = len(self.stages), len(self.shown())
        views = counted(m, "view") + f" ({shown} shown)" * (shown < m)
        ring = f" The ring marks the same object, {self.name(self.followed)}, in each."
        caption = f"{self.views.n:,} objects in {views}." + ring * (shown > 1)
        return Scene(self.panels(), caption, key=True)

    def ending(self, labels: Labels, how: str) -> Scene:
        """The result in every view. `how` starts the caption: "k-means on the embedding"."""
        sizes = np.bincount(labels)
        several = f"{len(sizes)} clusters of {listed(sizes)} objects"
        found = several if len(sizes) > 1 else "one cluster"
        caption = f"{found}." if self.compact else f"{how} gives {found}."
        if len(self.shown()) > 1:
            caption += f" The ring marks {self.name(self.followed)} in each view."
        return Scene(self.panels(labels), caption, labels=labels, key=True)

    def weights_panel(self, weights: Vector, largest: float | None = None) -> Panel:
        """A bar for each view. Pass the run's `largest` weight, so that the scale holds still."""
        bars = dict(zip(self.views.names, weights, strict=True))
        return bars_panel(bars, "view weights", largest=largest, digits=2)

    def strongest_link(self, i: int, where: str, mean: Vector, rows: Matrix) -> Question | None:
        """Asks where the `mean` of i's `rows` in the views is largest, and offers five objects."""
        ranked, in_first = np.argsort(-mean, kind="stable"), np.flatnonzero(self.views.present[0])

        def answer(j: int) -> tuple[Choice, bool, str]:
            why = (
                f"The edge to {self.name(j)} weighs {listed(rows[:, j], 2)} in the views: mean "
                f"{number(mean[j], 2)}. The largest mean is {number(mean.max(), 2)}."
            )
            choice = Choice(self.name(j), self.stages[0].xy[in_first == j])
            return choice, bool(np.isclose(mean[j], mean.max())), why

        prompt = f"Who will be {self.name(i)}'s strongest link in {where}?"
        offered = np.sort(ranked[ranked != i][:5])
        return Question.pick_one(prompt, map(answer, offered)) if mean.any() else None


def row_of(W: Graph, i: int) -> Vector:
    return dense(W[[i]])[0]


def products(R: Matrix) -> Graph:
    """RR', as an operator that never holds all n x n entries."""
    return aslinearoperator(R) @ aslinearoperator(R.T)


def embedding_panel(gallery: Gallery, F: Rows, labels: ArrayLike, title: str) -> Panel:
    """The n objects at the rows of F, with the followed one ringed."""
    stage = _stage(F, F.shape[1], None, np.ones(F.shape[0], bool), gallery.views.object_names)
    points, tags = stage.objects(labels)
    tags = _shared_tags(stage) if len(stage.name_tags.texts) else tags
    panel = stage.panel([points, *gallery.ring(stage, gallery.followed), tags], title)
    return panel.without_ticks()


def _shared_tags(stage: Stage) -> Text:
    """One name tag for each clump: an embedding puts a cluster's objects on top of each other."""
    near = cdist(stage.xy, stage.xy) < 0.08 * (stage.y.stop - stage.y.start)
    count, clump = connected_components(near)
    members = [np.flatnonzero(clump == j) for j in range(count)]
    xy = [stage.xy[rows].mean(axis=0) for rows in members]
    texts = [stage.group(rows).strip("{}") for rows in members]
    return Text(xy, texts, size=16, align="left", offset=(18, 0), bold=True, halo=True)


def ringed(stage: Stage, rows: list[int] | Mask) -> Points:
    return Points(stage.xy[rows], HIGHLIGHT, stage.size + 7, style="hollow")


def fan(stage: Stage, i: int, j: Indices, shares: Vector, colour: int = HIGHLIGHT) -> Segments:
    """The edges from i to those of the objects j that have a share, each as thick as that."""
    return Segments(
        [stage.xy[[i, each]] for each in j[shares > 0]], colour, 1 + 9 * shares[shares > 0]
    )


def upright(low: float | Vector, high: Vector, half: float = 0.3) -> Matrix:
    """The corners of bars that stand at 0, 1, 2 and so on."""
    x = np.arange(len(high))
    return np.stack([np.c_[x - half, low + 0 * x], np.c_[x + half, high]], axis=1)


def with_line(bars: Panel, at: float, label: str) -> Panel:
    """Bars, over a line to compare them with."""
    count = len(bars.y.ticks or ())
    room = max(0, 4 - count) / 2  # or one bar would be as fat as the panel
    y = replace(bars.y, start=bars.y.start + room, stop=bars.y.stop - room)
    line = Segments([[(at, -0.9), (at, count - 0.1)]], HIGHLIGHT, 1.5)
    marks = [replace(mark, halo=True) if isinstance(mark, Text) else mark for mark in bars.marks]
    return replace(bars, marks=[line, *marks], x=replace(bars.x, label=label), y=y)


def listed(values: ArrayLike, digits: int = 3) -> str:
    """Such as "3, 5 and 4", or "3 to 9" where the list would be long."""
    numbers = np.asarray(values, dtype=float)
    if len(numbers) > 6:
        low, high = (number(value, digits) for value in (numbers.min(), numbers.max()))
        return low if low == high else f"{low} to {high}"
    *rest, final = (number(value, digits) for value in numbers)
    return f"{', '.join(rest)} and {final}" if rest else final


def _shown(raw: Rows, scaled: Rows, as_given: bool) -> Rows:
    """MVCC's scaling adds columns, and a flat view should stay flat."""
    return raw if raw.shape[1] <= 2 and (as_given or scaled.shape[1] > 2) else scaled


def _stage(
    table: Rows, columns: int, frame: Data, present: Mask, names: Sequence[str] | None
) -> Stage:
    if issparse(table):
        coordinates = principal_components(table, 3).coordinates
        table = coordinates if coordinates.size else np.zeros((table.shape[0], 1))
    own = None if names is None else [name for name, has in zip(names, present, strict=True) if has]
    stage = (Stage.in_any_units if columns == 2 else Stage.of)(table, own)
    if own is None and not present.all():  # row numbers must be those of the whole set
        numbers = [f"#{i}" for i in np.flatnonzero(present)]
        stage = replace(stage, names=numbers if len(numbers) <= 12 else None)
    x, y, *_ = [*map(str, getattr(frame, "columns", [])), "", ""]
    if columns > 2:
        x, y = f"{columns:,} columns, projected", ""
    return replace(stage, x=replace(stage.x, label=x), y=replace(stage.y, label=y))
