"""What spectral clustering settles for its user: of the graphs that it tries, the clearest."""

from collections.abc import Callable
from collections.abc import Generator as Steps
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from .core.arrays import Graph, Indices, Labels, Matrix, Rows, Vector
from .core.copies import distinct_rows
from .embedding import clarity, pooled, spectrum
from .graphs import components, local_scales, neighbour_graph
from .laplacians import Laplacian
from .numerics.eigen import Eigenpairs
from .numerics.euclidean import dense
from .numerics.neighbours import Neighbours, distinct_neighbours
from .numerics.noise import box_noise

MOST_NEIGHBOURS = 40
MANY_EDGES = 40_000  # on so much data even log n neighbours are plenty, and more change little
REAL_GROUPS = 0.6  # they cost less than this share of what noise costs to cut


@dataclass(frozen=True)
class Chosen:
    """Something that was settled for the user. `gaps` holds the scores that decided it."""

    name: Literal["layers", "n_neighbors", "strays", "epsilon", "sigma", "copies", "pooling"]
    value: Any
    gaps: dict[Any, float] = field(default_factory=dict)
    graphs: dict[int, Graph] = field(default_factory=dict, repr=False)  # of each count tried


@dataclass(frozen=True)
class Trial:
    """The graph S of the points X with k neighbours, and what is known of it."""

    X: Rows
    k: int
    near: Neighbours
    S: Graph
    lowest: Eigenpairs | None = None
    clarity: float = 0.0
    strays: Chosen | None = None


Build: TypeAlias = Callable[[Rows, int, Neighbours], Trial]


def clearest_graph(X: Rows, c: int, kind: Laplacian, build: Build) -> Steps[Chosen, None, Trial]:
    """Try a few numbers of neighbours. Close up any layers, if there are groups behind them."""
    trials = each_count(X, c, kind, build)
    if c > 1 and (factors := layer_factors(X, clearest(trials).near)).min() < 1:
        closed = each_count(X * factors, c, kind, build)
        costs = against_noise(closed[-1], c, kind, build)
        trials = closed if costs["closed up"] < REAL_GROUPS * costs["noise"] else trials
        yield Chosen("layers", factors if trials is closed else np.ones_like(factors), costs)
    best = clearest(trials)
    yield Chosen(
        "n_neighbors", best.k, {t.k: t.clarity for t in trials}, {t.k: t.S for t in trials}
    )
    if best.strays:
        yield best.strays
    return best


def neighbour_counts(n: int, c: int) -> list[int]:
    """About log n neighbours hold a cluster together. Try 1, 2, 4 and 8 times that.

    A count must stay below the average cluster's size, or it is bound to join clusters.
    """
    most = max(2, min(MOST_NEIGHBOURS, (n - 1) // c))
    fewest = min(max(2, round(np.log(n))), most)
    return [fewest * times for times in (1, 2, 4, 8) if fewest * times <= most]


def clearest(trials: list[Trial]) -> Trial:
    """On a tie, more neighbours win."""
    return max(trials, key=lambda trial: (trial.clarity, trial.k))


def each_count(X: Rows, c: int, kind: Laplacian, build: Build) -> list[Trial]:
    """A rated graph for each number of neighbours."""
    trials, counts = [], neighbour_counts(n := X.shape[0], c)
    surely = max((k for k in counts if n * k < 2 * MANY_EDGES), default=counts[0])
    near = distinct_neighbours(X, surely + 1)  # one search serves all counts that will be tried
    for k in counts:
        near = near if k <= surely else distinct_neighbours(X, k + 1)
        trials.append(loose_or_tied(build(X, k, near), c, kind))
        if trials[-1].clarity > 0 and n * k >= MANY_EDGES:
            break
    return trials


def rated(trial: Trial, c: int, kind: Laplacian) -> Trial:
    """With its lowest eigenpairs and clarity. A graph in more than c pieces shows nothing."""
    if components(trial.S).max() + 1 > c:
        return trial
    lowest = spectrum(trial.S, c + 2, kind, together=distinct_rows(trial.X).place)
    return replace(trial, lowest=lowest, clarity=clarity(lowest.values, c))


def layer_factors(X: Rows, near: Neighbours) -> Vector:
    """For each column, the factor that makes its step no longer than the way to a neighbour.

    A column of few values, such as 0 and 1, can slice every cluster into layers that no edge joins.
    """
    if not isinstance(X, np.ndarray):
        return np.ones(1)
    steps = column_steps(X)
    return np.where(steps < np.inf, np.median(local_scales(near)) / steps, 1).clip(max=1)


def against_noise(trial: Trial, c: int, kind: Laplacian, build: Build) -> dict[str, float]:
    """l_c, the cost of cutting into c clusters: of the trial, and of a box with its spreads."""
    box = box_noise(dense(trial.X)[distinct_rows(trial.X).first], np.random.default_rng(0))
    noise = rated(build(box, trial.k, distinct_neighbours(box, trial.k + 1)), c, kind)
    both = {"closed up": trial.lowest, "noise": noise.lowest}
    return {name: float(lowest.values[c - 1]) if lowest else 0 for name, lowest in both.items()}


def column_steps(X: Matrix) -> Vector:
    """The least difference between two values of each column; infinite if it is constant."""
    gaps = np.diff(np.sort(X, axis=0), axis=0)
    return gaps.min(axis=0, where=gaps > 0, initial=np.inf)


def loose_or_tied(trial: Trial, c: int, kind: Laplacian) -> Trial:
    """The rated trial; or the same with its strays tied on, if that is clearer."""
    loose, (firmer, strays) = rated(trial, c, kind), with_strays_tied(trial.S, trial.k)
    if loose.lowest is None or (loose.lowest.vectors[strays] ** 2).sum(axis=0).max() < 1 / 2:
        return loose  # no eigenvector lies mostly on strays, so they do no harm
    tied = rated(replace(trial, S=firmer), c, kind)
    choice = Chosen("strays", strays, {"loose": loose.clarity, "tied": tied.clarity})
    return replace(tied if tied.clarity > loose.clarity else loose, strays=choice)


def with_strays_tied(S: csr_array, k: int) -> tuple[csr_array, Indices]:
    """S with each stray's edges as heavy as its heaviest, and the strays.

    Strays are a group of 2 to k objects that only faint edges join to the rest: k such edges weigh
    less than the heaviest at either end. One object alone costs its whole volume to cut off.
    """
    i, j = S.tocoo().coords
    heaviest = S.max(axis=1).toarray()
    is_firm = k * S.data >= np.maximum(heaviest[i], heaviest[j])
    group = components(csr_array((is_firm, j, S.indptr), S.shape))
    size = np.bincount(group)[group[i]]
    weights = np.where((size >= 2) & (size <= k), heaviest[i], S.data)
    return csr_array((weights, j, S.indptr), S.shape), np.unique(i[weights > S.data])


def kept_together(W: Graph, c: int, X: Rows | None) -> Steps[Chosen, None, Labels]:
    """The groups that no cut may part: copies of a row, and whole components if c are there."""
    first, together = (np.arange(W.shape[0]),) * 2 if X is None else distinct_rows(X)[:2]
    if len(first) < len(together):
        yield Chosen("copies", first[together])
        W = W + neighbour_graph(first[together, None], np.ones((len(together), 1)))
    component = components(W)
    if component.max() + 1 >= c:
        together = pooled(component, c, X)
    if component.max() + 1 > c:
        yield Chosen("pooling", together)
    return together
