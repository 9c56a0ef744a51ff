"""Reads the gradebook of each platform: who is in which row, and which column takes the marks."""

import re
from dataclasses import dataclass

from ...assignment import Assignment
from ..records.csv_file import CsvFile, number_in

PARTICIPANT = re.compile(r"(?P<word>\D+)(?P<number>\d+)")
GRADE_HEADINGS = {
    "brightspace": re.compile(r".* Points Grade(?: <.*?MaxPoints:(?P<most>[\d.,]+).*>| <.*>)?"),
    "blackboard": re.compile(r"[^|]*?(?:\[[^]]*: (?:\D* )?(?P<most>[\d.,]+)[^]]*\] *)?\|\d+"),
    "canvas": re.compile(r".* \(\d+\)"),
}


@dataclass(frozen=True)
class Person:
    row: int
    key: str  # what the platform's import goes by
    label: str
    cells: tuple[str, ...]  # those before the marks
    half_names: tuple[str, ...] = ()  # first and last, of which neither identifies anyone

    @property
    def ids(self) -> set[str]:
        """All that they may have typed as their student id."""
        cells = {
            cell.removeprefix("#").casefold() for cell in self.cells if cell not in self.half_names
        }
        return (cells | {cell.partition("@")[0] for cell in cells}) - {""}


@dataclass(frozen=True)
class Gradebook:
    layout: str
    file: CsvFile
    column: int
    most: str  # the column's maximum as it is written, if the file gives it
    roster: list[Person]


def read_gradebook(content: bytes, assignment: Assignment, wanted: str = "") -> Gradebook:
    """`wanted` is all or part of the heading of the column to fill."""
    if content.startswith(b"PK"):
        raise ValueError("The gradebook is a workbook. Download it as a CSV file.")
    file = CsvFile(content)
    heading = file.rows[0]
    rows = {i: row for i, row in enumerate(file.rows) if i and any(row)}
    for layout, pattern in GRADE_HEADINGS.items():
        columns = {i: m for i, name in enumerate(heading) if (m := pattern.fullmatch(name))}
        if columns:
            column = _choose({i: heading[i] for i in columns}, assignment, wanted)
            most = columns[column].groupdict().get("most") or ""
            return _with_headings(layout, file, rows, column, most, min(columns))
    if rows and all(PARTICIPANT.fullmatch(row[0]) for row in rows.values()):
        return _moodle_worksheet(file, rows, wanted)
    raise ValueError(
        "The gradebook has no column for points that could be filled. Download Moodle's grading "
        "worksheet, or export the grades of Canvas, Brightspace or Blackboard with this assignment."
    )


def _choose(headings: dict[int, str], assignment: Assignment, wanted: str) -> int:
    names = [wanted] if wanted else [assignment.title, assignment.name]
    fitting = [i for i, heading in headings.items() if heading == wanted] or [
        i
        for i, heading in headings.items()
        if any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", heading, re.I) for name in names)
    ]
    if len(headings) == 1 and not wanted:
        fitting = list(headings)
    if len(fitting) != 1:
        choices = "".join(f'\n  --column "{heading}"' for heading in headings.values())
        raise ValueError(f"Say which column of the gradebook takes the marks:{choices}")
    return fitting[0]


def _with_headings(
    layout: str, file: CsvFile, rows: dict[int, list[str]], column: int, most: str, first_mark: int
) -> Gradebook:
    heading = file.rows[0][:first_mark]
    # In another language, the key keeps its place.
    name, place = {"canvas": ("ID", 1), "blackboard": ("Username", 2)}.get(layout, ("", 0))
    key = heading.index(name) if name and name in heading else min(place, first_mark - 1)
    roster = []
    for i, row in rows.items():
        if row[key]:
            cells = row[:first_mark]
            names = [c for c, h in zip(cells, heading, strict=True) if h.endswith("Name")]
            label = f"{', '.join(names) or cells[0]} ({row[key].removeprefix('#')})"
            roster.append(Person(i, row[key].removeprefix("#"), label, tuple(cells), tuple(names)))
        elif layout == "canvas" and number_in(row[column]) is not None:
            most = row[column]  # the row "Points Possible"
    return Gradebook(layout, file, column, most, roster)


def _moodle_worksheet(file: CsvFile, rows: dict[int, list[str]], wanted: str) -> Gradebook:
    """Headings are translated, but the grade always stands before the column with its maximum."""
    heading = file.rows[0]
    values = [{row[i] for row in rows.values()} for i in range(len(heading))]
    maxima = [
        i
        for i in range(2, len(heading))
        if len(values[i]) == 1
        and number_in(min(values[i]))
        and all(not cell or number_in(cell) is not None for cell in values[i - 1])
    ]
    if maxima:  # the last, since the student numbers of a class of one look the same
        column, most = maxima[-1] - 1, min(values[maxima[-1]])
    elif (wanted or "Grade") in heading and "Scale" not in heading:
        column, most = heading.index(wanted or "Grade"), ""
    else:
        raise ValueError(
            "The worksheet has no maximum grade. Let the assignment take points instead of a "
            "scale, or name the column for them with --column."
        )
    roster = [
        Person(i, re.sub(r"\D", "", row[0]), " ".join(row[:2][: column - 1]), tuple(row[:column]))
        for i, row in rows.items()
    ]
    return Gradebook("moodle", file, column, most, roster)
