"""The story of k-means: the seeding, then assignments and updates in turn."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...core.arrays import Data, Vector
from ...distances import distances_between
from ...kmeans import KMeans, Step
from ...starts import Draw
from ..marks import GREY, INK, Mark, Points, Segments
from ..panels import counted, distinct_numbers, number
from ..scene import Scene, Shot
from ..story import Options, default_controls, tell
from .choosing import cluster_question
from .partitions import cells, members, rings, spokes, stars, trails
from .restarts import Descent, cost_panel, usual_controls


@tell.register
def kmeans_story(model: KMeans, X: Data, options: Options) -> Iterator[Shot]:
    story = Lloyd(model, X, options)
    for seed in story.seeds:
        yield story.seeded(seed) if seed is story.seeds[-1] else partial(story.seeded, seed)
    if not story.seeds:
        yield story.given()
    for t, step in enumerate(story.steps):
        if options.predict and step.kind == "assign" and len(step.centres) > 1:
            yield story.asking(t)
        yield story.at(t) if t in story.keys else partial(story.at, t)
    yield from story.restarts()


@default_controls.register
def kmeans_controls(model: KMeans, X: Data) -> dict[str, list[Any]]:
    inits = {"init": ["k-means++", "random"]} if isinstance(model.init, str) else {}
    return usual_controls(model, X, **inits)


class Lloyd(Descent):
    most_spokes, compares_centres = 30, True

    def __init__(self, model: Any, X: Data, options: Options) -> None:
        super().__init__(model, X, options)
        self.seeds = [step for step in self.steps if isinstance(step, Draw)]
        self.steps = self.steps[len(self.seeds) :]
        self.stage = self.stage.including(self.steps[0].centres)
        self.paths = np.array([self.places(step) for step in self.steps])
        self.keys = {0, 1, len(self.steps) - 1}

    def opens(self, step: Step | Draw) -> bool:
        return isinstance(step, Draw) and len(step.centres) == 1

    def picture(self, step: Step) -> list[Mark]:
        xy = self.places(step)
        return [*cells(self.stage, xy), *members(self.stage, step.labels), *stars(xy)]

    def taken(self, t: int, marks: list[Mark], caption: str) -> Scene:
        step = self.steps[t]
        shown = {"labels": step.labels, "centres": step.centres, "key": t in self.keys}
        return self.scene(t, marks, f"Round {step.round}: {step.kind}", caption, step=step, **shown)

    def given(self) -> Scene:
        marks = [*self.stage.objects(), *stars(self.paths[0])]
        caption = f"Start from the {counted(len(self.paths[0]), 'given centre')}."
        return self.scene(-1, marks, "Start", caption, centres=self.steps[0].centres)

    @cached_property
    def seeding_costs(self) -> Vector:
        squares = distances_between(self.steps[0].centres, self.steps[0].X, "sqeuclidean")
        return np.minimum.accumulate(squares).sum(axis=1)

    def seeded(self, seed: Draw) -> Scene:
        stage, new, chances = self.stage, len(seed.centres) - 1, seed.weights / seed.weights.sum()
        marks, caption = stage.objects(), f"Centre {new} starts on {stage.name(seed.chosen)}"
        if self.model.init == "k-means++" and new:
            sizes = stage.size * np.maximum(1.9 * np.sqrt(chances / chances.max()), 0.3)
            marks[:1] = Points(stage.xy, GREY, sizes, opacity=0.7), rings(stage, seed.candidates)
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
            panels.append(cost_panel(self.seeding_costs, new + 1, self.cost, "centres", first=1))
        return Scene(panels, caption, key=seed is self.seeds[-1], step=seed)

    def at(self, t: int) -> Scene:
        stage, step, xy = self.stage, self.steps[t], self.paths[t]
        stops = [0, *(s for s in range(t + 1) if self.steps[s].kind != "assign")]
        marks = cells(stage, xy) if step.kind == "assign" else []
        marks += [*spokes(stage, step.labels, xy, self.most_spokes), *members(stage, step.labels)]
        marks += trails(self.paths[stops])
        if t and step.kind != "update":
            marks.append(rings(stage, step.labels != self.steps[t - 1].labels))
        return self.taken(t, [*marks, *stars(xy)], self._caption(t))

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
            who = self.stage.some(moved, most=2)
            action = f"Assign: {who} change{'s' * (len(moved) == 1)} cluster."
        else:
            return f"No object changes cluster, so k-means stops, at a cost of {cost}."
        limit = " Stopped early, by max_iter or tol." * (t == len(self.steps) - 1)
        return f"{action} {self.new_cost(t)}{self._tie(step)}{limit}"

    def _tie(self, step: Step) -> str:
        if step.kind != "assign" or len(step.centres) == 1 or self.compact:
            return ""
        first, second = np.sort(distances_between(step.X, step.centres), axis=1).T[:2]
        tied = np.flatnonzero(first == second)
        return f" {self.stage.group(tied)} tied: the lower number wins." if len(tied) else ""

    def asking(self, t: int) -> Scene:
        """Asks about a close call, by preference one that changes cluster. No border shows."""
        stage, step, xy = self.stage, self.steps[t], self.paths[t]
        before = self.steps[t - 1].labels if t else np.full_like(step.labels, GREY)
        distances = distances_between(step.X, step.centres)
        first, second = np.sort(distances, axis=1).T[:2]
        # So that the eye can still judge it, the best call is not the very closest.
        i = np.lexsort([np.abs(first / np.maximum(second, 1e-300) - 0.8), step.labels == before])[0]
        lines = Segments([(stage.xy[i], at) for at in xy], INK, 1.2, dashed=True)
        marks = [lines, *members(stage, before), rings(stage, [i]), *stars(xy)]
        caption = "The centres stand still while the objects choose."
        if not stage.exact:
            listed = ", ".join(map(number, distances[i]))
            caption = f"The picture is flattened. The true distances, from centre 0 on: {listed}."
        name, own = stage.name(i), distances[i]
        nearest, runner_up = np.argsort(own, kind="stable")[:2]

        def why(pick: int) -> str:
            other = runner_up if pick == nearest else nearest
            far, rival = distinct_numbers(own[pick], own[other])
            start = f"{name} is {far} from centre {pick}"
            if own[pick] > own[nearest] * (1 + 1e-9):
                return f"{start}, but another centre is only {rival} away."
            return f"{start}; the next, centre {other}, is {rival} away."

        prompt = f"Which cluster will {name} join?"
        question = cluster_question(prompt, xy, own, why, (stage.xy, before))
        return self.scene(t - 1, marks, f"Round {step.round}: assign", caption, question=question)
