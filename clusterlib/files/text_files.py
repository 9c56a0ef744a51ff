"""From a text file to rows of cells, each with its line number."""

import csv
import re
from collections.abc import Collection, Sequence
from itertools import compress, count, islice, pairwise, repeat
from pathlib import Path
from unicodedata import normalize

from .numerals import is_number
from .records import SAMPLE, SPACES, Records, Row, reader

BLANK = ' \t\n\f\u00a0\u3000"'
PLAIN = bytes(set(range(256)) - set(b'"\n'))
COMMENT = re.compile(r"#+ |##+\w")  # but a spreadsheet may save a narrow cell as ####


def text_rows(
    path: Path, encoding: str, sep: str | None, decimal: str | None, skip: Collection[int]
) -> tuple[Records, str]:
    """The rows that are not blank, and the separator."""
    try:
        text = path.read_text(encoding=encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise ValueError(
            f'It is not {encoding} text. Save it as "CSV UTF-8" or .xlsx, or '
            'pass encoding="cp1252" (Western Excel), "gb18030" (Chinese Excel) or "utf-16" '
            '("Unicode Text").'
        ) from None
    if "\0" in text:
        raise ValueError('It is not plain text. Save it as "CSV UTF-8", or pass encoding="utf-16".')
    lines = normalize("NFC", text).removesuffix("\n").split("\n")  # a Mac may store ë as e and ¨
    lines = ["" if at in skip else line for at, line in enumerate(lines, 1)] if skip else lines
    sample = list(islice((line for line in lines if line.strip() and line[0] != "#"), SAMPLE))
    sep = sep or _separator(sample or lines[:SAMPLE], decimal)
    if sep == SPACES:
        lines = [line.replace("\t", " ").strip() for line in lines]
    if '"' in text and b'"' in text.encode().translate(None, PLAIN).replace(b'""', b""):  # unpaired
        _join_quotations(lines, sep)
    if "#" in text:
        _blank_comments(lines, sep)
    filled = list(map(str.strip, lines, repeat(BLANK + sep)))
    at: Sequence[int] = range(1, len(lines) + 1)
    if not all(filled):
        lines, at = list(compress(lines, filled)), list(compress(at, filled))
    rows = Records(lines, at, sep)
    rows = rows if sep.isascii() else Records.of(rows)  # as pandas needs
    return _packed(rows) if sep == "\t" else rows, sep


def _blank_comments(lines: list[str], sep: str) -> None:
    """Lines such as "# note". One of those may hold the names, as NumPy writes them."""
    marked = ((at, line) for at, line in enumerate(lines) if line[:1] == "#")
    comments = {at: line for at, line in marked if COMMENT.match(line) or sep not in line}
    if all(at in comments for at in range(len(lines) // 2, len(lines))):
        return  # objects named # 1, # 2, ...
    for at in comments:
        lines[at] = ""
    if top := next(at for at in count() if at not in comments):
        heading = comments[top - 1].lstrip("# ")
        names, first = _cells(heading, sep), _cells(lines[top], sep)
        if len(names) == len(first) and any(map(is_number, first)) > any(map(is_number, names)):
            lines[top - 1] = heading


def _join_quotations(lines: list[str], sep: str) -> None:
    """A cell may hold a line break, but a stray quotation mark would swallow whole rows."""
    odd = [at for at, line in enumerate(lines) if '"' in line and line.count('"') % 2]
    for at in (at for at in odd if not COMMENT.match(lines[at])):
        record = reader(map(lines.__getitem__, range(at, len(lines))), delimiter=sep)
        next(record)
        if (end := at + record.line_num) > at + 1 or end == len(lines):
            try:
                next(reader(lines[at:end], delimiter=sep, strict=True))
            except csv.Error:
                raise ValueError(
                    f"Line {at + 1} opens a quotation that does not close at the end of a cell. "
                    "Close or remove the quotation mark."
                ) from None
            lines[at:end] = ["\n".join(lines[at:end]), *[""] * (end - at - 1)]


def _packed(rows: Records) -> Records:
    """Without the tabs that only align, if that gives rows of unequal lengths one length."""
    is_ragged = len(set(map(str.count, rows.texts, repeat("\t")))) > 1
    lengths = (sum(map(bool, row.cells)) for row in rows)
    if is_ragged and all(a == b for a, b in pairwise(lengths)):
        return Records.of([Row(row.line, tuple(filter(None, row.cells))) for row in rows], "\t")
    return rows


def _cells(line: str, sep: str) -> list[str]:
    line = line.replace("\t", " ").strip() if sep == SPACES else line
    return list(map(str.strip, next(reader([line], delimiter=sep))))


def _separator(lines: list[str], decimal: str | None) -> str:
    """Of the separators that most lines have, the one that leaves most digits in numbers."""
    late = [line.strip(" \n") for line in lines[len(lines) // 2 :]]  # past any title
    unquoted = [re.sub(r'"[^"]*"', "_", line) for line in late]
    usual = [sep for sep in "\t;|,， " if 2 * sum(sep in line for line in unquoted) > len(late) - 1]
    if "," in usual and not set(usual) & set("\t;|"):
        with_comma = [word for line in lines for word in line.split() if "," in word]
        if all(map(is_number, with_comma)):  # these may be decimal commas
            return SPACES if SPACES in usual else _comma_or_one_column(lines, decimal)

    def digits_in_numbers(sep: str) -> int:
        cells = [cell for line in late for cell in _cells(line, sep)]
        return sum(sign.isdigit() for cell in cells if is_number(cell) for sign in cell)

    if marked := [sep for sep in usual if sep != SPACES]:
        only_numbers = all(is_number(word) for line in late for word in line.split())
        marked += [SPACES] * only_numbers
        return max(marked, key=digits_in_numbers) if marked[1:] else marked[0]
    return SPACES if usual and digits_in_numbers(SPACES) > digits_in_numbers(";") else ";"


def _comma_or_one_column(lines: list[str], decimal: str | None) -> str:
    """Lines such as 1,5 are two whole numbers or one fraction."""
    if decimal == "," or any("," not in line for line in lines):
        return ";"
    if decimal == "." or any(line.count(",") > 1 or "." in line for line in lines):
        return ","
    raise ValueError(
        f"A line such as {lines[0].strip()!r} may be two whole numbers or one number with a "
        'decimal comma. Pass sep="," for two columns, or decimal="," for one.'
    )
