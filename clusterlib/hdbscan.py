"""HDBSCAN (Campello, Moulavi and Sander, 2013): DBSCAN at every radius, keeping what lasts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import groupby
from operator import itemgetter
from typing import TypeAlias

import numpy as np

from .core.arrays import Data, Indices, Labels, Mask, Vector
from .core.estimator import Estimator
from .core.parameters import Count, Several
from .dbscan import NOISE, Grain, core_distances, grain_of
from .distances import Metric, Space
from .numerics.components import linked
from .numerics.lightest_edges import LightestEdges
from .numerics.within_radius import RadiusSearch


@dataclass(frozen=True, eq=False)
class CoreDistances:
    """The radius that each object needs to be core."""

    core: Vector


@dataclass(frozen=True, eq=False)
class Round:
    """Each component has taken its lightest edge out. An edge has the fields i, j and weight."""

    edges: np.ndarray
    component: Labels


@dataclass(frozen=True, eq=False)
class CondensedTree:
    """The clusters of all radii. Children come before their parent, and the root is last.

    Levels are densities, 1 / radius. As the density rises, a cluster is born, loses objects, and
    then splits or dies.
    """

    children: list[list[int]]
    birth: Vector
    home: Indices  # for each object, the last cluster that holds it
    leaves_at: Vector  # and the density at which it falls out of that

    def stabilities(self) -> Vector:
        """For each cluster, the sum over its objects of how long they stay."""
        stability = np.bincount(self.home, self.leaves_at - self.birth[self.home], len(self.birth))
        sizes = np.bincount(self.home, minlength=len(self.birth))
        for cluster, children in enumerate(self.children):
            for child in children:
                sizes[cluster] += sizes[child]
                stability[cluster] += sizes[child] * (self.birth[child] - self.birth[cluster])
        return stability.astype(float)


@dataclass(frozen=True)
class Contest:
    """A cluster's own stability, against the best that its descendants offer together."""

    cluster: int
    own: float
    below: float


@dataclass(frozen=True, eq=False)
class Selection:
    """The clusters of the tree that are kept, in the order of their labels."""

    clusters: Indices
    labels: Labels
    probabilities: Vector


Step: TypeAlias = Grain | CoreDistances | Round | CondensedTree | Contest | Selection


def hdbscan_steps(
    search: RadiusSearch, min_samples: int, min_size: int, grain: Grain
) -> Iterator[Step]:
    """Span the objects by Borůvka's rounds, condense that tree, and keep its stablest clusters."""
    core = core_distances(search, min_samples, grain)
    yield CoreDistances(core)
    # An edge weighs max(d(i, j), core[i], core[j]).
    lightest_out = LightestEdges(search, core)
    edges = lightest_out.between_copies()
    component = linked(edges["i"], edges["j"], len(core))
    while component.max() > 0:
        new = lightest_out(component)
        edges = np.append(edges, new)
        component = linked(edges["i"], edges["j"], len(core))
        yield Round(new, component)
    tree = condense(edges, min_size * grain.copies)
    yield tree
    best = tree.stabilities()
    wins = np.zeros(len(best), bool)  # the root never does
    for cluster, children in enumerate(tree.children[:-1]):
        own, below = best[cluster], best[children].sum()
        best[cluster], wins[cluster] = max(own, below), own >= below
        yield Contest(cluster, own, below)
    yield select(tree, wins)


def condense(edges: np.ndarray, min_size: int) -> CondensedTree:
    """Single linkage on a spanning tree, where only groups of `min_size` count as clusters.

    Equal edges are added together, so that the order of the rows decides nothing.
    """
    n = len(edges) + 1
    group, members = list(range(n)), [[i] for i in range(n)]
    loose = [[i] for i in range(n)]  # of each group, the objects that are in no cluster yet
    clusters: dict[int, list[int]] = defaultdict(list)  # and the topmost clusters
    children: list[list[int]] = []
    birth, home, leaves_at = [0.0] * n, [0] * n, [0.0] * n
    # A radius of 0 has no inverse, so it stands for one far below any other.
    lengths = edges["weight"][edges["weight"] > 0]
    least = (lengths.min() if len(lengths) else 1) / 1000
    for radius, tied in groupby(edges[edges["weight"].argsort()].tolist(), itemgetter(2)):
        density, grown = 1 / max(radius, least), set()
        for i, j, _ in tied:
            a, b = group[i], group[j]
            if len(members[a]) < len(members[b]):
                a, b = b, a
            for member in members[b]:
                group[member] = a
            members[a] += members[b]
            loose[a] += loose[b]
            clusters[a] += clusters.pop(b, [])
            grown.discard(b)
            grown.add(a)
        for a in grown:
            if len(members[a]) >= min(min_size, n):
                if len(clusters[a]) != 1:  # a first cluster, or the parent of several
                    for child in clusters[a]:
                        birth[child] = density
                    children.append(clusters[a])
                    clusters[a] = [len(children) - 1]
                for i in loose[a]:
                    home[i], leaves_at[i] = clusters[a][0], density
                loose[a] = []
    children = children or [[]]
    return CondensedTree(
        children, np.array(birth[: len(children)]), np.array(home), np.array(leaves_at)
    )


def select(tree: CondensedTree, wins: Mask) -> Selection:
    """Keep the highest winner on each branch. Objects that fell out above it are noise."""
    owner, lasts_to = np.full(len(wins), NOISE), np.zeros(len(wins))
    np.maximum.at(lasts_to, tree.home, tree.leaves_at)
    for cluster in reversed(range(len(wins))):
        for child in tree.children[cluster]:
            owner[child] = child if wins[child] and owner[cluster] == NOISE else owner[cluster]
            lasts_to[cluster] = tree.birth[child]
    found = owner[tree.home]
    kept = np.array([*dict.fromkeys(found[found != NOISE].tolist())], np.intp)
    label = np.full(len(wins) + 1, NOISE)
    label[kept] = np.arange(len(kept))
    lasted = np.divide(
        tree.leaves_at, lasts_to[found], out=np.zeros(len(found)), where=found != NOISE
    )
    return Selection(kept, label[found], lasted.clip(max=1))


@dataclass(eq=False, repr=False)
class HDBSCAN(Estimator[Step]):
    """Find the clusters of `min_cluster_size` objects or more that last over the most densities.

    `min_samples` is DBSCAN's, and by default `min_cluster_size`. Noise has the label -1, and
    `probabilities_` says for how much of its cluster's life an object stays. With
    `allow_for_copies`, a repeated or rounded table is measured by its `grain_`.
    """

    min_cluster_size: Several = 5
    min_samples: Count | None = None
    _: KW_ONLY
    metric: Metric = "euclidean"
    p: float = 2
    allow_for_copies: bool = True

    _takes_sparse = True

    def steps(self, X: Data) -> Iterator[Step]:
        self._check_parameters()
        return self._steps(RadiusSearch(Space.of(X, self.metric, self.p)))

    def _steps(self, search: RadiusSearch) -> Iterator[Step]:
        min_samples = self.min_samples or self.min_cluster_size
        crowd = max(min_samples, self.min_cluster_size)
        grain = grain_of(search, crowd) if self.allow_for_copies else Grain()
        if grain != Grain():
            yield grain
        yield from hdbscan_steps(search, min_samples, self.min_cluster_size, grain)

    def _keep(self, steps: Iterator[Step]) -> None:
        self.grain_ = Grain()
        for step in steps:
            if isinstance(step, Grain):
                self.grain_ = step
            elif isinstance(step, Selection):
                self.labels_, self.probabilities_ = step.labels, step.probabilities
