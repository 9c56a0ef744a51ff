"""From data units to pixels: the area that holds a panel's data, and each mark's place in it."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...core.arrays import Indices, Matrix, Vector
from ..marks import CIRCLE, Boxes, Cells, Curve, Image, Mark, Points, Segments, Text
from ..scene import Axis
from . import theme

MOST_CELLS = 200  # along one side; a larger matrix is averaged over blocks
LEVELS = 31  # of shading, to each side of zero


@dataclass(frozen=True)
class Area:
    """A rectangle, in pixels from the panel's top left corner."""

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

    @cached_property
    def _origin(self) -> tuple[Vector, Vector]:
        """The lower left corner, in units and in pixels."""
        return np.array([self.x.start, self.y.start]), np.array([self.left, self.bottom])

    def pixels(self, xy: ArrayLike) -> Matrix:
        return (np.asarray(xy, dtype=float) - self._origin[0]) * self.scale + self._origin[1]

    def units(self, pixels: ArrayLike) -> Matrix:
        return (np.asarray(pixels, dtype=float) - self._origin[1]) / self.scale + self._origin[0]

    def with_equal_units(self) -> Self:
        """The largest centred part in which a unit is as wide as it is high."""
        across, up = self.x.length, self.y.length
        unit = min((self.right - self.left) / across, (self.bottom - self.top) / up)
        left = (self.left + self.right - unit * across) / 2
        top = (self.top + self.bottom - unit * up) / 2
        return type(self)(left, top, left + unit * across, top + unit * up, self.x, self.y)


@dataclass(frozen=True, eq=False)
class Raster:
    """Pixels (height x width x RGBA) stretched between two corners."""

    xy: Matrix
    rgba: NDArray[np.uint8]


Placed: TypeAlias = Points | Segments | Curve | Boxes | Text | Raster


def place(mark: Mark | Raster, area: Area | None) -> list[Placed]:
    """The mark in pixels (as it is already, without an area), with colours from the palette."""
    if isinstance(mark, Raster):
        return [mark]
    if isinstance(mark, Cells | Image):
        assert area is not None
        return [raster(mark, area)]
    paired = isinstance(mark, Segments | Boxes)
    xy = np.asarray(mark.xy, dtype=float).reshape((-1, 2, 2) if paired else (-1, 2))
    if len(xy) == 0:
        return []
    xy = area.pixels(xy) if area else xy
    if not np.isfinite(xy).all():
        raise ValueError(f"Cannot draw {type(mark).__name__} at a position that is not finite.")
    changes: dict[str, Any] = {"xy": xy, "colour": in_palette(mark.colour)}
    if isinstance(mark, Points):
        changes["shape"] = shapes(mark.colour, mark.shape)
        changes["size"] = np.multiply(mark.size, _marker_scale(area))
    elif isinstance(mark, Text):
        changes |= {"xy": xy + np.multiply(mark.offset, (1, -1)), "offset": 0}
    placed = type(mark)(**vars(mark) | changes)
    if isinstance(placed, Segments) and placed.arrow:
        return [placed, *(replace(placed, xy=barb, dashed=False) for barb in _barbs(xy))]
    return [placed]


def in_palette(colour: ArrayLike) -> Any:
    return _listed_at(colour, theme.CLUSTER_COLOURS, len(theme.LIGHT))


def shapes(colour: ArrayLike, chosen: ArrayLike | None = None) -> Any:
    """A negative colour gives a circle; the one negative shape is the star."""
    numbers = np.maximum(colour, CIRCLE) if chosen is None else chosen
    return _listed_at(numbers, theme.CLUSTER_SHAPES, len(theme.SHAPES))


def _listed_at(numbers: ArrayLike, for_clusters: int, in_all: int) -> int | Indices:
    """Places in a list whose first entries the clusters share. Negative ones count from the end."""
    if isinstance(numbers, int | np.integer):
        return int(numbers % (in_all if numbers < 0 else for_clusters))
    numbers = np.asarray(numbers, dtype=np.intp)
    return np.where(numbers < 0, numbers + in_all, numbers % for_clusters)


def _marker_scale(area: Area | None) -> float:
    """Markers shrink in a small panel, so that it does not clog."""
    if area is None:
        return 1
    side = abs((area.right - area.left) * (area.bottom - area.top)) ** 0.5
    return min(max(side / 280, 0.6), 1)


def _barbs(xy: Matrix) -> list[Matrix]:
    """The two halves of each arrow's head."""
    back = (xy[:, 0] - xy[:, 1]) @ (1, 1j)
    back *= np.minimum(10 / np.maximum(abs(back), 1e-9), 0.6)
    ends = (back * np.exp(1j * angle) for angle in (-0.45, 0.45))
    return [np.stack([xy[:, 1], xy[:, 1] + np.c_[end.real, end.imag]], axis=1) for end in ends]


def raster(mark: Cells | Image, area: Area, most: int = MOST_CELLS) -> Raster:
    height, width = np.shape(mark.values if isinstance(mark, Cells) else mark.rgb)[:2]
    if isinstance(mark, Image):
        colours = np.dstack([np.clip(mark.rgb, 0, 1), np.ones((height, width))])
        rgba = np.rint(255 * colours).astype(np.uint8)
    else:
        rgba = shades(as_shares(mark, most), mark.strength)
    corners = area.pixels([(-0.5, -0.5), (width - 0.5, height - 0.5)])
    across, down = np.where(corners[0] > corners[1], -1, 1)
    return Raster(np.sort(corners, axis=0), rgba[::down, ::across])


def as_shares(cells: Cells, most: int = MOST_CELLS) -> Matrix:
    """The values as shares, from -1 to 1, of the one that is shaded darkest."""
    values = np.asarray(cells.values, dtype=float)
    values = _block_means(np.where(np.isfinite(values), values, 0), most)
    return (values / (cells.largest or np.abs(values).max() or 1)).clip(-1, 1)


def shades(shares: Matrix, strength: float) -> NDArray[np.uint8]:
    return _scale(strength).take(np.rint(LEVELS * shares).astype(int) + LEVELS, axis=0)


@lru_cache(maxsize=16)
def _scale(strength: float) -> NDArray[np.uint8]:
    """The RGBA of every shade, from -1 to 1."""
    shares = np.linspace(-1, 1, 2 * LEVELS + 1)[:, None]
    hues = np.where(shares < 0, theme.NEGATIVE, theme.POSITIVE)
    return np.rint(np.c_[hues, 255 * strength * np.abs(shares)]).astype(np.uint8)


def _block_means(values: Matrix, most: int) -> Matrix:
    for axis, length in enumerate(values.shape):
        room = max(most, min(5 * most, most**2 // values.shape[1 - axis]))  # more, if it is narrow
        if length > room:
            edges = np.linspace(0, length, room + 1).astype(int)
            sizes = np.expand_dims(np.diff(edges), 1 - axis)
            values = np.add.reduceat(values, edges[:-1], axis=axis) / sizes
    return values
