"""A notebook as opening cells, sections and an ending."""

import json
import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import unquote

from .links import with_inline_links

Cell: TypeAlias = dict[str, Any]

SUMMARY = "Summary"
# Code and comments are matched too, so that a heading inside them is passed over.
INNER_HEADING = re.compile(r"```.*?```|<!--.*?-->|(?<=\n)## ", re.DOTALL)


@dataclass(frozen=True)
class Outline:
    opening: list[Cell]
    sections: dict[str, list[Cell]]  # by title
    ending: list[Cell]  # further reading, credits and what comes next


def read_cells(path: Path) -> list[Cell]:
    """For what needs only their text, since nbformat takes a second to load."""
    try:
        return json.loads(path.read_bytes())["cells"]
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is not a notebook that can be read: {error}") from None


def source(cell: Cell) -> str:
    return "".join(cell["source"])


def heading(cell: Cell, marks: str) -> str:
    """The title with which a cell starts, if it has these `#` marks."""
    found = re.match(rf"\s*{marks} +(.+)", source(cell))
    return found[1].strip() if found and cell["cell_type"] == "markdown" else ""


def split_at_sections(cells: Sequence[Cell]) -> list[Cell]:
    """A `##` heading in the middle of a cell starts a new one, so that its section can be cut."""
    split = []
    for cell in cells:
        if cell["cell_type"] != "markdown":
            split.append(cell)
            continue
        text = with_inline_links(source(cell))  # or a link might be parted from its definition
        starts = [found.start() for found in INNER_HEADING.finditer(text) if found[0] == "## "]
        for start, stop in pairwise([0, *starts, len(text)]):
            part = deepcopy(cell)
            part["source"] = text[start:stop].strip()
            if start and "id" in cell:
                part["id"] = f"{cell['id'][:50]}-{start}"
            if pictures := part.get("attachments"):  # or a cut section's would be handed out
                named = unquote(part["source"])
                part["attachments"] = {name: pictures[name] for name in pictures if name in named}
            split += [part] if part["source"] else []
    return split


def outline(cells: Sequence[Cell]) -> Outline:
    """A section starts at a `##` heading. A lesson's `### Summary` counts as one too."""
    starts = {i: title for i, cell in enumerate(cells) if (title := heading(cell, "##"))}
    after_last = range(max(starts, default=len(cells)), len(cells))
    slides = [i for i in after_last if heading(cells[i], "###")]
    end = len(cells)
    if summaries := [i for i in slides if heading(cells[i], "###").startswith(SUMMARY)]:
        starts[summaries[0]] = SUMMARY
        end = slides[-1] if slides[-1] > summaries[0] else end
    titles = list(starts.values())
    if twice := [title for title in titles if titles.count(title) > 1]:
        raise ValueError(f"Two sections are called {twice[0]!r}. Rename one.")
    bounds = [*starts, end]
    sections = {
        title: list(cells[start:stop])
        for title, start, stop in zip(titles, bounds, bounds[1:], strict=False)
    }
    return Outline(list(cells[: bounds[0]]), sections, list(cells[end:]))
