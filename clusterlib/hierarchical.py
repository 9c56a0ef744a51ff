"""Agglomerative clustering: merge the two closest clusters until one is left."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple, Self

import numpy as np

from .core.arrays import Data, Labels, Matrix
from .core.copies import check_enough_rows
from .core.estimator import Estimator
from .core.names import row_names
from .core.parameters import Count, NonNegative, check_choice
from .distance_table import DistanceTable
from .distances import Metric, Space, dissimilarity_matrix
from .linkages import GEOMETRIC, LINKAGES, Update
from .own_linkage import OwnLinkage, check_few_enough
from .trees import children, cut_by_count, cut_by_height


class Merge(NamedTuple):
    """One row of SciPy's linkage matrix. Objects are 0 to n - 1; merge t makes cluster n + t."""

    left: int  # the lower number of the two
    right: int
    height: float
    size: int


class Cut(NamedTuple):
    """The last step: the finished tree, and the clusters that cutting it leaves."""

    tree: Matrix
    labels: Labels


def merges(table: DistanceTable, linkage: Update) -> Iterator[Merge]:
    """Merge the two closest clusters until one is left."""
    while table.n_clusters > 1:
        a, b = table.closest_pair()
        m = table.known(a, b)  # their two rows, and their sizes
        height = table.height(m.d_ab)
        new_row = linkage(m)  # for single: min(d_ac, d_bc)
        left, right = sorted((m.a, m.b))
        yield Merge(left, right, height, int(m.n_a + m.n_b))
        table.merge(a, b, new_row)


@dataclass(eq=False, repr=False)
class AgglomerativeClustering(Estimator[Merge | Cut]):
    """Build the whole tree in n - 1 merges, then cut it.

    The cut leaves `n_clusters` clusters (2 by default), or else stops before the first merge
    above `distance_threshold`: a merge exactly at the threshold is made. `linkage` is a name in
    LINKAGES or your own function (see OwnLinkage); `p` is the exponent of Minkowski's metric.
    Of tied pairs, the one with the earliest object merges first, with its earliest partner.

    Fitting sets `labels_`, `n_clusters_`, `n_leaves_`, `names_` and `linkage_matrix_` (in SciPy's
    format), whose pairs and heights are also in `children_` and `distances_`.
    """

    n_clusters: Count | None = None
    _: KW_ONLY
    linkage: str | Callable[..., float] = "ward"
    metric: Metric = "euclidean"
    p: float = 2
    distance_threshold: NonNegative | None = None
    compute_distances: bool = True  # as in scikit-learn; here `distances_` is kept either way

    _takes_sparse = True

    def steps(self, X: Data) -> Iterator[Merge | Cut]:
        return self._then_cut(merges(*self.prepare(X)))

    def prepare(self, X: Data) -> tuple[DistanceTable, Update]:
        """Check everything and return the arguments of `merges`."""
        self._check_parameters()
        if callable(self.linkage):
            check_few_enough(len(Space.of(X, self.metric, self.p)))
        squared = self.linkage in GEOMETRIC
        D = dissimilarity_matrix(X, "sqeuclidean" if squared else self.metric, self.p)
        if self.distance_threshold is None:
            check_enough_rows(D, self._count)
        if callable(self.linkage):
            own = OwnLinkage(self.linkage, D)
            return DistanceTable(own.start()), own.update
        return DistanceTable(D, squared), LINKAGES[self.linkage]

    def cut(self, made: Iterable[Merge]) -> Cut:
        """The tree of these merges, cut where the parameters say."""
        tree = np.array(list(made), dtype=float).reshape(-1, 4)
        if self.distance_threshold is None:
            return Cut(tree, cut_by_count(tree, self._count))
        return Cut(tree, cut_by_height(tree, self.distance_threshold))

    def fit(self, X: Data, y: object = None) -> Self:
        super().fit(X)
        self.names_ = row_names(X)
        return self

    def _then_cut(self, steps: Iterator[Merge]) -> Iterator[Merge | Cut]:
        made = []
        for merge in steps:
            made.append(merge)
            yield merge
        yield self.cut(made)

    def _keep(self, steps: Iterator[Merge | Cut]) -> None:
        tree, self.labels_ = next(step for step in steps if isinstance(step, Cut))
        self.linkage_matrix_, self.children_, self.distances_ = tree, children(tree), tree[:, 2]
        self.n_clusters_, self.n_leaves_ = int(self.labels_.max()) + 1, len(self.labels_)

    @property
    def _count(self) -> int:
        return self.n_clusters or 2

    def _check_parameters(self) -> None:
        super()._check_parameters()
        if not callable(self.linkage):
            check_choice("linkage", self.linkage, LINKAGES)
        elif self.linkage in LINKAGES.values():
            raise ValueError(f'Choose a built-in linkage by name: "{self.linkage.__name__}".')
        if self.linkage in GEOMETRIC and self.metric != "euclidean":
            raise ValueError(
                f"linkage={self.linkage!r} holds only for Euclidean distances, so give it "
                f'coordinates and metric="euclidean", not {self.metric!r}. With that metric, '
                'choose linkage="average", "complete", "single" or "weighted".'
            )
        if self.distance_threshold is not None and self.n_clusters is not None:
            raise ValueError("Give n_clusters or distance_threshold, not both.")
