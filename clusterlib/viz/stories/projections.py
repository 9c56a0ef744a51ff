"""PCA finds its axes one by one, and a t-SNE map unfolds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Data, Matrix, Vector
from ...projections.pca import PCA, Centre, Component
from ...projections.tsne import TSNE, Map, closeness
from ..marks import GREY, HIGHLIGHT, INK, STAR, Mark, Points, Segments, Text
from ..panels import MOST_NUMBERS, bars_panel, curves_panel, matrix_panel, number
from ..scene import Axis, Choice, Panel, Question, Scene
from ..stage import Stage, flat
from ..story import Options, default_controls, tell

MOST_BARS = 8


def placed(stage: Stage, xy: Matrix, colours: ArrayLike, x: Axis, y: Axis, title: str) -> Panel:
    """The stage's objects in other places, to which they glide."""
    moved = replace(stage, xy=xy, x=x, y=y)
    return moved.panel(moved.objects(colours), title)


def line_through(stage: Stage, centre: Vector, direction: Vector) -> Matrix:
    """The two ends of a line, a little inside the picture."""
    room = np.array([[a.start, a.stop] for a in (stage.x, stage.y)]) - centre[:, None]
    reach = 0.92 * np.min(np.abs(room).min(axis=1) / np.abs(direction).clip(min=1e-9))
    return centre + np.outer([-reach, reach], direction)


def shadows(stage: Stage, direction: Vector) -> list[Mark]:
    """A line through the mean of flat data, and where each object falls on it."""
    mean = stage.xy.mean(axis=0)
    feet = mean + np.outer((stage.xy - mean) @ direction, direction)
    return [
        Segments([line_through(stage, mean, direction)], HIGHLIGHT, 2.5, key="axis"),
        Segments(np.stack([stage.xy, feet], axis=1), GREY, 1.2, dashed=True, key="drops"),
        *stage.objects(0),
        Points(feet, HIGHLIGHT, 0.6 * stage.size, key="shadows"),
    ]


@tell.register
def tell_pca(model: PCA, X: Data, options: Options) -> Iterator[Scene]:
    steps = list(model.steps(X))
    (centre,) = (step for step in steps if isinstance(step, Centre))
    components = [step for step in steps if isinstance(step, Component)]
    stage, is_flat = Stage.of(X, options.names), len(centre.mean) == 2
    shares = np.array([step.variance for step in components]) / (centre.total or np.inf)

    def scene(panel: Panel, found: int, caption: str, **more: Any) -> Scene:
        beside = [] if options.compact else [_shares_panel(shares, found)]
        return Scene([panel, *beside], caption, **more)

    star = Points([stage.project(centre.mean)], INK, 11, STAR, style="outlined")
    data = stage.panel([*stage.objects(0), star], "Objects")
    caption = (
        f"Every axis will pass through the mean, the star. The columns' variances add up to "
        f"{number(centre.total)}."
    )
    yield scene(data, 0, caption, step=centre)
    if options.predict and is_flat and shares[0] > 0.505:
        lines, question = _which_line(stage, components[0].axis)
        yield scene(data.plus(*lines), 0, "Four lines through the mean.", question=question)
    for j, step in enumerate(components):
        which = "Of all directions" if j == 0 else "At right angles to the earlier axes"
        caption = (
            f"{which}, axis {j + 1} has the most variance: {number(round(step.variance, 12))}, "
            f"or {shares[j]:.0%} of the total."
        )
        if is_flat:
            panel = stage.panel([*shadows(stage, step.axis), star], "Objects and their shadows")
        else:
            panel = _scores_panel(stage, components, j)
        yield scene(panel, j + 1, caption, step=step, key=j == 0)
    caption = f"The scores are the new coordinates. They keep {shares.sum():.0%} of the variance."
    yield scene(_scores_panel(stage, components, min(1, len(shares) - 1)), len(shares), caption)


def _scores_panel(stage: Stage, components: list[Component], j: int) -> Panel:
    across = components[0].scores
    xy = np.c_[across, components[j].scores * (j > 0)]
    reach = 1.15 * max(np.abs(step.scores).max() for step in components) or 1
    y = Axis(-reach, reach, f"axis {j + 1}") if j else Axis(-reach, reach, ticks=())
    return placed(stage, xy, 0, Axis(-reach, reach, "axis 1"), y, "Scores")


def _shares_panel(shares: Vector, found: int) -> Panel:
    if len(shares) > MOST_BARS:
        counts, kept = np.arange(len(shares) + 1), np.r_[0, 100 * shares.cumsum()]
        return curves_panel(counts, kept, "Variance kept", "axes", "%", upto=found + 1)
    known = np.round(100 * shares * (np.arange(len(shares)) < found), 1)
    bars = {f"axis {j + 1}": share for j, share in enumerate(known)}
    bars["left over"] = round(100 * max(0, 1 - shares[:found].sum()), 1)
    panel = bars_panel(bars, "Variance (%)", colour=[0] * len(shares) + [GREY], largest=100)
    return replace(panel, share=0.7)


def _which_line(stage: Stage, axis: Vector) -> tuple[list[Mark], Question]:
    mean, best = stage.xy.mean(axis=0), round(np.degrees(np.arctan2(axis[1], axis[0])), 6) % 180
    angles = np.radians(best % 45 + 45 * np.arange(4))
    directions = np.c_[np.cos(angles), np.sin(angles)]
    lines = np.array([line_through(stage, mean, direction) for direction in directions])
    variances = (stage.xy @ directions.T).var(axis=0, ddof=1).round(12)
    choices = [Choice(f"line {i}", np.linspace(a, b, 12)) for i, (a, b) in enumerate(lines, 1)]
    whys = (f"Along line {i} the variance is {number(v)}." for i, v in enumerate(variances, 1))
    names = Text(lines[:, 1], list("1234"), HIGHLIGHT, 18, bold=True, halo=True)
    prompt = "On which line do the objects' shadows spread out most?"
    answers = zip(choices, np.arange(4) == best // 45, whys, strict=True)
    return [Segments(lines, GREY, dashed=True), names], Question.pick_one(prompt, answers)


@default_controls.register
def _perplexities(model: TSNE, X: Data) -> Mapping[str, Sequence[Any]]:
    n = np.shape(X)[0]
    return {"perplexity": [p for p in (2, 5, 10, 30, 50) if p < n - 1]} if n > 6 else {}


@tell.register
def tell_tsne(model: TSNE, X: Data, options: Options, colours: ArrayLike = 0) -> Iterator[Scene]:
    steps = _snapshots(list(model.steps(X)))
    stage = Stage.by_metric(X, model.metric, options.names)
    moves, costs = [step.moves for step in steps], [step.cost for step in steps]
    few = len(stage.xy) <= MOST_NUMBERS
    names = [stage.name(i) for i in range(len(stage.xy))]
    for index, step in enumerate(steps):
        moved = replace(stage, xy=flat(step.Y)).framed()
        marks = [*(_forces(step) if few else []), *moved.objects(colours)]
        panels = [moved.panel(marks, f"The map at move {step.moves:,}")]
        if few and not (options.code or options.compact):
            tables = {"P: in the data (%)": step.P, "Q: on the map (%)": step.Q}
            panels += [
                matrix_panel((100 * M).round(), names, title, largest=100 * step.P.max())
                for title, M in tables.items()
            ]
        elif not options.compact:
            cost = curves_panel(moves, costs, "Cost", "moves", upto=index + 1, from_zero=True)
            panels.append(replace(cost, share=0.7))
        if options.predict and few and index == 0:
            yield Scene(panels, _caption(step, False), _strongest_pull(step, names))
        yield Scene(panels, _caption(step, few), step=step, key=step is steps[-1])


def _snapshots(steps: list[Map]) -> list[Map]:
    """Each phase changes most at its beginning, so the gaps between snapshots grow."""
    late = next((s.moves for s in steps[1:] if s.exaggeration == 1), 1)
    wanted = {0}
    for first, stop, count in ((1, late, 9), (late, len(steps), 16)):
        if stop > first:
            wanted |= set(first - 1 + np.geomspace(1, stop - first, count).round().astype(int))
    return [steps[moves] for moves in sorted(wanted)]


def _forces(step: Map) -> list[Mark]:
    pairs = np.column_stack(np.triu_indices(len(step.Y), 1))
    pull = ((step.exaggeration * step.P - step.Q) * closeness(step.Y))[tuple(pairs.T)]
    ends, widths = flat(step.Y)[pairs], 1 + 4 * np.abs(pull) / (np.abs(pull).max() or 1)
    return [
        Segments(ends[pull > 0], HIGHLIGHT, widths[pull > 0], 0.7),
        Segments(ends[pull < 0], GREY, widths[pull < 0], 0.5, dashed=True),
    ] * (step.moves > 0)


def _caption(step: Map, with_forces: bool) -> str:
    if step.moves == 0:
        return "The map starts as a tiny speck, shown enlarged. On it, every pair is near."
    if step.exaggeration != 1:
        phase = f"Early on, neighbours pull {number(step.exaggeration)} times as hard."
    elif with_forces:
        phase = "Solid lines pull, since P > Q. Dashed lines push, since P < Q."
    else:
        phase = "Neighbours in the data pull together, and strangers push apart."
    width = np.ptp(step.Y, axis=0).max()
    size = f"{number(width)} wide" if width >= 0.001 else "still a speck"
    return f"{phase} The map is {size}, and the cost is {number(round(step.cost, 4))}."


def _strongest_pull(step: Map, names: list[str]) -> Question:
    P, choices = step.P[0, 1:], list(map(Choice, names, flat(step.Y)))[1:]
    whys = (f"Q is equal for all, so the largest P pulls hardest. Here P is {p:.1%}." for p in P)
    answers = zip(choices, np.isclose(P, P.max()), whys, strict=True)
    return Question.pick_one(f"Which object has the strongest bond with {names[0]}?", answers)
