"""Figures for the lesson on high dimensions: distances, axes, lifts, topics and maps."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist, squareform

from ...core.arrays import Data, Labels, Matrix
from ...kmeans import KMeans
from ...projections import PCA, TSNE
from ...projections.tsne import neighbour_shares
from ..figure import Figure, stepped
from ..marks import GREY, HIGHLIGHT, INK, Boxes, Curve, Mark, Points, Segments, Text
from ..panels import bars_panel, columns, image_panel, matrix_panel, number
from ..player.player import Player, slider
from ..scene import Axis, Objects, Panel, Scene
from ..stage import Stage
from ..stories.density import circle
from ..stories.projections import placed, shadows, tell_tsne
from ..story import Options


def _histogram(X: Matrix, title: str, most: float) -> Panel:
    """The distances of all pairs, from 0 to `most` times their mean."""
    distances = pdist(X)
    counts, edges = np.histogram(distances / distances.mean(), 90, (0, most))
    bars = Boxes(columns(edges[:-1] + most / 180, counts / counts.max(), most / 90))
    x, y = Axis(0, most, "distance / mean distance"), Axis(0, 1.08, "pairs", ticks=())
    return Panel([bars], x, y, title)


def concentration(widths: Sequence[int], n: int = 200) -> Player:
    """All distances between n random points in a cube, as the cube gains dimensions."""

    def scene(p: float) -> Scene:
        X = np.random.default_rng(0).random((n, int(p)))
        low, high = np.quantile(pdist(X), [0.05, 0.95]) / pdist(X).mean()
        caption = f"Nine in ten distances lie between {low:.2f} and {high:.2f} times the mean."
        return Scene([_histogram(X, f"{n} random points, p = {p:,}", 3)], caption)

    return slider("columns", widths, scene, first=widths[1])


def distances_in(tables: Mapping[str, Matrix]) -> Figure:
    """A histogram of each table's distances."""
    return Figure([_histogram(X, title, 1.5) for title, X in tables.items()])


def turning_line(X: Data) -> Player:
    """The variance that a line keeps and the variance that it loses, at each angle."""
    stage = Stage.of(X)
    total = stage.xy.var(axis=0, ddof=1).sum()

    def scene(angle: float) -> Scene:
        direction = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        kept = (stage.xy @ direction).var(ddof=1)
        parts = {"along the line": kept, "off the line": total - kept}
        bars = bars_panel(parts, "Variance", colour=[HIGHLIGHT, GREY], largest=total)
        caption = f"the shadows keep {number(kept)} of the total variance, {number(total)}"
        marks = shadows(stage, direction)
        return stage.scene(marks, "Objects and their shadows", f"At {angle}° {caption}.", bars)

    return slider("angle", range(0, 180, 15), scene, first=15)


def rebuilt_digits(pixels: Matrix, rows: Sequence[int], counts: Sequence[int]) -> Player:
    """Some digits, the first principal axes as pictures, and the digits rebuilt from r axes."""
    model = PCA(max(counts)).fit(pixels)
    scores = model.transform(pixels[rows])

    def strip(images: Matrix, title: str) -> Panel:
        spaced = np.pad(images.reshape(-1, 16, 15), [(0, 0), (1, 1), (2, 2)])
        return image_panel(np.hstack(list(spaced)), title)

    def scene(r: float) -> Scene:
        rebuilt = model.inverse_transform(scores * (np.arange(max(counts)) < r))
        kept = model.explained_variance_ratio_[: int(r)].sum()
        panels = [
            strip(pixels[rows], "240 numbers each"),
            strip(model.components_[: len(rows)], "The first axes: blue adds ink, orange takes it"),
            strip(rebuilt.clip(0, pixels.max()), f"Rebuilt from {r}"),
        ]
        return Scene(panels, f"These scores keep {kept:.0%} of the variance.", columns=1)

    return slider("components", counts, scene, first=20)


@stepped
def lifted_line(points: pd.DataFrame, groups: ArrayLike, border: float) -> Iterator[Scene]:
    """Numbers x rise to (x, x squared), where a level line parts the groups."""
    stage, x = Stage.of(points), points.to_numpy().ravel()
    across, up = Axis.around(x, "x", 0.15), Axis.around([0, *x**2], "x²", 0.15)
    curve = np.linspace(x.min(), x.max(), 41)
    parabola = Curve(np.c_[curve, curve**2], GREY, 1)
    cut = Segments([[(across.start, border), (across.stop, border)]], HIGHLIGHT, 2.5, dashed=True)
    flat, lifted = (
        replace(placed(stage, np.c_[x, height], groups, across, up, ""), equal=False)
        for height in (0 * x, x**2)
    )
    yield Scene([flat], "No single cut parts the inner points from the outer ones.")
    yield Scene([lifted.plus(parabola)], "Each point rises to the height x².")
    yield Scene([lifted.plus(parabola, cut)], f"The line x² = {border} parts them.", key=True)


def target(n: int = 150, random_state: int = 0) -> tuple[Matrix, Labels]:
    """A round group inside a ring of radius 2."""
    rng = np.random.default_rng(random_state)
    groups, angles = np.arange(n) % 2, np.linspace(0, 2 * np.pi, n, endpoint=False)
    ring = 2 * np.c_[np.cos(angles), np.sin(angles)] + rng.normal(0, 0.1, (n, 2))
    return np.where(groups[:, None], ring, rng.normal(0, 0.35, (n, 2))), groups


@stepped
def lifted_plane(X: Matrix) -> Iterator[Scene]:
    """Flat data rises into a bowl, k-means cuts it with a plane, and it comes down again."""
    stage, height = Stage.of(X), np.sum(X**2, axis=1)
    before, after = (KMeans(2, random_state=0).fit(table) for table in (X, np.c_[X, height]))
    low, high = after.cluster_centers_
    corners = 2.4 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
    normal, middle = high - low, (high + low) / 2
    border = middle[2] - (corners - middle[:2]) @ normal[:2] / normal[2]
    x, y = Axis(-4, 4, ticks=()), Axis(-2.7, 4.2, ticks=())

    def from_the_side(xy: Matrix, z: ArrayLike) -> Matrix:
        return np.c_[xy @ [1, 0.35], 0.3 * xy[:, 1] + 0.85 * np.asarray(z) - 1.5]

    floor = Curve(from_the_side(corners, 0), GREY, 1, 0.08, key="floor")
    plane = Curve(from_the_side(corners, border), HIGHLIGHT, 2, 0.15)
    above = replace(floor, xy=corners)
    hub = -normal[:2] / (2 * normal[2])  # the plane meets the bowl above a circle
    radius = np.sqrt(middle @ normal / normal[2] + hub @ hub)
    rim = Curve(hub + radius * circle(), HIGHLIGHT, 2)

    def scene(xy: Matrix, labels: ArrayLike, marks: list[Mark], caption: str) -> Scene:
        panel = placed(stage, xy, labels, x, Axis(-2.7, 2.7, ticks=()) if xy is X else y, "")
        panel = replace(panel, marks=[*marks, *panel.marks], frame=False)
        return Scene([panel], caption, key=plane in marks)

    bowl = from_the_side(X, height)
    yield scene(X, before.labels_, [above], "k-means can only draw a straight border.")
    yield scene(from_the_side(X, 0), GREY, [floor], "The same sheet, seen from the side.")
    yield scene(bowl, GREY, [floor], "A third column, x² + y², lifts the ring far higher.")
    yield scene(bowl, after.labels_, [floor, plane], "In three columns, k-means finds a plane.")
    yield scene(X, after.labels_, [above, rim], "Back on the sheet, that flat border is round.")


def kernel_widths(
    X: Matrix, kernel: Callable[[Matrix, float], Matrix], widths: Sequence[float]
) -> Player:
    """A kernel matrix of each width, and the two clusters that k-means finds in its lift."""
    stage = Stage.of(X)
    order = np.lexsort([np.arctan2(*X.T), np.linalg.norm(X, axis=1) > 1.5])

    def scene(width: float) -> Scene:
        K = kernel(X, width)
        values, vectors = np.linalg.eigh(K)
        labels = KMeans(2, n_init=5, random_state=0).fit_predict(vectors * values.clip(0) ** 0.5)
        table = matrix_panel(K[np.ix_(order, order)], title="K, with the inner group first")
        clusters = stage.panel(stage.objects(labels ^ labels[0]), "k-means in the lift")
        return Scene([table, clusters], f"A Gaussian kernel of width σ = {width:g}.")

    return slider("width", widths, scene, first=1)


def product(amounts: pd.DataFrame, dictionary: pd.DataFrame) -> Figure:
    """A table beside the two thin tables of which it is the product."""
    tables = {"X": amounts @ dictionary, "= M, the mixes": amounts, "× T, the topics": dictionary}
    panels = []
    for title, table in tables.items():
        panel = matrix_panel(table, table.index, title, column_names=table.columns)
        panels.append(replace(panel, equal=True, share=0.7 + table.shape[1]))
    return Figure(panels, "Each row of X is a mix of the rows of T, in the amounts that M gives.")


def timeline(years: pd.Series, labels: Labels, counts: pd.DataFrame) -> Figure:
    """Each text by its year and length, in its cluster's colour."""
    xy = np.c_[years, counts.sum(axis=1) / 1000]
    x, y = Axis.around(years, "year", 0.03), Axis(0, 1.08 * xy[:, 1].max(), "thousands of words")
    return Figure(Panel([Points(xy, labels, 4.5)], x, y, objects=Objects(xy, list(years.index))))


def typical_words(weights: pd.DataFrame, labels: Labels, years: pd.Series) -> Figure:
    """For each cluster, the words that weigh most in it, compared with all the texts."""
    panels = []
    for cluster in years.groupby(labels).median().sort_values().index:
        words = (weights[labels == cluster].mean() - weights.mean()).nlargest(7)
        first, last = years[labels == cluster].quantile([0.05, 0.95], interpolation="nearest")
        rows = np.arange(len(words))
        bars = Boxes(columns(rows, words, 0.84)[..., ::-1], cluster, 0.35)
        names = Text(np.c_[0 * rows, rows], list(words.index), INK, 19, "left", (6, 0))
        x, y = Axis(0, 1.05 * words.max(), ticks=()), Axis(len(words) - 0.4, -0.6, ticks=())
        panels.append(Panel([bars, names], x, y, f"{first} to {last}", frame=False))
    return Figure(panels, "Each cluster's typical words, under the years of nine in ten members.")


def attention(points: pd.DataFrame, name: str, perplexities: Sequence[float]) -> Player:
    """How one object shares out its attention among the others, at each perplexity."""
    stage, row = Stage.of(points), list(points.index).index(name)
    others = np.arange(len(points)) != row
    links = [(stage.xy[row], other) for other in stage.xy[others]]

    def scene(perplexity: float) -> Scene:
        shares = neighbour_shares(squareform(pdist(points)), perplexity)[row, others]
        marks = [Segments(links, HIGHLIGHT, 0.3 + 12 * shares, 0.7), *stage.objects(0)]
        percents = dict(zip(points.index[others], np.round(100 * shares), strict=True))
        bars = bars_panel(percents, f"{name}'s attention (%)", colour=HIGHLIGHT, largest=100)
        caption = "The nearer an object, the larger its share. The perplexity says how many count."
        return Scene([stage.panel(marks, "The data"), bars], caption)

    return slider("perplexity", perplexities, scene, first=3)


@stepped
def unfolding(model: TSNE, X: Data, classes: Labels) -> Iterator[Scene]:
    """A t-SNE run, coloured by classes that it does not see."""
    legend = [(int(kind), str(kind)) for kind in np.unique(classes)]
    for scene in tell_tsne(model, X, Options(), classes):
        yield replace(scene, panels=[replace(scene.panels[0], legend=legend), *scene.panels[1:]])


def beside_its_map(
    X: Matrix, groups: ArrayLike, perplexities: Sequence[float], first: float, caption: str
) -> Player:
    """Flat data, which needs no map, beside its t-SNE map at each perplexity."""
    stage = Stage.of(X)
    truth = stage.panel(stage.objects(groups), "The data").without_ticks()

    def scene(perplexity: float) -> Scene:
        Y = TSNE(perplexity=perplexity, max_iter=400).fit_transform(X)
        moved = replace(stage, xy=Y).framed()
        drawn = moved.panel(moved.objects(groups), f"Its map, at perplexity {perplexity}")
        return Scene([truth, drawn], caption)

    return slider("perplexity", perplexities, scene, first=first)
