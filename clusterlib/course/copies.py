"""Keeps a student's copy of the course up to date, without touching what the student changed."""

import json
import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from ..files.writing import write_whole
from .archives import unzipped, zipped
from .materials import WELCOME, course_files, is_checkout
from .sections import Cell, source

RECORD = ".clusterlib-copies.json"  # each file's digest as it was copied
# Version 0.1 recorded digests of whole notebooks. This gives the digest of their sources.
FIRST_COPIES = Path(__file__).with_name("first_copies.json")
COURSE_FILE = re.compile(r"(notebooks|exercises)(/[^./\\:][^/\\:]*)+")


def copy_course(source: Path, folder: Path, update: Path | None = None) -> list[str]:
    """Add missing files and renew untouched ones. Returns the edited ones that are out of date.

    `update` is a zip from the lecturer. It goes before `source`, until that changes too.
    """
    files = {} if is_checkout(folder) else course_files(source)
    edition = sha256(record_of(files)).hexdigest()[:12]
    kept = folder / f".clusterlib-updates-{edition}.zip"
    updates = unzipped(kept) if kept.exists() else {}
    if update:
        updates = _overlaid(updates, _course_files_in(update))
        write_whole(kept, zipped(updates), parents=True)
    return _renew(_overlaid(files, updates), folder) if files or updates else []


def record_of(files: Mapping[str, bytes]) -> bytes:
    return json.dumps({name: _digest(name, files[name]) for name in files}, indent=1).encode()


def _digest(name: str, content: bytes) -> str:
    """Of a notebook only what a person edits counts, since running and saving change the rest."""
    if name.endswith(".ipynb"):
        try:
            cells = [cell for cell in json.loads(content)["cells"] if source(cell).strip()]
            content = json.dumps([_edited_by_hand(cell) for cell in cells]).encode()
        except (ValueError, KeyError, TypeError):
            pass  # a damaged notebook differs from every whole one, and so is kept
    return sha256(content).hexdigest()


def _overlaid(older: dict[str, bytes], newer: dict[str, bytes]) -> dict[str, bytes]:
    """A whole course, which has a welcome page, takes nothing over from the one before."""
    return newer if WELCOME.as_posix() in newer else older | newer


def _edited_by_hand(cell: Cell) -> list[object]:
    metadata = cell["metadata"]
    slide_type = metadata.get("slideshow", {}).get("slide_type") or ""
    return [cell["cell_type"], source(cell).strip(), slide_type, metadata.get("tags", [])]


def _renew(files: Mapping[str, bytes], folder: Path) -> list[str]:
    record, behind = _read_record(folder), []
    for name, content in files.items():
        copy, newest = folder / name, _digest(name, content)
        present = _digest(name, copy.read_bytes()) if copy.exists() else None
        if present in (None, newest, record.get(name)):
            if present != newest:
                write_whole(copy, content, parents=True)
            record[name] = newest
        elif record.get(name) != newest:
            behind.append(name)
    write_whole(folder / RECORD, json.dumps(record, indent=1))
    return behind


def _read_record(folder: Path) -> dict[str, str]:
    try:
        record = dict(json.loads((folder / RECORD).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}  # then every file that is there counts as the student's own
    by_sources = json.loads(FIRST_COPIES.read_bytes())
    return {name: by_sources.get(old, old) for name, old in record.items()}


def _course_files_in(update: Path) -> dict[str, bytes]:
    files = {name: data for name, data in unzipped(update).items() if COURSE_FILE.fullmatch(name)}
    if not files:
        raise ValueError(f"{update} holds no notebooks/ or exercises/ of a course.")
    return files
