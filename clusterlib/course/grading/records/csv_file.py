"""A CSV file in which single cells can be changed, while every other byte stays as it is."""

import codecs
import math
import re

FIELD = r'("(?:[^"]|"")*"[^{0}\r\n]*|[^{0}\r\n]*)({0}|\r\n|\n|\r|$)'


class CsvFile:
    def __init__(self, content: bytes) -> None:
        self._encoding = _encoding(content)
        text = content.decode(self._encoding, "surrogateescape")
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        text = text.removeprefix(self._mark)
        heading = re.sub(r'"[^"]*"', "", text).partition("\n")[0]
        self.separator = max(",;\t", key=heading.count)
        self._fields: list[list[list[str]]] = [[]]  # as written, each with what follows it
        for field, end in re.findall(FIELD.format(self.separator), text):
            self._fields[-1].append([field, end])
            if end != self.separator:
                self._fields.append([])
        width = len(self._fields[0])
        self.rows = [
            [_text_of(field) for field, _ in fields] + [""] * (width - len(fields))
            for fields in self._fields
        ]

    def set_number(self, row: int, column: int, text: str) -> None:
        fields = self._fields[row]
        while len(fields) <= column:  # some programs leave out a row's last, empty cells
            fields.append(["", fields[-1][1]])
            fields[-2][1] = self.separator
        is_quoted = fields[column][0].startswith('"') or self.separator in text
        fields[column][0] = f'"{text}"' if is_quoted else text

    def __bytes__(self) -> bytes:
        text = "".join(field + end for fields in self._fields for field, end in fields)
        return (self._mark + text).encode(self._encoding, "surrogateescape")


def number_in(text: str) -> float | None:
    """With a decimal point or comma."""
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _encoding(content: bytes) -> str:
    """Blackboard writes UTF-16, and Excel saves a plain "CSV" in the encoding of Windows."""
    marks = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    is_utf8 = content.decode(errors="ignore").encode() == content
    return marks.get(content[:2], "utf-8" if is_utf8 else "cp1252")


def _text_of(field: str) -> str:
    is_quoted = len(field) > 1 and field[0] == field[-1] == '"'
    text = field[1:-1].replace('""', '"') if is_quoted else field
    return text.strip().encode(errors="replace").decode()
