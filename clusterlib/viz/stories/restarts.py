"""A method that restarts is told as its first start in full, and then how the others end."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from math import isclose
from typing import Any

import numpy as np

from ...core.arrays import Data
from ..panels import counted, distinct_numbers
from ..scene import Scene, Shot
from .partitions import starts_panel


@dataclass
class Starts:
    """Reads a run's steps once. `opens` says whether a step is the first of its start."""

    steps: Iterable[Any]
    opens: Callable[[Any], bool]
    ends: list[Any] = field(default_factory=list)  # the last step of each start

    def first(self) -> Iterator[Any]:
        """The steps of the first start. Running this out also fills `ends` and `best`."""
        previous = None
        for step in self.steps:
            is_best = step.kind == "best"
            if previous is not None and (is_best or self.opens(step)):
                self.ends.append(previous)
            if not self.ends:
                yield step
            previous = self.best = step

    def others(self, picture: Callable[[Any], Scene], compact: bool) -> Iterator[Shot]:
        """Each later start that ends at a new cost, and then the best of all."""
        costs = [end.inertia for end in self.ends]
        if len(costs) == 1:
            return

        def scene(start: int, upto: int, caption: str) -> Scene:
            shown = picture(self.ends[start])
            panels = [shown.panels[0], *[starts_panel(costs, upto, start)] * (not compact)]
            return replace(shown, panels=panels, caption=caption, key=upto == len(costs))

        for start, cost in enumerate(costs):
            if start and not compact and not any(_same(cost, other) for other in costs[:start]):
                yield partial(scene, start, start + 1, _another(start, cost, min(costs[:start])))
        winner = next(i for i, end in enumerate(self.ends) if end.labels is self.best.labels)
        yield scene(winner, len(costs), _outcome(costs, winner, compact))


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
        return (
            f"Start again, {counted(reached - 1, 'time')}: every start ends at a cost of {least}."
        )
    return (
        f"Keep start {winner + 1}: its cost of {least} is the lowest, and {reached} of "
        f"{len(costs)} starts reached it. The worst ended at {most}."
    )


def usual_controls(X: Data, **more: list[Any]) -> dict[str, list[Any]]:
    """The number of clusters, a method's own choices, and the seed."""
    counts = list(range(2, min(8, np.shape(X)[0]) + 1))
    return {"n_clusters": counts, **more, "random_state": list(range(6))}
