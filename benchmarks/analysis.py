"""Gower's distance beside R, and a whole analysis beside the same work in scikit-learn."""

import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn import cluster, metrics, mixture

import clusterlib as cl
from clusterlib.analysis import candidates, noise, rule
from clusterlib.numerics.noise import box_noise, gaussian_noise

from .harness import Job

DAISY = """t <- read.csv("{}", stringsAsFactors = TRUE, na.strings = "")
cat(system.time(cluster::daisy(t, "gower"))[["elapsed"]])"""


def jobs(seed: int) -> Iterator[Job]:
    rng = np.random.default_rng(seed)
    with TemporaryDirectory() as folder:
        for n in 300, 3_000:
            table, path = _mixed(n, rng), Path(folder, f"{n}.csv")
            table.to_csv(path, index=False)
            ours = partial(_timed, partial(cl.pairwise_distances, table, metric="gower"))
            peer = partial(_daisy, path) if shutil.which("Rscript") else None
            yield Job(f"Gower, {n:,} x 12", ours, peer, "R's daisy", self_timed=True)
    for n, p in (300, 4), (5_000, 20):
        X = rng.normal(rng.uniform(-3, 3, (4, p))[rng.integers(4, size=n)])
        same = partial(_same_work, cl.standardize(X), cl.analyze(X).verdict_.candidates, rng)
        yield Job(f"analyze, {n:,} x {p}", partial(cl.analyze, X), same, "scikit-learn", once=True)
        yield Job(
            f"stability of k-means, {n:,} x {p}",
            partial(cl.metrics.stability, cl.KMeans(4, n_init=10), X),
            partial(cl.metrics.stability, cluster.KMeans(4, n_init=10), X),
            "scikit-learn",
        )
    X = rng.normal(rng.uniform(-3, 3, (4, 20))[rng.integers(4, size=50_000)])
    yield Job("analyze, 50,000 x 20", partial(cl.analyze, X), once=True)
    yield Job("analyze, 3,000 x 12, mixed", partial(cl.analyze, _mixed(3_000, rng)), once=True)


def _mixed(n: int, rng: np.random.Generator) -> pd.DataFrame:
    numbers = pd.DataFrame(rng.normal(size=(n, 8))).add_prefix("x")
    table = numbers.join(pd.DataFrame(rng.choice(list("abcd"), (n, 4))).add_prefix("c"))
    return table.mask(rng.random(table.shape) < 0.05)


def _timed(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def _daisy(path: Path) -> float:
    return float(subprocess.check_output(["Rscript", "-e", DAISY.format(path.as_posix())]))


def _same_work(X: np.ndarray, found: list, rng: np.random.Generator) -> None:
    """The fits that `analyze` made: each k, the noise and the resamples. Valleys are left out."""
    by_family = {each.family: each for each in found}
    chosen = by_family["mixture"].model
    gaussians = partial(mixture.GaussianMixture, **candidates.QUICK)
    models = [
        gaussians(chosen.n_components, covariance_type=chosen.covariance_type),
        cluster.HDBSCAN(round(len(X) ** 0.5), min_samples=3, copy=True),
        cluster.KMeans(by_family["centres"].k, n_init=3),
    ]
    for kind in "tied", "diag", "full":
        for k in by_family["mixture"].scores:
            gaussians(k, covariance_type=kind).fit(X).bic(X)
    for k in by_family["centres"].scores:
        metrics.silhouette_score(X, cluster.KMeans(k, n_init=3).fit_predict(X))
    for Y in (draw(X, rng) for draw in (gaussian_noise, box_noise) for _ in range(noise.DRAWS)):
        for model in models:
            model.fit(Y)
    for model in models:
        cl.metrics.stability(model, X, rule.RESAMPLES)
