"""Finds each name tag a place beside its point where it covers no other."""

from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Matrix
from ..marks import GREY, Segments, Text
from .placing import Area
from .text import SMALLEST_TEXT, text_width

FEW_TAGS = 12  # so few are all written, however crowded
SIDES = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)])
GAPS = (9, 18, 28, 40, 54, 70, 90)  # pixels between a point and its tag
WAYS = np.tile(SIDES, (len(GAPS), 1))
REACHES = np.repeat(GAPS, len(SIDES))[:, None] / np.linalg.norm(WAYS, axis=1, keepdims=True)

Fitted = tuple[Text, Segments, int]  # with lines to far tags, and the number of tags left out


def fitted(text: Text, area: Area) -> Fitted:
    """The text, still in data units, at the size and the offsets that this area has room for."""
    text = replace(text, texts=[" ".join(str(line).split()) for line in text.texts])
    if text.room and text.texts:
        widest = max(text_width(line or " ", 1) for line in text.texts)
        size = min(text.size, round(text.room * abs(area.scale[0]) / widest, 1))
        text = replace(text, size=size)
        if size < SMALLEST_TEXT:
            text = replace(text, xy=[], texts=[])
    return _spread(text, area) if text.spread and text.texts else (text, Segments([]), 0)


def _spread(text: Text, area: Area) -> Fitted:
    points, count = area.pixels(text.xy), len(text.texts)
    halves = np.array([(text_width(line, text.size), text.size) for line in text.texts]) / 2
    centres = points + np.multiply(text.offset, (1, -1))
    written = np.zeros(count, bool)
    crowding = _overlap(points, np.array([60, 25]), points, 0).sum(axis=1)
    for i in np.argsort(-crowding, kind="stable"):
        places = np.vstack([centres[i], points[i] + WAYS * (REACHES + halves[i])])
        first = _overlap(places[:1], halves[i], centres[written], halves[written])
        if len(text.texts[i]) <= 3 and not first.any():  # a letter stays where it was asked to be
            written[i] = True
            continue
        places = places.clip(
            halves[i] + (area.left, area.top), (area.right, area.bottom) - halves[i]
        )
        free = ~_overlap(places, halves[i], centres[written], halves[written]).any(axis=1)
        free &= ~_overlap(places, halves[i], points, 6).any(axis=1)
        centres[i], written[i] = places[free.argmax()], free.any() or count <= FEW_TAGS
    # A line leads to a tag that is far from its point, or as near to another.
    nearest = points[None].clip((centres - halves)[:, None], (centres + halves)[:, None])
    gaps = np.linalg.norm(nearest - points, axis=-1)
    own, edges = gaps.diagonal(), points.clip(centres - halves, centres + halves)
    shared = (np.sum(gaps < own[:, None] + 3, axis=1) > 1) & (count > FEW_TAGS) & (not text.bold)
    led = written & ((own > GAPS[1] - 1) | shared)
    leaders = Segments(area.units(np.stack([points, edges], axis=1)[led]), GREY, 1)
    kept = replace(
        text,
        xy=np.asarray(text.xy)[written],
        texts=list(compress(text.texts, written)),
        colour=np.asarray(text.colour)[written] if np.ndim(text.colour) else text.colour,
        offset=((centres - points) * (1, -1))[written],
    )
    return kept, leaders, int(np.sum(~written))


def _overlap(a: Matrix, a_half: Matrix, b: Matrix, b_half: Matrix | float) -> NDArray[np.bool_]:
    """For each box of a and each of b, given by their centres and half their sides."""
    return np.logical_and.reduce(np.abs(a[:, None] - b) < a_half + b_half, axis=-1)
