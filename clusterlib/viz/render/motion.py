"""Finds the marks that keep their identity from one sheet to the next, for both renderers."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import Matrix
from ..marks import HIGHLIGHT, Boxes, Curve, Points, Segments, Text
from ..panels import cell_corners
from . import theme
from .layout import Sheet
from .placing import Placed, Raster, as_shares, in_palette

MOST_FOLDING_ROWS = 24

Pair = tuple[Placed, Placed]


@dataclass(frozen=True)
class Motion:
    """Marks before and after. `ghosts` belong to neither sheet, and show only on the way."""

    pairs: list[Pair]
    ghosts: list[Pair]


def motion(before: Sheet, after: Sheet) -> Motion | None:
    """None if nothing travels: the new sheet then shows at once."""
    old: dict[object, list[Placed]] = defaultdict(list)
    for mark in [*before.inside, *before.words]:
        old[_kind(mark)].append(mark)
    candidates = {mark: old[_kind(mark)] for mark in [*after.inside, *after.words]}

    def pair_off(belong_together: Callable[[Placed, Placed], bool]) -> Iterator[Pair]:
        for mark, alike in list(candidates.items()):
            if partner := next((other for other in alike if belong_together(other, mark)), None):
                alike.remove(partner)
                del candidates[mark]
                yield partner, mark

    still = list(pair_off(_stays))
    moving = list(pair_off(lambda a, b: _has_identity(b, after)))
    if trips := {trip for a, b in moving if isinstance(a, Points) for trip in _trips(a, b)}:
        moving += pair_off(lambda a, b: isinstance(b, Segments | Curve) and _trips(a, b) <= trips)
    ghosts = list(_folding(before, after))
    return Motion(still + moving, ghosts) if moving or ghosts else None


def between(after: Sheet, motion: Motion, share: float) -> Sheet:
    """The sheet that share of the way there. Marks that are new wait for the end."""
    starts = {end: start for start, end in motion.pairs}

    def moved(start: Placed, end: Placed) -> Placed:
        return replace(end, xy=_xy(start) + share * (_xy(end) - _xy(start)))

    inside, words = (
        [moved(starts[mark], mark) for mark in marks if mark in starts]
        for marks in (after.inside, after.words)
    )
    return replace(after, inside=[*(moved(*pair) for pair in motion.ghosts), *inside], words=words)


def _xy(mark: Placed) -> Matrix:
    return np.asarray(mark.xy)


def _kind(mark: Placed) -> tuple[object, ...]:
    """Only marks of one kind can be the same mark."""
    words = tuple(mark.texts) if isinstance(mark, Text) and not mark.key else ()
    look = (mark.style, _is_star(mark)) if isinstance(mark, Points) else ()
    return type(mark), len(_xy(mark)), getattr(mark, "key", ""), words, look


def _is_star(points: Points) -> bool:
    return np.asarray(points.shape).item(0) == len(theme.SHAPES) - 1


def _stays(a: Placed, b: Placed) -> bool:
    return a is b or (not isinstance(a, Raster) and _xy(a).tobytes() == _xy(b).tobytes())


def _has_identity(mark: Placed, sheet: Sheet) -> bool:
    """Rings, and some of the objects picked out, stand for other things at each step."""
    if isinstance(mark, Raster):
        return False
    if mark.key or isinstance(mark, Text):
        return True
    if np.asarray(mark.colour).item(0) == in_palette(HIGHLIGHT):
        return False
    if isinstance(mark, Points):
        everyone = sheet.objects is None or len(_xy(mark)) == np.shape(sheet.objects.xy)[0]
        return everyone or _is_star(mark) or mark.style == "outlined"
    return isinstance(mark, Boxes)


def _trips(before: Placed, after: Placed) -> set[bytes]:
    """The start and end of each corner that moves. Lines whose ends go with points follow them."""
    starts, ends = _xy(before).reshape(-1, 2), _xy(after).reshape(-1, 2)
    moved = np.concatenate([starts, ends], axis=1)[(starts != ends).any(axis=1)]
    return set(np.rint(moved * 16).astype(np.int32, "C").view("V16").ravel().tolist())


def _folding(before: Sheet, after: Sheet) -> Iterator[Pair]:
    """The old matrix's cells and numbers, on their way to the rows that now hold their objects."""
    old, new = before.matrix, after.matrix
    if old is None or new is None:
        return
    height, width = np.shape(old.values)
    old_rows, new_rows = np.asarray(old.rows), np.asarray(new.rows)
    rearranged = len(old_rows) == len(new_rows) and np.any(old_rows != new_rows)
    if max(height, width) > MOST_FOLDING_ROWS or not rearranged:
        return
    goal = np.full(height, -1)
    goal[old_rows[old_rows >= 0]] = new_rows[old_rows >= 0]
    values = np.asarray(old.values, dtype=float)
    cells = np.argwhere(~np.isnan(values))
    goals = np.c_[goal[cells[:, 0]], goal[cells[:, 1]] if height == width else cells[:, 1]]
    stays = (goals >= 0).all(axis=1)
    if not stays.any():
        return
    shown, start = as_shares(old)[~np.isnan(values)][stays], cell_corners(cells[stays])
    boxes = Boxes(before.area.pixels(start), (shown < 0).astype(int), old.strength * np.abs(shown))
    yield boxes, replace(boxes, xy=after.area.pixels(cell_corners(goals[stays])))
    for text in before.words:
        if isinstance(text, Text) and len(text.texts) == len(cells):
            texts = np.array(text.texts)[stays].tolist()
            colour = np.broadcast_to(text.colour, len(cells))[stays]
            numbers = replace(text, xy=_xy(text)[stays], texts=texts, colour=colour)
            yield numbers, replace(numbers, xy=after.area.pixels(goals[stays, ::-1]))
