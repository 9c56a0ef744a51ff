"""The pictures of the lesson on a real analysis: noise, valleys, gaps and resampling."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...analysis.chains import growing
from ...analysis.valleys import borders
from ...core.arrays import Data, Labels, Matrix
from ...core.inputs import as_points
from ...kmeans import KMeans
from ...metrics.resampling import ABSENT, Stability, best_overlaps
from ...numerics.components import linked
from ...numerics.noise import gaussian_noise
from ..figure import Figure, stepped
from ..marks import GREY, HIGHLIGHT, INK, Curve, Mark, Points, Segments, Text
from ..panels import counted, matrix_panel
from ..player.player import Player, explore
from ..scene import Axis, Panel, Scene
from ..stage import Stage
from ..stories.analysis import bins, valley_panel
from ..stories.partitions import coloured_like


@stepped
def line_up(X: Data, model: Any, place: int = 4) -> Iterator[Scene]:
    """The data hidden among five samples of noise; then all six are clustered; then the answer."""
    points, rng = as_points(X), np.random.default_rng(0)
    tables = [points if i == place else gaussian_noise(points, rng) for i in range(6)]
    stage = Stage.of(points).including(np.vstack(tables))
    sides = [(stage.project(table)[:, 0] > 0).astype(int) for table in tables]
    found = list(map(coloured_like, sides, map(model.fit_predict, tables)))

    def scene(caption: str, clustered: bool, told: bool = False) -> Scene:
        panels = []
        for i, (table, labels) in enumerate(zip(tables, found, strict=True)):
            title = ("the data" if i == place else "noise") if told else str(i + 1)
            dots = Points(stage.project(table), labels if clustered else GREY, 3.5)
            panels.append(Panel([dots], stage.x, stage.y, title, equal=True).bare())
        return Scene(panels, caption, key=not clustered, columns=3)

    yield scene("One of these is the data. The other five are drawn from one Gaussian.", False)
    yield scene("The method cuts all six just as neatly. Have you made your choice?", True)
    yield scene(f"The data is number {place + 1}. The other five hold no clusters.", True, True)


def against_noise(score: float, of_noise: ArrayLike, title: str, label: str) -> Figure:
    """A histogram of the scores of noise, and a line at the score of the data."""
    scores = np.asarray(of_noise)
    counts, edges = np.histogram(scores, 8)
    top = 1.1 * counts.max()
    marks: list[Mark] = [
        bins(edges, 0 * counts, counts, GREY),
        Segments([[(score, 0), (score, top)]], HIGHLIGHT, 3),
        Text([(score, top)], ["the data"], HIGHLIGHT, 17, offset=(0, 12), bold=True),
    ]
    y = Axis(0, 1.15 * top, "samples of noise", whole=True)
    return Figure(Panel(marks, Axis.around([*scores, score], label, 0.15), y, title))


def drifting_apart(distances: Sequence[float]) -> Player:
    """Two round Gaussians at a distance that a slider sets, cut in two and tested for a valley."""
    cloud = np.random.default_rng(0).normal(size=(300, 2))
    sides = np.c_[np.repeat([-0.5, 0.5], 150), np.zeros(300)]
    stage = Stage.of(cloud + max(distances) * sides)

    def picture(distance: float) -> Figure:
        X = cloud + distance * sides
        labels = coloured_like((X[:, 0] < 0).astype(int), KMeans(2).fit_predict(X))
        (border,) = borders(X, labels)
        ruling = "a valley parts them" if border.valley > 0 else "there is no valley"
        unit = "standard deviation" if distance == 1 else "standard deviations"
        caption = f"The means are {distance:g} {unit} apart, and {ruling}."
        halves = Panel([Points(X, labels, 3.5)], stage.x, stage.y, "k-means, k = 2", equal=True)
        return Figure([halves, valley_panel(border)], caption)

    return explore(picture, distance=list(distances))


@stepped
def growing_radius(X: Matrix) -> Iterator[Scene]:
    """The links within ten radii, beside the number of groups at every radius."""
    stage, (links, groups, ages, _) = Stage.of(X), growing(X)
    logs, counts = np.log(links["weight"]), np.r_[groups, 1]
    curve = Curve(np.c_[np.r_[logs.repeat(2)[1:], logs[-1] + 0.3], counts.repeat(2)], INK, 2.5)
    x, y = Axis.around(logs, "log(radius)", 0.1), Axis(-0.3, counts.max() + 0.7, whole=True)
    for log in np.linspace(np.quantile(logs, 0.2), logs[-1] + 0.1, 10):
        made, count = links[logs <= log], counts[logs <= log][-1]
        chain = linked(made["i"], made["j"], len(X))
        rank = np.argsort(-np.bincount(chain), kind="stable").argsort()[chain]
        lines = Segments(stage.xy[np.c_[made["i"], made["j"]]], INK, 1.5)
        marks = [lines, *stage.objects(np.where(rank < count, rank, GREY))]
        now = Panel([curve, Points([(log, count)], HIGHLIGHT, 8)], x, y, "Groups")
        caption = f"Links of up to {np.exp(log):.2g} make {counted(count, 'group')}."
        yield stage.scene(marks, "", caption, now, key=count == groups[ages.argmax()])


def resampling(X: Data, result: Stability, shown: int = 5) -> Player:
    """The first samples one by one, while the consensus matrix fills; then all of them."""
    stage, labels, total = Stage.of(X), result.labels, len(result.samples)
    whole = stage.panel(stage.objects(labels), "All the objects")

    def scene(count: int) -> Scene:
        sample = result.samples[count - 1]
        drawn = sample != ABSENT
        marks: list[Mark] = [
            Points(stage.xy[~drawn], GREY, stage.size, style="hollow", key=f"out {count}"),
            Points(
                stage.xy[drawn], coloured_like(labels, sample)[drawn], stage.size, key=f"{count}"
            ),
            stage.name_tags,
        ]
        so_far = Stability(labels, result.samples[:count])
        matrix = _consensus_panel(so_far, f"Consensus after {count}", stage.names)
        out = stage.group(np.flatnonzero(~drawn)) if stage.names else f"{np.sum(~drawn)} objects"
        caption = (
            f"Without {out}. Jaccard: {_listed(stage, labels, best_overlaps(labels, sample))}."
        )
        if count == total:
            means = _listed(stage, labels, result.jaccard)
            caption = f"The mean Jaccard index of {total} samples: {means}."
        panels = [whole, stage.panel(marks, f"Sample {count}"), matrix]
        return Scene(panels, caption, key=count in (1, total))

    return Player(map(scene, [*range(1, min(shown, total - 1) + 1), total]))


def _listed(stage: Stage, labels: Labels, overlaps: Matrix) -> str:
    def name(j: int) -> str:
        return stage.group(np.flatnonzero(labels == j)) if stage.names else f"cluster {j}"

    return "; ".join(
        f"{name(j)} {'not drawn' if np.isnan(value) else f'{value:.2f}'}"
        for j, value in enumerate(overlaps)
    )


def consensus(result: Stability, title: str) -> Figure:
    """The consensus matrix, with the objects in the order of their clusters."""
    return Figure(_consensus_panel(result, title))


def _consensus_panel(result: Stability, title: str, names: Sequence[str] | None = None) -> Panel:
    drawn = (result.samples != ABSENT).astype(float)
    shares = np.where(drawn.T @ drawn > 0, result.consensus, np.nan)
    order = np.argsort(result.labels, kind="stable")
    named = None if names is None else [names[i] for i in order]
    return matrix_panel(shares[np.ix_(order, order)].round(2), named, title, largest=1, digits=2)
