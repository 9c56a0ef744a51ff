"""k-means beside scikit-learn, k-medoids beside the kmedoids package, and relocation."""

from collections.abc import Iterator
from functools import partial

import kmedoids
import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

import clusterlib as cl
from clusterlib.core.arrays import Matrix

from .harness import Job


def groups(rng: np.random.Generator, n: int, p: int, count: int, spread: float) -> Matrix:
    centres = rng.uniform(-10, 10, (count, p))
    return rng.normal(centres[rng.integers(count, size=n)], spread)


def five_fits(method: type, X: Matrix, seed: int) -> None:
    """The rounds that one start takes are luck, and the two sides draw differently."""
    for each in range(seed, seed + 5):
        method(10, n_init=1, random_state=each).fit(X)


def jobs(seed: int) -> Iterator[Job]:
    rng = np.random.default_rng(seed)
    for name, n, count, spread, k, starts in [
        ("clear groups", 600, 4, 1, 4, 10),
        ("clear groups", 60_000, 3, 1, 3, 10),
        ("clear groups", 60_000, 10, 1, 10, 10),
        ("overlapping groups", 60_000, 10, 5, 10, 10),
        ("no groups", 60_000, 1, 1, 8, 3),
    ]:
        X = groups(rng, n, 12, count, spread)
        title = f"k-means, {n:,} x 12, {name}, k = {k}, n_init = {starts}"
        same = {"n_init": starts, "random_state": seed}
        ours, peer = cl.KMeans(k, **same), KMeans(k, **same)
        yield Job(title, partial(ours.fit, X), partial(peer.fit, X), "scikit-learn")
        if count == 1:  # by default both stop while a few objects still move
            ours, peer = cl.KMeans(k, tol=0, **same), KMeans(k, tol=0, **same)
            title += ", both with tol = 0"
            yield Job(title, partial(ours.fit, X), partial(peer.fit, X), "scikit-learn")
    X = groups(rng, 600_000, 12, 10, 5)
    title = "k-means, 600,000 x 12, overlapping groups, k = 10, five fits of one start"
    ours, peer = (partial(five_fits, method, X, seed) for method in (cl.KMeans, KMeans))
    yield Job(title, ours, peer, "scikit-learn")
    for n, k in (200, 5), (2_000, 3), (2_000, 10):
        X = groups(rng, n, 12, k, 4)
        yield Job(
            f"k-medoids, {n:,} x 12, k = {k}, defaults",
            partial(cl.KMedoids(k, random_state=seed).fit, X),
            lambda X=X, k=k: kmedoids.pam(cdist(X, X), k),
            "kmedoids PAM",
        )
    for n, k in (2_000, 10), (2_000, 100), (8_000, 10):
        X = groups(rng, n, 12, k, 4)
        yield Job(
            f"k-medoids, {n:,} x 12, k = {k}, one start",
            partial(cl.KMedoids(k, n_init=1, random_state=seed).fit, X),
            lambda X=X, k=k: kmedoids.fasterpam(cdist(X, X), k, random_state=seed, n_cpu=1),
            "kmedoids FasterPAM",
        )
    X = groups(rng, 2_000, 12, 10, 4)
    for quality in "centroid", "medoid":
        model = cl.Relocation(10, quality=quality, n_init=1, random_state=seed)
        yield Job(f"relocation by {quality}, 2,000 x 12, one start", partial(model.fit, X))
    for n in 150, 5_000:
        X = cl.datasets.blobs(n, seed)[0]
        for method in cl.KMeans, cl.KMedoids, cl.Relocation:
            yield Job(f"animate {method.__name__}, {n:,} points", partial(cl.animate, method(3), X))
