"""The one way of writing: whole or not at all, and never over someone else's file unasked."""

import json
import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

RECORD = ".clusterlib-made.json"  # the digests of what was written into a folder


def write_whole(path: str | os.PathLike[str], content: bytes | str, parents: bool = False) -> None:
    """Write a file that the user named. After a failure or a kill, the old file is still whole."""
    target = Path(os.path.realpath(path))  # a link stays a link
    if parents:
        target.parent.mkdir(parents=True, exist_ok=True)
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: there is no folder {Path(path).parent}.")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise PermissionError(f"Cannot write {path}: it is read-only, or not a plain file.")
    draft = target.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(_as_bytes(content))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, f"Cannot write {path}: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)


def write_into(
    folder: Path,
    files: Mapping[str, bytes | str],
    outdated: Iterable[str] = (),
    is_ours: Callable[[Path], bool] = lambda path: False,
    partly: bool = False,
) -> list[str]:
    """Write `files`, by their paths in `folder`, and remove the `outdated` ones that we made.

    If one would replace a file that we did not make, or that has been edited since, nothing is
    written; or with `partly` the others are, and those passed over are returned. `is_ours` can
    vouch for a file that the folder's record does not know.
    """
    contents = {name: _as_bytes(content) for name, content in files.items()}
    record = _record(folder)
    before = {name: _digest(folder / name) for name in [*contents, *outdated]}
    after = {name: sha256(content).hexdigest() for name, content in contents.items()}

    def is_free(name: str) -> bool:
        return before[name] in (None, after.get(name), *record.get(name, ())) or (
            name not in record and is_ours(folder / name)
        )

    taken = [name for name in contents if not is_free(name)]
    if taken and not partly:
        paths = ", ".join(str(folder / name) for name in taken)
        raise FileExistsError(
            f"Nothing was written: clusterlib did not make {paths}, or it has been "
            "edited since. Move it away, or choose another folder."
        )
    removed = [name for name in before if name not in contents and is_free(name)]
    for name in taken:
        del contents[name], after[name]
    # Both digests go on record first, so that a run that is cut short can be repeated.
    _keep(folder, record | {name: [after[name], before[name]] for name in contents})
    for name, content in contents.items():
        if before[name] != after[name]:
            write_whole(folder / name, content, parents=True)
    for name in removed:
        (folder / name).unlink(missing_ok=True)
        record.pop(name, None)
    _keep(folder, record | {name: [digest] for name, digest in after.items()})
    return taken


def made_in(folder: Path) -> list[str]:
    """The paths of what `write_into` has put in this folder."""
    return list(_record(folder))


def _record(folder: Path) -> dict[str, list[str | None]]:
    return json.loads((folder / RECORD).read_bytes()) if (folder / RECORD).exists() else {}


def _keep(folder: Path, record: dict[str, list[str | None]]) -> None:
    write_whole(folder / RECORD, json.dumps(record, indent=1, sort_keys=True), parents=True)


def _digest(path: Path) -> str | None:
    return sha256(path.read_bytes()).hexdigest() if path.exists() else None


def _as_bytes(content: bytes | str) -> bytes:
    return content.encode() if isinstance(content, str) else content
