"""The story of DBSCAN: count neighbours, grow each cluster in waves, and leave the noise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...core.arrays import Data, Indices, Labels
from ...dbscan import DBSCAN, NOISE, Census, Radius, Result, Wave, choose_radius
from ...distances import Space
from ...numerics.within_radius import RadiusSearch
from ..marks import GREY, HIGHLIGHT, INK, Curve, Mark, Segments
from ..panels import counted, number
from ..scene import Scene, Shot
from ..stage import MOST_NAMES, Stage
from ..story import Options, default_controls, tell
from .density import about_copies, ball, either, radii_panel, solid_or_hollow
from .partitions import rings

MOST_DISCS, MOST_LINES = 10, 150


@tell.register
def dbscan_story(model: DBSCAN, X: Data, options: Options) -> Iterator[Shot]:
    story = Growth(model, X, options)
    core, labels = story.census.core, story.result.labels
    closest_call = int(np.abs(story.counts - story.needed).argmin())
    if story.radius:
        yield story.choosing(story.radius)
    if options.predict:
        yield story.asking_if_core(closest_call)
    yield story.counting(closest_call)
    yield story.cores()
    for kind in (labels != NOISE, labels == NOISE) if options.predict else ():
        for i in np.flatnonzero(kind & ~core)[np.argsort(-story.counts[kind & ~core])[:1]]:
            yield from story.asking_if_noise(i)
    for t in range(len(story.waves)):
        yield story.wave(t) if t == story.widest_wave else partial(story.wave, t)
    yield story.ending()


@default_controls.register
def dbscan_controls(model: DBSCAN, X: Data) -> dict[str, list[Any]]:
    search = RadiusSearch(Space.of(X, model.metric, model.p))
    eps = model.eps or choose_radius(search, model.min_samples).eps or 1
    factors = 0.3, 0.45, 0.6, 0.8, 1, 1.25, 1.5, 2, 2.5
    return {"eps": [float(f"{eps * f:.2g}") for f in factors], "min_samples": [2, 3, 5, 10, 20]}


class Growth:
    """The scenes of one run."""

    def __init__(self, model: DBSCAN, X: Data, options: Options):
        steps = list(model.steps(X))
        the: dict[type, Any] = {type(step): step for step in steps}
        self.radius, self.census, self.result = the.get(Radius), the[Census], the[Result]
        self.waves = [step for step in steps if isinstance(step, Wave)]
        self.needed = model.min_samples * (self.radius.grain.copies if self.radius else 1)
        self.counts, self.eps = self.census.neighbours.sizes, number(self.census.eps)
        self.joined = np.full(len(self.counts), len(self.waves))  # in which wave
        for t, wave in enumerate(self.waves):
            self.joined[wave.reached] = t
            self.joined[wave.front] = np.minimum(self.joined[wave.front], t)
        self.widest_wave = np.argmax([len(wave.reached) for wave in self.waves] or [0])
        space = Space.of(X, model.metric, model.p)
        self.stage = Stage.by_metric(X, model.metric, options.names)
        self.ball = ball(self.stage, self.census.eps, model.metric, model.p)
        if self.ball is not None and space.table.shape[1] == 2 and len(space) <= MOST_NAMES:
            reach = np.minimum(self.ball.max(), 0.4 * np.ptp(space.table, axis=0).max())
            self.stage = self.stage.including([*(space.table - reach), *(space.table + reach)])
        self.side_panels = []
        if not options.compact and self.needed <= len(space):
            radius, needed = self.radius, max(self.needed, 2) if self.radius else self.needed
            radii = radius.radii if radius else RadiusSearch(space).radii_holding(needed)
            self.side_panels = [radii_panel(radii, self.census.eps, needed)]

    def _scene(self, marks: Sequence[Mark], title: str, caption: str, **more: Any) -> Scene:
        counts = {"neighbours": self.counts}
        return self.stage.scene(marks, title, caption, *self.side_panels, values=counts, **more)

    def _objects(self, labels: Labels | int = GREY) -> list[Mark]:
        return solid_or_hollow(self.stage, labels, self.census.core)

    def _discs(self, objects: Indices | list[int], colour: int) -> list[Mark]:
        if self.ball is None:
            return []
        shown = self.stage.xy[objects][:: 1 + (len(objects) - 1) // MOST_DISCS]
        return [Curve(at + self.ball, colour, 1, fill=0.12 / len(shown) ** 0.5) for at in shown]

    def _near(self, i: int) -> Indices:
        return self.census.neighbours.of([i])

    def _around(self, i: int) -> list[Mark]:
        xy = self.stage.xy
        lines = Segments([(xy[i], at) for at in xy[self._near(i)[:MOST_LINES]]], HIGHLIGHT, 1.5)
        return [*self._discs([i], HIGHLIGHT), lines, rings(self.stage, [i])]

    def _count(self, i: int) -> str:
        verdict = "so it is a core object" if self.census.core[i] else "so it is not core"
        return (
            f"{self.stage.name(i)} has {counted(self.counts[i], 'object')} within eps = {self.eps},"
            f" itself included. It needs {self.needed}, {verdict}."
        )

    def choosing(self, radius: Radius) -> Scene:
        lower, upper = map(number, np.quantile(radius.radii, [0.25, 0.75]))
        caption = (
            f"Half the objects need a radius from {lower} to {upper} to be core. Go 1.5 times "
            f"that span further: eps = {self.eps}."
        )
        if radius.grain.copies > 1:
            copies = about_copies(radius.grain)
            caption = f"{copies} With eps = {self.eps}, all but outliers are core."
        marks = [*self.stage.objects(), rings(self.stage, radius.radii > radius.eps)]
        return self._scene(marks, "Choose the radius", caption, step=radius)

    def counting(self, i: int) -> Scene:
        marks, caption = [*self._around(i), *self.stage.objects()], self._count(i)
        return self._scene(marks, "Count the neighbours", caption, key=True, step=self.census)

    def cores(self) -> Scene:
        marks, core = self._objects(), self.census.core
        caption = f"Every object counts. Core (solid): {core.sum():,} of {len(core):,}."
        return self._scene(marks, "Find the core objects", caption, key=True, step=self.census)

    def wave(self, t: int) -> Scene:
        wave, stage, core = self.waves[t], self.stage, self.census.core
        labels = np.where(self.joined <= t, self.result.labels, NOISE)
        marks = self._discs(wave.front, wave.cluster)
        if 0 < len(wave.reached) <= MOST_LINES:
            recruiters = [np.isin(wave.front, self._near(i)).argmax() for i in wave.reached]
            ends = np.c_[wave.front[recruiters], wave.reached]
            marks.append(Segments(stage.xy[ends], INK, 1.3))
        marks += self._objects(labels)
        if t == 0 or self.waves[t - 1].cluster != wave.cluster:
            marks.append(rings(stage, wave.front))
            who = f"Start at {stage.name(wave.front[0])}, a free core object. It reaches"
        else:
            who = (
                f"{self.stage.some(wave.front, 'core object')} reach{'es' * (len(wave.front) == 1)}"
            )
        caption = f"{who} {self.stage.some(wave.reached, 'free object')}."
        if not core[wave.reached].any():
            size = np.sum(labels == wave.cluster)
            caption += f" No new core object: the cluster is complete, with {size:,}."
        title, key = f"Grow cluster {wave.cluster}", t == self.widest_wave
        return self._scene(marks, title, caption, labels=labels, key=key, step=wave)

    def ending(self) -> Scene:
        labels, core = self.result.labels, self.census.core
        noise = np.sum(labels == NOISE)
        caption = (
            f"{counted(labels.max() + 1, 'cluster')}: {core.sum():,} core (solid), "
            f"{np.sum(~core) - noise:,} border (hollow) and {noise:,} noise (grey, hollow)."
        )
        if not core.any():
            caption = "No object is core, so all are noise. Raise eps, or lower min_samples."
        marks, title = self._objects(labels), f"eps = {self.eps}, min_samples = {self.needed}"
        return self._scene(marks, title, caption, labels=labels, key=True, step=self.result)

    def asking_if_core(self, i: int) -> Scene:
        around = self._around(i) if self.ball is None else self._around(i)[::2]
        caption = f"A core object has {self.needed} or more objects within eps = {self.eps}."
        prompt = f"Is {self.stage.name(i)} a core object?"
        question = either(prompt, ["core", "not core"], not self.census.core[i], self._count(i))
        marks = [*around, *self.stage.objects()]
        return self._scene(marks, "Count the neighbours", caption, question=question)

    def asking_if_noise(self, i: int) -> Iterator[Scene]:
        """The question, and then its answer."""
        name, cores = self.stage.name(i), self._near(i)[self.census.core[self._near(i)]]
        outcome = "a cluster will take it in as border" if len(cores) else "it will stay noise"
        why = f"{name} has {self.stage.some(cores, 'core object')} within eps, so {outcome}."
        question = either(f"What will {name} become?", ["border", "noise"], not len(cores), why)
        marks = [*self._around(i), *self._objects()]
        answer = self._scene(marks, "Border or noise?", why)
        yield replace(answer, caption=f"{name} is not core; solid objects are.", question=question)
        yield answer
