"""The story of MVCC: ratios grow and shrink the memberships, and the concepts come apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, pairwise

import numpy as np
from numpy.typing import ArrayLike

from ....core.arrays import Data, Labels, Matrix
from ....core.views import lined_up
from ....multiview.concepts import MVCC, Ratios, Round
from ...marks import GREY, HIGHLIGHT, INK, Boxes, Mark, Text
from ...panels import MOST_NUMBERS
from ...scene import Axis, Panel, Scene, Shot
from ...story import Options, tell
from .pieces import Gallery, listed, ringed
from .preparation import opened

SHOWN_ROUNDS = {1, 2, 3, 5, 10, 15, 20, 30, 40, 50, 70, 100, 150}  # the pace slows as it goes
EXPLAINED_ROUNDS = 3  # the first few also show their ratios
MOST_BARS, MOST_COLUMNS, MOST_VIEWS = 240, 8, 3


@tell.register
def mvcc_story(model: MVCC, X: Data, options: Options) -> Iterator[Shot]:
    opening, gallery, start = islice(steps := opened(model, X, options), 3)
    ratios: list[Ratios] = []
    rounds = [start]
    result = start
    for following in steps:
        step, result = result, following
        if isinstance(step, Ratios) and len(ratios) < EXPLAINED_ROUNDS:
            ratios.append(step)
        elif isinstance(step, Round) and step.number in SHOWN_ROUNDS:
            rounds.append(step)
    # The result only relabels the last round, and it is the round that leads to the code.
    rounds = [shown for shown in rounds if shown is not step] + [step]
    given = dict(zip(*lined_up(X, allow_missing=False), strict=True))
    run = Run(gallery, [column_names(given[name]) for name in gallery.views.names], result)
    yield from opening.scenes()
    yield run.round_scene(start.labels, start)
    if run.small:
        yield run.concept_scene(start, "Each concept starts near the mean of its cluster.")
    for before, step in pairwise(rounds):
        if step.number <= len(ratios):
            yield partial(run.ratio_scene, before, ratios[before.number])
        yield partial(run.round_scene, before.labels, step)
    yield run.concept_scene(result, "The final concepts say what each cluster is about.")
    yield replace(run.gallery.ending(result.labels, "The consensus"), key=False)


@dataclass(frozen=True, eq=False)
class Run:
    """The scenes of one fit. Its `result` fixes the order of the rows, so that bars only grow."""

    gallery: Gallery
    columns: list[list[str]]
    result: Round

    @property
    def small(self) -> bool:
        return max(self.result.C.shape) <= MOST_NUMBERS

    def round_scene(self, before: Labels, step: Round) -> Scene:
        labels = self.result.labels if step.number == self.result.number else step.labels
        gallery, moved, shown = self.gallery, before != labels, self.gallery.shown(MOST_VIEWS)
        panels = [self.memberships(step.V[v], f"V: {gallery.title(v)}") for v in shown]
        panels.append(self.memberships(step.C, "consensus C"))
        if not self.small:  # in a small table, the rows have names and speak for themselves
            stage = gallery.stages[0]
            marks = [*stage.objects(labels), ringed(stage, moved)]
            panels.append(replace(stage.panel(marks, f"clusters, in {gallery.title(0)}"), share=2))
        if step.number == 0:
            headline = "Every view starts from the same partition."
            more = "A bar is one object's membership of one concept."
        else:
            headline = f"Round {step.number}: {who(gallery, moved)} changed cluster"
            headline += " (ringed)." if moved.any() and not self.small else "."
            disputed = np.any(step.V.argmax(axis=2) != step.C.argmax(axis=1), axis=0)
            more = f"Some view disputes {who(gallery, disputed)}." if disputed.any() else ""
            more += f" View weights: {listed(step.weights, 2)}."
        key = step.number in (0, self.result.number)
        return gallery.scene(
            panels, headline, more.strip(), labels=labels, key=key, columns=len(panels), step=step
        )

    def ratio_scene(self, before: Round, step: Ratios) -> Scene:
        gallery, shown = self.gallery, self.gallery.shown(MOST_VIEWS)
        panels = [
            self.memberships(before.V[v], f"ratios: {gallery.title(v)}", step.V[v]) for v in shown
        ]
        if not gallery.compact:  # the other panels keep their places
            panels += self.round_scene(before.labels, before).panels[len(shown) :]
        v, i, j = map(int, np.unravel_index(step.V[shown].argmax(), step.V[shown].shape))
        headline = (
            f"Round {before.number + 1}: each bar is multiplied by its ratio. Red is above 1."
        )
        more = (
            f"The largest, {step.V[v, i, j]:.2f}, is for {gallery.name(i)}'s share of "
            f"concept {j + 1} in {gallery.title(v)}."
        )
        key = before.number == 0
        return gallery.scene(panels, headline, more, key=key, columns=len(panels), step=step)

    def concept_scene(self, step: Round, headline: str) -> Scene:
        panels = [self.concepts(step, v) for v in self.gallery.shown(MOST_VIEWS)]
        wide = max(map(len, self.columns)) > MOST_COLUMNS
        more = "The rows are the features in which they differ most." * wide
        return self.gallery.scene(panels, headline, more, step=step)

    def memberships(self, M: Matrix, title: str, ratios: Matrix | None = None) -> Panel:
        """All the objects by name if they are few, or else a sample, sorted by final cluster."""
        (n, c), C = M.shape, self.result.C
        rows, names = np.arange(n), []
        if self.small:
            names = [self.gallery.name(i) for i in range(n)]
        else:
            order = np.lexsort((-C.max(axis=1), self.result.labels))
            rows = order[np.linspace(0, n - 1, min(n, max(c, MOST_BARS // c))).astype(int)]
        longest = 1 if self.small else 1.3 * C.max()
        if ratios is None:
            return bar_table(M[rows], longest, names, title)
        colours = np.where(ratios[rows] > 1, HIGHLIGHT, GREY).ravel()
        texts = [f"×{ratio:.2f}" for ratio in ratios[rows].ravel()]
        return bar_table(M[rows], longest, names, title, colours, texts)

    def concepts(self, step: Round, v: int) -> Panel:
        """W'X as weighted means of the objects, in the columns that tell the concepts apart."""
        X, names = self.gallery.views.tables[v], self.columns[v]
        now, final = (
            (X.T @ W)[: len(names)] / W.sum(axis=0).clip(min=1e-100)
            for W in (step.W[v], self.result.W[v])
        )
        telling = np.argsort(-final.std(axis=1), kind="stable")[:MOST_COLUMNS]
        rows = telling[final[telling].argmax(axis=1).argsort(kind="stable")]
        longest = 1.5 * max(now[rows].max(), final[rows].max())
        title = f"concepts W′X: {self.gallery.title(v)}"
        return bar_table(now[rows], longest, [names[j] for j in rows], title)


def bar_table(
    M: Matrix,
    longest: float,
    names: Sequence[str],
    title: str,
    colours: ArrayLike | None = None,
    texts: Sequence[str] = (),
) -> Panel:
    """A column of bars for each concept, in its colour. Named rows also get their numbers."""
    (n, c), lengths = M.shape, 0.95 * (M.ravel() / (longest or 1)).clip(max=1)
    i, j = np.indices(M.shape).reshape(2, -1)
    half = 0.38 if names else 0.5
    corners = np.stack([np.c_[j, i - half], np.c_[j + lengths, i + half]], axis=1)
    marks: list[Mark] = [Boxes(corners, j if colours is None else colours, 0.3 if names else 1)]
    if names:
        texts = texts or [f"{value:.2f}" for value in M.ravel()]
        ink = np.where(np.equal(colours, HIGHLIGHT), HIGHLIGHT, INK) if colours is not None else INK
        marks.append(Text(np.c_[j + 0.5, i], texts, ink, 17, room=0.9))
    x = Axis(-0.05, c, "concept", ticks=[(j + 0.5, str(j + 1)) for j in range(c) if c <= 10])
    return Panel(marks, x, Axis(n - 0.5, -0.5, ticks=list(enumerate(names))), title)


def column_names(table: Data) -> list[str]:
    """Of a view as it was given. Scaling may add columns after these."""
    return list(map(str, getattr(table, "columns", range((*np.shape(table), 1)[1]))))


def who(gallery: Gallery, chosen: Data) -> str:
    """Such as "no object", "B and C" or "12 objects"."""
    rows = np.flatnonzero(chosen)
    if len(rows) > 2:
        return f"{len(rows):,} objects"
    return " and ".join(gallery.name(int(i)) for i in rows) or "no object"
