"""The everyday figures. Each takes a `title` above it and a `caption` below."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Data
from ...core.inputs import as_numbers
from ...core.names import matched_by_name
from ..figure import Figure, panels_of, takes_ax
from ..own_code import as_centres
from ..panels import bars_panel, curves_panel, height_for, image_panel, matrix_panel
from ..scene import Objects
from ..stage import Names, Stage, are_names, names_of, unpacked
from .groups import groups_of, named_panel

MOST_NUMBERED = 20  # rows or columns of a matrix that have numbers for names


@takes_ax
def scatter(
    X: Data,
    labels: Data = None,
    title: str = "",
    caption: str = "",
    *,
    centres: ArrayLike | None = None,
    names: Names = None,
    precomputed: bool = False,
    equal: bool = True,
    ticks: bool = True,
    legend: bool = True,
) -> Figure:
    """The objects, by cluster. `equal=False` stretches each axis."""
    stage = Stage.of(X, names, precomputed)
    stage = stage if equal else stage.stretched()
    groups, stars = groups_of(labels, X, len(stage.xy)), []
    if centres is not None and precomputed:
        raise ValueError("A map of precomputed distances has no place for centres.")
    if (centres := as_centres(centres, as_numbers(unpacked(X)).shape[1])) is not None:
        stage, stars = stage.including(centres), [stage.stars(centres, groups.colours)]
    panel = named_panel(stage, [*stage.objects(groups.colours), *stars], title, names)
    return Figure(groups.explained(panel if ticks else panel.without_ticks(), legend), caption)


@takes_ax
def matrix(
    values: Data, title: str = "", caption: str = "", *, names: Names = None, **more: Any
) -> Figure:
    """Shaded cells, with numbers if few. Also takes `column_names`, `highlight` and `digits`."""
    dense = unpacked(values)
    if np.ndim(dense) != 2 or np.size(dense) == 0:
        raise ValueError(f"A matrix has rows and columns, not shape {np.shape(dense)}.")
    height, width = np.shape(dense)
    down, across = names_of(names, values, height), more.pop("column_names", None)
    if across is not None and len(across) != width:
        raise ValueError(f"There are {len(across)} names for {width} columns.")
    if hasattr(dense, "columns"):
        down = _own_names(dense.index) if names is None else down
        across = _own_names(dense.columns) if across is None else across
    panel = matrix_panel(dense, down, title, column_names=across, **more)
    if len(down) > MOST_NUMBERED:
        objects = Objects(np.c_[np.zeros(height), np.arange(height)], down, in_rows=True)
        panel = replace(panel, objects=objects, height=height_for(height) + 120 * panel.equal)
    return Figure(panel, caption)


def _own_names(index: Iterable[object]) -> list[str]:
    names = list(map(str, index))
    return names if len(names) <= MOST_NUMBERED or are_names(names) else []


@takes_ax
def curves(x: ArrayLike, y: Data, title: str = "", caption: str = "", **more: Any) -> Figure:
    """One curve, or several by name. Also takes `x_label`, `y_label`, `highlight`, `from_zero`."""
    y = matched_by_name(y, x)
    named = {str(name): y[name] for name in y} if hasattr(y, "columns") else y
    for heights in named.values() if isinstance(named, Mapping) else [named]:
        if np.ndim(x) != 1 or np.shape(heights) != np.shape(x):
            raise ValueError(
                f"A curve needs one y for each x, not shapes {np.shape(x)} and "
                f"{np.shape(heights)}. Give several curves as {{name: y}}."
            )
    return Figure(curves_panel(x, named, title, **more), caption)


@takes_ax
def bars(values: Mapping[str, float], title: str = "", caption: str = "", **more: Any) -> Figure:
    """A bar for each name. Also takes `label`, `colour`, `largest` and `digits`."""
    if not hasattr(values, "items") or len(values) == 0:
        raise TypeError('Give each bar a name and a length, as in {"single": 0.4, "ward": 0.7}.')
    for name, length in values.items():
        if not np.isfinite(length):
            raise ValueError(f"The bar {name!r} cannot be {length} long.")
    panel = bars_panel(values, title, **more)
    return Figure(replace(panel, height=height_for(len(values), 17)), caption)


@takes_ax
def image(pixels: ArrayLike, title: str = "", caption: str = "") -> Figure:
    """A picture of height x width x 3 values from 0 to 1 or to 255, or a matrix of grey levels."""
    pixels = np.asarray(pixels, dtype=float)
    if pixels.ndim == 3 and pixels.shape[2] in (3, 4):
        pixels = pixels[..., :3] / (255 if pixels.max() >= 2 else 1)  # opacity is left out
    elif pixels.ndim != 2:
        raise ValueError(
            f"A picture has shape (height, width) or (height, width, 3), not {pixels.shape}. "
            "Give it that shape with reshape."
        )
    return Figure(image_panel(pixels, title), caption)


@takes_ax
def grid(figures: Iterable[Figure], columns: int | None = None, caption: str = "") -> Figure:
    """Figures in rows of `columns`."""
    return Figure(panels_of(figures), caption, columns)
