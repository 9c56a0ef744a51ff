"""Panels that many stories need: a matrix, a table, an image, curves and bars."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Matrix, Vector
from .marks import HIGHLIGHT, INK, Boxes, Cells, Curve, Image, Mark, Points, Segments, Text
from .render.theme import CLUSTER_COLOURS
from .scene import Axis, Panel

MOST_NUMBERS = 10  # along one side of a matrix
MOST_ROWS = 150  # a panel grows to give so many names a line each

Texts: TypeAlias = Iterable[object] | None


def number(value: float, digits: int = 3) -> str:
    """A number for a caption: `digits` significant ones, but every whole digit."""
    text = f"{value:,.0f}" if 10**digits - 1 < abs(value) < 1e9 else f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−", text.startswith("-"))


def distinct_numbers(a: float, b: float, digits: int = 3, most: int = 7) -> tuple[str, str]:
    """Two numbers for a caption, with up to `most` digits if that shows that they differ."""
    enough = next((d for d in range(digits, most + 1) if number(a, d) != number(b, d)), digits)
    return number(a, enough), number(b, enough)


def counted(count: int | np.integer, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def matrix_panel(
    values: ArrayLike,
    names: Texts = None,
    title: str = "",
    *,
    column_names: Texts = None,
    largest: float | None = None,
    highlight: ArrayLike = (),
    digits: int = 3,
    rows: ArrayLike | None = None,
) -> Panel:
    """Shaded cells, with their numbers if there are few. `highlight` lists (row, column) pairs.

    `rows` gives each object's row, so that rows can fold and light up.
    """
    values = np.asarray(values, dtype=float)
    height, width = values.shape
    numbered = max(height, width) <= MOST_NUMBERS
    marks: list[Mark] = [Cells(values, largest, 0.5 if numbered else 1, rows)]
    if numbered:
        cells = np.argwhere(~np.isnan(values))
        noise = 1e-12 * np.abs(values[np.isfinite(values)]).max(initial=0)
        texts = [number(v * (abs(v) > noise), digits) for v in values[~np.isnan(values)]]
        marks.append(Text(cells[:, ::-1], texts, size=17, room=0.98))
    marks.append(Boxes(cell_corners(highlight, 0.47), HIGHLIGHT, fill=0, width=3))
    across = names if column_names is None and height == width else column_names
    return cells_panel(marks, values.shape, title, names, across)


def cells_panel(
    marks: Sequence[Mark],
    shape: Sequence[int],
    title: str,
    down: Texts = None,
    across: Texts = None,
) -> Panel:
    """Axes for so many rows and columns, with these names. Only a square keeps its shape."""
    height, width = shape[:2]
    x, y = Axis(-0.5, width - 0.5, "", _ticks(across)), Axis(height - 0.5, -0.5, "", _ticks(down))
    return Panel(marks, x, y, title, equal=height == width)


def cell_corners(cells: ArrayLike, half: float = 0.5) -> Matrix:
    """Boxes around these (row, column) pairs."""
    return np.reshape(cells, (-1, 1, 2))[..., ::-1] + np.array([[-half], [half]])


def _ticks(names: Texts) -> list[tuple[float, str]]:
    return [] if names is None else list(enumerate(map(str, names)))


def table_panel(rows: Sequence[Sequence[str]], title: str, colours: ArrayLike = INK) -> Panel:
    """Rows of texts, placed like the cells of a matrix, with a line under the first."""
    height, width = len(rows), len(rows[0])
    places = [(column, row) for row in range(height) for column in range(width)]
    texts = Text(places, [text for row in rows for text in row], colours, 20)
    panel = cells_panel(
        [texts, Segments([[(-0.5, 0.5), (width - 0.5, 0.5)]])], (height, width), title
    )
    return replace(panel, equal=False, frame=False)


def height_for(rows: int, line: int = 13) -> int:
    """The height of a panel that names so many rows, unless they are too many to read."""
    return 90 + line * rows if rows <= MOST_ROWS else 0


def image_panel(image: ArrayLike, title: str = "", largest: float | None = None) -> Panel:
    """A colour picture with values from 0 to 1, or a matrix of grey levels, shown as shading."""
    image = np.asarray(image)
    mark = Image(image) if image.ndim == 3 else Cells(image, largest)
    return replace(cells_panel([mark], image.shape, title), equal=True)


def curves_panel(
    x: ArrayLike,
    curves: Mapping[str, ArrayLike] | ArrayLike,
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    *,
    upto: int | None = None,
    highlight: int | None = None,
    from_zero: bool = False,
) -> Panel:
    """One curve, or several by name. With `upto`, only that many values show, on the full axes."""
    x, ticks = _positions(x)
    named = curves if isinstance(curves, Mapping) else {"": curves}
    heights = np.array([np.asarray(values, dtype=float) for values in named.values()])
    marks: list[Mark] = []
    every = 1 if len(x) <= 40 else len(x) // 10
    marked = every == 1 or len(heights) > CLUSTER_COLOURS  # shapes tell apart what colours cannot
    for colour, y in enumerate(heights):
        xy = np.c_[x, y][:upto][np.isfinite(y[:upto])]
        marks += [Curve(xy, colour, 2.5), Points(xy[::every] if marked else [], colour, 4)]
    if highlight is not None:
        marks.append(Points([(x[highlight], heights[0, highlight])], HIGHLIGHT, 9, style="hollow"))
    x_axis = replace(Axis.around(x, x_label, 0.05), whole=bool(np.all(x == x.round())))
    if ticks:
        x_axis = Axis(-0.5, len(x) - 0.5, x_label, ticks)
    y_axis = Axis.around([*heights[np.isfinite(heights)], *[0] * from_zero] or [0], y_label)
    legend = [(colour, str(name)) for colour, name in enumerate(named) if name != ""]
    return Panel(marks, x_axis, y_axis, title, legend=legend)


def _positions(x: ArrayLike) -> tuple[Vector, list[tuple[float, str]]]:
    """Numbers stand at their values. Anything else is a category, with a tick of its own."""
    values = np.asarray(x)
    if values.dtype.kind in "iufb" or all(isinstance(value, Real) for value in values):
        return values.astype(float), []
    texts = np.datetime_as_string(values, "auto") if values.dtype.kind == "M" else values
    return np.arange(len(values), dtype=float), _ticks(texts.tolist())


def bars_panel(
    values: Mapping[str, float],
    title: str = "",
    label: str = "",
    *,
    colour: ArrayLike = 0,
    largest: float | None = None,
    digits: int = 3,
) -> Panel:
    """A horizontal bar for each name, with its number at the end."""
    names, lengths = zip(*values.items(), strict=True)
    rows, ends = np.arange(len(names)), np.array(lengths, dtype=float)
    texts = [number(length, digits) for length in ends]
    numbers = Text(np.c_[ends.clip(min=0), rows], texts, align="left", offset=(6, 0))
    bars = Boxes(columns(rows, ends, 0.72)[..., ::-1], colour)
    low, high = min(0, ends.min()), largest or max(0, ends.max())
    x = Axis(low, high + 0.22 * (high - low), label, ticks=())
    y = Axis(len(names) - 0.4, -0.6, ticks=_ticks(names))
    return Panel([bars, numbers], x, y, title, frame=False)


def columns(x: ArrayLike, heights: ArrayLike, width: float = 1) -> Matrix:
    """The corners of upright bars, for `Boxes`."""
    feet = np.c_[np.subtract(x, width / 2), np.zeros(np.size(x))]
    return np.stack([feet, np.c_[np.add(x, width / 2), heights]], axis=1)
