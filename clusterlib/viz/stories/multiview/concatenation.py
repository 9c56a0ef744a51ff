"""The story of the baseline: borrow any missing rows, paste the views together, and cut."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....core.arrays import Data, Mask
from ....multiview.concatenation import Joining, SideBySide
from ...marks import GREY
from ...scene import Scene, Shot
from ...story import Options, tell
from .endings import cut
from .pieces import Gallery, embedding_panel, listed
from .preparation import opened


@tell.register
def side_by_side_story(model: SideBySide, X: Data, options: Options) -> Iterator[Shot]:
    opening, gallery, joining, *steps, result = opened(model, X, options)
    yield from opening.scenes()
    if not (present := opening.step.views.present).all():
        yield borrowing(gallery, joining, ~present)
    joined = embedding_panel(gallery, joining.X, GREY, "side by side")
    headline = f"Side by side, the views are one table of {joining.X.shape[1]:,} columns."
    panels = [*gallery.panels(most=2), joined]
    more = "Each measurement has the same say. " * (
        model.scale == "auto" and not gallery.views.is_text.any()
    )
    yield gallery.scene(
        panels, headline, f"{more}Next, join neighbours in it.", step=joining, key=True
    )
    yield from cut(gallery, result, steps)


def borrowing(gallery: Gallery, step: Joining, missing: Mask) -> Scene:
    gallery = replace(gallery, followed=int(missing.any(axis=0).argmax()))
    panels = [
        embedding_panel(gallery, step.tables[v], np.where(missing[v], 1, GREY), gallery.title(v))
        for v in gallery.shown()
    ]
    headline = f"The views lack {listed(missing.sum(axis=1))} objects (orange)."
    more = "Each is put at the mean of the objects that are its neighbours in the other views."
    return gallery.scene(panels, headline, more, step=step, key=True)
