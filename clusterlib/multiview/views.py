"""Views: several tables that describe the same objects, one row per object."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np

from ..core.arrays import Data, Indices, Mask, Rows, Vector
from ..core.copies import distinct_rows
from ..core.views import checked_views, side_by_side


@dataclass(frozen=True)
class Views:
    """Row i of `tables[v]` describes object i if `present[v, i]` holds. If not, it is all zeros."""

    tables: list[Rows]
    names: list[str]
    present: Mask
    say: Vector  # how much each view counts, in every method: below 1 only for a text
    object_names: list[str] | None = None

    @property
    def n(self) -> int:
        return self.present.shape[1]

    @property
    def is_text(self) -> Mask:
        return self.say < 1

    @cached_property
    def joined(self) -> Rows:
        return side_by_side(self.tables)

    @cached_property
    def original(self) -> Indices:
        """For each object, the first one that equals it in every view."""
        first, place, _ = distinct_rows(self.joined)
        return first[place]

    def only(self, kept: Mask) -> Self:
        tables, names = list(compress(self.tables, kept)), list(compress(self.names, kept))
        return type(self)(tables, names, self.present[kept], self.say[kept], self.object_names)


def as_views(views: Data, allow_missing: bool = False) -> Views:
    """A list or dict of arrays, DataFrames or sparse matrices, checked and lined up."""
    tables, names, present, object_names = checked_views(views, allow_missing)
    return Views(tables, names, present, np.ones(len(tables)), object_names)
