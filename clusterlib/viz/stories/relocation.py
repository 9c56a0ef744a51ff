"""The story of relocation: the objects take turns, and one moves at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Data, Labels, Matrix, Vector
from ...relocation import QUALITIES, Relocation, Step, centroid_cost, medoid_cost
from ..marks import HIGHLIGHT, STAR, Mark, Points, Segments
from ..panels import counted, distinct_numbers, number
from ..scene import Scene, Shot
from ..stage import Stage
from ..story import Options, default_controls, tell
from .choosing import cluster_question
from .partitions import cost_panel, fall, members, rings, spokes, stars
from .restarts import Starts, usual_controls

FEW = 8  # with no more objects than this, a turn on which nothing moves is shown too
MOST_SPOKES = 60
MOST_KEPT = 5_000_000  # labels over all steps; later steps are kept as their moves alone


class Turn(NamedTuple):
    object: int
    source: int
    target: int
    moves: int  # made before this turn


@tell.register
def relocation_story(model: Relocation, X: Data, options: Options) -> Iterator[Shot]:
    starts = Starts(model.steps(X), lambda step: step.kind == "start")
    stage = Stage.by_metric(X, model.metric, options.names)
    story = Moves(stage, starts.first(), model.quality, options.compact)
    yield story.start()
    for turn in story.turns(every_one=len(stage.xy) <= FEW and not options.compact):
        if options.predict and model.n_clusters > 1:
            yield partial(story.asking, turn)
        is_key = turn.source != turn.target and turn.moves in (0, len(story.moves) // 2)
        yield replace(story.taken(turn), key=True) if is_key else partial(story.taken, turn)
    yield story.end(starts.ends[0].inertia)

    def ending(step: Step) -> Scene:
        return story.picture(step.labels, story.places(step), "After restarting")

    yield from starts.others(ending, options.compact)


@default_controls.register
def relocation_controls(model: Relocation, X: Data) -> dict[str, list[Any]]:
    qualities = {"quality": list(QUALITIES)} if model.metric == "euclidean" else {}
    return usual_controls(X, **qualities) if isinstance(model.init, str) else qualities


class Moves:
    """The pictures and captions of one start. `t` counts the moves made so far."""

    def __init__(self, stage: Stage, steps: Iterable[Step], quality: str, compact: bool):
        self.stage, self.quality, self.compact = stage, quality, compact
        self.steps: list[Step] = []
        for t, step in enumerate(steps):
            fits = t * len(step.labels) < MOST_KEPT
            self.steps.append(step if fits else replace(step, labels=step.labels[:0].copy()))
        self.moves = [step.move for step in self.steps if step.move]
        self.costs = np.cumsum([self.steps[0].inertia, *(m.change for m in self.moves)]).clip(0)
        self._moved = np.array([(m.object, m.target) for m in self.moves], np.intp).reshape(-1, 2)

    def turns(self, every_one: bool) -> Iterator[Turn]:
        n, start = len(self.stage.xy), 0
        for t, (i, source, target, _) in enumerate(self.moves):
            yield from self._stays(start, (i - start) % n * every_one, t)
            yield Turn(i, source, target, t)
            start = i + 1
        yield from self._stays(start, (n - bool(self.moves)) * every_one, len(self.moves))

    def _stays(self, start: int, count: int, t: int) -> Iterator[Turn]:
        for i in np.arange(start, start + count) % len(self.stage.xy):
            own = int(self.labels(t)[i])
            yield Turn(int(i), own, own, t)

    def labels(self, t: int) -> Labels:
        labels, (objects, targets) = self.steps[0].labels.copy(), self._moved[:t].T
        labels[objects] = targets  # of several moves by one object, the last counts
        return labels

    def places(self, step: Step) -> Matrix:
        """Where the centroids or medoids lie in the picture."""
        if self.quality == "medoid":
            return self.stage.xy[step.centres.astype(np.intp)]
        return self.stage.project(step.centres.astype(float))

    def prices(self, turn: Turn) -> Vector:
        """What joining each cluster adds; for the object's own, what leaving saves."""
        table, labels, i = self.steps[0].table, self.labels(turn.moves), turn.object

        def cost(group: Labels) -> float:
            together = np.zeros_like(group)
            if self.quality == "medoid":
                return medoid_cost(table[np.ix_(group, group)], together) if len(group) else 0
            return centroid_cost(table[group], together) if len(group) else 0

        groups = [np.setdiff1d(np.flatnonzero(labels == j), i) for j in range(labels.max() + 1)]
        prices = np.array([cost(np.append(group, i)) - cost(group) for group in groups])
        return prices * (abs(prices) > 1e-12 * self.costs[turn.moves])

    def picture(self, labels: Labels, xy: Matrix, title: str, *more: Mark) -> Scene:
        lines = spokes(self.stage, labels, xy, MOST_SPOKES)
        marks = [*lines, *members(self.stage, labels), *stars(xy), *more]
        return Scene([self.stage.panel(marks, title)], "", labels=labels)

    def scene(self, t: int, title: str, caption: str, *more: Mark) -> Scene:
        shown = self.picture(self.labels(t), self.places(self.steps[t]), title, *more)
        measure = "distances" if self.quality == "medoid" else "squares"
        curve = cost_panel(self.costs, t + 1, f"Cost: sum of {measure}", "move")
        panels = shown.panels if self.compact else [*shown.panels, curve]
        return replace(shown, panels=panels, caption=caption)

    def start(self) -> Scene:
        caption = f"Start from {counted(len(self.steps[0].centres), 'cluster')}"
        if not self.compact:
            caption += f", each with a star on its {self.quality}"
        caption += f". Cost {number(self.costs[0], 4)}."
        return replace(self.scene(0, "Start", caption), key=True, step=self.steps[0])

    def taken(self, turn: Turn) -> Scene:
        name, ring, t = self.stage.name(turn.object), rings(self.stage, [turn.object]), turn.moves
        if turn.source == turn.target:
            caption = f"{name} stays in cluster {turn.source}{_why_not(turn, self.prices(turn))}"
            return self.scene(t, f"{name} stays", caption, ring)
        step, caption = (
            self.steps[t + 1],
            f"{name} moves from cluster {turn.source} to {turn.target}",
        )
        if self.compact:
            caption += f". Cost {number(self.costs[t + 1], 4)}."
        else:
            balance = _balance(step.saves, step.saves + self.moves[t].change)
            caption += f": {balance}. The cost {fall(*self.costs[t : t + 2])}."
        at = self.stage.xy[turn.object]
        old, new = self.places(self.steps[t])[turn.source], self.places(step)[turn.target]
        marks = (
            Segments([(at, old)], HIGHLIGHT, dashed=True),
            Segments([(at, new)], HIGHLIGHT, 2.5, arrow=True),
            Points([old], turn.source, 8, STAR, style="hollow"),
        )
        return replace(self.scene(t + 1, f"Move {t + 1:,}", caption, ring, *marks), step=step)

    def end(self, cost: float) -> Scene:
        moves = len(self.moves)
        caption = f"No single move lowers the cost of {number(cost, 4)}"
        if not self.compact:
            caption += f", so relocation stops, after {counted(moves, 'move')}"
        return replace(self.scene(moves, "No move helps", f"{caption}."), key=True)

    def asking(self, turn: Turn) -> Scene:
        name, prices, t = self.stage.name(turn.object), self.prices(turn), turn.moves
        saves, scores = prices[turn.source], prices.clip(prices[turn.target])

        def why(pick: int) -> str:
            if pick == turn.source == turn.target:
                return f"{name} stays{_why_not(turn, prices)}"
            if pick == turn.source:
                return f"It can do better: {_balance(saves, prices[turn.target])}."
            beaten = saves > scores[pick] > scores.min() * (1 + 1e-9)
            more = ", but another cluster adds less" if beaten else ""
            return f"For cluster {pick}, {_balance(saves, prices[pick])}{more}."

        prompt = f"In which cluster will {name} be after its turn?"
        objects = self.stage.xy, self.labels(t)
        question = cluster_question(prompt, self.places(self.steps[t]), scores, why, objects)
        caption = f"It is the turn of {name}, now in cluster {turn.source}."
        shown = self.scene(t, f"{name}'s turn", caption, rings(self.stage, [turn.object]))
        return replace(shown, question=question)


def _why_not(turn: Turn, prices: Vector) -> str:
    others = [cluster for cluster in np.argsort(prices) if cluster != turn.source]
    if not others or prices[turn.source] <= 0:
        return ": leaving would save nothing."
    balance = _balance(prices[turn.source], prices[others[0]])
    return f". A move to cluster {others[0]} does not pay: {balance}."


def _balance(saves: float, adds: float) -> str:
    return "leaving saves {} and joining adds {}".format(*distinct_numbers(saves, adds))
