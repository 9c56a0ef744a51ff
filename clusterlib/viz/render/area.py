"""The rectangle of pixels that holds a panel's data."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Matrix, Vector
from ..scene import Axis


@dataclass(frozen=True)
class Area:
    """In pixels from the panel's top left corner."""

    left: float
    top: float
    right: float
    bottom: float
    x: Axis
    y: Axis

    def __hash__(self) -> int:
        return hash(self.edges)  # an axis's ticks are slow to hash

    @property
    def edges(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.right, self.bottom

    @cached_property
    def scale(self) -> Vector:
        """The pixels in one unit of x and of y."""
        sides = (self.right - self.left, self.top - self.bottom)
        return np.divide(sides, (self.x.stop - self.x.start, self.y.stop - self.y.start))

    def pixels(self, xy: ArrayLike) -> Matrix:
        return np.subtract(xy, (self.x.start, self.y.start)) * self.scale + (self.left, self.bottom)

    def units(self, xy: ArrayLike) -> Matrix:
        return np.subtract(xy, (self.left, self.bottom)) / self.scale + (self.x.start, self.y.start)

    def with_equal_units(self) -> Self:
        """The largest centred part in which a unit is as wide as it is high."""
        across, up = self.x.length, self.y.length
        unit = min((self.right - self.left) / across, (self.bottom - self.top) / up)
        left = (self.left + self.right - unit * across) / 2
        top = (self.top + self.bottom - unit * up) / 2
        return type(self)(left, top, left + unit * across, top + unit * up, self.x, self.y)
