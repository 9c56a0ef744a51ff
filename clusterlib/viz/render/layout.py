"""Turns scenes into sheets: marks in pixels, so that a renderer has nothing left to decide."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import ceil
from typing import NamedTuple, TypeAlias

import numpy as np

from ..marks import GREY, Cells, Mark, Text
from ..panels import counted
from ..scene import Objects, Panel, Scene
from .axes import LINE, NOTE_SIZE, Band, Frame, fit_axes, heading, legend_rows, shared_band
from .placing import Area, Placed, Raster, place
from .tags import fitted

FULL_WIDTH, HALF_WIDTH, WIDEST_PANEL = 1000, 460, 680

Size: TypeAlias = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Sheet:
    """One panel, ready to draw. `inside` is clipped to the area; the rest goes on top."""

    size: Size
    area: Area
    inside: list[Placed]
    surround: list[Placed]  # the frame, ticks, title and legend
    words: list[Placed]
    title: str
    objects: Objects | None = None
    matrix: Cells | None = None  # one that knows its objects' rows


Picture: TypeAlias = list[list[Sheet]]  # in rows


class Layout:
    """Lays out the scenes of one run, placing a mark that they share only once."""

    def __init__(self, page: tuple[float, float] | None = None, live: bool = False) -> None:
        """`page` is a width and height to fill. If `live`, objects can be pointed at."""
        self.page, self.live, self._place = page, live, cache(_placed)

    def pictures(self, scenes: Sequence[Scene], beside_code: bool = False) -> list[Picture]:
        """Rows of one kind are fitted together, so that no panel shifts from step to step."""
        plans = [(_beside_code if beside_code else _planned)(scene) for scene in scenes]
        if self.page:
            plans = [_stretched(plan, *self.page) for plan in plans]
        alike: dict[Slots, list[list[Panel]]] = {}
        for plan in plans:
            for slots, row in plan:
                alike.setdefault(slots, []).append(row)
        fits = {slots: _sizes_and_bands(slots, rows) for slots, rows in alike.items()}
        return [
            [list(map(self._sheet, row, *fits[slots])) for slots, row in plan] for plan in plans
        ]

    def _sheet(self, panel: Panel, size: Size, band: Band) -> Sheet:
        area, around, unwritten, foot = fit_axes(Frame.of(panel, size), band)
        parts = [self._place(mark, area) for mark in panel.marks]
        placed = [mark for marks, _ in parts for mark in marks]
        surround = [part for mark in around for part in self._place(mark, None)[0]]
        unwritten += panel.unwritten + sum(count for _, count in parts)
        if note := left_out(panel.note, unwritten):
            note += ": point to read them" * bool(unwritten and self.live and panel.objects)
            line = heading(note, (area.left + area.right) / 2, foot, NOTE_SIZE, size[0])
            surround += place(replace(line, colour=GREY), None)
        words: list[Placed] = [mark for mark in placed if isinstance(mark, Text)]
        inside: list[Placed] = [mark for mark in placed if not isinstance(mark, Text)]
        matrices = (m for m in panel.marks if isinstance(m, Cells) and m.rows is not None)
        matrix = next(matrices, None)
        return Sheet(size, area, inside, surround, words, panel.title, panel.objects, matrix)


def _placed(mark: Mark | Raster, area: Area | None) -> tuple[list[Placed], int]:
    """The mark's parts in pixels, and how many of its names there was no room for."""
    if not (isinstance(mark, Text) and area):
        return place(mark, area), 0
    text, leaders, unwritten = fitted(mark, area)
    return place(leaders, area) + place(text, area), unwritten


def left_out(note: str, unwritten: int) -> str:
    names = f"No room for {counted(unwritten, 'name')}" if unwritten else ""
    return ". ".join(filter(None, [note, names]))


class Slots(NamedTuple):
    """The room for one row of panels."""

    place: int
    widths: tuple[int, ...]
    height: int
    flexible: bool = False  # no other row has to line up with it


Plan: TypeAlias = list[tuple[Slots, list[Panel]]]


def _planned(scene: Scene) -> Plan:
    panels = list(scene.panels)
    columns = scene.columns or ceil(len(panels) / (1 if len(panels) <= 4 else 2)) or 1
    rows = [panels[start : start + columns] for start in range(0, len(panels), columns)]
    usual = max(140, 500 // len(rows)) if len(rows) > 1 else 380 if columns < 4 else 300
    flexible = len(rows) == 1 and all(panel.share == 1 for panel in panels)
    plan = []
    for number, row in enumerate(rows):
        height = max(usual, *(panel.height for panel in row))
        widths = _widths(row, len(row) / columns)
        if len(panels) == 1 and panels[0].equal:
            # No wider than its shape needs, so that a slide can set it beside text.
            widths = (int(np.clip(100 + _shape(panels[0]) * (height - 70), 460, FULL_WIDTH)),)
        lines = max(len(legend_rows(p.legend, w)) for p, w in zip(row, widths, strict=True))
        plan.append((Slots(number, widths, height + LINE * max(0, lines - 2), flexible), row))
    return plan


def _stretched(plan: Plan, width: float, height: float) -> Plan:
    across = width / max((sum(slots.widths) for slots, _ in plan), default=1)
    up = height / (sum(slots.height for slots, _ in plan) or 1)
    return [
        (Slots(number, tuple(int(w * across) for w in widths), int(tall * up), flexible), row)
        for (number, widths, tall, flexible), row in plan
    ]


def _beside_code(scene: Scene) -> Plan:
    """Up to four panels, in about half the usual width."""
    panels = list(scene.panels)
    if len(panels) <= 2:
        heights = (420,) if len(panels) == 1 else (290, 230)
        return [(Slots(i, (HALF_WIDTH,), heights[i]), [panel]) for i, panel in enumerate(panels)]
    return [
        (Slots(number, ((HALF_WIDTH + 60) // len(row),) * len(row), 260), row)
        for number, row in enumerate([panels[:-2], panels[-2:]])
    ]


def _widths(row: list[Panel], filled: float) -> tuple[int, ...]:
    per_share = min(FULL_WIDTH * filled / sum(panel.share for panel in row), WIDEST_PANEL)
    return tuple(int(per_share * panel.share) for panel in row)


def _sizes_and_bands(slots: Slots, rows: list[list[Panel]]) -> tuple[list[Size], list[Band]]:
    """For each column, those that suit all of these rows."""
    widths, columns = np.array(slots.widths, dtype=float), list(zip(*rows, strict=True))
    rigid = np.array([all(panel.equal for panel in column) for column in columns])
    if slots.flexible and rigid.sum() > 1:  # these share their room so as to be equally high
        shapes = np.clip([max(map(_shape, column)) for column in columns], 0.8, 1.5)[rigid] + 0.15
        widths[rigid] = widths[rigid].sum() * shapes / shapes.sum()
    sizes = [(round(width), slots.height) for width in widths.tolist()]
    frames = {frame for row in rows for frame in map(Frame.of, row, sizes)}
    return sizes, [shared_band(frames)] * len(sizes)


def _shape(panel: Panel) -> float:
    return panel.x.length / panel.y.length
