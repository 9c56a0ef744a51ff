"""A notebook's cells as HTML that refers to nothing outside itself."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import InvalidNotebook, IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from ..sections import heading
from ..setup_cell import is_setup
from .images import with_images

AWAITS_ANSWER = re.compile(r"\A\w+\.check\(.*\.\.\.")  # it can only say "Not attempted yet"


@dataclass(frozen=True)
class RenderedCell:
    kind: str  # slide, subslide, fragment, notes, skip, or "-" for more on the same slide
    html: str  # prose, or a code cell's outputs
    code: str = ""  # a code cell's highlighted source
    shows_code: bool = False  # on a slide

    @property
    def on_slide(self) -> str:
        return self.code * self.shows_code + self.html


@dataclass(frozen=True)
class Lesson:
    name: str
    cells: list[RenderedCell]

    @property
    def title(self) -> str:
        return self._first("h1") or self.name

    @property
    def question(self) -> str:
        return self._first("p")

    def _first(self, tag: str) -> str:
        found = re.search(
            rf"<{tag}\b[^>]*>(.*?)</{tag}>", "".join(c.html for c in self.cells), re.S
        )
        return unescape(re.sub("<[^>]*>", "", found[1])) if found else ""


class Renderer(IPythonRenderer):
    """Jupyter's Markdown, with formulas marked for MathJax and dead links turned into text."""

    def __init__(self, links: Mapping[str, str], **options: Any) -> None:
        super().__init__(escape=False, exclude_anchor_links=True, **options)
        self.links = links

    def inline_math(self, body: str) -> str:
        return f'<span class="tex">{escape(body)}</span>'

    def block_math(self, body: str) -> str:
        return f'<span class="tex formula">{escape(body)}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")

    def image(self, text: str, url: str, title: str | None = None) -> str:
        # Markdown has escaped the spaces in the name of an attachment.
        return super().image(text, unquote(url) if url.startswith("attachment:") else url, title)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        address = urlsplit(url)
        if address.scheme or not address.path:
            return super().link(text, url, title)
        on_site = self.links.get(unquote(address.path).removeprefix("./"))
        return super().link(text, quote(on_site), title) if on_site else text


def render(path: Path, notebook: NotebookNode, links: Mapping[str, str]) -> Lesson:
    """`links` gives the address on the site for each file that a link may lead to."""
    cells = []
    for cell in notebook.cells:
        renderer = Renderer(links, attachments=cell.get("attachments"))
        markdown = MarkdownWithMath(renderer=renderer)
        usual = "slide" if heading(cell, "#{1,3}") else "-"
        kind = cell.metadata.get("slideshow", {}).get("slide_type") or usual
        if cell.cell_type == "markdown":
            try:
                cells.append(RenderedCell(kind, with_images(markdown.render(cell.source), path)))
            except InvalidNotebook as error:
                raise ValueError(f"{path.name} has a {error}") from None
        elif cell.cell_type == "code" and cell.source.strip() and not is_setup(cell):
            code = f'<div class="input">{renderer.block_code(cell.source, "python")}</div>'
            shown = [] if AWAITS_ANSWER.search(cell.source) else cell.outputs
            outputs = "".join(_output(output, markdown) for output in shown)
            cells.append(
                RenderedCell(kind, outputs, code, "show-code" in cell.metadata.get("tags", []))
            )
    return Lesson(path.stem, cells)


def _output(output: NotebookNode, markdown: MarkdownWithMath) -> str:
    if output.output_type == "stream":
        return _printed(output.text) if output.name == "stdout" else ""
    if output.output_type == "error":
        return _printed(f"{output.ename}: {output.evalue}")
    data = output.data
    if "text/html" in data:
        return data["text/html"]
    if "image/svg+xml" in data:
        return _image(f"data:image/svg+xml,{quote(data['image/svg+xml'])}", output)
    for kind in ("image/png", "image/jpeg", "image/gif"):
        if kind in data:
            return _image(f"data:{kind};base64,{data[kind].strip()}", output)
    if text := data.get("text/markdown") or data.get("text/latex"):
        return markdown.render(text)
    if "application/vnd.jupyter.widget-view+json" in data:
        return "<p><em>This control works only in the running notebook.</em></p>"
    return _printed(data.get("text/plain", ""))


def _printed(text: str) -> str:
    return f'<pre class="printed">{escape(strip_ansi(text).rstrip())}</pre>'


def _image(address: str, output: NotebookNode) -> str:
    return f'<img src="{address}" alt="{escape(output.data.get("text/plain", ""))}">'
