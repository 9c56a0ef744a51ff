"""How most multi-view stories end: an embedding, k-means in it, and the result in every view."""

from collections.abc import Iterator, Sequence

from ....core.arrays import Labels, Matrix
from ....spectral import Embedding, Partition
from ...marks import GREY
from ...scene import Panel, Scene
from .pieces import Gallery, embedding_panel


def cut(gallery: Gallery, result: Partition, steps: Sequence[object] = ()) -> Iterator[Scene]:
    """Spectral clustering of a graph, in brief. The run's `steps` lead to the code."""
    embedded = next((step for step in steps if isinstance(step, Embedding)), None)
    panels = [
        gallery.matrix(result.W, result.labels, "the graph"),
        embedding_panel(gallery, result.F, GREY, "the embedding"),
    ]
    headline = f"The Laplacian's {result.F.shape[1]} lowest eigenvectors place the objects anew."
    yield gallery.scene(
        panels, headline, "Strongly joined objects land close together.", step=embedded
    )
    yield from grouping(gallery, result.F, result.labels, panels[:1], result)


def grouping(
    gallery: Gallery, F: Matrix, labels: Labels, beside: Sequence[Panel] = (), step: object = None
) -> Iterator[Scene]:
    panels = [*beside, embedding_panel(gallery, F, labels, "the embedding")]
    yield gallery.scene(
        panels,
        f"k-means finds {labels.max() + 1} groups in the embedding.",
        labels=labels,
        step=step,
    )
    yield gallery.ending(labels, "Back in the views, this")
