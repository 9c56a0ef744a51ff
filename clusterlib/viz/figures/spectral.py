"""Figures for the lesson on spectral clustering."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import shortest_path

from ... import datasets
from ...core.arrays import Data, Graph, Labels, Matrix, Vector
from ...datasets.toys import Sample
from ...embedding import spectrum
from ...graphs import components, similarity_graph, symmetrised, unit_rows
from ...laplacians import laplacian, ratio_cut
from ...metrics import adjusted_rand_score, clustering_accuracy
from ...numerics.eigen import lowest_eigenpairs
from ...spectral import SpectralClustering
from .. import plot
from ..figure import Figure, stepped
from ..marks import GREY, HIGHLIGHT, INK, Curve, Mark, Points, Segments, Text
from ..panels import bars_panel, counted, curves_panel, image_panel, number
from ..player.player import Player, slider
from ..scene import Axis, Panel, Scene
from ..stage import Stage
from ..stories.graph_pictures import blocks_panel, edge_list, edges, painted
from ..stories.spectral import Cutting
from ..story import Options


def sparse_dense_and_outlier() -> Matrix:
    """A wide group of 20 objects, a tight group of 16, and one object on its own."""
    grid = np.argwhere(np.ones((5, 4))) + np.random.default_rng(3).uniform(-0.3, 0.3, (20, 2))
    return np.vstack([grid, 0.45 * grid[:16] + (1.3, -2.7), [(5.2, -1.6)]])


def crossing_lines() -> Sample:
    line, _ = datasets.stripes(100, n_clusters=1)
    return np.vstack([line, line * (-1, 1)]), np.repeat([0, 1], 100)


def small_photograph() -> Matrix:
    """The photograph at 60 x 51 pixels, each the mean of a block of 10 x 10."""
    return datasets.photograph()[:, :510].reshape(60, 10, 51, 10, 3).mean(axis=(1, 3))


def gallery(panels: Sequence[Figure], caption: str = "", columns: int | None = None) -> Figure:
    """Figures side by side, with bare axes."""
    return Figure([panel.bare() for each in panels for panel in each.panels], caption, columns)


def longest_walk(X: Matrix, k: int, title: str) -> Figure:
    """The k-neighbour graph, and the path between the two objects that are most hops apart."""
    S = similarity_graph(X, "knn", "binary", k)
    hops, previous = shortest_path(symmetrised(S), unweighted=True, return_predecessors=True)
    start, end = divmod(int(np.where(np.isfinite(hops), hops, 0).argmax()), len(X))
    path = [end]
    while path[-1] != start:
        path.append(previous[start, path[-1]])
    stage = Stage.of(X)
    objects = Points(X, components(S), 3)
    walk = Curve(X[path], HIGHLIGHT, 2.5)
    ends = Points(X[[start, end]], HIGHLIGHT, 9, style="hollow")
    return Figure(stage.panel([edges(X, S), objects, walk, ends], f"{title}: {len(path) - 1} hops"))


def weighted(X: Data, W: Graph, labels: Data | None = None, title: str = "") -> Figure:
    """A small graph with each edge's weight written beside it."""
    pairs, weights = edge_list(W)
    ends = Stage.of(X).xy[pairs]
    sideways = unit_rows(ends[:, 1] - ends[:, 0]) @ [[0, 1], [-1, 0]]
    places = ends.mean(axis=1) + 0.4 * sideways
    texts = Text(places, [number(weight, 2) for weight in weights], size=17, halo=True)
    return Figure(plot.graph(X, W, labels, title).panels[0].plus(texts))


def gaussian_widths(X: Matrix, sigmas: Sequence[float]) -> Player:
    """The Gaussian curve, and the weights that it gives the edges of one object."""
    stage = Stage.of(X)
    i = int(np.linalg.norm(X - X.mean(axis=0), axis=1).argmin())
    distances = np.linalg.norm(X - X[i], axis=1)
    d = np.linspace(0, distances.max(), 200)

    def picture(sigma: float) -> Scene:
        weights = similarity_graph(X, "complete", sigma=sigma)[i]
        lines = Segments(np.stack([X, 0 * X + X[i]], axis=1), HIGHLIGHT, 2, weights)
        curve = Curve(np.c_[d, np.exp(-(d**2) / (2 * sigma**2))], INK)
        dots = Points(np.delete(np.c_[distances, weights], i, axis=0), HIGHLIGHT, 4)
        right = Panel([curve, dots], Axis(0, d[-1], "distance"), Axis(-0.05, 1.05), "Weight")
        heavy = np.count_nonzero(weights > 0.1)
        caption = f"With σ = {sigma:g}, {heavy} of its {len(X) - 1} edges weigh more than 0.1."
        return stage.scene([lines, *stage.objects()], "The edges of one object", caption, right)

    return slider("sigma", sigmas, picture)


@stepped
def stretches(X: Data, W: Graph, vectors: Mapping[str, Sequence[float]]) -> Iterator[Scene]:
    """For each named vector f, what every edge adds to f'Lf."""
    stage, (pairs, weights) = Stage.of(X), edge_list(W)
    names = [stage.name(i) + stage.name(j) for i, j in pairs]
    for title, f in zip(vectors, np.array([*vectors.values()], dtype=float), strict=True):
        costs = weights * (f[pairs[:, 0]] - f[pairs[:, 1]]) ** 2
        lines = Segments(stage.xy[pairs], np.where(costs > 0, HIGHLIGHT, GREY), 2 + 3 * costs)
        by_edge = dict(zip(names, costs, strict=True))
        bars = bars_panel(by_edge, "Cost of each edge", colour=HIGHLIGHT, largest=1)
        total = f"f′Lf = {number(costs.sum())}"
        caption = f"{title}: {counted(np.count_nonzero(costs), 'edge')} stretched, and {total}."
        marks = [lines, *painted(stage, f)]
        yield stage.scene(marks, title, caption, replace(bars, share=0.6), key=True)


@stepped
def growing_radius(X: Data, radii: Sequence[float]) -> Iterator[Scene]:
    """The components of the epsilon graph, beside its eigenvalues, as the radius grows."""
    for radius in radii:
        W = similarity_graph(X, "epsilon", "binary", epsilon=radius)
        pieces, title = components(W), f"ε = {radius:g}"
        count = int(pieces.max()) + 1
        (lowest,) = plot.spectrum(W, laplacian="unnormalized", n_clusters=count).panels
        values = replace(lowest, y=Axis(-0.5, 6.5), title="Eigenvalues of L")
        panels = [*plot.graph(X, W, pieces, title).panels, values]
        caption = f"{counted(count, 'component')}, and {counted(count, 'eigenvalue')} 0 (red)."
        yield Scene(panels, caption, key=count > 1)


@stepped
def ranked_splits(X: Data, W: Graph, splits: Sequence[Sequence[int]]) -> Iterator[Scene]:
    """Each split with its RatioCut, from the dearest to the cheapest."""
    ranked = sorted(splits, key=lambda labels: -ratio_cut(W, labels))
    places, costs = range(1, len(ranked) + 1), [ratio_cut(W, labels) for labels in ranked]
    for place, (labels, cost) in enumerate(zip(ranked, costs, strict=True)):
        cut, sizes = number(float(labels @ laplacian(W) @ labels)), np.bincount(labels)
        curve = curves_panel(places, costs, "RatioCut", "split", highlight=place, from_zero=True)
        caption = f"RatioCut = {cut}/{sizes[0]} + {cut}/{sizes[1]} = {number(cost)}."
        panels = [*gallery([plot.graph(X, W, labels, f"Split {place + 1}")]).panels, curve]
        yield Scene(panels, caption, key=place in (0, len(costs) // 2, len(costs) - 1))


def recipe(X: Data, model: SpectralClustering) -> Figure:
    """The four steps side by side."""
    W, labels = model.fit(X).affinity_matrix_, model.labels_
    order = np.argsort(model.embedding_[:, 1]).argsort()
    steps = [
        plot.graph(X, W, None, "1. Graph"),
        Figure(blocks_panel(laplacian(W), order, "2. Laplacian, sorted")),
        plot.scatter(model.embedding_, labels, "3. Embedding"),
        plot.scatter(X, labels, "4. k-means labels"),
    ]
    return gallery(steps, "Each ring is a chain in the graph, but a clump in the embedding.")


@stepped
def settling(
    X: Data, W: Graph, vectors: Iterator[Vector], rounds: Sequence[int]
) -> Iterator[Scene]:
    """The given rounds of a loop that lowers f'Lf, above the second eigenvalue as a floor."""
    stage, L = Stage.of(X), laplacian(W)
    lines, floor = edges(stage.xy, W), lowest_eigenpairs(L, 2).values[1]
    shown = [f for t, f in zip(range(max(rounds) + 1), vectors, strict=False) if t in rounds]
    costs = np.array([f @ L @ f for f in shown])
    ticks = [(place, f"{t:,}") for place, t in enumerate(rounds)][::2]
    powers = [(power, f"{10.0**power:g}") for power in range(-6, 3)]
    for place in range(len(rounds)):
        curve = curves_panel(range(len(rounds)), np.log10(costs), "Cost f′Lf", upto=place + 1)
        y = Axis.around(np.log10([floor, *costs]), pad=0.15)
        y = replace(y, ticks=[tick for tick in powers if y.start < tick[0] < y.stop])
        level = [(0, np.log10(floor)), (len(rounds) - 1, np.log10(floor))]
        tag = Text(level[:1], ["second eigenvalue"], HIGHLIGHT, align="left", offset=(0, 13))
        curve = replace(curve, x=replace(curve.x, label="round", ticks=ticks), y=y, share=0.8)
        graph = stage.panel([lines, *painted(stage, shown[place])], f"f in round {rounds[place]:,}")
        caption = (
            f"Blue is above 0, orange below. f′Lf = {number(costs[place])}, and the second "
            f"eigenvalue of L is {number(floor)}."
        )
        yield Scene([graph, curve.plus(Curve(level, HIGHLIGHT, dashed=True), tag)], caption)


def outcome(X: Data, y: Labels, title: str = "", **options: object) -> Figure:
    """The graph and clusters of a SpectralClustering, titled with their score against y."""
    model = SpectralClustering(int(y.max()) + 1).set_params(**options).fit(X)
    score = f"ARI {round(adjusted_rand_score(y, model.labels_), 2) + 0.0:.2f}"
    title = f"{title}: {score}" if title else score
    if model.graph == "complete":
        return plot.scatter(X, model.labels_, title)
    return plot.graph(X, model.affinity_matrix_, model.labels_, title)


def neighbour_counts(X: Matrix, y: Labels, counts: Sequence[int]) -> Player:
    """The clusters and the eigenvalues as the number of neighbours grows; all weights are 1."""

    def picture(k: int) -> Figure:
        W, c = similarity_graph(X, "knn", "binary", k), int(y.max()) + 1
        figure = outcome(X, y, f"k = {k}", n_neighbors=k, similarity="binary")
        figure |= plot.spectrum(W, 8, n_clusters=c)
        pieces = counted(components(W).max() + 1, "component")
        last, following = spectrum(W, c + 1).values[-2:]
        values = f"Eigenvalue {c} is {number(last, 2)}, and the next is {number(following, 2)}."
        return figure.captioned(f"With {k} neighbours the graph has {pieces}. {values}")

    return slider("k", counts, picture)


def one_width(X: Matrix, y: Labels, sigmas: Sequence[float]) -> Player:
    """The cut of a complete graph with one Gaussian width, beside that with local widths."""
    local = outcome(X, y, "Local", graph="complete")

    def picture(sigma: float) -> Figure:
        fixed = outcome(X, y, f"σ = {sigma:g}", graph="complete", sigma=sigma)
        return gallery([fixed, local], "Complete graphs with Gaussian weights. Drag σ.")

    return slider("sigma", sigmas, picture)


def choice(model: SpectralClustering, X: Data, name: str) -> Figure:
    """The scene of the model's story in which it makes the named choice."""
    story = Cutting.of(model, X, Options())
    scene = story.choice(story.chosen[name])
    return Figure(scene.panels, scene.caption)


def graphs_tried(model: SpectralClustering, X: Data) -> Player:
    """The scenes of the model's story in which it chooses the number of neighbours."""
    return Player(list(Cutting.of(model, X, Options()).choices("n_neighbors")))


def against_chance(found: Mapping[str, float], by_chance: Mapping[str, Sequence[float]]) -> Figure:
    """A row for each data set: its clarity, among those of data that has no clusters."""
    rows = list(enumerate(found))
    chance = [(value, row) for row, name in rows for value in by_chance[name]]
    own = [(found[name], row) for row, name in rows]
    marks: list[Mark] = [
        Points(chance, GREY, 6, opacity=0.6),
        Points(own, HIGHLIGHT, 8),
        Text(own, [f"{value:.2f}" for value in found.values()], HIGHLIGHT, offset=(0, 19)),
    ]
    x, y = Axis(-0.03, 1.03, "clarity"), Axis(len(rows) - 0.5, -0.8, ticks=rows)
    caption = "Red: the data. Grey: random points in the same box, cut into as many clusters."
    return Figure(Panel(marks, x, y), caption)


def regions(picture: Matrix, labels: Labels, title: str) -> Figure:
    """A picture with each cluster of pixels in its mean colour, and lines between clusters."""
    pixels, grid = picture.reshape(-1, 3), labels.reshape(picture.shape[:2])
    means = np.array([pixels[labels == cluster].mean(axis=0) for cluster in np.unique(labels)])
    below = np.argwhere(np.diff(grid, axis=0))[:, None, ::-1] + [(-0.5, 0.5), (0.5, 0.5)]
    beside = np.argwhere(np.diff(grid, axis=1))[:, None, ::-1] + [(0.5, -0.5), (0.5, 0.5)]
    borders = Segments(np.vstack([below, beside]), HIGHLIGHT, 1.5)
    return Figure(image_panel(means[grid], title).plus(borders))


def mean_digits(pixels: Matrix, labels: Labels, digits: Labels) -> Figure:
    """Each cluster's mean picture, titled with its commonest digit and that digit's share."""
    counts = np.array([np.bincount(digits[labels == each], minlength=10) for each in range(10)])
    panels = []
    for each in np.argsort(counts.argmax(axis=1), kind="stable"):
        title = f"{counts[each].max() / counts[each].sum():.0%} are {counts[each].argmax()}"
        panels.append(image_panel(pixels[labels == each].mean(axis=0).reshape(16, 15), title))
    accuracy = clustering_accuracy(digits, labels)
    return Figure(panels, f"Each cluster's mean picture. The accuracy is {accuracy:.0%}.", 5)
