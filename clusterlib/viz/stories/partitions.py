"""The marks in which partitions are drawn: centres, their cells and trails, and the cost."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from ...core.arrays import Indices, Labels, Mask, Matrix
from ..marks import GREY, HIGHLIGHT, INK, PAPER, STAR, Curve, Mark, Points, Segments, Text
from ..panels import distinct_numbers, number
from ..scene import Axis, Panel
from ..stage import Stage

MOST_CELLS, MOST_NUMBERED, MOST_SPOKES = 24, 10, 200


def stars(xy: Matrix, numbered: bool = True) -> list[Mark]:
    """Centres at positions in the picture, with their cluster numbers if there are few."""
    numbers = np.arange(len(xy))
    shown = numbers[: len(xy) * (numbered and len(xy) <= MOST_NUMBERED)]
    tags = Text(xy[shown], list(map(str, shown)), offset=(-17, -15), size=17, bold=True, halo=True)
    rim = Points(xy, PAPER, 15, STAR)  # sets a star off from the objects of its own colour
    return [rim, Points(xy, numbers, 11, STAR, style="outlined"), tags]


def members(stage: Stage, labels: Labels) -> list[Mark]:
    """The objects by cluster. A crowd is paler, so that its star stands out."""
    return stage.objects(labels, opacity=1 if len(labels) <= 30 else 0.6)


def rings(stage: Stage, objects: Indices | Mask | list[int]) -> Mark:
    """Points out the objects that a step is about."""
    return Points(stage.xy[objects], HIGHLIGHT, 1.7 * stage.size + 2, style="hollow")


def spokes(stage: Stage, labels: Labels, xy: Matrix, most: int = MOST_SPOKES) -> list[Mark]:
    """A line from each object to its centre, unless there are too many to see."""
    if len(labels) > most:
        return []
    few = len(labels) <= 30
    return [Segments(np.stack([stage.xy, xy[labels]], axis=1), labels, 1 + few, 0.3 + 0.3 * few)]


def trails(history: ArrayLike) -> list[Mark]:
    """The paths of the centres, from their positions in the picture (time x cluster x 2)."""
    history = np.asarray(history)
    lines = np.stack([history[:-1], history[1:]], axis=2)
    return [Segments(lines, INK, 2), Points(history[:-1], INK, 3)]


def cells(stage: Stage, xy: Matrix) -> list[Mark]:
    """The region that is nearest to each centre. In a projection, borders would mislead."""
    if not stage.exact or not 1 < len(xy) <= MOST_CELLS:
        return []
    middle = np.array([stage.x.start + stage.x.stop, stage.y.start + stage.y.stop]) / 2
    reach = 1.5 * max(stage.x.stop - stage.x.start, stage.y.stop - stage.y.start)
    centres = ((xy - middle) / reach @ (1, 1j)).tolist()
    tints: list[Mark] = []
    borders: list[Mark] = []
    for cluster, centre in enumerate(centres):
        corners = [-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]
        for other in centres:
            corners = _nearer_part(corners, centre, other)
        outline = middle + reach * np.array(corners + corners[:1], complex).view(float).reshape(
            -1, 2
        )
        tints.append(Curve(outline, cluster, width=0, fill=0.1))
        borders.append(Curve(outline, GREY, width=1.2))
    return tints + borders


def _nearer_part(corners: list[complex], centre: complex, other: complex) -> list[complex]:
    """The part of a convex polygon that is no nearer to `other` than to `centre`."""
    beyond = [abs(corner - centre) ** 2 - abs(corner - other) ** 2 for corner in corners]
    kept = []
    for i, corner in enumerate(corners):
        if (beyond[i - 1] > 0) != (beyond[i] > 0):
            share = beyond[i] / (beyond[i] - beyond[i - 1])
            kept.append(corner + share * (corners[i - 1] - corner))
        if beyond[i] <= 0:
            kept.append(corner)
    return kept


def cost_panel(
    costs: ArrayLike, upto: int, title: str, x_label: str = "step", first: int = 0
) -> Panel:
    """The first `upto` costs as a falling curve, on axes that fit them all."""
    xy = np.column_stack([first + np.arange(np.size(costs)), costs])
    shown = xy[:upto]
    marks: list[Mark] = [
        Curve(np.vstack([shown[:: 1 + upto // 200], shown[-1:]]), INK, 2.5),
        Points(shown if len(xy) <= 40 else [], INK, 3.5),
        *_flagged(shown[-1:], on_left=upto > 0.7 * len(xy) > 1),
    ]
    x = replace(Axis.around([first, first + max(1, len(xy) - 1)], x_label), whole=True)
    return Panel(marks, x, _from_zero(xy[:, 1]), title, share=0.7)


def starts_panel(costs: Sequence[float], upto: int, marked: int) -> Panel:
    """The final costs of the first `upto` starts."""
    xy = np.column_stack([np.arange(1, len(costs) + 1), costs])
    stems = np.stack([xy * (1, 0), xy], axis=1)
    marks: list[Mark] = [Segments(stems[:upto], GREY, 2), Points(xy[:upto], INK, 3.5)]
    marks += _flagged(xy[[marked]], on_left=marked > 0.7 * len(xy))
    x = Axis(0.2, len(xy) + 0.8, "start", whole=True)
    return Panel(marks, x, _from_zero(xy[:, 1]), "Where each start ends", share=0.7)


def _flagged(xy: Matrix, on_left: bool) -> list[Mark]:
    value = Text(xy, [number(y, 4) for y in xy[:, 1]], HIGHLIGHT, 17, bold=True, halo=True)
    placed = replace(value, align="right" if on_left else "left", offset=(-4 if on_left else 7, 18))
    return [Points(xy, HIGHLIGHT, 6), placed]


def _from_zero(costs: ArrayLike) -> Axis:
    return Axis(0, 1.3 * float(np.max(costs)))


def coloured_like(model: Labels, found: Labels) -> Labels:
    """The same clusters, renumbered to agree with `model` as far as they can. Noise stays noise."""
    k, both = max(model.max(), found.max()) + 1, (model >= 0) & (found >= 0)
    shared = np.bincount(found[both] * k + model[both], minlength=k * k).reshape(k, k)
    return np.where(found >= 0, linear_sum_assignment(shared, maximize=True)[1][found], found)


def fall(before: float, after: float) -> str:
    """Such as "falls from 12 to 9.5"."""
    old, new = distinct_numbers(before, after, 4)
    return f"stays at {new}" if old == new else f"falls from {old} to {new}"
