"""The data and pictures of the lesson on density, models and constraints."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ... import datasets
from ...core.arrays import Data, Labels, Matrix
from ...datasets.toys import Sample
from ...distances import pairwise_distances
from ...gaussians import Mixture, e_step
from ...metrics import adjusted_rand_score
from ..figure import Figure, stepped
from ..marks import HIGHLIGHT, INK, Cells, Curve, Mark, Points, Segments, Text
from ..panels import cells_panel
from ..player.animation import animate
from ..scene import Axis, Panel, Scene
from ..stage import Stage
from ..stories.density import ellipses, shared_objects
from ..stories.partitions import coloured_like, stars

Results = Mapping[str, Mapping[str, Labels]]  # by shape, then by method


def moons_with_strays() -> Sample:
    """Two moons among scattered objects that belong to neither, and have the label -1."""
    X, y = datasets.moons(200, spread=0.05)
    strays = np.random.default_rng(3).uniform((-1.4, -1), (2.4, 1.5), (45, 2))
    strays = strays[pairwise_distances(strays, X).min(axis=1) > 0.2]
    return np.vstack([X, strays]), np.r_[y, np.full(len(strays), -1)]


def two_densities() -> Sample:
    """Two tight clusters whose gap is narrower than the spacing within a third."""
    y = np.repeat([0, 1, 2], [50, 50, 50])
    centres, spreads = np.array([(4, 0.5), (4, -0.5), (0, 0)]), np.array([[0.13], [0.13], [1.1]])
    return np.random.default_rng(1).normal(centres[y], spreads[y]), y


def three_ellipses() -> Sample:
    """A sample from a mixture: two long clusters that touch, and a small round one."""
    y = np.repeat([0, 1, 2], [90, 60, 30])
    means = np.array([(-1, 1), (3.6, 0), (-0.3, -1.3)])
    roots = np.array([[(2.3, 0.8), (-0.1, 0.35)], [(0.7, -1.2), (0.4, 0.2)], [(0.5, 0), (0, 0.4)]])
    noise = np.random.default_rng(2).normal(size=(len(y), 2))
    return means[y] + np.einsum("ni,nij->nj", noise, roots[y]), y


def outcomes(
    models: Mapping[str, Any], X: Data, caption: str, columns: int | None = None
) -> Figure:
    """The last picture of each model's animation, under its name."""
    panels = []
    for name, model in models.items():
        last = animate(model, X, controls={})[-1].panels[0]
        panels.append(replace(last.without_ticks(), title=name))
    return Figure(panels, caption, columns)


def opening(model: Any, X: Data) -> Figure:
    """The first picture of a model's animation."""
    return Figure(animate(model, X, controls={})[0].panels[0], "")


def mixture_of_bells(X: Data, mixture: Mixture, asked: int) -> Figure:
    """For one column: the weighted Gaussians, their sum, and their heights at one object."""
    stage, reach = Stage.of(X), 4 * np.sqrt(mixture.covariances.max())
    x = np.linspace(mixture.means.min() - reach, mixture.means.max() + reach, 200)
    heights = np.exp(mixture.log_joint(x[:, None]))
    place = stage.xy[asked, 0]
    there = np.exp(mixture.log_joint(np.array([[place]])))[0]
    tops = np.c_[np.full(len(there), place), there]
    peaks = np.c_[x[heights.argmax(axis=0)], heights.max(axis=0)]
    marks: list[Mark] = [Curve(np.c_[x, h], j, 3, fill=0.15) for j, h in enumerate(heights.T)]
    marks += [
        Curve(np.c_[x, heights.sum(axis=1)], INK, 2, dashed=True),
        Text(peaks, [f"Gaussian {j}" for j in range(len(peaks))], size=17, offset=(0, 16)),
        Segments([[(place, 0), (place, there.max())]], HIGHLIGHT, 2),
        Points(tops, np.arange(len(there)), 7),
        Text(tops, [f"{h:.3f}" for h in there], size=17, align="right", offset=(-14, 0), halo=True),
        *stage.objects(),
    ]
    y = Axis(-0.06 * heights.max(), 1.2 * heights.max(), "density")
    return Figure(Panel(marks, Axis(x[0], x[-1], "x"), y, share=2))


@stepped
def narrowing(X: Matrix, centres: Matrix, sigmas: Sequence[float]) -> Iterator[Scene]:
    """The E step for equal, round Gaussians that get ever narrower. X has two columns."""
    stage, k = Stage.of(X), len(centres)
    along = np.linspace(-0.1, 1.1, 241)
    walk = centres[0] + along[:, None] * (centres[1] - centres[0])
    x, y = Axis(-0.1, 1.1, ticks=[(0, "centre 0"), (1, "centre 1")]), Axis(-0.05, 1.05)
    for sigma in sigmas:
        mixture = Mixture(np.full(k, 1 / k), centres, np.full((k, 2), sigma**2))
        shares, on_walk = e_step(X, mixture)[0], e_step(walk, mixture)[0]
        marks = [*ellipses(stage, mixture), *shared_objects(stage, shares)]
        marks += [Segments([centres[:2]], dashed=True), *stars(centres)]
        curves = [Curve(np.c_[along, on_walk[:, j]], j, 3, dashed=j == 1) for j in (0, 1)]
        beside = Panel(curves, x, y, "Memberships along the dashed line", share=0.8)
        unsure = np.sum(shares.max(axis=1) < 0.9)
        caption = f"With σ = {sigma:g}, {unsure} of {len(X)} objects are less than 90% sure."
        key = sigma in (sigmas[0], sigmas[-1])
        yield stage.scene(marks, f"σ = {sigma:g}", caption, beside, key=key)


def _score(y: Labels, found: Labels) -> float:
    """The adjusted Rand index, leaving out the objects that truly belong to no cluster."""
    return round(adjusted_rand_score(y[y >= 0], found[y >= 0]), 2) + 0.0


@stepped
def gallery(shapes: Mapping[str, Sample], results: Results) -> Iterator[Scene]:
    """A step for each shape, with a small picture for each method."""
    for shape, (X, y) in shapes.items():
        frame = Stage.of(X).panel([]).without_ticks()
        scores = {method: _score(y, found) for method, found in results[shape].items()}
        titled = {shape.upper(): y} | {
            f"{method} {scores[method]:.2f}" if y.any() else method: coloured_like(y, found)
            for method, found in results[shape].items()
        }
        panels = [replace(frame, marks=[Points(X, c, 3.5)], title=t) for t, c in titled.items()]
        winners = ", ".join(method for method, score in scores.items() if score >= 0.9)
        caption = f"The truth, then each method with its ARI. 0.9 or more: {winners or 'none'}."
        if not y.any():
            caption = "There are no clusters here. Told to find two, a method finds two."
        yield Scene(panels, caption, key=shape in ("unequal", "strays"), columns=6)


def scoreboard(shapes: Mapping[str, Sample], results: Results, caption: str) -> Figure:
    """Every method's adjusted Rand index on every shape that has clusters."""
    names = [shape for shape, (_, y) in shapes.items() if y.any()]
    methods = list(results[names[0]])
    scores = np.array([[_score(shapes[s][1], results[s][m]) for s in names] for m in methods])
    places = np.argwhere(np.isfinite(scores))[:, ::-1]
    numbers = Text(places, [f"{score:.2f}".replace("-", "−") for score in scores.flat], size=16)
    marks = Cells(scores.clip(min=0) ** 2, 1, 0.55), numbers
    panel = cells_panel(marks, scores.shape, "Adjusted Rand index", methods, names)
    return Figure(replace(panel, equal=False, share=1.4), caption)
