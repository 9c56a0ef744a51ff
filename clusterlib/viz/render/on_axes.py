"""Draws a panel on a user's Matplotlib Axes, in data units, with Matplotlib's own surround."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import Collection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from ..marks import Cells, Curve, Image, Mark, Points, Text
from ..scene import Axis, ColourBar, Panel
from . import theme
from .artists import MARKERS, artists, labels
from .layout import left_out
from .names_apart import NamesApart
from .placing import Area, in_palette, place, raster, shades, shapes
from .tags import fitted
from .ticks import TICK_SIZE, spaced, ticks_of

MOST_IN_PRINT = 2000  # along one side: print has room for more than a screen
LETTERS_IN_PRINT = 40  # of a tick
MOST_INSIDE = 6  # entries of a legend; more stand beside the Axes


def draw(panels: Sequence[Panel], ax: Any) -> None:
    """Each panel on an Axes of its own. What there is no room for is told in a warning."""
    targets = np.ravel(np.array(ax, dtype=object)).tolist()
    if not all(isinstance(target, Axes) for target in targets):
        raise TypeError("ax is a Matplotlib Axes, as from: fig, ax = plt.subplots().")
    if len(targets) < len(panels) or len(targets) > len(panels) == 1:
        raise ValueError(
            f"This figure has {len(panels)} panel(s), but ax holds {len(targets)} Axes. "
            f"Give one for each, as from plt.subplots(1, {len(panels)})."
        )
    for panel, target in zip(panels, targets, strict=False):
        _surround(panel, target)
        unwritten = panel.unwritten + _name_ticks(panel, target)
        area, before = _area(panel, target), len(target.texts)
        unwritten += sum(_add(mark, target, area) for mark in panel.marks)
        named = [side for side, axis in _sides(panel, target) if axis.ticks]
        target.add_artist(NamesApart(target, named, list(target.texts)[before:]))
        if note := left_out(panel.note, unwritten):
            warnings.warn(f"{note}.", stacklevel=4)


def _sides(panel: Panel, ax: Axes) -> list[tuple[Any, Axis]]:
    return [(ax.xaxis, panel.x), (ax.yaxis, panel.y)]


def _scale() -> float:
    """The points in one pixel. Marks follow the user's font size, and leave room for wide fonts."""
    return rcParams["font.size"] / (TICK_SIZE + 1)


def _plain(text: str) -> str:
    """Escaped, since switching off `parse_math` would also hold for a label set later."""
    return text.replace("$", r"\$") if rcParams["text.parse_math"] else text


def _area(panel: Panel, ax: Axes) -> Area:
    """The room that the Axes will have once its figure is laid out."""
    figure: Any = ax.figure.figure
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    ax.apply_aspect()
    width, height = ax.bbox.size * 72 / figure.dpi / _scale()
    return Area(0, 0, width, height, panel.x, panel.y)


def _surround(panel: Panel, ax: Axes) -> None:
    x, y = panel.x, panel.y
    ax.update_datalim([(x.start, y.start), (x.stop, y.stop)])
    ax.set(xlim=(x.start, x.stop), ylim=(y.start, y.stop))
    texts = {"title": panel.title, "xlabel": x.label, "ylabel": y.label}
    ax.set(**{name: _plain(text) for name, text in texts.items() if text})
    if panel.equal:
        ax.set_aspect("equal")
    if not panel.frame:
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0)
    if y.opposite:
        ax.yaxis.tick_right()
    for side, axis in _sides(panel, ax):
        if axis.whole:
            side.set_major_locator(MaxNLocator("auto", integer=True))
        if axis.ticks is not None:
            ticks = ticks_of(axis, 0, LETTERS_IN_PRINT)
            longest = sorted(ticks.texts, key=len)[-1:]  # it holds the room for all, for now
            side.set_ticks(ticks.at[: len(longest)], list(map(_plain, longest)))
    if panel.colour_bar:
        _colour_bar(panel.colour_bar, ax, "left" if y.opposite else "right")
    if panel.legend:
        _legend(panel, ax)


def _name_ticks(panel: Panel, ax: Axes) -> int:
    """Returns how many names there was no room for."""
    x, y = (ticks_of(axis, 0, LETTERS_IN_PRINT) for axis in (panel.x, panel.y))
    upright = False
    if panel.x.ticks:
        level = spaced(x, 0.85 * _area(panel, ax).scale[0], True, True)
        upright = bool(level.unwritten) or level.size < 0.8 * TICK_SIZE
        ax.xaxis.set_tick_params(labelrotation=90 * upright)
    if not (panel.x.ticks or panel.y.ticks):
        return 0
    across, up = _area(panel, ax).scale
    x = spaced(x, across * (1 if upright else 0.85), not upright, True)
    y = spaced(y, up, False, True)
    unwritten = 0
    for (side, axis), ticks in zip(_sides(panel, ax), (x, y), strict=True):
        if axis.ticks:
            side.set_ticks(ticks.at, list(map(_plain, ticks.texts)))
            if ticks.size < TICK_SIZE:
                side.set_tick_params(labelsize=ticks.size * _scale())
            unwritten += ticks.unwritten
    return unwritten


def _add(mark: Mark, ax: Axes, area: Area) -> int:
    """Returns how many of its names there was no room for."""
    if isinstance(mark, Text):
        text, leaders, unwritten = fitted(mark, area)
        _add(leaders, ax, area)
        offsets = np.broadcast_to(text.offset, (len(text.texts), 2)) * _scale()
        lines = labels(replace(text, colour=in_palette(text.colour)), 0.95 * _scale())
        for (xy, words, look), offset in zip(lines, offsets, strict=True):
            tag = ax.annotate(words, tuple(xy), tuple(offset), textcoords="offset points", **look)
            tag.set_in_layout(False)
        return unwritten
    if isinstance(mark, Cells | Image):
        image = raster(mark, area, MOST_IN_PRINT)
        (left, top), (right, bottom) = area.units(image.xy)
        extent, aspect = (left, right, bottom, top), ax.get_aspect()
        ax.imshow(image.rgba, extent=extent, origin="upper", aspect=aspect, interpolation="none")
        return 0
    for placed in place(mark, area):
        for artist in artists(replace(placed, xy=area.units(placed.xy)), ax.transData, _scale()):
            artist.set_zorder(1)  # in the order given, and under the lines that the user adds
            if isinstance(artist, Collection):
                ax.add_collection(artist, autolim=False)
            else:
                ax.add_artist(artist)
    return 0


def _legend(panel: Panel, ax: Axes) -> None:
    """The entries are labelled artists, so that a later ax.legend(...) finds them again."""
    look: dict[str, Any] = {"linestyle": "", "markeredgewidth": 0, "markersize": 10 * _scale()}
    keys = [
        Line2D([], [], marker=MARKERS[shapes(c)], color=theme.LIGHT[in_palette(c)], **look)
        for c, _ in panel.legend
    ]
    for key, (_, text) in zip(keys, panel.legend, strict=True):
        ax.add_line(key).set_label(_plain(text))
    style: dict[str, Any] = {"handles": keys, "handletextpad": 0.2, "columnspacing": 0.6}
    sparse = all(isinstance(mark, Points | Text | Curve) for mark in panel.marks)
    tagged = any(isinstance(mark, Text) and mark.texts for mark in panel.marks)
    if sparse and not tagged and len(keys) <= MOST_INSIDE:
        ax.legend(**style)
        return
    figure: Any = ax.figure.figure
    rows = max(1, int(_area(panel, ax).bottom / (1.7 * TICK_SIZE)))
    names = ax.yaxis.get_tightbbox() if panel.y.opposite else None
    past_names = max(0, names.x1 - ax.bbox.x1) / figure.dpi if names else 0
    style |= {"bbox_transform": offset_copy(ax.transAxes, figure, past_names), "frameon": False}
    columns = ceil(len(keys) / rows)
    legend = ax.legend(loc="upper left", bbox_to_anchor=(1, 1), ncols=columns, **style)
    if not figure.get_layout_engine():  # it takes its room from the Axes, as a colour bar does
        left, bottom, width, height = ax.get_position(original=True).bounds
        taken = (legend.get_window_extent().width + past_names * figure.dpi) / ax.figure.bbox.width
        ax.set_position((left, bottom, max(width - taken, width / 4), height))


def _colour_bar(bar: ColourBar, ax: Axes, side: str) -> None:
    values = np.linspace(bar.low, bar.high, 255) / max(-bar.low, bar.high)
    colours = ListedColormap(shades(values, bar.strength) / 255)
    scale = ScalarMappable(Normalize(bar.low, bar.high), colours)
    ax.figure.colorbar(scale, ax=ax, location=side, label=_plain(bar.label), shrink=0.7, pad=0.03)
