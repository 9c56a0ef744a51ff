"""Names the feedback pages, and packs them as each platform's upload expects."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from ...archives import zipped
from ..downloads.layouts import Owner
from ..records.scorecard import Scorecard
from .matching import Match


def page_names(cards: Iterable[Scorecard]) -> dict[Scorecard, str]:
    """Safe and distinct file names, which start as the platform's own do."""
    names, seen = {}, Counter[str]()
    for card in cards:
        if (owner := card.owner).layout == "moodle":
            start = _moodle_start(owner.name, owner.id)
        else:
            start = _safe(owner.prefix or owner.name).rstrip("_")
        seen[start.casefold()] += 1
        copy = f"({seen[start.casefold()]})" if seen[start.casefold()] > 1 else ""
        names[card] = f"{start}_{copy}feedback.html"
    return names


def feedback_zip(pages: Mapping[Scorecard, str], match: Match | None) -> tuple[bytes, list[str]]:
    """The zip, and those whom the platform could not give their page."""
    owners = [card.owner for card in pages]
    layouts = {owner.layout for owner in owners}
    people = match.people if match else {}
    has_groups = any(
        person.key != owner.id
        for owner in owners
        for person in people.get(owner.key, ())
        if owner.layout == "moodle"
    )
    content: dict[str, bytes | str] = {}
    names, left_out = page_names(pages), []
    for card, page in pages.items():
        owner, before = card.owner, len(content)
        if "moodle" in layouts:
            numbers = [owner.id] if owner.id else []  # a participant's or a group's, as it came
            if owner.layout == "plain":  # among groups, a participant's number is a group's
                numbers = [] if has_groups else [each.key for each in people.get(owner.key, ())]
            content |= {f"{_moodle_start(owner.name, n)}_feedback.html": page for n in numbers}
        elif owner.layout == "canvas":
            content |= _for_canvas(owner, page, next(iter(card.student.submission.saved), ".ipynb"))
        elif owner.layout == "brightspace":
            content[f"{owner.prefix}/feedback.html"] = page
        elif not layouts & {"canvas", "brightspace"}:
            content[names[card]] = page
        if len(content) == before:
            left_out.append(owner.label)
    return zipped(content), left_out


def _moodle_start(name: str, number: str) -> str:
    """Moodle cuts a name at each underscore, and skips hidden files."""
    parts = (_safe(name.replace("_", " ")) or "student", number, "assignsubmission_file")
    return "_".join(filter(None, parts))


def _for_canvas(owner: Owner, page: str, file: str) -> dict[str, bytes | str]:
    """Canvas goes by the first two numbers, and gives the upload the name of the student's file."""
    number = owner.attempt.lstrip("0")
    if not number:  # a text entry has no file to comment on
        return {}
    name = "" if owner.id.startswith("anon_") else _safe(owner.name).replace("_", "")
    start = "_".join(filter(None, (f"user{name}" if name.isdigit() else name, owner.id, number)))
    if file.lower().endswith(".zip"):
        return {f"{start}_feedback.zip": zipped({"feedback.html": page})}
    if not file.lower().endswith(".ipynb"):
        return {f"{start}_feedback.html": page}
    import nbformat  # takes a second to load

    output = nbformat.v4.new_output("display_data", {"text/html": page[page.find("<main") :]})
    cell = nbformat.v4.new_code_cell(id="feedback", outputs=[output])
    return {f"{start}_feedback.ipynb": nbformat.writes(nbformat.v4.new_notebook(cells=[cell]))}


def _safe(name: str) -> str:
    name = re.sub(r'[\x00-\x1f/\\:*?"<>|]', " ", name).lstrip(".~ ")
    return name.encode()[:180].decode(errors="ignore")
