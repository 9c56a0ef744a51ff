"""Evidence: how far a score beats those of tables like the data, but with no clusters in them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from ..numerics.noise import box_noise, gaussian_noise

DRAWS = 8  # of each kind, and three times as many in a close call


def evidence(found: float, score: Callable, X: Any, rng: Generator, least_spread: float) -> float:
    """The lead of `found` over the scores of noise, in standard deviations, for its hardest kind.

    A few draws may happen to agree, so their spread is taken to be at least `least_spread`.
    """
    leads = []
    for noise in [mixed_noise] if isinstance(X, pd.DataFrame) else [gaussian_noise, box_noise]:
        scores: list[float] = []
        for draws in DRAWS, 2 * DRAWS:
            scores += [score(noise(X, rng)) for _ in range(draws)]
            lead = (found - np.mean(scores)) / max(np.std(scores, ddof=1), least_spread)
            if not 1 < lead < 5:
                break
        leads.append(float(lead))
    return min(leads)


def mixed_noise(table: pd.DataFrame, rng: Generator) -> pd.DataFrame:
    """Each column's own cells, with the categories shuffled and the quantities kept correlated."""
    noise = table.apply(lambda cells: cells.sample(frac=1, random_state=rng).set_axis(table.index))
    if quantities := list(table.select_dtypes("number")):
        scores = table[quantities].rank(pct=True).to_numpy()
        for name, draw in zip(quantities, gaussian_noise(scores, rng).T, strict=True):
            noise[name] = np.sort(table[name])[draw.argsort().argsort()]
    return noise
