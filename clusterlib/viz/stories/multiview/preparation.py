"""How every multi-view story starts: the views as given, their scaling, and any view of noise."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ....core.arrays import Data, Vector
from ....multiview.noise import PASS, Scores
from ....multiview.preparation import Preparation
from ...marks import GREY, HIGHLIGHT, Segments
from ...panels import bars_panel
from ...scene import Panel, Scene
from ...story import Options
from .pieces import Gallery, listed

SCALING = {
    "columns": "Each column is put on the same scale.",
    "rows": "Each object's row is put on the same scale.",
    None: "The views are used as given.",
}


@dataclass(frozen=True, eq=False)
class Opening:
    """The preparation step, with a picture of every view, whether it is kept or not."""

    step: Preparation
    scale: str | None
    given: Gallery
    everything: Gallery  # scaled

    @classmethod
    def of(cls, step: Preparation, scale: str | None, X: Data, options: Options) -> Self:
        galleries = (Gallery.showing(step.scaled, X, options, raw) for raw in (True, False))
        return cls(step, scale, *galleries)

    @property
    def gallery(self) -> Gallery:
        """The views that the method gets."""
        return self.everything.only(self.step.kept)

    def scenes(self, followed: int | None = None) -> list[Scene]:
        """The views, then what the preparation did to them, if it did anything."""
        followed = self.given.followed if followed is None else followed
        given, gallery = (replace(g, followed=followed) for g in (self.given, self.everything))
        if self.scale is None and self.step.kept.all():
            return [given.opening()]
        panels = [self.view(gallery, v) for v in gallery.shown(3)]
        if self.step.scores is not None and not gallery.compact:
            panels = panels[: 0 if gallery.beside_code else 2] + self.tests(self.step.scores)
        scene = gallery.scene(panels, self.scaling(), self.verdict(), step=self.step)
        return [given.opening(), scene]

    def view(self, gallery: Gallery, v: int) -> Panel:
        fate = "scaled" if self.step.kept[v] else "left out"
        return gallery.panel(v, title=f"{gallery.title(v)}: {fate}")

    def scaling(self) -> str:
        if self.scale != "auto":
            return SCALING[self.scale]
        say, m = self.step.scaled.say[self.step.scaled.is_text], len(self.step.kept)
        if not len(say):
            return "Scaling gives every view the same say, whatever its units."
        which = "The views hold" if len(say) == m else f"{len(say)} of the {m} views hold"
        short = f" Short texts get less say: {listed(say, 2)}." * bool(min(say) < 0.9)
        return f"{which} counts: rare words weigh more, and rows get length 1.{short}"

    def verdict(self) -> str:
        if self.step.scores is None:
            return ""
        if left_out := self.step.left_out:
            return f"Left out, for failing both tests: {', '.join(map(repr, left_out))}."
        if self.step.scores.passed.all():
            return "Each agrees with another view or has groups of its own, so all are kept."
        return "A view that fails both tests is kept if no view that passes can replace it."

    def tests(self, scores: Scores) -> list[Panel]:
        panels = [self.bars(scores.agreement, PASS, "agrees with another view?")]
        if not np.isnan(scores.structure).all():
            panels.append(self.bars(scores.structure, PASS, "if not, has groups?"))
        return panels

    def bars(self, scores: Vector, needed: float, title: str) -> Panel:
        """A bar for each view that was asked, and a line that it has to pass."""
        asked = np.flatnonzero(~np.isnan(scores))
        lengths = scores[asked].clip(0, 99).round(1)
        bars = dict(zip(map(self.step.scaled.names.__getitem__, asked), lengths, strict=True))
        colours, largest = np.where(lengths > needed, 0, GREY), max(*lengths, 2 * needed)
        label = f"yes, if past the line at {needed:g}"
        panel = bars_panel(bars, title, label, colour=colours, largest=largest)
        line = Segments([[(needed, -0.9), (needed, len(asked) - 0.1)]], HIGHLIGHT, 1.5)
        room = max(0, 4 - len(asked)) / 2  # or one bar would be as fat as the panel
        y = replace(panel.y, start=panel.y.start + room, stop=panel.y.stop - room)
        return replace(panel, marks=[line, *panel.marks], y=y)
