"""The rule: take the first family whose clusters beat noise and come back in resamples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.random import Generator

from ..core.arrays import Indices, Labels, Vector
from ..metrics.resampling import stability
from . import candidates
from .candidates import Candidate
from .preparing import Prepared
from .valleys import FEWEST

CONVINCING = 3  # standard deviations, that there are clusters: every family and k gets a try
ENOUGH = 1.5  # for a proposal, once that is settled
STABLE = 0.75  # the mean Jaccard index with which an object's cluster comes back
RESAMPLES = 10
MOST_JUDGED, MOST_BY_GOWER = 5000, 1000  # rows; more add time, and little to the evidence


@dataclass(frozen=True, eq=False)
class Verdict:
    """The candidates in order of preference, and the one chosen: None if there are no clusters."""

    candidates: list[Candidate]
    chosen: Candidate | None
    labels: Labels  # of all the rows
    stability: Vector  # of each cluster


Step: TypeAlias = Prepared | Candidate | Verdict


def rule(table: Prepared, most: int, rng: Generator) -> Iterator[Step]:
    yield table
    heard = []
    for candidate in proposals(table, most, rng):
        if beats_noise(candidate):
            again = stability(candidate.model, candidate.X, RESAMPLES, rng)
            candidate = replace(candidate, stability=again.jaccard)
        heard.append(candidate)
        yield candidate
    heard = in_order_of_preference(heard)
    real = [each for each in heard if beats_noise(each)]
    stable = [each for each in real if each.mean_stability >= STABLE]
    chosen = (stable or real)[0] if any(each.evidence >= CONVINCING for each in real) else None
    yield Verdict(heard, chosen, *final_clusters(chosen, table))


def in_order_of_preference(heard: list[Candidate]) -> list[Candidate]:
    """Mixture, centres, chains, medoids, with two exceptions."""
    *others, final = heard
    if final.family == "medoids" and all(final.evidence > 2 * each.evidence for each in others):
        return [final, *others]  # the clusters lie in the categories
    if heard[0].tiles:  # the Gaussians only pave a shape
        return sorted(heard, key=lambda each: each.family != "chains")
    return heard


def beats_noise(candidate: Candidate) -> bool:
    groups = np.sum(np.bincount(candidate.labels) >= FEWEST)  # a few outliers are none
    return bool(groups > 1 and candidate.evidence >= ENOUGH)


def proposals(table: Prepared, most: int, rng: Generator) -> Iterator[Candidate]:
    if table.quantities.size:
        X, rows = table.blurred, _some_rows(table, MOST_JUDGED)
        for family in candidates.mixture, candidates.centres, candidates.chains:
            yield replace(family(X[rows], most, rng), rows=rows)
    if table.has_categories:
        rows = _some_rows(table, MOST_BY_GOWER)
        yield replace(candidates.medoids(table.mixed.iloc[rows], most, rng), rows=rows)


def final_clusters(chosen: Candidate | None, table: Prepared) -> tuple[Labels, Vector]:
    """The labels of all the rows as they are, and the stability of each cluster's match."""
    if chosen is None:
        return np.zeros(len(table.mixed), np.intp), np.array([np.nan])
    model, X = cast(Any, chosen.model), getattr(table, chosen.form)
    labels = model.fit(chosen.X).predict(X) if chosen.family == "medoids" else model.fit_predict(X)
    labels = table.by_majority(labels) if chosen.form == "blurred" else labels
    shared = np.zeros((labels.max() + 1, len(chosen.stability)))
    np.add.at(shared, (labels[chosen.rows], chosen.labels), 1)
    return labels, chosen.stability[shared.argmax(axis=1)]


def _some_rows(table: Prepared, most: int) -> Indices:
    rows = table.mixed if len(table.mixed) <= most else table.mixed.sample(most, random_state=0)
    return rows.index.to_numpy()
