"""Where a local search starts, how often, and which of its ends is kept."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.random import Generator

from .core.arrays import Indices, Matrix, Rows, Vector
from .core.parameters import Count
from .numerics.euclidean import dense
from .numerics.turns import ROUNDING

NumberOfStarts: TypeAlias = Count | Literal["auto"]
SquaresTo: TypeAlias = Callable[[Indices], Matrix]  # from a few objects (rows) to all (columns)


@dataclass(frozen=True)
class Draw:
    """One more object has become a starting centre."""

    kind: ClassVar[str] = "draw"
    centres: Matrix  # all so far, the new one last
    chosen: int  # the object that became the new centre
    candidates: Indices  # the objects drawn, of which `chosen` was the best
    weights: Vector  # each object's chance in that draw was in proportion to this


class Start(NamedTuple):
    """What a fitted model remembers of one start."""

    init: np.ndarray  # give this as `init` to make the same start again
    inertia: float  # the cost at its end


def kmeans_plus_plus(X: Rows, squares_to: SquaresTo, k: int, rng: Generator) -> Iterator[Draw]:
    """Draw far objects more often; of a few draws, keep the one that lowers the cost most."""
    chosen: list[int] = []
    weights, nearest = np.ones(X.shape[0]), np.full(X.shape[0], np.inf)
    for _ in range(k):
        candidates = draw(weights, 2 + int(np.log(k)) if chosen else 1, rng)
        squares = squares_to(candidates)
        outcomes = np.minimum(nearest, squares, out=squares)
        best = outcomes.sum(axis=1).argmin()
        chosen.append(int(candidates[best]))
        yield Draw(dense(X[chosen]), chosen[-1], candidates, weights)
        weights = nearest = outcomes[best]  # each object's squared distance to its nearest centre


def random_objects(X: Rows, squares_to: SquaresTo, k: int, rng: Generator) -> Iterator[Draw]:
    """Give every object the same chance, unless a centre lies on it already."""
    chosen, weights = [], np.ones(X.shape[0])
    for _ in range(k):
        candidates = draw(weights, 1, rng)
        chosen.append(int(candidates[0]))
        yield Draw(dense(X[chosen]), chosen[-1], candidates, weights)
        weights = weights * (squares_to(candidates)[0] > 0)


SEEDINGS = {"k-means++": kmeans_plus_plus, "random": random_objects}


def draw(weights: Vector, count: int, rng: Generator) -> Indices:
    """Draw objects, with replacement and with chances in proportion to their weights."""
    totals = weights.cumsum()
    return totals.searchsorted((1 - rng.random(count)) * totals[-1])


def count_starts(n_init: NumberOfStarts, n: int, fewest: int) -> int:
    """`n_init`, where "auto" means more starts on small data, since there they cost little."""
    return max(fewest, min(20, 5_000 // n)) if n_init == "auto" else n_init


def best_of(runs: Iterable[Iterable[Any]], init: str) -> Iterator[Any]:
    """The steps of every run, and then the best of their last steps again, as kind "best".

    `init` names the field of a step that says where its run started.
    """
    best: Any = None
    starts = []
    for run in runs:
        first = None
        for step in run:
            yield step
            first = first or (step if step.kind != "draw" else None)
        starts.append(Start(getattr(first, init), step.inertia))
        if best is None or step.inertia < best.inertia * (1 - ROUNDING):
            best = step
    yield replace(best, kind="best", starts=starts)
