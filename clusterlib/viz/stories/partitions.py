"""The marks in which partitions are drawn: centres, their spokes, cells and trails."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from scipy.spatial import Voronoi

from ...core.arrays import Indices, Labels, Mask, Matrix
from ..marks import GREY, HIGHLIGHT, INK, PAPER, STAR, Curve, Mark, Points, Segments, Text
from ..stage import Stage

MOST_CELLS, MOST_NUMBERED, MOST_SPOKES = 24, 10, 200
FAR_AWAY = [(-3, -3), (3, -3), (3, 3), (-3, 3)]  # centres that close the outer cells, out of sight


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
    middle, unit = (stage.x.middle, stage.y.middle), stage.x.length + stage.y.length
    diagram = Voronoi(np.vstack([(xy - middle) / unit, FAR_AWAY]))
    regions = (diagram.regions[region] for region in diagram.point_region[: len(xy)])
    outlines = [middle + unit * diagram.vertices[corners + corners[:1]] for corners in regions]
    tints = (Curve(outline, cluster, width=0, fill=0.1) for cluster, outline in enumerate(outlines))
    return [*tints, *(Curve(outline, GREY, width=1.2) for outline in outlines)]


def dotted_curve(xy: Matrix, of: int = 0) -> list[Mark]:
    """A curve in ink, with a dot on each value if it has few, or is part `of` so few."""
    thinned = np.vstack([xy[:: 1 + len(xy) // 400], xy[-1:]])
    return [Curve(thinned, INK, 2.5), Points(xy if max(of, len(xy)) <= 40 else [], INK, 3.5)]


def coloured_like(model: Labels, found: Labels) -> Labels:
    """The same clusters, renumbered to agree with `model` as far as they can. Noise stays noise."""
    k, both = max(model.max(), found.max()) + 1, (model >= 0) & (found >= 0)
    shared = np.bincount(found[both] * k + model[both], minlength=k * k).reshape(k, k)
    return np.where(found >= 0, linear_sum_assignment(shared, maximize=True)[1][found], found)
