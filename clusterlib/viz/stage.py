"""The flat picture of a data set on which a story plays: positions, axes and names."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse

from ..core.arrays import Data, Indices, Labels, Matrix
from ..core.inputs import as_table
from ..core.names import matched_by_name, row_names
from ..core.precomputed import as_distances
from ..distances import dissimilarity_matrix
from ..numerics.eigen import leading_eigenpairs
from ..numerics.svd import principal_components
from .marks import GREY, INK, STAR, Mark, Points, Text
from .panels import counted
from .render.text import told_apart
from .scene import Axis, Objects, Panel, Scene, frame_around

MOST_NAMES = 30  # more would cover the points
MOST_VALUES = 6  # columns that are told of an object that is pointed at
WIDEST, TALLEST = 1.5, 0.85  # a picture's width over its height
SLIVER = 8  # objects that spread this many times as far one way as the other look like a line

Names: TypeAlias = Sequence[str] | Literal[False] | None  # None: the table's own. False: none


@dataclass(frozen=True, eq=False)
class Stage:
    xy: Matrix
    x: Axis
    y: Axis
    project: Callable[[Matrix], Matrix]  # from the data's own space to the picture
    exact: bool  # whether distances in the picture are the data's own
    names: Sequence[str] | None = None
    values: Mapping[str, ArrayLike] = field(default_factory=dict)  # the first columns, by name
    equal: bool = True  # whether a unit is equally long on both axes

    @classmethod
    def of(cls, X: Data, names: Names = None, precomputed: bool = False) -> Self:
        """Two columns show as they are. More are projected, and the axes say so."""
        table = as_distances(X) if precomputed else as_table(unpacked(X))
        labels = [str(name) for name in getattr(X, "columns", ["", ""])] + [""]
        values = {} if precomputed else _first_columns(X, table)
        project: Callable[[Matrix], Matrix] = flat
        if precomputed:
            table, labels = _scaling_map(table), ["map of the distances (approximate)", ""]
        elif table.shape[1] > 2:
            project, kept = _principal_plane(table)
            labels = [f"{table.shape[1]} columns projected, keeping {kept:.0%}", ""]
        xy = project(table)
        slack = 1e-7 * np.ptp(xy, axis=0).max()  # a constant column takes its scale from the other
        x, y = (Axis.around([xy[:, j] - slack, xy[:, j] + slack], labels[j], 0.1) for j in (0, 1))
        exact = table.shape[1] <= 2 and not precomputed
        if table.shape[1] == 1:
            y = Axis(-x.length / 4, x.length / 4, ticks=())
        else:  # a pleasant shape, when the units are equally long
            x, y = x.stretched_to(y.length * TALLEST), y.stretched_to(x.length / WIDEST)
        if not exact:
            x, y = replace(x, ticks=()), replace(y, ticks=())
        return cls(xy, x, y, project, exact, names_of(names, X, len(xy)) or None, values)

    @classmethod
    def in_any_units(cls, X: Data, names: Names = None) -> Self:
        """For a method that minds no units: grams beside metres must not flatten the picture."""
        stage, table = cls.of(X, names), as_table(unpacked(X))
        low, high = np.sort(np.ptp(stage.xy, axis=0))
        if not 0 < low < high / SLIVER:
            return stage
        if stage.exact:
            return stage.stretched()
        units = np.where(np.ptp(table, axis=0) > 0, table.std(axis=0), 1)
        scaled = cls.of(table / units)
        x = replace(scaled.x, label=scaled.x.label.replace("columns", "scaled columns"))
        stage = replace(stage, xy=scaled.xy, x=x, y=scaled.y)
        return replace(stage, project=lambda points: scaled.project(points / units))

    @classmethod
    def by_metric(cls, X: Data, metric: object, names: Sequence[str] | None = None) -> Self:
        """Objects that have no coordinates are drawn as a map of their distances."""
        if metric not in ("gower", "hamming"):
            return cls.of(X, names, metric == "precomputed")
        stage = cls.of(dissimilarity_matrix(X, str(metric)), names or row_names(X), True)
        return replace(stage, values=_first_columns(X, np.asarray(X).reshape(len(X), -1)))

    @property
    def size(self) -> float:
        """A marker radius that suits this many objects."""
        return float(np.clip(22 / len(self.xy) ** 0.33, 1.75, 7.5))

    def name(self, i: int) -> str:
        return self._short_names[i] if self.names else f"#{i}"

    @cached_property
    def _short_names(self) -> list[str]:
        return told_apart(self.names or (), 24)

    def group(self, members: ArrayLike) -> str:
        """Such as "{A, B}", or "{A and 11 more}" where the list would be long."""
        members = np.sort(np.atleast_1d(members))
        listed = ", ".join(map(self.name, members[:7]))
        if len(members) == 1 or (len(members) <= 6 and len(listed) <= 30):
            return f"{{{listed}}}"
        return f"{{{self.name(members[0])} and {len(members) - 1:,} more}}"

    def some(self, objects: Indices, noun: str = "object", most: int = 4) -> str:
        """Such as "A and B", or "12 objects" where they are more than `most` or have no names."""
        if self.names and 0 < len(objects) <= most:
            return " and ".join(map(self.name, objects))
        return counted(len(objects), noun) if len(objects) else f"no {noun}"

    @cached_property
    def name_tags(self) -> Text:
        """The objects' names, if there are few. A few unnamed objects show their row numbers."""
        shown = len(self.xy) if len(self.xy) <= (MOST_NAMES if self.names else 12) else 0
        texts = told_apart(self.names[:shown] if self.names else map(self.name, range(shown)), 14)
        short = all(len(text) <= 3 for text in texts)
        offset, size = ((13, 13), 17) if short else ((0, 16), 14)
        xy = self.xy[:shown]
        return Text(xy, texts, size=size, offset=offset, bold=short, halo=True, spread=True)

    def objects(self, labels: ArrayLike = GREY, opacity: ArrayLike = 1) -> list[Mark]:
        """The objects, with their clusters' colours and shapes, and their names."""
        return [Points(self.xy, labels, self.size, opacity=opacity), self.name_tags]

    def stars(self, centres: Matrix, labels: Labels) -> Points:
        """A user's centres in their clusters' colours, also where the labels count from 1."""
        used, k = np.unique(labels[labels >= 0]), len(centres)
        colours = np.arange(k) if used.max(initial=0) < k else used if len(used) == k else INK
        return Points(self.project(centres), colours, 11, STAR, style="outlined")

    def panel(self, marks: Sequence[Mark], title: str = "") -> Panel:
        objects, unwritten = self._objects, self._unwritten
        return Panel(marks, self.x, self.y, title, self.equal, objects=objects, unwritten=unwritten)

    def scene(
        self, marks: Sequence[Mark], title: str, caption: str, *beside: Panel, **more: Any
    ) -> Scene:
        """The marks on this stage, with other panels to their right."""
        return Scene([self.panel(marks, title), *beside], caption, **more)

    @cached_property
    def _unwritten(self) -> int:
        return len(self.xy) if len(self.xy) > MOST_NAMES and are_names(self.names) else 0

    @cached_property
    def _objects(self) -> Objects:
        return Objects(self.xy, self.names, self.values)

    def framed(self, shape: float = 1) -> Self:
        """Without ticks, and of this width over height, so that a row of stages lines up."""
        x, y = frame_around(self.xy, shape)
        return replace(self, x=x, y=y)

    def stretched(self) -> Self:
        """Each axis on a scale of its own."""
        x, y = map(Axis.around, self.xy.T, [self.x.label, self.y.label])
        return replace(self, x=x, y=y, exact=False, equal=False)

    def including(self, points: ArrayLike) -> Self:
        """This stage, with room for more points of the data's own space, such as centres."""
        xy = np.vstack([self.xy, self.project(np.asarray(points, dtype=float))])
        return replace(self, x=self.x.holding(xy[:, 0]), y=self.y.holding(xy[:, 1]))


def unpacked(X: Any) -> Any:
    return X.toarray() if issparse(X) else X


def names_of(names: Names, like: Data, n: int) -> list[str]:
    """The names that were given, or else those of the table's rows, if it has any."""
    if names is None or names is False:
        return (row_names(like) or []) if names is None else []
    texts = [str(name) for name in matched_by_name(names, like)]
    if len(texts) != n:
        raise ValueError(f"There are {len(texts)} names for {n} objects.")
    return texts


def are_names(names: Sequence[str] | None) -> bool:
    """False for row numbers, such as those that are left after dropping or shuffling rows."""
    return not all(name.isdigit() for name in names or ())


def _first_columns(X: Data, table: Matrix) -> dict[str, ArrayLike]:
    width = table.shape[1]
    unnamed = "xy" if width <= 2 else [f"column {j}" for j in range(MOST_VALUES)]
    names = map(str, getattr(X, "columns", unnamed))
    return dict(zip(names, table.T[:MOST_VALUES], strict=False))


def flat(points: Matrix) -> Matrix:
    """The first two columns. Points that have only one lie on a level line."""
    return np.concatenate([points, np.zeros_like(points)], axis=-1)[..., :2]


def _principal_plane(table: Matrix) -> tuple[Callable[[Matrix], Matrix], float]:
    """The projection that keeps most of the variance, and the share that it keeps."""
    _, axes, squares = principal_components(table, 2)
    plane = np.pad(axes, [(0, 0), (0, 2 - len(squares))])  # the data may lie on a line
    mean, total = table.mean(axis=0), len(table) * table.var(axis=0).sum()
    return lambda points: (points - mean) @ plane, squares.sum() / total if total else 1.0


def _scaling_map(distances: Matrix) -> Matrix:
    """Classical multidimensional scaling: points whose distances resemble the given ones."""
    if not (unit := distances.max()):
        return np.zeros((len(distances), 2))
    products = -((distances / unit) ** 2) / 2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    values, vectors = leading_eigenpairs(products, 2)
    largest = vectors[np.abs(vectors).argmax(axis=0), [0, 1]]  # positive, as on principal axes
    return unit * vectors * np.sign(largest) * np.sqrt(values.clip(min=0))
