"""The stories of the subspace methods: each view's Z, then a consensus or a shared space."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ....core.arrays import Data, Labels, Matrix
from ....multiview.endings import Latent
from ....multiview.subspaces import Representations, SelfRepresentation, SharedLatent
from ....spectral import Partition
from ...marks import GREY
from ...scene import Scene, Shot
from ...stage import Stage
from ...story import Options, tell
from ..graph_pictures import edges, spectrum_panel
from .endings import cut
from .pieces import Gallery, embedding_panel, listed, products
from .preparation import opened
from .recipes import formula, recipe_panels


@tell.register(SelfRepresentation)
@tell.register(SharedLatent)
def subspace_story(model: Any, X: Data, options: Options) -> Iterator[Shot]:
    opening, gallery, first, *steps, result = opened(model, X, options)
    shared = isinstance(model, SharedLatent)
    if not shared:  # a far object has the longest arrows
        lengths = np.linalg.norm(first.factors[0], axis=1)
        gallery = replace(gallery, followed=int(lengths.round(9).argmax()))
    yield from opening.scenes(gallery.followed)
    yield from () if shared else rebuilding(gallery, first)
    yield replace(representations(gallery, first.factors, result.labels), step=first)
    if shared:
        yield from shared_space(gallery, steps[0], result)
    else:
        yield from consensus(gallery, first.factors, steps[0], result)
    yield from cut(gallery, result, steps)


def rebuilding(gallery: Gallery, step: Representations) -> Iterator[Scene]:
    """Term by term in the first view, and all at once in the second."""
    i, n = gallery.followed, gallery.views.n
    counts = [count for count in (1, 2, 3, 20) if count < n] + [n]
    for v, count in [(0, count) for count in counts] + [(1, n)] * (len(gallery.shown()) > 1):
        stage, z = gallery.stages[v], step.factors[v] @ step.factors[v][i]
        panels = recipe_panels(stage, stage.xy.mean(axis=0), z, i, count, gallery.title(v))
        headline = f"Rebuild {gallery.name(i)} from {formula(stage, z, count)}."
        if v:
            more = "Each view has a recipe of its own."
        elif count == n:
            more = "The ridge keeps the coefficients small, so the mixture falls short."
        else:
            more = "Each arrow is an object, seen from the view's mean, times its coefficient."
        panels = panels[:1] if gallery.compact else panels
        yield gallery.scene(panels, headline, more, step=step, key=(v, count) == (0, n))


def representations(gallery: Gallery, factors: list[Matrix], labels: Labels) -> Scene:
    panels = [
        gallery.matrix(products(factors[v]), labels, f"Z of {gallery.title(v)}")
        for v in gallery.shown()
    ]
    more = f"In a row of Z, blue adds and orange subtracts.{gallery.sorting}"
    return gallery.scene(panels, "Each view writes every object as a mixture.", more, key=True)


def consensus(
    gallery: Gallery, factors: list[Matrix], step: object, result: Partition
) -> Iterator[Scene]:
    m, labels = len(factors), result.labels
    mean = gallery.matrix(products(np.hstack(factors) / np.sqrt(m)), labels, "the mean Z")
    more = "What the views agree on adds up, and the rest cancels."
    yield gallery.scene([mean], f"Average the {m} matrices.", more)
    panels = [mean, gallery.matrix(result.W, labels, "its strongest links")]
    headline = (
        f"Each object keeps its strongest links: a graph of {(result.W > 0).sum() // 2:,} edges."
    )
    more = "A link is measured against the two objects' own entries, on the diagonal."
    yield gallery.scene(panels, headline, more, step=step, key=True)
    graphs = gallery.panels(graph=result.W, most=3)
    yield gallery.scene(
        graphs, "It is one graph for all the views.", "Its edges may be long in any one.", step=step
    )


def shared_space(gallery: Gallery, step: Latent, result: Partition) -> Iterator[Scene]:
    r = len(step.eigenvalues)
    values = spectrum_panel(step.eigenvalues.round(9), r, title="eigenvalues of the summed Z")
    space = embedding_panel(gallery, step.Y, GREY, "the shared space")
    more = (
        f"Their eigenvalues are {listed(step.eigenvalues.round(9), 2)}. "
        "Each view contributes at most 1."
    )
    yield gallery.scene(
        [values, space], f"Keep the {r} most shared directions.", more, step=step, key=True
    )
    joined = replace(space, marks=[edges(Stage.of(step.Y).xy, result.W), *space.marks])
    panels = [gallery.matrix(result.W, result.labels, "its neighbour graph"), joined]
    yield gallery.scene(
        panels, f"Join neighbours in that space: {(result.W > 0).sum() // 2:,} edges.", step=step
    )
