"""One object rebuilt from the others: its row of Z, drawn as arrows laid end to end."""

from dataclasses import replace

import numpy as np

from ....core.arrays import Vector
from ...marks import FAINT, GREY, HIGHLIGHT, INK, Mark, Points, Segments, Text
from ...panels import bars_panel, number
from ...scene import Axis, Panel
from ...stage import Stage
from .pieces import ringed

MOST_BARS = 8


def ingredients(z: Vector) -> list[int]:
    """The objects in a recipe, the largest coefficient first."""
    return np.argsort(-abs(z).round(9), kind="stable").tolist()


def recipe_panels(
    stage: Stage,
    origin: Vector,
    z: Vector,
    i: int,
    count: int,
    title: str,
    largest: float | None = None,
) -> list[Panel]:
    """The first `count` terms of sum_j z_j x_j, on the way from the origin to object i."""
    order = ingredients(z)
    used, listed = order[:count], order[:MOST_BARS]
    terms = z[order, None] * (stage.xy[order] - origin)
    route = origin + np.cumsum([(0, 0), *terms], axis=0)
    path = route[np.arange(len(z) + 1).clip(max=count)]  # terms to come wait at the tip
    colours = np.where(np.isin(np.arange(len(z)), used) & (z.round(3) != 0), z < 0, GREY)
    few = len(z) <= MOST_BARS
    drawn = np.linalg.norm(terms[:count], axis=1) > 1e-3 * np.ptp(stage.xy)
    arrows = np.stack([path[:-1], path[1:]], axis=1)[:count][drawn]
    marks: list[Mark] = [
        Segments([(origin, stage.xy[j]) for j in used[:MOST_BARS]], FAINT, 1, dashed=True),
        Points(stage.xy, colours, stage.size, shape=0, opacity=1 if few else 0.5),
        stage.name_tags,
        ringed(stage, [i]),
        Segments(arrows, colours[used][drawn], 3, arrow=few),
        Points([origin], INK, 3, key="origin"),
        Text([origin], ["mean" if origin.any() else "origin"], offset=(0, -15), halo=True),
        Points(path[-1:], HIGHLIGHT, 4.5, key="mixture"),
    ]
    picture = stage.panel(marks, title)
    if few:  # the origin may lie outside the objects
        x, y = np.r_[stage.xy, route].T
        picture = replace(
            picture, x=Axis.around(x, stage.x.label, 0.14), y=Axis.around(y, stage.y.label, 0.14)
        )
    shares = {stage.name(j): round(z[j], 3) for j in listed}
    heading = f"{stage.name(i)}'s row of Z" + ": the largest" * (not few)
    bars = bars_panel(shares, heading, colour=colours[listed], largest=largest, digits=2)
    return [picture, replace(bars, share=0.6)]


def formula(stage: Stage, z: Vector, count: int) -> str:
    """Such as "0.21 C + 0.14 B − 0.07 A"."""
    used = [j for j in ingredients(z)[:count] if round(z[j], 3)]
    terms = " + ".join(f"{number(round(z[j], 3), 2)} {stage.name(j)}" for j in used[:MOST_BARS])
    rest = f" + {len(used) - MOST_BARS:,} more" * (len(used) > MOST_BARS)
    return terms.replace("+ −", "− ") + rest or "0"
