"""The player: one object that shows live in a notebook, as HTML, and as a poster."""

import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from uuid import uuid4

from ...files.writing import write_whole
from ..own_code import with_present_variables
from ..render.payload import pack
from ..run import Run, record
from ..scene import Scene, Shot
from . import page
from .controls import Control, as_menus, chosen_places, for_browser, prepared, values_at

Story = Callable[..., Iterable[Shot]]

OFFLINE = "CLUSTERLIB_OFFLINE"  # set while a notebook is exported, when no kernel will follow


class Player:
    """Steps through scenes. With controls, `story` is a function of the controls' values."""

    _without_python = ""  # for readers of an export, if it needs Python for more than controls

    def __init__(self, story: Iterable[Shot] | Story, controls: Sequence[Control] = ()) -> None:
        self._story: Story = story if callable(story) else partial(list, list(story))
        self.controls = list(controls)
        self._chosen = values_at(controls, chosen_places(controls))
        self.run = record(self._story(**self._chosen))

    def __len__(self) -> int:
        return len(self.run.scenes)

    def __getitem__(self, step: int) -> Scene:
        return self.run.scenes[step]

    def __iter__(self) -> Iterator[Scene]:
        return iter(self.run.scenes)

    def __repr__(self) -> str:
        if len(self) == 1:
            return self[0].caption or ", ".join(panel.title for panel in self[0].panels)
        return f"Animation in {self.run.total:,} steps. {self.run.poster.caption}"

    def rerun(self, **values: Any) -> Run:
        """The run for other values of the controls. A refused choice is explained on screen."""
        try:
            return record(self._story(**(self._chosen | values)))
        except ValueError as refusal:
            return record([Scene([], str(refusal))])

    def save(
        self, path: str | Path, size: tuple[float, float] | None = None, dpi: float | None = None
    ) -> None:
        """Write an .html page that still plays, a .gif, a .pdf with a page a step, a .png or .svg.

        `size` is the width and height in inches, and `dpi` the pixels in an inch.
        """
        from ..render.saving import WRITERS, check_page

        path = Path(path).expanduser()
        check_page(size, dpi)
        writers: dict[str, Callable[..., bytes]] = {".html": self._as_html, **WRITERS}
        if not (write := writers.get(path.suffix.lower())):
            raise ValueError(f"Cannot write {path.name!r}: end the name in {', '.join(writers)}.")
        if not path.parent.is_dir():  # said at once, since drawing a GIF takes a while
            raise FileNotFoundError(f"There is no folder {path.parent} to write {path.name!r} in.")
        write_whole(path, write(self.run, None if size is None else tuple(size), dpi))

    def widget(self) -> Any:
        """The player as an ipywidgets box, for use in a layout of your own."""
        from ipywidgets import VBox  # slow to load, and most players do without

        return VBox([self._screen()])

    def answer(self, request: dict[str, Any]) -> str:
        """The packed run that the browser asks for."""
        try:
            return self._answer(request)
        except Exception as error:  # Jupyter would only log it, and leave the old picture standing
            run = record([Scene([], f"This choice failed. {type(error).__name__}: {error}")])
            return pack({tuple(request["chosen"]): run})

    def _answer(self, request: dict[str, Any]) -> str:
        places = tuple(request["chosen"])
        return pack({places: self.rerun(**values_at(self.controls, places))})

    def _packed(self, **more: Any) -> str:
        """The run that shows first. Python supplies the others."""
        return pack({chosen_places(self.controls): self.run}, for_browser(self.controls), **more)

    def _with_choices(self) -> str:
        """The packed runs for the main controls, so that they switch without a kernel."""
        controls, combinations = prepared(self.controls)
        first = chosen_places(controls)
        runs = {
            places: self.run if places == first else self.rerun(**values_at(controls, places))
            for places in combinations
        }
        return pack(runs, for_browser(controls), note=self._without_python)

    def _screen(self) -> Any:
        from .widget import Screen

        return Screen(self.answer, packed=self._packed())

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if os.environ.get(OFFLINE):
            return {"text/html": page.element(self._with_choices(), repr(self))}, {}
        address = ""
        if (self.controls or self._without_python) and outputs_reach_python():
            from .widget import Line

            address = Line(self.answer, address=uuid4().hex).address
        packed, png = self._packed() if address else self._with_choices(), self._poster()
        html = page.element(packed, repr(self), png, address) + page.machinery()
        bundle = {"text/html": html, "image/png": png, "text/plain": repr(self)}
        return bundle, {"image/png": {"alt": repr(self)}}

    def _poster(self) -> bytes:
        from ..render.saving import as_png  # slow to load, and slides do without

        with warnings.catch_warnings():
            # The browser has fonts of its own, so a letter that the poster lacks is no loss here.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            return as_png(self.run)

    def _as_html(self, _: Run, size: object, dpi: object) -> bytes:
        if size or dpi:
            raise ValueError("An .html page fits its window, so it takes no size or dpi.")
        body = page.element(self._with_choices(), repr(self), self._poster())
        return page.document(body, repr(self)).encode()


def outputs_reach_python() -> bool:
    """Colab and VS Code wall an output off from widgets that it does not show."""
    walled = "google.colab" in sys.modules or "VSCODE_PID" in os.environ
    return not walled and find_spec("anywidget") is not None


def slider(
    name: str, values: Sequence[float], draw: Callable[[Any], Any], first: float | None = None
) -> Player:
    """For a lesson: `draw` gives a scene or a figure for each value. It starts at `first`."""
    control = Control.starting_at(name, sorted(values), values[0] if first is None else first)
    return Player(lambda **chosen: draw(chosen[name]), [control])


def explore(story: Story, **controls: Iterable[Any]) -> Player:
    """A player with a menu or slider for each keyword. `story` takes them and returns a figure."""
    menus = as_menus(controls)
    if empty := [name for name, values in menus.items() if not values]:
        raise ValueError(f"The menu for {empty[0]!r} needs at least one value.")
    return Player(with_present_variables(story), [Control(*menu) for menu in menus.items()])
