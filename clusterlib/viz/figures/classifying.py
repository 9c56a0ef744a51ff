"""A decision tree grows beside the regions that it cuts out: lesson 1's contrast to clustering."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from pandas import DataFrame

from ...core.arrays import Data, Labels, Matrix
from ...core.inputs import as_table
from ...decision_tree import entropy, tree_steps
from ..figure import stepped
from ..marks import GREY, HIGHLIGHT, INK, Boxes, Mark, Points, Segments, Text
from ..scene import Axis, Panel, Scene


class Leaf(NamedTuple):
    classes: Labels  # of its objects
    box: Matrix  # the lower left and upper right corner of its region

    @property
    def guess(self) -> int:
        return int(np.bincount(self.classes).argmax())

    @property
    def right(self) -> int:
        return int(np.sum(self.classes == self.guess))


@stepped
def growing_tree(X: DataFrame, classes: Data, least_gain: float = 0.2) -> Iterator[Scene]:
    """X is a DataFrame of two columns; `classes` holds each object's known class."""
    xy, columns = as_table(X), list(X.columns)
    kinds, known = np.unique(np.asarray(classes, dtype=str), return_inverse=True)
    x, y = Axis.around(xy[:, 0], columns[0]), Axis.around(xy[:, 1], columns[1])
    points, splits = Points(xy, known, 3.2), list(tree_steps(xy, known, least_gain))
    depth = 1 + max((len(split.path) for split in splits), default=0)
    leaves = {"": Leaf(known, np.array([(x.start, y.start), (x.stop, y.stop)]))}
    cuts: list[Matrix] = []
    questions: dict[str, str] = {}  # like the leaves, by the answers that lead there

    def scene(caption: str, newest: bool = False) -> Scene:
        guesses = [leaf.guess for leaf in leaves.values()]
        regions = Boxes([leaf.box for leaf in leaves.values()], guesses, 0.13 * bool(cuts))
        colours = [INK] * (len(cuts) - newest) + [HIGHLIGHT] * newest
        marks: list[Mark] = [regions, points, Segments(list(cuts), colours, 2.5)]
        plane = Panel(marks, x, y, legend=list(enumerate(kinds.tolist())))
        marks = [*_branches(questions, colours), *_leaves(leaves, kinds)]
        across, down = Axis(-2.4, 1.8, ticks=()), Axis(depth + 0.5, -0.3, ticks=())
        return Scene([plane, Panel(marks, across, down, frame=False, share=0.9)], caption, key=True)

    mixed = f"the classes are mixed, with entropy {entropy(known):.2f} bits"
    yield scene(f"No question asked yet: {mixed}.")
    for split in splits:
        here, box = leaves.pop(split.path)
        yes, no, cut = box.copy(), box.copy(), box.copy()
        yes[1, split.column] = no[0, split.column] = cut[:, split.column] = split.threshold
        leaves[split.path + "y"] = Leaf(known[split.yes], yes)
        leaves[split.path + "n"] = Leaf(known[split.no], no)
        questions[split.path] = question = f"{columns[split.column]} ≤ {split.threshold:g}?"
        cuts.append(cut)
        caption = (
            f"The best question for these {len(here)} objects is “{question}” It lowers their "
            f"entropy from {entropy(here):.2f} to {entropy(here) - split.gain:.2f} bits."
        )
        yield scene(caption, newest=True)
    right = sum(leaf.right for leaf in leaves.values())
    yield scene(
        f"No further question gains {least_gain:g} bits. Each leaf answers with its commonest "
        f"class, which is right for {right} of the {len(xy)} objects."
    )


def _place(path: str) -> Matrix:
    """Yes goes left and no goes right, a little less far at each level."""
    across = sum((1 if answer == "n" else -1) * 0.7**level for level, answer in enumerate(path))
    return np.array([across, len(path)], dtype=float)


def _branches(questions: dict[str, str], colours: list[int]) -> Iterator[Mark]:
    for (path, question), colour in zip(questions.items(), colours, strict=True):
        yield Text([_place(path)], [question], colour, 16, bold=True)
        for answer, side in (("yes", -20), ("no", 18)):
            ends = np.add([_place(path), _place(path + answer[0])], [(0, 0.15), (0, -0.17)])
            yield Segments([ends], GREY, 2)
            yield Text([ends.mean(axis=0)], [answer], offset=(side, 8))


def _leaves(leaves: dict[str, Leaf], kinds: Data) -> Iterator[Mark]:
    for at, leaf in zip(map(_place, leaves), leaves.values(), strict=True):
        yield Boxes([np.add(at, [(-0.5, -0.17), (0.5, 0.33)])], leaf.guess, 0.15, 2)
        yield Text([at], [kinds[leaf.guess]], size=17, bold=True)
        yield Text([at], [f"{leaf.right} of {len(leaf.classes)}"], offset=(0, -21))
