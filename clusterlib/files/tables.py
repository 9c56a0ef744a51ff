"""`read_table`: a file as people really save it, read without losing a row or a digit."""

import csv
import re
from collections.abc import Collection, Hashable, Sequence
from os import PathLike
from pathlib import Path

import pandas as pd
from scipy.io import arff

from ..core.id_columns import ID_COLUMN, NUMBERING
from ..core.inputs import unit_of
from ..core.parameters import check_choice
from .headers import check_no_subtotals, check_rows, split_header
from .numerals import OTHER, Column, Spelling, decimal_marks, is_quantity, marks_shown
from .records import SPACES, Records, Row, read_columns, skipping
from .text_files import text_rows
from .workbooks import workbook_rows

Columns = dict[Hashable, Column]
NAMES = re.compile(r"(?i)^(name|naam|nom|nombre|姓名|名称)$")
WHOLE = re.compile(r"(0|[1-9]\d{0,17})([.,]0)?")  # pandas and R may write the id 7 as 7.0
QUANTITY = re.compile(r"[€$£¥].*\d|.*\d\s*[%€]|[-\d.,]+ \S+|-?\d+[.,](?!0$)\d\S*")  # no name
ESCAPED = re.compile(r"'\s*[-=+@＝＋－＠]")
ELSEWHERE = dict.fromkeys([".xls", ".ods", ".numbers"], "Save it as .xlsx or .csv first.")
ELSEWHERE[".mat"] = "Use read_views for a .mat file."


def read_table(
    path: str | PathLike[str],
    *,
    id_column: Hashable = None,
    header: bool | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    skip: Collection[int] = (),
    missing: Collection[str] = (),
    units: Collection[str] = (),
    text_columns: Collection[Hashable] = (),
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> pd.DataFrame:
    """Read CSV, TSV, text with spaces between the cells, .xlsx or .arff: a row per object.

    The layout is worked out from the file. Where it cannot be, the error names the argument:

    id_column: the column of row names; False for none.
    header: whether the first line that is not skipped holds the column names.
    sep: the character between cells; " " stands for any run of spaces and tabs.
    decimal: "." or ",", which settles numbers such as 1,250.
    skip: the numbers of lines to leave out, counting from 1.
    missing, units: more ways to write an empty cell, and the units of numbers, such as "%".
    text_columns: columns to keep as text.
    """
    path = Path(path).expanduser()
    lists = {"skip": skip, "missing": missing, "units": units, "text_columns": text_columns}
    _check_options(header, sep, decimal, lists)
    spelling, suffix = Spelling(list(map(str, missing)), units), path.suffix.lower()
    try:
        if suffix in ELSEWHERE:
            raise ValueError(ELSEWHERE[suffix])
        if suffix == ".arff":
            return _arff(path, encoding)
        if suffix in (".xlsx", ".xlsm"):
            (rows, typed), sep = workbook_rows(path, sheet, skip), None
        else:
            (rows, sep), typed = text_rows(path, encoding, sep, decimal, skip), {}
        top, body = (rows[0], rows[1:]) if header and rows else (None, rows)
        if header is None and rows:
            top, body = split_header(rows, spelling)
        if not body:
            raise ValueError("It holds no rows of data.")
        found = read_columns(body, spelling, decimal, len(top.cells) if top else 0)
        for j, column in enumerate(found):
            column.typed = typed.get(j, {})
        columns = _named(found, top, body, sep)
        index = _take_index(columns, id_column, text_columns)
        numeric = {n: c for n, c in columns.items() if c.is_numeric and n not in text_columns}
        _check_no_words(numeric, body, spelling, text_columns)
        marks = dict.fromkeys(numeric, decimal) if decimal else _decimal_marks(numeric, sep)
        numbers = {name: column.numbers(marks[name]) for name, column in numeric.items()}
        for column in [column for column in found if column.marks][:2]:
            if column.values is None:
                check_no_subtotals(body, column.cells, numbers.values())
    except (ValueError, csv.Error, arff.ArffError, NotImplementedError) as error:
        cause = str(error).replace("skip=[", "skip=[" + "".join(f"{line}, " for line in skip))
        raise ValueError(f"Cannot read {path.name}. {cause}") from None
    values = {n: numbers[n] if n in numbers else _texts(c, numeric) for n, c in columns.items()}
    return pd.DataFrame(values, index)


def _arff(path: Path, encoding: str) -> pd.DataFrame:
    with path.open(encoding=encoding) as file:
        cells = pd.DataFrame(arff.loadarff(file)[0])
    return cells.map(lambda c: (None if c == b"?" else c.decode()) if isinstance(c, bytes) else c)


def _texts(column: Column, numeric: Columns) -> list:
    cells = _unescaped(column.cells)
    if {"", "NA", *column.typed}.isdisjoint(cells):
        return list(cells)
    is_gap = "NA" in cells and any("NA" in numbers.cells for numbers in numeric.values())
    empty = {"", "NA"} if is_gap else {""}  # or else it may be Namibia
    return [None if cell in empty else column.typed.get(cell, cell) for cell in cells]


def _unescaped(cells: Sequence[str]) -> Sequence[str]:
    """Without the apostrophe that `write_table` puts before a sign."""
    return [c[1:] if ESCAPED.match(c) else c for c in cells] if "'" in "".join(cells) else cells


def _check_options(header: object, sep: object, decimal: object, lists: dict) -> None:
    check_choice("decimal", decimal, (None, ".", ","))
    if not (header is None or isinstance(header, bool)):
        raise ValueError("header is True or False. To leave lines out, pass skip=[1, 2].")
    if not (sep is None or (isinstance(sep, str) and len(sep) == 1)):
        raise ValueError(f'sep is one character, or " " for any run of spaces; not {sep!r}.')
    for name, value in lists.items():
        if isinstance(value, str) or not isinstance(value, Collection):
            raise TypeError(f"{name} is a list: pass {name}=[{value!r}].")


def _named(found: list[Column], header: Row | None, body: Records, sep: str | None) -> Columns:
    """The columns by name, without those that only stray separators made."""
    if header and sep in (SPACES, "\t") and len(found) == len(header.cells) + 1:
        ends = [row.cells[len(header.cells) :] for row in body.spread()]
        if all(ends) and 2 * ends.count(("",)) < len(ends):
            header = Row(header.line, ("", *header.cells))  # R writes no name above the row names
    check_rows(header, body, found, sep)
    if header is None:
        return dict(enumerate(column for column in found if any(column.examples)))
    columns: Columns = {}
    for name, column in zip(header.cells, found, strict=False):  # any further columns are empty
        if name or any(column.examples):
            name = " ".join(name.split()) or f"Unnamed: {len(columns)}"
            while name in columns:
                name += " (again)"
            columns[name] = column
    return columns


def _take_index(columns: Columns, chosen: Hashable, texts: Collection) -> pd.Index | None:
    """The row names, if there are any. Their column is taken out."""
    candidates = [] if chosen is None or chosen is False else [chosen]
    for name in [*texts, *candidates]:
        if name not in columns:
            raise ValueError(f"It has no column {name!r}. Its columns are {list(columns)[:20]}.")
    if chosen is None and len(columns) > 1:
        first, patterns = next(iter(columns)), (ID_COLUMN, NUMBERING, NAMES)
        candidates = [name for pattern in patterns for name in columns if pattern.search(str(name))]
        candidates += [first] * (not columns[first].is_numeric)
    for name in candidates:
        ids = _ids(columns[name])
        if chosen is not None or (ids.is_unique and _are_names(ids, columns[name])):
            del columns[name]
            return ids.rename(name if isinstance(name, str) and name != "Unnamed: 0" else None)
    return None


def _are_names(ids: pd.Index, column: Column) -> bool:
    if ids.dtype.kind == "i":
        return True
    cells, holds = column.cells, any if column.is_numeric else all
    return all(cells) and cells[0] not in column.typed and not holds(map(QUANTITY.fullmatch, cells))


def _ids(column: Column) -> pd.Index:
    """Ids such as 7 and 7.0 become whole numbers; 007 and 1e5 stay as they are written."""
    if column.values is not None and column.values.dtype.kind == "i" and column.values.min() >= 0:
        return pd.Index(column.values)
    if all(map(WHOLE.fullmatch, column.cells)):
        return pd.Index([int(cell.removesuffix(".0").removesuffix(",0")) for cell in column.cells])
    return pd.Index(_unescaped(column.cells))


def _check_no_words(columns: Columns, body: Records, known: Spelling, texts: Collection) -> None:
    """Refuse text among numbers. The advice covers all of it, and leaves out no object."""
    found = [(name, i) for name, column in columns.items() for i in column.rows_of_words()]
    if not found:
        return
    (name, i), words = found[0], {columns[name].cells[i] for name, i in found}
    units = sorted({*known.units, *map(unit_of, filter(is_quantity, words))})
    missing = sorted({*known.missing, *filter(re.compile(r"\D+|#.+").fullmatch, words)})[:20]
    advice = f"units={units}, " * bool(units) + f"missing={missing}, " * bool(missing)
    advice += "or " * bool(advice)
    if not any(map(is_quantity, body[i].cells)):
        advice = f"{skipping([body[i]])} if that line is no object, or {advice}"
    raise ValueError(
        f"Line {body[i].line} has {columns[name].cells[i]!r} among the numbers of column "
        f"{name!r}. Correct it, or pass {advice}text_columns={[*texts, name]}."
    )


def _decimal_marks(columns: Columns, sep: str | None) -> dict[Hashable, str]:
    """For each column, the mark that settles cells such as 1,250, if the file shows it."""
    in_file, marks = marks_shown(columns.values()), dict.fromkeys(columns, ".")
    foreign = "." if sep == ";" else ","  # one mistyped 12,5 must not make 14.622 thousands
    usual = (c for c in columns.values() if c.mostly(lambda form: decimal_marks(form) == foreign))
    is_usual = any(sum(map(bool, column.forms)) > 1 for column in usual)
    for name, column in columns.items():
        own, two_faced = column.certain_marks, "".join(column.two_faced)
        if not (two_faced or own == {","}):
            continue
        doubtful = column.two_faced or {form for form in column.marks if column.marks[form] == ","}
        first = column.examples[min(map(column.forms.index, doubtful))]
        may_be_list = sep in (",", None) and doubtful == {"1,1"}
        is_list = may_be_list and all(cell[0] < cell[2] for cell in column.cells if "," in cell)
        if own == {","} and ("." in in_file or is_list):
            raise ValueError(
                f"{first!r} in column {name!r} may be a list of answers or a number. Pass "
                f'text_columns=[{name!r}] for a list, or decimal="," for a number.'
            )
        marks[name] = mark = min(own or in_file, default=".")
        is_weak = mark == foreign and (not is_usual or (sep == ";" and not own))
        hundreds = any(form.isdecimal() and len(form) == 3 for form in column.marks)  # 950, 1.250
        is_open = "," in two_faced or in_file or sep == ";" or (hundreds and sep != ",")
        if (is_weak and OTHER[mark] in two_faced) if len(own or in_file) == 1 else is_open:
            raise ValueError(
                f"In {first!r} (column {name!r}) the mark may start the decimals or separate "
                'thousands. Pass decimal="," or decimal=".".'
            )
    return marks
