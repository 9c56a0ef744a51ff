"""Numbers as people write them: 1234.5, 1234,5, 1,234.5, 1.234,5 and 1 234,5."""

import re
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
ONES = str.maketrans("23456789", "11111111")
OTHER = {".": ",", ",": "."}
PATTERNS = {
    mark: re.compile(
        rf"[-+−–]?(((\d+|[1-9]\d{{0,2}}([{other}{THOUSANDS}]\d{{3}})+(?!.*e))([{mark}]\d+)?"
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


class Spelling(NamedTuple):
    """How this file writes an empty cell, and what stands beside its numbers."""

    missing: Collection[str]
    units: Collection[str]

    def emptied(self, cells: Sequence[str]) -> Sequence[str]:
        return ["" if cell in self.missing else cell for cell in cells] if self.missing else cells


class Column:
    """A column of cells. It is judged by its few distinct forms: 12.75 and 98.31 are both 11.11.

    Examples may stand for a long one, if it is given a way to `read` all its cells.
    """

    def __init__(self, examples: Sequence[str], spelling: Spelling) -> None:
        self.examples, self.spelling = examples, spelling
        self.read: Callable[[], Sequence[str]] = lambda: examples
        self.values: np.ndarray | None = None  # where pandas has read them as numbers
        self.typed: dict[str, object] = {}  # a workbook's dates and truth values, by their text
        self._text = "\0".join(spelling.emptied(examples)).translate(FULL_WIDTH)
        if units := "|".join(map(re.escape, spelling.units)):
            beside = rf"(?<=[\d:])\s*({units})(?![^\0])|(?<![^\0])({units})\s*(?=[-\d])"
            self._text = re.sub(beside, "", self._text)
        # A zero in front stays: 0,125 cannot hold a thousands separator.
        self.forms = re.sub("0(?<=[01]0)", "1", self._text.translate(ONES)).split("\0")
        distinct = set(self.forms)
        self.gaps = {form for form in distinct if form.lower() in MISSING}
        self.marks = {form: decimal_marks(form) for form in distinct - self.gaps}
        self.two_faced = {  # such as 1,250
            form for form, marks in self.marks.items() if marks == ".," and set(form) & set(marks)
        }
        self.certain_marks = {marks for marks in self.marks.values() if len(marks) == 1}

    @cached_property
    def is_numeric(self) -> bool:
        is_code = any(map(CODE.fullmatch, self.marks))
        return not any(self.forms) or (self.mostly(is_number) and not is_code)

    @cached_property
    def cells(self) -> Sequence[str]:
        return self.spelling.emptied(self.read())

    def is_blank(self) -> Mask:
        """For each row. Among `values`, any missing one counts."""
        return np.array(self.read(), object) == "" if self.values is None else pd.isna(self.values)

    def mostly(self, holds: Callable[[str], object]) -> bool:
        """Whether something holds for at least half of the filled cells."""
        votes = {form: 1 if holds(form) else -1 for form in self.marks}
        tally = votes.values() if len(set(votes.values())) < 2 else map(votes.get, self.forms)
        return bool(votes) and sum(filter(None, tally)) >= 0

    def rows_of_words(self) -> list[int]:
        words = {form for form, marks in self.marks.items() if not marks and self.values is None}
        return [i for i, form in enumerate(self.forms) if form in words] if words else []

    def numbers(self, decimal: str) -> Vector:
        """The values, with NaN for a missing one. `decimal` settles the two-faced cells."""
        if self.values is not None:
            return self.values.astype(float, copy=False)
        signs = {f: TO_PYTHON[decimal if len(m) > 1 else m] for f, m in self.marks.items()}
        cells = zip(self._text.split("\0"), self.forms, strict=True)
        numbers = np.array(
            [c.translate(signs[f]) if f in signs else "nan" for c, f in cells], float
        )
        if codes := list(self.spelling.missing):  # -999 also as -999.0
            numbers[np.isin(numbers, pd.to_numeric(codes, errors="coerce"))] = np.nan
        return numbers


def marks_shown(columns: Iterable[Column]) -> set[str]:
    return {mark for column in columns if column.is_numeric for mark in column.certain_marks}
