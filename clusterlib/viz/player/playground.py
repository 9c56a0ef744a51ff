"""`playground`: draw points by hand, and watch an algorithm run on them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

import clusterlib

from ...core.arrays import Data, Labels, Matrix
from ...core.inputs import as_table
from ...core.parameters import check_count
from ..run import Run, built, record
from ..scene import Axis, Panel, Scene, Shot
from ..stage import Stage, unpacked
from ..story import Options, default_controls, tell
from .board import MOST_POINTS, REACH, Board
from .controls import Control, chosen_places, described, values_at
from .models import as_models, menus_for, parameters, takes_views, titles, varied
from .player import OFFLINE, Player, outputs_reach_python

SCENES_AT_HAND = 30  # few enough to follow the hand at once
SHAPE = 1.25  # the board's width over its height
# The methods that start from centres: the parameter that takes them, and the one that counts them.
STARTS = {
    "KMeans": ("init", "n_clusters"),
    "ConstrainedKMeans": ("init", "n_clusters"),
    "GaussianMixture": ("means_init", "n_components"),
}
SETTLED_BY_STARS = ("init", "init_params", "n_init", "random_state")
COUNTS = {"n_clusters", "n_components"}


@dataclass(frozen=True)
class State:
    """All that undo brings back."""

    board: Board
    method: int = 0
    values: Mapping[str, Any] = field(default_factory=dict)  # what the user has chosen, by name


class Playground(Player):
    """`points`, `centres`, `labels` and `model` always hold what the board shows."""

    _without_python = "Drawing and dragging need the running notebook. These are its first points."

    def __init__(
        self, models: list[Any], board: Board, offered: Mapping[str, Sequence[Any]] | None
    ) -> None:
        self.board = board
        self.models, self._offered = models, offered
        self._sample = board.points if len(board.points) > 9 else _blobs()
        self._rng = np.random.default_rng(0)
        self._history: list[State] = []
        self._show(State(_with_own_start(board, models[0])))

    @property
    def points(self) -> Matrix:
        return self.board.points.copy()

    @property
    def centres(self) -> Matrix:
        """The starting centres, for a method that takes them."""
        return self.board.centres.copy()

    def choose(self, place: int) -> None:
        """Switch to one of the models. Dragged centres and the number of clusters stay."""
        state = self._history[-1]
        counts = {name: value for name, value in state.values.items() if name in COUNTS}
        self._show(State(_with_own_start(state.board, self.models[place]), place, counts))

    def use(self, tool: str, shares: Data) -> None:
        """Apply a gesture, given as shares of the board's width and height."""
        self._change(self.board.after(tool, self.board.at(np.array(shares)), self._rng))

    def clear(self) -> None:
        self._change(replace(self.board, points=np.empty((0, 2))))

    def undo(self) -> None:
        if len(self._history) > 1:
            self._history.pop()
            self._show(self._history.pop())

    def update(self, **values: Any) -> Run:
        """Run the model with other values of its parameters."""
        state = self._history[-1]
        if changed := {k: v for k, v in values.items() if v is not self._chosen.get(k, self)}:
            count = {name: changed[given] for given in changed.keys() & COUNTS for name in COUNTS}
            self._show(replace(state, values={**state.values, **changed, **count}))
        return self.run

    def _change(self, board: Board) -> None:
        """Centres that this method does not show are kept for the next."""
        if board is not self.board:
            state = self._history[-1]
            hidden = state.board.centres[len(board.centres) :]
            centres = np.vstack([board.centres, hidden])
            self._show(replace(state, board=replace(board, centres=centres)))

    def _show(self, state: State) -> None:
        self._history.append(state)
        given = self.models[state.method]
        own = parameters(varied(given, dict(state.values)))
        offered = self._offered
        if offered is None:
            fixed = SETTLED_BY_STARS if any(_start_of(given)) else ()
            usual = default_controls(given, self._sample)
            offered = {name: values for name, values in usual.items() if name not in fixed}
        menus = (
            Control.starting_at(name, values, parameters(given)[name])
            for name, values in offered.items()
            if name in own
        )
        self.controls = [Control.starting_at(m.name, m.values, own[m.name]) for m in menus]
        self._chosen = values_at(self.controls, chosen_places(self.controls))
        self.model, self.board, self.labels, self.run = self._played({})

    def rerun(self, **values: Any) -> Run:
        return self._played(values)[-1]

    def _played(self, values: dict[str, Any]) -> tuple[Any, Board, Labels | None, Run]:
        state = self._history[-1]
        model = varied(self.models[state.method], {**state.values, **values})
        start, count = _start_of(model)
        board = state.board.with_centres(parameters(model).get(count, 0))
        model = varied(model, {start: board.centres})
        try:
            if len(board.points) < 2:
                raise ValueError("Click or spray to add points.")
            shots = list(tell(model, board.points, Options(compact=True)))
        except ValueError as refusal:
            blank = replace(board.panel(None), marks=[], title="")
            return model, board, None, record([Scene([board.panel(None), blank], str(refusal))])
        found = (built(shot).labels for shot in reversed(shots))
        labels = next((np.array(each) for each in found if each is not None), None)
        note = f" The board is full at {MOST_POINTS:,} points." * (len(board.points) == MOST_POINTS)
        beside = partial(_beside, board.panel(labels), note)
        run = record((partial(beside, shot) for shot in shots), SCENES_AT_HAND)
        return model, board, labels, run

    def _answer(self, request: dict[str, Any]) -> str:
        match request:
            case {"tool": tool, "path": path}:
                self.use(tool, path)
            case {"action": "undo"}:
                self.undo()
            case {"action": "clear"}:
                self.clear()
            case {"method": place}:
                self.choose(place)
            case {"chosen": places}:
                self.update(**values_at(self.controls, places))
        return self._packed()

    def _packed(self, **more: Any) -> str:
        methods = {"options": titles(self.models), "chosen": self._history[-1].method}
        return super()._packed(board={"tools": REACH, "methods": methods})

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        bundle, metadata = super()._repr_mimebundle_()
        if os.environ.get(OFFLINE) or outputs_reach_python() or not find_spec("anywidget"):
            return bundle, metadata
        view, for_host = self._screen()._repr_mimebundle_()  # drawing cannot be prepared
        return view | bundle, for_host | metadata


def _start_of(model: Any) -> tuple[str, str]:
    return STARTS.get(type(model).__name__, ("", ""))


def _with_own_start(board: Board, model: Any) -> Board:
    start: Any = parameters(model).get(_start_of(model)[0])
    return replace(board, centres=as_table(start)) if np.ndim(start) == 2 else board


def _beside(board: Panel, note: str, shot: Shot) -> Scene:
    scene = built(shot)
    run = [replace(panel, share=1 if len(scene.panels) == 1 else 0.6) for panel in scene.panels[:2]]
    return replace(scene, panels=[board, *run], caption=scene.caption + note, columns=None)


def playground(
    model: Any = None, X: Data = None, *, controls: Mapping[str, Iterable[Any]] | None = None
) -> Playground:
    """A board to draw on. `model` may be a list to choose from; by default there are seven methods.

    X holds the first points, in two columns; `[]` starts with an empty board.
    """
    X = _blobs() if X is None else X
    points = as_table(X).copy() if len(unpacked(X)) else np.empty((0, 2))
    if points.shape[1] != 2 or len(points) > MOST_POINTS:
        raise ValueError(
            f"The board takes up to {MOST_POINTS:,} points of two columns, not "
            f"{len(points):,} x {points.shape[1]}. Use cl.animate for other data."
        )
    models = as_models(_usual_methods() if model is None else model)
    _check(models)
    menus = None if controls is None else menus_for(models, controls)
    return Playground(models, Board(points, np.empty((0, 2)), *_axes(X, points)), menus)


def _check(models: list[Any]) -> None:
    if not models:
        raise ValueError("Give at least one model. For an empty board, pass X=[].")
    for model in models:
        own = parameters(model)
        if takes_views(model) or "precomputed" in map(described, own.values()):
            raise ValueError(f"The board holds points, which {model!r} does not take.")
        start, count = _start_of(model)
        if start:
            check_count(count, own[count])
            if np.ndim(own[start]) == 2 and np.shape(own[start])[1] != 2:
                raise ValueError(f"On the board, the centres in {start} need two columns.")


def _axes(X: Data, points: Matrix) -> tuple[Axis, Axis]:
    """Of the board's shape, with room around the first points."""
    if len(points) < 2:
        x, y = points[0] if len(points) else (5, 4)
        return Axis(x - 5, x + 5), Axis(y - 4, y + 4)
    stage = Stage.of(X)
    height = 1.15 * max(stage.y.length, stage.x.length / SHAPE)
    return stage.x.stretched_to(SHAPE * height), stage.y.stretched_to(height)


def _blobs() -> Matrix:
    return clusterlib.datasets.blobs(60)[0]


def _usual_methods() -> list[Any]:
    cl = clusterlib
    takes_k = (cl.KMeans, cl.KMedoids, cl.Relocation, cl.AgglomerativeClustering)
    others = (cl.SpectralClustering(3), cl.DBSCAN(), cl.GaussianMixture(3))
    return [*(method(3) for method in takes_k), *others]
