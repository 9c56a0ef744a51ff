"""The marks in which densities are drawn: discs, ellipses, bell curves and shared objects."""

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Mask, Matrix, Vector
from ...dbscan import Grain
from ...distances import Metric, distances_between
from ...gaussians import Mixture
from ..marks import HIGHLIGHT, INK, Curve, Mark, Points, Segments, Text
from ..panels import number
from ..render.theme import CLUSTER_SHAPES
from ..scene import Axis, Choice, Panel, Question
from ..stage import Stage
from .partitions import dotted_curve

WITH_A_BALL = ("euclidean", "sqeuclidean", "manhattan", "chebyshev", "minkowski")


def circle(corners: int = 40) -> Matrix:
    angles = np.linspace(0, 2 * np.pi, corners + 1)
    return np.c_[np.cos(angles), np.sin(angles)]


def ball(stage: Stage, radius: float, metric: Metric, p: float) -> Matrix | None:
    """The outline of what lies within the radius of the origin, if the picture can show it."""
    if not stage.exact or metric not in WITH_A_BALL:
        return None
    scale = radius / distances_between(circle(), np.zeros((1, 2)), metric, p)
    return circle() * (np.sqrt(scale) if metric == "sqeuclidean" else scale)


def about_copies(grain: Grain) -> str:
    if (copies := grain.copies) > 1:
        return f"The typical row occurs {copies:,} times, so every count is multiplied by that."
    return f"A pile of copies gets the rows' usual spacing, {number(grain.spacing)}, and not 0."


def radii_panel(radii: Vector, eps: float | None, min_samples: int) -> Panel:
    """The eps that each object needs to be core, in rising order, and the eps that it gets."""
    n = len(radii)
    x = Axis(0.5 - n / 50, n + 0.5 + n / 50, "objects, most crowded first", whole=True)
    marks = dotted_curve(np.c_[np.arange(1, n + 1), np.sort(radii)])
    if eps is not None:
        marks += [
            Segments([[(x.start, eps), (x.stop, eps)]], HIGHLIGHT, 2, dashed=True, key="eps"),
            Text([(x.start, eps)], [f"eps = {number(eps)}"], HIGHLIGHT, 16, "left", (8, 13), True),
        ]
    y = Axis(0, 1.15 * max(eps or 0, radii.max()))
    return Panel(marks, x, y, f"Radius that holds {min_samples}", share=0.6)


def shared_objects(stage: Stage, memberships: Matrix) -> list[Mark]:
    """Each object in its likeliest colour, around a heart with the area of its second share."""
    ranked, size = np.argsort(-memberships, axis=1, kind="stable"), 1.25 * stage.size
    marks: list[Mark] = [Points(stage.xy, ranked[:, 0], size)]
    if memberships.shape[1] > 1:
        shares = memberships[np.arange(len(ranked)), ranked[:, 1]]
        torn = shares > 0.02
        first, second = ranked[torn, :2].T
        sizes = size * np.sqrt(shares[torn]).round(2)
        marks.append(Points(stage.xy[torn], second, sizes, first % CLUSTER_SHAPES))
    return [*marks, stage.name_tags]


def solid_or_hollow(
    stage: Stage, labels: ArrayLike, solid: Mask, opacity: ArrayLike = 1
) -> list[Mark]:
    """The objects by cluster, with their names. `opacity` is that of the solid ones."""
    xy, labels = stage.xy, np.broadcast_to(labels, len(solid))
    hollow = Points(xy[~solid], labels[~solid], 0.9 * stage.size, style="hollow")
    return [hollow, Points(xy[solid], labels[solid], stage.size, opacity=opacity), stage.name_tags]


def ellipses(stage: Stage, mixture: Mixture) -> list[Mark]:
    """Each component at one and two standard deviations, as the picture's plane sees it."""
    marks: list[Mark] = []
    for colour, (mean, S) in enumerate(zip(mixture.means, mixture.covariances, strict=True)):
        root = np.diag(np.sqrt(S)) if S.ndim == 1 else np.linalg.cholesky(S)
        centre = stage.project(mean)
        _, widths, axes = np.linalg.svd(stage.project(mean + root.T) - centre, full_matrices=False)
        outline = circle() @ (axes.T * widths) @ axes  # no corner jumps when the axes swap
        marks += [
            Curve(centre + radius * outline, colour, 1.8, 0.1, key=f"ellipse {colour}, {radius}")
            for radius in (2, 1)
        ]
    return marks


def bells(stage: Stage, mixture: Mixture) -> list[Mark]:
    """For one column: each component's weighted density, scaled to fit above the objects."""
    means, widths = mixture.means, np.sqrt(mixture.covariances.reshape(-1, 1))
    peaks, scores = mixture.weights / widths.ravel(), np.linspace(-3.5, 3.5, 57)
    heights = 0.85 * stage.y.stop * np.outer(peaks / peaks.max(), np.exp(-(scores**2) / 2))
    marks: list[Mark] = []
    for colour, (x, y) in enumerate(zip(means + widths * scores, heights, strict=True)):
        tag = Text([(x.mean(), y.max())], [str(colour)], INK, 16, offset=(0, 12), bold=True)
        marks += [Curve(np.c_[x, y], colour, 2, 0.15, key=f"bell {colour}"), tag]
    return marks


def either(prompt: str, names: list[str], second_is_right: bool, why: str) -> Question:
    answers = ((Choice(name), i == second_is_right, why) for i, name in enumerate(names))
    return Question.pick_one(prompt, answers)
