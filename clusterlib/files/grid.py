"""A file's cells as text, row by row."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from random import Random
from typing import NamedTuple

from ..core.memory import check_memory

SPACES = " "  # as a separator: any run of spaces and tabs
SAMPLE = 200  # rows, from which the layout is worked out


class Row(NamedTuple):
    line: int  # from 1, as an editor or a spreadsheet counts
    cells: tuple[str, ...]

    def __str__(self) -> str:
        return f"Line {self.line} ({', '.join(self.cells[:6])})"


def spread(rows: Sequence[Row]) -> list[Row]:
    """Not at equal steps, which could meet only one of a logger's channels."""
    return [rows[i] for i in sorted(Random(0).sample(range(len(rows)), min(len(rows), SAMPLE)))]


def columns_of(rows: Sequence[Row], out_of: int = 0) -> list[tuple[str, ...]]:
    """With short rows filled up by empty cells. If they are a sample, the whole must fit."""
    width = max(len(row.cells) for row in rows)
    check_memory(8 * (out_of or len(rows)) * width, f"Its {width:,} columns", "Delete stray cells.")
    return list(zip_longest(*(row.cells for row in rows), fillvalue=""))


def skipping(rows: Iterable[Row]) -> str:
    return f"skip={sorted(row.line for row in rows)}"
