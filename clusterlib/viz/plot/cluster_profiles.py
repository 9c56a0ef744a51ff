"""What each cluster is like, in the table's own words and units."""

import numpy as np
import pandas as pd

from ...core.arrays import Data
from ...core.parameters import check_count
from ..figure import Figure, takes_ax
from ..marks import Cells, Text
from ..panels import height_for, number
from ..scene import Axis, ColourBar, Panel
from ..stage import unpacked
from .groups import groups_of

MOST_LEVELS = 6  # of one category; the rarer ones share a row
DARKEST, STRENGTH = 2, 0.7  # standard deviations; numbers must stay readable on top


@takes_ax
def profiles(
    table: Data, labels: Data, title: str = "", caption: str = "", *, most: int = 25
) -> Figure:
    """Each cluster's mean of each quantity, and its share of each category.

    Shades show how far that is from the whole table. Empty cells count for nothing. Of more than
    `most` rows, those show in which the clusters differ most.
    """
    check_count("most", most)
    cells = pd.DataFrame(unpacked(table))
    groups = groups_of(labels, table, len(cells))
    if not groups.names:
        raise ValueError("Profiles need a label for each row.")
    columns, is_share, skipped = _as_quantities(cells.reset_index(drop=True))
    clusters = list(groups.names)
    means = columns.groupby(groups.colours).mean().loc[clusters]
    spread = columns.std(ddof=0).where(columns.max() > columns.min(), np.inf)
    apart = ((means - columns.mean()) / spread).to_numpy().T
    sizes = np.array([np.sum(groups.colours == cluster) for cluster in clusters])
    kept = np.sort(np.argsort(-np.nan_to_num(apart**2) @ sizes, kind="stable")[:most])

    notes = [f"Left out: {', '.join(skipped)}"] if skipped else []
    if len(kept) < len(apart):
        notes.append(f"The {len(kept)} of {len(apart):,} rows that differ most")
    leads = (means.abs().max() / spread).fillna(0).clip(100, 1e11).to_numpy()
    digits = 1 + np.ceil(np.log10(leads))  # latitudes or years differ only in their later digits
    texts = [_text(mean, is_share[row], digits[row]) for row in kept for mean in means.iloc[:, row]]
    places = np.argwhere(np.ones((len(kept), len(clusters))))[:, ::-1]
    headers = map("{} ({:,})".format, groups.names.values(), sizes)
    panel = Panel(
        [Cells(apart[kept], DARKEST, STRENGTH), Text(places, texts, room=0.95)],
        Axis(-0.5, len(clusters) - 0.5, "cluster (size)", list(enumerate(headers))),
        Axis(len(kept) - 0.5, -0.5, ticks=list(enumerate(columns.columns[kept]))),
        title,
        share=1.47 if len(clusters) > 7 else 1,
        colour_bar=ColourBar(-DARKEST, DARKEST, "standard deviations from the mean", STRENGTH),
        height=60 + height_for(len(kept), 21),
        note=". ".join(notes),
    )
    return Figure(panel, caption)


def _as_quantities(table: pd.DataFrame) -> tuple[pd.DataFrame, list[bool], list[str]]:
    """Columns whose means are wanted, which of them are shares, and the names of those left out."""
    columns: list[pd.Series] = []
    is_share, skipped = [], []
    for name, cells in table.replace(["", np.inf, -np.inf], np.nan).infer_objects().items():
        if cells.dtype.kind in "iuf" and cells.count():
            found = [cells.astype(float).rename(str(name))]
        elif cells.dtype.kind in "mM" or _tells_nothing(cells):
            skipped.append(str(name))
            continue
        else:
            found = _levels(cells)
        columns += found
        is_share += [cells.dtype.kind not in "iuf"] * len(found)
    if not columns:
        raise ValueError("The table has no column of numbers or of categories to describe.")
    return pd.concat(columns, axis=1), is_share, skipped


def _tells_nothing(cells: pd.Series) -> bool:
    """It is empty, or most of its texts are different, as names are."""
    return not cells.count() or cells.nunique() > max(MOST_LEVELS, cells.count() / 2)


def _levels(cells: pd.Series) -> list[pd.Series]:
    """1 or 0 for each level of a category. Of two levels, one says it all."""
    cells = cells.astype("category").cat.remove_unused_categories()
    levels = list(cells.cat.categories)
    common = cells.value_counts().index[: MOST_LEVELS - (len(levels) > MOST_LEVELS)]
    rows = {str(level): [level] for level in levels[len(levels) == 2 :] if level in common}
    if rare := [level for level in levels if level not in common]:
        rows[f"{len(rare)} others"] = rare
    return [
        cells.isin(some).astype(float).where(cells.notna()).rename(f"{cells.name}: {words}")
        for words, some in rows.items()
    ]


def _text(mean: float, is_share: bool, digits: float) -> str:
    return "–" if np.isnan(mean) else f"{mean:.0%}" if is_share else number(mean, int(digits))
