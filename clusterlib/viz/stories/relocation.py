"""The story of relocation: the objects take turns, and one moves at a time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Data, Labels, Matrix, Vector
from ...relocation import QUALITIES, Relocation, Step, centroid_cost, medoid_cost
from ..marks import HIGHLIGHT, STAR, Points, Segments
from ..panels import counted, distinct_numbers, number
from ..scene import Scene, Shot
from ..story import Options, default_controls, tell
from .choosing import cluster_question
from .partitions import rings
from .restarts import Descent, usual_controls

FEW = 8  # with no more objects than this, a turn on which nothing moves is shown too
MOST_KEPT = 5_000_000  # labels over all steps; later steps are kept as their moves alone


class Turn(NamedTuple):
    object: int
    source: int
    target: int
    moves: int  # made before this turn


@tell.register
def relocation_story(model: Relocation, X: Data, options: Options) -> Iterator[Shot]:
    story = Moves(model, X, options)
    yield story.start()
    for turn in story.turns(every_one=len(story.stage.xy) <= FEW and not options.compact):
        if options.predict and model.n_clusters > 1:
            yield partial(story.asking, turn)
        is_key = turn.source != turn.target and turn.moves in (0, len(story.moves) // 2)
        yield replace(story.taken(turn), key=True) if is_key else partial(story.taken, turn)
    yield story.end()
    yield from story.restarts()


@default_controls.register
def relocation_controls(model: Relocation, X: Data) -> dict[str, list[Any]]:
    qualities = {"quality": list(QUALITIES)} if model.metric == "euclidean" else {}
    return usual_controls(model, X, **qualities)


class Moves(Descent):
    """`t` counts the moves made so far."""

    def __init__(self, model: Relocation, X: Data, options: Options) -> None:
        super().__init__(model, X, options)
        self.quality, self.step_name, self.most_spokes = model.quality, "move", 60
        self.cost = f"Cost: sum of {'distances' if model.quality == 'medoid' else 'squares'}"
        self.moves = [step.move for step in self.steps if step.move]
        self.costs = np.cumsum([self.steps[0].inertia, *(m.change for m in self.moves)]).clip(0)
        self._moved = np.array([(m.object, m.target) for m in self.moves], np.intp).reshape(-1, 2)

    def kept(self, step: Step) -> Step:
        fits = len(self.steps) * len(step.labels) < MOST_KEPT
        return step if fits else replace(step, labels=step.labels[:0].copy())

    def turns(self, every_one: bool) -> Iterator[Turn]:
        n, start = len(self.stage.xy), 0
        for t, (i, source, target, _) in enumerate(self.moves):
            yield from self._stays(start, (i - start) % n * every_one, t)
            yield Turn(i, source, target, t)
            start = i + 1
        yield from self._stays(start, (n - bool(self.moves)) * every_one, len(self.moves))

    def _stays(self, start: int, count: int, t: int) -> Iterator[Turn]:
        for i in np.arange(start, start + count) % len(self.stage.xy):
            own = int(self.step(t).labels[i])
            yield Turn(int(i), own, own, t)

    def step(self, t: int) -> Step:
        """With its labels, which are worked out from the moves."""
        labels, (objects, targets) = self.steps[0].labels.copy(), self._moved[:t].T
        labels[objects] = targets  # of several moves by one object, the last counts
        return replace(self.steps[t], labels=labels)

    def places(self, step: Step) -> Matrix:
        if self.quality == "medoid":
            return self.stage.xy[step.centres.astype(np.intp)]
        return self.stage.project(step.centres.astype(float))

    def prices(self, turn: Turn) -> Vector:
        """What joining each cluster adds; for the object's own, what leaving saves."""
        table, labels, i = self.steps[0].table, self.step(turn.moves).labels, turn.object

        def cost(group: Labels) -> float:
            together = np.zeros_like(group)
            if self.quality == "medoid":
                return medoid_cost(table[np.ix_(group, group)], together) if len(group) else 0
            return centroid_cost(table[group], together) if len(group) else 0

        groups = [np.setdiff1d(np.flatnonzero(labels == j), i) for j in range(labels.max() + 1)]
        prices = np.array([cost(np.append(group, i)) - cost(group) for group in groups])
        return prices * (abs(prices) > 1e-12 * self.costs[turn.moves])

    def start(self) -> Scene:
        caption = f"Start from {counted(len(self.steps[0].centres), 'cluster')}"
        caption += f", each with a star on its {self.quality}" * (not self.compact)
        return self.shown(
            0, "Start", f"{caption}. {self.new_cost(0)}", key=True, step=self.steps[0]
        )

    def taken(self, turn: Turn) -> Scene:
        name, ring, t = self.stage.name(turn.object), rings(self.stage, [turn.object]), turn.moves
        if turn.source == turn.target:
            caption = f"{name} stays in cluster {turn.source}{_why_not(turn, self.prices(turn))}"
            return self.shown(t, f"{name} stays", caption, ring)
        step, here = self.steps[t + 1], self.stage.xy[turn.object]
        caption = f"{name} moves from cluster {turn.source} to {turn.target}"
        if not self.compact:
            caption += f": {_balance(step.saves, step.saves + self.moves[t].change)}"
        caption += f". {self.new_cost(t + 1)}"
        old, new = self.places(self.steps[t])[turn.source], self.places(step)[turn.target]
        marks = (
            Segments([(here, old)], HIGHLIGHT, dashed=True),
            Segments([(here, new)], HIGHLIGHT, 2.5, arrow=True),
            Points([old], turn.source, 8, STAR, style="hollow"),
        )
        return self.shown(t + 1, f"Move {t + 1:,}", caption, ring, *marks, step=step)

    def end(self) -> Scene:
        moves = len(self.moves)
        caption = f"No single move lowers the cost of {number(self.ends[0].inertia, 4)}"
        caption += f", so relocation stops, after {counted(moves, 'move')}" * (not self.compact)
        return self.shown(moves, "No move helps", f"{caption}.", key=True)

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
        objects = self.stage.xy, self.step(t).labels
        question = cluster_question(prompt, self.places(self.steps[t]), scores, why, objects)
        caption = f"It is the turn of {name}, now in cluster {turn.source}."
        ring = rings(self.stage, [turn.object])
        return self.shown(t, f"{name}'s turn", caption, ring, question=question)


def _why_not(turn: Turn, prices: Vector) -> str:
    others = [cluster for cluster in np.argsort(prices) if cluster != turn.source]
    if not others or prices[turn.source] <= 0:
        return ": leaving would save nothing."
    balance = _balance(prices[turn.source], prices[others[0]])
    return f". A move to cluster {others[0]} does not pay: {balance}."


def _balance(saves: float, adds: float) -> str:
    return "leaving saves {} and joining adds {}".format(*distinct_numbers(saves, adds))
