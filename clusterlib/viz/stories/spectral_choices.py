"""A scene for each thing that spectral clustering settles for its user."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Data, Indices, Labels, Vector
from ...core.inputs import as_table
from ...core.names import column_name
from ...graph_choice import Chosen, column_steps
from ...graphs import components, symmetrised
from ...spectral import SpectralClustering
from ..marks import GREY, HIGHLIGHT, Mark, Points, Segments
from ..panels import bars_panel, counted, number
from ..scene import Axis, Panel, Scene
from ..stage import Stage
from .density import circle
from .graph_pictures import edges
from .partitions import rings

MOST_CIRCLES = 12


def choice_scene(
    step: Chosen, model: SpectralClustering, stage: Stage, graph: Mark, pieces: Labels
) -> Scene:
    def scene(title: str, marks: list[Mark], caption: str, *beside: Panel) -> Scene:
        panel = stage.panel([graph, *stage.objects(), *marks], title)
        return Scene([panel, *beside], caption, step=step)

    c = model.n_clusters
    match step.name:
        case "n_neighbors":
            bars = _clarities(
                {f"k = {k}": gap for k, gap in step.gaps.items()}, f"k = {step.value}"
            )
            return scene(f"{step.value} neighbours", [], _count(step.gaps, step.value, c), bars)
        case "epsilon":
            caption = "How far? To the least radius that gives every object its neighbours"
            middle = np.array([central(stage)])
            marks = circles(stage, middle, np.array([step.value]))
            return scene("The radius", marks, f"{caption}: ε = {number(step.value)}.")
        case "sigma":
            return scene(
                "Each object's own σ", _some_widths(stage, step.value), _widths(step.value)
            )
        case "strays":
            kept = "tied" if step.gaps["tied"] > step.gaps["loose"] else "loose"
            outcome = "tie them on firmly" if kept == "tied" else "leave them loose"
            caption = (
                f"Strays (ringed) hang on by faint edges, and could use up a cluster. To show "
                f"{counted(c, 'cluster')} most clearly, {outcome}."
            )
            title, bars = counted(len(step.value), "stray"), _clarities(step.gaps, kept)
            return scene(title, [rings(stage, step.value)], caption, bars)
        case "copies":
            is_repeat = step.value != np.arange(len(step.value))
            caption = (
                f"Copies (ringed): {counted(is_repeat.sum(), 'row')} repeating an earlier one. "
                "Identical rows count as one neighbour, and no cut may part them."
            )
            return scene("Copies", [rings(stage, np.unique(step.value[is_repeat]))], caption)
    counted_pieces = counted(pieces.max() + 1, "component")
    rule = "The smallest share a group"
    if model.graph != "precomputed":
        rule = "Small and close ones join their nearest"
    panels = [
        stage.panel([graph, *stage.objects(pieces)], counted_pieces),
        stage.panel([graph, *stage.objects(step.value)], f"Pooled into {c}"),
    ]
    caption = f"Any grouping of the {counted_pieces} cuts nothing, so eigenvectors cannot choose."
    return Scene(panels, f"{caption} {rule}, to leave {c}.", step=step)


def trial_scene(step: Chosen, k: int, stage: Stage, c: int) -> Scene:
    """One of the graphs that were tried, with the clarities so far."""
    pieces = components(S := step.graphs[k])
    panel = stage.panel([edges(stage.xy, symmetrised(S)), *stage.objects()], f"Try k = {k}")
    caption = f"With {k} neighbours the graph has {counted(pieces.max() + 1, 'component')}"
    if pieces.max() < c:
        caption += f". The gap after eigenvalue {c} has a clarity of {step.gaps[k]:.4f}."
    else:
        caption += f": too many for {counted(c, 'cluster')}, so it scores 0."
    so_far = {f"k = {each}": gap for each, gap in step.gaps.items() if each <= k}
    bars = _clarities(so_far, f"k = {k}")
    bars = replace(bars, y=replace(bars.y, start=len(step.gaps) - 0.4))  # room for the later ones
    return Scene([panel, bars], caption, step=step)


def layers_scene(step: Chosen, X: Data, c: int, size: float) -> Scene:
    """The column with the longest step against that with the shortest, before and after."""
    table, closed = as_table(X), bool(step.value.min() < 1)
    steps = column_steps(table)
    across, up = int(steps.argmin()), int(np.where(steps < np.inf, steps, 0).argmax())
    given, mean = table[:, [across, up]], table[:, [across, up]].mean(axis=0)
    x, y = (Axis.around(table[:, j], column_name(X, j), 0.1) for j in (across, up))
    panels = [Panel([Points(given, GREY, size)], x, y, "Apart")]
    if closed:
        shrunk = mean + (given - mean) * step.value[[across, up]]
        panels.append(Panel([Points(shrunk, HIGHLIGHT, size)], x, y, "Closed up"))
    outcome = "are far cheaper to cut than noise: close it up."
    outcome = outcome if closed else "are not much cheaper to cut than noise: leave it."
    caption = (
        "A column of few values slices the objects into layers. With its step shrunk to the "
        f"distance between neighbours, {counted(c, 'cluster')} {outcome}"
    )
    bars = bars_panel(step.gaps, f"Eigenvalue {c}", colour=[HIGHLIGHT, GREY], digits=2)
    return Scene([*panels, bars], caption, step=step)


def central(stage: Stage) -> int:
    """The object nearest to the middle of the picture."""
    return int(np.linalg.norm(stage.xy - stage.xy.mean(axis=0), axis=1).argmin())


def circles(stage: Stage, objects: Indices, radii: Vector) -> list[Mark]:
    """A circle round each of the objects, unless the picture distorts distances."""
    rims = stage.xy[objects, None] + radii[:, None, None] * circle()
    arcs = np.stack([rims[:, :-1], rims[:, 1:]], axis=2).reshape(-1, 2, 2)
    return [Segments(arcs, HIGHLIGHT, 1.5, key="circles")] * stage.exact


def _some_widths(stage: Stage, sigmas: Vector) -> list[Mark]:
    count = min(MOST_CIRCLES, 2 + len(sigmas) // 10)
    shown = np.unique(np.argsort(sigmas)[np.linspace(0, len(sigmas) - 1, count).astype(int)])
    centres = Points(stage.xy[shown], HIGHLIGHT, stage.size)
    return [*circles(stage, shown, sigmas[shown]), centres] * stage.exact


def _widths(sigmas: Vector) -> str:
    return (
        "How wide a Gaussian? Each object's σ reaches to its 7th neighbour, or its last: from "
        f"{number(sigmas.min(), 2)} in a crowd to {number(sigmas.max(), 2)} in the open."
    )


def _clarities(gaps: dict[str, float], kept: str) -> Panel:
    colours = [HIGHLIGHT if name == kept else GREY for name in gaps]
    return bars_panel(gaps, "Clarity", colour=colours, largest=1, digits=4)


def _count(gaps: dict[int, float], best: int, c: int) -> str:
    tried = f"How many neighbours? Of the {len(gaps)} values tried,"
    if not any(gaps.values()):
        return f"{tried} none shows a gap after eigenvalue {c}, so take the most: k = {best}."
    note = " On a tie, more neighbours win." * (list(gaps.values()).count(gaps[best]) > 1)
    return f"{tried} k = {best} gives the clearest gap after eigenvalue {c}.{note}"
