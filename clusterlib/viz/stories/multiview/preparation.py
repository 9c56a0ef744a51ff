"""How every multi-view story starts: the views as given, their scaling, and any view of noise."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from ....core.arrays import Data, Vector
from ....multiview.base import MultiViewEstimator
from ....multiview.missing_views import PIC
from ....multiview.multi_kernel import WEIGHTINGS
from ....multiview.noise import PASS
from ....multiview.preparation import Preparation
from ....multiview.views import as_views
from ...marks import GREY
from ...panels import bars_panel
from ...scene import Panel, Scene
from ...story import Options, default_controls
from .pieces import Gallery, listed, with_line

TESTS = "agrees with another view?", "if not, has groups?"
SCALING = {
    "columns": "Each column is put on the same scale.",
    "rows": "Each object's row is put on the same scale.",
    None: "The views are used as given.",
}
CONTROLS: dict[str, Sequence[Any]] = {
    "n_rounds": range(1, 7),
    "weighting": list(WEIGHTINGS),
    "ridge": [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0],
    "n_components": [None, 1, 2, 3, 5, 10],
    "beta": [0.0, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0],
    "alpha": [0.0, 1.0, 10.0],
    "n_neighbors": [None, 2, 3, 5, 10, 15, 20, 30],
}


@default_controls.register
def controls(model: MultiViewEstimator, X: Data) -> Mapping[str, Sequence[Any]]:
    """The method's own parameters first, then those that every method has."""
    n = as_views(X, model.allows_missing).n
    own = {name: CONTROLS[name] for name in CONTROLS if hasattr(model, name)}
    if isinstance(model, PIC):  # its beta hardly moves the picture
        del own["beta"]
    return {**own, "n_clusters": range(min(2, n), min(6, n) + 1), "scale": ["auto", None]}


def opened(model: MultiViewEstimator, X: Data, options: Options) -> Iterator[Any]:
    """The `Opening`, a `Gallery` of the views that the method gets, and the method's steps."""
    step = next(steps := model.steps(X, detailed=True))
    given, scaled = (Gallery.showing(step.scaled, X, options, raw) for raw in (True, False))
    return chain([Opening(step, model.scale, given, scaled), scaled.only(step.kept)], steps)


@dataclass(frozen=True, eq=False)
class Opening:
    """The preparation step, with a picture of every view, whether it is kept or not."""

    step: Preparation
    scale: str | None
    given: Gallery
    everything: Gallery  # scaled

    def scenes(self, followed: int | None = None) -> list[Scene]:
        """The views, then what the preparation did to them, if it did anything."""
        followed = self.given.followed if followed is None else followed
        given, gallery = (replace(g, followed=followed) for g in (self.given, self.everything))
        if self.scale is None and self.step.kept.all():
            return [given.opening()]
        fates = np.where(self.step.kept, "scaled", "left out")
        panels = [
            gallery.panel(v, title=f"{gallery.title(v)}: {fates[v]}") for v in gallery.shown(3)
        ]
        if self.step.scores is not None and not gallery.compact:
            tests = zip(self.step.scores, TESTS, strict=True)
            bars = [
                self.bars(scores, title) for scores, title in tests if not np.isnan(scores).all()
            ]
            panels = panels[: 0 if gallery.beside_code else 2] + bars
        scene = gallery.scene(panels, self.scaling(), self.verdict(), step=self.step)
        return [given.opening(), scene]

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

    def bars(self, scores: Vector, title: str) -> Panel:
        """A bar for each view that was asked, and a line that it has to pass."""
        named = zip(self.step.scaled.names, scores.clip(0, 99).round(1), strict=True)
        bars = {name: score for name, score in named if not np.isnan(score)}
        colours = [0 if score > PASS else GREY for score in bars.values()]
        panel = bars_panel(bars, title, colour=colours, largest=max(*bars.values(), 2 * PASS))
        return with_line(panel, PASS, f"yes, if past the line at {PASS}")
