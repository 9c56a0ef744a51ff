"""The story of constrained k-means: a pair overrules the nearest centre."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from ...constrained import ConstrainedKMeans
from ...core.arrays import Data, Labels, Mask
from ...kmeans import Step
from ..marks import GREY, HIGHLIGHT, INK, Mark, Segments
from ..panels import counted, number
from ..scene import Question, Scene, Shot
from ..story import Options, default_controls, tell
from .choosing import cluster_question
from .kmeans import Lloyd
from .partitions import cells, rings, stars
from .restarts import usual_controls

ROUNDS_IN_DETAIL = 2


@tell.register
def constrained_story(model: ConstrainedKMeans, X: Data, options: Options) -> Iterator[Shot]:
    story = Obeying(model, X, options)
    yield story.start()
    for t, step in enumerate(story.steps):
        if step.kind == "assign" and step.round <= ROUNDS_IN_DETAIL and not options.compact:
            yield from story.wishes(t, options.predict)
        yield story.at(t) if t in story.keys else partial(story.at, t)
    yield from story.restarts()


default_controls.register(ConstrainedKMeans, usual_controls)


class Obeying(Lloyd):
    """The scenes of k-means, with the pairs drawn in."""

    def __init__(self, model: ConstrainedKMeans, X: Data, options: Options) -> None:
        super().__init__(model, X, options)
        self.rules, self.keys = model.rules(X), {0, len(self.steps) - 1}

    def opens(self, step: Any) -> bool:
        return (step.kind, step.round) == ("assign", 1)

    def picture(self, step: Step) -> list[Mark]:
        if step.kind != "assign":
            return self._marks(step, step.labels, borders=False)
        overruled = rings(self.stage, step.labels != _nearest(step))
        return [*self._marks(step, step.labels, borders=True), overruled]

    def _broken(self, labels: Labels) -> tuple[Mask, Mask]:
        must, cannot = labels[self.rules.must_link].T, labels[self.rules.cannot_link].T
        return must[0] != must[1], cannot[0] == cannot[1]

    def _marks(self, step: Step, labels: Labels | None, borders: bool) -> list[Mark]:
        """Must-links are solid and cannot-links dashed. Those that the labels break stand out."""
        stage, xy, rules = self.stage, self.stage.project(step.centres), self.rules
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
            f"{counted(len(self.paths[0]), 'starting centre')}."
        )
        return self.scene(-1, self._marks(self.steps[0], None, False), "Start", caption, key=True)

    def wishes(self, t: int, predict: bool) -> Iterator[Scene]:
        """What plain k-means would do, if that breaks a pair."""
        step, nearest = self.steps[t], _nearest(self.steps[t])
        split, joined = self._broken(nearest)
        broken = np.r_[self.rules.must_link[split], self.rules.cannot_link[joined]]
        if not len(broken):
            return
        pairs, ends = counted(len(broken), "pair"), broken.ravel()
        caption = f"If each object took its nearest centre, {pairs} would break."
        marks, question = self._marks(step, nearest, True), None
        if predict:
            i = ends[np.argmax(step.labels[ends] != nearest[ends])]
            marks, question = [*marks, rings(self.stage, [i])], self._where(t, i, nearest)
        title = f"Round {step.round}: nearest centres"
        yield self.scene(t - 1, marks, title, caption, key=t == 0, question=question)

    def _where(self, t: int, i: int, nearest: Labels) -> Question:
        step, name = self.steps[t], self.stage.name(i)
        costs = np.sum((step.centres - step.X[i]) ** 2, axis=1)
        why = (
            f"Moving {name} from centre {nearest[i]} to {step.labels[i]} adds "
            f"{number(costs[step.labels[i]] - costs[nearest[i]])} to the cost, and is part of the "
            "cheapest way to mend every pair."
        )
        prompt, wrong = f"Where will {name} end up?", np.arange(len(costs)) != step.labels[i]
        objects = self.stage.xy, nearest
        return cluster_question(prompt, self.paths[t], 1.0 * wrong, lambda _: why, objects)

    def at(self, t: int) -> Scene:
        stage, step = self.stage, self.steps[t]
        action = "Update: each centre moves to its cluster's mean."
        if step.kind == "assign":
            action = "Assign: the nearest centres break no pair."
            if len(overruled := np.flatnonzero(step.labels != _nearest(step))):
                who = stage.group(overruled) if stage.names else counted(len(overruled), "object")
                action = f"Assign: the rules keep {who} (ringed) from the nearest centre."
        if t == len(self.steps) - 1 and np.array_equal(step.labels, self.steps[t - 1].labels):
            action += " Nothing changes, so the run ends."
        return self.taken(t, self.picture(step), f"{action} Cost {number(step.inertia, 4)}.")


def _nearest(step: Step) -> Labels:
    return cdist(step.X, step.centres).argmin(axis=1)
