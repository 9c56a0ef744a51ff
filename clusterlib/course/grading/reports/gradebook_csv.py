"""Fills in the totals in the platform's gradebook."""

from collections.abc import Sequence

from ..records.class_register import GRADEBOOK_ID
from ..records.csv_file import number_in
from ..records.scorecard import Scorecard, points_as_text
from .matching import Match


def fill(match: Match, cards: Sequence[Scorecard]) -> dict[str, list[str]]:
    """Changes the gradebook's file, and returns what the lecturer should know, by heading."""
    book, most = match.book, number_in(match.book.most)
    has_comma = "," in book.most or (book.file.separator == ";" and "." not in book.most)
    unmarked, excused, changed, scaled = [], [], [], set()
    for card in cards:
        for person in match.people.get(card.owner.key, ()):
            before = book.file.rows[person.row][book.column]
            if before.upper() == "EX":  # in Canvas
                excused.append(person.label)
                continue
            if card.total is None:
                unmarked.append(person.label)
                continue
            points = card.total
            if most and card.out_of and most != card.out_of:
                points *= most / card.out_of
                scaled.add(f"from {card.out_of:g} points to the column's {most:g}")
            text = points_as_text(points)
            if number_in(before) != float(text):
                book.file.set_number(
                    person.row, book.column, text.replace(".", ",") if has_comma else text
                )
                if number_in(before) is not None:
                    changed.append(f"{person.label}: {before} becomes {text}")
    present = [person for people in (*match.people.values(), match.undecided) for person in people]
    return {
        "Column filled in": [book.file.rows[0][book.column]],
        "Marks were scaled": sorted(scaled),
        f'Not matched (type their row\'s id under "{GRADEBOOK_ID}" in marks.csv)': match.unmatched,
        "Left as they were, because they have no total yet": unmarked,
        "Left as they were, because they are excused": excused,
        "No submission": [person.label for person in book.roster if person not in present],
        "Grades that were already there": changed,
    }
