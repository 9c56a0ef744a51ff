"""marks.csv, which the lecturer edits: a cell that differs from what was written is theirs.

Each row names its version. So an older copy of the file adds its edits, and undoes nothing.
"""

from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from ....files.saving import FORMULA_SIGNS, table_as_text
from ....files.writing import write_whole
from ..marking.results import digest
from .class_register import GRADEBOOK_ID, ClassRegister, Correction, Row, RowVersion, Student
from .csv_file import CsvFile, number_in
from .scorecard import Scorecard, points_as_text

VERSION = "row version"
LAST_COLUMNS = ("total", "out of", "late", "review", "notes", "comment", GRADEBOOK_ID, VERSION)
MAY_BE_EMPTIED = ("late", "review", "notes")  # any other empty cell is filled in anew


def take_corrections(out: Path, register: ClassRegister, tasks: Collection[str]) -> None:
    if not (out / "marks.csv").exists():
        return
    rows = _rows_in((out / "marks.csv").read_bytes())
    for row, student in zip(rows, _students_of(rows, register), strict=True):
        ours = ("student", "id", *tasks, *LAST_COLUMNS, *student.versions[-1].bases)
        register.own_columns += [c for c in row if c not in (*ours, *register.own_columns)]
        _correct(student, row, tasks)


def write_marks(
    out: Path, register: ClassRegister, cards: Sequence[Scorecard], tasks: list[str], decimal: str
) -> None:
    """Without `decimal`, the file stays as the lecturer's spreadsheet has saved it."""
    path = out / "marks.csv"
    has_semicolons = path.exists() and CsvFile(path.read_bytes()).separator == ";"
    typed = [column for student in register.students for column in student.corrections]
    marked = [task for card in cards for task in card.result.tasks]
    columns = ["student", "id", *tasks, *marked, *LAST_COLUMNS, *register.own_columns, *typed]
    columns = list(dict.fromkeys(columns))
    cells = [[_cell(card, column) for column in columns] for card in cards]
    table = pd.DataFrame(cells, columns=columns, dtype=object)
    text = table_as_text(table, decimal or ("," if has_semicolons else "."))
    content = text.encode(errors="replace")  # a message can hold half a character
    for card, row in zip(cards, _rows_in(content), strict=True):
        card.student.versions.append(RowVersion(row, card.bases))
    register.save(out)  # first, or a run that is cut short would leave rows that pass for edits
    write_whole(path, content)


def _rows_in(content: bytes) -> list[Row]:
    heading, *rows = CsvFile(content).rows
    width = max(len(row) for row in [heading, *rows])
    heading, *rows = (row + [""] * (width - len(row)) for row in [heading, *rows])
    used = [i for i in range(width) if any(row[i] for row in [heading, *rows])]
    columns = {heading[i] or f"column {i + 1}": i for i in used}
    if not {"student", "id"} <= set(columns) or len(columns) < len(used):
        raise ValueError(
            "The first row of marks.csv must name each column once, among them student and id. "
            "Nothing was changed."
        )
    return [{name: row[i] for name, i in columns.items()} for row in rows if any(row)]


def _students_of(rows: list[Row], register: ClassRegister) -> list[Student]:
    """Rows may have been sorted or added, and a spreadsheet may have garbled a name or an id."""
    found: dict[int, Student] = {}
    for columns in ((VERSION, "student"), ("student", "id"), (VERSION,), ("id",), ("student",)):
        free = [student for student in register.students if student not in found.values()]
        for i, row in enumerate(rows):
            if i not in found and all(map(row.get, columns)):
                fitting = [student for student in free if _was(student, row, columns)]
                if len(fitting) > 1 or any(student in found.values() for student in fitting):
                    raise ValueError(
                        f"In marks.csv, it is not clear whose row {row['student']} {row['id']} is. "
                        "Give each student one row, with their name and id as they were. "
                        "Nothing was changed."
                    )
                if fitting:
                    found[i] = fitting[0]
    return [
        found.get(i) or register.add_by_hand(row, row["student"] or f"row {i + 2}")
        for i, row in enumerate(rows)
    ]


def _was(student: Student, row: Row, columns: Sequence[str]) -> bool:
    return any(
        all(_has(old, column, row[column]) for column in columns) for old in student.versions
    )


def _has(version: RowVersion, column: str, text: str) -> bool:
    """As far as a spreadsheet that has opened and saved the file leaves a cell the same."""
    old = version.cells.get(column, "")
    if old == text or number_in(old) is not None:
        return number_in(old) == number_in(text)
    narrowed = old.encode("cp1252", errors="replace").decode("cp1252")
    return text.lstrip("'").split() in (old.lstrip("'").split(), narrowed.lstrip("'").split())


def _correct(student: Student, row: Row, tasks: Collection[str]) -> None:
    # The row as it was written, and then as each copy of it was handed back.
    version = row.get(VERSION)
    seen = [old for old in student.versions if version and _has(old, VERSION, version)]
    written, latest = (seen[0], seen[-1]) if seen else (student.versions[-1],) * 2
    # A spreadsheet takes the id 11-70 for a date.
    fixed = ("out of", VERSION, "id") if student.owner.id else ("out of", VERSION)
    changed = [c for c in row if c not in fixed and not _has(latest, c, row[c])]
    for column in changed:
        text, before = row[column], student.typed(column)
        if not any(_has(old, column, text) for old in seen or student.versions):
            _take(student, column, row, latest, tasks)
        is_disputed = before not in ("", text) and not (seen and _has(written, column, before))
        if is_disputed and column not in MAY_BE_EMPTIED:
            student.review.append(
                f'Two copies of marks.csv have "{before}" and "{text}" for {column}.'
            )
    if changed:
        student.versions.append(RowVersion(row, latest.bases))


def _take(student: Student, column: str, row: Row, old: RowVersion, tasks: Collection[str]) -> None:
    text, basis = row[column], old.bases.get(column, "")
    if text.removeprefix("'").startswith(FORMULA_SIGNS):
        text = text.removeprefix("'")  # which only kept the spreadsheet from calculating
    if column == "total":
        points = [number_in(row.get(task, "")) for task in tasks]
        basis = points_as_text(sum(filter(None, points)))
        is_complete = old.cells.get("total") or None not in points
        if is_complete and number_in(text) == float(basis):
            text = ""  # they only added up, which the next run does too
    if text or column in MAY_BE_EMPTIED:
        student.corrections[column] = Correction(text, basis)
    else:
        student.corrections.pop(column, None)


def _cell(card: Scorecard, column: str) -> str | float | None:
    student = card.student
    correction = student.corrections.get(column)
    if column in ("review", "notes"):
        lines = card.flags if column == "review" else card.result.notes
        if column == "notes" and card.waiting:
            lines = [*lines, "A written answer awaits your mark."]
        if correction:
            seen = correction.basis + correction.text
            lines = [correction.text, *(line for line in lines if line not in seen)]
        return " ".join(lines).strip()
    if correction:
        is_number = column in card.bases or correction.text.startswith("-")
        number = number_in(correction.text) if is_number else None
        return correction.text if number is None else number
    cells: dict[str, str | float | None] = {
        "student": student.owner.name,
        "id": student.owner.id,
        "total": card.total,
        "out of": card.out_of,
        "late": "late" if student.owner.late else "",
        VERSION: f"v{digest(student.owner.key, len(student.versions))[:7]}",
    }
    return (cells | card.points).get(column)
