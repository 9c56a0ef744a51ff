"""Clusters in the table's own words and units."""

import numpy as np
import pandas as pd

from ..core.arrays import Indices, Labels, Mask, Vector
from ..gower import gower, gower_scale
from ..numerics.blocks import blocks
from .preparing import Prepared

MOST_COMPARED = 300  # members that stand for a large cluster
MOST_NAMED = 3  # members, and differences


def profiles(table: Prepared, labels: Labels) -> pd.DataFrame:
    """A row for each cluster: the mean of each quantity, and the commonest of each category."""

    def summary(column: pd.Series) -> pd.Series:
        clusters = column.groupby(labels)
        return clusters.mean() if column.dtype.kind in "iuf" else clusters.agg(_commonest)

    summaries = {name: summary(column) for name, column in table.columns.items()}
    return pd.DataFrame(summaries).rename_axis("cluster")


def portraits(table: Prepared, labels: Labels, stability: Vector) -> pd.DataFrame:
    """A row for each cluster, to say in words what it is."""
    names = table.original.index[table.used]
    rows = [
        {
            "size": int(np.sum(inside := labels == cluster)),
            "stability": stability[cluster],
            "typical members": names[_typical_members(table, np.flatnonzero(inside))].tolist(),
            "what sets it apart": _what_sets_apart(table, inside),
        }
        for cluster in np.unique(labels)
    ]
    return pd.DataFrame(rows, pd.Index(np.unique(labels), name="cluster"))


def _typical_members(table: Prepared, members: Indices) -> Indices:
    """Of the members with the fewest filled-in cells, those nearest to all the others."""
    rows = gower_scale(table.mixed)(table.mixed.iloc[members])
    others = rows[:: 1 + len(rows) // MOST_COMPARED]
    apart = [gower(rows[some], others).mean(axis=1) for some in blocks(len(rows), len(others))]
    empty = table.columns.iloc[members].isna().sum(axis=1).to_numpy()
    order = np.concatenate(apart).argsort(kind="stable")
    return members[order[empty[order] == empty.min()][:MOST_NAMED]]


def _what_sets_apart(table: Prepared, inside: Mask) -> list[str]:
    """The largest differences from the other objects, by standard deviations of the column."""
    differences = []
    for name, column in table.columns.items():
        here, elsewhere = column[inside].dropna(), column[~inside].dropna()
        if here.empty or elsewhere.empty:
            continue
        if column.dtype.kind in "iuf":
            size = (here.mean() - elsewhere.mean()) / column.std()
            words = f"{'high' if size > 0 else 'low'} {name}: {as_figure(here.mean())} against "
            differences.append((abs(size), words + as_figure(elsewhere.mean())))
        else:
            ours, theirs = (
                each.astype(str).value_counts(normalize=True) for each in (here, elsewhere)
            )
            level = ours.sub(theirs, fill_value=0).idxmax()
            a, b, overall = ours[level], theirs.get(level, 0), (column.astype(str) == level).mean()
            size = (a - b) / np.sqrt(overall * (1 - overall))
            differences.append((size, f"{name} is {level}: {a:.0%} against {b:.0%}"))
    return [words for size, words in sorted(differences, reverse=True)[:MOST_NAMED] if size >= 0.3]


def _commonest(cells: pd.Series) -> object:
    return cells.value_counts().idxmax() if cells.count() else None


def as_figure(value: float) -> str:
    return f"{value:,.0f}" if 999 <= abs(value) < 1e12 else f"{value:.3g}"
