"""Lesson 1's figures of distance: two routes, unit balls, and the dissimilarity matrix."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from pandas import DataFrame

from ...core.arrays import Data, Matrix, Vector
from ...distances import pairwise_distances
from ..figure import Figure, stepped
from ..marks import FAINT, GREY, HIGHLIGHT, INK, Curve, Mark, Points, Segments, Text
from ..panels import curves_panel, matrix_panel, number
from ..player.player import Player, explore
from ..scene import Axis, Choice, Panel, Question, Scene
from ..stage import Stage
from ..stories.density import circle

EXPONENTS = {"manhattan": 1, "euclidean": 2, "chebyshev": np.inf}
COLOURS = {"euclidean": 0, "manhattan": 1, "chebyshev": 2}


def two_routes(X: DataFrame, start: str, end: str) -> Figure:
    """The straight line and the walk along the grid between two named points."""
    stage, a, b = Stage.of(X), X.loc[start].to_numpy(float), X.loc[end].to_numpy(float)
    corner, streets = np.array([b[0], a[1]]), _streets(stage.x, stage.y)
    middles, lengths = [(a + corner) / 2, (corner + b) / 2], list(map(number, np.abs(b - a)))
    legs = Text(middles, lengths, size=19, offset=[(0, -16), (14, 0)], bold=True)
    panels = []
    for metric, how in (("euclidean", "as the crow flies"), ("manhattan", "along the streets")):
        guide = Curve([a, corner, b], GREY, dashed=True)
        marks: list[Mark] = [streets, guide, Curve(_route(a, b, metric), COLOURS[metric], 5), legs]
        panels.append(stage.panel([*marks, *stage.objects()], f"{metric.title()}: {how}"))
    euclidean, manhattan = (_worked(a, b, metric) for metric in ("euclidean", "manhattan"))
    return Figure(panels, f"From {start} to {end}: straight, {euclidean}; by street, {manhattan}.")


def detour(X: DataFrame, start: str, by: str, end: str) -> Figure:
    """The triangle inequality on three named points."""
    stage, corners = Stage.of(X), X.loc[[start, by, end]].to_numpy(float)
    D = pairwise_distances(corners)
    routes = [Curve(corners, 1, 4, dashed=True), Curve(corners[::2], 0, 4)]
    caption = (
        f"From {start} to {end}: straight, {number(D[0, 2])}; by way of {by}, "
        f"{number(D[0, 1])} + {number(D[1, 2])} = {number(D[0, 1] + D[1, 2])}."
    )
    return Figure(stage.panel([*routes, *stage.objects()], "A detour is never shorter"), caption)


def _streets(x: Axis, y: Axis) -> Mark:
    upright = [[(at, y.start), (at, y.stop)] for at in np.arange(np.ceil(x.start), x.stop)]
    level = [[(x.start, at), (x.stop, at)] for at in np.arange(np.ceil(y.start), y.stop)]
    return Segments(upright + level, FAINT, 1)


def _route(a: Vector, b: Vector, metric: str) -> Matrix:
    return np.array([a, b] if metric == "euclidean" else [a, (b[0], a[1]), b])


def _worked(a: Vector, b: Vector, metric: str) -> str:
    """The sum as a student would write it down."""
    across, up = map(number, np.abs(b - a))
    working = f"√({across}² + {up}²)" if metric == "euclidean" else f"{across} + {up}"
    return f"{working} = {number(pairwise_distances([a], [b], metric)[0, 0])}"


def _ball(exponent: float, radius: float = 1) -> Matrix:
    directions = circle(160)
    return radius * directions / np.linalg.norm(directions, exponent, axis=1, keepdims=True)


def _ball_panel(exponent: float, colour: int, title: str) -> Panel:
    axis = Axis(-1.35, 1.35, ticks=[(-1, "−1"), (0, "0"), (1, "1")])
    ball = [Curve(_ball(exponent), colour, fill=0.15), Curve(_ball(exponent), colour, 3.5)]
    marks: list[Mark] = [_streets(axis, axis), *ball, Points([(0, 0)], INK)]
    return Panel(marks, axis, axis, title, equal=True)


def unit_balls() -> Figure:
    """The points within distance 1 of the origin, under three metrics."""
    return Figure(
        [_ball_panel(q, COLOURS[metric], metric.title()) for metric, q in EXPONENTS.items()],
        "Each outline is at distance exactly 1 from the dot: a diamond, a circle and a square.",
    )


@stepped
def minkowski_balls() -> Iterator[Scene]:
    """The unit ball swells from diamond to square as the exponent grows."""
    names = {1: " (Manhattan)", 2: " (Euclidean)", np.inf: " (Chebyshev)"}
    exponents = np.array([1, 1.25, 1.5, 2, 3, 5, 10, np.inf])
    corner, texts = 2 ** (1 / exponents), [f"{q:g}".replace("inf", "∞") for q in exponents]
    diagonal = Segments([[(0, 0), (1, 1)]], HIGHLIGHT, 2), Points([(1, 1)], HIGHLIGHT, 6)
    for step, q in enumerate(exponents):
        title = f"q = {texts[step]}{names.get(q, '')}"
        curve = curves_panel(texts, corner, "Distance to (1, 1)", "q", highlight=step)
        caption = f"With {title}, the corner (1, 1) is {corner[step]:.2f} from the origin."
        yield Scene([_ball_panel(q, 3, title).plus(*diagonal), curve], caption, key=q in (1, 2, 5))


@stepped
def nearest_quiz() -> Iterator[Scene]:
    """Which place is nearest to home? The student answers for two metrics."""
    names, home = ["café", "library", "pool"], np.zeros(2)
    xy = np.array([(3, 3), (-5, 0), (2, -4)], dtype=float)
    x, y = Axis(-8.5, 8.5, whole=True), Axis(-5.5, 5.5, whole=True)
    offsets = [(22, 16), (-34, 14), (24, -14), (0, 18)]  # away from the circle and the diamond
    tags = Text([*xy, home], [*names, "home"], size=17, offset=offsets, bold=True, halo=True)
    places: list[Mark] = [Points(xy, GREY, 7.5), Points([home], INK, 7.5), tags]
    choices = [Choice(n, [at]) for n, at in zip(names, xy, strict=True)]
    caption = "Home is at (0, 0), the café at (3, 3), the library at (−5, 0), the pool at (2, −4)."
    plan = Panel([_streets(x, y)], x, y, equal=True)
    balls: list[Mark] = []
    for metric in ("euclidean", "manhattan"):
        distances = pairwise_distances([home], xy, metric)[0]
        nearest = int(distances.argmin())
        lengths = (_worked(home, at, metric) for at in xy)
        sums = list(map("The {} is {} away".format, names, lengths))
        right = distances == distances.min()
        whys = map("{}; {} is nearer.".format, sums, np.where(right, "nothing", "another place"))
        prompt = f"Which is nearest to home by {metric.title()} distance?"
        question = Question.pick_one(prompt, zip(choices, right, whys, strict=True))
        yield Scene([plan.plus(*balls, *places)], caption, question, key=True)
        balls = [*balls, Curve(_ball(EXPONENTS[metric], distances[nearest]), COLOURS[metric], 3.5)]
        shape = "circle" if metric == "euclidean" else "diamond"
        caption = f"A growing {shape} touches the {names[nearest]} first. {sums[nearest]}."
    caption += " The places did not move, but the nearest one changed."
    yield Scene([plan.plus(*balls, *places)], caption, key=True)


def filling_the_matrix(X: Data) -> Player:
    """The dissimilarity matrix of a few named points in the plane, one pair at a time."""
    return explore(lambda metric: _matrix_scenes(X, metric), metric=["euclidean", "manhattan"])


def _matrix_scenes(X: Data, metric: str) -> Iterator[Scene]:
    stage, D = Stage.of(X), pairwise_distances(X, metric=metric)
    n, streets, known = len(D), _streets(stage.x, stage.y), np.eye(len(D), dtype=bool)

    def scene(caption: str, pair: tuple[int, ...] = (), key: bool = False) -> Scene:
        marks, cells, so_far = [streets], [], np.where(known, D, np.nan)
        if pair:
            cells, route = [pair, pair[::-1]], _route(stage.xy[pair[0]], stage.xy[pair[1]], metric)
            marks.append(Curve(route, HIGHLIGHT, 4))
        matrix = matrix_panel(so_far, stage.names, largest=D.max(), highlight=cells)
        return stage.scene([*marks, *stage.objects()], "", caption, matrix, key=key)

    yield scene("Every object is at distance 0 from itself: that fills the diagonal.")
    for i, j in combinations(range(n), 2):
        known[i, j] = known[j, i] = True
        a, b = stage.name(i), stage.name(j)
        worked = _worked(stage.xy[i], stage.xy[j], metric)
        yield scene(f"d({a}, {b}) = {worked}, and d({b}, {a}) is the same.", (i, j), key=j == i + 2)
    i, j = divmod(int(np.where(np.eye(n), np.inf, D).argmin()), n)
    caption = (
        f"{n * (n - 1) // 2} distances fill the matrix. The smallest, {number(D[i, j])}, makes "
        f"{stage.name(i)} and {stage.name(j)} the most similar pair."
    )
    yield scene(caption, (i, j), key=True)
