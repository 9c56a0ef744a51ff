"""Pictures of a similarity graph and of its Laplacian's eigenvalues."""

from ...core.arrays import Data
from ...core.graph_inputs import as_graph
from ...core.inputs import as_table
from ...core.names import matched_by_name
from ...core.parameters import check_count
from ...embedding import spectrum as lowest
from ...graphs import symmetrised
from ..figure import Figure, takes_ax
from ..stage import Names, Stage, names_of, unpacked
from ..stories.graph_pictures import cut_edges, edges, graph_stage, painted, spectrum_panel
from .groups import groups_of, named_panel


@takes_ax
def graph(
    X: Data,
    S: Data,
    labels: Data = None,
    title: str = "",
    caption: str = "",
    *,
    values: Data = None,
    names: Names = None,
    legend: bool = True,
) -> Figure:
    """The graph S on the points X, or laid out from its edges if X is None.

    `labels` colours the clusters and shows the edges that they cut in red. `values`, a number
    for each vertex, shows as blue if positive and orange if negative.
    """
    W = symmetrised(as_graph(S))
    for name, given in {"X": X, "labels": labels, "values": values}.items():
        if given is not None and (rows := len(unpacked(given))) != W.shape[0]:
            raise ValueError(f"The graph has {W.shape[0]} vertices, but {name} has {rows}.")
    n, like = W.shape[0], X if hasattr(X, "iloc") else S
    named = names_of(names, like, n) or None
    values = matched_by_name(values, like)
    stage = graph_stage(W, named) if X is None else Stage.of(X, named)
    groups = groups_of(labels, like, n)
    clusters = groups.colours
    lines = [edges(stage.xy, W)] + ([] if labels is None else [cut_edges(stage.xy, W, clusters)])
    points = stage.objects(clusters) if values is None else painted(stage, as_table(values)[:, 0])
    panel = named_panel(stage, [*lines, *points], title, names)
    return Figure(groups.explained(panel, legend and values is None), caption)


@takes_ax
def spectrum(
    S: Data,
    count: int = 10,
    title: str = "Lowest eigenvalues",
    caption: str = "",
    *,
    laplacian: str = "symmetric",
    n_clusters: int = 0,
) -> Figure:
    """The `count` lowest eigenvalues of the graph's Laplacian, the first `n_clusters` in red."""
    check_count("count", count)
    values = lowest(as_graph(S), count, laplacian).values
    return Figure(spectrum_panel(values, n_clusters, title=title), caption)
