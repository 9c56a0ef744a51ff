"""From a workbook to rows of cells."""

import re
from collections.abc import Collection, Iterator
from contextlib import closing
from datetime import date, time
from itertools import islice, repeat
from pathlib import Path
from typing import Any
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile
from zlib import error as BadCompression

from openpyxl import load_workbook

from .numerals import is_number
from .records import SAMPLE, Records, Row

MOST_MEGABYTES, MOST_CELLS = 100, 5_000_000
TOO_LARGE = "It is past the limit of {}. Delete stray cells, or save the sheet as .csv."


def workbook_rows(path: Path, sheet: str | None, skip: Collection[int]) -> tuple[Records, dict]:
    """The rows that are not blank, and by column and text what a cell, such as a date, was."""
    try:
        with ZipFile(path) as parts:
            if sum(part.file_size for part in parts.filelist) > MOST_MEGABYTES * 10**6:
                raise ValueError(TOO_LARGE.format(f"{MOST_MEGABYTES} MB when unpacked"))
        values, formulas = (load_workbook(path, True, data_only=only) for only in (True, False))
        with closing(values), closing(formulas):
            typed: dict = {s.title: {} for s in values.worksheets}
            sheets = {s: _rows(values[s], formulas[s], typed[s]) for s in typed}
            tops = {s: list(islice(sheets[s], SAMPLE)) for s in sheets if sheet in (None, s)}
            filled = [s for s in tops if any(is_number(c) for row in tops[s] for c in row.cells)]
            if not tops or len(filled) > 1:
                names = filled or list(sheets)
                raise ValueError(f"Choose one of the sheets {names}, as in sheet={names[0]!r}.")
            chosen = max(filled or tops, key=lambda name: len(tops[name]))
            rows = [row for row in (*tops[chosen], *sheets[chosen]) if row.line not in skip]
            return Records.of(rows), typed[chosen]
    except (BadZipFile, BadCompression, KeyError, SyntaxError):  # the last is for broken XML
        raise ValueError("It is not an Excel workbook. Save it again as .xlsx or .csv.") from None


def _rows(values: Any, formulas: Any, typed: dict) -> Iterator[Row]:
    for sheet in values, formulas:
        sheet.reset_dimensions()  # or one far cell would make every row that long
    count = 0
    for line, (cells, sources) in enumerate(zip(values.rows, formulas.rows, strict=True), start=1):
        if (count := count + max(len(cells), 1)) > MOST_CELLS:
            raise ValueError(TOO_LARGE.format(f"{MOST_CELLS:,} cells"))
        if any(texts := tuple(map(_as_text, cells, sources, repeat(typed)))):
            yield Row(line, texts)


def _as_text(cell: Any, source: Any, typed: dict) -> str:
    if source.data_type == "f" and cell.value is None and cell.data_type == "n":
        raise ValueError(
            f"The formula in cell {source.coordinate} has no stored value. Open the workbook in a "
            "spreadsheet program, and save it."
        )
    if isinstance(cell.value, bool | date | time):
        typed.setdefault(cell.column - 1, {})[str(cell.value)] = cell.value
    if isinstance(cell.value, int) and re.fullmatch("0+", cell.number_format):
        return f"{cell.value:0{len(cell.number_format)}}"  # a postcode, as the sheet shows it
    if isinstance(cell.value, float) and re.search(r"\.\d{3}$", text := str(cell.value)):
        typed.setdefault(cell.column - 1, {})[f"{text}0"] = text
        return f"{text}0"  # a fourth decimal shows that 1.125 is not 1,125
    return "" if cell.value is None else normalize("NFC", str(cell.value)).strip()
