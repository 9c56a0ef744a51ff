"""Joins students to the rows of a gradebook, never by a guess."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from unicodedata import normalize

from ..downloads.layouts import Owner
from ..records.class_register import BY_HAND, GRADEBOOK_ID, Student
from .gradebook import PARTICIPANT, Gradebook, Person


@dataclass
class Match:
    book: Gradebook
    people: dict[str, list[Person]] = field(default_factory=dict)  # by student; several for a group
    unmatched: list[str] = field(default_factory=list)
    undecided: list[Person] = field(default_factory=list)


def match_students(book: Gradebook, students: Sequence[Student]) -> Match:
    match, fitting = Match(book), {}
    owners = [student.owner for student in students]
    for owner in owners:
        if owner.layout not in (book.layout, "plain", BY_HAND):
            raise ValueError(
                f"The gradebook is from {book.layout.title()}, but the submissions are from "
                f"{owner.layout.title()}."
            )
    for student in students:
        if typed := student.typed(GRADEBOOK_ID):
            fitting[student.owner.key] = _by_typed_ids(typed, book)
    chosen = {person.row for people, _ in fitting.values() for person in people}
    for owner in owners:
        if owner.key not in fitting:
            fitting[owner.key] = _by_platform(owner, owners, book, chosen)
    claims = Counter(person.row for people, _ in fitting.values() for person in people)
    for owner in owners:
        people, doubt = fitting[owner.key]
        if not doubt and any(claims[person.row] > 1 for person in people):
            doubt = "another submission fits the same row"
        if doubt or not people:
            match.unmatched.append(f"{owner.label}: {doubt or 'no row fits'}")
            match.undecided += people
        else:
            match.people[owner.key] = people
    return match


def _by_typed_ids(typed: str, book: Gradebook) -> tuple[list[Person], str]:
    """Several ids, for the members of a group, are separated by commas or semicolons."""
    people = []
    for word in filter(None, map(str.strip, re.split("[,;]", typed.casefold()))):
        word = word.removeprefix("#")
        found = [person for person in book.roster if person.key.casefold() == word]
        found = found or [person for person in book.roster if word in person.ids]
        # A spreadsheet drops the zeros that an id starts with.
        found = found or [p for p in book.roster if word in (each.lstrip("0") for each in p.ids)]
        if len(found) != 1:
            return [], f'{len(found)} rows have the id "{word}"'
        people += found
    return people, ""


def _by_platform(
    owner: Owner, owners: Sequence[Owner], book: Gradebook, chosen: set[int]
) -> tuple[list[Person], str]:
    if owner.layout == "moodle":
        return _in_moodle(owner, owners, book), ""
    if owner.layout == "canvas":
        if owner.id.startswith("anon_"):
            return [], "it is anonymous; grade a download with names into the same --out"
        return [person for person in book.roster if person.key == owner.id], ""
    if owner.layout == "blackboard":
        # Without a receipt, the username is known only as the end of the files' prefix.
        ending = [
            p for p in book.roster if owner.prefix.casefold().endswith(f"_{p.key.casefold()}")
        ]
        exact = [person for person in ending if person.key == owner.id != owner.name]
        people = exact or ending
    else:
        words = _words(owner.name)
        people = [person for person in book.roster if words in _names(person)]
    doubt = "several rows fit" if len(people) > 1 else ""
    return [person for person in people if not (doubt and person.row in chosen)], doubt


def _in_moodle(owner: Owner, owners: Sequence[Owner], book: Gradebook) -> list[Person]:
    """The number may be a participant's or a group's, so it counts only if the name agrees."""
    name = _letters(owner.name)
    is_blind = len(owners) > 1 and {_letters(each.name) for each in owners} == {name}
    for person in book.roster:
        word = PARTICIPANT.sub(r"\g<word>", person.cells[0])
        names = map(_letters, [word, *person.cells[1:2]])
        # Before Moodle 4.1, each member of a group had a folder called "Group-Name".
        if person.key == owner.id and (is_blind or name.endswith(tuple(filter(None, names)))):
            return [person]
    for place in (book.column - 1, book.column - 2):  # the group, before the marker if there is one
        members = [person for person in book.roster if _letters(person.cells[place]) == name]
        if place > 1 and len({person.cells[place] for person in members}) == 1:
            return members
    return []


@cache
def _names(person: Person) -> set[tuple[str, ...]]:
    """The whole name in any order, with or without a username; or else an id."""
    pairs = list(map(" ".join, pairwise(person.cells)))
    with_id = [f"{pair} {each}" for pair in pairs for each in person.ids]
    return set(map(_words, [*person.ids, *pairs, *with_id])) - {()}


def _words(text: str) -> tuple[str, ...]:
    return tuple(sorted(filter(None, map(_letters, re.split(r"[\s,_]+", text)))))


def _letters(text: str) -> str:
    """Platforms drop some punctuation from the names of files."""
    return "".join(filter(str.isalnum, normalize("NFKC", text).casefold()))
