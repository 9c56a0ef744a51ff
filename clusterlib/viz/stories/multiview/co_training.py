"""The story of co-training: each view's own clusters, round by round, and the advice between."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment

from ....core.arrays import Data, Labels, Mask, Matrix
from ....kmeans import kmeans
from ....multiview.co_training import CoTraining, Round
from ...marks import INK, Points
from ...panels import MOST_NUMBERS, curves_panel
from ...scene import Choice, Panel, Question, Scene, Shot
from ...story import Options, tell
from .endings import grouping
from .pieces import Gallery, products
from .preparation import opened


@tell.register
def co_training_story(model: CoTraining, X: Data, options: Options) -> Iterator[Shot]:
    opening, gallery, *rounds, result = opened(model, X, options)
    opinions = [[opinion(F, result.labels) for F in step.embeddings] for step in rounds]
    settled = disputed(opinions[0]) & ~disputed(opinions[-1])
    gallery = replace(gallery, followed=int(np.argmax(1 * disputed(opinions[0]) + settled)))
    story = Rounds(gallery, rounds, opinions, result.labels, options.predict)
    yield from opening.scenes(gallery.followed)
    for t in range(len(rounds) if len(gallery.stages) > 1 else 0):
        if t == 1:
            yield from (partial(story.advice, v) for v in gallery.shown(2))
        yield partial(story.after, t)
    yield from grouping(gallery, result.F, result.labels, step=result)


def opinion(F: Matrix, final: Labels) -> Labels:
    """The clusters that one view would choose, numbered to match the final ones."""
    c = F.shape[1]
    labels = kmeans(F, c, np.random.default_rng(0), n_init=3).labels
    overlaps = np.bincount(c * labels + final, minlength=c * c).reshape(c, c)
    return linear_sum_assignment(overlaps, maximize=True)[1][labels]


def disputed(opinions: list[Labels]) -> Mask:
    return np.ptp(opinions, axis=0) > 0


@dataclass(frozen=True, eq=False)
class Rounds:
    gallery: Gallery
    rounds: list[Round]
    opinions: list[list[Labels]]
    final: Labels
    predict: bool

    def agreement(self, t: int) -> float:
        """The percentage of objects on which two views agree, averaged over the pairs of views."""
        return 100 * float(np.mean([a == b for a, b in combinations(self.opinions[t], 2)]))

    def view(self, v: int, t: int) -> Panel:
        """View v's own clusters, with the disputed objects outlined. Many edges would hide them."""
        own, stage = self.opinions[t], self.gallery.stages[v]
        graph = self.rounds[t].graphs[v] if len(self.final) <= MOST_NUMBERS else None
        outlines = Points(stage.xy[disputed(own)], INK, stage.size + 3.5, style="hollow")
        return self.gallery.panel(v, own[v], graph).plus(outlines)

    def after(self, t: int) -> Scene:
        gallery, own, times = self.gallery, self.opinions[t], range(len(self.rounds))
        panels = [self.view(v, t) for v in gallery.shown(3)]
        if not (gallery.compact or gallery.beside_code):
            curve = [self.agreement(s) for s in times]
            agreeing = curves_panel(times, curve, "views agree, %", "round", upto=t + 1)
            panels.append(replace(agreeing, share=0.6))
        when = f"After round {t}" if t else "On their own"
        headline = f"{when}, two views agree on {self.agreement(t):.0f}% of the objects."
        more = "Colours show each view's own clusters. " * (t == 0)
        if quarrels := disputed(own).sum():
            more += f"Rings mark the {quarrels:,} in dispute."
        question = self.question() if self.predict and t == 0 and len(times) > 1 else None
        key = t in (0, times[-1])
        return gallery.scene(
            panels, headline, more, labels=own[0], key=key, question=question, step=self.rounds[t]
        )

    def question(self) -> Question | None:
        gallery, i = self.gallery, self.gallery.followed
        sides = [self.opinions[0][v][i] for v in gallery.shown(3)]
        if len(set(sides)) < 2 or self.final[i] not in sides:
            return None
        winner = gallery.title(sides.index(self.final[i]))
        why = f"{gallery.name(i)} ends where {winner} put it. Step on to see the advice."
        answers = [
            (Choice(gallery.title(v)), side == self.final[i], why) for v, side in enumerate(sides)
        ]
        prompt = f"The views disagree about {gallery.name(i)}. Which will have its way?"
        return Question.pick_one(prompt, answers)

    def advice(self, v: int) -> Scene:
        gallery, (before, after) = self.gallery, self.rounds[:2]
        others = np.hstack(before.embeddings[:v] + before.embeddings[v + 1 :])
        adviser = gallery.title(1 - v) if len(before.graphs) == 2 else "the other views"
        panels = [
            gallery.matrix(before.graphs[v], self.final, f"W: the graph of {gallery.title(v)}"),
            gallery.matrix(products(others), self.final, f"P: advice from {adviser}"),
            gallery.matrix(after.graphs[v], self.final, "the advised graph"),
        ]
        panels = panels[1:] if gallery.beside_code else panels
        more = "Edge (i, j) is strong if the adviser groups i with j's neighbours."
        headline = f"Round 1: {gallery.title(v)} takes advice."
        return gallery.scene(
            panels, headline, more + gallery.sorting * (v == 0), step=after, key=v == 0
        )
