"""`animate`: from an estimator and its data to a player."""

import inspect
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from types import CodeType
from typing import Any

import numpy as np

from ...core.arrays import Data
from ...core.inputs import as_numbers
from ...core.names import matched_by_name
from ..run import built
from ..scene import Scene, Shot
from ..stage import Stage
from ..story import Options, default_controls, tell
from ..tracing import Tracer
from .comparison import compared, side_by_side
from .controls import Control
from .models import as_models, menus_for, parameters, runs_own_code, takes_views, titles, varied
from .player import Player

MOST_OBJECTS = 20_000


def animate(
    model: Any,
    X: Data,
    *,
    names: Sequence[str] | None = None,
    controls: Mapping[str, Iterable[Any]] | None = None,
    predict: bool = False,
    code: Any = False,
) -> Player:
    """Step through `model` on X. A list of models plays side by side.

    A model is an estimator, or your own function of X that yields labels or (labels, centres).
    `controls` gives the parameters to offer and their values, the main one first; {} offers none.
    With `predict`, the player asks what will happen before it shows it.
    With `code`, the source runs beside the picture: True, or the generators to show.
    """
    models = as_models(model)
    _check(models, X, predict)
    X = deepcopy(X)  # the controls rerun later, when the caller's X may have changed
    names = None if names is None else list(matched_by_name(names, X))
    options = Options(names, predict, compact=len(models) > 1, code=bool(code))
    wanted = [] if isinstance(code, bool) else _generators(code)
    if controls is None:
        controls = default_controls(models[0], X) if len(models) == 1 else {}

    def story(**values: Any) -> Iterable[Shot]:
        variants = [varied(each, values) for each in models]
        if len(variants) == 1:
            return _told(variants[0], X, options, wanted)
        metrics = [parameters(each).get("metric") for each in variants]
        shared = replace(options, precomputed="precomputed" in metrics)
        runs = [list(_told(variant, X, shared, wanted)) for variant in variants]
        named = dict(zip(titles(variants), runs, strict=True))
        if len(variants) == 2 and any(map(runs_own_code, variants)):
            return compared(named, Stage.by_metric(X, next(filter(None, metrics), None), names))
        return side_by_side(named)

    own, menus = ChainMap(*map(parameters, models)), menus_for(models, controls)
    return Player(story, [Control.starting_at(name, menus[name], own[name]) for name in menus])


def _check(models: list[Any], X: Data, predict: bool) -> None:
    if not 1 <= len(models) <= 4:
        raise ValueError(f"One to four runs fit side by side, not {len(models)}.")
    if predict and len(models) > 1:
        raise ValueError("predict=True asks about one run at a time. Pass a single model.")
    if (n := _object_count(X, models[0])) > MOST_OBJECTS:
        raise ValueError(
            f"{n:,} objects are too many to animate; the limit is {MOST_OBJECTS:,}. Animate a "
            "sample of the rows, and fit the model to all of them."
        )


def _object_count(X: Data, model: Any) -> int:
    if isinstance(X, list | tuple) and parameters(model).get("metric") in ("gower", "hamming"):
        return len(X)  # its cells may be texts
    if not takes_views(model):
        return np.shape(X)[0] if hasattr(X, "shape") and X.shape else len(as_numbers(X))
    views = list(X.values()) if isinstance(X, Mapping) else X
    if isinstance(views, list | tuple) and views and np.ndim(views[0]):
        return np.shape(views[0])[0]
    return 0  # the method itself says what is wrong with such views


def _generators(code: Any) -> list[CodeType]:
    """Those that the user asks to see."""
    functions = code if isinstance(code, list | tuple) else [code]
    for function in functions:
        if not inspect.isgeneratorfunction(inspect.unwrap(function)):
            name = getattr(function, "__name__", repr(function))
            raise TypeError(f"code takes True, or functions that yield steps; {name} does not.")
    return [inspect.unwrap(function).__code__ for function in functions]


def _told(model: Any, X: Data, options: Options, wanted: list[CodeType]) -> Iterable[Shot]:
    """The story. With code, each scene gets the place in the source at which its step was made."""
    if not options.code:
        return tell(model, X, options)
    with Tracer() as tracer:
        shots = list(tell(model, X, options))

    def placed(shot: Shot) -> Scene:
        scene = built(shot)
        pauses = (p for p in tracer.origin(scene.step) if not wanted or p.code in wanted)
        return replace(scene, pause=next(pauses, None))

    return [placed(shot) if isinstance(shot, Scene) else partial(placed, shot) for shot in shots]
