"""`practice`: draws numbers until they make a friendly problem with no ties."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...core.parameters import check_choice, check_count
from ..checks.inputs import accepted
from .distances import distance_problem, gower_problem
from .graphs import laplacian_problem
from .merging import linkage_problem
from .partitioning import kmeans_problem, relocation_problem
from .problem import Problem
from .projecting import pca_problem, tf_idf_problem
from .validation import silhouette_problem, stability_problem

# Each gives None for a draw that would be awkward on paper.
KINDS: dict[str, Callable[[np.random.Generator], Problem | None]] = {
    "distances": distance_problem,
    "single": partial(linkage_problem, "single"),
    "complete": partial(linkage_problem, "complete"),
    "average": partial(linkage_problem, "average"),
    "kmeans": kmeans_problem,
    "relocation": relocation_problem,
    "silhouette": silhouette_problem,
    "laplacian": laplacian_problem,
    "pca": pca_problem,
    "tf-idf": tf_idf_problem,
    "gower": gower_problem,
    "stability": stability_problem,
}
USUAL_KINDS = ["distances", "average", "kmeans", "relocation", "silhouette", "laplacian"]


def practice(kind: str | None = None, seed: int = 0) -> Problem:
    """A pencil-and-paper problem of one of the KINDS; with no kind, the seed picks one."""
    check_choice("kind", kind, [*KINDS, None])
    check_count("seed", seed, least=0)
    kind = kind or list(KINDS)[seed % len(KINDS)]
    return accepted(KINDS[kind], np.random.default_rng([seed, *kind.encode()]))
