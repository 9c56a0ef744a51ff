"""Checks on data, with errors that say what is wrong and what to do about it."""

import re
from decimal import Decimal
from math import ceil, sqrt
from numbers import Real
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from .arrays import Data, Matrix, Rows
from .id_columns import check_no_id_column
from .names import column_name, in_column_order, row_name

LARGEST_VALUE = 1e150  # its square still fits in a float
GOWER = 'To keep categories and empty cells, use metric="gower", for instance in KMedoids.'


def as_numbers(X: Data) -> Matrix:
    """X as a float matrix, which may still hold NaN. A flat list is one column."""
    if issparse(X):
        raise TypeError("This method does not take a sparse matrix. Pass X.toarray().")
    if isinstance(X, str) or hasattr(X, "__fspath__"):
        raise TypeError(f"Expected data, not a file name. Read it with read_table({str(X)!r}).")
    if isinstance(X, tuple) and len(X) == 2 and getattr(X[0], "ndim", 0) == 2:
        raise TypeError("This is a pair, not a table. Unpack it first: X, classes = ...")
    _check_no_category(X)
    try:
        cells = np.asarray(X)
    except ValueError:
        raise ValueError("The rows differ in length. Give every object every column.") from None
    if cells.ndim not in (1, 2):
        raise ValueError(f"Expected a table with one row per object, not shape {cells.shape}.")
    if cells.size == 0:
        kind = "sample" if len(cells) == 0 else "feature"
        raise ValueError(
            f"The data has 0 {kind}(s) (shape={cells.shape}) while a minimum of 1 is required."
        )
    if cells.dtype.kind == "c":
        raise ValueError("Complex data not supported. Put real and imaginary parts in two columns.")
    if cells.dtype.kind in "mM":
        raise ValueError("The data holds dates or times. Turn them into numbers, such as days.")
    if cells.dtype.kind not in "biuf":
        cells = _numbers_in(X, np.asarray(X, dtype=object).reshape(len(cells), -1))
    numbers = np.ascontiguousarray(cells, dtype=float).reshape(len(cells), -1)
    if np.ma.is_masked(X):
        return np.where(
            np.ma.getmaskarray(np.ma.asarray(X)).reshape(numbers.shape), np.nan, numbers
        )
    return numbers


def _check_no_category(X: Any) -> None:
    """A postcode is no quantity, though it is written in digits."""
    kinds: Any = X.dtypes if hasattr(X, "columns") else [getattr(X, "dtype", None)]
    for column, kind in enumerate(kinds):
        if getattr(kind, "name", "") == "category" and kind.categories.dtype.kind in "iuf":
            raise ValueError(
                f"The data holds categories in {column_name(X, column)}, not quantities. {GOWER} "
                "If they are quantities after all, convert them with .astype(float)."
            )


def _numbers_in(X: Data, cells: np.ndarray) -> Matrix:
    """The numbers in cells of mixed types, with NaN for an empty cell."""
    numbers = np.full(cells.shape, np.nan)
    for (row, column), cell in np.ndenumerate(cells):
        if isinstance(cell, Real | Decimal | np.bool_):
            numbers[row, column] = cell
        elif isinstance(cell, list | tuple | set | dict | np.ndarray):
            raise TypeError(
                f"The data holds {cell!r} in {row_name(X, row)}, {column_name(X, column)}. A cell "
                "of this argument must be not a collection or a string, but one number. Give each "
                "value a column of its own."
            )
        elif cell is not None and type(cell).__name__ != "NAType":
            raise ValueError(
                f"The data holds {cell!r} in {row_name(X, row)}, {column_name(X, column)}, which "
                f"is not a number. {_advice_on_text(str(cell), cells[:, column])}"
            )
    return numbers


def _advice_on_text(cell: str, column: np.ndarray) -> str:
    if unit := unit_of(cell):
        return f"To take off the unit, read the file with read_table(..., units=[{unit!r}])."
    if len(set(map(str, column))) == len(column):
        return f"If these are names, use table.set_index(...), or table.drop(columns=...). {GOWER}"
    return f"Correct the cell, or drop the column with table.drop(columns=...). {GOWER}"


def unit_of(cell: str) -> str:
    """The unit in a cell such as 4.5%, $12 or 125 b, if it is such a cell."""
    number = r"[-+−]?[\d.,]*\d"
    found = re.fullmatch(rf"([€$£¥])\s*{number}|{number}\s*([^-\d\s.,][^\d\s]*)", cell)
    return found[1] or found[2] if found else ""


def check_finite(X: Data, numbers: Matrix) -> None:
    """Refuse an empty, infinite or absurdly large cell. X gives the names for the message."""
    if numbers.min() >= -LARGEST_VALUE and numbers.max() <= LARGEST_VALUE:
        return
    row, column = np.argwhere(~(np.abs(numbers) <= LARGEST_VALUE))[0]
    place = f"{row_name(X, row)}, {column_name(X, column)}"
    if numbers.shape[1] > 1 and np.isnan(numbers[row]).all():
        raise ValueError(
            f"All of {row_name(X, row)} is missing (NaN). Drop it with table.dropna(), or use "
            "multiview.SideBySide or PIC if other views have this object."
        )
    if np.isnan(numbers[row, column]):
        raise ValueError(
            f"The cell in {place} is missing (NaN). Drop such rows with table.dropna(), or fill "
            f"them in with table.fillna(...). {GOWER}"
        )
    raise ValueError(
        f"The cell in {place} is {numbers[row, column]}, too large to measure distances with. "
        "Correct the cell, drop the row or rescale the column."
    )


def as_table(X: Data) -> Matrix:
    """X as a matrix of finite floats. It may be the caller's own array: never write to it."""
    numbers = as_numbers(X)
    check_finite(X, numbers)
    check_no_id_column(X, numbers)
    return numbers


def as_points(X: Data) -> Matrix:
    """X as coordinates, one row per object. A distance matrix is refused."""
    points = as_table(X)
    if 0 < (largest := max(points.max(), -points.min())) < 1 / LARGEST_VALUE:
        raise ValueError(
            f"No cell is larger than {largest:g}, which is too small to measure distances with. "
            "Rescale the data."
        )
    if _is_condensed(X):
        raise ValueError(
            f"These {len(points):,} numbers look like SciPy's condensed distances. If so, pass "
            'squareform(X) with metric="precomputed". If they are one column of measurements, pass '
            "X.reshape(-1, 1)."
        )
    if _is_distance_matrix(X, points):
        n = len(points)
        raise ValueError(
            f"This {n} x {n} table is symmetric with a zero diagonal, so it looks like distances, "
            'not coordinates. Pass metric="precomputed" to a method that takes distances, such as '
            "AgglomerativeClustering, KMedoids or DBSCAN. If it holds similarities, pass "
            'graph="precomputed" to SpectralClustering.'
        )
    return points


def as_rows(X: Data) -> Rows:
    """X as coordinates, like `as_points`, but a sparse matrix stays sparse."""
    if not issparse(X):
        return as_points(X)
    rows = csr_array(X, dtype=float, copy=True)
    if rows.ndim != 2 or 0 in rows.shape:
        raise ValueError(f"Expected a table with one row per object, not shape {rows.shape}.")
    rows.sum_duplicates()
    rows.eliminate_zeros()
    if not (fine := np.abs(rows.data) <= LARGEST_VALUE).all():
        row, column = (int(axis[fine.argmin()]) for axis in rows.tocoo().coords)
        raise ValueError(
            f"The cell in row {row}, column {column} is {rows[row, column]}: missing (NaN), "
            "infinite or too large to measure distances with. Correct it, or drop the row."
        )
    return rows


def as_centres(given: Data, name: str, X: Data, k: int, p: int) -> Matrix:
    """The user's k starting centres, checked, with their p columns in the order of X's."""
    if isinstance(given, str):
        raise ValueError(f"{name} must hold the centres' coordinates, not {given!r}.")
    try:
        centres = as_table(in_column_order(given, like=X)).copy()
    except ValueError as error:
        raise ValueError(f"{name} must hold the centres' coordinates. {error}") from None
    if centres.shape != (k, p):
        raise ValueError(
            f"{name} must have one row for each of the {k} centres and the data's {p} "
            f"column(s), but it is {len(centres)} x {centres.shape[1]}."
        )
    return centres


def precision(X: Data) -> float:
    """The share of its largest value by which rounding may have moved a computed cell of X."""
    kind = np.asarray(X).dtype
    return max(1e-7, np.finfo(kind).eps ** 0.5 if kind.kind == "f" else 0)


def asymmetry(square: Matrix, precision: float) -> tuple[int, int] | None:
    """The first pair whose two entries differ by more than rounding can explain."""
    noise = max(precision - 1e-7, 1e-12) * square.max()
    for i, row in enumerate(square):
        differs = np.abs(row[i:] - square[i:, i]) > 1e-6 * np.abs(row[i:]) + noise
        if differs.any():
            return i, i + int(differs.argmax())
    return None


def _is_distance_matrix(X: Data, points: Matrix) -> bool:
    if not points.shape[0] == points.shape[1] > 2:
        return False
    noise = precision(X) * points.max()
    hollow = np.abs(points.diagonal()).max() <= noise and points.min() >= -noise
    return bool(hollow and points.any() and asymmetry(points, precision(X)) is None)


def _is_condensed(X: Data) -> bool:
    """Whether X is what SciPy's pdist returns: the m(m - 1)/2 distances between m objects.

    A column of measurements may have such a length too, but folded into a matrix it seldom obeys
    what distances do: x'Dx is never positive if x sums to 0.
    """
    if not (isinstance(X, np.ndarray) and X.ndim == 1 and X.dtype.kind == "f"):
        return False
    m = ceil(sqrt(2 * len(X)))
    if m < 5 or m * (m - 1) != 2 * len(X) or X.min() < 0 or X.min() >= 0.99 * X.max():
        return False
    i, j = np.triu_indices(some := min(m, 100), 1)
    D = np.zeros((some, some))
    D[i, j] = D[j, i] = X[m * i - i * (i + 1) // 2 + j - i - 1]
    centring = np.eye(some) - 1 / some
    return bool(np.linalg.eigvalsh(centring @ D @ centring)[-1] <= 1e-4 * D.max())
