"""A player as HTML that needs no kernel and no network."""

import json
from base64 import b64encode
from functools import cache
from html import escape
from importlib.resources import files


@cache
def static(*names: str) -> str:
    """The text of files in `static`, joined."""
    folder = files(__package__) / "static"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def script(*more: str) -> str:
    parts = "elements unpack points draw motion code pointing quiz menus board player"
    return static(*(f"{part}.js" for part in parts.split()), *more)


def machinery(then: str = "") -> str:
    """The style and script that serve all the players before them on a page."""
    style = json.dumps(static("player.css"))
    return f"<script>{{const STYLE = {style};\n{script('page.js')}{then}}}</script>"


def element(packed: str, description: str, poster: bytes | None = None, address: str = "") -> str:
    """The player's place on a page. The poster stays wherever scripts are not allowed to run.

    `address` names the line to Python, if there is one.
    """
    shown = escape(description)
    if poster:
        source = f"data:image/png;base64,{b64encode(poster).decode()}"
        shown = f'<img alt="{shown}" style="max-width: 100%" src="{source}">'
    line = f' data-address="{address}"' if address else ""
    return f'<div class="cl-player mathjax_ignore"{line} data-runs="{packed}">{shown}</div>'


def document(body: str, title: str) -> str:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta name="color-scheme" content="light dark"><title>{escape(title)}</title>'
        f'<body style="max-width: 1040px; margin: 1em auto; padding: 0 8px">{body}{machinery()}'
    )
