"""Takes in the marks and comments that the lecturer saved from marking.html."""

import json
from pathlib import Path

from ..marking.results import digest
from .class_register import ClassRegister, Correction


def take_written_marks(out: Path, register: ClassRegister) -> None:
    """Each file counts once, in the order of saving, so that a later correction stands."""
    students = {key: s for s in register.students for key in (*s.former_keys, s.owner.key)}
    new = {
        name: _read(path, register.assignment)
        for path in out.glob("written-marks*.json")
        if (name := digest(path.read_bytes())) not in register.written_files
    }
    for name, (_, marks) in sorted(new.items(), key=lambda file: file[1][0]):
        for key, column, correction in marks:
            if key not in students:
                raise ValueError(f"A written-marks file in {out} is for another class: {key}.")
            students[key].corrections.pop(column, None)
            if correction.text:
                students[key].corrections[column] = correction
        register.written_files.append(name)


def _read(path: Path, assignment: str) -> tuple[str, list[tuple[str, str, Correction]]]:
    try:
        saved = json.loads(path.read_bytes())
        marks = [
            (mark["student"], mark["column"], Correction(mark["text"].strip(), mark["basis"]))
            for mark in saved["marks"]
        ]
        if saved["assignment"] == assignment:
            return saved["saved"], marks
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise ValueError(f"{path} was not saved from this assignment's marking.html. Move it away.")
