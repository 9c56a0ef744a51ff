"""What a player needs to know of the models that it is given: stories, parameters and titles."""

from collections.abc import Iterator
from copy import copy
from functools import cache
from importlib import import_module
from pkgutil import walk_packages
from typing import Any

from .. import stories
from ..own_code import OwnCode
from ..story import tell
from .controls import as_menus, described, numbered


def as_models(given: Any) -> list[Any]:
    """Private copies of one model or several, each with its story loaded."""
    models = [_as_model(each) for each in (given if isinstance(given, list | tuple) else [given])]
    _load_stories()
    for kind in map(type, models):
        if tell.dispatch(kind) is tell.dispatch(object) and not hasattr(kind, "fit_predict"):
            raise TypeError(
                f"Cannot animate {kind.__name__!r} from {kind.__module__.partition('.')[0]}. The "
                "first argument is one of clusterlib's estimators, such as cl.KMeans(3), or a "
                "function that yields labels. The data comes second."
            )
    return models


def _as_model(model: Any) -> Any:
    if isinstance(model, type):
        raise TypeError(f"Pass an estimator, not its class: {model.__name__}(...).")
    return OwnCode.of(model) if callable(model) or isinstance(model, Iterator) else copy(model)


def runs_own_code(model: Any) -> bool:
    return isinstance(model, OwnCode) or any(map(callable, parameters(model).values()))


def takes_views(model: Any) -> bool:
    return any(kind.__module__.startswith("clusterlib.multiview") for kind in type(model).__mro__)


@cache
def _load_stories() -> None:
    """Each story registers itself when it is imported."""
    for module in walk_packages(stories.__path__, f"{stories.__name__}."):
        import_module(module.name)


def parameters(model: Any) -> dict[str, Any]:
    return model.get_params() if hasattr(model, "get_params") else {}


def menus_for(models: list[Any], controls: Any) -> dict[str, list[Any]]:
    menus = as_menus(controls)
    if unknown := set(menus).difference(*map(parameters, models)):
        raise ValueError(
            f"Cannot offer a control for {min(unknown)!r}: there is no such parameter."
        )
    return menus


def varied(model: Any, values: dict[str, Any]) -> Any:
    own = {name: value for name, value in values.items() if name in parameters(model)}
    return copy(model).set_params(**own) if own else model


def titles(models: list[Any]) -> list[str]:
    """What sets each model apart from the others."""
    kinds = [getattr(model, "title", type(model).__name__) for model in models]
    names, settings = list(kinds), [parameters(model) for model in models]
    for place, own in enumerate(settings):
        alike = [other for i, other in enumerate(settings) if kinds[i] == kinds[place]]
        differences = [
            described(value)
            if isinstance(value, str) or callable(value)
            else f"{name}={described(value)}"
            for name, value in own.items()
            if any(repr(other.get(name)) != repr(value) for other in alike)
        ]
        kind = [names[place]] if len(alike) < len(models) or not differences else []
        names[place] = ", ".join(kind + differences)
    return numbered(names)
