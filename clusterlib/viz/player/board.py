"""The playground's points and starting centres, and what each gesture does to them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from ...core.arrays import Labels, Matrix
from ..marks import GREY, STAR, Points
from ..scene import Axis, Panel

MOST_POINTS = 2_000
# How far each tool reaches from the pointer, as a share of the board's width.
REACH = {"add or move": 0.03, "spray": 0.06, "erase": 0.04}
DOTS_PER_PUFF = 6


@dataclass(frozen=True, eq=False)
class Board:
    points: Matrix
    centres: Matrix
    x: Axis
    y: Axis

    def at(self, shares: Matrix) -> Matrix:
        """Positions from shares of the width and height, counted from the lower left corner."""
        low, high = np.array([[self.x.start, self.y.start], [self.x.stop, self.y.stop]])
        return low + np.clip(shares, 0.01, 0.99) * (high - low)

    def after(self, tool: str, path: Matrix, rng: np.random.Generator) -> Self:
        """The board after the pointer was pressed, moved along `path` and released."""
        reach = REACH[tool] * self.x.length
        if tool == "erase":
            gaps = cdist(self.points, _evenly_along(path, reach / 4)).min(axis=1)
            return replace(self, points=self.points[gaps > reach])
        if tool == "spray":
            puffs = np.repeat(_evenly_along(path, reach), DOTS_PER_PUFF, axis=0)
            return self._plus(puffs + rng.normal(scale=reach / 2.5, size=puffs.shape))
        moved = np.ptp(path, axis=0).max()
        if moved > reach / 2 and (dragged := self._dragged(path[0], path[-1], reach)) is not self:
            return dragged
        if np.any(np.linalg.norm(self.centres - path[0], axis=1) <= reach):  # a star is nudged
            return self._dragged(path[0], path[-1], reach) if moved else self
        return self._plus(path[:1]) if moved <= reach else self  # a click may slip

    def _plus(self, points: Matrix) -> Self:
        x, y = points.T
        on_board = (self.x.start < x) & (x < self.x.stop) & (self.y.start < y) & (y < self.y.stop)
        return replace(self, points=np.vstack([self.points, points[on_board]])[:MOST_POINTS])

    def _dragged(self, start: Matrix, end: Matrix, reach: float) -> Self:
        """A centre lies on top of the points, so it is picked up first."""
        for name in ("centres", "points"):
            xy = getattr(self, name).copy()
            gaps = np.linalg.norm(xy - start, axis=1)
            if np.any(gaps <= reach):
                xy[gaps.argmin()] = end
                return replace(self, **{name: xy})
        return self

    def with_centres(self, k: int) -> Self:
        """Keeps the centres that are there. New ones go on a ring around the middle."""
        turns = np.arange(len(self.centres), k) * np.pi * (3 - np.sqrt(5))  # never the same spot
        new = self.at(0.5 + 0.2 * np.c_[np.cos(turns), np.sin(turns)])
        return replace(self, centres=np.vstack([self.centres[:k], new]))

    def panel(self, labels: Labels | None) -> Panel:
        size = float(np.clip(22 / max(len(self.points), 1) ** 0.33, 2.5, 6))
        stars = Points(self.centres, np.arange(len(self.centres)), 13, STAR, style="outlined")
        dots = Points(self.points, GREY if labels is None else labels, size)
        title = "Your points" + " and starting centres" * bool(len(self.centres))
        return Panel([dots, stars], self.x, self.y, title, equal=True)


def _evenly_along(path: Matrix, gap: float) -> Matrix:
    """So that a fast hand and a slow one do the same."""
    travelled = np.cumsum([0, *np.linalg.norm(np.diff(path, axis=0), axis=1)])
    stops = np.linspace(0, travelled[-1], 1 + round(travelled[-1] / gap))
    return np.column_stack([np.interp(stops, travelled, column) for column in path.T])
