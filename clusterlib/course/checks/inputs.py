"""Inputs for a student's function: the same for a seed everywhere, and the simplest first."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import ceil
from typing import Any, TypeAlias, TypeVar

import numpy as np

T = TypeVar("T")
Arguments: TypeAlias = tuple[Any, ...]
Inputs: TypeAlias = Callable[["Draw"], Arguments | None]  # None asks for another draw

CASES = 72
STYLES = ("whole", "integers", "decimals", "small", "decimals", "large")
UNITS = {"small": 1e-3, "large": 1e9}
MOST_DRAWS = 100_000


class Draw:
    """The random choices for one case. `size` runs from 0 to 1, and `style` is one of STYLES."""

    def __init__(self, rng: np.random.RandomState, size: float, style: str) -> None:
        self.rng, self.size, self.style = rng, size, style

    @property
    def unit(self) -> float:
        """The order of magnitude of the case's `numbers`."""
        return UNITS.get(self.style, 1)

    def integer(self, least: int, most: int) -> int:
        """Both ends are possible, and likelier than the rest."""
        return int(
            self.rng.randint(least, most + 1) if self.chance(0.7) else self.choice([least, most])
        )

    def count(self, least: int, most: int) -> int:
        """A length that grows with the case's size, though now and then it is the least."""
        top = least + ceil(self.size * (most - least))
        return least if self.chance(0.08) else int(self.rng.randint((least + top) // 2, top + 1))

    def choice(self, options: Sequence[T]) -> T:
        return options[self.rng.randint(len(options))]

    def chance(self, probability: float) -> bool:
        return bool(self.rng.rand() < probability)

    def order(self, n: int) -> list[int]:
        return self.rng.permutation(n).tolist()

    def numbers(
        self, *shape: int, positive: bool = False, distinct: bool = False, floats: bool = False
    ) -> np.ndarray:
        """In the case's style: whole numbers, an integer array, decimals, small or large ones."""
        is_whole, n = self.style in ("whole", "integers"), int(np.prod(shape))
        top = max(9, 3 * n * distinct) * (1 if is_whole else 100)
        if distinct:
            values = self.rng.choice(np.arange(1 if positive else -top, top + 1), n, replace=False)
        else:
            values = self.rng.randint(1 if positive else -top, top + 1, n)
        if self.style == "integers" and not floats:
            return values.reshape(shape).astype(np.int64)
        return (values * self.unit / (1 if is_whole else 100)).round(10).reshape(shape)

    def symmetric(self, n: int, zeros: bool = False, **options: bool) -> np.ndarray:
        """Positive `numbers` around a diagonal of 0. With `zeros`, a pair is 0 now and then."""
        values = self.numbers(n * (n - 1) // 2, positive=True, **options)
        if zeros and self.chance(0.3):
            values[self.rng.randint(len(values))] = 0
        upper = np.zeros((n, n), values.dtype)
        upper[np.triu_indices(n, 1)] = values
        return upper + upper.T

    def shares(self, n: int) -> np.ndarray:
        """Positive numbers that add up to 1."""
        total = 10 * n if n in (1, 2, 4, 5) else 100
        cuts = np.sort(self.rng.choice(np.arange(1, total), n - 1, replace=False))
        return np.diff([0, *cuts, total]) / total


def accepted(draw: Callable[[Any], T | None], chance: object) -> T:
    """Draws until it gets something other than None."""
    for _ in range(MOST_DRAWS):
        if (found := draw(chance)) is not None:
            return found
    raise ValueError(f"{draw.__name__} found no numbers that it accepts.")


@lru_cache(maxsize=256)
def cases(inputs: Inputs, seed: int, count: int = CASES, largest: float = 1) -> list[Arguments]:
    rng = np.random.RandomState(seed)  # unlike a Generator's, its stream never changes
    found = []
    for i, size in enumerate(largest * np.linspace(0, 1.5, count).clip(max=1)):
        draw = Draw(rng, size, "whole" if i < len(STYLES) else STYLES[i % len(STYLES)])
        if not isinstance(arguments := accepted(inputs, draw), tuple):
            raise ValueError(f"{inputs.__name__} should return a tuple of arguments, as in (X,).")
        found.append(arguments)
    return found


def shortest_first(found: list[Arguments]) -> list[int]:
    return sorted(range(len(found)), key=lambda i: length(found[i]))


def length(arguments: Arguments) -> int:
    """How long a case takes to read."""
    return sum(len(shown(argument)) for argument in arguments)


def shown(argument: Any) -> str:
    """As code that a student can paste."""
    if isinstance(argument, np.ndarray):
        return f"np.array({argument.tolist()})"
    if isinstance(argument, list):
        return f"[{', '.join(map(shown, argument))}]"
    if isinstance(argument, np.generic):
        return repr(argument.item())
    return argument.__name__ if callable(argument) else " ".join(repr(argument).split())
