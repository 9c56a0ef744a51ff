"""The story of GBS and GMC: embed, charge tolls, project, until exactly c components remain."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy.sparse import triu

from ....core.arrays import Data, Graph, Indices, Vector
from ....graphs import symmetrised
from ....laplacians import laplacian
from ....multiview.learned_graphs import Embedding, LearnedGraph, Round, Tolls
from ....numerics.eigen import lowest_eigenpairs
from ...marks import GREY, HIGHLIGHT, Mark, Segments
from ...panels import MOST_NUMBERS, counted, number
from ...scene import Choice, Panel, Question, Scene, Shot
from ...stage import Stage
from ...story import Options, tell
from ..graph_pictures import MOST_EDGES, edges, spectrum_panel
from .graph_fusion import with_links
from .pieces import Gallery, listed, ringed, with_line
from .preparation import opened
from .tolls import Row, embedded, tolls_on

ENDINGS = {
    "components": "No k-means is needed: reading off the components",
    "pooled": "U has too many components. Joining the nearest ones",
    "cut": "U still has too few components. Cutting it spectrally",
}
MOVES = ("Double λ", "Halve λ", "Stop")


@tell.register
def learned_graph_story(model: LearnedGraph, X: Data, options: Options) -> Iterator[Shot]:
    opening, gallery, *steps = opened(model, X, options)
    *rounds, result = (step for step in steps if isinstance(step, Round))
    story = Thinning(gallery, model.n_clusters, rounds, result, options)
    yield from opening.scenes()
    yield view_graphs_scene(gallery, rounds[0].S)
    t = 0
    for step in steps[:-1]:
        match step:
            case Embedding():
                embedding = step
                if story.spells_out(t):
                    yield partial(story.embedding, t, step)
            case Tolls() if story.spells_out(t):
                yield partial(story.charging, t, embedding, step)
                yield partial(story.at, t, step)
            case Round():
                if not story.spells_out(t):
                    yield partial(story.at, t)
                t += 1
    if story.spells_out(result.number):
        yield story.settled
    yield replace(gallery.ending(result.labels, ENDINGS[str(result.outcome)]), key=False)


def view_graphs_scene(gallery: Gallery, S: list[Graph]) -> Scene:
    i = gallery.followed
    panels = [with_links(gallery, v, S[v]) for v in gallery.shown()]
    shares = np.sort(S[0][[i]].data)[::-1]
    fate = (
        f"'s edges (red) get {listed(shares, 2)}"
        if len(shares)
        else " has no words, and so no edges"
    )
    more = f"In {gallery.title(0)}, {gallery.name(i)}{fate}."
    headline = "In each view, every object shares a weight of 1 among its neighbours."
    return gallery.scene(panels, headline, more, key=True)


@dataclass(frozen=True, eq=False)
class Thinning:
    gallery: Gallery
    c: int
    rounds: list[Round]
    result: Round
    options: Options

    def spells_out(self, t: int) -> bool:
        """Whether round t gets its three scenes. On a large graph, the first and last do."""
        wanted = self.is_small or self.options.code or t in (1, self.result.number)
        return t > 0 and wanted and self.rounds[0].U.sum() > 0 and not self.gallery.compact

    def embedding(self, t: int, step: Embedding) -> Scene:
        U = self.rounds[t - 1].U
        stage = embedded(self.gallery.stages[0], step.F)
        graph = self.in_embedding(t, stage, [edges(stage.xy, U)], "U, drawn in the embedding F")
        caption = (
            f"Round {t}. Embed: each object goes to its row of F. Well-linked objects land "
            "together, so a bridge is stretched."
        )
        panels = self.beside(graph, self.spectrum(U), t - 1)[: 2 if self.is_small else 3]
        return Scene(panels, caption, step=step)

    def charging(self, t: int, embedding: Embedding, step: Tolls) -> Scene:
        stage, row = embedded(self.gallery.stages[0], embedding.F), self.row(t, step)
        marks = [*tolls_on(stage.xy, step), ringed(stage, [row.i])]
        title = "each edge's toll" if self.is_small else "orange: more toll than votes"
        graph = self.in_embedding(t, stage, marks, title)
        kept = "F is kept. " * (self.rounds[t - 1].count > self.c)
        caption = (
            f"{kept}Charge: at λ = {number(self.rounds[t].lam)}, each edge pays a toll on its span "
            f"in F, out of the views' votes. We follow {row.name} (ringed)."
        )
        question = row.question(stage) if self.options.predict and self.is_small else None
        panels = self.beside(graph, row.charged(), t - 1)[: 2 if self.is_small else 3]
        return Scene(panels, caption, question, key=t == 1, step=step)

    def at(self, t: int, tolls: Tolls | None = None) -> Scene:
        """U after round t. Given the round's tolls, it shows how one row was projected."""
        step, graph = self.rounds[t], self.graph(t)
        state = f"{len(_pairs(step.U)):,} edges, {counted(step.count, 'component')}."
        question = self.question(t) if self.options.predict and t and not self.is_small else None
        if t == 0:
            headline, more = f"U starts as the mean graph: {state}", f"We want {self.c}."
        else:
            headline = f"λ = {number(step.lam)}: {state}"
            more = self.change(t) + ("" if question else f" {self.verdict(t)}")
        if tolls is None:
            detail = self.spectrum(step.U)
        else:
            row = self.row(t, tolls)
            headline, detail = f"Project each row. {headline}", row.projected()
            graph = graph.plus(ringed(self.gallery.stages[0], [row.i])) if self.is_flat else graph
        panels = [graph] if self.gallery.compact else self.beside(graph, detail, t)
        key = t in (0, self.result.number)
        return self.gallery.scene(
            panels, headline, more, question=question, labels=step.labels, key=key, step=step
        )

    def settled(self) -> Scene:
        step = self.rounds[-1]
        caption = (
            f"U ends with {counted(step.count, 'component')}, and as many eigenvalues "
            f"at 0. The views weigh {listed(step.weights, 2)}."
        )
        panels = self.beside(self.graph(step.number, False), self.spectrum(step.U), step.number)
        return Scene(panels, caption, labels=step.labels, key=True, step=step)

    def row(self, t: int, tolls: Tolls) -> Row:
        """The row that loses most weight on edges that go; if none go, the one that pays most."""
        before, after = (self.rounds[s].U[tolls.i, tolls.j] for s in (t - 1, t))
        lost = before * (after == 0)
        stakes = lost if lost.any() else before * tolls.tolls
        return Row.of(tolls, int(np.bincount(tolls.i, stakes).argmax()), self.gallery.name)

    def change(self, t: int) -> str:
        lost, back = len(self.only_in(t - 1, t)), len(self.only_in(t, t - 1))
        went = f"{lost:,} went{' (red)' * self.is_flat}" if lost else "None went"
        return f"{went}, and {back:,} came back." if back else f"{went}."

    @property
    def is_flat(self) -> bool:
        """Whether the first view's picture is true enough to draw edges on."""
        return self.gallery.stages[0].exact or self.is_small

    @property
    def is_small(self) -> bool:
        return self.gallery.views.n <= MOST_NUMBERS

    def beside(self, graph: Panel, detail: Panel, t: int) -> list[Panel]:
        """The graph always comes first, so that the objects can travel within one panel."""
        panels = [replace(graph, share=1.3), replace(detail, share=1)]
        if self.options.code:
            return panels
        step = self.rounds[t]
        last = self.gallery.matrix(step.U, step.labels, "U") if self.is_small else self.weights(t)
        return [*panels, last]

    def in_embedding(self, t: int, stage: Stage, marks: list[Mark], title: str) -> Panel:
        return stage.panel([*marks, *stage.objects(self.colours(self.rounds[t - 1].labels))], title)

    def spectrum(self, U: Graph) -> Panel:
        panel = spectrum_panel(self.eigenvalues(U), self.c, title="lowest eigenvalues")
        return replace(panel, y=self.tallest.y)

    def weights(self, t: int) -> Panel:
        """The views' bars, on one scale for all the rounds."""
        w, heaviest = self.rounds[t].weights, max(each.weights.max() for each in self.rounds)
        bars = self.gallery.weights_panel(w, largest=1.1 * heaviest)
        return replace(with_line(bars, 1 / len(w), "line: equal weights"), share=0.8)

    def eigenvalues(self, U: Graph) -> Vector:
        return lowest_eigenpairs(laplacian(U), self.c + 2).values.round(9)

    @cached_property
    def tallest(self) -> Panel:
        """The spectrum whose axis all rounds use, so that the eigenvalues are seen to fall."""
        ends = (self.eigenvalues(self.rounds[t].U) for t in (0, -1))
        return spectrum_panel(np.maximum(*ends), self.c)

    def graph(self, t: int, with_lost: bool = True) -> Panel:
        step, stage = self.rounds[t], self.gallery.stages[0]
        if not self.is_flat:
            return self.gallery.matrix(step.U, self.result.labels, "U, sorted by final cluster")
        gone = self.only_in(max(t - 1, 0), t)[: MOST_EDGES * with_lost]
        lost = Segments(
            stage.xy[gone], HIGHLIGHT, 2.5 if self.is_small else 1.2, 0.7, self.is_small
        )
        marks = [edges(stage.xy, step.U), lost, *stage.objects(self.colours(step.labels))]
        return stage.panel(marks, f"U, drawn on {self.gallery.title(0)}")

    def colours(self, labels: Indices) -> Indices:
        """Each component takes the final colour of most of its objects, if that is still free."""
        if not labels.any():
            return np.full(len(labels), GREY)
        colour: list[int] = []
        for part in range(labels.max() + 1):
            wanted = int(np.bincount(self.result.labels[labels == part]).argmax())
            colour.append(max(self.c - 1, *colour) + 1 if wanted in colour else wanted)
        return np.array(colour)[labels]

    def only_in(self, t: int, other: int) -> Indices:
        """The edges that U has after round t, but not after the other round."""
        here, there = (symmetrised(self.rounds[s].U) > 0 for s in (t, other))
        return _pairs(1.0 * (here > there))

    def move(self, t: int) -> int:
        """The place in MOVES of what follows round t."""
        return 2 if t == len(self.rounds) - 1 else int(self.rounds[t].count > self.c)

    def verdict(self, t: int) -> str:
        if self.rounds[t].count == self.c:
            return "That is the number of clusters that we want: stop."
        return (
            f"Fewer than {self.c} components: double λ.",
            f"More than {self.c} components: halve λ and try again.",
            f"Not {self.c} components, but we give up.",
        )[self.move(t)]

    def question(self, t: int) -> Question:
        answers = [(Choice(move), move == MOVES[self.move(t)], self.verdict(t)) for move in MOVES]
        return Question.pick_one(f"We want {self.c}. What next?", answers)


def _pairs(U: Graph) -> Indices:
    """Each edge once, whichever way it points."""
    return np.transpose(triu(symmetrised(U), 1, "csr").nonzero())
