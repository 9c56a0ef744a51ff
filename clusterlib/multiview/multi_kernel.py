"""Multi-kernel clustering: learn how to mix the views' kernels, and cluster the mixture.

The criterion is that of SimpleMKKM (Liu and others): choose the weights w on the simplex that
minimise the maximum, over H'H = I, of tr(H'K(w)H), where K(w) = sum_j w_j^2 K_j.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar, Literal

import numpy as np
from numpy.random import Generator

from ..core.arrays import Matrix, Vector
from ..core.memory import check_memory
from ..core.parameters import Count, check_choice
from ..numerics.eigen import leading_eigenpairs
from ..spectral import SpectralStep
from .base import MultiViewEstimator
from .endings import Latent, latent_steps
from .kernels import KERNELS, view_kernels
from .views import Views

TOLERANCE = 0.005  # the weights have settled once none would change by this fraction
TINY = 1e-9

# A kernel's weight, up to a common factor, from the share h of it that the clusters explain.
WEIGHTINGS: dict[str, Callable[[Vector], Vector]] = {
    "min-max": lambda h: 1 / h.clip(min=TINY),
    "classical": lambda h: 1 / (1 - h).clip(min=TINY),
    "equal": np.ones_like,
}


@dataclass(frozen=True)
class Mixture:
    """In round t: the weights w, the leading eigenvectors H of K(w), and h_j = tr(H'K_j H)."""

    t: int
    w: Matrix  # like h, a row for each view and a column for each kind of kernel
    h: Matrix
    H: Matrix
    kernels: Matrix = field(repr=False)

    @property
    def objective(self) -> float:
        """tr(H'K(w)H)."""
        return float(np.sum(self.w**2 * self.h))

    @property
    def view_weights(self) -> Vector:
        return self.w.sum(axis=1)


def weight_steps(K: Matrix, c: int, weighting: str, max_iter: int) -> Iterator[Mixture]:
    """Embed the mixture, score each kernel on that embedding, move the weights.

    A constant kernel gets no weight. H moves with the weights, so a step can overshoot.
    """
    varies = np.trace(K, axis1=2, axis2=3) > 0
    w, pace, pull = shares(1.0 * varies), 0.5, np.zeros(varies.shape)
    for t in range(1, max_iter + 1):
        H = leading_eigenpairs(np.tensordot(w**2, K), c).vectors
        h = np.sum(H.T @ K * H.T, axis=(2, 3))
        yield Mixture(t, w, h, H, K)
        goal = shares(varies * WEIGHTINGS[weighting](h))
        if np.vdot(pull, goal - w) < 0:  # we overshot
            pace /= 2
        pull = goal - w
        if np.all(pace * abs(pull) <= TOLERANCE * w + 1e-4):
            return
        w = w + pace * pull


def shares(amounts: Matrix) -> Matrix:
    return amounts / (amounts.sum() or 1)


@dataclass(eq=False, repr=False)
class MultiKernel(MultiViewEstimator):
    """Give each view some `kernels`, and cluster a weighted sum of them all.

    Min-max weights balance the kernels: they do not measure quality. Fitting sets `labels_`,
    `embedding_`, `kernel_weights_` (a row for each view) and `view_weights_` (each row's sum).
    """

    _: KW_ONLY
    kernels: str | Sequence[str] = tuple(KERNELS)
    weighting: Literal["min-max", "classical", "equal"] = "min-max"
    max_iter: Count = 30

    results: ClassVar = {"embedding_": "F", "kernel_weights_": "w", "view_weights_": "view_weights"}

    @property
    def kinds(self) -> list[str]:
        """`kernels` as a checked list."""
        kinds = list(self.kernels) if isinstance(self.kernels, list | tuple) else [self.kernels]
        for kind in kinds or [None]:
            check_choice("Each of the kernels", kind, KERNELS)
        return [str(kind) for kind in kinds]

    def _steps(self, views: Views, rng: Generator) -> Iterator[object]:
        n, count = views.n, len(views.tables) * len(self.kinds)
        advice = "Use fewer kernels, or SharedLatent or GraphFusion, which need no such matrix."
        check_memory(count * n * n, f"{count} kernel(s) of {n:,} x {n:,}", advice)
        return self._mixing(views, rng)

    def _mixing(self, views: Views, rng: Generator) -> Iterator[Mixture | Latent | SpectralStep]:
        """Learn the weights, then cluster along the 2c leading eigenvectors of the mixture."""
        c, K = self.n_clusters, np.zeros((len(views.tables), len(self.kinds), views.n, views.n))
        for v, (X, has) in enumerate(zip(views.tables, views.present, strict=True)):
            for j, kernel in enumerate(view_kernels(X[has], self.kinds)):
                K[v, j][np.ix_(has, has)] = kernel  # an empty document is like no other
        for mixture in weight_steps(K, c, self.weighting, self.max_iter):
            yield mixture
        shares = mixture.w**2 * np.sqrt(views.say)[:, None]
        values, H = leading_eigenpairs(np.tensordot(shares, K), 2 * c)
        latent = Latent(values, H * np.sqrt(values.clip(min=0)))  # YY' is nearly the mixture
        yield from latent_steps(latent, views, c, self._neighbours(views), rng)
