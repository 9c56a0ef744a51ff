"""The opening figures of lesson 1: what the objects are, and what is unknown about them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from pandas import DataFrame

from ...core.arrays import Data
from ...core.inputs import as_table
from ...datasets import penguins
from ...kmeans import KMeans
from ..figure import Figure, stepped
from ..marks import GREY, HIGHLIGHT, Boxes, Points, Segments
from ..panels import bars_panel, columns, image_panel, number, table_panel
from ..scene import Axis, Panel, Scene
from ..stage import Stage

TOUR = (
    "Click the picture and press the right arrow key, or use the › button.",
    "The left arrow key, or ‹, takes you one step back.",
    "Drag the slider to go to any step. Home and End jump to the first and the last.",
    "The space bar, or the play button, plays and pauses.",
    "A caption like this one always gives the numbers behind the step. One more!",
)
BIRDS = [0, 152, 275, 14, 200]  # far enough apart to tell in the picture


@stepped
def player_tour() -> Iterator[Scene]:
    """Rows of the penguin table turn into points, while the captions explain the player."""
    xy = penguins()[0][["flipper_length_mm", "bill_length_mm"]].to_numpy()
    x, y = Axis.around(xy[:, 0], "flipper length (mm)"), Axis.around(xy[:, 1], "bill length (mm)")
    rows = [("bird", "flipper", "bill"), *((f"{i}", *map(number, xy[i])) for i in BIRDS), "⋮⋮⋮"]
    table = replace(table_panel(rows, "One row per object"), share=0.55)
    plane = Panel([], x, y, "One point per object")
    for place, (bird, hint) in enumerate(zip(BIRDS, TOUR, strict=True), start=1):
        flipper, bill = at = xy[bird]
        guides = Segments([[(flipper, y.start), at], [(x.start, bill), at]], HIGHLIGHT, dashed=True)
        marks = Points(xy[BIRDS[:place]], size=7), guides, Points([at], HIGHLIGHT, 8)
        box = Boxes([[(-0.48, place - 0.42), (2.48, place + 0.42)]], HIGHLIGHT, 0.1, 2.5)
        caption = f"Bird {bird} becomes the point ({flipper:g}, {bill:g}). {hint}"
        yield Scene([table.plus(box), plane.plus(*marks)], caption, key=place == 1)
    caption = f"All {len(xy)} birds. Similar birds lie close together. How many groups do you see?"
    yield Scene([table, plane.plus(Points(xy, size=3.5))], caption, key=True)


def how_many_clusters() -> Figure:
    """One set of points, grouped in three ways that all make sense."""
    triangle = np.array([(-1.3, -1.1), (1.3, -1.1), (0, 1.3)])
    centres = np.vstack([triangle, triangle + 5])
    fine = np.repeat(np.arange(6), 9)
    stage = Stage.of(np.random.default_rng(1).normal(centres[fine], 0.3)).framed()
    groupings = {"The data": 0 * fine + GREY, "Two clusters?": fine // 3, "Six clusters?": fine}
    return Figure(
        [stage.panel(stage.objects(labels), title) for title, labels in groupings.items()],
        "Two groups of three clumps each. Both answers are right, at different levels of detail.",
    )


def picture_as_vector(pixels: Data) -> Figure:
    """A grey picture, and its rows laid end to end."""
    values, (height, width) = np.ravel(pixels), np.shape(pixels)
    p = len(values)
    bars = Boxes(columns(np.arange(1, p + 1), values))
    x, y = Axis(0, p + 1, "pixel number"), Axis(0, 1.1 * values.max(), "ink")
    vector = Panel([bars], x, y, f"The same object as {p} numbers", share=2.2)
    caption = f"With its rows laid end to end, the picture is one point in {p} dimensions."
    return Figure([image_panel(pixels, f"{height} × {width} pixels"), vector], caption)


def say_of_columns(X: DataFrame, title: str) -> Figure:
    """Each column's percentage of the squared Euclidean distances between all pairs."""
    variances = as_table(X).var(axis=0)  # the mean squared difference is twice the variance
    shares = dict(zip(X.columns, (100 * variances / variances.sum()).round(3), strict=True))
    return Figure(bars_panel(shares, title, largest=105, digits=5))


def clusters_in(samples: dict[str, Data], k: int) -> Figure:
    """What k-means makes of each sample, and how much of the spread its clusters explain."""
    panels, shares = [], []
    for name, X in samples.items():
        model, stage = KMeans(k).fit(X), Stage.of(X).framed()
        shares.append(f"{1 - model.inertia_ / KMeans(1).fit(X).inertia_:.0%}")
        panels.append(stage.panel(stage.objects(model.labels_), f"{name}: {shares[-1]}"))
    return Figure(panels, f"Share of the spread that {k} clusters explain: {', '.join(shares)}.")
