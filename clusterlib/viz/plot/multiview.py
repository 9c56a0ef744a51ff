"""Several views of the same objects, side by side."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Data
from ...core.views import lined_up
from ...multiview.scaling import scaled_views
from ...multiview.views import as_views
from ..figure import Figure, takes_ax
from ..marks import GREY
from ..stories.multiview.pieces import Gallery
from ..story import Options
from .groups import groups_of


@takes_ax
def views(X: Data, labels: Data = None, caption: str = "") -> Figure:
    """The objects in each view of a list or dict, by cluster. Wide views are projected."""
    checked = scaled_views(as_views(X, allow_missing=True), "auto")
    gallery, first = Gallery.showing(checked, X, Options()), lined_up(X, allow_missing=True)[1][0]
    groups = None if labels is None else groups_of(labels, first, checked.n)
    colours = groups.colours if groups else GREY
    panels = [
        stage.panel(stage.objects(np.broadcast_to(colours, checked.n)[present]), gallery.title(v))
        for v, (stage, present) in enumerate(
            zip(gallery.stages, gallery.views.present, strict=True)
        )
    ]
    if groups is not None:  # one legend serves all
        panels[0] = replace(panels[0], legend=groups.legend, note=groups.note)
    return Figure(panels, caption)
