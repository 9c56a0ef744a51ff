"""How time and memory grow at ten times the rows: `python -m benchmarks.growth`.

Each job names the growth that its definition needs: about 10 if it is linear or n log n, and 100
if it visits all pairs.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from secrets import randbelow
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import clusterlib as cl
from clusterlib import multiview as mv

from .harness import Job, peak_megabytes, seconds
from .partitioning import groups


def in_views(model: Any) -> Callable[[np.ndarray], object]:
    return lambda X: model.fit(np.hsplit(X, 2))


def through_a_file(X: np.ndarray) -> object:
    with TemporaryDirectory() as folder:
        cl.write_table(X, path := Path(folder, "table.csv"))
        return cl.read_table(path)


def silhouette(X: np.ndarray) -> float:
    return cl.metrics.silhouette_score(X, np.arange(len(X)) % 4)


# A name, the work, the usual rows, the columns, and the growth that time needs.
CASES: list[tuple[str, Callable[[np.ndarray], object], int, int, int]] = [
    ("KMeans", cl.KMeans(4).fit, 30_000, 12, 10),
    ("GaussianMixture", cl.GaussianMixture(4).fit, 10_000, 12, 10),
    ("SpectralClustering", cl.SpectralClustering(4).fit, 10_000, 2, 10),
    ("DBSCAN", cl.DBSCAN().fit, 20_000, 2, 10),
    ("HDBSCAN", cl.HDBSCAN().fit, 20_000, 2, 10),
    ("PCA", cl.PCA(2).fit, 20_000, 50, 10),
    ("stability of KMeans", partial(cl.metrics.stability, cl.KMeans(4)), 2_000, 12, 10),
    ("analyze", cl.analyze, 5_000, 8, 10),
    ("write_table, then read_table", through_a_file, 20_000, 10, 10),
    ("SideBySide", in_views(mv.SideBySide(4)), 3_000, 4, 10),
    ("SharedLatent", in_views(mv.SharedLatent(4)), 3_000, 4, 10),
    ("GMC", in_views(mv.GMC(4)), 3_000, 4, 10),
    ("MVCC", in_views(mv.MVCC(4)), 3_000, 4, 10),
    ("animate KMeans", partial(cl.animate, cl.KMeans(4)), 2_000, 2, 10),
    ("AgglomerativeClustering", cl.AgglomerativeClustering(4).fit, 1_000, 8, 100),
    ("KMedoids", cl.KMedoids(4, n_init=3).fit, 1_000, 8, 100),
    ("Gower's distance", partial(cl.pairwise_distances, metric="gower"), 1_000, 12, 100),
    ("silhouette", silhouette, 3_000, 12, 100),
    ("HDBSCAN", cl.HDBSCAN().fit, 2_000, 40, 100),
    ("TSNE", cl.TSNE(max_iter=100).fit, 200, 12, 100),
]


def rows(seed: int, only: str) -> Iterator[str]:
    rng = np.random.default_rng(seed)
    for name, work, n, p, needed in (case for case in CASES if only in case[0]):
        X = groups(rng, 10 * n, p, 4, 3)
        small, large = partial(work, X[:n]), partial(work, X)
        small()  # the first call loads modules
        before, after = seconds(Job(name, small, large))
        memory = peak_megabytes(large) / peak_megabytes(small)
        growth = f"{after:.2g} s | {after / before:.0f}× | {memory:.0f}× | {needed}×"
        yield f"| {name}, {10 * n:,} × {p} | {growth} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=randbelow(10_000), help="default: a fresh one")
    parser.add_argument("--only", default="", metavar="TEXT", help="jobs with this in their name")
    arguments = parser.parse_args()
    print("| job | time | growth in time | in memory | needed |\n|---|--:|--:|--:|--:|")
    for row in rows(arguments.seed, arguments.only):
        print(row, flush=True)


if __name__ == "__main__":
    main()
