"""Views: several tables that describe the same objects, one row per object."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np

from ..core.arrays import Data, Indices, Mask, Rows
from ..core.copies import distinct_rows
from ..core.views import checked_views, side_by_side


@dataclass(frozen=True)
class Views:
    """Row i of `tables[v]` describes object i if `present[v, i]` holds. If not, it is all zeros."""

    tables: list[Rows]
    names: list[str]
    present: Mask
    object_names: list[str] | None = None
    counts: frozenset[str] = frozenset()  # the names of the views that were scaled as counts

    @property
    def n(self) -> int:
        return self.present.shape[1]

    @cached_property
    def say(self) -> list[float]:
        """1, but for a text the chance that two draws from a document are different words.

        That is near 1 for full texts. A word or two says more about luck than about the topic.
        """
        named = zip(self.names, self.tables, strict=True)
        return [np.sum(X**2 - X**4) / self.n if v in self.counts else 1 for v, X in named]

    @cached_property
    def joined(self) -> Rows:
        """The views side by side, each times its say."""
        return side_by_side([X * say for X, say in zip(self.tables, self.say, strict=True)])

    @cached_property
    def original(self) -> Indices:
        """For each object, the first one that equals it in every view."""
        first, place, _ = distinct_rows(self.joined)
        return first[place]

    def only(self, kept: Mask) -> Self:
        tables, names = list(compress(self.tables, kept)), list(compress(self.names, kept))
        counts = self.counts.intersection(names)
        return replace(self, tables=tables, names=names, present=self.present[kept], counts=counts)


def as_views(views: Data, allow_missing: bool = False) -> Views:
    """A list or dict of arrays, DataFrames or sparse matrices, checked and lined up."""
    return Views(*checked_views(views, allow_missing))
