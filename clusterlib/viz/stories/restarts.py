"""The methods that lower a cost from several starts: the first in full, then how the others end."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from math import isclose
from typing import Any

import numpy as np

from ...core.arrays import Data, Matrix, Vector
from ..marks import GREY, HIGHLIGHT, INK, Mark, Points, Segments, Text
from ..panels import counted, distinct_numbers, number
from ..scene import Axis, Panel, Scene, Shot
from ..stage import Stage
from ..story import Options
from .partitions import dotted_curve, members, spokes, stars


class Descent:
    """The scenes of one run. A method says where its centres are, and what each step did."""

    cost, step_name, most_spokes = "Cost: sum of squares", "step", 200
    compares_centres = False  # with those of a run beside it

    def __init__(self, model: Any, X: Data, options: Options) -> None:
        self.steps: list[Any] = []  # those of the first start
        self.ends: list[Any] = []  # the last step of each start
        self.best: Any = None
        for step in model.steps(X):
            if self.steps and (step.kind == "best" or self.opens(step)):
                self.ends.append(self.best)
            if not self.ends:
                self.steps.append(self.kept(step))
            self.best = step
        self.stage = Stage.by_metric(X, getattr(model, "metric", None), options.names)
        self.model, self.compact = model, options.compact

    def opens(self, step: Any) -> bool:
        """Whether this is the first step of its start."""
        return step.kind == "start"

    def kept(self, step: Any) -> Any:
        return step

    def step(self, t: int) -> Any:
        return self.steps[t]

    def places(self, step: Any) -> Matrix:
        """Where the centres lie in the picture."""
        return self.stage.project(step.centres)

    def picture(self, step: Any) -> list[Mark]:
        stage, xy, labels = self.stage, self.places(step), step.labels
        return [*spokes(stage, labels, xy, self.most_spokes), *members(stage, labels), *stars(xy)]

    @cached_property
    def costs(self) -> Vector:
        return np.array([step.inertia for step in self.steps])

    def scene(self, t: int, marks: Sequence[Mark], title: str, caption: str, **more: Any) -> Scene:
        """The marks, beside the cost up to step t."""
        curve = [] if self.compact else [cost_panel(self.costs, t + 1, self.cost, self.step_name)]
        return self.stage.scene(marks, title, caption, *curve, **more)

    def shown(self, t: int, title: str, caption: str, *marks: Mark, **more: Any) -> Scene:
        """The picture of step t, with these marks on top."""
        step = self.step(t)
        every = [*self.picture(step), *marks]
        return self.scene(t, every, title, caption, labels=step.labels, **more)

    def new_cost(self, t: int) -> str:
        """Such as "The cost falls from 12 to 9.5."."""
        if self.compact or t == 0:
            return f"Cost {number(self.costs[t], 4)}."
        old, new = distinct_numbers(self.costs[t - 1], self.costs[t], 4)
        return f"The cost stays at {new}." if old == new else f"The cost falls from {old} to {new}."

    def restarts(self) -> Iterator[Shot]:
        """Each later start that ends at a new cost, and then the best of all."""
        costs = [end.inertia for end in self.ends]
        if len(costs) == 1:
            return

        def scene(start: int, upto: int, caption: str) -> Scene:
            end, beside = self.ends[start], [_starts_panel(costs, upto, start)] * (not self.compact)
            panels = [self.stage.panel(self.picture(end), "After restarting"), *beside]
            centres, key = end.centres if self.compares_centres else None, upto == len(costs)
            return Scene(panels, caption, labels=end.labels, centres=centres, key=key, step=end)

        for start, cost in enumerate(costs):
            if start and not (self.compact or any(_same(cost, other) for other in costs[:start])):
                yield partial(scene, start, start + 1, _another(start, cost, min(costs[:start])))
        winner = next(i for i, end in enumerate(self.ends) if end.labels is self.best.labels)
        yield scene(winner, len(costs), _outcome(costs, winner, self.compact))


def cost_panel(costs: Vector, upto: int, title: str, x_label: str, first: int = 0) -> Panel:
    """The first `upto` costs as a falling curve, on axes that fit them all."""
    n = len(costs)
    xy = np.column_stack([first + np.arange(n), costs])[:upto]
    marks = [*dotted_curve(xy, n), *_flagged(xy[-1:], on_left=upto > 0.7 * n > 1)]
    x = replace(Axis.around([first, first + max(1, n - 1)], x_label), whole=True)
    return Panel(marks, x, Axis(0, 1.3 * costs.max()), title, share=0.7)


def _starts_panel(costs: Sequence[float], upto: int, marked: int) -> Panel:
    """The final costs of the first `upto` starts."""
    xy = np.column_stack([np.arange(1, len(costs) + 1), costs])
    stems = Segments(np.stack([xy * (1, 0), xy], axis=1)[:upto], GREY, 2)
    marks = [stems, Points(xy[:upto], INK, 3.5), *_flagged(xy[[marked]], marked > 0.7 * len(xy))]
    x = Axis(0.2, len(xy) + 0.8, "start", whole=True)
    return Panel(marks, x, Axis(0, 1.3 * max(costs)), "Where each start ends", share=0.7)


def _flagged(xy: Matrix, on_left: bool) -> list[Mark]:
    value = Text(xy, [number(y, 4) for y in xy[:, 1]], HIGHLIGHT, 17, bold=True, halo=True)
    placed = replace(value, align="right" if on_left else "left", offset=(-4 if on_left else 7, 18))
    return [Points(xy, HIGHLIGHT, 6), placed]


def _same(a: float, b: float) -> bool:
    return isclose(a, b, rel_tol=1e-9)


def _another(start: int, cost: float, best: float) -> str:
    new, old = distinct_numbers(cost, best, 4)
    verdict = "better" if cost < best else "worse"
    return f"Start {start + 1} ends elsewhere, at a cost of {new}: {verdict} than {old}."


def _outcome(costs: list[float], winner: int, compact: bool) -> str:
    least, most = distinct_numbers(costs[winner], max(costs), 4)
    reached = sum(_same(cost, costs[winner]) for cost in costs)
    if compact:
        return f"Best of {len(costs)} starts: cost {least}."
    if reached == len(costs):
        again = counted(reached - 1, "time")
        return f"Start again, {again}: every start ends at a cost of {least}."
    return (
        f"Keep start {winner + 1}: its cost of {least} is the lowest, and {reached} of "
        f"{len(costs)} starts reached it. The worst ended at {most}."
    )


def usual_controls(model: Any, X: Data, **own: list[Any]) -> dict[str, list[Any]]:
    """A method's own choices. Unless it is given its start, also the count and the seed."""
    if not isinstance(model.init, str):
        return own
    counts = list(range(2, min(8, np.shape(X)[0]) + 1))
    return {"n_clusters": counts, **own, "random_state": list(range(6))}
