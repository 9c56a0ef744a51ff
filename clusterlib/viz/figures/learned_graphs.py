"""The figures and made-up data of lesson 7: adaptive neighbours, and graphs that fall apart."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ... import datasets
from ...core.arrays import Data, Labels, Matrix, Vector
from ...distances import pairwise_distances
from ...graphs import Graph, adaptive_weights, components, symmetrised
from ...laplacians import laplacian
from ...multiview.learned_graphs import LearnedGraph, Round, Tolls, fused_graph
from ...multiview.simplex import onto_simplex
from ...numerics.eigen import lowest_eigenpairs
from ...numerics.euclidean import dense
from .. import plot
from ..figure import Figure
from ..marks import GREY, HIGHLIGHT, INK, Boxes, Curve, Mark, Points, Segments, Text
from ..panels import bars_panel, counted, number
from ..player.player import Control, Player
from ..scene import Axis, Panel, Scene
from ..stage import Stage
from ..stories.graph_pictures import blocks_panel, edges, spectrum_panel
from ..stories.multiview.pieces import fan, listed, row_of, upright
from ..stories.multiview.tolls import Row, above_level


def blurred_moons(n: int = 160, random_state: int = 4) -> tuple[dict[str, Matrix], Labels]:
    """Two moons, seen twice with independent noise. The second view is the blurrier."""
    X, truth = datasets.moons(n, random_state, spread=0)
    rng = np.random.default_rng(random_state)
    first, second = (X + rng.normal(0, spread, X.shape) for spread in (0.12, 0.156))
    return {"view 1": first, "view 2": second}, truth


def projection(points: Sequence[tuple[float, float]]) -> Player:
    """The nearest point of the simplex in the plane, for each of the points in turn."""
    axes = Segments(np.array([[(-0.5, 0), (1.7, 0)], [(0, -0.5), (0, 1.3)]]), GREY, 1)
    simplex = Curve([(0, 1), (1, 0)], 0, 6)
    name = Text([(0.42, 1.05)], ["the simplex"], 0, bold=True, halo=True)
    scenes = []
    for y in np.array(points):
        s = onto_simplex(y)
        level = np.max(y - s)
        marks: list[Mark] = [axes, simplex, name, Segments([(y, s)], HIGHLIGHT, 2.5, arrow=True)]
        tag = Text([y], ["y"], size=20, offset=(17, -8), bold=True)
        x_axis, y_axis = Axis(-0.5, 1.7, "first share"), Axis(-0.5, 1.3, "second share")
        plane = Panel(
            [*marks, Points([y, s], [INK, HIGHLIGHT], 7), tag], x_axis, y_axis, equal=True
        )
        bars = above_level(y, ["first", "second"], Axis(-0.5, 1.8))
        caption = (
            f"y holds {listed(y)}. {'Take' if level > 0 else 'Add'} {number(abs(level))} "
            f"{'from' if level > 0 else 'to'} each and clip at 0: "
            f"{listed(s.round(9))}, which add up to 1."
        )
        scenes.append(Scene([plane, bars], caption, key=True))
    return Player(scenes)


def spreading(X: Data, i: int, betas: Sequence[float]) -> Player:
    """Object i's shares, as the penalty beta on their squares grows."""
    stage, e = Stage.of(X), pairwise_distances(X, metric="sqeuclidean")[i]
    others = e.argsort(kind="stable")[1:]
    names = [f"{stage.name(j)}: e = {number(e[j])}" for j in others]

    def scene(beta: float) -> Scene:
        s = onto_simplex(-e[others] / (2 * beta)).round(9)
        graph = stage.panel([fan(stage, i, others, s), *stage.objects()])
        bars = bars_panel(dict(zip(names, s, strict=True)), "shares s", largest=1, digits=2)
        caption = (
            f"β = {number(beta)}: {stage.name(i)} keeps {counted(len(s[s > 0]), 'neighbour')}."
        )
        return Scene([graph, bars], caption)

    return _slider("β", betas, scene)


def _slider(name: str, values: Sequence[float], scene: Callable[[float], Scene]) -> Player:
    return Player(lambda **chosen: [scene(chosen[name])], [Control(name, list(values))])


def margins(costs: Mapping[str, float], ks: Sequence[int]) -> Player:
    """Rising costs, how far the k lowest stay under the next, and the shares that this gives."""
    names, e, scenes = list(costs), np.array(list(costs.values())), []
    x, ends = np.arange(len(e)), (-0.6, len(e) - 0.4)
    across, up = Axis(*ends, ticks=list(enumerate(names))), Axis(0, 1.15 * e.max(), "cost e")

    for k in ks:
        top, gaps = np.maximum(e, e[k]), e[k] - e[:k]
        marks: list[Mark] = [
            Boxes(upright(0, e), GREY, 0.35),
            Boxes(upright(e, top)[:k], 0),
            Curve([(end, e[k]) for end in ends], HIGHLIGHT, dashed=True),
            Text(np.c_[x, e / 2], [number(cost) for cost in e]),
            Text(np.c_[x, top][:k], [number(gap) for gap in gaps], 0, offset=(0, 14), bold=True),
        ]
        s = adaptive_weights(np.r_[e, e[k]][None])[0, :-1]
        panels = [
            Panel(marks, across, up, "costs (grey) and margins (blue)"),
            bars_panel(dict(zip(names, s, strict=True)), "shares s", largest=1, digits=2),
        ]
        caption = (
            f"k = {k}: {names[k]} is the first left out. "
            f"Divide each margin by their sum, {number(gaps.sum())}, which is 2β."
        )
        scenes.append(Scene(panels, caption, key=k == 3))
    return Player(scenes)


def own_scales(X: Matrix, S: Graph, rows: Sequence[int]) -> Figure:
    """The edges of a few objects, and their shares against distance."""
    stage = Stage.of(X)
    picture, farthest = stage.panel([Points(stage.xy, GREY, stage.size)]), 0.0
    curves: list[Mark] = []
    for colour, i in enumerate(rows):
        weights = row_of(S, i)
        distances = np.linalg.norm(X - X[i], axis=1)
        near = distances.argsort()[1 : np.count_nonzero(weights) + 2]
        picture = picture.plus(
            fan(stage, i, near, weights[near], colour), Points(stage.xy[[i]], colour, 7)
        )
        xy, farthest = np.c_[distances[near], weights[near]], max(farthest, distances[near[-1]])
        curves += [Curve(xy, colour), Points(xy, colour, 4)]
    x, y = Axis(0, 1.05 * farthest, "distance"), Axis(-0.02, 1.1 * S[list(rows)].max(), "share")
    caption = "Each object's shares reach 0 at its own first object left out, near or far."
    return Figure([picture, Panel(curves, x, y)], caption)


def fading_bridges(X: Data, S: Graph, labels: Labels, shares: Sequence[float]) -> Player:
    """A graph and its eigenvalues, as the edges between the clusters shrink to these shares."""
    W, c = dense(symmetrised(S)), labels.max() + 1
    stage, within = Stage.of(X), labels[:, None] == labels
    pairs, scenes, axis = np.argwhere(np.triu(W * ~within)), [], None
    for share in shares:
        faded = W * np.where(within, 1, share)
        values = lowest_eigenpairs(laplacian(faded), len(W)).values.round(9)
        spectrum = spectrum_panel(values, c, title="eigenvalues of L")
        axis, count = axis or spectrum.y, int(components(faded).max()) + 1
        caption = (
            f"Red edges at {share:.0%}: {counted(count, 'component')}, and the {c} lowest "
            f"eigenvalues add up to {number(values[:c].sum(), 2)}."
        )
        bridges = Segments(stage.xy[pairs], HIGHLIGHT, 1 + 4 * share, np.sqrt(share))
        graph = stage.panel([edges(stage.xy, W * within), bridges, *stage.objects(labels)])
        scenes.append(Scene([graph, replace(spectrum, y=axis)], caption, key=share == shares[0]))
    return Player(scenes)


def spans(X: Data, U: Graph, F: Matrix) -> Figure:
    """The second eigenvector on the graph, and the squared distance in F that each edge spans."""
    d = pairwise_distances(F, metric="sqeuclidean").round(2)
    d[dense(symmetrised(U)) == 0] = np.nan
    graph = plot.graph(X, U, None, "the second column of F", values=F[:, 1])
    table = plot.matrix(d, "the span of each edge", names=Stage.of(X).names, digits=2)
    return (graph | table).captioned(
        "The first column is constant, so only the second adds to a span."
    )


def reweighting(X: Data, rounds: int = 5) -> Player:
    """Points stand for the views' graphs. Their weighted mean U moves towards those that agree."""
    stage, scenes = Stage.of(X), []
    w, trail = np.full(len(stage.xy), 1 / len(stage.xy)), []
    for t in range(rounds):
        trail.append(U := w @ stage.xy)
        pulls = Segments([(U, point) for point in stage.xy], GREY, 12 * w)
        name = Text([U], ["U"], HIGHLIGHT, 20, offset=(0, 20), bold=True, halo=True)
        path = Points(np.array(trail), HIGHLIGHT, 3), Points([U], HIGHLIGHT, 8)
        weights = {stage.name(v): w_v for v, w_v in enumerate(w.round(2))}
        panels = [
            stage.panel([pulls, *path, name, *stage.objects(0)]),
            bars_panel(weights, "weights w", largest=0.6),
        ]
        move = "Weigh each by 1 / distance, and move U." if t else "U starts as the plain mean."
        distances = np.linalg.norm(stage.xy - U, axis=1)
        caption = f"Each dot is a view's graph. {move} The distances total {distances.sum():.2f}."
        scenes.append(Scene(panels, caption, key=t == rounds - 1))
        w = 1 / distances
        w /= w.sum()
    return Player(scenes)


def rising_toll(X: Data, U: Graph, F: Matrix, w: Vector, i: int, lams: Sequence[float]) -> Player:
    """Row i of the mean graph U, updated with one F and equal weights w at each of these rates."""
    stage, (_, j) = Stage.of(X), U[[i]].nonzero()
    votes, d = row_of(U, i)[j], pairwise_distances(F, metric="sqeuclidean")[i, j]
    names = [stage.name(each) for each in j.tolist()]
    heights = Axis.around([votes, votes - max(lams) * d / (2 * w.sum())], pad=0.15)

    def scene(lam: float) -> Scene:
        row = Row(i, stage.name(i), j, names, votes, lam * d / (2 * w.sum()))
        links = fan(stage, i, j, onto_simplex(row.y).round(9))
        graph = stage.panel([links, *stage.objects()], f"{row.name}'s edges")
        caption = f"λ = {number(lam)}: votes less tolls are {listed(row.y.round(2))}."
        return Scene([graph, replace(row.projected(), y=heights)], caption)

    return _slider("λ", lams, scene)


def tearing(model: LearnedGraph, views: Mapping[str, Matrix], lams: Sequence[float]) -> Player:
    """The model's last round, with the same embedding and votes, at each of these prices."""
    *_, tolls, last, _ = model.steps(views, detailed=True)
    assert isinstance(tolls, Tolls) and isinstance(last, Round)
    stage = Stage.of(next(iter(views.values())))

    def scene(lam: float) -> Scene:
        y = tolls.votes - tolls.tolls * lam / last.lam
        U = fused_graph(y, tolls.i, tolls.j, len(stage.xy))
        labels = components(U)
        count, wanted = labels.max() + 1, model.n_clusters
        verdict = ("just right", "too high", "too low")[np.sign(count - wanted)]
        caption = f"λ = {number(lam)}: {counted(count, 'component')}. The price is {verdict}."
        marks = [edges(stage.xy, U), *stage.objects(labels if count > 1 else GREY)]
        return Scene([stage.panel(marks)], caption)

    return _slider("λ", lams, scene)


def blocks(graphs: Mapping[str, Graph], classes: Labels, caption: str, columns: int = 4) -> Figure:
    """Graphs as matrices sorted by class, titled with the share of weight within classes."""
    panels, sizes = [], np.bincount(classes) / len(classes)
    middles = sizes.cumsum() - sizes / 2
    for name, S in graphs.items():
        i, j = S.nonzero()
        within = S[i, j][classes[i] == classes[j]].sum() / S.sum()
        panel = blocks_panel(S, classes, f"{name}: {within:.0%}")
        at = panel.x.start + middles * (panel.x.stop - panel.x.start)
        ticks = [(place, str(label)) for label, place in enumerate(at)]
        panels.append(replace(panel, x=replace(panel.x, ticks=ticks)))
    return Figure(panels, caption, columns)
