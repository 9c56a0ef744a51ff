"""What every estimator shares: an algorithm is a generator of steps, and `fit` runs it out."""

import sys
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import fields
from inspect import signature
from typing import Any, ClassVar, Generic, NoReturn, Self, TypeVar, cast

import numpy as np
from scipy.sparse import issparse

from .arrays import Data, Labels, Rows
from .inputs import as_rows, as_table
from .parameters import check_arguments
from .scikit_learn import check_names

Step = TypeVar("Step")


def last(steps: Iterable[Step]) -> Step:
    """Run a generator to its end and keep only its final step."""
    return deque(steps, maxlen=1)[0]


class Estimator(ABC, Generic[Step]):
    """A subclass is a `@dataclass(eq=False, repr=False)` whose fields are its parameters."""

    labels_: Labels
    _takes_sparse: ClassVar[bool] = False

    def __new__(cls, *values: Any, **parameters: Any) -> Self:
        check_names(cls, parameters)
        return super().__new__(cls)

    def __setattr__(self, name: str, value: Any) -> None:
        # A count such as pandas' `codes.max() + 1` is an 8-bit number, whose products overflow.
        super().__setattr__(name, int(value) if isinstance(value, np.integer) else value)

    @abstractmethod
    def steps(self, X: Data) -> Iterator[Step]:
        """Check the input at once, then return the steps. The estimator itself is not changed."""

    @abstractmethod
    def _keep(self, steps: Iterator[Step]) -> None:
        """Run the steps and store the result in attributes such as `labels_`."""

    def fit(self, X: Data, y: object = None) -> Self:
        """Cluster X. `y` is ignored; scikit-learn's pipelines pass it."""
        self._keep(self.steps(X))
        self.n_features_in_, self._columns = _width(X), list(getattr(X, "columns", []))
        return self

    def fit_predict(self, X: Data, y: object = None) -> Labels:
        """Cluster X and return each object's cluster number."""
        return self.fit(X).labels_

    def _check_parameters(self) -> None:
        declared = fields(cast(Any, self))
        check_arguments({field.name: field.type for field in declared}, vars(self))

    def _check_fitted(self) -> None:
        if not hasattr(self, "n_features_in_"):
            # Whoever has loaded scikit-learn gets its error, which is a ValueError too.
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", ValueError)
            raise error(f"This {type(self).__name__} is not fitted yet. Call fit(X) first.")

    def _as_new_points(self, X: Data) -> Rows:
        """Objects for `predict`, as coordinates."""
        self._check_fitted()
        points = as_rows(X) if self._takes_sparse and issparse(X) else as_table(X)
        self._check_columns(X)
        return points

    def _check_columns(self, X: Data) -> None:
        """New objects must have the columns that `fit` saw."""
        name = type(self).__name__
        if _width(X) != self.n_features_in_:
            raise ValueError(
                f"X has {_width(X)} features, but {name} is expecting {self.n_features_in_} "
                "features as input. Reshape your data to one row per object: [[x, y]] for one."
            )
        if self._columns and list(getattr(X, "columns", self._columns)) != self._columns:
            raise ValueError(f"X must have the columns {self._columns}, in that order.")

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in signature(type(self)).parameters}

    def set_params(self, **parameters: Any) -> Self:
        check_names(type(self), parameters)
        for name, value in parameters.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = signature(type(self)).parameters
        changed = [
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(defaults[name].default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        pairwise = any(getattr(self, name, None) == "precomputed" for name in ("metric", "graph"))
        inputs = InputTags(pairwise=pairwise, sparse=self._takes_sparse)
        transformer = TransformerTags() if hasattr(self, "transform") else None
        kind = "clusterer" if hasattr(self, "fit_predict") else None
        return Tags(kind, TargetTags(required=False), transformer, input_tags=inputs)


class Projection(Estimator[Step]):
    """An estimator whose result is new coordinates, and not clusters."""

    @property
    def fit_predict(self) -> NoReturn:  # type: ignore[override]
        raise AttributeError(
            f"{type(self).__name__} finds no clusters. Call fit_transform(X) for new coordinates."
        )


def _width(X: Data) -> int:
    shape = X.shape if hasattr(X, "shape") else np.asarray(X).shape
    return shape[1] if len(shape) > 1 else 1
