"""DBSCAN (Ester, Kriegel, Sander and Xu, 1996): a cluster is a connected crowd."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from .core.arrays import Data, Indices, Labels, Mask, Vector
from .core.estimator import Estimator
from .core.parameters import Count, Positive
from .distances import Metric, Space
from .numerics.within_radius import Neighbourhoods, RadiusSearch

NOISE = -1


@dataclass(frozen=True)
class Grain:
    """A table with copies: its typical row occurs `copies` times, `spacing` from the next."""

    copies: int = 1
    spacing: float = 0


@dataclass(frozen=True, eq=False)
class Radius:
    """eps was chosen from `radii`, the radius that each object needs to be core."""

    eps: float
    radii: Vector
    grain: Grain


@dataclass(frozen=True, eq=False)
class Census:
    """Every object has counted its neighbours within eps, itself included."""

    eps: float
    neighbours: Neighbourhoods
    core: Mask


@dataclass(frozen=True, eq=False)
class Wave:
    """The core objects in `front` bring their free neighbours, `reached`, into a cluster."""

    cluster: int
    front: Indices
    reached: Indices


@dataclass(frozen=True, eq=False)
class Result:
    """No core object is left. Whatever no cluster reached is noise."""

    eps: float
    core: Mask
    labels: Labels


Step: TypeAlias = Radius | Census | Wave | Result


def dbscan_steps(search: RadiusSearch, eps: float, min_samples: int) -> Iterator[Step]:
    """Find the core objects, and spread a cluster from each that is still free."""
    neighbours = search.within(eps)
    core = neighbours.sizes >= min_samples
    yield Census(eps, neighbours, core)
    labels = np.full(len(core), NOISE)
    seeds = (i for i in np.flatnonzero(core) if labels[i] == NOISE)
    for cluster, seed in enumerate(seeds):
        labels[seed], front = cluster, np.array([seed])
        while len(front):
            near = neighbours.of(front)
            reached = near[labels[near] == NOISE]
            labels[reached] = cluster
            yield Wave(cluster, front, reached)
            front = reached[core[reached]]  # a border object recruits nobody
    yield Result(eps, core, labels)


def grain_of(search: RadiusSearch, crowd: int) -> Grain:
    """Copies come from rounding or repeating, unless the distinct rows cannot fill two crowds."""
    if not 2 * crowd <= len(search.counts) < len(search):
        return Grain()
    return Grain(int(np.median(search.counts)), float(np.median(search.nearest()[1][:, 1])))


def core_distances(search: RadiusSearch, min_samples: int, grain: Grain) -> Vector:
    """The radius that each object needs to be core. A pile of copies is not infinitely dense."""
    radii = search.radii_holding(min(min_samples * grain.copies, len(search)))
    return np.where(radii > 0, radii, grain.spacing * (min_samples > 1))


def choose_radius(search: RadiusSearch, min_samples: int) -> Radius:
    """Make every object core, except those that a box plot of the radii would call outliers."""
    crowd = max(min_samples, 2)
    grain = grain_of(search, crowd)
    radii = core_distances(search, crowd, grain)
    lower, upper = np.quantile(radii, [0.25, 0.75])
    return Radius(float(upper + 1.5 * (upper - lower)), radii, grain)


@dataclass(eq=False, repr=False)
class DBSCAN(Estimator[Step]):
    """Grow clusters from core objects: those with `min_samples` objects within `eps`.

    The count includes the object itself, and a distance of exactly `eps`. By default `eps` comes
    from the data, and is stored as `eps_`; `min_samples` then counts typical rows, with their
    copies (`grain_`). Noise has the label -1. A border object that two clusters can reach goes to
    the one whose first core object has the lower row.
    """

    eps: Positive | None = None
    min_samples: Count = 5
    metric: Metric = "euclidean"
    p: float = 2

    _takes_sparse = True

    def steps(self, X: Data) -> Iterator[Step]:
        self._check_parameters()
        return self._steps(RadiusSearch(Space.of(X, self.metric, self.p)))

    def _steps(self, search: RadiusSearch) -> Iterator[Step]:
        eps, min_samples = self.eps, self.min_samples
        if eps is None:
            radius = choose_radius(search, min_samples)
            yield radius
            eps, min_samples = radius.eps, min_samples * radius.grain.copies
        yield from dbscan_steps(search, eps, min_samples)

    def _keep(self, steps: Iterator[Step]) -> None:
        self.grain_ = Grain()
        for step in steps:
            if isinstance(step, Radius):
                self.grain_ = step.grain
            elif isinstance(step, Result):
                self.labels_, self.eps_ = step.labels, step.eps
                self.core_sample_indices_ = np.flatnonzero(step.core)
