"""The figures and made-up data of lesson 6: what views are, and where the families join them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...core.arrays import Data, Labels, Matrix
from ...distances import pairwise_distances
from ..figure import Figure
from ..marks import FAINT, GREY, HIGHLIGHT, INK, Boxes, Curve, Mark, Points, Segments, Text
from ..panels import curves_panel, image_panel, matrix_panel
from ..player.player import Player
from ..scene import Axis, Objects, Panel, Scene
from ..stage import Stage
from ..stories.multiview.pieces import upright
from ..stories.multiview.recipes import formula, ingredients, recipe_panels

FRUIT = np.array(["gooseberry", "cherry", "green apple", "red apple"])
STAGES = ("features", "similarities", "embedding", "clusters")
JOINS = {  # the stage from which the views are one, and what happens there
    "Side by side": (0, "Paste the columns together, and forget that there were views."),
    "Graphs and kernels": (1, "Each view says which objects are alike. Mix those opinions."),
    "Subspaces": (2, "Look for one set of coordinates that explains every view."),
    "Co-training": (3, "Keep the views apart until the end, and let them correct each other."),
}


def two_witnesses(n: int = 120, random_state: int = 3) -> tuple[dict[str, Matrix], Labels]:
    """Three clusters, seen in two views that are blurred independently."""
    rng, truth = np.random.default_rng(random_state), np.arange(n) % 3
    corners = np.array([[0, 0], [3, 0], [1.5, 2.6]])
    first, second = (at[truth] + rng.normal(size=(n, 2)) for at in (corners, corners[::-1]))
    return {"view 1": first, "view 2": second}, truth


def fruit(n: int = 120, random_state: int = 0) -> tuple[dict[str, pd.DataFrame], Data]:
    """Four made-up kinds of fruit. One view tells small from large, the other green from red."""
    rng, kind = np.random.default_rng(random_state), np.arange(n) % 4
    size = np.array([[25, 25], [70, 65]])[kind // 2] + rng.normal(0, 5, (n, 2))
    colour = np.array([[90, 180], [190, 60]])[kind % 2] + rng.normal(0, 14, (n, 2))
    return {
        "size": pd.DataFrame(size, columns=["width (mm)", "height (mm)"]),
        "colour": pd.DataFrame(colour, columns=["red", "green"]),
    }, FRUIT[kind]


def flooded(columns: Mapping[str, Data], caption: str) -> Figure:
    """The histogram of each column, with as much water as it holds."""
    panels = []
    for title, column in columns.items():
        counts = np.histogram(column, 8)[0]
        left, right = np.maximum.accumulate([counts, counts[::-1]], axis=1)
        level = np.minimum(left, right[::-1])
        marks = [Boxes(upright(counts, level, 0.5), 0, 0.5), Boxes(upright(0, counts, 0.5), GREY)]
        x, y = Axis(-0.5, 7.5, "8 equal bins", ticks=()), Axis(0, 40, "objects")
        panels.append(Panel(marks, x, y, f"{title}: {np.max(level - counts)} deep"))
    return Figure(panels, caption)


def descriptions(digits: Mapping[str, Matrix], classes: Labels, rows: Sequence[int]) -> Player:
    """One digit at a time: its picture, and its row in each other view as bars of z-scores."""

    def profile(name: str, i: int) -> Panel:
        table, p = digits[name], digits[name].shape[1]
        bars = Boxes(upright(0, (table[i] - table.mean(axis=0)) / table.std(axis=0), 0.45))
        x, y = Axis(-0.7, p - 0.3, ticks=()), Axis(-3.5, 3.5, ticks=())
        return Panel([bars], x, y, f"{name}: {p} numbers")

    def scene(i: int) -> Scene:
        picture = image_panel(digits["pixels"][i].reshape(16, 15), "pixels: 240 numbers")
        others = [profile(name, i) for name in digits if name != "pixels"]
        caption = (
            f"Object {i} is a {classes[i]}. Each bar is one number, against its column's mean."
        )
        return Scene([picture, *others], caption, key=i == rows[0])

    return Player([scene(i) for i in rows])


def linked(views: Mapping[str, Data], rows: Sequence[int], k: int = 8) -> Player:
    """Two flat views. A line joins an object to itself, and its neighbours in the first show."""
    (left, A), (right, B) = ((name, np.asarray(X, dtype=float)) for name, X in views.items())
    A, B = ((X - X.min(axis=0)) / np.ptp(X, axis=0).max() for X in (A, B))
    B = B + np.array([1.35, 0])
    frames = Boxes([[(-0.07, -0.07), (1.07, 1.07)], [(1.28, -0.07), (2.42, 1.07)]], FAINT, 0, 1.5)
    titles = Text([(0.5, 1.13), (1.85, 1.13)], [left, right], size=18, bold=True)
    base: list[Mark] = [frames, titles, Points(np.r_[A, B], GREY, 4, opacity=0.6)]

    nearest = np.linalg.norm(A[:, None] - A, axis=2).argsort(axis=1)[:, 1 : k + 1]
    widths = np.sqrt(B[nearest].var(axis=1, ddof=1).sum(axis=1) / B.var(axis=0, ddof=1).sum())

    def scene(i: int) -> Scene:
        near = nearest[i]
        marks: list[Mark] = [
            Segments(np.stack([A[near], B[near]], axis=1), 0, 1, 0.35),
            Points(np.r_[A[near], B[near]], 0, 5.5),
            Segments([(A[i], B[i])], HIGHLIGHT, 2.5),
            Points([A[i], B[i]], HIGHLIGHT, 7),
        ]
        x, y = Axis(-0.1, 2.45, ticks=()), Axis(-0.1, 1.2, ticks=())
        caption = (
            f"Red joins object {i} to itself. Blue: its {k} nearest neighbours on the left. "
            f"On the right they scatter {widths[i]:.0%} as widely as all the objects do "
            f"(on average, {widths.mean():.0%})."
        )
        return Scene(
            [Panel(base + marks, x, y, equal=True, frame=False)], caption, key=i == rows[0]
        )

    return Player([scene(i) for i in rows])


def meeting_points() -> Player:
    """The road from features to clusters, and where each family makes the views meet."""
    return Player([_road(name, *join) for name, join in JOINS.items()])


def _road(name: str, meeting: int, caption: str) -> Scene:
    apart = [(1, 0), (-1, 1)]  # the height and colour of each view's box
    marks: list[Mark] = [Text([(-0.75, 1), (-0.75, -1)], ["view 1", "view 2"], [0, 1], 20, "right")]
    for stage, word in enumerate(STAGES):
        for y, colour in apart if stage < meeting else [(0, INK)]:
            marks += [Boxes([[(stage - 0.36, y - 0.4), (stage + 0.36, y + 0.4)]], colour, 0.1, 2)]
            marks += [Text([(stage, y)], [word], size=19)]
        for y, colour in apart if stage <= meeting else [(0, INK)]:
            start = stage - (0.7 if stage == 0 else 0.62), y
            end = stage - 0.38, y if stage < meeting else 0.2 * y
            marks += [Segments([[start, end]], colour, 2, arrow=True)]
    if name == "Co-training":
        advice = [[(1.8, 0.55 * side), (1.2, -0.55 * side)] for side in (1, -1)]
        marks += [Segments(advice, HIGHLIGHT, 2.5, arrow=True)]
    across, up = Axis(-1.2, 3.45, ticks=()), Axis(-1.9, 1.9, ticks=())
    return Scene([Panel(marks, across, up, name, frame=False, share=1.5)], caption, key=True)


def copying_rules(pairs: int = 150, n: int = 2000) -> Player:
    """Pairs of fallible rules on three classes. Step by step, the second copies the first more."""
    rng = np.random.default_rng(0)
    truth, error_rates = rng.integers(3, size=n), rng.uniform(0.02, 0.5, (2, pairs, 1))
    slips = (rng.random((2, pairs, n)) < error_rates) * rng.integers(1, 3, (2, pairs, n))
    (first, own), dice = (truth + slips) % 3, rng.random((pairs, n))
    forbidden = Curve([(0, 0), (0.7, 0.7), (0, 0.7)], HIGHLIGHT, 0, fill=0.07)
    words = Text([(0.02, 0.62)], ["error above disagreement"], HIGHLIGHT, 16, "left")
    diagonal = Curve([(0, 0), (0.7, 0.7)], INK, 1.5, dashed=True)

    def scene(share: float) -> Scene:
        second = np.where(dice < share, first, own)
        disagreement = np.mean(first != second, axis=1)
        error = np.maximum(np.mean(first != truth, axis=1), np.mean(second != truth, axis=1))
        broken = error > disagreement
        dots = Points(np.c_[disagreement, error], np.where(broken, HIGHLIGHT, 0), 4, opacity=0.8)
        x, y = Axis(0, 0.7, "how often the two disagree"), Axis(0, 0.7, "the larger error")
        how = (
            f"Rule 2 copies rule 1 on {share:.0%} of the objects" if share else "Independent rules"
        )
        caption = f"{how}: the bound fails for {broken.sum()} of {pairs} pairs, one dot each."
        return Scene([Panel([forbidden, diagonal, words, dots], x, y)], caption, key=share == 0)

    return Player([scene(share) for share in (0, 0.1, 0.25, 0.5, 0.75, 1)])


def rule_pairs(y: Labels, pairs: Mapping[str, tuple[Labels, Labels]]) -> Figure:
    """The classes y above two rules' answers, with the errors outlined, for each named pair."""
    panels = []
    for name, (first, second) in pairs.items():
        rows = np.array([y, first, second])
        errors = [(int(i), int(j)) for i, j in np.argwhere(rows != y)]
        names, objects = ["class", "rule 1", "rule 2"], [""] * len(y)
        panel = matrix_panel(rows, names, name, column_names=objects, highlight=errors)
        label = f"disagreement {np.mean(first != second):.0%}, error {np.mean(first != y):.0%}"
        panels.append(replace(panel, x=replace(panel.x, label=label, ticks=())))
    return Figure(panels, f"{len(y)} objects, one in each column. Red marks a wrong answer.")


def mean_pictures(pixels: Matrix, classes: Labels, labels: Labels, caption: str) -> Figure:
    """The mean picture of each cluster, titled with the digits that make up a fifth or more."""
    panels = {}
    for cluster in np.unique(labels):
        counts = np.bincount(classes[labels == cluster])
        main = np.flatnonzero(counts >= min(counts.max(), counts.sum() / 5))
        title = ", ".join(f"{counts[digit]} × “{digit}”" for digit in main)
        picture = pixels[labels == cluster].mean(axis=0).reshape(16, 15)
        panels[main[0], cluster] = image_panel(picture, title)
    return Figure([panels[place] for place in sorted(panels)], caption, columns=5)


def weight_contest(views: Mapping[str, Data], h: pd.DataFrame, w: float) -> Figure:
    """Each candidate's score in a mixture of two kernels, and the winner at weight w.

    `h` has a column for each view and a row for each candidate, named like "AB | CD".
    """
    grid = np.linspace(0, 1, 101)
    scores = h.to_numpy() @ np.array([grid, 1 - grid]) ** 2
    at_w = h.to_numpy() @ np.array([w, 1 - w]) ** 2
    winner = h.index[at_w.argmax()]
    curves = curves_panel(
        grid, dict(zip(h.index, scores, strict=True)), "", "weight of view 1", "score"
    )
    best = Curve(np.c_[grid, scores.max(axis=0)], GREY, 10)
    here = Points([(w, at_w.max())], HIGHLIGHT, 8, key="w")
    panels = [replace(curves, marks=[best, *curves.marks, here], share=1.7)]
    for name, X in views.items():
        stage = Stage.of(X)
        left = [stage.name(i) in winner.split("|")[0] for i in range(len(stage.xy))]
        panels.append(stage.panel(stage.objects(np.where(left, 3, 4)), name).without_ticks())
    caption = f"With weights {w:g} and {1 - w:.2g}, {winner} scores best: {at_w.max():.3f}."
    return Figure(panels, f"{caption} The thick curve is the best score at each weight.")


def rebuilt(X: Data, Z: Matrix, i: int, largest: float | None = None) -> Player:
    """Object i, rebuilt term by term from its row of Z. `largest` fixes the bars' scale."""
    stage, z = Stage.of(X), Z[i]

    def scene(count: int) -> Scene:
        panels = recipe_panels(
            stage, np.zeros(2), z, i, count, f"rebuilding {stage.name(i)}", largest
        )
        used = ingredients(z)[:count]
        gap = np.linalg.norm(stage.xy[i] - z[used] @ stage.xy[used])
        mixture = f"is {formula(stage, z, count)}" if count else "starts at the origin"
        caption = f"The red dot {mixture}, at a distance of {gap:.2f} from {stage.name(i)}."
        return Scene(panels, caption, key=True)

    return Player([scene(count) for count in range(np.count_nonzero(z.round(3)) + 1)])


def digits_in_spaces(spaces: Mapping[str, Matrix], pixels: Matrix, classes: Labels) -> Player:
    """The digits themselves, travelling from one space's two main directions to the next's."""
    strokes = [_strokes(picture.reshape(16, 15)) for picture in pixels]
    owner = np.repeat(np.arange(len(pixels)), [len(each) for each in strokes])
    shapes, colours = np.vstack(strokes) / 260, np.unique(classes, return_inverse=True)[1]

    def scene(name: str, X: Matrix) -> Scene:
        xy = Stage.of(X).xy
        xy = (xy - xy.min(axis=0)) / np.ptp(xy, axis=0) * (2, 1)
        ink = Boxes(xy[owner, None] + shapes, colours[owner], key="digits")
        x, y = Axis(-0.06, 2.06, ticks=()), Axis(-0.06, 1.06, ticks=())
        objects = Objects(xy, values={"digit": classes})
        nearest = pairwise_distances(xy).argsort(axis=1, kind="stable")[:, 1]
        caption = (
            f"Two directions of {X.shape[1]}, coloured by true digit. In this picture, "
            f"{np.mean(classes[nearest] == classes):.0%} lie next to one of their own kind."
        )
        return Scene([Panel([ink], x, y, name, equal=True, objects=objects)], caption, key=True)

    return Player([scene(name, X) for name, X in spaces.items()])


def _strokes(picture: Matrix) -> Matrix:
    """A box for each run of ink along a row, in pixels from the picture's centre."""
    edges = np.diff(1 * (picture > picture.max() / 2), prepend=0, append=0)
    (row, start), stop = np.nonzero(edges > 0), np.nonzero(edges < 0)[1]
    corners = np.stack([np.c_[start, -row], np.c_[stop, -row - 1.2]], axis=1)
    return corners + np.array([-picture.shape[1], picture.shape[0]]) / 2
