"""A linkage that the user has written, as an update like the built-in ones."""

from collections.abc import Callable
from inspect import signature
from itertools import combinations
from numbers import Real

import numpy as np

from .core.arrays import Matrix, Vector
from .linkages import Known

MOST_OBJECTS = 1_000  # since it is called about n² times


def check_few_enough(n: int) -> None:
    if n > MOST_OBJECTS:
        raise ValueError(
            f"Your linkage would be called about {n**2:,} times for {n:,} objects, "
            f"and the limit is {MOST_OBJECTS:,} objects. Use a sample, or a built-in linkage."
        )


class OwnLinkage:
    """A user's `function(between)` or `function(D, A, B)`, applied to every pair of clusters.

    `between` holds the distances from each member of A (rows) to each member of B (columns).
    The longer form gets the whole dissimilarity matrix and the row numbers of the members.
    """

    def __init__(self, function: Callable[..., float], D: Matrix) -> None:
        if function in (min, max, sum):
            raise ValueError(f"A linkage gets a table of distances: use np.{function.__name__}.")
        parameters = signature(function).parameters.values()
        needed = sum(p.default is p.empty and p.kind < p.VAR_POSITIONAL for p in parameters)
        if needed not in (1, 3):
            raise ValueError(
                "A linkage takes the distances between two clusters, as in `def mine(between)`, or "
                "the whole matrix and two lists of row numbers, as in `def mine(D, A, B)`. "
                f"Yours needs {needed} arguments."
            )
        self.function, self.takes_block, self.D = function, needed == 1, D
        self.members = {i: [i] for i in range(len(D))}
        D.flags.writeable = False

    def start(self) -> Matrix:
        """The linkage between single objects, which need not be their plain distance."""
        table = np.zeros_like(self.D)
        for a, b in combinations(self.members, 2):
            table[a, b] = table[b, a] = self.between(a, b)
        return table

    def update(self, m: Known) -> Vector:
        new = max(self.members) + 1
        self.members[new] = sorted(self.members.pop(m.a) + self.members.pop(m.b))
        return np.array([self.between(c, new) if c in self.members else np.inf for c in m.c])

    def between(self, a: int, b: int) -> float:
        A, B = list(self.members[a]), list(self.members[b])
        arguments = [self.D[np.ix_(A, B)]] if self.takes_block else [self.D, A, B]
        value = self.function(*arguments)
        if not (isinstance(value, Real) and 0 <= value < np.inf):
            raise ValueError(
                f"A linkage is one finite number, 0 or more, but yours gave {value!r} for the "
                f"clusters with rows {A} and {B}."
            )
        return float(value)
