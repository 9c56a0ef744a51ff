"""The story of constrained k-means: a pair overrules the nearest centre."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from ...constrained import ConstrainedKMeans, Constraints
from ...core.arrays import Data, Labels, Mask
from ...kmeans import Step
from ..marks import GREY, HIGHLIGHT, INK, Mark, Segments
from ..panels import counted, number
from ..scene import Scene, Shot
from ..stage import Stage
from ..story import Options, default_controls, tell
from .choosing import cluster_question
from .kmeans import Lloyd
from .partitions import cells, rings, stars
from .restarts import Starts, usual_controls

ROUNDS_IN_DETAIL = 2


@tell.register
def constrained_story(model: ConstrainedKMeans, X: Data, options: Options) -> Iterator[Shot]:
    starts = Starts(model.steps(X), lambda step: (step.kind, step.round) == ("assign", 1))
    steps = list(starts.first())
    stage = Stage.of(X, options.names).including(steps[0].centres)
    story = Obeying(Lloyd(stage, steps, options.compact), model.rules(X))
    yield story.start()
    for t, step in enumerate(steps):
        if step.kind == "assign" and step.round <= ROUNDS_IN_DETAIL and not options.compact:
            yield from story.wishes(t, options.predict)
        yield story.at(t) if t in (0, len(steps) - 1) else partial(story.at, t)
    yield from starts.others(story.ending, options.compact)


@default_controls.register
def constrained_controls(model: ConstrainedKMeans, X: Data) -> dict[str, list[Any]]:
    return usual_controls(X) if isinstance(model.init, str) else {}


@dataclass(eq=False)
class Obeying:
    """The scenes of one run: those of k-means, with the pairs drawn in."""

    plain: Lloyd
    rules: Constraints

    def _nearest(self, t: int) -> Labels:
        step = self.plain.steps[t]
        return cdist(step.X, step.centres).argmin(axis=1)

    def _broken(self, labels: Labels) -> tuple[Mask, Mask]:
        must, cannot = labels[self.rules.must_link].T, labels[self.rules.cannot_link].T
        return must[0] != must[1], cannot[0] == cannot[1]

    def _picture(self, step: Step, labels: Labels | None, borders: bool) -> list[Mark]:
        """Must-links are solid and cannot-links dashed. Those that the labels break stand out."""
        stage, xy, rules = self.plain.stage, self.plain.stage.project(step.centres), self.rules
        split, joined = (False, False) if labels is None else self._broken(labels)
        width = 2.5 if len(rules.must_link) + len(rules.cannot_link) <= 20 else 1
        return [
            *(cells(stage, xy) if borders else []),
            Segments(stage.xy[rules.must_link], np.where(split, HIGHLIGHT, INK), width),
            Segments(stage.xy[rules.cannot_link], np.where(joined, HIGHLIGHT, INK), width, 1, True),
            *stage.objects(GREY if labels is None else labels),
            *stars(xy),
        ]

    def start(self) -> Scene:
        caption = (
            f"{counted(len(self.rules.must_link), 'must-link')} (solid), "
            f"{counted(len(self.rules.cannot_link), 'cannot-link')} (dashed) and "
            f"{counted(len(self.plain.paths[0]), 'starting centre')}."
        )
        return self.plain.scene(
            self._picture(self.plain.steps[0], None, False), "Start", 0, caption, key=True
        )

    def wishes(self, t: int, predict: bool) -> Iterator[Scene]:
        """What plain k-means would do, if that breaks a pair."""
        step, nearest = self.plain.steps[t], self._nearest(t)
        broken = np.count_nonzero(np.concatenate(self._broken(nearest)))
        if not broken:
            return
        caption = f"If each object took its nearest centre, {counted(broken, 'pair')} would break."
        title, marks = f"Round {step.round}: nearest centres", self._picture(step, nearest, True)
        scene = self.plain.scene(marks, title, t, caption, key=t == 0)
        yield self._asking(t, scene) if predict else scene

    def _asking(self, t: int, scene: Scene) -> Scene:
        stage, step, nearest = self.plain.stage, self.plain.steps[t], self._nearest(t)
        split, joined = self._broken(nearest)
        ends = np.r_[self.rules.must_link[split], self.rules.cannot_link[joined]].ravel()
        i = ends[np.argmax(step.labels[ends] != nearest[ends])]
        name, k = stage.name(i), len(step.centres)
        costs = np.sum((step.centres - step.X[i]) ** 2, axis=1)
        why = (
            f"Moving {name} from centre {nearest[i]} to {step.labels[i]} adds "
            f"{number(costs[step.labels[i]] - costs[nearest[i]])} to the cost, and is part of the "
            "cheapest way to mend every pair."
        )
        prompt, wrong = f"Where will {name} end up?", 1.0 * (np.arange(k) != step.labels[i])
        question = cluster_question(
            prompt, self.plain.paths[t], wrong, lambda _: why, (stage.xy, nearest)
        )
        panels = [scene.panels[0].plus(rings(stage, [i])), *scene.panels[1:]]
        return replace(scene, panels=panels, question=question)

    def ending(self, step: Step) -> Scene:
        stage = self.plain.stage
        overruled = step.labels != cdist(step.X, step.centres).argmin(axis=1)
        panel = stage.panel(
            [*self._picture(step, step.labels, True), rings(stage, overruled)], "The end"
        )
        return Scene([panel], "", labels=step.labels, centres=step.centres, step=step)

    def at(self, t: int) -> Scene:
        stage, step = self.plain.stage, self.plain.steps[t]
        marks, cost = (
            self._picture(step, step.labels, step.kind == "assign"),
            number(step.inertia, 4),
        )
        action = "Update: each centre moves to its cluster's mean."
        if step.kind == "assign":
            overruled = np.flatnonzero(step.labels != self._nearest(t))
            marks.append(rings(stage, overruled))
            action = "Assign: the nearest centres break no pair."
            if len(overruled):
                who = stage.group(overruled) if stage.names else counted(len(overruled), "object")
                action = f"Assign: the rules keep {who} (ringed) from the nearest centre."
        last = t == len(self.plain.steps) - 1
        if last and np.array_equal(step.labels, self.plain.steps[t - 1].labels):
            action += " Nothing changes, so the run ends."
        shown = {
            "labels": step.labels,
            "centres": step.centres,
            "key": t == 0 or last,
            "step": step,
        }
        title = f"Round {step.round}: {step.kind}"
        return self.plain.scene(marks, title, t + 1, f"{action} Cost {cost}.", **shown)
