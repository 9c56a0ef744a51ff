"""The story of PIC: holes in the graphs, borrowed rows, the views' angles, and their consensus."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ....core.arrays import Data, Graph, Labels
from ....laplacians import degrees
from ....multiview.missing_views import PIC, Consensus, Filling
from ...marks import GREY, HIGHLIGHT, Boxes, Points, Segments, Text
from ...panels import MOST_NUMBERS, matrix_panel
from ...scene import Panel, Scene, Shot
from ...story import Options, tell
from .endings import grouping
from .pieces import Gallery, embedding_panel, listed, row_of
from .preparation import opened

MOST_EXAMPLES = 3


@tell.register
def pic_story(model: PIC, X: Data, options: Options) -> Iterator[Shot]:
    opening, gallery, filling, weighing, result = opened(model, X, options)
    first, *prepared = opening.scenes()
    present = opening.everything.views.present
    sizes = f"The views have {listed(present.sum(axis=1))} objects."
    yield replace(
        first, caption=f"{first.caption} {'No view lacks any object.' if present.all() else sizes}"
    )
    yield from prepared
    lacking = [
        v for v in gallery.shown() if not (options.compact or gallery.views.present[v].all())
    ]
    for v in lacking[:MOST_EXAMPLES]:
        i = int(gallery.views.present[v].argmin())
        yield partial(lending_scene, gallery, filling, v, i, options.predict)
        yield partial(borrowing_scene, gallery, filling, v, i)
    with_holes = [v for v, S in enumerate(filling.own) if not degrees(S).all()]
    for v in with_holes[:MOST_EXAMPLES]:
        yield partial(filling_scene, gallery, filling, v, result.labels)
    yield replace(weights_scene(gallery, weighing), step=weighing)
    consensus = gallery.matrix(weighing.M, result.labels, "the consensus M")
    yield gallery.scene(
        [consensus, embedding_panel(gallery, result.F, GREY, "the embedding")],
        f"The {result.F.shape[1]} leading eigenvectors of M place the objects anew.",
        step=result,
    )
    yield from grouping(gallery, result.F, result.labels, [consensus], result)


def linked(gallery: Gallery, v: int, i: int, S: Graph) -> Panel:
    """View v with row i of S in red. If the view lacks i, it hovers beside its links."""
    stage, present = gallery.stages[v], gallery.views.present[v]
    title = gallery.title(v) if present[i] else f"{gallery.title(v)} lacks {gallery.name(i)}"
    panel, weights = stage.panel(stage.objects(), title), row_of(S, i)[present]
    if not weights.any():
        return panel
    ends, shares = stage.xy[weights > 0], weights[weights > 0]
    if present[i]:
        at = stage.xy[present[:i].sum()]
    else:
        at = np.average(ends, axis=0, weights=shares)
        at[1] += np.copysign(stage.y.stop - stage.y.start, stage.xy[:, 1].mean() - at[1]) / 4
    away = 1 if at[1] >= ends[:, 1].mean() else -1  # the name goes where the links do not
    tag = "" if present[i] and len(stage.name_tags.texts) else gallery.name(i)
    amounts = [f"{share:.2f}" for share in shares] if gallery.views.n <= MOST_NUMBERS else []
    level = np.abs(ends - at).argmax(axis=1)[: len(amounts), None] == 0
    beside = np.where(level, (0, -12), (19, 0))
    return panel.plus(
        Segments([(at, end) for end in ends], HIGHLIGHT, 1 + 4 * shares, dashed=not present[i]),
        Points([at], HIGHLIGHT, stage.size + 4, style="hollow"),
        Text((at + ends[: len(amounts)]) / 2, amounts, size=14, offset=beside, halo=True),
        Text([at], [tag], HIGHLIGHT, offset=(0, 22 * away), bold=True, halo=True),
    )


def lending_scene(gallery: Gallery, step: Filling, v: int, i: int, predict: bool) -> Scene:
    panels = [linked(gallery, u, i, step.own[u]) for u in gallery.shown()]
    caption = (
        f"{gallery.name(i)} is missing from {gallery.title(v)}, but has links elsewhere (red)."
    )
    rows = np.array([row_of(S, i) for S in step.own])
    asked = i, gallery.title(v), row_of(step.filled[v], i), rows[rows.any(axis=1)]
    question = gallery.strongest_link(*asked) if predict else None
    return Scene(panels, caption, question, step=step)


def borrowing_scene(gallery: Gallery, step: Filling, v: int, i: int) -> Scene:
    panels = [linked(gallery, u, i, step.filled[u]) for u in gallery.shown()]
    row = row_of(step.filled[v], i)
    caption = (
        f"{gallery.name(i)} borrows the mean of those rows (dashed); its strongest link is "
        f"{gallery.name(int(row.argmax()))}, at {row.max():.2f}. It gets links, not a position."
    )
    return Scene(panels, caption, key=True, step=step)


def filling_scene(gallery: Gallery, step: Filling, v: int, labels: Labels) -> Scene:
    """The graph before and after. In a large one, the borrowed rows are orange."""
    own, filled, n = step.own[v], step.filled[v], gallery.views.n
    empty = np.flatnonzero(degrees(own) == 0)
    headline = f"In {gallery.title(v)}, {len(empty):,} of the {n:,} rows must be borrowed"
    before = gallery.matrix(own, labels, f"{gallery.title(v)}, as built")
    if n <= MOST_NUMBERS:
        frames = Boxes([[(-0.47, i - 0.47), (n - 0.53, i + 0.47)] for i in empty], HIGHLIGHT, 0, 3)
        panels = [before.plus(frames), gallery.matrix(filled, labels, "filled in").plus(frames)]
        return gallery.scene(panels, f"{headline} (framed).", step=step)
    after = gallery.matrix(own - (filled - own), labels, "filled in")  # negative shows as orange
    return gallery.scene(
        [before, after], f"{headline} (orange).", gallery.sorting.strip(), step=step
    )


def weights_scene(gallery: Gallery, step: Consensus) -> Scene:
    apart = np.degrees(step.angles).round()
    angles = matrix_panel(apart, gallery.views.names, "largest angle, in degrees", largest=90)
    pairs = apart[np.triu_indices(len(apart), 1)]
    more = f"Those lie {listed(pairs)} degrees apart." if len(pairs) else ""
    headline = f"Weights of {listed(step.weights, 2)} disturb the views' eigenspaces least."
    return gallery.scene([angles, gallery.weights_panel(step.weights)], headline, more, key=True)
