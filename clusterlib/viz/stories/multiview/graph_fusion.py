"""The story of graph fusion: a graph in each view, their running mean, and its cut."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from ....core.arrays import Data, Graph, Labels
from ....laplacians import degrees
from ....multiview.graph_fusion import Fusion, GraphFusion
from ....multiview.view_graphs import weighted_mean
from ...marks import HIGHLIGHT, Segments
from ...scene import Panel, Scene, Shot
from ...story import Options, tell
from .endings import cut
from .pieces import Gallery, row_of
from .preparation import opened


@tell.register
def fusion_story(model: GraphFusion, X: Data, options: Options) -> Iterator[Shot]:
    opening, gallery, fusion, *steps, result = opened(model, X, options)
    quarrels = sum(degrees(abs(W - result.W)) for W in fusion.graphs)
    gallery = replace(gallery, followed=int(np.argmax(np.round(quarrels, 9))))
    yield from opening.scenes(gallery.followed)
    yield graphs_scene(gallery, fusion.graphs, options.predict)
    for count in range(1, len(fusion.graphs) + 1):
        yield partial(fusion_scene, gallery, fusion, count, result.labels)
    yield from cut(gallery, result, steps)


def graphs_scene(gallery: Gallery, graphs: list[Graph], predict: bool) -> Scene:
    i = gallery.followed
    links = np.array([row_of(W, i) for W in graphs])
    mean = np.average(links, axis=0, weights=gallery.views.say)
    panels = [with_links(gallery, v, graphs[v]) for v in gallery.shown()]
    more = (
        f"Red joins {gallery.name(i)} to {links.any(axis=0).sum()} objects in all. "
        f"The views have {links.all(axis=0).sum() or 'none'} of them in common."
    )
    question = gallery.strongest_link(i, "the mean graph", mean, links) if predict else None
    headline = "Each view joins every object to its nearest neighbours."
    return gallery.scene(panels, headline, more, question=question, key=True)


def with_links(gallery: Gallery, v: int, W: Graph) -> Panel:
    """A view's graph, with the followed object's edges picked out."""
    xy, i = gallery.stages[v].xy, gallery.followed
    ends = [(xy[i], xy[j]) for j in W[[i]].nonzero()[1]]
    return gallery.panel(v, graph=W).plus(Segments(ends, HIGHLIGHT, 2))


def fusion_scene(gallery: Gallery, step: Fusion, count: int, labels: Labels) -> Scene:
    """The mean of the first `count` graphs."""
    v, m = count - 1, len(step.graphs)
    mean = weighted_mean(step.graphs[:count], gallery.views.say[:count])
    panels = [
        gallery.panel(v, graph=step.graphs[v]),
        gallery.matrix(step.graphs[v], labels, "its graph"),
        gallery.matrix(mean, labels, "the mean of all" if count == m else "the mean so far"),
    ]
    panels = panels[::2] if gallery.beside_code else panels
    votes = csr_array(sum(1.0 * (W > 0) for W in step.graphs[:count]))
    size = f"{votes.nnz // 2:,} edges"
    if v == 0:
        headline, more = f"Start with {gallery.title(v)}: {size}.", gallery.sorting.strip()
    else:
        headline = f"With {gallery.title(v)}, the mean has {size}."
        shared, lone = ((votes.data == k).sum() // 2 for k in (count, 1))
        more = f"Those in every view ({shared:,}) stay strong; those in one ({lone:,}) fade."
    return gallery.scene(panels, headline, more, step=step, key=count == m)
