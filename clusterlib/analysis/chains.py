"""Link the objects within a growing radius: an empty gap keeps the same groups apart for long."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree

from ..core.arrays import Data, Indices, Labels, Matrix, Vector
from ..core.copies import distinct_rows
from ..core.estimator import Estimator
from ..core.inputs import as_points
from ..core.parameters import Count
from ..hdbscan import HDBSCAN, Round
from ..numerics.components import components, linked
from ..numerics.lightest_edges import EDGE
from .valleys import FEWEST


def growing(X: Matrix) -> tuple[np.ndarray, Indices, Vector, dict[int, int]]:
    """The links from short to long, the number of groups after each, their age, and knots.

    Either end of a link needs two neighbours in reach, as on a curve, and a group √n members.
    Age is the growth of log(radius), multiplied by the share of the objects that are in groups.
    A knot is a smaller chain that stays as it is while the radius doubles: {a member: next link}.
    """
    steps = HDBSCAN(min_samples=3, allow_for_copies=False).steps(X)
    edges = (edge for step in steps if isinstance(step, Round) for edge in step.edges.tolist())
    links = np.sort(np.fromiter(edges, EDGE, len(X) - 1), order="weight")  # it need go no further
    chain, sizes = [[i] for i in range(len(X))], np.empty((len(links), 3))
    least, formed, knots = max(FEWEST, np.sqrt(len(X))), np.zeros(len(X)), {}
    for place, (i, j, radius) in enumerate(links.tolist()):
        short, long = sorted((chain[i], chain[j]), key=len)
        for side in short, long:
            if FEWEST <= len(side) < least and radius > 2 * formed[side[0]]:
                knots[side[0]] = place
        sizes[place], formed[long[0]] = (len(short), len(long), len(short) + len(long)), radius
        long += short
        for member in short:
            chain[member] = long
    change = (sizes >= least) * [-1, -1, 1]  # two chains go, and one comes
    groups, held = change.sum(axis=1).cumsum(), (change * sizes).sum(axis=1).cumsum() / len(X)
    time = pd.Series(held[:-1] * np.diff(np.log(links["weight"])))
    ages = time.groupby(np.cumsum(change.sum(axis=1) != 0)[:-1]).cumsum()  # new groups start at 0
    return links, groups[:-1], ages.to_numpy(), knots


def lifetimes(X: Matrix) -> dict[int, float]:
    """The greatest age that is reached by the same 2 groups, by the same 3, and so on."""
    _, groups, ages, _ = growing(X)
    return {k: ages[groups == k].max(initial=0) for k in range(2, max(groups.max(), 2) + 1)}


@dataclass(eq=False, repr=False)
class Chains(Estimator[Labels]):
    """The groups that last longest, if there are ever so many. Strays join the first they reach.

    A knot that is still apart when the groups meet is a cluster too.
    """

    n_groups: Count = 2

    def steps(self, X: Data) -> Iterator[Labels]:
        self._check_parameters()
        first, place, _ = distinct_rows(points := as_points(X))
        if len(first) < 2 * FEWEST:
            raise ValueError(f"Two groups take {2 * FEWEST} distinct rows, not {len(first)}.")
        links, groups, ages, knots = growing(points[first])
        k, n = np.clip(groups.max(), 1, self.n_groups), len(first)
        early = links[: (end := np.argmax(ages * (groups == k)) + 1)]
        _, members, sizes = np.unique(linked(early["i"], early["j"], n), True, return_counts=True)
        kept = [*members[np.argsort(-sizes)[:k]], *(i for i in knots if knots[i] >= end)]
        # Tie each cluster to an extra object n first. Then no link between two fits in the tree.
        i, j = np.r_[kept, links["i"]], np.r_[[n] * len(kept), links["j"]]
        tree = minimum_spanning_tree(coo_array((np.arange(len(i)) + 1.0, (i, j)), (n + 1, n + 1)))
        return iter([components(tree[:n, :n])[place]])

    def _keep(self, steps: Iterator[Labels]) -> None:
        self.labels_ = next(steps)
