"""Clusters in the table's own words and units."""

import numpy as np
import pandas as pd

from ..core.arrays import Indices, Labels, Mask, Matrix, Vector
from ..gower import gower, gower_scale
from .preparing import Prepared

MOST_COMPARED = 1000  # members that stand for a large cluster
MOST_NAMED = 3  # members, and differences


def profiles(table: Prepared, labels: Labels) -> pd.DataFrame:
    """A row for each cluster: the mean of each quantity, and the commonest of each category."""

    def summary(cells: pd.Series) -> object:
        return cells.mean() if cells.dtype.kind in "iuf" else cells.mode().get(0)

    means = {name: column.groupby(labels).apply(summary) for name, column in table.columns.items()}
    return pd.DataFrame(means).rename_axis("cluster")


def portraits(table: Prepared, labels: Labels, stability: Vector) -> pd.DataFrame:
    """A row for each cluster, to say in words what it is."""
    names, scaled = table.original.index[table.used], gower_scale(table.mixed)(table.mixed)
    complete = table.columns.notna().all(axis=1).to_numpy()  # a filled cell is only a guess
    rows = [
        {
            "size": int(np.sum(inside := labels == cluster)),
            "stability": stability[cluster],
            "typical members": names[_central(scaled, inside & complete, inside)].tolist(),
            "what sets it apart": _what_sets_apart(table, inside),
        }
        for cluster in np.unique(labels)
    ]
    return pd.DataFrame(rows, pd.Index(np.unique(labels), name="cluster"))


def _central(scaled: Matrix, eligible: Mask, members: Mask) -> Indices:
    """The eligible rows that are nearest to the members on average."""
    some, rest = (np.flatnonzero(m)[:: 1 + m.sum() // MOST_COMPARED] for m in (eligible, members))
    return some[gower(scaled[some], scaled[rest]).mean(axis=1).argsort(kind="stable")[:MOST_NAMED]]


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


def as_figure(value: float) -> str:
    return f"{value:,.0f}" if 999 <= abs(value) < 1e12 else f"{value:.3g}"
