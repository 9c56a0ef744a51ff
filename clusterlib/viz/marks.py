"""The plain marks that every picture is made of. Positions are in data units, sizes in pixels.

Where a field is an `ArrayLike`, give one value for all or one value for each item.

From one step to the next, points glide to their new places, and take their names and lines along.
Any other mark moves if it has a `key`: from the mark with the same key and as many items.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from numpy.typing import ArrayLike

# A colour is a cluster number (0, 1, 2, ...) or one of these, which follow the page's theme.
GREY = -1  # noise, or an object that is in no cluster yet
INK = -2  # text and axes
HIGHLIGHT = -3  # what this step is about; no cluster has this colour
FAINT = -4  # scaffolding
PAPER = -5  # the background

CIRCLE, SQUARE = 0, 2
STAR = -1  # a cluster's centre; no cluster has this shape


@dataclass(frozen=True, eq=False)
class Points:
    """Markers at `xy` (n x 2). Unless `shape` says otherwise, each cluster has its own shape."""

    xy: ArrayLike
    colour: ArrayLike = GREY
    size: ArrayLike = 5  # the radius
    shape: ArrayLike | None = None
    opacity: ArrayLike = 1
    style: Literal["solid", "hollow", "outlined"] = "solid"
    key: str = ""


@dataclass(frozen=True, eq=False)
class Segments:
    """Straight lines; `xy` is n x 2 x 2: for each, its start and end. For a graph, `xy[pairs]`."""

    xy: ArrayLike
    colour: ArrayLike = INK
    width: ArrayLike = 1.5
    opacity: ArrayLike = 1
    dashed: bool = False
    arrow: bool = False
    key: str = ""


@dataclass(frozen=True, eq=False)
class Curve:
    """A line through `xy` (n x 2). With `fill`, an opacity, it is a filled polygon."""

    xy: ArrayLike
    colour: int = INK
    width: float = 2
    fill: float = 0
    dashed: bool = False
    key: str = ""


@dataclass(frozen=True, eq=False)
class Boxes:
    """Rectangles, such as bars; `xy` is n x 2 x 2: for each, two opposite corners."""

    xy: ArrayLike
    colour: ArrayLike = 0
    fill: ArrayLike = 1  # the opacity inside
    width: float = 0  # of the outline
    key: str = ""


@dataclass(frozen=True, eq=False)
class Text:
    """Plain text at `xy` (n x 2), moved by `offset` pixels (right, up). It is never markup."""

    xy: ArrayLike
    texts: Sequence[str]
    colour: ArrayLike = INK
    size: float = 15
    align: Literal["left", "center", "right"] = "center"
    offset: ArrayLike = (0, 0)
    bold: bool = False
    upright: bool = False  # turned a quarter, to read from bottom to top
    halo: bool = False  # a rim of background colour, to stand out over lines
    room: float | None = None  # a width in data units: the text shrinks to fit it, or is left out
    spread: bool = False  # name tags: each moves aside if it would cover another
    key: str = ""


@dataclass(frozen=True, eq=False)
class Cells:
    """A matrix; cell (i, j) is centred at x = j, y = i. NaN is left blank.

    Shading grows with the size of a value, up to `largest`: blue if positive, orange if negative.
    """

    values: ArrayLike
    largest: float | None = None
    strength: float = 1  # the darkest opacity; about 0.5 keeps numbers on top readable
    rows: ArrayLike | None = None  # each object's row, or -1: rows then fold and change places


@dataclass(frozen=True, eq=False)
class Image:
    """A picture of height x width x 3 values from 0 to 1, placed like `Cells`."""

    rgb: ArrayLike


Mark: TypeAlias = Points | Segments | Curve | Boxes | Text | Cells | Image
