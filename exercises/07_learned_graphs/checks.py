"""Checks for assignment 7: adaptive neighbours, the simplex and the unified graph."""

import numpy as np

import clusterlib as cl
from clusterlib.course.checks import (
    DISTANCES,
    Question,
    Wrong,
    as_array,
    coding,
    construction,
    markdown_table,
    own_numbers,
)

MOST_STRAYS = 4


def five_points(rng):
    around = rng.integers(-4, 5, (5, 2))
    e = np.sort(np.sum(around**2, axis=1))
    is_friendly = 4 * e[3] - e[:4].sum() in (10, 20, 25, 50)
    return (around,) if is_friendly and len({0, *e}) == 6 else None


@own_numbers(
    five_points, original=(np.array([(2, 2), (1, 1), (4, 3), (-2, 0), (1, -3)]),), stock=300
)
def shares(around):
    return Question(markdown_table(around.T, "xy", "ABCDE"))


def three_runs(rng):
    rows = []
    for zeros in rng.permutation([2, 3, 4]):
        thin = [rng.integers(1, 6) / 1000] if zeros < 4 else []
        rows.append([*[0] * zeros, *thin, *np.cumsum(rng.integers(15, 30, 2)) / 100][:5])
    return (np.array(rows),)


RUNS = np.array([[0, 0, 0, 0, 0.21], [0, 0, 0.002, 0.35, 0.41], [0, 0, 0, 0.003, 0.38]])


@own_numbers(three_runs, original=(RUNS,), stock=150)
def next_move(runs):
    return Question(markdown_table(runs, ["first", "second", "third"], [f"μ{i}" for i in "₁₂₃₄₅"]))


@coding(tolerance=1e-6)
def project(draw):
    y = draw.numbers(draw.count(1, 30 if draw.size > 0.6 else 8))
    y = y / 1e6 if draw.style == "large" else y
    if draw.style in ("whole", "decimals"):  # so close together that many entries stay
        y = (y / draw.choice([10, 10, 50]) + draw.choice([0, 0, -3, 2000, -2000])).round(10)
    return (y,)


@coding(tolerance=1e-9, allow=DISTANCES)
def neighbour_shares(draw):
    n = draw.count(3, 10)
    X = draw.numbers(n, draw.count(1, 4), distinct=True, floats=True)
    D = np.sort(np.linalg.norm(X[:, None] - X, axis=2))
    return (X, draw.integer(1, n - 2)) if np.diff(D).min() > 1e-4 * D.max() else None


@coding(tolerance=1e-6, allow=["clusterlib.multiview.simplex"])
def unified_row(draw):
    m, n = draw.count(1, 5), draw.count(2, 8)
    rows = draw.rng.multinomial(10, np.ones(n) / n, m) / 10
    d, lam = draw.rng.randint(0, 20, n) / 10, draw.choice([0, 0.5, 1, 2, 8]) * draw.unit
    return rows, draw.numbers(m, positive=True), d, lam


@coding(
    tolerance=1e-9,
    ban=["scipy.special"],
    remark="These are Gaussian weights, with beta = 2 sigma², scaled to add up to 1.",
)
def entropy_shares(draw):
    e = draw.numbers(draw.count(1, 9), positive=True)
    if draw.size > 0.2 and draw.chance(0.4):
        return draw.rng.choice([2000, 2000, 9000], len(e)) + e, draw.choice([0.5, 1, 2])
    return e, draw.choice([0.5, 1, 2, 10]) * draw.unit


@construction
def strays(answer):
    from clusterlib.viz.figures.learned_graphs import blurred_moons  # slow to load

    extra = as_array(answer, (None, 2))
    if len(extra) > MOST_STRAYS:
        raise Wrong(f"You add {len(extra)} objects. Do it with at most {MOST_STRAYS}.")
    moons, moon = blurred_moons()
    views = {name: np.vstack([X, extra]) for name, X in moons.items()}
    labels = cl.multiview.GBS(2).fit_predict(views)
    sizes = np.bincount(labels[: len(moon)], minlength=2)
    if sizes.min() > 0:
        advice = (
            "Identical objects count as one, so move yours slightly apart."
            if len(np.unique(extra, axis=0)) < len(extra)
            else "Each of your objects has 15 neighbours, most of them in the moons. What makes "
            "the margins of those tiny beside the margins of the others?"
        )
        raise Wrong(
            f"GBS still splits the moons' objects, into {sizes[0]} and {sizes[1]}. {advice}",
            lambda: cl.plot.views(views, labels, "The clusters, with your objects added."),
        )
    return "From afar the moons all cost about the same, so their margins are next to nothing."
