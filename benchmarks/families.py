"""DBSCAN, HDBSCAN and the Gaussian mixture beside scikit-learn, and constrained k-means."""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from sklearn.cluster import DBSCAN, HDBSCAN
from sklearn.mixture import GaussianMixture

import clusterlib as cl

from .harness import Job
from .partitioning import groups


def jobs(seed: int) -> Iterator[Job]:
    rng = np.random.default_rng(seed)
    for n, p in (300, 2), (20_000, 2), (200_000, 2), (10_000, 8), (10_000, 40):
        X = groups(rng, n, p, 6, 1)
        eps = cl.DBSCAN().fit(X).eps_
        yield Job(
            f"DBSCAN, {n:,} x {p}",
            partial(cl.DBSCAN(eps).fit, X),
            partial(DBSCAN(eps).fit, X),
            "scikit-learn",
        )
    for n, p in (300, 2), (50_000, 2), (20_000, 8), (10_000, 40):
        X = groups(rng, n, p, 6, 1)
        yield Job(
            f"HDBSCAN, {n:,} x {p}",
            partial(cl.HDBSCAN().fit, X),
            partial(HDBSCAN(copy=True).fit, X),
            "scikit-learn",
        )
        if n == 50_000 and find_spec("fast_hdbscan"):  # it is no dependency
            from fast_hdbscan import fast_hdbscan

            peer = partial(fast_hdbscan, X, min_samples=4, min_cluster_size=5)  # itself not counted
            peer()  # its compiling is not timed
            yield Job(f"HDBSCAN, {n:,} x {p}", partial(cl.HDBSCAN().fit, X), peer, "fast_hdbscan")
    for n, p, kind in (
        (300, 2, "full"),
        (20_000, 12, "full"),
        (20_000, 12, "diag"),
        (20_000, 60, "diag"),
        (3_000, 60, "full"),
    ):
        X = groups(rng, n, p, 6, 4)
        same: dict[str, Any] = {
            "covariance_type": kind,
            "n_init": 3,
            "tol": 1e-4,
            "random_state": seed,
        }
        yield Job(
            f"mixture, {n:,} x {p}, {kind}, k = 6, 3 starts",
            partial(cl.GaussianMixture(6, **same).fit, X),
            partial(GaussianMixture(6, max_iter=300, **same).fit, X),
            "scikit-learn",
        )
    X = groups(rng, 100_000, 12, 6, 4)
    for kind in "full", "tied", "diag":
        same = {"covariance_type": kind, "means_init": X[:6], "tol": 0, "max_iter": 10}
        yield Job(
            f"mixture, 100,000 x 12, {kind}, k = 6, 10 rounds",
            partial(cl.GaussianMixture(6, **same).fit, X),
            partial(GaussianMixture(6, init_params="random_from_data", **same).fit, X),
            "scikit-learn",
        )
    for n, count in (300, 50), (10_000, 1_000):
        X, y = cl.datasets.blobs(n, seed, spread=2)
        pairs = rng.choice(n, (count, 2))
        together = np.equal(*y[pairs].T)
        model = cl.ConstrainedKMeans(3, must_link=pairs[together], cannot_link=pairs[~together])
        yield Job(f"constrained k-means, {n:,} x 2, {count:,} pairs", partial(model.fit, X))
    X = cl.datasets.moons(200, seed)[0]
    hinted = cl.ConstrainedKMeans(2, must_link=[(0, 1)])
    for each in cl.DBSCAN(), cl.HDBSCAN(), cl.GaussianMixture(2), hinted:
        yield Job(f"animate {type(each).__name__}, 200 points", partial(cl.animate, each, X))
