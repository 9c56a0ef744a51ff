"""`clusterlib practice`: different exam sheets, and their answer key."""

from collections.abc import Iterator
from pathlib import Path
from secrets import randbelow

import mistune
import numpy as np
from tqdm import tqdm

from ...core.parameters import check_count
from ...files.writing import write_into
from ...viz.player.page import element
from ...viz.player.player import Player
from ...viz.render.payload import pack
from ..browser import find_browser, print_to_pdf
from ..checks.inputs import accepted
from ..slides.pages import page, static
from .kinds import KINDS
from .problem import Block, Problem

MOST_SHEETS = 500
STYLE = """
section { break-before: page; } section:first-child { break-before: auto; }
section > h2 { margin-top: 0; } section > h2 small { float: right; font-weight: normal; }
section > div:has(> table) { overflow: visible; }
section > div:not(:has(strong)) { break-inside: avoid; }
table { margin: 0.3em auto; } td, th { padding-block: 0.15em; }
.cl-player .cl-picture { --cl-height: 230px; }
"""


def run(count: int, out: Path, kinds: list[str], seed: int | None, pdf: bool) -> None:
    if not 1 <= count <= MOST_SHEETS:
        raise ValueError(f"Ask for 1 to {MOST_SHEETS} sheets, not {count}.")
    seed = randbelow(10**12) if seed is None else seed
    check_count("--seed", seed, least=0)
    browser = find_browser() if pdf else None
    for old in [*out.glob("sheets.*"), *out.glob("key.*")]:
        raise ValueError(f"{old} exists, and may belong to an exam. Move it, or change --out.")
    sources = {kind: _different(kind, seed) for kind in kinds}
    numbers = tqdm(range(count), unit="sheet", delay=2)
    sheets = [[next(sources[kind]) for kind in kinds] for _ in numbers]
    files: dict[str, bytes | str] = {}
    # The seed gives the answers away, so only the key shows it.
    for name, note in {"sheets": "Name: " + "_" * 32, "key": f"Answers (seed {seed})"}.items():
        body = "".join(_sheet(*sheet, note, name == "key") for sheet in enumerate(sheets, 1))
        style = static("reading.css") + static("handout.css") + STYLE
        html = page(f"Clustering: {name}", f"<main>{body}</main>", style, static("handout.js"))
        files[f"{name}.html"] = html
        if browser:
            files[f"{name}.pdf"] = print_to_pdf(html, browser)
    write_into(out, files)
    print(*(out / name for name in files), sep="\n")


def _different(kind: str, seed: int) -> Iterator[Problem]:
    # A stream of its own: no other seed shares a sheet, and cl.practice shows none of them.
    seen, rng = set(), np.random.default_rng([*f"sheets {kind} {seed}".encode()])
    while True:
        problem = accepted(KINDS[kind], rng)
        if repr(problem) not in seen:
            seen.add(repr(problem))
            yield problem


def _sheet(number: int, problems: list[Problem], note: str, solved: bool) -> str:
    parts = [
        f"<div><h3>{place}. {problem.title}</h3>"
        + "".join(map(_html, [*problem.question, *(problem.worked if solved else [])]))
        + "</div>"
        for place, problem in enumerate(problems, 1)
    ]
    heading = f"<h2>Sheet {number}<small>{note}</small></h2>"
    # Every printed page names its sheet.
    corner = f'@top-right {{ content: "Sheet {number}"; font: 9pt sans-serif; }}'
    heading += f"<style>@page sheet{number} {{ {corner} }}</style>"
    return f'<section style="page: sheet{number}">{heading}{"".join(parts)}</section>'


def _html(block: Block) -> str:
    if isinstance(block, Player):
        return element(pack({(): block.run}), repr(block))
    return str(mistune.html(block)) if isinstance(block, str) else block.to_html(border=0)
