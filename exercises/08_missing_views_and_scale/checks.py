"""Checks for assignment 8: borrowed rows, canonical angles, concepts and blocks of rows."""

import numpy as np

from clusterlib.course.checks import (
    Question,
    Wrong,
    as_array,
    as_parts,
    coding,
    construction,
    markdown_table,
    own_numbers,
)


def two_views(rng):
    squared = np.array([rng.choice(np.arange(1, 13), 3, replace=False) for _ in range(2)])
    is_friendly = set(3 * squared.max(axis=1) - squared.sum(axis=1)) <= {5, 10}
    return (squared,) if is_friendly and squared[0].argmax() != squared[1].argmax() else None


@own_numbers(two_views, original=(np.array([[1, 4, 5], [9, 1, 1]]),), stock=300)
def borrowed_row(squared):
    return Question(markdown_table(squared, ["view 1", "view 2"], ["to B", "to C", "to D"]))


def job(rng):
    overhead, best, serial = rng.integers(2, 7), rng.integers(4, 9), rng.integers(8, 61)
    total = serial + overhead * best**2
    is_friendly = total % serial == 0 and 200 * total / (serial + 2 * overhead * best) % 2 != 1
    return (total, serial, overhead) if is_friendly else None


@own_numbers(job, original=(120, 20, 4), stock=300)
def workers(total, serial, overhead):
    return Question(
        f"Without workers your job takes {total} seconds, of which {serial} are serial. Each "
        f"worker adds {overhead} seconds of overhead."
    )


@coding()
def fill_in(draw):
    m, n = draw.count(1, 5), draw.count(2, 6)
    S = np.zeros((m, n, n))
    for i in range(n):
        for v in draw.order(m)[: draw.integer(1, m)]:
            # Tenths do not always add up to exactly 1, and a real graph has few links.
            links = draw.rng.multinomial(10, draw.rng.dirichlet(np.ones(n - 1) / 2)) / 10
            S[v, i] = np.insert(links, i, 0)
    return (S,)


def sample(rng):
    return rng.integers(1, 1000), 240


@own_numbers(sample, original=(0, 300), stock=150)
def good_neighbours(seed, n):
    return Question(f"Your digits: `rows = np.random.RandomState({seed}).permutation(300)[:{n}]`")


@construction
def swing(answer):
    N, M = (as_array(A, (2, 2), "each matrix") for A in as_parts(answer, "N", "M"))
    gaps, leading = [], []
    for name, A in {"N": N, "M": M}.items():
        if abs(A[0, 1] - A[1, 0]) > 1e-12:
            raise Wrong(f"{name} is not symmetric: it has {A[0, 1]:g} opposite {A[1, 0]:g}.")
        values, vectors = np.linalg.eigh(A)
        gaps.append(values[1] - values[0])
        leading.append(vectors[:, 1])
        if gaps[-1] <= 1e-12 * np.abs(values).max():
            raise Wrong(f"Both eigenvalues of {name} are {values[0]:g}, so no direction leads.")
    if (nudge := np.abs(M - N).max()) > 0.01 + 1e-9:
        raise Wrong(f"Two entries differ by {nudge:.3g}, which is more than 0.01.")
    angle = np.degrees(np.arccos(min(abs(leading[0] @ leading[1]), 1)))
    numbers = f"The eigenvector turns by {angle:.1f}°, and N's eigengap is {gaps[0]:.3g}."
    if angle < 60 - 1e-6:
        hint = "What does the sin θ theorem ask of the gap, if the turn is to be large?"
        aim = "The gap is small: aim the nudge. Can it make the other direction lead?"
        raise Wrong(f"{numbers} {hint if gaps[0] > 0.03 else aim}")
    return numbers


class Block(np.ndarray):
    """One worker's rows, which refuse to be joined. What is computed from them is a plain array."""

    def __array_function__(self, function, types, arguments, options):
        if function is np.concatenate and len(arguments[0]) > 1:
            raise ValueError("the blocks are on different workers, so they cannot be joined")
        result = super().__array_function__(function, types, arguments, options)
        return np.asarray(result) if isinstance(result, Block) else result

    def __array_wrap__(self, result, *_):
        return np.asarray(result)[()]

    def dot(self, other):
        return np.dot(self, other)


@coding(tolerance=lambda blocks, parts: 1e-12 * max(abs(X).max() for X in blocks) ** 2)
def times_kernel(draw):
    sizes = [draw.count(1, 3) for _ in range(draw.count(1, 6))]
    p, c = draw.count(1, 4), draw.count(1, 3)
    blocks = [draw.numbers(n, p).view(Block) for n in sizes]
    return blocks, [draw.rng.randint(1, 10, (n, c)) / 2 for n in sizes]


@coding(tolerance=1e-4)
def update_memberships(draw):
    n, p, c = draw.count(2, 9), draw.count(1, 7), draw.count(1, 4)
    X = draw.rng.randint(0, draw.choice([3, 9, 400]), (n, p))
    W, V = draw.rng.randint(1, 10, (2, n, c)) / 10
    if draw.chance(0.4):
        empty = draw.integer(0, n - 1)
        X[empty] = 0
        V[empty] *= draw.chance(0.3)
    return (X if draw.style == "integers" else 1.0 * X, W, V) if X.any() else None


@coding(tolerance=1e-3, ban=["scipy.linalg.subspace_angles"])
def canonical_angles(draw):
    n = draw.count(2, 10)
    c = draw.integer(1, min(n, 4))
    A, B = draw.numbers(2, n, c)
    if draw.chance(0.3):  # the same subspace
        B = (A @ draw.rng.randint(-3, 4, (c, c))).round(10)
    return (A, B) if all(M.any() and np.linalg.cond(M) < 100 for M in (A, B)) else None
