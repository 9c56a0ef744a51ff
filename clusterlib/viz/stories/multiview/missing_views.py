"""The story of PIC: holes in the graphs, borrowed rows, the views' angles, and their consensus."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ....core.arrays import Data, Graph, Labels
from ....laplacians import degrees
from ....multiview.missing_views import PIC, Consensus, Filling
from ...marks import GREY, HIGHLIGHT, Boxes, Points, Segments, Text
from ...panels import MOST_NUMBERS, matrix_panel
from ...scene import Panel, Question, Scene, Shot
from ...story import Options, default_controls, tell
from .endings import grouping, usual_controls
from .pieces import Gallery, embedding_panel, listed, row_of
from .preparation import Opening
from .questions import link_question

MOST_EXAMPLES = 3


@tell.register
def pic_story(model: PIC, X: Data, options: Options) -> Iterator[Shot]:
    preparation, filling, weighing, result = model.steps(X, detailed=True)
    opening = Opening.of(preparation, model.scale, X, options)
    gallery = opening.gallery
    assert isinstance(filling, Filling) and isinstance(weighing, Consensus)
    first, *prepared = opening.scenes()
    yield with_sizes(first, opening.everything)
    yield from prepared
    if not options.compact:
        for v, i in examples(gallery):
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
    for scene in grouping(gallery, result.F, result.labels, [consensus]):
        yield replace(scene, step=result)


@default_controls.register
def pic_controls(model: PIC, X: Data) -> Mapping[str, Sequence[Any]]:
    return usual_controls(model, X, n_neighbors=[None, 3, 5, 10, 30])


def with_sizes(scene: Scene, gallery: Gallery) -> Scene:
    sizes = gallery.views.present.sum(axis=1)
    if gallery.views.present.all():
        return replace(scene, caption=f"{scene.caption} No view lacks any object.")
    return replace(scene, caption=f"{scene.caption} The views have {listed(sizes)} objects.")


def examples(gallery: Gallery) -> list[tuple[int, int]]:
    """A view and an object that it lacks, for a few of the views."""
    absent = ~gallery.views.present
    views = [v for v in gallery.shown() if absent[v].any()]
    return [(v, int(absent[v].argmax())) for v in views[:MOST_EXAMPLES]]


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
    question = strongest_link(gallery, step, v, i) if predict else None
    return Scene(panels, caption, question, step=step)


def strongest_link(gallery: Gallery, step: Filling, v: int, i: int) -> Question:
    name, row = gallery.name(i), row_of(step.filled[v], i)
    ranked = np.argsort(-row, kind="stable")

    def why(j: int) -> str:
        return (
            f"Over the views that have {name}, its mean weight for {gallery.name(j)} is "
            f"{row[j]:.2f}. The largest is {row.max():.2f}."
        )

    return link_question(gallery, i, gallery.title(v), row, ranked[ranked != i], why)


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
