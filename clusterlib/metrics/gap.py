"""The gap statistic: how much tighter than noise?"""

from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from warnings import warn

import numpy as np

from ..core.arrays import Data, Indices, Matrix, Vector
from ..core.copies import distinct_rows
from ..core.inputs import as_points
from ..core.parameters import Seed, check_count, random_generator
from ..core.progress import with_progress
from ..kmeans import kmeans
from ..numerics.noise import box_noise
from .quality import within_cluster_sum_of_squares

CONVINCING = 3  # standard deviations; fewer would not do, since several k get a try
COUNTS = ("n_clusters", "n_components")


@dataclass(frozen=True, repr=False)
class Gap:
    """Curves over k, where W is the within-cluster sum of squares that the method reaches."""

    ks: Indices
    observed: Vector  # log W of the data
    references: Matrix  # a row of log W for each sample of noise

    @property
    def expected(self) -> Vector:
        return self.references.mean(axis=0)

    @property
    def errors(self) -> Vector:
        return _chance(self.references)

    @property
    def gaps(self) -> Vector:
        return self.expected - self.observed

    @property
    def best_k(self) -> int:
        """The smallest k after which the gap rises by no more than one error per extra cluster.

        The paper's rule looks only at k + 1, and so can stop at a dip before a much higher peak.
        Noise also passes that test now and then, so the answer is 1 unless the whole rise from
        k = 1 is far beyond chance.
        """
        if len(self.plausible_ks) > 1:
            warn(self._doubt(), stacklevel=2)
        return self._by_the_rule()

    @cached_property
    def plausible_ks(self) -> list[int]:
        """The answers that other samples of noise might well have given. With two, k is unclear."""
        redrawn = np.random.default_rng(0).choice(self.references, (400, len(self.references)))
        answers = Counter(replace(self, references=noise)._by_the_rule() for noise in redrawn)
        return sorted({self._by_the_rule(), *(k for k in answers if answers[k] >= 0.025 * 400)})

    def _by_the_rule(self) -> int:
        best = np.argmax(self.gaps - self.errors.cumsum())
        by_chance = _chance(self.references - self.references[:, :1])[best]
        return int(self.ks[best]) if self.gaps[best] - self.gaps[0] > CONVINCING * by_chance else 1

    def _doubt(self) -> str:
        ks = " or ".join(map(str, self.plausible_ks))
        return f"k is unclear: the gap statistic supports {ks}, depending on its samples of noise."

    def __repr__(self) -> str:
        return self._doubt() if len(self.plausible_ks) > 1 else f"Gap(best_k={self.best_k})"


def gap_statistic(
    X: Data,
    max_clusters: int = 8,
    n_references: int = 25,
    random_state: Seed = 0,
    *,
    model: Any = None,
) -> Gap:
    """Compare the clusters of X with those of uniform noise, for k from 1 to `max_clusters`.

    They come from k-means, or from `model`: any estimator that is told the number of clusters.
    """
    if hasattr(X, "fit_predict") or hasattr(max_clusters, "fit_predict"):
        raise TypeError("Name the estimator: gap_statistic(X, model=...).")
    if getattr(model, "metric", None) in ("gower", "hamming", "precomputed"):
        raise ValueError(
            f"The gap statistic sums squares, so it needs coordinates, not {model.metric} "
            "distances. Compare values of k with silhouette_score, or use cl.analyze."
        )
    points, rng = as_points(X), random_generator(random_state)
    check_count("max_clusters", max_clusters)
    check_count("n_references", n_references, least=2)
    if max_clusters >= (distinct := len(distinct_rows(points).first)):
        raise ValueError(
            f"max_clusters={max_clusters} must be below the number of distinct rows, {distinct}: "
            "with a cluster for each, the sum of squares is 0 and has no logarithm."
        )
    ks = np.arange(1, max_clusters + 1)

    def W(data: Matrix, k: int) -> float:
        if model is None:
            return kmeans(data, k, rng).inertia
        return within_cluster_sum_of_squares(data, _with_k(model, k).fit_predict(data))

    def log_W(data: Matrix) -> Vector:
        return np.log([W(data, k) for k in ks.tolist()])

    draws = with_progress(range(n_references), "Clustering noise", n_references)
    noise = np.array([log_W(box_noise(points, rng, enclosing=True)) for _ in draws])
    return Gap(ks, log_W(points), noise)


def _with_k(model: Any, k: int) -> Any:
    names = [name for name in model.get_params() if name.split("__")[-1] in COUNTS]
    if not names:
        raise ValueError(
            f"{type(model).__name__} is not told the number of clusters, so the gap statistic "
            "cannot choose it. Judge its clusters with metrics.stability."
        )
    return deepcopy(model).set_params(**{names[-1]: k})


def _chance(samples: Matrix) -> Vector:
    """How far one more sample would typically lie from the mean of these."""
    return samples.std(axis=0) * np.sqrt(1 + 1 / len(samples))
