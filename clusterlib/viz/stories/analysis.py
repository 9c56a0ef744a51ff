"""The stories of the valley test, and of the rule that compares families of methods."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...analysis import Analysis, JoinedMixture
from ...analysis.candidates import Candidate
from ...analysis.preparing import Prepared
from ...analysis.rule import CONVINCING, ENOUGH, STABLE, Verdict, beats_noise
from ...analysis.valleys import FEWEST, Border, one_hill
from ...core.arrays import Data, Indices, Labels, Vector
from ...core.names import row_names
from ...distances import pairwise_distances
from ..marks import GREY, HIGHLIGHT, INK, Boxes, Curve, Mark, Points, Segments, Text
from ..panels import counted, curves_panel, number, table_panel
from ..scene import Axis, Panel, Scene
from ..stage import MOST_VALUES, Stage
from ..story import Options, default_controls, tell
from .density import either
from .partitions import coloured_like

MOST_DRAWN, MOST_MAPPED = 3000, 1000
FAMILIES = {
    "mixture": "Gaussians, joined where no valley parts them,",
    "chains": "Chains of neighbours, cut at their empty gaps,",
    "centres": "The centres of k-means",
    "medoids": "Medoids under Gower's distance",
}


@tell.register
def joining_story(model: JoinedMixture, X: Data, options: Options) -> Iterator[Scene]:
    first, *looks = model.steps(X)
    stage, pieces = Stage.of(X, options.names), first.labels
    k = pieces.max() + 1
    middles = np.array([stage.xy[pieces == j].mean(axis=0) for j in range(k)])
    numbers = Text(middles, [str(j) for j in range(k)], size=22, bold=True, halo=True)
    joined: list[tuple[int, int]] = []

    def scene(step: Any, labels: Labels, caption: str, border: Border | None = None) -> Scene:
        pair = border.clusters if border else range(k)
        colours = pd.Series(pieces).groupby(labels).transform("min")  # so a join recolours no other
        marks = stage.objects(colours.to_numpy(), np.where(np.isin(pieces, pair), 1, 0.2))
        marks.append(Segments(middles[np.reshape(joined, (-1, 2)).astype(int)], INK, 4))
        if border:
            marks.append(Segments([middles[list(pair)]], HIGHLIGHT, 2.5, dashed=True))
        panels = [stage.panel([*marks, numbers], counted(labels.max() + 1, "cluster"))]
        if border and not options.compact:
            panels.append(valley_panel(border))
        return Scene(panels, caption, labels=labels, step=step)

    start = f"The mixture cuts the objects into {counted(k, 'piece')}. Is each a hill of its own?"
    yield scene(first, pieces, start)
    before = first
    for step in looks:
        assert step.border
        a, b = step.border.clusters
        if options.predict:
            asked = scene(None, before.labels, f"Pieces {a} and {b} are neighbours.", step.border)
            bare = [valley_panel(step.border, judged=False)][: len(asked.panels) - 1]
            ways, is_apart = ["join them", "keep them apart"], step.border.valley > 0
            question = either("One hill or two?", ways, is_apart, _ruling(step.border))
            yield replace(asked, panels=[asked.panels[0], *bare], question=question)
        joined += [(a, b)] * (step.border.valley <= 0)
        shown = scene(step, step.labels, f"Pieces {a} and {b}. {_ruling(step.border)}", step.border)
        yield replace(shown, key=step.border.valley <= 0)
        before = step
    end = f"The valleys leave {counted(before.labels.max() + 1, 'cluster')}."
    yield replace(scene(None, before.labels, end), key=not joined)


@default_controls.register
def joining_controls(model: JoinedMixture, X: Data) -> dict[str, list[int]]:
    return {"n_components": [*range(1, min(8, len(X)) + 1)]}


def _ruling(border: Border) -> str:
    if border.valley > 0:
        return "Two hills with a dip between them fit better than one hill: they stay apart."
    if not border.two_hills:
        return f"Fewer than {FEWEST} objects make no hill, so the two are joined."
    return "No valley parts them, so they are joined."


def bins(edges: Vector, low: Indices, high: Indices, colour: int) -> Boxes:
    return Boxes(np.stack([np.c_[edges[:-1], low], np.c_[edges[1:], high]], axis=1), colour, 0.5)


def valley_panel(border: Border, judged: bool = True) -> Panel:
    """A histogram of two clusters on the line between them, with the best one hill and two."""
    x, (first, second) = border.positions, border.clusters
    edges = np.histogram_bin_edges(x, int(np.clip(1.5 * np.sqrt(len(x)), 6, 30)))
    lower, total = (np.histogram(part, edges)[0] for part in (x[border.in_first], x))
    marks: list[Mark] = [bins(edges, 0 * lower, lower, first), bins(edges, lower, total, second)]
    title, top = "On the line that parts them best", float(total.max())
    if judged and border.two_hills:
        places, area = np.linspace(x.min(), x.max(), 120), len(x) * (edges[1] - edges[0])
        one = area * np.exp(one_hill(x)(places))
        two = area * np.exp(border.two_hills.score_samples(places[:, None]))
        marks.append(Curve(np.c_[places, one], INK, 2.5, dashed=True, key="one"))
        marks.append(Curve(np.c_[places, two], HIGHLIGHT, 3, key="two"))
        title, top = f"Valley: {number(round(border.valley, 1))}", max(top, two.max())
    label = "dashed: one hill; solid: two" if len(marks) > 2 else ""
    across = replace(Axis.around(edges, label, 0.03), ticks=())
    return Panel(marks, across, Axis(0, 1.08 * top, "objects", whole=True), title)


@tell.register
def analysis_story(model: Analysis, X: Data, options: Options) -> Iterator[Scene]:
    if options.predict:
        raise ValueError("No step of an analysis can be foreseen, so leave out predict=True.")
    table, *steps, verdict = model.steps(X)
    assert isinstance(table, Prepared) and isinstance(verdict, Verdict)
    heard = [step for step in steps if isinstance(step, Candidate)]
    n, (shown, seen, is_map) = len(table.mixed), as_seen(table, verdict)
    names = options.names or row_names(X)
    stage = Stage.of(seen, names and np.array(names)[table.used][shown].tolist(), is_map)
    cells = table.columns.iloc[shown, :MOST_VALUES]
    stage = replace(stage, values={str(name): cells[name].to_numpy() for name in cells})

    def scene(step: Any, labels: Labels, title: str, caption: str, *more: Panel) -> Scene:
        picture = stage.panel([Points(stage.xy, labels[shown], stage.size)], title)
        panels = [picture, *more[-1:]] if options.code else [picture, *more]
        return Scene(
            panels[:1] if options.compact else panels, caption, None, labels[shown], step=step
        )

    ready = " ".join(table.choices[-3:]) or "The columns are used as they are."
    yield scene(table, np.full(n, GREY), f"{n:,} objects", ready, _scores(heard, 0))
    for count, candidate in enumerate(heard, start=1):
        labels = np.full(n, GREY)
        labels[candidate.rows] = coloured_like(verdict.labels[candidate.rows], candidate.labels)
        title = f"{candidate.family}: {counted(candidate.k, 'cluster')}"
        panels = _criterion(candidate), _scores(heard, count, candidate)
        yield scene(candidate, labels, title, _hearing(candidate), *panels)
    title = counted(len(verdict.stability), "cluster") if verdict.chosen else "No clusters"
    ranking = _scores(verdict.candidates, len(heard), verdict.chosen)
    yield replace(scene(verdict, verdict.labels, title, _decision(verdict), ranking), key=True)


def as_seen(table: Prepared, verdict: Verdict) -> tuple[slice, Any, bool]:
    """Some rows, as the chosen method saw them, and whether that is by Gower's distances."""
    is_map = not table.quantities.size or bool(verdict.chosen and verdict.chosen.form == "mixed")
    rows = slice(None, None, 1 + len(table.mixed) // (MOST_MAPPED if is_map else MOST_DRAWN))
    if is_map:
        return rows, pairwise_distances(table.mixed[rows], metric="gower"), True
    names = table.mixed.select_dtypes("number").columns
    return rows, pd.DataFrame(table.quantities[rows], columns=names), False


def _criterion(candidate: Candidate) -> Panel:
    ks, scores = list(candidate.scores), np.array(list(candidate.scores.values()))
    is_cost, best = candidate.criterion == "BIC", ks.index(candidate.best_k)
    title = f"The {'lowest' if is_cost else 'highest'} {candidate.criterion}"
    return curves_panel(ks, scores, title, "Gaussians" if is_cost else "k", highlight=best)


def _scores(candidates: Sequence[Candidate], count: int, lit: Candidate | None = None) -> Panel:
    """A row for each family, of which the first `count` have been heard."""
    rows = [["", "k", "evidence", "stability"]]
    for place, each in enumerate(candidates):
        stability = f"{each.mean_stability:.2f}" if beats_noise(each) else "–"
        found = [str(each.k), number(round(each.evidence, 1)), stability]
        rows.append([each.family, *(found if place < count else [""] * 3)])
    rows.append(["needs", "≥ 2", f"≥ {ENOUGH}", f"≥ {STABLE}"])
    rows.append(["one needs", "", f"≥ {CONVINCING}", ""])
    colours = [INK, *(HIGHLIGHT if each is lit else INK for each in candidates), INK, INK]
    panel = table_panel(rows, "The candidates", np.repeat(colours, 4))
    marks = [replace(m, size=16) if isinstance(m, Text) else m for m in panel.marks]
    return replace(panel, marks=marks)


def _hearing(candidate: Candidate) -> str:
    found = f"{FAMILIES[candidate.family]} give {counted(candidate.k, 'cluster')}."
    if candidate.k == 1:
        return found
    if not beats_noise(candidate):
        return f"{found} Noise gives clusters that are about as clear."
    back = "and come back" if candidate.mean_stability >= STABLE else "but often do not come back"
    beyond = number(round(candidate.evidence, 1))
    return f"{found} They beat noise by {beyond} standard deviations, {back} in resamples."


def _decision(verdict: Verdict) -> str:
    if (chosen := verdict.chosen) is None:
        return f"No family beats noise by {CONVINCING} standard deviations: there is one cluster."
    if chosen.mean_stability < STABLE:
        return f"No family is stable. The first that beats noise is taken: {chosen.family}."
    return f"In order of preference, the first that passes both tests is taken: {chosen.family}."
