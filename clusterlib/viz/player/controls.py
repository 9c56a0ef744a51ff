"""The parameters that a player lets its user change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from math import prod
from numbers import Real
from typing import Any, Self

import numpy as np

MOST_PREPARED_RUNS = 12
FEWEST_ON_A_SLIDER = 4


def described(value: Any) -> str:
    """A parameter's value in a word or two."""
    if value is None:
        return "auto"
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, np.ndarray | list) or hasattr(value, "iloc"):
        return "given"
    return getattr(value, "__name__", str(value)).replace("<lambda>", "your function")


def numbered(texts: list[str]) -> list[str]:
    """The texts, with their places added to those that would look the same."""
    return [
        f"{text} ({place})" if texts.count(text) > 1 else text
        for place, text in enumerate(texts, 1)
    ]


def as_menus(controls: Any) -> dict[str, list[Any]]:
    """The values that a user asks to choose from, by parameter."""
    if not isinstance(controls, Mapping):
        raise TypeError('Give controls as a dict of lists, such as {"n_clusters": [2, 3, 4]}.')
    menus = {}
    for name, values in controls.items():
        if isinstance(values, str) or not np.iterable(values):
            raise TypeError(f"The menu for {name!r} needs a list of values, such as [{values!r}].")
        menus[name] = list(values)
    return menus


def _identity(value: Any) -> str:
    """2 and 2.0 are one choice. Two functions or two arrays are not, though described alike."""
    return repr(value) if callable(value) or described(value) == "given" else described(value)


@dataclass(frozen=True)
class Control:
    name: str
    values: list[Any]
    chosen: int = 0

    @classmethod
    def starting_at(cls, name: str, values: Sequence[Any], value: Any) -> Self:
        """A control that offers `value` too, and starts there."""
        offered = [other for other in values if _identity(other) != _identity(value)]
        place = 0
        if len(offered) < len(values):
            place = [_identity(other) for other in values].index(_identity(value))
        elif isinstance(value, Real):
            place = sum(not isinstance(other, Real) or other < value for other in offered)
        return cls(name, [*offered[:place], value, *offered[place:]], place)

    @property
    def texts(self) -> list[str]:
        return numbered([described(value) for value in self.values])

    @property
    def is_slider(self) -> bool:
        """Rising numbers make a slider, also after a first choice such as "auto"."""
        numbers = self.values if isinstance(self.values[0], Real) else self.values[1:]
        if len(numbers) < FEWEST_ON_A_SLIDER or not all(isinstance(n, Real) for n in numbers):
            return False
        return all(smaller < larger for smaller, larger in pairwise(numbers))


def chosen_places(controls: Sequence[Control]) -> tuple[int, ...]:
    return tuple(control.chosen for control in controls)


def values_at(controls: Sequence[Control], places: Sequence[int]) -> dict[str, Any]:
    return {c.name: c.values[place] for c, place in zip(controls, places, strict=True)}


def for_browser(controls: Sequence[Control]) -> list[dict[str, Any]]:
    return [
        {"name": c.name, "options": c.texts, "chosen": c.chosen, "slider": c.is_slider}
        for c in controls
    ]


def prepared(controls: list[Control]) -> tuple[list[Control], list[tuple[int, ...]]]:
    """The leading controls whose runs are worth computing beforehand, and their combinations."""
    count = len(controls)
    while count > 1 and prod(len(c.values) for c in controls[:count]) > MOST_PREPARED_RUNS:
        count -= 1
    return controls[:count], list(product(*(range(len(c.values)) for c in controls[:count])))
