"""The files in a folder or a zip. Zips are read in memory, never unpacked."""

import re
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO
from unicodedata import normalize
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

UTF8_FLAG = 0x800
TIME = "%04d-%02d-%02d %02d:%02d:%02d"
UNREADABLE = (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error)
LITTER = ("__MACOSX", "__pycache__", ".DS_Store", ".git", ".ipynb_checkpoints", "Thumbs.db")


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]]
    saved: str  # the local time, in a form that sorts


@contextmanager
def entries_in(path: Path) -> Iterator[list[Entry]]:
    if path.is_dir():
        yield _file_entries(path, sorted(path.rglob("*")))
    elif not path.exists():
        raise ValueError(f"There is no folder or zip file called {path}.")
    elif path.suffix.lower() == ".ipynb":
        yield _file_entries(path.parent, [path])
    else:
        try:
            with ZipFile(path) as archive:
                yield zip_entries(archive)
        except BadZipFile:
            raise ValueError(f"{path} is neither a folder nor a readable zip file.") from None


def _file_entries(folder: Path, paths: list[Path]) -> list[Entry]:
    return [
        Entry(parts, partial(_open_plain_file, path), _saved(path))
        for path in paths
        if (parts := _parts(str(path.relative_to(folder))))
        and (path.is_symlink() or not path.is_dir())
    ]


def zip_entries(archive: ZipFile) -> list[Entry]:
    return [
        Entry(parts, partial(_open_member, archive, member), TIME % member.date_time)
        for member in archive.infolist()
        if (parts := _parts(_name(member))) and not member.is_dir()
    ]


def _parts(path: str) -> tuple[str, ...]:
    """Empty for what an operating system or Jupyter leaves lying around."""
    path = normalize("NFC", path.encode(errors="replace").decode())  # macOS splits off accents
    parts = tuple(part for part in re.split(r"[/\\]", path) if part not in ("", ".", ".."))
    return () if any(part in LITTER or part.startswith("._") for part in parts) else parts


def _saved(path: Path) -> str:
    return TIME % time.localtime(path.lstat().st_mtime)[:6]


def _open_plain_file(path: Path) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():  # a link could point at the solutions
        raise OSError("it is a link, or not an ordinary file")
    return path.open("rb")


def _name(member: ZipInfo) -> str:
    """Some programs write names in UTF-8 without saying so."""
    with suppress(UnicodeError):
        if not member.flag_bits & UTF8_FLAG:
            return member.filename.encode("cp437").decode()
    return member.filename


def _open_member(archive: ZipFile, member: ZipInfo) -> IO[bytes]:
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others unpack without a limit
        raise ValueError("it is compressed in an unusual way")
    return archive.open(member)
