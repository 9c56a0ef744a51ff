"""Tells a table's title, header and body apart. When in doubt it asks, so that no row is lost."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise, takewhile
from math import isclose
from statistics import multimode

import numpy as np
import pandas as pd

from ..core.arrays import Vector
from ..core.id_columns import ID_COLUMN
from .numerals import MISSING, Column, Spelling, is_number, is_quantity
from .records import SAMPLE, SPACES, Records, Row, columns_of, skipping

YEAR = re.compile(r"(18|19|20)\d\d")
TOTAL = re.compile(r"(?i)((grand )?totals?|totaal|gesamt|合计|总计):?$")
FOOT = re.compile(
    r"(?i)(sum|mean|average|median|gemiddelde?|summe|mittelwert|平均值?|min\.|max\.|st?d(ev)?\.):?$|"
    r"(sources?|notes?|bron|quelle):|©"
)
SUM_WORDS = ("total", "totaal", "gesamt", "ergebnis", "zwischensumme", "小计", "合计", "汇总")


def split_header(rows: Records, spelling: Spelling) -> tuple[Row | None, Records]:
    """The row of column names, if there is one, and the rows of data."""
    sample = list(rows[:SAMPLE])
    columns = columns_of(sample[len(sample) // 2 :], spelling)
    filled = sum(bool(column.marks) for column in columns)
    numeric = [j for j, column in enumerate(columns) if column.mostly(is_quantity)]

    def values(row: Row) -> list[str]:
        cells = [row.cells[j] for j in numeric if j < len(row.cells)]
        return [cell for cell in spelling.emptied(cells) if cell.lower() not in MISSING]

    def is_text(row: Row) -> bool:
        return bool(values(row)) and not any(map(is_quantity, values(row)))

    def is_title(row: Row, below: Row) -> bool:
        is_short = filled >= 2 * sum(map(bool, row.cells)) + (not row.cells[0])
        runs_on = any(row.cells[len(columns) :]) and not all(map(is_number, values(row)))
        is_apart = not (numeric and row.cells[1:]) or is_text(below) or below.line > row.line + 1
        return runs_on or (is_short and (is_text(row) or (is_apart and not values(row))))

    top = next((i for i, pair in enumerate(pairwise(sample)) if not is_title(*pair)), 0)
    if texts := list(takewhile(is_text, sample[top:-1])):
        gaps = [i for i, (a, b) in enumerate(pairwise(texts), start=1) if b.line > a.line + 1]
        names, *others = texts[max(gaps, default=0) :]  # a blank line sets a title apart
        if others:
            raise ValueError(
                f"{names} is followed by more text. Pass {skipping(others)} if it holds the "
                f"column names, or {skipping([names])} if it is a title."
            )
        return names, rows[top + len(texts) :]
    has_header = not numeric or _are_names(sample[top:], list(map(values, sample[top:])))
    if has_header is None:
        title = f"{skipping(sample[:top])}, " if top else ""
        raise ValueError(
            f"{rows[top]} may be column names or the first object. Pass {title}header=True or "
            f"{title}header=False."
        )
    return (rows[top], rows[top + 1 :]) if has_header else (None, rows[top:])


def _are_names(rows: list[Row], values: list[list[str]]) -> bool | None:
    """Whether a first row such as `country, 2019, 2020, 2021` is the header; None if unclear."""
    (corner, *across), down = rows[0].cells, [row.cells[0] for row in rows[1:]]
    numbers, below = list(filter(is_number, rows[0].cells)), sum(values[1:], list[str]())
    if not down:
        return False
    are_names = all(down) and (across == down or _is_series(down) or not is_number(down[0]))
    if ID_COLUMN.search(corner) or (not corner and are_names):
        return True
    if numbers[1:] and all(map(YEAR.fullmatch, numbers)) and not all(map(YEAR.fullmatch, below)):
        return (len(numbers) > 2 and _is_series(sorted(numbers))) or None
    is_unlike = len(numbers) > 3 or not corner or not all(map(str.isdecimal, below))
    stands_out = _is_series(numbers) and is_unlike and not any(map(_is_series, values[1:]))
    is_counting = len(numbers) > 2 or numbers == ["0", "1"]
    is_scale = _is_sorted(numbers) and not any(map(_is_sorted, values[1:]))  # such as wavelengths
    is_odd = (stands_out and is_counting) or is_scale or not all(map(is_quantity, values[0]))
    return None if is_odd else False


def _is_sorted(cells: list[str]) -> bool:
    """Six or more numbers that all rise or all fall, as one row in 360 does by chance."""
    x = pd.to_numeric([cell.replace(",", ".") for cell in cells], errors="coerce")
    return len(x) >= 6 and bool(np.all(x[:-1] < x[1:]) or np.all(x[:-1] > x[1:]))


def _is_series(cells: list[str]) -> bool:
    """Whole numbers that rise in equal steps, as years and column numbers do."""
    steps = {int(b) - int(a) for a, b in pairwise(cells)} if all(map(str.isdecimal, cells)) else {}
    return len(steps) == 1 and min(steps) > 0


def check_rows(header: Row | None, body: Records, columns: list[Column], sep: str | None) -> None:
    """Refuse rows that are no objects, and one whose cells may have slid into other columns."""
    width = max(multimode(len(row.cells) for row in ([header] if header else body.spread())))

    def is_footnote(row: Row) -> bool:
        name = next(filter(None, row.cells))
        is_alone = len(row.cells) == 1 < width and not is_number(name)
        return is_alone or bool(TOTAL.match(name) or FOOT.match(name))

    is_rule = header is not None and not "".join(body[0].cells).strip("-–—= ")
    starts_oddly = is_rule or bool(TOTAL.match(body[0].cells[0]))
    if strays := [*takewhile(is_footnote, body[:0:-1]), *body[:starts_oddly]]:
        raise ValueError(
            f"{strays[-1]} looks like a total, a note or a rule, not an object. Pass "
            f"{skipping(strays)}, or rename it if it is one."
        )
    # Only a row that is blank at its end can be short, and only one with more cells too long.
    may_be_short = np.full(len(body), width > 1)
    for column in columns[width - 1 if sep == SPACES else 1 : width]:
        may_be_short &= may_be_short.any() and column.is_blank()
    may_be_long = np.any([~column.is_blank() for column in columns[width:]], axis=0)
    for row in (body[i] for i in np.flatnonzero(may_be_short | may_be_long).tolist()):
        # Where only spaces separate cells, nothing shows which cell of a short row is missing.
        is_short = len(row.cells) < width and (sep == SPACES or len(row.cells) == 1)
        if is_short or any(row.cells[width:]):
            raise ValueError(
                f"{row} has {len(row.cells)} cell(s), but the table has {width} columns. In the "
                "file, put quotation marks round a cell that holds the separator, and NA in a "
                f"missing one. Only if that line is no object, pass {skipping([row])}."
            )


def check_no_subtotals(body: Records, labels: Sequence[str], numbers: Collection[Vector]) -> None:
    """It takes both the name and the sums, since "Total protein" may be an object."""
    text = "\0".join(labels).lower()
    if not any(word in text for word in SUM_WORDS):
        return

    def adds_up(start: int, at: int) -> bool:
        pairs = [(x[at], np.nansum(x[start:at])) for x in numbers if 0 < abs(x[at]) < np.inf]
        return 2 * sum(isclose(*pair, rel_tol=0.01) for pair in pairs) >= len(pairs) > 0

    named = [i for i, label in enumerate(labels) if any(w in label.lower() for w in SUM_WORDS)]
    leading = [i for i in named if labels[i] == next(filter(None, body[i].cells))]
    if found := [body[b] for a, b in pairwise([-1, *leading]) if b > a + 1 and adds_up(a + 1, b)]:
        raise ValueError(
            f"{found[0]} adds up the rows above it. Pass {skipping(found)}, or rename it if it is "
            "an object."
        )
