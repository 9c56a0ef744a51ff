"""Telling a view of noise: it fails both principles, consensus and complementarity."""

from dataclasses import replace
from itertools import combinations, compress
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..core.arrays import Indices, Mask, Matrix, Rows, Vector
from ..core.copies import distinct_rows
from ..core.views import without_unused_columns
from ..graphs import unit_rows
from ..kmeans import kmeans
from ..numerics.euclidean import dense
from ..numerics.permutations import distance_ranks, lead_over_shuffles
from .scaling import scaled_views
from .valleys import DIRECTIONS, scale_steps, valleys
from .views import Views

FEW, MANY = 300, 1000  # objects: few where every pair of them is measured
NEIGHBOURS = 15
PASS = 4  # standard deviations above chance
PLAIN = 3.25  # most single hills score less


class Scores(NamedTuple):
    """For each view. NaN: there was no need to ask."""

    agreement: Vector
    structure: Vector

    @property
    def passed(self) -> Mask:
        return np.fmax(self.agreement, self.structure) > PASS


def noise_scores(views: Views, c: int) -> Scores:
    """Does a view agree with another? If not, has it groups of its own?"""
    rng = np.random.default_rng(0)  # the verdict on the data is the same for every random_state
    order, m = rng.permutation(views.n), len(views.tables)
    few, scores = sample(views, order[:FEW]), Scores(np.zeros(m), np.full(m, np.nan))
    ranks = [distance_ranks(X, rng) for X in few.tables]
    for u, v in combinations(range(m), 2):
        if not scores.passed[[u, v]].all():
            both = np.ix_(*[few.present[u] & few.present[v]] * 2)
            z = agreement(ranks[u][both], ranks[v][both])
            scores.agreement[[u, v]] = scores.agreement[[u, v]].clip(min=z)
    doubted = ~scores.passed
    many = sample(views.only(doubted), order[:MANY])
    tables = [X[has] for X, has in zip(many.tables, many.present, strict=True)]
    scores.structure[doubted] = [structure(X, many.is_text[v], rng) for v, X in enumerate(tables)]
    if not scores.passed.any():  # groups may overlap in many columns, which then agree, as words do
        wide = np.array([X.shape[1] > DIRECTIONS for X in tables])
        scores.structure[wide] = [structure(X, True, rng) for X in compress(tables, wide)]
    trusted = few.only(scores.passed)
    for v, X in zip(np.flatnonzero(doubted).tolist(), tables, strict=True):
        if not scores.passed[v]:
            scores.structure[v] = second_chance(X, scores.structure[v], trusted, c, rng)
    return scores


def sample(views: Views, rows: Indices) -> Views:
    rows = np.r_[rows, np.setdiff1d(views.present.argmax(axis=1), rows)]  # so that no view is empty
    tables = [without_unused_columns(X[rows]) for X in views.tables]
    return scaled_views(replace(views, tables=tables, present=views.present[:, rows]), "auto")


def agreement(ranks: Matrix, other: Matrix) -> float:
    """Consensus: how much closer one view's neighbours are in the other than after a shuffle.

    Entry (i, j) of each is 1 if j is i's nearest, 2 if the next, and so on. We get a z-score.
    """
    if len(ranks) <= NEIGHBOURS + 1:  # everyone is everyone's neighbour
        return 0.0
    near, other_near = ranks <= NEIGHBOURS, other <= NEIGHBOURS
    return max(lead_over_shuffles(near, -other), lead_over_shuffles(other_near, -ranks))


def structure(X: Rows, by_halves: bool, rng: Generator) -> float:
    """Complementarity: measurements have a valley, and half a text's words agree with the rest."""
    if not by_halves:
        return valleys(dense(X), scale_steps(dense(X)), rng)
    halves = X[:FEW, ::2], X[:FEW, 1::2]
    in_both = np.all([abs(half).sum(axis=1) > 0 for half in halves], axis=0)
    if not in_both.any():
        return 0.0
    return agreement(*(distance_ranks(unit_rows(half[in_both]), rng) for half in halves))


def second_chance(X: Rows, score: float, others: Views, c: int, rng: Generator) -> float:
    """A view that c clusters need may be a category, whose gaps then count, or a little fainter."""
    if has_room(others, len(distinct_rows(X).first), c, rng):
        return valleys(dense(X), np.zeros(X.shape[1]), rng)
    fewest_kinds = next((g for g in range(2, c) if c % g == 0), c)
    is_needed = score > PLAIN and has_room(others, fewest_kinds, c, rng)
    return score + (PASS - PLAIN) * is_needed


def has_room(others: Views, kinds: int, c: int, rng: Generator) -> bool:
    """Whether c clusters need a view that would split each group of the others into `kinds`.

    They do if the others, cut into c / kinds parts, plainly have no more groups within those.
    """
    if not others.tables or c % kinds or not 1 < kinds < c:
        return False
    X, count = others.joined, min(c // kinds, len(np.unique(others.original)))
    part = kmeans(X, count, rng, n_init=3).labels
    inside = [structure(X[part == j], any(others.is_text), rng) for j in range(count)]
    return bool(np.median(inside) < PLAIN)
