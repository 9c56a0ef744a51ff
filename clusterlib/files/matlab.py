"""The .mat layout in which multi-view research shares its data: a cell array of views."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat
from scipy.sparse import csr_array, issparse

from ..core.arrays import Rows

VIEWS = ("data", "X", "fea")
NUMBERED = re.compile(r"(?i)(x|view|fea|data)_?\d+")
CLASSES = ("truelabel", "y0", "Y", "y", "gt", "gnd", "truth", "labels", "label")


def views_in(path: Path) -> list[Rows]:
    """The views as floats, one row per object. A sparse view stays sparse."""
    variables = variables_in(path)
    views = _stored_views(path, variables)
    n = _count_objects(path, variables, views)
    # Only a square view leaves doubt. It lies like the others; in `data` objects are columns.
    lying = [view.shape[0] != n for view in views if view.shape[0] != view.shape[1]]
    in_columns = all(lying) if lying else "data" in variables
    views = [X.T if X.shape[0] != n or (X.shape[1] == n and in_columns) else X for X in views]
    return [csr_array(X, dtype=float) if issparse(X) else X.astype(float, order="C") for X in views]


def variables_in(path: Path) -> dict[str, Any]:
    with path.expanduser().open("rb") as file:
        try:
            stored = loadmat(file)
        except Exception:  # damage shows as any of six kinds of error
            raise ValueError(
                f"Cannot read {path.name}: it is damaged, or not a MATLAB file of version 7 or "
                "older. In MATLAB, save it with save(name, '-v7')."
            ) from None
    return {name: value for name, value in stored.items() if not name.startswith("__")}


def _stored_views(path: Path, variables: dict[str, Any]) -> list[Rows]:
    cells = [variables[name] for name in VIEWS if name in variables]
    numbered = sorted(filter(NUMBERED.fullmatch, variables), key=lambda name: (len(name), name))
    choices = [list(each.flat) for each in cells if each.dtype == object]
    for views in *choices, [variables[name] for name in numbered]:
        if views and all(view.ndim == 2 and view.dtype.kind in "biuf" for view in views):
            return views
    raise ValueError(
        f"{path.name} has no cell array of numeric views called {' or '.join(VIEWS)}, and no X1, "
        f"X2, ... It holds {', '.join(variables)}: read those with scipy.io.loadmat."
    )


def stored_classes(variables: dict[str, Any]) -> np.ndarray | None:
    for name in CLASSES:
        if name in variables:
            classes = variables[name]
            return np.squeeze(classes.flat[0] if classes.dtype == object else classes)
    return None


def _count_objects(path: Path, variables: dict[str, Any], views: list[Rows]) -> int:
    """The length that all views, and the classes, have in common."""
    lengths = set.intersection(*(set(view.shape) for view in views))
    if (classes := stored_classes(variables)) is not None:
        lengths &= {max(classes.shape, default=1)}
    if not lengths:
        raise ValueError(
            f"The views in {path.name} have shapes {[view.shape for view in views]}, so they and "
            "the classes do not describe the same number of objects."
        )
    if len(lengths) > 1:
        raise ValueError(
            f"{path.name} may hold {min(lengths)} objects or {max(lengths)}. Add a vector y with "
            "one entry per object, or read it with scipy.io.loadmat and pass the views yourself."
        )
    return lengths.pop()
