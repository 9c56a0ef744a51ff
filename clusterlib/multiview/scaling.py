"""Putting a view on a common footing, which often matters more than the choice of method."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, TypeAlias, get_args

import numpy as np
from scipy.sparse import csr_array, issparse
from scipy.special import expit

from ..core.arrays import Mask, Matrix, Rows, Vector
from ..core.parameters import check_choice
from ..core.views import as_dense, padded
from ..distances import standardize
from ..graphs import unit_rows
from ..numerics.euclidean import dense
from .views import Views

Scale: TypeAlias = Literal["auto", "columns", "rows"]


def scaled(X: Rows, scale: str | None = "auto") -> Rows:
    """A checked view, scaled. The result may be sparse only for "auto" and None."""
    check_choice("scale", scale, (*get_args(Scale), None))
    if scale == "auto":
        return tf_idf(X) if holds_counts(X) else standardised_view(as_dense(X))
    if scale == "rows":
        return standardised_rows(as_dense(X))
    return standardize(as_dense(X)) if scale == "columns" else X


def scaled_views(views: Views, scale: str | None, scaling: Callable[..., Rows] = scaled) -> Views:
    """Each view, scaled on the objects that it has. A document without words counts as missing.

    A word or two says more about luck than about the topic. So a text is shrunk by its say: the
    chance that two draws from a document are different words.
    """
    tables, present, say = [], views.present.copy(), np.ones(len(views.tables))
    for v, (X, has) in enumerate(zip(views.tables, views.present, strict=True)):
        T = padded(scaling(own := X[has], scale), has)
        if scale == "auto" and holds_counts(own):
            present[v], say[v] = T.sum(axis=1) > 0, np.sum(T**2 - T**4) / views.n
        tables.append(T * say[v])
    return replace(views, tables=tables, present=present, say=say)


def holds_counts(X: Rows) -> bool:
    """Whether X is like word counts: never negative, mostly zero, and whole numbers or sparse.

    Constant columns and empty rows are no evidence. Nor are 0/1 columns beside others: the
    zeros of a one-hot category do not make counts of the measurements next to it. One word in
    each row is such a category.
    """
    if X.min() < 0 or not (issparse(X) or np.array_equal(X, X.round())):
        return False
    words = (X > 0)[:, varies := _varies(X)]
    amounts = words[:, repeated] if (repeated := (X > 1).sum(axis=0)[varies] > 0).any() else words
    documents = np.count_nonzero(words.sum(axis=1))
    return bool(amounts.sum() < documents * amounts.shape[1] / 2 and words.sum() > documents)


def tf_idf(X: Rows) -> Rows:
    """log(1 + count) log((n + 1) / documents with the word), as rows of length 1."""
    counts = csr_array(X, dtype=float)
    rarity = np.log((X.shape[0] + 1) / (counts != 0).sum(axis=0).clip(min=1))
    weighted = unit_rows(csr_array(counts.log1p().multiply(rarity * _varies(X))))
    return weighted if issparse(X) else as_dense(weighted)


def standardised_view(X: Matrix) -> Matrix:
    """Centred columns in their own units, shrunk until the rows' mean squared length is 1."""
    scores = standardize(X)
    scores = scores / np.where(scores.any(axis=0), units(scores), 1)
    return scores / (np.sqrt(np.sum(scores**2) / len(X)) or 1)


def units(X: Matrix) -> Vector:
    """Each column's standard deviation, or the gap between the two values of a yes/no column.

    Standardised, a rare yes would lie further from a no than any two measurements do.
    """
    lowest, highest = X.min(axis=0), X.max(axis=0)
    yes_no = np.all((lowest == X) | (highest == X), axis=0)
    return np.where(yes_no, highest - lowest, X.std(axis=0))


def standardised_rows(X: Matrix) -> Matrix:
    """Each object centred and divided by its standard deviation, as in Wang's papers."""
    if X.shape[1] < 3:
        raise ValueError(
            f'scale="rows" leaves next to nothing of a view with {X.shape[1]} column(s). '
            'Use scale="auto".'
        )
    return np.ascontiguousarray(standardize(X.T).T)


def non_negative(X: Rows, scale: str | None = "auto") -> Rows:
    """A view scaled without centring, for multiplicative updates, which cannot change a sign."""
    if scale == "auto" and holds_counts(X):
        return tf_idf(X)
    if scale == "auto":  # "low" is a feature as much as "high", and no outlier gets past 1
        high = expit(standardize(as_dense(X)))
        return unit_rows(np.hstack([high, 1 - high]) * np.tile(_varies(X), 2))
    if scale == "columns":
        X = as_dense(X) - as_dense(X).min(axis=0)
        return X / np.where(X.any(axis=0), X.max(axis=0), 1)
    if X.min() < 0:
        X = as_dense(X) - as_dense(X).min(axis=0).clip(max=0)
    return unit_rows(X) if scale == "rows" else X


def _varies(X: Rows) -> Mask:
    return np.ravel(dense(X.max(axis=0) - X.min(axis=0))) > 0
