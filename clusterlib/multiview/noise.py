"""Telling a view of noise: it fails both principles, consensus and complementarity."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from ..core.arrays import Mask, Matrix, Rows, Vector
from ..core.copies import distinct_rows
from ..core.views import without_unused_columns
from ..embedding import spectrum
from ..kmeans import kmeans
from ..numerics.euclidean import dense
from ..numerics.permutations import distance_ranks, lead_over_shuffles
from ..numerics.svd import principal_components
from .scaling import scaled_views
from .views import Views

SAMPLE = 300  # objects
NEIGHBOURS = 15
NULL_SAMPLES = 10
AGREES = 4  # standard deviations above chance
GROUPED = 1.5  # times as easy to cut


class Scores(NamedTuple):
    """For each view. NaN: there was no need to ask."""

    agreement: Vector
    structure: Vector

    @property
    def passed(self) -> Mask:
        return (self.agreement > AGREES) | (self.structure > GROUPED)


def noise_scores(views: Views, c: int) -> Scores:
    """Does a view agree with another? If not, has it groups, alone or with those that passed?"""
    rng = np.random.default_rng(0)  # the verdict on the data is the same for every random_state
    rows, m = rng.permutation(views.n)[:SAMPLE], len(views.tables)
    rows = np.union1d(rows, views.present.argmax(axis=1))  # so that no view is empty
    tables = [without_unused_columns(X[rows]) for X in views.tables]
    sample = scaled_views(Views(tables, views.names, views.present[:, rows]), "auto")
    ranks = [distance_ranks(X, rng) for X in sample.tables]
    scores = Scores(np.zeros(m), np.full(m, np.nan))
    for u, v in combinations(range(m), 2):
        if not scores.passed[[u, v]].all():
            both = np.ix_(*[sample.present[u] & sample.present[v]] * 2)
            z = agreement(ranks[u][both], ranks[v][both])
            scores.agreement[[u, v]] = scores.agreement[[u, v]].clip(min=z)
    for v in np.flatnonzero(~scores.passed).tolist():
        scores.structure[v] = structure(sample.tables[v][sample.present[v]], rng)
    trusted = sample.only(scores.passed)
    for v in np.flatnonzero(~scores.passed).tolist() if trusted.tables else ():
        X = sample.tables[v][sample.present[v]]
        scores.structure[v] = max(scores.structure[v], completes(X, trusted.joined, c, rng))
    return scores


def agreement(ranks: Matrix, other: Matrix) -> float:
    """Consensus: how much closer one view's neighbours are in the other than after a shuffle.

    Entry (i, j) of each is 1 if j is i's nearest, 2 if the next, and so on. We get a z-score.
    """
    if len(ranks) <= NEIGHBOURS + 1:  # everyone is everyone's neighbour
        return 0.0
    near, other_near = ranks <= NEIGHBOURS, other <= NEIGHBOURS
    return max(lead_over_shuffles(near, -other), lead_over_shuffles(other_near, -ranks))


def structure(X: Rows, rng: Generator) -> float:
    """Complementarity: how many times as easy a view is to cut in two as evenly filled boxes are.

    A fine graph shows small or thin groups, and a coarse one large groups that touch.
    """
    X = X[distinct_rows(X).first]
    if (n := X.shape[0]) <= NEIGHBOURS + 1:
        return 0.0
    graphs = NEIGHBOURS, max(NEIGHBOURS, n // 6)
    return lead_over_boxes(lambda Y: [1 / cut_costs(Y, k, 2, rng)[1] for k in graphs], X, rng)


def completes(X: Rows, others: Rows, c: int, rng: Generator) -> float:
    """A second chance, for faint groups and for categories, which can be drawn by lot.

    An independent view of g groups splits each of the others' groups into g. So it is wanted if
    it shows g more clearly than a box does, and the others show c/g or fewer more clearly than c.
    """

    def gaps(Y: Rows) -> Vector:  # entry g: how many times as easy g clusters are as g + 1
        costs = cut_costs(Y, NEIGHBOURS, c + 1, rng)
        return np.r_[0, 0, costs[2:] / costs[1:-1]]

    g = np.array([g for g in range(2, c) if c % g == 0])
    if not len(g) or X.shape[0] <= max(c, NEIGHBOURS + 1):
        return 0.0
    theirs = gaps(others)
    room = np.maximum.accumulate(theirs)[c // g] / theirs[c]
    if g[0] == 2 and room[0] > GROUPED and has_two_humps(X, rng):
        return float(room[0])
    return lead_over_boxes(lambda Y: gaps(Y)[g], X, rng, most=room)


def has_two_humps(X: Rows, rng: Generator) -> bool:
    """Whether k-means parts X more cleanly than any box. That sees groups which touch."""

    def parted(Y: Rows) -> float:  # along the line between the centres: variance over that within
        end = kmeans(Y, 2, rng, n_init=3)
        line = end.centres[1] - end.centres[0]
        return np.var(Y @ line) / (np.var(Y @ line - (end.centres @ line)[end.labels]) + 1e-12)

    measured = [len(np.unique(column)) > NEIGHBOURS for column in dense(X).T]  # any 0/1 parts well
    return any(measured) and lead_over_boxes(parted, X[:, measured], rng, least=1) > 1


def lead_over_boxes(
    scores: Callable, X: Rows, rng: Generator, most: ArrayLike = np.inf, least: float = GROUPED
) -> float:
    """By what factor one of X's scores beats that of every uniform sample. We stop once it fails.

    The samples fill a box along X's principal axes, since a correlation is no group.
    """
    own, n, leads = scores(X), X.shape[0], np.asarray(most)
    sides = np.r_[np.sqrt(principal_components(X).squares / n), 0]
    for _ in range(NULL_SAMPLES):
        leads = np.minimum(leads, np.divide(own, scores(rng.random((n, len(sides))) * sides)))
        if leads.max() <= least:
            break
    return float(leads.max())


def cut_costs(X: Rows, k: int, r: int, rng: Generator) -> Vector:
    """The r lowest eigenvalues of the Laplacian of the graph of k nearest neighbours."""
    return spectrum(1.0 * (distance_ranks(X, rng) <= k), r).values + 1e-6
