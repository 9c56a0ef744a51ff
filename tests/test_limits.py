"""Input past a stated limit is refused before the memory is asked for."""

import subprocess
import sys

import pytest

PROGRAM = """
import resource
import numpy as np, pandas as pd, clusterlib as cl
from clusterlib import multiview as mv

rng = np.random.default_rng(0)
X, wide = rng.normal(size=(50_000, 2)), rng.normal(size=(60, 20_000))
mixed = pd.DataFrame({"x": X[:, 0], "kind": rng.choice(list("ab"), len(X))})
resource.setrlimit(resource.RLIMIT_AS, (1_500_000_000,) * 2)
for job in JOBS:
    try:
        eval(job)
        print(job, "was not refused")
    except ValueError as error:
        if "limit" not in str(error):
            print(job, error)
"""
JOBS = [
    "cl.pairwise_distances(X)",
    "cl.pairwise_distances(X, X)",
    "cl.pairwise_distances(mixed, metric='gower')",
    "cl.AgglomerativeClustering(3).fit(X)",
    "cl.AgglomerativeClustering(3, linkage=np.min).fit(X[:15_000])",
    "cl.KMedoids(3).fit(X)",
    "cl.KMedoids(3, metric='gower').fit(mixed)",
    "cl.Relocation(3, quality='medoid').fit(X)",
    "cl.SpectralClustering(3, graph='complete').fit(X)",
    "cl.SpectralClustering(3, graph='epsilon', epsilon=9).fit(X)",
    "cl.SpectralClustering(3, n_neighbors=49_999).fit(X)",
    "cl.DBSCAN(9).fit(X)",
    "cl.HDBSCAN(20_000).fit(X)",
    "cl.GaussianMixture(3).fit(wide)",
    "cl.GaussianMixture(40_000).fit(X)",
    "cl.TSNE().fit(X)",
    "cl.metrics.stability(cl.KMeans(2, n_init=1), X, 2).consensus",
    "cl.metrics.clustering_accuracy(np.arange(50_000), np.arange(50_000))",
    "mv.MultiKernel(3).fit([X, X])",
    "mv.GBS(3, graph='complete').fit([X, X])",
    "mv.GraphFusion(3, n_neighbors=49_000).fit([X, X])",
    "cl.animate(cl.AgglomerativeClustering(3), X)",
    "cl.animate(cl.KMedoids(3, metric='gower'), mixed)",
    "cl.animate(cl.TSNE(), X)",
    "cl.plot.heatmap(X)",
]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_every_refusal_comes_under_a_memory_cap(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # each thread reserves address space
    command = [sys.executable, "-c", f"JOBS = {JOBS!r}{PROGRAM}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
