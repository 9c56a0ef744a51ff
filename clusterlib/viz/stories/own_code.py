"""The story of a student's own generator, or of an estimator that has no story: what changed."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...core.arrays import Data
from ...core.estimator import Estimator
from ...core.inputs import as_table
from ..marks import Mark, Segments
from ..own_code import OwnCode, OwnStep, as_centres
from ..panels import counted, number
from ..run import built
from ..scene import Scene, Shot
from ..stage import Stage
from ..story import Options, tell
from .partitions import rings


@tell.register
def own_story(model: OwnCode, X: Data, options: Options) -> Iterator[Shot]:
    stage = _stage(X, options, "precomputed" if options.precomputed else None)
    steps, trouble = model.run(as_table(X))
    if options.precomputed:  # a map of distances has no place for centres
        steps = [step._replace(centres=None) for step in steps]
    shots = _shots(stage, model.title, steps)
    yield from shots
    if trouble:
        last = built(shots[-1]) if shots else stage.scene(stage.objects(), model.title, "")
        yield replace(last, caption=trouble.words, key=True, step=trouble.origin, failed=True)


@tell.register(object)
def labels_story(model: Any, X: Data, options: Options) -> list[Shot]:
    """The steps that carry labels, or else the result alone."""
    stage, steps = _stage(X, options, getattr(model, "metric", None)), []
    for step in model.steps(X) if isinstance(model, Estimator) else []:
        if (labels := getattr(step, "labels", None)) is not None:
            centres = getattr(step, "centres", None) if stage.exact else None
            steps.append(OwnStep(np.array(labels), as_centres(centres, len(stage.values)), step))
    steps = steps or [OwnStep(np.asarray(deepcopy(model).fit_predict(X)))]
    return _shots(stage, type(model).__name__, steps)


def _stage(X: Data, options: Options, metric: object) -> Stage:
    if options.predict:
        raise ValueError("predict=True needs one of the library's estimators.")
    return Stage.by_metric(X, metric, options.names)


def _shots(stage: Stage, title: str, steps: list[OwnStep]) -> list[Shot]:
    if centres := [step.centres for step in steps if step.centres is not None]:
        stage = stage.including(np.vstack(centres))
    befores = [None, *steps][:-1]
    return [partial(_scene, stage, title, *pair) for pair in zip(befores, steps, strict=True)]


def _scene(stage: Stage, title: str, before: OwnStep | None, step: OwnStep) -> Scene:
    count, outside = len(set(step.labels) - {-1}), np.sum(step.labels < 0)
    caption = counted(count, "cluster") + f", {outside} in none" * bool(outside) + "."
    marks: list[Mark] = stage.objects(step.labels)
    if before is not None:
        moved = np.flatnonzero(step.labels != before.labels)
        caption += f" {stage.group(moved)} changed label." if len(moved) else " No label changed."
        marks.append(rings(stage, moved))
    if step.centres is not None:
        xy = stage.project(step.centres)
        if before and before.centres is not None and len(before.centres) == len(xy):
            marks.append(Segments(np.stack([stage.project(before.centres), xy], axis=1)))
            farthest = np.linalg.norm(step.centres - before.centres, axis=1).max(initial=0)
            caption += f" Centres moved at most {number(farthest)}."
        marks.append(stage.stars(step.centres, step.labels))
    panel = stage.panel(marks, title)
    return Scene([panel], caption, labels=step.labels, centres=step.centres, step=step.origin)
