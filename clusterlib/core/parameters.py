"""The kinds of parameter, and their checks."""

from collections.abc import Collection
from functools import partial
from math import inf
from numbers import Integral, Real
from types import NoneType
from typing import Annotated, Any, Literal, TypeAlias, Union, get_args, get_origin

import numpy as np

Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | None


def check_count(name: str, value: Any, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def check_positive(name: str, value: Any, or_zero: bool = False) -> None:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and (0 < value < inf or (or_zero and value == 0))):
        allowed = "0 or more" if or_zero else "above 0"
        raise ValueError(f"{name} must be a finite number {allowed}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[str | None]) -> None:
    if not (value is None or isinstance(value, str)) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; not {value!r}.")


Count: TypeAlias = Annotated[int, check_count]
Several: TypeAlias = Annotated[int, partial(check_count, least=2)]
Positive: TypeAlias = Annotated[float, check_positive]
NonNegative: TypeAlias = Annotated[float, partial(check_positive, or_zero=True)]


def check_arguments(annotations: dict[str, Any], values: dict[str, Any]) -> None:
    """Each value must be what its annotation says."""
    for name, value in values.items():
        _check_argument(name, value, annotations.get(name))


def _check_argument(name: str, value: Any, annotation: Any) -> None:
    """Refuse what is not, say, a `Count | Literal["auto"]`. Other types are checked where used."""
    options = get_args(annotation) if get_origin(annotation) is Union else [annotation]
    words = [word for each in options if get_origin(each) is Literal for word in get_args(each)]
    checks = [get_args(each)[1] for each in options if get_origin(each) is Annotated]
    if (value is None and NoneType in options) or (isinstance(value, str) and value in words):
        return
    if annotation is bool and not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
    if checks:
        checks[0](f'{name}, unless it is "{words[0]}",' if words else name, value)
    elif words and (
        isinstance(value, str | None) or all(get_origin(o) is Literal for o in options)
    ):
        check_choice(name, value, words)


def check_n_clusters(n_clusters: Any, n: int, name: str = "n_clusters") -> None:
    check_count(name, n_clusters)
    if n_clusters > n:
        raise ValueError(
            f"{name}={n_clusters} is more than the number of objects (n_samples={n}). "
            "Ask for fewer clusters."
        )


def random_generator(random_state: Seed) -> np.random.Generator:
    """A private source of random numbers. None gives other numbers at every call."""
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(2**31))
    if not (random_state is None or isinstance(random_state, np.random.Generator)):
        check_count("random_state", random_state, least=0)
    return np.random.default_rng(random_state)
