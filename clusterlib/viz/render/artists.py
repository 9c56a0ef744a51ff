"""The Matplotlib renderer: marks as artists, for a page of ours or for a user's own Axes."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.text import Text as Label
from matplotlib.transforms import Bbox, IdentityTransform, Transform, TransformedBbox
from numpy.typing import ArrayLike

from ...core.arrays import Matrix
from ..marks import INK, PAPER, Boxes, Curve, Points, Segments, Text
from . import theme
from .placing import Placed, Raster

PALETTE = to_rgba_array(theme.LIGHT)
MARKERS = [Path([*shape, shape[0]] * np.array([1, -1]), closed=True) for shape in theme.SHAPES]
FONTS = ("Liberation Sans", "Arial", "DejaVu Sans")
CHINESE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "PingFang SC")
ROUND: dict[str, Any] = {"capstyle": "round", "joinstyle": "round"}


def artists(mark: Placed, transform: Transform, scale: float = 1) -> list[Artist]:
    """`transform` places the mark's positions, and `scale` is the points in one of its pixels."""
    xy: Any = np.asarray(mark.xy)
    dashes: Any = (0, (3, 2.5)) if getattr(mark, "dashed", False) else "solid"
    width = np.multiply(getattr(mark, "width", 0), scale)
    style = {"transform": transform, "linewidths": width, "linestyles": [dashes], **ROUND}
    match mark:
        case Points():
            return [_markers(mark, transform, scale)]
        case Segments(colour=colour, opacity=opacity):
            return [LineCollection(xy, colors=_paint(colour, opacity), **style)]
        case Curve(colour=colour, fill=0):
            line = Line2D(*xy.T, lw=float(width), ls=dashes, color=tuple(PALETTE[colour]))
            line.set(transform=transform, solid_capstyle="round", dash_capstyle="round")
            return [line]
        case Curve(colour=colour, fill=fill) | Boxes(colour=colour, fill=fill):
            outlines = xy[:, [[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]] if xy.ndim == 3 else [xy]
            paints: Any = {"facecolors": _paint(colour, fill), "edgecolors": _paint(colour)}
            return [PolyCollection(outlines, **paints, **style)]
        case Raster(rgba=rgba):
            box = TransformedBbox(Bbox(xy), transform)
            image = BboxImage(box, interpolation="nearest", origin="upper")
            image.set_data(rgba)
            return [image]
        case Text():
            return [
                Label(x, y, words, transform=transform, fontfamily=_fonts(), **look)
                for (x, y), words, look in labels(mark, scale)
            ]


def labels(text: Text, scale: float) -> Iterator[tuple[Matrix, str, dict[str, Any]]]:
    """Each line's position, words and Matplotlib properties."""
    backing = {"facecolor": theme.LIGHT[PAPER], "alpha": 0.75, "linewidth": 0, "pad": scale}
    paints = np.broadcast_to(_paint(text.colour), (len(text.texts), 4))
    look = {
        "fontsize": text.size * scale,
        "fontweight": "bold" if text.bold else "normal",
        "horizontalalignment": text.align,
        "verticalalignment": "center",
        "rotation": 90 * text.upright,
        "rotation_mode": "anchor",
        "parse_math": False,  # a name may hold dollar signs
        "bbox": backing if text.halo else None,
    }
    for xy, words, paint in zip(np.asarray(text.xy), text.texts, paints, strict=True):
        yield xy, words, look | {"color": tuple(paint)}


def _paint(colour: ArrayLike, opacity: ArrayLike = 1) -> Matrix:
    colours, opacities = np.broadcast_arrays(np.atleast_1d(colour), opacity)
    return np.c_[PALETTE[colours, :3], opacities.clip(0, 1)]


def _markers(points: Points, transform: Transform, scale: float) -> Artist:
    paint = _paint(points.colour, points.opacity)
    rim, rim_width = {
        "solid": (paint, 0),
        "hollow": (paint, 2),
        "outlined": (_paint(INK, points.opacity), 1.5),
    }[points.style]
    return PathCollection(
        [MARKERS[shape] for shape in np.atleast_1d(np.asarray(points.shape))],
        sizes=(scale * np.atleast_1d(points.size)) ** 2,
        offsets=points.xy,
        offset_transform=transform,
        transform=IdentityTransform(),
        facecolors="none" if points.style == "hollow" else paint,
        edgecolors=rim,
        linewidths=scale * rim_width,
        **ROUND,
    )


@cache
def _fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [name for name in (*FONTS, *CHINESE_FONTS) if name in installed]
