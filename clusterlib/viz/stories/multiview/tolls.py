"""Why an edge of a learned graph goes: its span in the embedding, its toll, and its row's level."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.sparse import csr_array

from ....core.arrays import Indices, Matrix, Vector
from ....multiview.learned_graphs import Tolls
from ....multiview.simplex import onto_simplex
from ...marks import GREY, HIGHLIGHT, INK, Boxes, Curve, Mark, Points, Segments, Text
from ...panels import MOST_NUMBERS, number
from ...scene import Axis, Choice, Panel, Question
from ...stage import Stage
from ..graph_pictures import MOST_EDGES, edge_list, edges
from .pieces import upright

KEPT, TOLL = 0, 1  # blue and orange


def embedded(stage: Stage, F: Matrix) -> Stage:
    """The objects at their rows of F, turned and stretched to lie near their places on `stage`."""
    F, places = F - F.mean(axis=0), stage.xy - stage.xy.mean(axis=0)
    vectors, values, _ = np.linalg.svd(F, full_matrices=False)
    xy = np.c_[vectors * values.round(9), np.zeros(len(F))][:, :2]
    if F.shape[1] <= 2:  # F is a line, on which the edges would hide each other
        xy[:, 0] *= np.sign(xy[:, 0] @ places[:, 0]) or 1
        xy[:, 1] = places[:, 1].argsort().argsort()
        label = "place in F (heights mean nothing)"
    else:
        xy = xy @ orthogonal_procrustes(xy, places)[0]
        label = "F, projected" if F.shape[1] > 3 else "F"
    ranges = np.ptp(xy, axis=0)
    box = np.array([(axis.start, axis.stop) for axis in (stage.x, stage.y)])
    stretch = 0.8 * np.ptp(box, axis=1) / ranges.clip(min=1e-9)
    xy = (xy - xy.min(axis=0) - ranges / 2) * (stretch if F.shape[1] <= 2 else stretch.min())
    x, y = replace(stage.x, label=label, ticks=()), replace(stage.y, label="", ticks=())
    return replace(stage, xy=xy + box.mean(axis=1), x=x, y=y)


def tolls_on(xy: Matrix, step: Tolls) -> list[Mark]:
    """A few edges with their tolls written on; of many, those that owe more than their votes."""
    votes = csr_array((step.votes, (step.i, step.j)), shape=(len(xy), len(xy)))
    if len(xy) > MOST_NUMBERS:
        owing = np.c_[step.i, step.j][step.tolls > step.votes]
        owing = owing[:: 1 + len(owing) // MOST_EDGES]
        opacity = np.clip(100 / (1 + len(owing)), 0.08, 0.8)
        return [edges(xy, votes), Segments(xy[owing], TOLL, 1.5, opacity)]
    toll = np.zeros(votes.shape)
    toll[step.i, step.j] = toll[step.j, step.i] = step.tolls
    pairs = edge_list(votes)[0]
    paid = toll[*pairs.T]
    return [
        Segments(xy[pairs], TOLL, 1.5 + 4 * paid / (paid.max() or 1), 0.7),
        Text(xy[pairs].mean(axis=1), [f"{each:.2f}" for each in paid], halo=True),
    ]


def above_level(y: Vector, names: Sequence[str], heights: Axis) -> Panel:
    """The entries of y as dots, and what the projection keeps of them as bars on its level."""
    x, s = np.arange(len(y)), onto_simplex(y).round(9)
    level, dots = np.max(y - s), _dots(y, names, heights)
    shares = [f"{'keeps ' * (len(y) <= 3)}{share:.2f}" for share in s[: len(names)]]
    marks: list[Mark] = [
        Boxes(upright(level, level + s), KEPT, 0.5),
        Curve([(dots.x.start, level), (dots.x.stop, level)], HIGHLIGHT, dashed=True, key="level"),
        *dots.marks,
        Text(np.c_[x, level + s][: len(names)], shares, offset=(0, 18), halo=True),
    ]
    return replace(dots, marks=marks, title="y (dots) and the level (dashed)")


def _dots(y: Vector, names: Sequence[str], heights: Axis) -> Panel:
    ends = (-0.6, len(y) - 0.4)
    marks: list[Mark] = [
        Curve([(end, 0) for end in ends], GREY, 1),
        Points(np.c_[np.arange(len(y)), y], INK, 6 if names else 3),
    ]
    label = "" if names else "its edges, most votes first"
    return Panel(marks, Axis(*ends, label, list(enumerate(names))), heights)


@dataclass(frozen=True, eq=False)
class Row:
    """The edges from object i to the objects j, which have `names` if they are few."""

    i: int
    name: str
    j: Indices
    names: Sequence[str]
    votes: Vector
    tolls: Vector

    @classmethod
    def of(cls, step: Tolls, i: int, name: Callable[[int], str]) -> Self:
        own = np.flatnonzero(step.i == i)
        own = own[np.argsort(-step.votes[own], kind="stable")]
        names = [name(j) for j in step.j[own]] if len(own) < MOST_NUMBERS else []
        return cls(i, name(i), step.j[own], names, step.votes[own], step.tolls[own])

    @property
    def y(self) -> Vector:
        return self.votes - self.tolls

    @property
    def heights(self) -> Axis:
        return Axis.around([0, *self.votes, *self.y], pad=0.18)

    def charged(self) -> Panel:
        """Each vote as a bar, from whose top the toll leads down to y."""
        x, dots = np.arange(len(self.j)), _dots(self.y, self.names, self.heights)
        tops, left = np.c_[x, self.votes], np.c_[x, self.y]
        values = [number(value) for value in self.y.round(2)[: len(self.names)]]
        marks: list[Mark] = [
            Boxes(upright(0, self.votes), GREY, 0.35),
            Segments(np.stack([tops, left], axis=1), TOLL, 5 if self.names else 2),
            *dots.marks,
            Text(left[: len(values)], values, offset=(0, -18), halo=True),
        ]
        return replace(dots, marks=marks, title=f"{self.name}: votes (grey) − tolls = y")

    def projected(self) -> Panel:
        panel = above_level(self.y, self.names, self.heights)
        return replace(panel, title=f"{self.name}: y above the level (dashed)")

    def question(self, stage: Stage) -> Question:
        u = onto_simplex(self.y)
        sinking = [name for name, share in zip(self.names, u, strict=True) if share == 0]
        why = (
            f"The level that leaves a total of 1 is {number(np.max(self.y - u).round(2))}. "
            f"Below it: {', '.join(sinking) or 'none'}."
        )
        choices = [Choice(name, stage.xy[[j]]) for name, j in zip(self.names, self.j, strict=True)]
        answers = [(choice, share == 0, why) for choice, share in zip(choices, u, strict=True)]
        prompt = f"Pick one of {self.name}'s edges that the projection will set to 0."
        return Question.pick_one(prompt, [*answers, (Choice("None of them"), not sinking, why)])
