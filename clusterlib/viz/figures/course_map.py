"""A map of the course: each family's idea of a cluster, in one small picture."""

from collections.abc import Sequence

import numpy as np

from ... import datasets
from ...core.arrays import Matrix
from ...distances import pairwise_distances
from ..figure import Figure
from ..marks import FAINT, GREY, STAR, Boxes, Curve, Mark, Points, Segments
from ..scene import Panel, frame_around
from ..stories.density import circle


def families() -> Figure:
    """Sketches, coloured by the clusters from which their points were drawn."""
    sketches = [_nested(), _centres(), _graph(), _views(), _dense(), _bells()]
    return Figure(sketches, "Six ideas of what a cluster is, with the lessons that teach them.", 3)


def _sketch(title: str, marks: Sequence[Mark], extent: Matrix) -> Panel:
    """Every sketch gets a frame of the same shape."""
    return Panel(marks, *frame_around(extent, 1.6), title, equal=True)


def _nested() -> Panel:
    centres = np.array([(-3, 1.1), (-2.4, -1.1), (2.2, 1.1), (3.2, -1)])
    clumps = np.repeat(np.arange(4), 7)
    X = np.random.default_rng(1).normal(centres[clumps], 0.3)
    small = [Curve(centre + 0.95 * circle(), i // 2, 1.5) for i, centre in enumerate(centres)]
    large = [centres[i : i + 2].mean(axis=0) + 2.4 * circle() for i in (0, 2)]
    shaded = [Curve(outline, i, fill=0.12) for i, outline in enumerate(large)]
    marks: list[Mark] = [*shaded, *small, Points(X, clumps // 2, 4.5)]
    return _sketch("Groups within groups (2, 3)", marks, np.vstack(large))


def _centres() -> Panel:
    X, y = datasets.blobs(45, spread=1)
    X = X[:, ::-1]  # wider than high, like the frame
    centres = np.array([X[y == cluster].mean(axis=0) for cluster in range(3)])
    spokes = Segments(np.stack([X, centres[y]], axis=1), y, 1, 0.6)
    stars = Points(centres, range(3), 11, STAR, style="outlined")
    return _sketch("Near one centre (4)", [spokes, Points(X, y, 4.5), stars], X)


def _graph() -> Panel:
    X, y = datasets.moons(60, spread=0.07)
    neighbours = pairwise_distances(X).argsort(axis=1)[:, 1:5]
    edges = np.stack([X.repeat(4, axis=0), X[neighbours.ravel()]], axis=1)
    return _sketch("Linked in a graph (5)", [Segments(edges, GREY, 1.2), Points(X, y, 4.5)], X)


def _views() -> Panel:
    """Each view confuses two of the three clusters, but not the same two."""
    rng, y = np.random.default_rng(2), np.repeat(np.arange(3), 12)
    left = rng.normal(np.array([(-3, 1.4), (-3, 1.4), (-3, -1.4)])[y], 0.45)
    right = rng.normal(np.array([(3, 1.4), (3, -1.4), (3, -1.4)])[y], 0.45)
    frames = np.array([[(-4.9, -2.9), (-1.1, 2.9)], [(1.1, -2.9), (4.9, 2.9)]])
    links = Segments(np.stack([left, right], axis=1)[::3], FAINT, 1.2)
    marks = links, Boxes(frames, GREY, 0, 1.5), Points(left, y, 4.5), Points(right, y, 4.5)
    return _sketch("Together in several views (6–8)", marks, frames.reshape(-1, 2))


def _dense() -> Panel:
    X, y = datasets.moons(160, spread=0.05)
    strays = np.random.default_rng(0).uniform((-1.2, -0.7), (2.2, 1.2), (45, 2))
    strays = strays[pairwise_distances(strays, X).min(axis=1) > 0.2]
    marks: list[Mark] = [Points(strays, GREY, 4, style="hollow"), Points(X, y, 3.5)]
    return _sketch("A dense region (9)", marks, np.vstack([X, strays]))


def _bells() -> Panel:
    rng = np.random.default_rng(0)
    means, shapes = [(-1.6, 0), (2.2, 0.2)], [[(1.2, 0.7), (-0.2, 0.4)], [(0.6, 0), (0, 0.9)]]
    marks: list[Mark] = []
    outlines = []
    for colour, (mean, shape) in enumerate(zip(means, shapes, strict=True)):
        outlines += [mean + radius * circle() @ shape for radius in (1, 2.3)]
        marks += [Curve(outline, colour, fill=0.14) for outline in outlines[-2:]]
        marks.append(Points(mean + rng.normal(size=(35, 2)) @ shape, colour, 3.5))
    return _sketch("One bell curve (9)", marks, np.vstack(outlines))
