"""The story of spectral clustering: graph, matrices, eigenvectors, embedding, k-means, cut."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import takewhile
from typing import Any

import numpy as np

from ...core.arrays import Data, Graph, Labels, Vector
from ...core.inputs import as_rows
from ...core.names import row_names
from ...embedding import spectrum
from ...graph_choice import Chosen
from ...graphs import GRAPHS, SIMILARITIES
from ...kmeans import Step
from ...laplacians import LAPLACIANS, degrees, laplacian
from ...numerics.centres import centroids, squared_errors
from ...spectral import (
    Embedding,
    Grouping,
    Partition,
    Similarities,
    SpectralClustering,
    SpectralStep,
    Spectrum,
    Weights,
)
from ..marks import HIGHLIGHT, INK, Boxes, Mark, Segments
from ..panels import MOST_NUMBERS, counted, number
from ..scene import Panel, Scene, Shot
from ..stage import Stage
from ..story import Options, default_controls, tell
from . import spectral_words as words
from .graph_pictures import (
    cut_edges,
    edges,
    graph_matrix_panel,
    graph_stage,
    painted,
    spectrum_panel,
)
from .journey import Journey
from .partitions import rings
from .spectral_choices import central, choice_scene, circles, layers_scene, trial_scene

MOST_VECTORS, MORE_VALUES = 4, 5
COUNTS = (2, 3, 4, 6, 8, 10, 15, 20, 30)
WIDTHS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2)  # as shares of the data's spread
RADII = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3)  # as shares of the given radius


@tell.register
def spectral_story(model: SpectralClustering, X: Data, options: Options) -> Iterator[Shot]:
    story = Cutting.of(model, X, options)
    yield story.scene(story.stage.objects(), "The objects", None, words.opening(model, story.n))
    if not options.compact:
        yield from story.choices("layers", "n_neighbors", "strays", "epsilon", "sigma")
        if model.graph != "precomputed":
            yield story.neighbourhood
    yield story.graph()
    if not options.compact:
        if story.n > MOST_NUMBERS:
            yield story.blocks
        yield story.laplacian
    if options.predict:
        yield replace(story.graph(), question=words.zeros_question(story.pieces), key=False)
    if not options.compact:
        yield from story.choices("copies", "pooling")
    yield story.eigenvalues()
    yield from (partial(story.eigenvector, j) for j in range(min(model.n_clusters, MOST_VECTORS)))
    yield story.departure
    yield story.arrival()
    # Runs that play side by side stay in step if each shows only where k-means ends.
    yield from (partial(story.grouping, step) for step in story.kmeans[-1 * options.compact :])
    yield story.result()


@default_controls.register
def spectral_controls(model: SpectralClustering, X: Data) -> dict[str, list[Any]]:
    n = np.shape(X)[0]
    always: dict[str, list[Any]] = {
        "n_clusters": list(range(2, min(6, n) + 1)),
        "laplacian": list(LAPLACIANS),
    }
    if model.graph == "precomputed":
        return always
    rows, together = as_rows(X), np.zeros(n, np.intp)
    spread = np.sqrt(squared_errors(rows, together, centroids(rows, together, 1)).mean()) or 1
    joining: dict[str, list[Any]] = {
        "n_neighbors": [None, *(k for k in COUNTS if k < n)],
        "graph": list(GRAPHS if n <= 2000 else GRAPHS[:2]),
    }
    if model.epsilon is not None:
        joining = {"epsilon": [model.epsilon * share for share in RADII]}
    sigmas = sorted({float(f"{share * spread:.1g}") for share in WIDTHS})
    return {**joining, "similarity": list(SIMILARITIES), "sigma": [None, *sigmas], **always}


def _kmeans_shown(steps: list[SpectralStep]) -> list[Grouping]:
    """The first start up to its last change, and then the best start if that ends elsewhere."""
    rounds = [s for s in steps if isinstance(s, Grouping)]
    is_draw = [not isinstance(step.kmeans, Step) for step in rounds]
    first = list(takewhile(lambda s: isinstance(s.kmeans, Step), rounds[is_draw.index(False) :]))
    first = first[:-1] or first  # the last assignment changes nothing
    is_best = np.array_equal(_inner(first[-1]).labels, _inner(rounds[-1]).labels)
    return first if is_best else [*first, rounds[-1]]


def _inner(step: Grouping) -> Step:
    assert isinstance(step.kmeans, Step)
    return step.kmeans


@dataclass(eq=False)
class Cutting:
    """The scenes of one run: the graph on the left, and what is made of it on the right."""

    model: SpectralClustering
    X: Data
    stage: Stage
    chosen: dict[str, Chosen]
    similarities: Similarities
    weights: Weights
    spectrum: Spectrum
    embedding: Embedding
    kmeans: list[Grouping]
    partition: Partition
    compact: bool

    @classmethod
    def of(cls, model: SpectralClustering, X: Data, options: Options) -> "Cutting":
        steps = list(model.steps(X))
        the: dict[type, Any] = {type(step): step for step in steps}
        if model.graph == "precomputed":
            stage = graph_stage(the[Weights].W, options.names or row_names(X))
        else:
            stage = Stage.of(X, options.names)
        return cls(
            model,
            X,
            stage,
            {step.name: step for step in steps if isinstance(step, Chosen)},
            the[Similarities],
            the[Weights],
            the[Spectrum],
            the[Embedding],
            _kmeans_shown(steps),
            the[Partition],
            options.compact,
        )

    @property
    def epsilon(self) -> float | None:
        return self.chosen["epsilon"].value if "epsilon" in self.chosen else self.model.epsilon

    @property
    def n(self) -> int:
        return len(self.stage.xy)

    @property
    def pieces(self) -> int:
        return int(self.weights.components.max()) + 1

    @cached_property
    def edges(self) -> Mark:
        return edges(self.stage.xy, self.weights.W)

    @cached_property
    def title(self) -> str:
        graph = "The graph" if self.epsilon is None else f"ε = {number(self.epsilon)}"
        return f"{graph}: {counted(self.pieces, 'component')}"

    @cached_property
    def lowest(self) -> Spectrum:
        """A few more eigenpairs than the method needs, to show what comes after them."""
        count = self.model.n_clusters + MORE_VALUES
        copies = self.chosen.get("copies")
        together = np.unique(copies.value, return_inverse=True)[1] if copies else None
        return Spectrum(*spectrum(self.weights.W, count, self.model.laplacian, together))

    @cached_property
    def places(self) -> Labels:
        """An order of the objects: by cluster, and within it along the next eigenvectors."""
        along: Vector = self.lowest.eigenvectors[:, self.pieces :][:, :3].sum(axis=1)
        return np.lexsort([along, self.partition.labels]).argsort()

    @cached_property
    def journey(self) -> Journey:
        return Journey.of(self.stage, self.partition.F, self.weights.W)

    def scene(
        self, marks: list[Mark], title: str, beside: Panel | None, caption: str, **more: Any
    ) -> Scene:
        panels = [self.stage.panel(marks, title), *([beside] if beside else [])]
        return Scene(panels, caption, **more)

    def beside_graph(self, panel: Panel, caption: str, step: object, **more: Any) -> Scene:
        marks = [self.edges, *self.stage.objects()]
        return self.scene(marks, self.title, panel, caption, step=step, **more)

    def matrix(self, M: Graph, title: str, in_order: bool = True) -> Panel:
        places = self.places if in_order else np.arange(self.n)
        return graph_matrix_panel(M, self.stage, places, title)

    def choice(self, step: Chosen) -> Scene:
        if step.name == "layers":
            return layers_scene(step, self.X, self.model.n_clusters, self.stage.size)
        return choice_scene(step, self.model, self.stage, self.edges, self.weights.components)

    def choices(self, *names: str) -> Iterator[Shot]:
        for step in (self.chosen[name] for name in names if name in self.chosen):
            for k in step.graphs:
                yield partial(trial_scene, step, k, self.stage, self.model.n_clusters)
            yield partial(self.choice, step)

    def neighbourhood(self) -> Scene:
        stage, i = self.stage, central(self.stage)
        row = self.similarities.S.T @ (np.arange(self.n) == i)
        joined = np.flatnonzero(row)
        lines = np.stack([stage.xy[0 * joined + i], stage.xy[joined]], axis=1)
        marks: list[Mark] = [
            Segments(lines, HIGHLIGHT, 2, 0.25 + 0.75 * row[joined] / (row.max() or 1))
        ]
        if self.epsilon is not None:
            marks += circles(stage, np.array([i]), np.array([self.epsilon]))
        marks += [*stage.objects(), rings(stage, [i])]
        k = self.similarities.n_neighbors
        caption = words.neighbourhood(self.model, k, self.epsilon, stage.name(i), row[joined])
        return self.scene(marks, "One object", None, caption, step=self.similarities)

    def graph(self) -> Scene:
        W = self.weights.W
        panel = self.matrix(W, "Weights W", in_order=self.compact)
        caption, degree = words.graph(W, self.pieces, self.compact), {"degree": degrees(W)}
        return self.beside_graph(panel, caption, self.weights, key=True, values=degree)

    def blocks(self) -> Scene:
        panel = self.matrix(self.weights.W, "W, reordered")
        shares = np.r_[0, np.bincount(self.partition.labels).cumsum()] / self.n
        corners = np.outer(shares * (panel.x.stop + 0.5) - 0.5, (1, 1))
        outlines = Boxes(np.stack([corners[:-1], corners[1:]], axis=1), INK, fill=0, width=1.5)
        return self.beside_graph(panel.plus(outlines), words.BLOCKS, self.weights)

    def laplacian(self) -> Scene:
        kind = self.model.laplacian
        panel = self.matrix(laplacian(self.weights.W, kind), "Laplacian")
        return self.beside_graph(panel, words.LAPLACIAN[kind], self.spectrum)

    def eigenvalues(self) -> Scene:
        values, c = self.lowest.eigenvalues, self.model.n_clusters
        caption = words.eigenvalues(values, c, self.pieces, self.compact)
        return self.beside_graph(spectrum_panel(values, c), caption, self.spectrum, key=True)

    def eigenvector(self, j: int) -> Scene:
        f, c = self.spectrum.eigenvectors[:, j], self.model.n_clusters
        marks = [self.edges, *painted(self.stage, f)]
        panel = spectrum_panel(self.lowest.eigenvalues, c, j)
        caption = words.eigenvector(j, self.spectrum.eigenvalues[j], self.pieces, c, self.compact)
        title = f"Eigenvector {j + 1}"
        return self.scene(marks, title, panel, caption, step=self.spectrum, values={"f": f})

    def departure(self) -> Scene:
        caption = words.departure(self.model, self.compact)
        return self.beside_graph(self.journey.departure(), caption, self.embedding)

    def arrival(self) -> Scene:
        caption = words.arrival(self.model.n_clusters, self.pieces, self.compact)
        return self.beside_graph(self.journey.arrival(), caption, self.embedding, key=True)

    def grouping(self, step: Grouping) -> Scene:
        panel, caption = (
            self.journey.grouped(_inner(step)),
            words.grouping(_inner(step), self.compact),
        )
        return self.beside_graph(panel, caption, step, labels=_inner(step).labels)

    def result(self) -> Scene:
        labels, W = self.partition.labels, self.weights.W
        marks = [self.edges, cut_edges(self.stage.xy, W, labels), *self.stage.objects(labels)]
        caption = words.result(self.model, W, labels, self.compact)
        panel = self.journey.grouped(_inner(self.kmeans[-1]))
        return self.scene(
            marks, self.title, panel, caption, labels=labels, key=True, step=self.partition
        )
