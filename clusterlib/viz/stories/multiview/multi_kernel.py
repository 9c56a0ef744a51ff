"""The story of multi-kernel clustering: the kernels, their weights moving, and the mixture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ....core.arrays import Data, Labels, Matrix
from ....multiview.endings import Latent
from ....multiview.multi_kernel import Mixture, MultiKernel
from ...marks import GREY
from ...panels import bars_panel, matrix_panel, number
from ...scene import Choice, Panel, Question, Scene, Shot
from ...story import Options, tell
from .endings import cut
from .pieces import Gallery, embedding_panel
from .preparation import opened

MOST_BARS = 9
RULES = {
    "min-max": "Weight flows to the kernels that the clusters explain least.",
    "classical": "Weight flows to the kernels that the clusters explain best.",
    "equal": "Equal weights never move.",
}


@tell.register
def multi_kernel_story(model: MultiKernel, X: Data, options: Options) -> Iterator[Shot]:
    opening, gallery, *steps = opened(model, X, options)
    rounds, result = [step for step in steps if isinstance(step, Mixture)], steps[-1]
    story = Mixing(gallery, model, rounds, result.labels)
    yield from opening.scenes()
    if len(model.kinds) == 1:
        yield partial(story.kernels, gallery.shown())
    else:
        yield from (partial(story.kernels, [v]) for v in gallery.shown(3))
    for t in range(len(rounds)):
        asks = options.predict and t == 0 and len(rounds) > 1 and rounds[0].w.size <= MOST_BARS
        yield replace(story.at(t), question=story.question()) if asks else partial(story.at, t)
    weights = story.table(rounds[-1].w, "final weights w", story.heaviest)
    Y = next(step.Y for step in steps if isinstance(step, Latent))
    panels = [weights, embedding_panel(gallery, Y, GREY, "the new coordinates")]
    headline = f"The mixture's {Y.shape[1]} leading eigenvectors give new coordinates."
    yield gallery.scene(panels, headline, "Next, spectral clustering joins neighbours there.")
    yield from cut(gallery, result, steps)


@dataclass(frozen=True, eq=False)
class Mixing:
    gallery: Gallery
    model: MultiKernel
    rounds: list[Mixture]
    labels: Labels

    @property
    def names(self) -> list[str]:
        views, kinds = map(self.gallery.title, range(len(self.gallery.stages))), self.model.kinds
        return [f"{view}, {kind}" if len(kinds) > 1 else view for view in views for kind in kinds]

    @property
    def heaviest(self) -> float:
        return max(step.w.max() for step in self.rounds) or 1

    def table(self, values: Matrix, title: str, largest: float) -> Panel:
        """A number for each kernel: as bars, or in a grid if there are many."""
        if values.size <= MOST_BARS:
            bars = dict(zip(self.names, values.ravel().round(3), strict=True))
            by_view = np.indices(values.shape)[0].ravel()
            return bars_panel(bars, title, colour=by_view, largest=largest, digits=2)
        views, kinds = self.gallery.views.names, [kind[:5] for kind in self.model.kinds]
        return matrix_panel(
            values.round(3), views, title, column_names=kinds, largest=largest, digits=2
        )

    def kernels(self, views: Sequence[int]) -> Scene:
        gallery, K, first = self.gallery, self.rounds[0].kernels, views[0] == 0
        panels = [
            gallery.matrix(K[v, j], self.labels, f"{gallery.title(v)}, {kind}")
            for v in views
            for j, kind in enumerate(self.model.kinds)
        ]
        headline = "A kernel scores each pair: blue is alike, orange unlike."
        return gallery.scene(panels, headline, gallery.sorting.strip() * first, key=first)

    def at(self, t: int) -> Scene:
        step, final = self.rounds[t], t == len(self.rounds) - 1
        mixture = np.tensordot(step.w**2, step.kernels)
        panels = [
            self.table(step.w, "weights w", self.heaviest),
            self.gallery.matrix(mixture / (mixture.trace() or 1), self.labels, "the mixture K(w)"),
            self.table(step.h.clip(min=0), "share explained, h", 1),
        ]
        panels = panels[::2] if self.gallery.beside_code else panels
        panels = panels[:1] if self.gallery.compact else panels
        headline = f"Round {step.t}: the sum of w²h is {step.objective:.4f}."
        more = RULES[self.model.weighting]
        if t == 0 and not final:
            more = "From equal weights: H holds the leading eigenvectors of the mixture."
        elif final and t:
            end = "Stopped by max_iter" if step.t == self.model.max_iter else "The weights settle"
            more = f"{end}; the heaviest is {self.names[step.w.argmax()]}, at {step.w.max():.2f}."
        return self.gallery.scene(panels, headline, more, step=step, key=t == 0 or final)

    def question(self) -> Question:
        now, then = self.rounds[0], self.rounds[1].w.ravel()

        def answer(j: int, name: str) -> tuple[Choice, bool, str]:
            why = f"With h = {number(now.h.flat[j], 2)}, its weight becomes {number(then[j], 2)}."
            choice, right = Choice(name, [(now.w.flat[j], j)]), np.isclose(then[j], then.max())
            return choice, bool(right), f"{why} {RULES[self.model.weighting]}"

        answers = [answer(j, name) for j, name in enumerate(self.names)]
        return Question.pick_one("Which kernel will gain the most weight?", answers)
