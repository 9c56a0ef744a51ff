"""A panel of objects that names them and their groups, or says that it cannot."""

from collections.abc import Sequence
from dataclasses import replace

from ..marks import Mark, Text
from ..render.tags import FEW_TAGS
from ..render.text import told_apart
from ..scene import Objects, Panel
from ..stage import MOST_NAMES, Names, Stage, are_names
from .groups import Groups

MOST_TAGS = 100
LONGEST_TAG = 28


def objects_panel(
    stage: Stage,
    marks: Sequence[Mark],
    title: str,
    groups: Groups | None,
    names: Names,
    legend: bool = True,
) -> Panel:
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
    panel = replace(panel, unwritten=unwritten, height=height, share=1.3 if height else 1)
    if groups is None:
        return panel
    objects = Objects(stage.xy, stage.names, {**groups.values, **stage.values})
    panel = replace(panel, objects=objects)
    return replace(panel, legend=groups.legend, note=groups.note) if legend else panel
