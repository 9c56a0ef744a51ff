"""Opens an output folder: a new one, that of an earlier run, or one of version 0.1.0."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import cattrs

from ..marking.results import ResultStore
from .class_register import FORMAT, ClassRegister
from .format_1 import from_format_1


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Two runs at once would each drop what the other adds. The lock ends with its process."""
    import fcntl  # Windows has none, and is told so before this

    out.mkdir(parents=True, exist_ok=True)
    folder = os.open(out, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(folder)
        raise ValueError(f"Another run is writing to {out}. Try again when it has ended.") from None
    try:
        yield
    finally:
        with suppress(OSError):
            out.rmdir()  # if the run was refused, and so it is still empty
        os.close(folder)


def open_register(out: Path) -> ClassRegister:
    """Its assignment is empty if the folder is new."""
    label = out / "state/run.json"
    if not label.exists():
        if (out / "marks.csv").exists():
            raise ValueError(f"{out} already holds other marks. Choose a new folder for --out.")
        return ClassRegister("")
    try:
        stored = json.loads(label.read_bytes())
        if stored["format"] == FORMAT:
            return cattrs.structure(stored, ClassRegister)
    except (ValueError, KeyError, TypeError, cattrs.BaseValidationError):
        raise ValueError(f"{label} is damaged. Restore it, or choose another --out.") from None
    if stored["format"] != 1:
        raise ValueError(f"{out} is in format {stored['format']}, which needs a newer clusterlib.")
    return from_format_1(out, stored["assignment"], ResultStore(out))
