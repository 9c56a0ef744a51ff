"""The dendrogram of a fitted tree: upright or sideways, whole or only its top."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Data, Indices, Matrix
from ...core.parameters import check_count, check_n_clusters
from ...core.precomputed import as_tree
from ...trees import children, count_at_height
from ..dendrogram import MOST_MARKERS, Dendrogram
from ..figure import Figure, takes_ax
from ..marks import INK, Boxes, Mark, Points
from ..panels import MOST_ROWS, height_for
from ..render.theme import CLUSTER_COLOURS
from ..scene import Objects, Panel
from ..stage import Names, are_names, names_of
from .groups import Groups, groups_of

MOST_UPRIGHT = 56  # names along a dendrogram that fills the page


@takes_ax
def dendrogram(
    model: Data,
    title: str = "",
    caption: str = "",
    *,
    n_clusters: int | None = None,
    height: float | None = None,
    names: Names = None,
    labels: Data = None,
    sideways: bool | None = None,
    leaves: int | None = None,
) -> Figure:
    """The tree of a fitted AgglomerativeClustering, or of a linkage matrix.

    It is cut at `n_clusters` or `height`, or else where the model was told to cut. Known `labels`
    colour the leaves instead, to show how the tree arranges them. `leaves` truncates it to so many
    branches, each with its size. It lies `sideways` unasked if only then its names can be read.
    """
    tree = as_tree(model)
    n = len(tree) + 1
    if not isinstance(title, str):
        raise TypeError("The second argument is the title. To cut the tree, write n_clusters=3.")
    k, height = _cut(model, tree, n_clusters, height)
    if leaves is not None:
        check_count("leaves", leaves, least=max(2, k or 0))
    known = getattr(model, "names_", None)
    named = names_of(names, _rows(known, names, n), n) if names is not None else known or []
    groups = groups_of(labels, _rows(known or named, labels, n), n)
    picture, leaf = Dendrogram(tree, k or 1), np.arange(n)
    texts = named or ([] if names is False else list(map(str, range(n))))
    if leaves is not None and leaves < n:
        height = picture.line_height(k) if k and height is None else height
        leaf, top = _top(picture, leaves)
        picture, texts = Dendrogram(top, k or 1), _branch_names(leaf, named)
    elif n > MOST_UPRIGHT and not (sideways or names is not None or are_names(named)):
        texts = []

    marks: list[Mark] = [picture.branches(INK)] if k is None else picture.cut(k, height)
    if groups.names:
        marks = [picture.branches(INK), _leaves(picture, leaf, groups), *marks[2:]]
    if picture.n <= 8:
        marks.append(picture.height_tags())
    panel = picture.panel(marks, title=title)
    x = replace(panel.x, ticks=sorted(zip(picture.xy[:, 0], texts, strict=False)))
    panel = groups.explained(replace(panel, x=x, objects=Objects(picture.xy[leaf], named or None)))
    if sideways or (sideways is None and MOST_UPRIGHT < len(texts) <= MOST_ROWS):
        return Figure(replace(_turned(panel), height=height_for(len(texts))), caption)
    share, tall = 1.47 if picture.n > 36 else 1, len(texts) > MOST_UPRIGHT
    return Figure(replace(panel, share=share, height=500 * tall), caption)


def _cut(
    model: Data, tree: Matrix, n_clusters: int | None, height: float | None
) -> tuple[int | None, float | None]:
    if n_clusters is not None and height is not None:
        raise ValueError("Give n_clusters or height, not both.")
    if n_clusters is None and height is None:
        n_clusters = getattr(model, "n_clusters", None)
        height = getattr(model, "distance_threshold", None)
    k = n_clusters if height is None else count_at_height(tree, height)
    if k is not None:
        check_n_clusters(k, len(tree) + 1)
    return k, height


def _rows(names: list[str] | None, series: Any, n: int) -> Any:
    """The rows that the tree was fitted on, to match a Series with. A model keeps only texts."""
    if not hasattr(series, "iloc"):
        return None
    own = {str(name): name for name in series.index}
    return type(series)(np.arange(n), index=[own.get(x, x) for x in names] if names else None)


def _top(picture: Dendrogram, leaves: int) -> tuple[Indices, Matrix]:
    """Each object's branch when so many are left, and the tree of the merges that remain."""
    made = picture.n - leaves
    leaf, renumbered = picture.labels(made), np.arange(2 * picture.n - 1) - 2 * made
    renumbered[picture.homes(made)] = leaf
    return leaf, np.c_[renumbered[children(picture.tree)[made:]], picture.tree[made:, 2:]]


def _branch_names(leaf: Indices, names: list[str]) -> list[str]:
    _, first, sizes = np.unique(leaf, return_index=True, return_counts=True)
    return [
        names[i] if names and size == 1 else f"({size:,})"
        for i, size in zip(first, sizes, strict=True)
    ]


def _leaves(picture: Dendrogram, leaf: Indices, groups: Groups) -> Mark:
    """Each leaf in its group's colour. A truncated branch has a bar of its groups' shares."""
    x, depth = picture.xy[leaf, 0], picture.top / 20
    if picture.n < len(leaf):
        parts, counts = np.unique(np.c_[leaf, groups.colours], axis=0, return_counts=True)
        shares = counts / np.bincount(leaf)[parts[:, 0]]
        stops = picture.xy[parts[:, 0], 0] + 0.9 * (np.cumsum(shares) - parts[:, 0] - 0.5)
        corners = [np.c_[stops - 0.9 * shares, 0 * stops], np.c_[stops, 0 * stops - depth]]
        return Boxes(np.stack(corners, axis=1), parts[:, 1])
    if picture.n > MOST_MARKERS and groups.colours.max() >= CLUSTER_COLOURS:  # shapes must show
        return Points(np.c_[x, -depth * (0.25 + 0.5 * (x % 2))], groups.colours, 3)
    return picture.leaves(groups.colours)


def _turned(panel: Panel) -> Panel:
    """With the leaves down the left side, the first on top."""

    def flipped(thing: Any) -> Any:
        return replace(thing, xy=np.flip(thing.xy, axis=-1))

    y = replace(panel.x, start=panel.x.stop, stop=panel.x.start)
    marks, rows = list(map(flipped, panel.marks)), replace(flipped(panel.objects), in_rows=True)
    return replace(panel, marks=marks, x=panel.y, y=y, objects=rows)
