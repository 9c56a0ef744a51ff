"""From a raw table to columns that can be compared. Every choice is put in words."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..core.arrays import Data, Labels, Mask, Matrix, Vector
from ..core.copies import distinct_rows
from ..core.id_columns import counts, is_id
from ..core.inputs import as_numbers, as_points, unit_of
from ..core.measurable import check_one_kind
from ..distances import standardize
from ..files.numerals import Column, Spelling
from ..gower import gower, gower_scale
from ..numerics.blocks import blocks
from ..numerics.svd import principal_components

SKEWED = 2  # the skewness of an exponential distribution
DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}\b"
MOST_DIRECTIONS, MOST_DONORS = 30, 2000


@dataclass(frozen=True, eq=False)
class Prepared:
    """The rows that hold something (`used`), in the two forms that the methods need."""

    original: pd.DataFrame
    used: Mask
    columns: pd.DataFrame  # those that are kept, in their own units
    mixed: pd.DataFrame  # the same, complete and with its tails tamed, for Gower's distance
    quantities: Matrix  # complete and on one scale
    has_categories: bool
    choices: list[str]

    @property
    def coordinates(self) -> Matrix:
        """The quantities, or their leading principal components if there are many."""
        return _leading(self.quantities)

    def for_all_rows(self, labels: Labels) -> Labels:
        """The labels of the rows that were used, with -1 put in for the empty ones."""
        return np.where(self.used, labels[self.used.cumsum() - 1], -1)

    @property
    def blurred(self) -> Matrix:
        """Coordinates with each rounded value spread over its step, or every step is a gap."""
        widths = np.apply_along_axis(_widths, 0, self.quantities)
        rng = np.random.default_rng(widths.shape)  # fixed, so that `code_` gives the same labels
        return _leading(self.quantities + rng.uniform(-0.5, 0.5, widths.shape) * widths)

    def by_majority(self, labels: Labels) -> Labels:
        """Rows with the same quantities, which blurring may part, get their commonest label."""
        votes = pd.crosstab(place := distinct_rows(self.quantities).place, labels)
        return np.unique(votes.to_numpy().argmax(axis=1)[place], return_inverse=True)[1]


def _widths(column: Vector) -> Vector:
    """The stretch that each value stands for: none, unless other rows share it."""
    values, which, copies = np.unique(column, return_inverse=True, return_counts=True)
    steps = np.diff(values)
    own_step = np.minimum(np.r_[np.inf, steps], np.r_[steps, np.inf])  # a logarithm varies it
    # A pile, as at the top of a scale, is spread until it is no higher than a Gaussian's peak.
    pile = copies / len(column) * np.sqrt(2 * np.pi) * column.std()
    return (np.maximum(own_step, pile).clip(min=np.median(steps)) * (copies > 1))[which]


def prepare(table: Data, scale: bool = True) -> Prepared:
    """Leave out what measures nothing, tame long tails, fill empty cells and standardise.

    With `scale=False` the quantities keep their own units: nothing is tamed or standardised.
    """
    has_text = isinstance(table, list | np.ndarray) and np.asarray(table).dtype.kind in "OUS"
    original = pd.DataFrame(table if has_text or hasattr(table, "keys") else as_numbers(table))
    if not original.columns.is_unique:
        twice = original.columns[original.columns.duplicated()][0]
        raise ValueError(f"Two columns are called {twice!r}. Rename or drop one.")
    cells, choices = original.replace("", None).infer_objects().apply(_without_unit), []
    for place, name in enumerate(list(cells)):
        if reason := _reason_to_leave_out(cells[name], leads=place == 0 < original.shape[1] - 1):
            choices.append(f"Left out {name!r}: {reason}.")
            del cells[name]
    if cells.empty:
        raise ValueError(f"No column is left to cluster. {' '.join(choices)}")
    used = cells.notna().any(axis=1).to_numpy()
    if not used.all():
        choices.append(f"Left out {np.sum(~used):,} row(s) with no values. Their cluster is -1.")
    columns = cells[used].reset_index(drop=True)
    mixed = columns.apply(_typed)
    quantities = list(mixed.select_dtypes("number"))
    if categories := [name for name in mixed if name not in quantities]:
        choices.append(f"Took as categories, for Gower's distance: {_listed(categories)}.")
    scaled = quantities if scale else []
    if skewed := [name for name in scaled if _has_long_tail(mixed[name])]:
        mixed[skewed] = mixed[skewed].apply(_logarithm)
        choices.append(f"Took the logarithm of {_listed(skewed)}, to shorten a long tail.")
    if far := [name for name in scaled if not _tamed(mixed[name]).equals(mixed[name])]:
        mixed[far] = mixed[far].apply(_tamed)
        choices.append(f"Drew in far outliers of {_listed(far)}. Check them for typing errors.")
    if empty := int(mixed.isna().to_numpy().sum()):
        mixed = _filled(mixed)
        choices.append(f"Filled {empty:,} empty cell(s) from the most similar row that has one.")
    X = as_points(mixed[quantities].to_numpy()) if quantities else np.empty((len(mixed), 0))
    if scaled:
        X = standardize(X)
        choices.append(f"Standardised {_listed(quantities)}.")
    if (kept := _directions(*X.shape)) < X.shape[1]:
        choices.append(f"Kept {kept} principal components: more would let chance look like gaps.")
    return Prepared(original, used, columns, mixed, X, bool(categories), choices)


def _without_unit(column: pd.Series) -> pd.Series:
    """Text such as 4.5%, $12 or 1,5 kg as numbers, if the whole column has one unit."""
    if not pd.api.types.is_string_dtype(texts := column.dropna()) or column.dtype == "category":
        return column
    if texts.empty or not (unit := unit_of(texts.iloc[0])):
        return column
    cells = Column(column.fillna("").tolist(), Spelling((), [unit]))
    if len(cells.rows_of_words()):
        return column
    if cells.two_faced and len(cells.certain_marks) != 1 and "," in "".join(cells.two_faced):
        raise ValueError(
            f"In column {column.name!r}, a comma may start the decimals or separate thousands. "
            f'Use read_table(..., units=[{unit!r}]) with decimal="," or decimal=".".'
        )
    return pd.Series(cells.numbers(min(cells.certain_marks, default=".")), column.index)


def _reason_to_leave_out(column: pd.Series, leads: bool) -> str | None:
    values = column.dropna()
    if str(column.name).lower() == "cluster":
        return "it is the result of an earlier analysis"
    if values.nunique() < 2:
        return "it does not vary"
    if 2 * len(values) < len(column):
        return "most of its cells are empty"
    if column.dtype.kind in "mM" or values.head(100).astype(str).str.match(DATE).all():
        return "it holds dates or times"
    if column.dtype.kind in "iuf":
        numbers = values.to_numpy(float)  # a counter may start again for each batch
        numbers_rows = is_id(str(column.name), numbers, leads) or counts(numbers) > 0.9
        return "it numbers the rows" if numbers_rows else None
    if column.dtype != "category":
        check_one_kind(values)
    return "most of its texts are different" if 2 * values.nunique() > len(values) else None


def _typed(column: pd.Series) -> pd.Series:
    """Floats for a quantity, which ranks are too. Two values make a category, even 0 and 1."""
    if getattr(column.dtype, "ordered", False):
        column = column.cat.codes.where(column.notna())
    is_quantity = column.dtype.kind in "iuf" and column.nunique() > 2
    return column.astype(float) if is_quantity else column.astype(object).astype("category")


def _has_long_tail(column: pd.Series) -> bool:
    is_skewed = column.min() >= 0 and column.skew() > SKEWED
    return bool(is_skewed and abs(_logarithm(column).skew()) < column.skew() / 2)


def _logarithm(column: pd.Series) -> pd.Series:
    return np.log(column + (column[column > 0].min() if column.min() == 0 else 0))


def _tamed(column: pd.Series) -> pd.Series:
    """No further from the middle 96% than that is wide, or a few cells would set the scale."""
    low, high = column.quantile(0.02, "higher"), column.quantile(0.98, "lower")
    fenced = column.clip(2 * low - high, 2 * high - low) if low < high else column
    return fenced.where(np.isfinite(column), column)  # an infinite cell is refused later


def _filled(mixed: pd.DataFrame) -> pd.DataFrame:
    """A mean would put all the incomplete rows on one line, which passes for a cluster."""
    filled, scaled = mixed.copy(), gower_scale(mixed)(mixed)
    for name, column in zip(mixed, scaled.T, strict=True):
        source = np.arange(len(column))
        empty, donors = np.flatnonzero(np.isnan(column)), np.flatnonzero(~np.isnan(column))
        donors = donors[:: 1 + len(donors) // MOST_DONORS]
        for rows in blocks(len(empty), len(donors)):
            apart = gower(scaled[empty[rows]], scaled[donors])
            turns = (np.arange(len(donors)) - empty[rows, None]) % len(donors)  # ties take turns
            source[empty[rows]] = donors[(apart + 1e-12 * turns).argmin(axis=1)]
        filled[name] = mixed[name].array[source]
    return filled


def _directions(n: int, p: int) -> int:
    return min(p, MOST_DIRECTIONS, max(n // 10, 2))


def _leading(X: Matrix) -> Matrix:
    kept = _directions(*X.shape)
    return X if kept == X.shape[1] else principal_components(X, kept).coordinates


def _listed(names: list) -> str:
    more = f" and {len(names) - 8:,} more" * (len(names) > 8)
    return ", ".join(map(repr, names[:8])) + more
