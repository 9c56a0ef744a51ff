"""The rows of a text file. pandas reads the columns; a row is split only to be looked at."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from .grid import Row, columns_of, spread
from .numerals import Column, Spelling, forms_of, marks_shown

EXACT = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}  # now the default
USUAL_MISSING = {"", "NA", "NaN", "?", "-"}  # others that the sample lacks only cost time
reader = partial(csv.reader, skipinitialspace=True)


@dataclass
class Records(Sequence):
    texts: list[str]
    lines: Sequence[int]
    sep: str

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return Records(self.texts[at], self.lines[at], self.sep)
        cells, *after = reader([self.texts[at], ""], delimiter=self.sep)
        if not after:
            raise ValueError(f"Line {self.lines[at]} has a stray quotation mark. Remove it.")
        return Row(self.lines[at], tuple(map(str.strip, cells)))


def read_columns(rows: Records, spelling: Spelling, decimal: str | None) -> list[Column]:
    try:
        return _columns(rows, spread(rows), spelling, decimal)
    except pd.errors.ParserError:  # a row is wider than those of the sample
        widest = max(rows, key=lambda row: len(row.cells))
        return _columns(rows, [*spread(rows), widest], spelling, decimal)


def _columns(rows: Records, sample: list[Row], known: Spelling, mark: str | None) -> list[Column]:
    """Numbers never become text here, so they are judged by the sample and some telling rows."""
    columns = [Column(cells, known) for cells in columns_of(sample, len(rows))]
    mark = mark or min(marks_shown(columns), default=".")
    sep, data = rows.sep, "\n".join(["", *rows.texts]).encode()
    layout = {"sep": sep, "names": range(len(columns)), "skipinitialspace": b" " in data}
    read = partial(pd.read_csv, **layout, **EXACT, keep_default_na=False, low_memory=False)
    numeric = [j for j, column in enumerate(columns) if column.marks and column.is_numeric]
    missing = [*known.missing, *USUAL_MISSING.union(*(columns[j].missing for j in numeric))]
    blanks = dict.fromkeys(numeric, missing)
    texts = dict.fromkeys(set(range(len(columns))) - set(numeric), object)
    table = read(BytesIO(data), dtype=texts, decimal=mark, na_values=blanks)
    if len(table) != len(rows):
        raise ValueError("A quotation runs on over several lines. Close or remove its mark.")
    numbers = {j: each.to_numpy() for j in numeric if (each := table[j]).dtype.kind in "if"}
    all_as_text = cache(lambda: read(BytesIO(data), dtype=object))

    def cells(j: int) -> list[str]:
        return list(map(str.strip, (table if j in texts else all_as_text())[j].tolist()))

    for j, column in enumerate(columns):
        if j not in numbers:
            is_text = not column.is_numeric and 2 * column.count(column.marks) > len(sample)
            columns[j] = Column(column.examples if is_text else cells(j), known, partial(cells, j))
    telling = {np.isnan(each).argmax() for each in numbers.values()}
    # Where the numbers may hold a code or the mark is in doubt, it takes a row for each form.
    shown = marks_shown(columns) or ({"."} if sep == "," or mark.encode() not in data else set())
    is_in_doubt = shown != {mark} or mark == sep
    if numbers and (is_in_doubt or _may_hold_codes(data, sep, numbers, table[list(texts)])):
        forms = read(BytesIO(forms_of(data)), dtype=object)
        telling.update(*(forms[j][table[j].notna()].drop_duplicates().index for j in numbers))
    examples = columns_of([*sample, *(rows[i] for i in sorted(telling))])
    for j in numbers:
        columns[j] = Column(examples[j], known, partial(cells, j), numbers[j])
    return columns


def _may_hold_codes(data: bytes, sep: str, numbers: dict, texts: pd.DataFrame) -> bool:
    """Whether some number has 16 digits, or more cells start like a code than the texts explain."""
    if starts := _code_starts(data, sep):
        joined = ("\n".join(["", *texts[j].tolist()]).encode() for j in texts)
        starts -= sum(_code_starts(text, sep) for text in joined)
    return starts != 0 or any((abs(each) >= 1e15).any() for each in numbers.values())


def _code_starts(text: bytes, sep: str) -> int:
    """How many cells or words start as 01 or +1 does. Pieces that fit the cache go faster."""
    found = 0
    for start in range(0, len(text), 2**16):
        signs = np.frombuffer(text[start : start + 2**16 + 2], np.uint8)
        before, first, second = signs[:-2], signs[1:-1], signs[2:]
        is_start = (before <= ord('"')) | (before == ord(sep))  # or a space, tab or line break
        is_sign = (first == ord("0")) | (first == ord("+"))
        found += int(np.count_nonzero(is_start & is_sign & (second - ord("0") < 10)))
    return found
