"""The four multi-view families, beside mvlearn where it is installed (it is no dependency)."""

from functools import partial
from importlib.util import find_spec

import numpy as np

import clusterlib as cl
from clusterlib.multiview.scaling import scaled

from .harness import Job

GRAPH_METHODS = ("SideBySide", "GraphFusion", "CoTraining", "SelfRepresentation", "SharedLatent")


def blurred_views(n, c, columns, rng):
    classes = rng.integers(c, size=n)
    return [0.6 * rng.normal(size=(c, p))[classes] + rng.normal(size=(n, p)) for p in columns]


def fit(method, c, views):
    return partial(getattr(cl.multiview, method)(c).fit, views)


def mvlearn_co_training(c, views):
    """mvlearn's defaults, on neighbour graphs. It does not scale, so it gets scaled views."""
    if not find_spec("mvlearn"):
        return None
    from mvlearn.cluster import MultiviewSpectralClustering

    model = MultiviewSpectralClustering(c, affinity="nearest_neighbors", random_state=0)
    return partial(model.fit_predict, [scaled(view) for view in views])


def jobs(seed):
    rng = np.random.default_rng(seed)
    digits = list(cl.datasets.digits()[0].values())
    for n in (300, 600):
        rows = rng.permutation(len(digits[0]))[:n]
        sample = [view[rows] for view in digits]
        name, peer = f"CoTraining, {n} digits, 6 views", mvlearn_co_training(10, sample)
        yield Job(name, fit("CoTraining", 10, sample), peer, "mvlearn" if peer else "")
    for method in (*GRAPH_METHODS, "MultiKernel"):
        yield Job(f"{method}, 2,000 digits, 6 views", fit(method, 10, digits))
    large = blurred_views(10_000, 10, (30, 50, 80), rng)
    for method in GRAPH_METHODS:
        yield Job(f"{method}, 10,000 objects, 3 views", fit(method, 10, large), once=True)
    small = blurred_views(120, 3, (2, 20), rng)
    for method in ("GraphFusion", "CoTraining", "MultiKernel", "SharedLatent"):
        model = getattr(cl.multiview, method)(3)
        yield Job(f"animate {method}, 120 objects", partial(cl.animate, model, small))
