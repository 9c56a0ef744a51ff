"""A user's labels and names, as colours, a legend and texts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Data, Labels
from ...core.names import matched_by_name
from ..marks import GREY, Mark, Text
from ..render.tags import FEW_TAGS
from ..render.text import told_apart
from ..render.theme import CLUSTER_COLOURS, CLUSTER_SHAPES
from ..scene import Panel
from ..stage import MOST_NAMES, Names, Stage, are_names

MOST_GROUPS = CLUSTER_COLOURS * CLUSTER_SHAPES  # that all look different
MOST_TAGS, LONGEST_TAG = 100, 28


class Groups(NamedTuple):
    colours: Labels  # of each object
    names: dict[int, str]  # of each colour; there are none if no labels were given

    def explained(self, panel: Panel, legend: bool = True) -> Panel:
        """The panel with a legend, and with each object's label for whoever points at it."""
        if self.names and panel.objects:
            labels = np.array([self.names[colour] for colour in self.colours.tolist()])
            values = {"label": labels, **panel.objects.values}
            panel = replace(panel, objects=replace(panel.objects, values=values))
        return self.keyed(panel) if legend else panel

    def keyed(self, panel: Panel) -> Panel:
        if len(self.names) > MOST_GROUPS:
            return replace(panel, note=f"{len(self.names):,} groups are too many for a legend")
        return replace(panel, legend=[*self.names.items(), *panel.legend])


def groups_of(labels: Data, like: Data, n: int) -> Groups:
    """Cluster numbers keep the colours that they have in animations. -1 and gaps are grey."""
    if labels is None:
        return Groups(np.full(n, GREY), {})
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


def named_panel(stage: Stage, marks: Sequence[Mark], title: str, names: Names) -> Panel:
    """The stage's name tags, among the marks, give way to more and longer ones."""
    n, tags, unwritten, height = len(stage.xy), stage.name_tags, 0, 0
    if names is False:
        tags = Text([], [])
    elif stage.names and (n <= MOST_NAMES or names is not None or are_names(stage.names)):
        if n > MOST_TAGS:
            unwritten = n
        elif n > MOST_NAMES or not tags.bold:
            texts = told_apart(stage.names, LONGEST_TAG)
            size, height = (14, 0) if n <= FEW_TAGS else (13, 480) if n <= 40 else (11, 620)
            tags = Text(stage.xy, texts, size=size, offset=(0, 16), halo=True, spread=True)
    panel = stage.panel([tags if mark is stage.name_tags else mark for mark in marks], title)
    return replace(panel, unwritten=unwritten, height=height, share=1.3 if height else 1)
