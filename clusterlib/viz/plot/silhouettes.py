"""The silhouette plot: how well each object sits in its cluster."""

import numpy as np

from ...core.arrays import Data, Vector
from ...distances import Metric
from ...metrics.quality import silhouette_samples
from ..figure import Figure, takes_ax
from ..marks import GREY, HIGHLIGHT, Boxes, Curve, Mark, Segments, Text
from ..panels import columns, height_for, number
from ..scene import Axis, Objects, Panel
from ..stage import Names, are_names, names_of
from .groups import groups_of

MOST_BARS = 60  # beyond this, each cluster is one filled outline


@takes_ax
def silhouette(
    X: Data,
    labels: Data,
    title: str = "",
    caption: str = "",
    *,
    metric: Metric = "euclidean",
    p: float = 2,
    names: Names = None,
) -> Figure:
    """A bar for each object, by cluster and longest first, with a line at the mean."""
    widths = silhouette_samples(X, labels, metric, p)
    n, mean = len(widths), widths.mean()
    groups, named = groups_of(labels, X, n), names_of(names, X, n)
    clusters = np.unique(groups.colours, return_inverse=True)[1]
    order = np.lexsort([-widths, clusters])
    rows = np.empty(n)
    rows[order] = np.arange(n) + clusters[order] * max(0.5, n / 40)
    marks: list[Mark] = []
    ticks = []
    for colour, name in groups.names.items():
        members = order[groups.colours[order] == colour]
        marks.append(_bars(widths[members], rows[members], colour, n <= MOST_BARS))
        ticks.append((rows[members].mean(), name))
    top, bottom = -0.5 - 0.12 * rows.max(), 0.5 + 1.02 * rows.max()
    marks += [
        Segments([[(0, top), (0, bottom)]], GREY, 1),
        Segments([[(mean, top), (mean, bottom)]], HIGHLIGHT, 2, dashed=True),
        Text([(mean, top)], [f"mean {number(mean, 2)}"], HIGHLIGHT, 16, "right", (-6, -13), True),
    ]
    wanted = len(named) if names is not None or n <= 20 or are_names(named) else 0
    written = 0 < wanted <= MOST_BARS
    y = Axis(bottom, top, "cluster", ticks)
    if written:
        y = Axis(bottom, top, ticks=list(zip(rows, named, strict=True)))
    x = Axis(min(widths.min() - 0.05, -0.1), 1, "silhouette")
    summary = f"Mean silhouette {number(mean, 2)}; {np.sum(widths < 0):,} of {n:,} are below 0."
    objects = Objects(np.c_[widths, rows], named or None, {"silhouette": widths}, in_rows=True)
    height, unwritten = height_for(len(y.ticks or ()), 17), 0 if written else wanted
    panel = Panel(marks, x, y, title, objects=objects, height=height, unwritten=unwritten)
    return Figure(groups.explained(panel, legend=written), caption or summary)


def _bars(widths: Vector, rows: Vector, colour: int, apart: bool) -> Mark:
    if apart:
        return Boxes(columns(rows, widths, 0.8)[..., ::-1], colour)
    steps = np.c_[np.repeat(widths, 2), (rows[:, None] + (-0.5, 0.5)).ravel()]
    return Curve([(0, steps[0, 1]), *steps, (0, steps[-1, 1])], colour, width=0, fill=1)
