"""A lesson as one reveal.js file."""

import re
from html import escape

import numpy as np

from ...viz.render import theme
from .cells import Lesson, RenderedCell
from .libraries import reveal
from .pages import page, static


def deck(lesson: Lesson) -> str:
    slides = "".join(_slide(cells, lesson) for cells in _grouped(lesson.cells))
    body = f'<div class="reveal"><div class="slides">{slides}</div></div>'
    style = reveal("dist/reveal.css") + static("deck.css")
    body += f"<!-- reveal.js: {reveal('revealjs/LICENSE')} -->"
    for library in ("dist/reveal.js", "notes.js"):
        body += f"<script>{reveal(library)}</script>"
    return page(lesson.title, body, style, static("deck.js") + static("speaker.js"))


def _grouped(cells: list[RenderedCell]) -> list[list[RenderedCell]]:
    slides: list[list[RenderedCell]] = []
    for cell in cells:
        if cell.kind != "skip":
            if cell.kind in ("slide", "subslide") or not slides:
                slides.append([])
            slides[-1].append(cell)
    return [cells for cells in slides if any(cell.on_slide for cell in cells)]


def _slide(cells: list[RenderedCell], lesson: Lesson) -> str:
    notes = "".join(cell.html for cell in cells if cell.kind == "notes" and not cell.code)
    parts, fragments = [], 0
    for cell in cells:
        fragments += cell.kind == "fragment"
        if cell.kind != "notes" and cell.on_slide:
            # Whatever follows a fragment appears with it.
            look = f'"cell fragment" data-fragment-index="{fragments}"' if fragments else '"cell"'
            parts.append(f"<div class={look}>{cell.on_slide}</div>")
    content = "".join(parts)
    kind, decoration = "", f"<footer>{escape(lesson.title)}</footer>"
    if "<h1" in content:
        kind, decoration = "opening", _clusters(lesson.title) + static("keys.html")
    elif re.fullmatch(r"<div [^>]*><h2[^\n]*</h2>\s*(<p>[^\n]*</p>\s*)?</div>", content):
        kind, decoration = "divider", _clusters(content)
    return (
        f'<section class="{kind}">{decoration}<div class="content">{content}</div>'
        f'<aside class="notes">{notes}</aside></section>'
    )


def _clusters(seed: str) -> str:
    """Three small clusters, other ones for each heading."""
    rng = np.random.default_rng(list(seed.encode()))
    markers = []
    for cluster, centre in enumerate([(150, 170), (290, 370), (140, 560)]):
        spread = rng.normal(size=(45, 2)).clip(-2.3, 2.3) * rng.uniform(30, 54, size=2)
        for xy in centre + spread:
            corners = " ".join(
                f"{x:.1f},{y:.1f}"
                for x, y in xy + 6.5 * theme.SHAPES[cluster][:: 1 + (cluster == 0)]
            )
            markers.append(f'<polygon points="{corners}" fill="{theme.DARK[cluster]}"/>')
    return (
        f'<svg class="clusters" viewBox="0 0 440 720" aria-hidden="true">{"".join(markers)}</svg>'
    )
