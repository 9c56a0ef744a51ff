"""Agglomerative clustering: the tree grows merge by merge, then a line moves down to cut it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...core.arrays import Data
from ...hierarchical import AgglomerativeClustering
from ...linkages import GEOMETRIC, LINKAGES
from ..scene import Panel, Scene, Shot
from ..story import Options, default_controls, tell
from .merge_pictures import Pictures
from .merge_words import Words

SLOW_FROM = 15  # clusters; from here on, choosing a pair and updating the matrix are two scenes
MOST_CUTS = 5


@tell.register
def _(model: AgglomerativeClustering, X: Data, options: Options) -> Iterator[Shot]:
    scenes = Scenes(model, X, options)
    n, k = scenes.tree.n, scenes.tree.n_clusters
    failed = [made for made, note in enumerate(scenes.notes) if note.trouble]

    first = min([max(0, n - SLOW_FROM) if options.predict else 0, *failed])
    for made in range(first, n - 1):
        if made == first or (n - made < SLOW_FROM and not options.compact):
            yield partial(scenes.waiting, made, opening=made == first)
        yield partial(scenes.merging, made)
        if made in failed:
            yield replace(scenes.merging(made), caption=scenes.notes[made].trouble, key=True)
            return
    yield scenes.finished
    if not (options.compact or options.predict):
        yield from (partial(scenes.ending, count) for count in range(2, min(n, MOST_CUTS) + 1))
    yield partial(scenes.ending, k, model.distance_threshold, final=True)


@default_controls.register
def _(model: AgglomerativeClustering, X: Data) -> dict[str, list[Any]]:
    euclidean = model.metric == "euclidean"
    controls: dict[str, list[Any]] = {
        "linkage": [name for name in LINKAGES if euclidean or name not in GEOMETRIC]
    }
    if model.metric in (usual := ["euclidean", "manhattan", "chebyshev", "cosine"]):
        controls["metric"] = usual
    if model.distance_threshold is None:
        controls["n_clusters"] = list(range(1, min(np.shape(X)[0], 8) + 1))
    return controls


class Scenes(Pictures):
    def __init__(self, model: AgglomerativeClustering, X: Data, options: Options) -> None:
        super().__init__(model, X, options.names)
        self.words, self.options = Words(self), options

    def waiting(self, made: int, opening: bool) -> Scene:
        """The clusters and their matrix, before the closest pair is pointed out."""
        tree, clusters = self.tree, self.notes[made].clusters.tolist()
        count, new = tree.n - made, tree.n + made - 1
        if made == 0:
            caption = f"Each of the {count:,} objects starts as a cluster of its own."
        elif opening:
            caption = f"After {made:,} of the {tree.n - 1:,} merges, {count} clusters are left."
        else:
            caption = self.words.update(made, self.options.predict)
        row = [] if opening else [(new, other) for other in clusters if other != new]
        question = self.words.question(made) if self.options.predict and count > 2 else None
        panels = self._panels(made, row, about_to_merge=False)
        step = None if opening else self.notes[made - 1].merge
        return Scene(panels, caption, question, tree.labels(made), step=step)

    def merging(self, made: int) -> Scene:
        tree, note = self.tree, self.notes[made]
        panels = self._panels(made, [note.pair], about_to_merge=True)
        caption = self.words.brief(made) if self.options.compact else self.words.merge(made)
        key = made in (0, tree.n // 2, tree.n - 2)
        return Scene(panels, caption, labels=tree.labels(made + 1), key=key, step=note.merge)

    def finished(self) -> Scene:
        n = self.tree.n
        panels = [self.objects(n - 1), self.dendrogram(n - 1)]
        caption = "One cluster is left, and the tree is complete. Now cut it."
        return Scene(panels, caption, labels=np.zeros(n, dtype=np.intp))

    def ending(self, k: int, threshold: float | None = None, final: bool = False) -> Scene:
        tree, panels = self.tree, self.cut(k, threshold)
        caption = self.words.cut(k, threshold)
        if final and not self.options.compact:
            caption = f"The result. {caption}"
        return Scene(panels, caption, labels=tree.labels(tree.n - k), key=final)

    def _panels(self, made: int, cells: list[tuple[int, int]], about_to_merge: bool) -> list[Panel]:
        matrix = [] if self.options.compact else [self.matrix(made, cells)]
        objects = self.objects(made, about_to_merge)
        return [objects, *matrix, self.dendrogram(made, about_to_merge)]
