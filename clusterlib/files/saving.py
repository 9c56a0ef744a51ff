"""Saving a table so that a spreadsheet shows what the table holds."""

import csv
import re
from io import BytesIO, StringIO
from numbers import Integral, Number
from os import PathLike, linesep
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

import pandas as pd

from ..core.arrays import Data
from ..core.parameters import check_choice
from .writing import write_whole

FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def write_table(table: Data, path: str | PathLike[str], decimal: str = ".") -> None:
    """Save a table as .xlsx, .csv or .tsv. Text never turns into a formula.

    Row names become the first column; unnamed row numbers 0, 1, 2, ... are left out.
    `decimal=","` writes decimal commas and semicolons, as a Dutch or German Excel expects.
    """
    path = Path(path).expanduser()
    suffix = path.suffix.lower()
    check_choice("The file's extension", suffix, (".xlsx", ".csv", ".tsv"))
    check_choice("decimal", decimal, (".", ","))
    table = with_names_as_columns(pd.DataFrame(table))
    if suffix == ".xlsx":
        _check_one_sheet(path)
        write_whole(path, _workbook(table))
    else:
        write_whole(path, table_as_text(table, decimal, "\t" if suffix == ".tsv" else None))


def table_as_text(table: pd.DataFrame, decimal: str = ".", sep: str | None = None) -> str:
    """The columns as CSV. Excel takes it for UTF-8 only because of the byte-order mark."""
    # Quoted text stays in one cell even where a spreadsheet splits on another separator.
    quoting: Any = csv.QUOTE_ALL if _holds_separators(table) else csv.QUOTE_MINIMAL
    sep, file = sep or (";" if decimal == "," else ","), StringIO()
    writer = csv.writer(file, delimiter=sep, quoting=quoting, lineterminator=linesep)
    writer.writerow(_as_plain_text(str(name)) for name in table.columns)
    columns = ([_for_text_file(c, decimal) for c in cells.tolist()] for _, cells in table.items())
    writer.writerows(zip(*columns, strict=True))
    return "\ufeff" + file.getvalue()


def with_names_as_columns(table: pd.DataFrame) -> pd.DataFrame:
    if table.columns.nlevels > 1:  # as after groupby(...).agg(["mean", "std"])
        table = table.set_axis([" ".join(map(str, name)).strip() for name in table.columns], axis=1)
    if any(name is not None for name in table.index.names):
        return table.reset_index(allow_duplicates=True)
    if list(table.index) == list(range(len(table))):
        unnamed = list(table) == list(range(table.shape[1]))  # 0, 1, 2 would pass for an object
        return table.add_prefix("column ") if unnamed else table
    return table.rename_axis(["id"] * table.index.nlevels).reset_index(allow_duplicates=True)


def _holds_separators(table: pd.DataFrame) -> bool:
    cells = [*table.columns, *table.select_dtypes(exclude="number").to_numpy().flat]
    return bool(re.search("[,;\t\r]", "".join(cell for cell in cells if isinstance(cell, str))))


def _for_text_file(cell: Any, decimal: str) -> str:
    if isinstance(cell, (float, Number)) and cell == cell:  # NaN differs from itself
        return str(cell).removesuffix(".0").replace(".", decimal)
    return "" if pd.isna(cell) is True else _as_plain_text(str(cell))


def _as_plain_text(text: str) -> str:
    """A text file has no cell types, so an apostrophe must say that this is not a formula."""
    is_formula = text.lstrip().startswith(FORMULA_SIGNS) and not re.fullmatch(r"[-+][\d.,]*", text)
    return "'" + text if is_formula else text


def _check_one_sheet(path: Path) -> None:
    if path.is_file() and is_zipfile(path):
        with ZipFile(path) as book:
            sheets = [name for name in book.namelist() if re.match(r"xl/\w+sheets/[^/]+$", name)]
        if len(sheets) > 1:
            raise FileExistsError(
                f"{path.name} has {len(sheets)} sheets, and writing this table would delete the "
                "others. Choose another file name."
            )


def _workbook(table: pd.DataFrame) -> bytes:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    def storable(cell: Any) -> Any:
        if isinstance(cell, Integral) and abs(int(cell)) >= 10**15:  # Excel keeps 15 digits
            return str(cell)
        if isinstance(cell, str) and len(cell) > 32_767:
            raise ValueError(f"The text {cell[:20]!r}... is too long for Excel. Save it as .csv.")
        return ILLEGAL_CHARACTERS_RE.sub(" ", cell) if isinstance(cell, str) else cell

    cells, file = table.astype(object).map(storable).rename(columns=storable), BytesIO()
    if len(cells) >= 2**20 or cells.shape[1] > 2**14:
        raise ValueError("The table has more rows or columns than Excel allows. Save it as .csv.")
    with pd.ExcelWriter(file, engine="openpyxl") as writer:
        cells.to_excel(writer, index=False)
        for column in writer.book.active.columns:
            for cell in column:
                if isinstance(cell.value, str):
                    cell.data_type = "s"  # openpyxl takes text that starts with = for a formula
            width = max(len(str(cell.value)) for cell in column)
            writer.book.active.column_dimensions[column[0].column_letter].width = min(width + 3, 50)
    return file.getvalue()
