"""A still picture: a player with one scene, which can be joined to others."""

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from inspect import Parameter, signature
from typing import Any, ParamSpec, Protocol, cast, overload

from .player.player import Player
from .scene import Panel, Scene

P = ParamSpec("P")


class Figure(Player):
    """`a | b` puts figures side by side. The caption is also the alt text."""

    def __init__(
        self, panels: Panel | Sequence[Panel], caption: str = "", columns: int | None = None
    ) -> None:
        self.panels = [panels] if isinstance(panels, Panel) else list(panels)
        for text in (caption, *(panel.title for panel in self.panels)):
            if not isinstance(text, str | None):
                raise TypeError(
                    f"A title or caption is text, not {type(text).__name__!r}. Give the other "
                    "arguments by name, as in centres=... or names=..."
                )
        self.caption, self.columns = caption, columns
        super().__init__([Scene(self.panels, caption, columns=columns)])

    def __or__(self, other: "Figure") -> "Figure":
        return Figure(panels_of([self, other]), f"{self.caption} {other.caption}".strip())

    def captioned(self, caption: str) -> "Figure":
        return Figure(self.panels, caption, self.columns)

    def draw(self, ax: Any) -> Any:
        """Draw on a Matplotlib Axes, or on one for each panel, without the caption. Returns ax."""
        from .render.on_axes import draw  # slow to load

        draw(self.panels, ax)
        return ax


class Plot(Protocol[P]):
    @overload
    def __call__(self, *args: Any, ax: Any, **named: Any) -> Any: ...
    @overload
    def __call__(self, *args: P.args, **named: P.kwargs) -> Figure: ...


def takes_ax(make: Callable[P, Figure]) -> Plot[P]:
    """Adds the keyword `ax`: the figure is then drawn on that Axes, which is returned."""

    @wraps(make)
    def plot(*args: Any, ax: Any = None, **named: Any) -> Any:
        figure = make(*args, **named)
        return figure if ax is None else figure.draw(ax)

    own = signature(make)
    added = [*own.parameters.values(), Parameter("ax", Parameter.KEYWORD_ONLY, default=None)]
    vars(plot)["__signature__"] = own.replace(parameters=sorted(added, key=lambda each: each.kind))
    return cast(Plot[P], plot)


def stepped(scenes: Callable[P, Iterable[Scene]]) -> Callable[P, Player]:
    """For a lesson's figure that yields its scenes: calling it gives their player."""

    @wraps(scenes)
    def player(*args: P.args, **named: P.kwargs) -> Player:
        return Player(scenes(*args, **named))

    return player


def panels_of(figures: Iterable[Figure]) -> list[Panel]:
    figures = list(figures)
    if not figures or not all(isinstance(figure, Figure) for figure in figures):
        raise TypeError(
            "Join one or more figures from cl.plot. For animations side by side, give cl.animate "
            "a list of models."
        )
    return [panel for figure in figures for panel in figure.panels]
