"""What a check concludes, and how that looks in a notebook."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from ...viz.player.player import Player

Status: TypeAlias = Literal["right", "partly", "wrong", "blank", "unclear", "written"]
Drawing: TypeAlias = "Callable[[], Player] | None"  # called only for the fault that is shown

LOOKS = {
    "right": ("✓ Right.", "#009e73"),
    "partly": ("◐ Partly right.", "#e69f00"),
    "wrong": ("✗ Not yet.", "#d55e00"),
    "blank": ("○ Not attempted yet.", "#999999"),
    "unclear": ("? Not in the form that the task asks for.", "#e69f00"),
    "written": ("✎ Your lecturer marks this answer.", "#0072b2"),
}


class Wrong(AssertionError):
    """Raised by a check: what is wrong, and a function that draws it where that helps."""

    def __init__(self, message: str, picture: Drawing = None) -> None:
        super().__init__(message)
        self.picture = picture


class Blank(Wrong):
    """The task has not been attempted."""


@dataclass(frozen=True)
class Verdict:
    status: Status
    message: str = ""
    call: str = ""  # on which the student's function failed
    picture: "Player | None" = None
    share: float = 0  # of the task's points
    text: str = ""  # a written answer
    hidden_failure: str = ""  # it passed the visible inputs, and this is how it failed the others

    def __repr__(self) -> str:
        call = self.call and f"\nThe call was {self.call}"
        return f"{LOOKS[self.status][0]} {self.message}".strip() + call

    def _repr_html_(self) -> str:
        heading, colour = LOOKS[self.status]
        # JupyterLab would break a line inside a number.
        style = "margin:.4em 0 0;word-break:normal;max-height:9em;overflow:auto"
        call = self.call and f'<pre style="{style}">The call was {escape(self.call)}</pre>'
        return (
            f'<div style="border-left:4px solid {colour};padding:.4em .8em;white-space:pre-line">'
            f"<b>{heading}</b> {escape(self.message)}{call}</div>"
        )


def right(remark: str | None = None) -> Verdict:
    return Verdict("right", remark or "", share=1)


def drawn(picture: Drawing) -> "Player | None":
    try:
        return picture() if picture else None
    except (ValueError, OverflowError):  # a student's numbers may be beyond drawing
        return None
