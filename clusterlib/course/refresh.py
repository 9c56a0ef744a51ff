"""Gives a lesson its set-up cell, and the outputs that a code host can show.

python -m clusterlib.course.refresh notebooks/*.ipynb
"""

import sys
from pathlib import Path

import nbformat

from ..files.writing import write_whole
from .running import METADATA, read_notebook, run_notebook
from .setup_cell import add_setup

WIDGET = "application/vnd.jupyter.widget-view+json"


def refresh(path: Path) -> None:
    notebook = read_notebook(path)
    add_setup(notebook)
    run_notebook(path, notebook=notebook)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata.setdefault("slideshow", {"slide_type": ""})
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            data.pop(WIDGET, None)
            if "image/png" in data:
                data.pop("text/html", None)
    write_whole(path, nbformat.writes(notebook) + "\n")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        refresh(Path(name))
