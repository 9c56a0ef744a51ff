"""Several runs side by side, on one slider.

Two runs can also be kept level, with the first step at which they part marked. One may take two
steps where the other takes one, or number its clusters otherwise. So they are compared by the
partitions that they pass through, not step by step.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from ...core.arrays import Labels, Matrix
from ...core.copies import distinct_rows
from ..marks import INK, SQUARE, Points
from ..panels import number
from ..run import built
from ..scene import Scene, Shot
from ..stage import Stage
from ..stories.partitions import coloured_like


def side_by_side(stories: Mapping[str, Sequence[Shot]]) -> Iterator[Shot]:
    """A column for each named run. One that ends early waits at its last scene."""
    for step in range(max(map(len, stories.values()))):
        yield partial(_joined, stories, step)


def _joined(stories: Mapping[str, Sequence[Shot]], step: int) -> Scene:
    scenes = {name: built(shots[min(step, len(shots) - 1)]) for name, shots in stories.items()}
    columns = [
        [replace(scene.panels[0], title=name), *scene.panels[1:2]] for name, scene in scenes.items()
    ]
    panels = [replace(panel, share=1) for row in zip(*columns, strict=False) for panel in row]
    captions = [f"{name}: {scene.caption}" for name, scene in scenes.items()]
    if len({scene.caption for scene in scenes.values()}) == 1:
        captions = [next(iter(scenes.values())).caption]
    key = any(scene.key for name, scene in scenes.items() if step < len(stories[name]))
    pause = next((scene.pause for scene in scenes.values() if scene.pause), None)
    return Scene(panels, "\n".join(captions), key=key, columns=len(scenes), pause=pause)


@dataclass
class Phase:
    """The steps from one new partition up to the next."""

    partition: Labels
    start: int
    labels: Labels  # as the run itself numbers them
    centres: dict[int, Matrix] = field(default_factory=dict)  # by step


class Difference(NamedTuple):
    step: int
    words: str
    objects: Sequence[int] = ()


def compared(runs: Mapping[str, Sequence[Shot]], stage: Stage) -> list[Shot]:
    level, difference = _levelled(runs, stage)
    shots = list(side_by_side(level))
    if difference is None:
        failed = [name for name, own in runs.items() if built(own[-1]).failed]
        words = "✓ The runs formed the same clusters."
        if failed:
            words = f"✗ The clusters agree, but {failed[0]} does not end properly."
        difference = Difference(len(shots) - 1, words)
    return [
        _marked(built(shot), stage, difference)
        if step == difference.step
        else partial(_plain, shot)
        for step, shot in enumerate(shots)
    ]


def _levelled(
    runs: Mapping[str, Sequence[Shot]], stage: Stage
) -> tuple[dict[str, list[Shot]], Difference | None]:
    """The runs, each waiting for the other for as long as they agree."""
    names, phases = list(runs), [list(_phases(shots)) for shots in runs.values()]
    steps: list[list[int]] = [[], []]
    difference = None
    for place, pair in enumerate(zip_longest(*phases)):
        now = len(steps[0])
        if None in pair:
            words = f"{names[pair.index(None)]} has ended, but the other run goes on."
            difference = Difference(now, words)
        elif not np.array_equal(pair[0].partition, pair[1].partition):
            ours, theirs = (phase.partition for phase in pair)
            apart = np.flatnonzero(coloured_like(theirs, ours) != theirs).tolist()
            words = f"the runs disagree on where to put {stage.group(apart)}."
            difference = Difference(now, words, apart)
        else:
            difference = _other_centres([own[place - 1 : place + 1] for own in phases], now)
        for own, shots, taken in zip(phases, runs.values(), steps, strict=True):
            edges = [*(phase.start for phase in own[place : place + 2]), len(shots), len(shots)]
            taken += range(edges[0], len(shots) if difference else edges[1])
        if difference:
            difference = difference._replace(words=f"✗ First difference: {difference.words}")
            break
        length = max(map(len, steps))
        for taken in steps:
            taken += [taken[-1] if taken else 0] * (length - len(taken))
    level = {name: [runs[name][i] for i in taken] for name, taken in zip(names, steps, strict=True)}
    return level, difference


def _phases(shots: Sequence[Shot]) -> Iterator[Phase]:
    """The first phase, perhaps of no steps, is the opening in which nothing is grouped yet."""
    phase = Phase(np.arange(0), 0, np.arange(0))
    seen: set[int] = set()
    for step, scene in enumerate(map(built, shots)):
        partition = None if scene.labels is None else _canonical(np.asarray(scene.labels))
        if partition is not None and hash(partition.tobytes()) not in seen:
            blank = partition.max() <= 0 and np.ptp(partition) == 0
            if seen or not (blank or partition.max() == len(partition) - 1):
                seen.add(hash(partition.tobytes()))
                yield phase
                phase = Phase(partition, step, np.asarray(scene.labels))
        if scene.centres is not None:
            phase.centres[step] = np.asarray(scene.centres, dtype=float)
    yield phase


def _canonical(labels: Labels) -> Labels:
    """Clusters numbered in order of their first member; -1 stays."""
    canonical = np.full(len(labels), -1)
    canonical[labels >= 0] = distinct_rows(labels[labels >= 0, None]).place
    return canonical


def _other_centres(recent: list[list[Phase]], now: int) -> Difference | None:
    """A run may show the centres from before or after an update, so either counts as the same."""
    if not all(phases and phases[-1].centres for phases in recent):
        return None
    fewer, more = sorted(recent, key=lambda phases: len(phases[-1].centres))
    known = [centres for phase in more for centres in phase.centres.values()]
    for step, centres in fewer[-1].centres.items():
        tolerance = 1e-5 * np.ptp(centres, axis=0).max() + 1e-12 * np.abs(centres).max()
        if not any(_gap(centres, other) <= tolerance for other in known):
            words = _how_centres_differ(fewer[-1], more[-1], step)
            return Difference(now + step - fewer[-1].start, f"the clusters agree, but {words}.")
    return None


def _gap(centres: Matrix, others: Matrix) -> float:
    """The widest distance once the centres are paired off, in whatever order they come."""
    if len(centres) != len(others):
        return np.inf
    distances = cdist(centres, others)
    return float(distances[linear_sum_assignment(distances)].max())


def _how_centres_differ(own: Phase, other: Phase, step: int) -> str:
    opening = step == own.start and len(own.centres) > 1
    centres, theirs = own.centres[step], other.centres[(min if opening else max)(other.centres)]
    if len(centres) != len(theirs):
        fewer, more = sorted([len(centres), len(theirs)])
        return f"one run has {more} centres and the other {fewer}"
    gap, inside = _gap(centres, theirs), own.labels >= 0
    if inside.any() and max(own.labels.max(), other.labels.max()) < len(centres):
        same_cluster = centres[own.labels[inside]] - theirs[other.labels[inside]]
        gap = np.linalg.norm(same_cluster, axis=1).max() or gap
    return f"a centre is {number(gap)} away from the other run's"


def _marked(scene: Scene, stage: Stage, difference: Difference) -> Scene:
    # Red rings already mean "changed".
    frames = Points(stage.xy[[*difference.objects]], INK, stage.size + 10, SQUARE, style="hollow")
    # A run that draws the objects on another map gets no frames: they would be in the wrong places.
    panels = [
        panel.plus(frames) if place < 2 and panel.x.label == stage.x.label else panel
        for place, panel in enumerate(scene.panels)
    ]
    caption = f"{difference.words}\n{scene.caption}"
    return replace(scene, panels=panels, caption=caption, key=True, verdict=difference.words)


def _plain(shot: Shot) -> Scene:
    """Only the marked scene is key, so that it is the poster."""
    return replace(built(shot), key=False)
