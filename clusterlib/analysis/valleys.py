"""Is there a valley between two neighbouring clusters, or were they cut from one hill?"""

from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from itertools import combinations, product

import numpy as np
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.special import betaln, log_softmax

from ..core.arrays import Data, Labels, Mask, Matrix, Vector
from ..core.estimator import Estimator, last
from ..core.inputs import as_points
from ..core.parameters import Seed
from ..gaussians import CovarianceType
from ..mixture import GaussianMixture

FEWEST = 5  # members; fewer are strays, not a hill
PRICE = 1  # Akaike's, for the one parameter that two hills have more than one
CLEAR_VALLEY = 2  # with the price, two hills are then e³, or 20 times, as likely as one


@dataclass(frozen=True, eq=False)
class Border:
    """Two neighbouring clusters, with their members on the line that parts them best."""

    clusters: tuple[int, int]
    positions: Vector
    in_first: Mask

    @cached_property
    def two_hills(self) -> GaussianMixture | None:
        """A Gaussian for each cluster's positions, unless one has too few to make a hill."""
        x, sides = self.positions, (self.in_first, ~self.in_first)
        if min(map(np.count_nonzero, sides)) < FEWEST or np.ptp(x) == 0:
            return None
        starts = [[x[side].mean()] for side in sides]
        return GaussianMixture(2, means_init=starts, tol=1e-3).fit(x[:, None])

    @cached_property
    def dip(self) -> float:
        """The log-likelihood that two hills lose if their dip is filled in; 0 if they have none."""
        if self.two_hills is None:
            return 0.0
        places = np.linspace(self.positions.min(), self.positions.max(), 200)
        logs = self.two_hills.score_samples(places[:, None])
        filled = np.minimum(np.maximum.accumulate(logs), np.maximum.accumulate(logs[::-1])[::-1])
        return np.interp(self.positions, places, log_softmax(logs) - log_softmax(filled)).sum()

    @cached_property
    def valley(self) -> float:
        """The log-likelihood of two hills, less that of one and PRICE. It takes a dip to be > 0."""
        x, two = self.positions, self.two_hills
        gain = two.score_samples(x[:, None]).sum() - one_hill(x)(x).sum() - PRICE if two else 0
        dips = self.dip != 0 if gain > CLEAR_VALLEY else self.dip > 0  # a faint one must be needed
        return float(gain if dips else min(gain, 0))


def borders(X: Matrix, labels: Labels) -> Iterator[Border]:
    """The k - 1 borders that link all the clusters by the shortest steps."""
    names = np.unique(labels).tolist()
    groups = [X[labels == name] for name in names]
    means = [group.mean(axis=0) for group in groups]
    spreads = [np.atleast_2d(np.cov(group.T, bias=True)) for group in groups]
    ridge = np.diag(1e-4 * X.var(axis=0) + 1e-300)
    lines, apart = {}, np.zeros((len(names), len(names)))
    for a, b in combinations(range(len(names)), 2):
        lines[a, b] = np.linalg.solve(spreads[a] + spreads[b] + ridge, means[a] - means[b])
        apart[a, b] = 1 + lines[a, b] @ (means[a] - means[b])
    for a, b in zip(*minimum_spanning_tree(apart).nonzero(), strict=True):
        positions = (np.vstack([groups[a], groups[b]]) - means[a]) @ lines[a, b]
        in_first = np.arange(len(positions)) < len(groups[a])
        yield Border((names[a], names[b]), positions, in_first)


def one_hill(x: Vector) -> Callable[[Vector], Vector]:
    """The log of the best beta density, which may be flat, domed or lopsided, over x's range."""
    margins = np.ptp(x) * np.array([1 / len(x), 0.02, 0.05, 0.1, 0.2, 0.5, 2, 10])
    before, after = np.array(list(product(margins, margins))).T
    width = before + np.ptp(x) + after
    u = (x[:, None] - x.min() + before) / width  # a column for each pair of margins
    mean = u.mean(axis=0)
    sharpness = mean * (1 - mean) / u.var(axis=0) - 1
    a, b = np.maximum(mean * sharpness, 1), np.maximum((1 - mean) * sharpness, 1)

    def logs(places: Vector) -> Matrix:
        u = (places[:, None] - x.min() + before) / width
        return (a - 1) * np.log(u) + (b - 1) * np.log1p(-u) - betaln(a, b) - np.log(width)

    best = logs(x).sum(axis=0).argmax()
    return lambda places: logs(places)[:, best]


@dataclass(frozen=True, eq=False)
class Step:
    """The clusters so far, after a look at `border`; the first step has none."""

    labels: Labels
    border: Border | None = None


def joining(X: Matrix, labels: Labels) -> Iterator[Step]:
    """Join each two neighbouring clusters that have no valley between them."""
    yield Step(labels)
    joined = np.eye(labels.max() + 1)
    for border in borders(X, labels):
        joined[border.clusters] = border.valley <= 0
        group = connected_components(joined, directed=False)[1]
        yield Step(np.unique(group[labels], return_inverse=True)[1], border)


@dataclass(eq=False, repr=False)
class JoinedMixture(Estimator[Step]):
    """A Gaussian mixture whose components form one cluster unless a valley parts them."""

    n_components: int = 2
    _: KW_ONLY
    covariance_type: CovarianceType = "full"
    random_state: Seed = 0

    def steps(self, X: Data) -> Iterator[Step]:
        labels = GaussianMixture(**self.get_params()).fit_predict(X)
        return joining(as_points(X), np.unique(labels, return_inverse=True)[1])

    def _keep(self, steps: Iterator[Step]) -> None:
        self.labels_ = last(steps).labels
