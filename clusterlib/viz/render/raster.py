"""Matrices and pictures as pixels."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Matrix
from ..marks import Cells, Image
from . import theme
from .area import Area

MOST_CELLS = 200  # along one side; a larger matrix is averaged over blocks
LEVELS = 31  # of shading, to each side of zero


@dataclass(frozen=True, eq=False)
class Raster:
    """Pixels (height x width x RGBA) stretched between two corners."""

    xy: Matrix
    rgba: NDArray[np.uint8]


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
