"""The story of k-means: the seeding, then assignments and updates in turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from ...core.arrays import Data, Matrix, Vector
from ...kmeans import KMeans, Step
from ...starts import Draw
from ..marks import GREY, INK, Mark, Points, Segments
from ..panels import counted, number
from ..scene import Scene, Shot
from ..stage import Stage
from ..story import Options, default_controls, tell
from .choosing import nearest_question
from .partitions import cells, cost_panel, fall, members, rings, spokes, stars, trails
from .restarts import Starts, usual_controls

MOST_SPOKES = 30
COST = "Cost: sum of squares"


@tell.register
def kmeans_story(model: KMeans, X: Data, options: Options) -> Iterator[Shot]:
    starts = Starts(model.steps(X), lambda step: isinstance(step, Draw) and len(step.centres) == 1)
    first = list(starts.first())
    seeds, steps = (
        [s for s in first if isinstance(s, Draw)],
        [s for s in first if isinstance(s, Step)],
    )
    stage = Stage.of(X, options.names).including(steps[0].centres)
    story = Lloyd(stage, steps, options.compact)
    for seed in seeds:
        shot = partial(story.seeded, seed, spread_out=model.init == "k-means++")
        yield replace(shot(), key=True) if seed is seeds[-1] else shot
    if not seeds:
        yield story.given()
    for t, step in enumerate(steps):
        asks = step.kind == "assign" and len(step.centres) > 1
        if options.predict and asks:
            yield story.asking(t)
        yield story.at(t) if t in (0, 1, len(steps) - 1) else partial(story.at, t)
    yield from starts.others(story.ending, options.compact)


@default_controls.register
def kmeans_controls(model: KMeans, X: Data) -> dict[str, list[Any]]:
    return usual_controls(X, init=["k-means++", "random"]) if isinstance(model.init, str) else {}


@dataclass(eq=False)
class Lloyd:
    """The scenes of one start."""

    stage: Stage
    steps: Sequence[Step]
    compact: bool = False

    @cached_property
    def paths(self) -> Matrix:
        return np.array([self.stage.project(step.centres) for step in self.steps])

    @cached_property
    def seeding_costs(self) -> Vector:
        squares = cdist(self.steps[0].centres, self.steps[0].X, "sqeuclidean")
        return np.minimum.accumulate(squares).sum(axis=1)

    def scene(self, marks: list[Mark], title: str, upto: int, caption: str, **more: Any) -> Scene:
        panels = [self.stage.panel(marks, title)]
        if not self.compact:
            costs = [step.inertia for step in self.steps]
            panels.append(cost_panel(costs, upto, COST))
        return Scene(panels, caption, **more)

    def given(self) -> Scene:
        marks = [*self.stage.objects(), *stars(self.paths[0])]
        caption = f"Start from the {counted(len(self.paths[0]), 'given centre')}."
        return self.scene(marks, "Start", 0, caption, centres=self.steps[0].centres)

    def seeded(self, seed: Draw, spread_out: bool) -> Scene:
        stage, new, chances = self.stage, len(seed.centres) - 1, seed.weights / seed.weights.sum()
        marks, caption = stage.objects(), f"Centre {new} starts on {stage.name(seed.chosen)}"
        if spread_out and new:
            sizes = stage.size * np.maximum(1.9 * np.sqrt(chances / chances.max()), 0.3)
            marks = [Points(stage.xy, GREY, sizes, opacity=0.7), rings(stage, seed.candidates)]
            marks.append(stage.name_tags)
            caption += f", the best of {len(seed.candidates)} draws (ringed)."
            caption += (
                " A dot's area is its chance, which grows with its squared distance to the centres"
                f" so far: {100 * chances[seed.chosen]:.2g}% for this one."
            ) * (not self.compact)
        else:
            caption += f", drawn at random from {counted(np.count_nonzero(chances), 'object')}."
        marks += stars(stage.project(seed.centres))
        panels = [stage.panel(marks, "Choose the starting centres")]
        if not self.compact:
            panels.append(cost_panel(self.seeding_costs, new + 1, COST, "centres", first=1))
        return Scene(panels, caption, step=seed)

    def at(self, t: int) -> Scene:
        stage, step, xy = self.stage, self.steps[t], self.paths[t]
        marks = [*spokes(stage, step.labels, xy, MOST_SPOKES), *members(stage, step.labels)]
        marks += trails(
            self.paths[[0, *(s for s in range(t + 1) if self.steps[s].kind != "assign")]]
        )
        if step.kind == "assign":
            marks = cells(stage, xy) + marks
        if t and step.kind != "update":
            marks.append(rings(stage, step.labels != self.steps[t - 1].labels))
        marks += stars(xy)
        title = f"Round {step.round}: {step.kind}"
        key = t in (0, 1, len(self.steps) - 1)
        shown = {"labels": step.labels, "centres": step.centres, "key": key, "step": step}
        return self.scene(marks, title, t + 1, self._caption(t), **shown)

    def _caption(self, t: int) -> str:
        step, before = self.steps[t], self.steps[max(t - 1, 0)]
        moved, cost = np.flatnonzero(step.labels != before.labels), number(step.inertia, 4)
        if t == 0:
            action = "Assign: each object joins its nearest centre."
        elif step.kind == "update":
            farthest = number(np.linalg.norm(step.centres - before.centres, axis=1).max())
            action = "Update: each centre moves to its cluster's mean"
            action += "." if self.compact else f", by at most {farthest}."
        elif step.kind == "refill":
            action = (
                f"Cluster {step.labels[moved[0]]} is empty, so its centre jumps to "
                f"{self.stage.name(moved[0])}, the object farthest from its own centre."
            )
        elif len(moved):
            who = counted(len(moved), "object")
            if self.stage.names and len(moved) <= 2:
                who = " and ".join(map(self.stage.name, moved.tolist()))
            action = f"Assign: {who} change{'s' * (len(moved) == 1)} cluster."
        else:
            return f"No object changes cluster, so k-means stops, at a cost of {cost}."
        brief = self.compact or t == 0
        result = f"Cost {cost}." if brief else f"The cost {fall(before.inertia, step.inertia)}."
        limit = " Stopped early, by max_iter or tol." * (t == len(self.steps) - 1)
        return f"{action} {result}{self._tie(step)}{limit}"

    def _tie(self, step: Step) -> str:
        if step.kind != "assign" or len(step.centres) == 1 or self.compact:
            return ""
        first, second = np.sort(cdist(step.X, step.centres, "sqeuclidean"), axis=1).T[:2]
        tied = np.flatnonzero(first == second)
        return f" {self.stage.group(tied)} tied: the lower number wins." if len(tied) else ""

    def asking(self, t: int) -> Scene:
        """Asks about a close call, by preference one that changes cluster. No border shows."""
        stage, step, xy = self.stage, self.steps[t], self.paths[t]
        before = self.steps[t - 1].labels if t else np.full(len(step.X), GREY)
        distances = cdist(step.X, step.centres)
        first, second = np.sort(distances, axis=1).T[:2]
        # So that the eye can still judge it, the best call is not the very closest.
        i = np.lexsort([np.abs(first / np.maximum(second, 1e-300) - 0.8), step.labels == before])[0]
        lines = Segments([(stage.xy[i], at) for at in xy], INK, 1.2, dashed=True)
        marks = [lines, *members(stage, before), rings(stage, [i]), *stars(xy)]
        caption = "The centres stand still while the objects choose."
        if not stage.exact:
            listed = ", ".join(map(number, distances[i]))
            caption = f"The picture is flattened. The true distances, from centre 0 on: {listed}."
        question = nearest_question(stage.name(i), xy, distances[i], (stage.xy, before))
        return self.scene(marks, f"Round {step.round}: assign", t, caption, question=question)

    def ending(self, step: Step) -> Scene:
        """Where another start ends."""
        xy = self.stage.project(step.centres)
        marks = [*cells(self.stage, xy), *members(self.stage, step.labels), *stars(xy)]
        panel = self.stage.panel(marks, "After restarting")
        return Scene([panel], "", labels=step.labels, centres=step.centres)
