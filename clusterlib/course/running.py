"""Runs a notebook from top to bottom."""

import os
from collections.abc import Mapping
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

SECONDS_PER_CELL = 600
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def read_notebook(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook that can be read: {error}") from None
    if notebook.nbformat_minor < 5:  # before cells had ids
        notebook.nbformat_minor = 5
        for place, cell in enumerate(notebook.cells):
            cell.id = f"cell-{place}"
    return notebook


def run_notebook(
    path: Path, environment: Mapping[str, str] = {}, notebook: NotebookNode | None = None
) -> NotebookNode:
    """With fresh outputs, by default as it is stored. The file stays; a failing cell is named."""
    notebook = notebook or read_notebook(path)
    settings = {**os.environ, "TQDM_DISABLE": "1", **environment}  # no bars in outputs
    started: list[int] = []
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=SECONDS_PER_CELL,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        shutdown_kernel="immediate",
        extra_arguments=["--log-level=ERROR"],
        on_cell_execute=lambda cell, cell_index: started.append(cell_index),
    )
    try:
        return client.execute(cwd=str(path.parent), env=settings)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        cause = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else error
        lines = notebook.cells[started[-1]].source.strip().splitlines()
        first_line = next((line for line in lines if not line.startswith("#")), lines[0])
        raise ValueError(
            f"{path.name} stopped at cell {started[-1] + 1} ({first_line}): {cause}"
        ) from None
