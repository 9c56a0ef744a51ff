"""The story of HDBSCAN: core distances, a spanning tree, its condensed tree, and a contest."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...core.arrays import Data, Indices, Labels, Mask, Matrix
from ...dbscan import Grain
from ...hdbscan import HDBSCAN, CondensedTree, Contest, CoreDistances, Round, Selection
from ...numerics.lightest_edges import EDGE
from ..marks import GREY, HIGHLIGHT, INK, Curve, Mark, Segments, Text
from ..panels import counted, number
from ..scene import Axis, Panel, Scene, Shot
from ..stage import Stage
from ..story import Options, default_controls, tell
from .density import about_copies, ball, either, radii_panel, solid_or_hollow

MOST_DISCS, MOST_NUMBERS, LEVELS, MOST_CORNERS = 12, 12, 6, 40


@tell.register
def hdbscan_story(model: HDBSCAN, X: Data, options: Options) -> Iterator[Shot]:
    steps = list(model.steps(X))
    stage = Stage.by_metric(X, model.metric, options.names)
    story = Lifetimes(model, stage, steps, options.compact)
    for step in steps:
        match step:
            case Grain():
                yield story.scene(stage.objects(), "Copies", about_copies(step), step=step)
            case CoreDistances():
                yield story.cores(step)
            case Round():
                yield story.round(step)
            case CondensedTree():
                yield from map(story.level, story.levels())
            case Contest() if story.tree.children[step.cluster]:
                if options.predict:
                    yield story.contest(step, asks=True)
                yield partial(story.contest, step)
            case Selection():
                yield story.ending(step)


@default_controls.register
def hdbscan_controls(model: HDBSCAN, X: Data) -> dict[str, list[Any]]:
    sizes = [size for size in (2, 3, 5, 8, 12, 20, 30, 50) if 2 * size <= np.shape(X)[0]]
    return {"min_cluster_size": sizes} if sizes else {}


class Lifetimes:
    """The scenes of one run. A branch has the colour of the kept cluster that it belongs to."""

    def __init__(self, model: HDBSCAN, stage: Stage, steps: Sequence[Any], compact: bool):
        self.model, self.stage, self.compact = model, stage, compact
        self.rounds = [step for step in steps if isinstance(step, Round)]
        self.contests = [step for step in steps if isinstance(step, Contest)]
        self.core = next(step.core for step in steps if isinstance(step, CoreDistances))
        self.tree = tree = next(step for step in steps if isinstance(step, CondensedTree))
        copies = steps[0].copies if isinstance(steps[0], Grain) else 1
        self.min_samples = (model.min_samples or model.min_cluster_size) * copies
        self.min_size = model.min_cluster_size * copies
        m = len(tree.birth)
        self.end = np.zeros(m)  # the density at which each cluster splits or dies
        np.maximum.at(self.end, tree.home, tree.leaves_at)
        self.members: list[Indices] = []
        for cluster, children in enumerate(tree.children):
            parts = [np.flatnonzero(tree.home == cluster), *(self.members[c] for c in children)]
            self.members.append(np.concatenate(parts))
            self.end[cluster] = tree.birth[children].max(initial=self.end[cluster])
        kept = steps[-1].clusters.tolist()
        order = kept + [cluster for cluster in reversed(range(m)) if cluster not in kept]
        self.colour = np.argsort(order)
        self.middle = np.zeros(m)  # a parent's children stand side by side above it
        for cluster in reversed(range(m)):
            sizes = np.array([len(self.members[child]) for child in tree.children[cluster]])
            room = len(self.members[cluster]) / max(sizes.sum(), 1) * sizes
            offsets = room.cumsum() - (room + room.sum()) / 2
            self.middle[tree.children[cluster]] = self.middle[cluster] + offsets
        self.top = 1.12 * self.end.max() or 1

    def scene(
        self, marks: list[Mark], title: str, caption: str, side: Panel | None = None, **more: Any
    ) -> Scene:
        beside = [] if self.compact else [side or radii_panel(self.core, None, self.min_samples)]
        cores = {"core distance": self.core}
        return self.stage.scene(marks, title, caption, *beside, values=cores, **more)

    def cores(self, step: CoreDistances) -> Scene:
        stage, core, marks = self.stage, self.core, self.stage.objects()
        spread = np.linspace(0, len(core) - 1, min(len(core), MOST_DISCS), dtype=int)
        for i in np.argsort(core)[spread][::-1]:
            if (outline := ball(stage, core[i], self.model.metric, self.model.p)) is not None:
                marks.insert(0, Curve(stage.xy[i] + outline, HIGHLIGHT, 1, fill=0.04))
        caption = (
            f"An object's core distance is the radius that holds {self.min_samples}, itself "
            f"included: {number(core.min())} in the thickest crowd, {number(core.max())} for "
            "the loneliest."
        )
        return self.scene(marks, "Core distances", caption, step=step, key=True)

    def _lines(self, edges: np.ndarray, colour: int, width: float) -> list[Mark]:
        ends = self.stage.xy[np.c_[edges["i"], edges["j"]]]
        marks: list[Mark] = [Segments(ends, colour, width)]
        if len(self.core) <= MOST_NUMBERS:
            weights = [number(weight, 2) for weight in edges["weight"]]
            marks.append(Text(ends.mean(axis=1), weights, colour, offset=(0, -14), halo=True))
        return marks

    def _edges(self, rounds: int) -> np.ndarray:
        return np.concatenate([np.empty(0, EDGE), *(each.edges for each in self.rounds[:rounds])])

    def round(self, step: Round) -> Scene:
        t, left = self.rounds.index(step), step.component.max() + 1
        marks = [*self._lines(self._edges(t), INK, 1.3), *self._lines(step.edges, HIGHLIGHT, 2.5)]
        marks += self.stage.objects(step.component if left > 1 else GREY)
        who = "group" if t else "object"
        outcome = f"That leaves {left:,} groups." if left > 1 else "The spanning tree is complete."
        rule = f"Each {who} takes its lightest edge out, by max(distance, both core distances)."
        title = f"Join: round {t + 1}"
        return self.scene(marks, title, f"{rule} {outcome}", step=step, key=left == 1)

    def levels(self) -> list[float]:
        """Densities just past the first splits, and a few more on the way up."""
        splits = np.unique(self.tree.birth)[1 : LEVELS + 1]
        later = np.quantile(self.tree.leaves_at, [0, 0.25, 0.5, 0.75], method="lower")
        return sorted({0.0, *splits, *later})

    def _outline(self, cluster: int, upto: float) -> Matrix:
        """A cluster is as wide as the objects that it has left: its area is its stability."""
        birth, end = self.tree.birth[cluster], min(self.end[cluster], upto)
        stays = np.sort(self.tree.leaves_at[self.members[cluster]].clip(max=end))
        levels = np.unique(np.r_[birth, stays[:: 1 + len(stays) // MOST_CORNERS], stays[-1]])
        half = 0.4 * (len(stays) - stays.searchsorted(levels[1:])).repeat(2)
        side = np.c_[half, levels.repeat(2)[1:-1]]
        return np.add(np.vstack([side, side[::-1] * (-1, 1), side[:1]]), (self.middle[cluster], 0))

    def _branches(self, colours: Labels, solid: Mask, upto: float = np.inf) -> Panel:
        tree, half = self.tree, len(self.core) / 2
        marks: list[Mark] = []
        for cluster in np.flatnonzero(tree.birth <= upto).tolist():
            fill, end = 0.7 if solid[cluster] else 0.15, self.end[cluster]
            marks.append(Curve(self._outline(cluster, upto), int(colours[cluster]), 1.2, fill))
            if tree.children[cluster] and end <= upto:
                across = self.middle[np.r_[cluster, tree.children[cluster]]]
                marks.append(Segments([[(across.min(), end), (across.max(), end)]], GREY, 1))
        if upto < self.top:
            level = [[(-half, upto), (half, upto)]]
            marks.append(Segments(level, HIGHLIGHT, 2, dashed=True, key="level"))
        x = Axis(-half, half, "width: objects left", ticks=())
        y = Axis(0, self.top, "density = 1 / radius")
        return Panel(marks, x, y, "The condensed tree", share=0.8)

    def _labels(self, clusters: Sequence[int] | Indices) -> Labels:
        labels = np.full(len(self.core), GREY)
        for cluster in clusters:
            labels[self.members[cluster]] = self.colour[cluster]
        return labels

    def level(self, density: float) -> Scene:
        tree, edges = self.tree, self._edges(len(self.rounds))
        alive = (tree.birth <= density) & (density < self.end)
        labels = np.where(tree.leaves_at > density, self._labels(np.flatnonzero(alive)), GREY)
        marks = self._lines(edges[edges["weight"] * density < 1 - 1e-12], INK, 1.3)
        marks += self.stage.objects(labels)
        caption = (
            f"Cut the edges of {number(1 / density)} and more: {counted(alive.sum(), 'cluster')}. "
            f"Pieces of fewer than {self.min_size} fall out (grey): {np.sum(labels < 0):,} so far."
            if density
            else "Now raise the density, which cuts the heaviest edges first. At 0, all is one "
            "cluster."
        )
        left = np.array([np.sum(labels == colour) for colour in self.colour[alive]])
        across = self.middle[alive, None] + 0.4 * np.outer(left, [-1, 1])
        tips = Segments(np.dstack([across, np.full_like(across, density)]), self.colour[alive], 6)
        side = self._branches(self.colour, alive, density).plus(tips)
        return self.scene(marks, f"Density {number(density)}", caption, side, step=tree)

    def contest(self, step: Contest, asks: bool = False) -> Scene:
        """A parent against the best choice among its descendants."""
        rivals, waiting = [], list(self.tree.children[step.cluster])
        while waiting:
            below = self.contests[waiting.pop()]
            if below.own >= below.below:
                rivals.append(below.cluster)
            else:
                waiting += self.tree.children[below.cluster]
        wins, every = step.own >= step.below, np.arange(len(self.end))
        why = (
            f"The parent's area, its stability, is {number(step.own)}; the {len(rivals)} above "
            f"it have {number(step.below)} together. Keep {'the parent' if wins else 'those'}."
        )
        contenders = np.isin(every, [step.cluster, *rivals])
        chosen = [step.cluster] if wins and not asks else rivals
        solid = contenders if asks else np.isin(every, chosen)
        side = self._branches(np.where(contenders, self.colour, GREY), solid)
        marks = self.stage.objects(self._labels(chosen))
        if not asks:
            return self.scene(marks, "One cluster, or several?", why, side, step=step)
        ways = ["the parent", "its branches"]
        question = either("Which has the larger area?", ways, not wins, why)
        caption = "An object can be in one cluster only: the parent, or a coloured branch above it."
        return self.scene(marks, "One cluster, or several?", caption, side, question=question)

    def ending(self, step: Selection) -> Scene:
        kept, labels = np.isin(np.arange(len(self.end)), step.clusters), step.labels
        noise, opacity = labels == GREY, (0.35 + 0.65 * step.probabilities).round(1)
        marks = solid_or_hollow(self.stage, labels, ~noise, opacity[~noise])
        caption = (
            f"{counted(kept.sum(), 'cluster')} and {noise.sum():,} noise (hollow). Paler "
            "objects leave their cluster sooner."
        )
        if not kept.any():
            caption = f"The tree never splits into two groups of {self.min_size}, so all is noise."
        side = self._branches(np.where(kept, self.colour, GREY), kept)
        title = "The most stable clusters"
        return self.scene(marks, title, caption, side, labels=labels, step=step, key=True)
