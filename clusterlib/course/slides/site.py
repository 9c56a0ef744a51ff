"""The files of a course's site, by their paths: decks, pages, handouts, downloads and the index."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from html import escape
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from ...viz.player.player import OFFLINE
from ..archives import zipped
from ..browser import print_to_pdf
from ..hosts import launch_links
from ..materials import WELCOME, files_in
from ..plan import Plan
from ..running import read_notebook, run_notebook
from ..workers import CORES
from . import pages
from .cells import render
from .deck import deck

HEAD = re.compile(r'<title>(.*?)</title><meta name="description" content="(.*?)">', re.DOTALL)


def site_files(
    notebooks: Sequence[Path],
    assignments: Iterable[Path],
    beside: Mapping[str, bytes],
    plan: Plan,
    browser: str | None,
) -> dict[str, bytes]:
    """Runs the notebooks. The index and their links also lead to the site's files `beside`."""
    for path in notebooks:
        read_notebook(path)
    names = Counter(["index", *(path.stem.lower() for path in notebooks)])
    if clashes := [name for name, count in names.items() if count > 1]:
        raise ValueError(f"Two pages would be called {clashes[0]}.html. Rename a notebook.")
    files = {  # each laid out as in a student's copy
        f"exercises/{folder.name}.zip": zipped(files_in(folder, f"exercises/{folder.name}/"))
        for folder in assignments
        if folder.is_dir()
    }
    site = [*beside, *files, *(f"read/{path.stem}.html" for path in notebooks)]
    with ThreadPoolExecutor(min(CORES, 4)) as pool:
        exports = pool.map(lambda path: export(path, site, browser), notebooks)
        for path, made in zip(notebooks, exports, strict=True):
            print(f"{path.stem}  {len(made[f'{path.stem}.html']) / 1e6:.1f} MB", flush=True)
            files |= made
    return files | {"index.html": _index({**beside, **files}, plan)}


def export(path: Path, site: Collection[str] = (), browser: str | None = None) -> dict[str, bytes]:
    # Notebooks run side by side, so each keeps to one thread. A set prints in one order.
    notebook = run_notebook(path, {OFFLINE: "1", "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"})
    slides, to_read = (render(path, notebook, _links(site, root)) for root in ("", "../"))
    texts = {f"{path.stem}.html": deck(slides), f"read/{path.stem}.html": pages.reading(to_read)}
    files = {name: text.encode() for name, text in texts.items()}
    if browser:
        files[f"{path.stem}.pdf"] = print_to_pdf(pages.handout(render(path, notebook, {})), browser)
    return files


def _index(site: Mapping[str, bytes], plan: Plan) -> bytes:
    lessons, assignments = _names(site, "read"), _names(site, "exercises")
    cards = []
    for name in dict.fromkeys([*(plan.lessons or ()), *lessons, *assignments]):
        head = HEAD.search(site.get(f"read/{name}.html", b"").decode(errors="replace"))
        title, question = head.groups() if head else (escape(name.replace("_", " ")), "")
        lecture = {"Read": f"read/{name}.html", "Slides": f"{name}.html", "Handout": f"{name}.pdf"}
        pages_here = {word: quote(path) for word, path in lecture.items() if path in site}
        rows = ""
        if name in lessons:
            rows += _row("Lesson", pages_here | launch_links(plan, f"notebooks/{name}.ipynb"))
        if name in assignments:
            hosts = launch_links(plan, f"exercises/{name}/{name}.ipynb")
            rows += _row("Exercises", {"Download": quote(f"exercises/{name}.zip")} | hosts)
        cards.append(f"<article><h2>{title}</h2><p>{question}</p>{rows}</article>")
    whole = '<p><a href="course.zip">Download the course</a> to run it on your own computer.</p>'
    body = (
        f"<main><h1>{escape(plan.title)}</h1>{whole * ('course.zip' in site)}"
        f'<div class="cards">{"".join(cards)}</div></main>'
    )
    return pages.page(plan.title, body, pages.static("reading.css")).encode()


def _names(site: Collection[str], folder: str) -> list[str]:
    return sorted({PurePosixPath(path).stem for path in site if path.startswith(f"{folder}/")})


def _links(site: Collection[str], root: str) -> dict[str, str]:
    """For each address in a lesson, the one on a page from which `root` leads to the index."""
    lessons = {f"{name}.ipynb": f"{name}.html" for name in _names(site, "read")}
    exercises = {
        f"../exercises/{name}/{name}.ipynb": f"{root}exercises/{name}.zip"
        for name in _names(site, "exercises")
    }
    return {WELCOME.name: f"{root}index.html"} | lessons | exercises


def _row(label: str, links: Mapping[str, str]) -> str:
    anchors = "".join(f'<a href="{escape(address)}">{word}</a>' for word, address in links.items())
    return f"<nav><b>{label}</b><span>{anchors}</span></nav>"
