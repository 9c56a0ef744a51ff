"""Sorts a download by student, and finds the notebooks of each one's last attempt."""

import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from .entries import UNREADABLE, Entry, entries_in, zip_entries
from .layouts import BLACKBOARD, Owner, choose_layout, fits, layout_of, owners
from .notebooks import SubmittedNotebook, read_submitted

MOST_BYTES, MOST_FILES = 100_000_000, 500  # for one attempt
RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.+) \((?P<username>[^()\n]+)\)\s*?\n")


@dataclass
class Submission:
    owner: Owner
    notebooks: list[SubmittedNotebook] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # the names of files that are no notebooks
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    saved: dict[str, str] = field(default_factory=dict)  # each name in the download, and when
    bytes_read: int = 0


def read_submissions(path: Path, layout: str = "", known: Collection[str] = ()) -> list[Submission]:
    """`known` are the names of the students of earlier downloads."""
    with entries_in(path) as entries:
        entries = _unwrapped(entries, known)
        holders = sorted({entry.parts[0] for entry in entries if _may_hold_notebook(entry)})
        layout = layout or choose_layout(holders or [entry.parts[0] for entry in entries])
        if layout != "plain":
            if strays := [name for name in holders if not fits(name, layout)]:
                raise ValueError(f"{strays[0]} is not named as {layout.title()} names its files.")
            entries = [entry for entry in entries if fits(entry.parts[0], layout)]
        names = [_plain_name(entry) if layout == "plain" else entry.parts[0] for entry in entries]
        by_student = defaultdict(list)
        for owner, entry in zip(owners(names, layout), entries, strict=True):
            by_student[owner.key].append((owner, entry))
        submissions = [_last_attempt(files) for files in by_student.values()]
    for submission in submissions:
        _refuse_download_inside(submission)
    return sorted(submissions, key=lambda each: (each.owner.name.casefold(), each.owner.id))


def read_one(folder: Path) -> Submission:
    """All that is in this folder is one student's."""
    with entries_in(folder) as entries:
        submission = Submission(Owner("plain", folder.name))
        for entry in entries:
            _add(submission, "/".join(entry.parts), entry)
    return submission


def _may_hold_notebook(entry: Entry) -> bool:
    return bool(re.search(r"\.ipynb|\.zip$", entry.parts[-1].lower()))


def _plain_name(entry: Entry) -> str:
    name, *inside = entry.parts
    return name if inside else re.sub(r"(?i)(\.ipynb)?\.[a-z]\w*$", "", name) or name


def _unwrapped(entries: list[Entry], known: Collection[str]) -> list[Entry]:
    """Without the folders around everything that belong to the class and not to a student."""
    if len({entry.parts[0] for entry in entries}) != 1 or any(len(e.parts) < 2 for e in entries):
        return entries
    folder = entries[0].parts[0]
    if folder in known or layout_of(folder) in ("moodle", "brightspace"):
        return entries
    inside = [replace(entry, parts=entry.parts[1:]) for entry in entries]
    names = {_plain_name(entry) for entry in inside if _may_hold_notebook(entry)}
    is_download = any(layout_of(entry.parts[0]) != "plain" for entry in inside)
    is_class = len(names) > 1 or not names.isdisjoint(known) or is_download
    return _unwrapped(inside, known) if is_class else entries


def _refuse_download_inside(submission: Submission) -> None:
    """A folder or a zip with a whole class in it would otherwise pass for one student."""
    inside = {part for each in submission.notebooks for part in each.file.split("/")}
    if submission.owner.layout == "plain" and sum(layout_of(p) != "plain" for p in inside) > 1:
        raise ValueError(
            f"{submission.owner.name} seems to hold a download of its own. "
            "Grade the downloads one by one, into the same --out."
        )


def _last_attempt(files: list[tuple[Owner, Entry]]) -> Submission:
    # Canvas hands out only the last attempt. Its `attempt` is the number of each file.
    has_attempts = all(owner.attempt and owner.layout != "canvas" for owner, _ in files)
    attempts: dict[str, Submission] = {}
    for owner, entry in sorted(files, key=lambda file: file[0].attempt, reverse=True):
        attempt = attempts.setdefault(owner.attempt if has_attempts else "", Submission(owner))
        attempt.saved[entry.parts[0]] = entry.saved
        match = BLACKBOARD.match(entry.parts[0])
        if match and entry.parts[0] == f"{match[0]}.txt":
            attempt.owner = _as_on_receipt(attempt.owner, entry)
        else:
            _add(attempt, "/".join(entry.parts[1:] or entry.parts), entry)
    latest = next(iter(attempts.values()))
    chosen = next((attempt for attempt in attempts.values() if attempt.notebooks), latest)
    if chosen is not latest:
        chosen.problems.append("The last attempt holds no notebook, so an earlier one was marked.")
    elif len(attempts) > 1:
        chosen.notes.append(f"The last of {len(attempts)} attempts was marked.")
    return chosen


def _as_on_receipt(owner: Owner, receipt: Entry) -> Owner:
    with suppress(*UNREADABLE), receipt.open() as file:
        match = RECEIPT.match(file.read(1000).decode(errors="replace"))
        if match and owner.prefix.endswith(f"_{match['username']}"):
            return replace(owner, name=match["name"], id=match["username"])
    return owner


def _add(attempt: Submission, name: str, entry: Entry, may_unzip: bool = True) -> None:
    is_zip = may_unzip and name.lower().endswith(".zip")
    if not (is_zip or re.search(r"\.ipynb|\.json$|\.txt$", name.lower())):
        attempt.others.append(name)
        return
    try:
        with entry.open() as file:
            content = file.read(max(0, MOST_BYTES - attempt.bytes_read) + 1)
        attempt.bytes_read += len(content)
        if attempt.bytes_read > MOST_BYTES:
            raise ValueError(f"the submission is larger than {MOST_BYTES // 10**6} MB")
        if is_zip:
            _add_zip(attempt, name, content)
        elif ".ipynb" in name.lower() or b'"cells"' in content:
            attempt.notebooks.append(read_submitted(name, content))
        else:
            attempt.others.append(name)
    except UNREADABLE as error:
        attempt.problems.append(f"{name} could not be read: {error}.")


def _add_zip(attempt: Submission, name: str, content: bytes) -> None:
    with ZipFile(BytesIO(content)) as archive:
        entries = zip_entries(archive)
        if len(entries) > MOST_FILES:
            raise ValueError(f"it holds more than {MOST_FILES} files")
        for entry in entries:
            _add(attempt, "/".join((name, *entry.parts)), entry, may_unzip=False)
