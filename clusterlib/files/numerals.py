"""Numbers as people write them: 1234.5, 1234,5, 1,234.5, 1.234,5 and 1 234,5."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..core.arrays import Mask, Vector
from ..core.inputs import unit_of

MISSING = {"", *"-–—.:?", "..", "na", "n/a", "n.a.", "nan", "null", "none", "#n/a", "#n/b"}
CODE = re.compile(r"0\d+|\+\d{9,}|\d{16,}")  # as a number, it would lose a digit or its plus
THOUSANDS = " \u00a0\u202f\u2009'’"  # whatever the decimal mark
FULL_WIDTH = str.maketrans("０１２３４５６７８９．－", "0123456789.-")
ONES = bytes.maketrans(b"23456789", b"11111111")
OTHER = {".": ",", ",": "."}
PATTERNS = {
    mark: re.compile(
        rf"[-+−–]?(((\d+|[1-9]\d{{0,2}}([{other}{THOUSANDS}]\d{{3}})+)([{mark}]\d+)?"
        rf"|[{mark}]\d+)(e[-+−]?\d+)?|inf|infinity)",
        re.IGNORECASE,
    )
    for mark, other in OTHER.items()
}
TO_PYTHON = {mark: str.maketrans(mark + "−–", ".--", OTHER[mark] + THOUSANDS) for mark in OTHER}


@lru_cache(maxsize=4096)
def decimal_marks(cell: str) -> str:
    """The decimal marks that make the cell a number: ".", ",", both, or none for text."""
    if cell.endswith("."):  # as in 12., which has no counterpart with a comma
        return "." * cell[:-1].lstrip("+-").isdecimal()
    return "".join(mark for mark, pattern in PATTERNS.items() if pattern.fullmatch(cell))


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    return bool(decimal_marks(cell.translate(FULL_WIDTH)))


def is_quantity(cell: str) -> bool:
    """A number, perhaps with a unit or a flag: 4.5% or 125 b."""
    return is_number(cell) or is_number(cell.replace(unit_of(cell), "").strip())


def forms_of(text: bytes) -> bytes:
    """Every digit as 1, but for a zero in front: 0,125 cannot hold a thousands separator."""
    signs = np.frombuffer(text.translate(ONES), np.uint8).copy()
    is_digit = signs - ord("0") < 10
    signs[1:] |= is_digit[1:] & is_digit[:-1]
    return signs.tobytes()


class Spelling(NamedTuple):
    """How this file writes an empty cell, and what stands beside its numbers."""

    missing: Collection[str]
    units: Collection[str]

    def emptied(self, cells: Sequence[str]) -> Sequence[str]:
        return ["" if cell in self.missing else cell for cell in cells] if self.missing else cells


class Column:
    """A column of cells. It is judged by its few distinct forms: 12.75 and 98.31 are both 11.11.

    Examples may stand for a long one. Then `read` gets all its cells, and it may have `values`.
    """

    def __init__(
        self,
        examples: Sequence[str],
        spelling: Spelling,
        read: Callable[[], Sequence[str]] | None = None,
        values: np.ndarray | None = None,
    ) -> None:
        self.examples, self.spelling, self.values = examples, spelling, values
        self._read = read
        self._text = "\0".join(spelling.emptied(examples)).translate(FULL_WIDTH)
        if units := "|".join(map(re.escape, spelling.units)):
            beside = rf"(?<=[\d:])\s*({units})(?![^\0])|(?<![^\0])({units})\s*(?=[-\d])"
            self._text = re.sub(beside, "", self._text)
        self._forms = forms_of(self._text.encode()).decode().split("\0")
        self._counts = Counter(self._forms)
        self.missing = {form for form in self._counts if form.lower() in MISSING}
        self.marks = {form: decimal_marks(form) for form in self._counts.keys() - self.missing}
        self.two_faced = {  # such as 1,250
            form for form, marks in self.marks.items() if marks == ".," and set(form) & set(marks)
        }
        self.certain_marks = {marks for marks in self.marks.values() if len(marks) == 1}

    @cached_property
    def _written(self) -> Sequence[str]:
        return self._read() if self._read else self.examples

    @cached_property
    def cells(self) -> Sequence[str]:
        return self.spelling.emptied(self._written)

    def is_blank(self) -> Mask:
        """For each row. Among `values`, any missing one counts."""
        is_text = self.values is None
        return np.array(self._written, object) == "" if is_text else pd.isna(self.values)

    def has(self, forms: Collection[str]) -> Mask:
        return np.fromiter(map(forms.__contains__, self._forms), bool)

    def count(self, forms: Iterable[str]) -> int:
        return sum(map(self._counts.__getitem__, forms))

    def rows_of_words(self) -> list[int]:
        words = {form for form, marks in self.marks.items() if not marks and self.values is None}
        return np.flatnonzero(self.has(words)).tolist() if words else []

    def mostly(self, holds: Callable[[str], object]) -> bool:
        """Whether something holds for at least half of the filled cells."""
        return 2 * self.count(filter(holds, self.marks)) >= self.count(self.marks) > 0

    @cached_property
    def is_numeric(self) -> bool:
        is_code = any(map(CODE.fullmatch, self.marks))
        return not any(self._forms) or (self.mostly(is_number) and not is_code)

    def numbers(self, decimal: str) -> Vector:
        """The values, with NaN for a missing one. `decimal` settles the two-faced cells."""
        if self.values is not None:
            if OTHER[decimal] in "".join(self.two_faced):  # what was read as decimals is thousands
                return Column(self.cells, self.spelling).numbers(decimal)
            return self.values.astype(float, copy=False)
        mark_of = {form: decimal if len(marks) > 1 else marks for form, marks in self.marks.items()}
        numbers = np.full(len(self.examples), np.nan)
        for mark in set(mark_of.values()):
            chosen = self.has({form for form in mark_of if mark_of[form] == mark})
            values = self._text.translate(TO_PYTHON[mark]).split("\0")
            numbers[chosen] = np.array(values, object)[chosen]
        codes = pd.to_numeric(list(self.spelling.missing), errors="coerce")  # also as -999.0
        return np.where(np.isin(numbers, codes), np.nan, numbers)


def marks_shown(columns: Iterable[Column]) -> set[str]:
    return {mark for column in columns if column.is_numeric for mark in column.certain_marks}
