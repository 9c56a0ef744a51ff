"""A table as lines of CSV, whatever file it came from. pandas reads it column by column."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from io import BytesIO
from itertools import zip_longest
from random import Random
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core.memory import check_memory
from .numerals import Column, Spelling, marks_shown

SAMPLE = 200  # rows, from which the layout is worked out
SPACES = " "  # as a separator: any run of spaces and tabs
EXACT = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}  # now the default
USUAL_MISSING = {"", "NA", "NaN", "?", "-"}  # others that the sample lacks only cost time
reader = partial(csv.reader, skipinitialspace=True)


class Row(NamedTuple):
    line: int  # from 1, as an editor or a spreadsheet counts
    cells: tuple[str, ...]

    def __str__(self) -> str:
        return f"Line {self.line} ({', '.join(self.cells[:6])})"


def skipping(rows: Iterable[Row]) -> str:
    return f"skip={sorted(row.line for row in rows)}"


@dataclass
class Records(Sequence):
    """Rows, each of which is split only when it is looked at."""

    texts: list[str]
    lines: Sequence[int]
    sep: str

    @classmethod
    def of(cls, rows: Iterable[Row], sep: str = ",") -> "Records":
        texts = {n: sep.join('"' + c.replace('"', '""') + '"' for c in cells) for n, cells in rows}
        return cls(list(texts.values()), list(texts), sep)

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return Records(self.texts[at], self.lines[at], self.sep)
        cells, *after = reader([self.texts[at], ""], delimiter=self.sep)
        if not after:
            raise ValueError(f"Line {self.lines[at]} has a stray quotation mark. Remove it.")
        return Row(self.lines[at], tuple(map(str.strip, cells)))

    def spread(self) -> list[Row]:
        """A sample. Not at equal steps, which could meet only one of a logger's channels."""
        drawn = Random(0).sample(range(len(self)), min(len(self), SAMPLE))
        return [self[i] for i in sorted({0, *drawn})]


def columns_of(
    rows: list[Row], spelling: Spelling, width: int = 0, out_of: int = 0
) -> list[Column]:
    """At least so many, with short rows filled up. If the rows are a sample, the whole must fit."""
    width = max(width, *(len(row.cells) for row in rows))
    check_memory(8 * (out_of or len(rows)) * width, f"Its {width:,} columns", "Delete stray cells.")
    columns = zip_longest([""] * width, *(row.cells for row in rows), fillvalue="")
    return [Column(cells[1:], spelling) for cells in columns]


def read_columns(rows: Records, known: Spelling, decimal: str | None, width: int) -> list[Column]:
    """The sample tells pandas what to expect. A column whose numbers may hide something is text."""
    columns = columns_of(rows.spread(), known, width, len(rows))
    if len(rows) <= SAMPLE:  # the sample is the whole
        return columns
    shown = {decimal} if decimal else marks_shown(columns)
    sep, mark, data = rows.sep, min(shown, default="."), "\n".join(["", *rows.texts]).encode()
    layout = {"sep": sep, "names": range(len(columns)), "skipinitialspace": b" " in data}
    read = partial(pd.read_csv, **layout, **EXACT, keep_default_na=False, low_memory=False)
    texts = {j: object for j, c in enumerate(columns) if not (c.marks and c.is_numeric)}
    missing = USUAL_MISSING.union(known.missing, *(column.gaps for column in columns))
    gaps = {j: missing for j in range(len(columns)) if j not in texts}
    try:
        table = read(BytesIO(data), dtype=texts, decimal=mark, na_values=gaps)
    except pd.errors.ParserError:  # a row is wider than those of the sample
        if (widest := max(len(row.cells) for row in rows)) <= len(columns):
            raise
        return read_columns(rows, known, decimal, widest)
    if len(table) != len(rows):
        raise ValueError("A quotation runs on over several lines. Close or remove its mark.")
    parsed = [np.asarray(column.array) for _, column in table.items()]
    in_texts = (_count_codes("\n".join(["", *parsed[j].tolist()]).encode()) for j in texts)
    has_codes = (codes := _count_codes(data, sep, sep == mark)) > 0 and codes != sum(in_texts)
    is_settled = decimal or (mark != sep and (shown == {mark} or sep == ","))
    all_as_text = cache(lambda: read(BytesIO(data), dtype=object))

    def cells(j: int) -> list[str]:
        return list(map(str.strip, (parsed if j in texts else all_as_text())[j].tolist()))

    for j, column in enumerate(columns):
        kind = "" if has_codes else parsed[j].dtype.kind
        is_clear = is_settled or column.certain_marks == {mark} or mark.encode() not in data
        is_read = kind == "i" or (kind == "f" and is_clear)
        is_sparse = 2 * sum(map(column.forms.count, column.gaps)) >= len(column.forms)
        if is_read and not (abs(parsed[j]) >= 1e15).any():  # 16 digits
            column.values = parsed[j]
        elif column.is_numeric or is_sparse:
            columns[j] = Column(cells(j), known)
        columns[j].read = partial(cells, j)
    return columns


def _count_codes(text: bytes, sep: str = "\n", is_also_decimal: bool = False) -> int:
    """How many cells or words start as 01 or +1 does."""
    signs = np.frombuffer(text, np.uint8)
    before, first, second = signs[:-2], signs[1:-1], signs[2:]
    is_start = before == ord(sep)
    if is_also_decimal:  # between quotation marks
        is_start &= ~np.logical_xor.accumulate(before == ord('"'))
    is_start |= before <= ord('"')  # or a space, tab or line break
    is_start &= (first == ord("0")) | (first == ord("+"))
    return int(np.count_nonzero(is_start & (second - ord("0") < 10)))
