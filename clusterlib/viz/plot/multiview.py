"""Several views of the same objects, side by side."""

from ...core.arrays import Data
from ...core.views import lined_up
from ...multiview.scaling import scaled_views
from ...multiview.views import as_views
from ..figure import Figure, takes_ax
from ..stories.multiview.pieces import Gallery
from ..story import Options
from .groups import groups_of


@takes_ax
def views(X: Data, labels: Data = None, caption: str = "") -> Figure:
    """The objects in each view of a list or dict, by cluster. Wide views are projected."""
    checked = scaled_views(as_views(X, allow_missing=True), "auto")
    gallery, first = Gallery.showing(checked, X, Options()), lined_up(X, allow_missing=True)[1][0]
    groups, panels = groups_of(labels, first, checked.n), []
    for v, stage in enumerate(gallery.stages):
        colours = groups.colours[gallery.views.present[v]]
        panels.append(stage.panel(stage.objects(colours), gallery.title(v)))
    panels[0] = groups.keyed(panels[0])  # one legend serves all
    return Figure(panels, caption)
