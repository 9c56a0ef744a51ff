"""A table as shaded cells, with its rows and columns in the order of their dendrograms."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from ...core.arrays import Data, Indices
from ...core.inputs import as_numbers
from ...core.names import row_names
from ...core.precomputed import as_distances, as_tree
from ...distances import Metric
from ...hierarchical import AgglomerativeClustering
from ..dendrogram import Dendrogram
from ..figure import Figure, takes_ax
from ..marks import FAINT, INK, Boxes, Cells, Mark, Points, Segments
from ..panels import cell_corners, height_for
from ..render.theme import CLUSTER_COLOURS
from ..scene import Axis, ColourBar, Objects, Panel
from ..stage import Names, are_names, names_of, unpacked
from .groups import Groups, groups_of

TREE, STRIP = 0.2, 0.05  # their depths, as shares of the table's side
MOST_NUMBERED = 30  # rows or columns that have no names


@takes_ax
def heatmap(
    X: Data,
    labels: Data = None,
    title: str = "",
    caption: str = "",
    *,
    rows: Data = True,
    columns: Data = True,
    linkage: str = "average",
    metric: Metric = "euclidean",
    standardize: bool = True,
    names: Names = None,
) -> Figure:
    """A clustered heat map. `labels` colour a strip beside the rows.

    `rows` and `columns` are each True to cluster them by `linkage`, a fitted tree, or False to keep
    their order (rows are then sorted by label). `metric` compares the rows: "gower" allows empty
    cells, and with "precomputed" X holds distances, and one tree orders both sides.
    """
    square = metric == "precomputed"
    table = pd.DataFrame(as_distances(X)) if square else _table(X, standardize)
    values = table.to_numpy()
    n, p = values.shape
    groups, named = groups_of(labels, X, n), names_of(names, X, n)
    side = _tree(rows, table, row_names(X), linkage, metric)
    order = side.order if side else np.argsort(groups.colours, kind="stable")
    if square:
        top, across, headers = side, order, named
    else:
        headers = [str(name) for name in getattr(X, "columns", [])]
        top = _tree(columns, table.fillna(table.mean()).fillna(0).T, headers, linkage, "euclidean")
        across = top.order if top else np.arange(p)

    shown = values[order][:, across]
    largest = float(np.nanmax(np.abs(shown))) or 1.0
    unit = "distance" if square else "standard deviations from the mean" if standardize else ""
    marks: list[Mark] = [
        Cells(shown, largest),
        Boxes(cell_corners(np.argwhere(np.isnan(shown))), FAINT),
    ]
    left, above = -0.5, -0.5
    if groups.names:
        marks.append(_strip(groups, order, left - 0.2 * STRIP * p, left - STRIP * p))
        left -= STRIP * p
    if side:
        marks.append(_branches(side, left - 0.01 * p, TREE * p, sideways=True))
        left -= (TREE + 0.01) * p
    if top:
        marks.append(_branches(top, above - 0.01 * n, 0.6 * TREE * n, sideways=False))
        above -= (0.6 * TREE + 0.01) * n
    x = Axis(left, p - 0.5, ticks=_ticks(headers, across, square and names is not None))
    y = Axis(n - 0.5, above, ticks=_ticks(named, order, names is not None), opposite=True)
    panel = Panel(
        marks,
        x,
        replace(y, ticks=()) if names is False else y,
        title,
        frame=False,
        share=1.47 if p > 36 and not square else 1,
        legend=[(FAINT, "empty")] if np.isnan(shown).any() else [],
        objects=Objects(np.c_[np.zeros(n), np.argsort(order)], named or None, in_rows=True),
        colour_bar=ColourBar(-largest * (np.nanmin(shown) < 0), largest, unit),
        height=max(520, 150 + height_for(len(y.ticks or ()), 14)),
    )
    return Figure(groups.explained(panel), caption)


def _table(X: Data, standardize: bool) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame) and len(text := X.select_dtypes(["category", "string"]).columns):
        raise ValueError(
            f"A heat map shades numbers, and column {text[0]!r} holds categories. Pass "
            'X.select_dtypes("number"), or describe the clusters with cl.plot.profiles(X, labels).'
        )
    table = pd.DataFrame(as_numbers(unpacked(X)), *getattr(X, "axes", []))
    if np.isinf(table).any(axis=None) or table.isna().all(axis=None):
        raise ValueError("A heat map needs finite numbers.")
    if standardize:
        varies = table.max() > table.min()
        table = (table - table.mean()) / table.std(ddof=0).where(varies, np.inf)
    return table


def _tree(
    given: Data, values: pd.DataFrame, names: list[str] | None, linkage: str, metric: Metric
) -> Dendrogram | None:
    if given is False or given is None or len(values) < 2:
        return None
    if given is True:
        model = AgglomerativeClustering(1, linkage=linkage, metric=metric)
        return Dendrogram(as_tree(model.fit(values)))
    tree, fitted = as_tree(given).copy(), getattr(given, "names_", None)
    if len(tree) + 1 != len(values):
        raise ValueError(f"The tree has {len(tree) + 1} leaves for {len(values)} rows or columns.")
    if fitted and names and fitted != names and sorted(fitted) == sorted(set(names)):
        pairs, place = tree[:, :2], pd.Index(names).get_indexer(pd.Index(fitted))
        is_leaf = pairs < len(values)
        pairs[is_leaf] = place[pairs[is_leaf].astype(int)]
    return Dendrogram(tree)


def _branches(picture: Dendrogram, foot: float, depth: float, sideways: bool) -> Segments:
    xy = picture.lines * (1, -depth / picture.top) + (0, foot)
    return Segments(np.flip(xy, axis=-1) if sideways else xy, INK, min(1.4, picture.width))


def _strip(groups: Groups, order: Indices, near: float, far: float) -> Mark:
    colours, y = groups.colours[order], np.arange(len(order))
    if colours.max() >= CLUSTER_COLOURS:  # shapes must show
        return Points(np.c_[near + (far - near) * (0.2 + 0.6 * (y % 2)), y], colours, 3.5)
    starts = np.flatnonzero(np.r_[True, colours[1:] != colours[:-1]])
    edges = np.r_[starts, len(order)] - 0.5
    corners = [[(far, a), (near, b)] for a, b in pairwise(edges)]
    return Boxes(corners, colours[starts])


def _ticks(names: list[str], order: Indices, asked: bool) -> list[tuple[float, str]]:
    if len(order) > MOST_NUMBERED and not (asked or are_names(names)):
        return []
    return [(at, names[i] if names else str(i)) for at, i in enumerate(order.tolist())]
