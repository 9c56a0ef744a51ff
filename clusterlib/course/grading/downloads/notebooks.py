"""Reads what can be read of a submitted notebook, and tells which assignment it answers."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

CHECKER = re.compile(r"""Checker\(\s*["'](\w+)["']""")


@dataclass(frozen=True)
class CodeCell:
    code: str
    role: str = ""  # its nbgrader id, if it still has one


@dataclass(frozen=True)
class SubmittedNotebook:
    file: str
    cells: list[CodeCell]
    assignment: str = ""  # as far as the notebook says
    is_damaged: bool = False
    prose: list[str] = field(default_factory=list)  # the lines of its other cells


def read_submitted(file: str, content: bytes) -> SubmittedNotebook:
    try:
        whole = json.loads(content)
        raw_cells, is_damaged = list(whole["cells"]), False
    except (ValueError, KeyError, TypeError, RecursionError):
        whole, raw_cells, is_damaged = {}, _salvage(content.decode(errors="replace")), True
    cells, prose = [], []
    for raw in raw_cells:
        try:
            if raw["cell_type"] == "code":
                role = _text_at(raw, "metadata", "nbgrader", "grade_id")
                cells.append(CodeCell(re.sub(r"\r\n?", "\n", _valid("".join(raw["source"]))), role))
            else:
                prose += _valid("".join(raw["source"])).splitlines()
        except (KeyError, TypeError):
            is_damaged = True
    named = (match[1] for cell in cells if (match := CHECKER.search(cell.code)))
    assignment = next(named, _text_at(whole, "metadata", "clusterlib", "assignment"))
    return SubmittedNotebook(file, cells, assignment, is_damaged, prose)


def _salvage(text: str) -> list[Any]:
    """The cells that are still whole in a file that was cut short or badly merged."""
    cells = []
    for start in re.finditer(r'\{\s*"cell_type"', text):
        with suppress(ValueError, RecursionError):
            cells.append(json.JSONDecoder().raw_decode(text, start.start())[0])
    return cells


def _text_at(tree: Any, *keys: str) -> str:
    for key in keys:
        tree = tree.get(key) if isinstance(tree, dict) else None
    return _valid(tree) if isinstance(tree, str) else ""


def _valid(text: str) -> str:
    """Without the half characters that JSON can hold."""
    return text.encode(errors="replace").decode()
