"""A user's labels and names, as colours, a legend and texts."""

import re
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Data, Labels
from ...core.names import matched_by_name
from ..marks import GREY
from ..render.theme import CLUSTER_COLOURS, CLUSTER_SHAPES

MOST_GROUPS = CLUSTER_COLOURS * CLUSTER_SHAPES  # that all look different


class Groups(NamedTuple):
    colours: Labels  # of each object
    names: dict[int, str]  # of each colour

    @property
    def legend(self) -> list[tuple[int, str]]:
        return list(self.names.items()) if len(self.names) <= MOST_GROUPS else []

    @property
    def note(self) -> str:
        return "" if self.legend else f"{len(self.names):,} groups are too many for a legend"

    @property
    def values(self) -> dict[str, Any]:
        """What to say of an object that is pointed at."""
        return {"label": np.array([self.names[colour] for colour in self.colours.tolist()])}


def groups_of(labels: Data, like: Data, n: int) -> Groups:
    """Cluster numbers keep the colours that they have in animations. -1 and gaps are grey."""
    if hasattr(labels, "fit"):
        raise TypeError("Pass the labels, not the model: model.fit_predict(X) or model.labels_.")
    labels = matched_by_name(labels, like)
    values = np.asarray(labels, dtype=object)
    if values.shape not in [(n,), (n, 1)]:
        raise ValueError(f"There are {values.size} labels for {n} objects.")
    cells = [_as_label(value) for value in values.ravel().tolist()]
    kinds = sorted(set(cells) - {None, GREY}, key=_reading_order)
    if hasattr(labels, "cat"):
        levels = labels.cat.remove_unused_categories().cat.categories
        kinds.sort(key=[_as_label(level) for level in levels].index)
    own = set(kinds) <= set(range(max(CLUSTER_COLOURS, len(kinds) + 1)))
    colour_of: dict[Any, Any] = {kind: kind if own else i for i, kind in enumerate(kinds)}
    names = {colour: str(kind) for kind, colour in colour_of.items()}
    if outside := [word for kind, word in [(GREY, "noise"), (None, "no label")] if kind in cells]:
        names[GREY] = " or ".join(outside)
    return Groups(np.array([colour_of.get(cell, GREY) for cell in cells], dtype=np.intp), names)


def _as_label(value: Any) -> int | str | None:
    if value is None or type(value).__name__ == "NAType" or value != value:
        return None
    if isinstance(value, bool) or not isinstance(value, int | float | np.number):
        return str(value)
    if not float(value).is_integer():
        raise ValueError(
            "Labels are whole numbers or text. To plot y against x, pass both as the columns "
            "of one table: scatter(np.c_[x, y])."
        )
    return int(value)


def _reading_order(label: int | str | None) -> tuple[object, ...]:
    """Numbers first, and "site 9" before "site 10"."""
    if isinstance(label, str):
        return 1, re.sub(r"\d+", lambda digits: digits[0].zfill(20), label), label
    return 0, label
