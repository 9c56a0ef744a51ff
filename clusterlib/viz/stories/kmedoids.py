"""The story of k-medoids: one swap at a time."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ...core.arrays import Data, Matrix
from ...distances import dissimilarity_matrix
from ...kmedoids import KMedoids, Step
from ..marks import HIGHLIGHT, Segments
from ..panels import counted, distinct_numbers, number
from ..scene import Scene, Shot
from ..story import Options, default_controls, tell
from .choosing import cluster_question
from .partitions import rings
from .restarts import Descent, usual_controls


@tell.register
def kmedoids_story(model: KMedoids, X: Data, options: Options) -> Iterator[Shot]:
    story = Swaps(model, X, options)
    asks = options.predict and model.n_clusters > 1
    D = dissimilarity_matrix(X, model.metric, model.p) if asks else None
    yield story.start()
    for t in range(1, len(story.steps)):
        if D is not None:
            yield story.asking(t, D)
        yield story.swap(t) if t == 1 else partial(story.swap, t)
    yield story.end()
    yield from story.restarts()


@default_controls.register
def kmedoids_controls(model: KMedoids, X: Data) -> dict[str, list[Any]]:
    usual = ["euclidean", "manhattan"]
    return usual_controls(model, X, **{"metric": usual} if model.metric in usual else {})


class Swaps(Descent):
    cost, step_name = "Cost: sum of distances", "swap"

    def places(self, step: Step) -> Matrix:
        return self.stage.xy[step.medoids]

    def start(self) -> Scene:
        caption = f"Start with the medoids {self.stage.group(self.steps[0].medoids)}."
        caption += " Each object joins the nearest one." * (not self.compact)
        return self.shown(0, "Start", f"{caption} {self.new_cost(0)}", key=True, step=self.steps[0])

    def swapped(self, t: int) -> tuple[int, int]:
        """The medoid that goes, and the object that replaces it."""
        old, new = self.steps[t - 1].medoids, self.steps[t].medoids
        return int(old[old != new][0]), int(new[old != new][0])

    def swap(self, t: int) -> Scene:
        stage, (old, new), before, step = self.stage, self.swapped(t), *self.steps[t - 1 : t + 1]
        caption = f"{stage.name(new)} replaces {stage.name(old)} as a medoid"
        if not self.compact and (moved := np.count_nonzero(before.labels != step.labels)):
            caption += f", with {counted(moved, 'object')} changing cluster"
        caption += f". {self.new_cost(t)}"
        arrow = Segments(stage.xy[[[old, new]]], HIGHLIGHT, 2.5, arrow=True)
        return self.shown(
            t, f"Swap {t}", caption, rings(stage, [old]), arrow, key=t == 1, step=step
        )

    def end(self) -> Scene:
        step = self.steps[-1]
        caption = f"No swap lowers the cost of {number(step.inertia, 4)}."
        caption += f" The medoids are {self.stage.group(step.medoids)}." * (not self.compact)
        return self.shown(len(self.steps) - 1, "No swap helps", caption, key=True)

    def asking(self, t: int, D: Matrix) -> Scene:
        before, new = self.steps[t - 1], self.swapped(t)[1]
        trials = [np.where(before.medoids == old, new, before.medoids) for old in before.medoids]
        costs = np.array([D[medoids].min(axis=0).sum() for medoids in trials])
        name = self.stage.name(new)

        def why(pick: int) -> str:
            cost, least = distinct_numbers(costs[pick], costs.min(), 4)
            verdict = "no choice does better" if cost == least else f"another choice gives {least}"
            gone = self.stage.name(before.medoids[pick])
            return f"With {name} in place of {gone} the cost is {cost}; {verdict}."

        prompt = f"Which cluster's medoid will {name} replace?"
        xy = self.stage.xy
        question = cluster_question(prompt, xy[before.medoids], costs, why, (xy, before.labels))
        caption = f"{name} is the next object that would be a better medoid."
        return self.shown(t - 1, f"Swap {t}", caption, rings(self.stage, [new]), question=question)
