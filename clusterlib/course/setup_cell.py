"""The cell that installs clusterlib on a host that lacks it, such as Colab."""

import json
from typing import Any

from .sections import Cell

ID = "set-up"
START = """\
# Set-up. This does nothing where clusterlib is installed.
import importlib.util

if not importlib.util.find_spec("clusterlib"):"""
INSTALL = """
    import site
    import subprocess
    import sys

    pip = [sys.executable, "-m", "pip", "install", "--quiet"]
    subprocess.check_call([*pip, "--no-deps", {source}])
    needed = "anywidget lazy-loader matplotlib openpyxl pandas scipy threadpoolctl tqdm"
    subprocess.check_call([*pip, *needed.split()])  # keeps the versions that are there
    site.main()  # pip may have made a folder for this user's packages
    importlib.invalidate_caches()"""
FETCH = """
    from clusterlib.course.materials import fetch_files

    fetch_files({assignment})"""
NO_ADDRESS = """
    raise ImportError("This copy has no address to install clusterlib from. See its README.")"""


def is_setup(cell: Cell) -> bool:
    return cell.get("id") == ID


def add_setup(notebook: Any, source: str = "", assignment: str = "") -> None:
    """Put the cell before the first code, or renew it. `source` is what pip installs."""
    code = START + (INSTALL.format(source=json.dumps(source)) if source else NO_ADDRESS)
    if source and assignment:
        code += FETCH.format(assignment=json.dumps(assignment, ensure_ascii=False))
    metadata = {"slideshow": {"slide_type": "skip"}, "jupyter": {"source_hidden": True}}
    cells = [cell for cell in notebook.cells if not is_setup(cell)]
    first = next((i for i, cell in enumerate(cells) if cell.cell_type == "code"), None)
    if first is not None:
        from nbformat import v4  # slow to load, and marking needs only `is_setup`

        cells.insert(first, v4.new_code_cell(code, id=ID, metadata=metadata))
        notebook.cells = cells
