"""The ticks of an axis, and how many of their texts there is room for."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from ...core.arrays import Vector
from ..scene import Axis
from .text import SMALLEST_TEXT, text_width, told_apart

TICK_SIZE = 14
LONGEST_TICK = 22  # letters


class Ticks(NamedTuple):
    at: Vector
    texts: list[str]
    size: float = TICK_SIZE
    unwritten: int = 0  # names for which there was no room

    @property
    def width(self) -> float:
        return max((text_width(text, self.size) for text in self.texts), default=0)


@lru_cache(maxsize=256)
def ticks_of(axis: Axis, room: float, letters: int = LONGEST_TICK) -> Ticks:
    """The axis's own, or round numbers with about `room` gaps between them."""
    if axis.ticks is not None:
        ticks = sorted(axis.ticks)
        at = np.array([at for at, _ in ticks], dtype=float)
        return Ticks(at, told_apart((text for _, text in ticks), letters))
    low, high = sorted((axis.start, axis.stop))
    locator = MaxNLocator(max(2, round(room)), steps=[1, 2, 5, 10], integer=axis.whole)
    values = np.asarray(locator.tick_values(low, high))
    gap = values[1] - values[0]
    values = np.round(values[(values >= low) & (values <= high)] / gap) * gap + 0.0
    style = ",.12g" if max(-low, high) >= 10_000 else ".12g"  # a year takes no comma
    return Ticks(values, [format(value, style).replace("-", "−") for value in values])


def spaced(ticks: Ticks, unit: float, end_to_end: bool, named: bool) -> Ticks:
    """Ticks whose texts do not touch, at `unit` pixels to a unit of the axis.

    Names are written smaller if that makes room for all. Otherwise some ticks are left out.
    """
    if len(ticks.at) < 2:
        return ticks
    places = ticks.at * abs(unit)
    extents = np.array([text_width(t, 1) + 0.15 if end_to_end else 0.95 for t in ticks.texts])
    fitting = float(np.min(np.diff(places) / ((extents[1:] + extents[:-1]) / 2)))
    if fitting >= (SMALLEST_TEXT if named else ticks.size):
        return ticks._replace(size=min(ticks.size, round(fitting, 1)))
    kept, gap = [0], 1.1 * ticks.size * extents.max()
    for i, place in enumerate(places.tolist()):
        if place - places[kept[-1]] >= gap:
            kept.append(i)
    texts = [ticks.texts[i] for i in kept]
    return Ticks(ticks.at[kept], texts, ticks.size, named * (len(places) - len(kept)))
