"""The objects' journey from their own places to the rows of F, and k-means on those rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Graph, Indices, Matrix
from ...kmeans import Step
from ..marks import GREY, INK, STAR, Mark, Points, Segments, Text
from ..scene import Panel
from ..stage import Stage
from .graph_pictures import edge_list
from .partitions import cells

MOST_THREADS = 500  # edges that travel along
MOST_PILES = 8


@dataclass(eq=False)
class Journey:
    start: Stage
    end: Stage
    pairs: Indices

    @classmethod
    def of(cls, stage: Stage, F: Matrix, W: Graph) -> Self:
        end = Stage.of(F, stage.names).including(np.zeros((1, F.shape[1])))
        # A panel as wide as the one that they set out from.
        end = replace(end, x=end.x.stretched_to(1.25 * end.y.length))
        if F.shape[1] == 2:
            x, y = replace(end.x, label="column 1 of F"), replace(end.y, label="column 2 of F")
            end = replace(end, x=x, y=y)
        pairs = edge_list(W)[0]
        return cls(stage, end, pairs[:: len(pairs) // MOST_THREADS + 1])

    def departure(self) -> Panel:
        marks = [self._threads(self.start.xy), *self.start.objects()]
        return self.start.panel(marks, "Before the move").without_ticks()

    def arrival(self) -> Panel:
        return self.end.panel([self._threads(self.end.xy), *self._arrived()], "The embedding F")

    def grouped(self, step: Step) -> Panel:
        centres = self.end.project(step.centres)
        stars = Points(centres, INK, 15, STAR, style="hollow")  # the rows must show through
        marks = [*cells(self.end, centres), *self._arrived(step.labels), stars]
        return self.end.panel(marks, "k-means on the rows of F")

    def _threads(self, xy: Matrix) -> Mark:
        return Segments(xy[self.pairs], GREY, 1.2, 0.8 if len(xy) <= 30 else 0.4)

    def _arrived(self, labels: ArrayLike = GREY) -> list[Mark]:
        points, names = self.end.objects(labels)
        return [points, self._piles or names]

    @cached_property
    def _piles(self) -> Text | None:
        """Where objects land on top of each other, say who is there."""
        end, x, y = self.end, self.end.x, self.end.y
        cell = np.round(100 * (end.xy - end.xy[0]) / max(x.length, y.length))
        _, first, pile = np.unique(cell, axis=0, return_index=True, return_inverse=True)
        if len(first) > MOST_PILES or len(first) == len(cell):
            return None
        members = [np.flatnonzero(pile.ravel() == each) for each in range(len(first))]
        texts = [end.group(m).strip("{}") if len(cell) <= 12 else f"{len(m):,}×" for m in members]
        inward = np.where(end.xy[first] > x.middle + x.length / 10, -1, 1) * (42, 0)
        return Text(end.xy[first], texts, size=17, offset=inward, bold=True, halo=True)
