"""Fits a panel's plotting area, title, ticks and legend into a rectangle of pixels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from ..marks import GREY, Boxes, Cells, Mark, Points, Segments, Text
from ..scene import Axis, ColourBar, Panel
from .placing import Area, Raster, raster
from .tags import FEW_TAGS
from .text import shortened, text_width, told_apart
from .ticks import LONGEST_TICK, TICK_SIZE, Ticks, spaced, ticks_of

LABEL_SIZE, TITLE_SIZE, NOTE_SIZE = 15, 17, 13
LINE = 22  # the height of a row of text
FLATTEST = 0.55  # of a row's height
BAR_LENGTH = 110

Legend = Sequence[tuple[int, str]]


@dataclass(frozen=True)
class Frame:
    """All that decides where a panel's plotting area goes. It is a key in caches."""

    x: Axis
    y: Axis
    title: str
    legend: tuple[tuple[int, str], ...]
    colour_bar: ColourBar | None
    equal: bool
    boxed: bool
    noted: bool  # it may need a line to say what is left out
    size: tuple[int, int]

    @classmethod
    def of(cls, panel: Panel, size: tuple[int, int]) -> Self:
        legend = tuple((int(colour), str(text)) for colour, text in panel.legend)
        crowded = any(
            isinstance(mark, Text) and mark.spread and len(mark.texts) > FEW_TAGS
            for mark in panel.marks
        )
        noted = bool(crowded or panel.note or panel.unwritten)
        looks = (panel.colour_bar, panel.equal, panel.frame, noted)
        return cls(panel.x, panel.y, panel.title, legend, *looks, size)


class Band(NamedTuple):
    """The heights that the panels of a row share."""

    title: float
    top: float
    bottom: float


class Room(NamedTuple):
    """What the surround leaves, and the ticks before they are spaced."""

    area: Area
    x: Ticks
    y: Ticks
    upright: bool  # the lower ticks
    below: float  # the height that they take


class Surround(NamedTuple):
    area: Area
    marks: list[Mark | Raster]  # in pixels
    unwritten: int
    foot: float  # the height at which a note goes


@lru_cache(maxsize=256)
def _room(frame: Frame) -> Room:
    (width, height), x, y = frame.size, frame.x, frame.y
    x_ticks = ticks_of(x, width / 75)
    y_ticks = ticks_of(y, height / 55, max(LONGEST_TICK, width // 20))
    beside = y_ticks.width + 4 * bool(y_ticks.texts)
    left = 10 + beside * (not y.opposite) + LINE * bool(y.label)
    right = width - 12 - beside * y.opposite
    keys = len(legend_rows(frame.legend, width)) + bool(frame.colour_bar)
    top = 8 + (LINE + 2) * bool(frame.title) + LINE * keys
    area = Area(left, top, right, height - 6 - LINE * bool(x.label), x, y)
    across = area.with_equal_units() if frame.equal else area
    room = min(right - left, 1.15 * (across.right - across.left))
    if len(x_ticks.at) > 1:  # they may stand along a part of the axis only
        room *= min(1, 1.2 * np.ptp(x_ticks.at) / x.length + 1 / len(x_ticks.at))
    upright = x.ticks is not None and len(x_ticks.at) * (x_ticks.width + 4) > room > 0
    below = min(x_ticks.width + 8, 0.4 * height) if upright else LINE * bool(x_ticks.texts)
    if upright and x_ticks.width:
        x_ticks = x_ticks._replace(size=round(TICK_SIZE * (below - 8) / x_ticks.width, 1))
    return Room(replace(area, bottom=area.bottom - below), x_ticks, y_ticks, upright, below)


def shared_band(frames: Collection[Frame]) -> Band:
    """As high as the lowest panel can be. A very flat one does not squash the others."""
    band = _band(frames, 0)
    noted = any(f.noted or any(ticks.unwritten for ticks in _ticks(f, band)) for f in frames)
    return _band(frames, NOTE_SIZE + 5) if noted else band


def _band(frames: Collection[Frame], for_notes: float) -> Band:
    free = [_room(frame).area for frame in frames]
    top, bottom = max(area.top for area in free), min(area.bottom for area in free) - for_notes
    rigid = [a.with_equal_units() for a, frame in zip(free, frames, strict=True) if frame.equal]
    heights = [area.bottom - area.top for area in rigid]
    usual = [height for height in heights if height >= FLATTEST * (bottom - top)]
    room = bottom - top if len(rigid) < len(frames) or usual else max(heights)
    spare = (bottom - top - min([room, bottom - top, *usual])) / 2
    return Band(16 + spare, top + spare, bottom - spare)


def _area(frame: Frame, band: Band) -> Area:
    area = replace(_room(frame).area, top=band.top, bottom=band.bottom)
    return area.with_equal_units() if frame.equal else area


@lru_cache(maxsize=256)
def _ticks(frame: Frame, band: Band) -> tuple[Ticks, Ticks]:
    room, (x_unit, y_unit) = _room(frame), _area(frame, band).scale
    return (
        spaced(room.x, x_unit, not room.upright, frame.x.ticks is not None),
        spaced(room.y, y_unit, False, frame.y.ticks is not None),
    )


@lru_cache(maxsize=256)
def fit_axes(frame: Frame, band: Band) -> Surround:
    """The plotting area, and the marks that surround it."""
    (width, height), x, y = frame.size, frame.x, frame.y
    room, area, (x_ticks, y_ticks) = _room(frame), _area(frame, band), _ticks(frame, band)
    middle, centre = (area.top + area.bottom) / 2, (area.left + area.right) / 2
    marks: list[Mark | Raster] = []
    if frame.boxed:
        marks.append(Boxes([[(area.left, area.top), (area.right, area.bottom)]], GREY, 0, 0.7))
    marks += _tick_marks(area, 0, x_ticks, room.upright, frame.boxed)
    marks += _tick_marks(area, 1, y_ticks, False, frame.boxed)
    if x.label:
        marks.append(heading(x.label, centre, area.bottom + room.below + 12, LABEL_SIZE, width))
    if y.label:
        fitting = min(LABEL_SIZE, height / text_width(y.label, 1))
        at = [(area.left - room.area.left + 12, middle)]
        marks.append(Text(at, [y.label], size=fitting, upright=True))
    if frame.title:
        marks.append(heading(frame.title, centre, band.title, TITLE_SIZE, width, bold=True))
    rows = legend_rows(frame.legend, width)
    for above, row in enumerate(reversed(rows)):
        marks += _legend_marks(row, centre, area.top - 14 - LINE * above, width)
    if frame.colour_bar:
        marks += _colour_bar(frame.colour_bar, centre, area.top - 14 - LINE * len(rows), width)
    foot = area.bottom + room.below + LINE * bool(x.label) + 12
    return Surround(area, marks, x_ticks.unwritten + y_ticks.unwritten, foot)


def _tick_marks(area: Area, side: int, ticks: Ticks, upright: bool, dashes: bool) -> list[Mark]:
    """Ticks along the bottom (side 0), or up the left or the right (side 1)."""
    if not ticks.texts:
        return []
    opposite = side == 1 and area.y.opposite
    corner = [area.x.stop if opposite else area.x.start, area.y.start]
    xy = np.tile(np.array(corner, dtype=float), (len(ticks.at), 1))
    xy[:, side] = ticks.at
    xy = area.pixels(xy)
    outward = np.array((1, 0) if opposite else [(0, 1), (-1, 0)][side])
    labels = Text(xy + 14 * outward, ticks.texts, size=ticks.size, upright=upright)
    if side == 1 or upright:
        labels = replace(labels, xy=xy + 7 * outward, align="left" if opposite else "right")
    lines = Segments(np.stack([xy, xy + 4 * outward], axis=1), GREY, 1)
    return [labels, lines] if dashes else [labels]


def heading(text: str, x: float, y: float, size: float, width: int, bold: bool = False) -> Text:
    """Centred on x as far as the panel allows, and smaller if it would not fit at all."""
    per_pixel = text_width(text, 1.03 if bold else 0.95)
    size = max(12, min(size, (width - 4) / per_pixel))
    text = shortened(text, int(len(text) * (width + 30) / (per_pixel * size)))
    half = min(per_pixel * size, width) / 2
    return Text([(float(np.clip(x, half, width - half)), y)], [text], size=size, bold=bold)


def _entry_width(text: str) -> float:
    return 26 + text_width(text, TICK_SIZE)


def legend_rows(legend: Legend, width: int) -> list[list[tuple[int, str]]]:
    rows: list[list[tuple[int, str]]] = []
    texts = told_apart((text for _, text in legend), max(12, width // 8 - 4))
    for entry in zip((colour for colour, _ in legend), texts, strict=True):
        if not rows or sum(_entry_width(text) for _, text in [*rows[-1], entry]) > width - 10:
            rows.append([])
        rows[-1].append(entry)
    return rows


def _legend_marks(row: Legend, centre: float, y: float, width: int) -> list[Mark]:
    colours, texts = zip(*row, strict=True)
    edges = np.cumsum([0, *map(_entry_width, texts)])
    start = max(0, min(centre - edges[-1] / 2, width - edges[-1]))
    xy = np.c_[start + 10 + edges[:-1], np.full(len(row), y)]
    return [Points(xy, colours), Text(np.add(xy, (11, 0)), texts, size=TICK_SIZE, align="left")]


def _colour_bar(bar: ColourBar, centre: float, y: float, width: int) -> list[Mark | Raster]:
    """In one line: the lowest value, the shades, the highest value, and what they measure."""
    low, high = (f"{value + 0.0:.3g}".replace("-", "−") for value in (bar.low, bar.high))
    after = f"{high}  {bar.label}"
    size = min(TICK_SIZE, (width - 20) / (BAR_LENGTH / TICK_SIZE + text_width(low + after, 1)))
    before, length = text_width(low, size) + 5, BAR_LENGTH * size / TICK_SIZE
    whole = before + length + 5 + text_width(after, size)
    left = before + max(2, min(centre - whole / 2, width - whole))
    values = np.linspace(bar.low, bar.high, 63)[None]
    strip = Area(left, y - 6, left + length, y + 6, Axis(-0.5, 62.5), Axis(0.5, -0.5))
    return [
        raster(Cells(values, strength=bar.strength), strip),
        Boxes([[(left, y - 6), (left + length, y + 6)]], GREY, 0, 0.7),
        Text([(left - 5, y)], [low], size=size, align="right"),
        Text([(left + length + 5, y)], [after], size=size, align="left"),
    ]
