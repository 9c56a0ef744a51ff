"""Finds the lessons and exercises that came with clusterlib."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

WELCOME = Path("notebooks/welcome.ipynb")


def shipped() -> Path:
    """The folder with notebooks/ and exercises/: inside the wheel, or else the checkout."""
    inside = Path(__file__).parent / "material"
    return inside if inside.is_dir() else Path(__file__).parents[2]


def lessons(folder: Path | None = None) -> list[Path]:
    """The lessons in a folder. By default those of the course here, or else the shipped ones."""
    usual = (Path("notebooks"), Path(), shipped() / "notebooks")
    folder = folder or next(folder for folder in usual if (folder / WELCOME.name).is_file())
    return sorted(path for path in folder.glob("*.ipynb") if path.name != WELCOME.name)


def is_checkout(folder: Path) -> bool:
    return (folder / WELCOME).is_file() and (folder / "clusterlib/__init__.py").is_file()


def files_in(folder: Path, prefix: str = "") -> dict[str, bytes]:
    """Everything below a folder by `prefix` and its path there, without hidden files and caches."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        prefix + path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if not any(part.startswith((".", "__pycache__")) for part in path.parts)
    }


def files_named_in(text: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """All of data/, and what the text names or imports. Never a notebook, which may be private."""
    text = f"{text}\n{unquote(text)}"

    def is_needed(path: PurePosixPath) -> bool:
        named = re.search(rf"(?<![\w-]){re.escape(path.name)}(?!\w)", text)
        imported = path.suffix == ".py" and re.search(
            rf"(^|;)\s*(from|import( [\w. ]+,)*) {re.escape(path.stem)}\b", text, re.MULTILINE
        )
        return path.suffix != ".ipynb" and bool(path.parts[0] == "data" or named or imported)

    return {name: files[name] for name in files if is_needed(PurePosixPath(name))}


def course_files(source: Path, work: str = "exercises") -> dict[str, bytes]:
    return files_in(source / "notebooks", "notebooks/") | files_in(source / work, f"{work}/")


def fetch_files(assignment: str) -> None:
    """Put an assignment's checks and data beside a notebook that was opened without them."""
    for name, content in files_in(shipped() / "exercises" / assignment).items():
        if not name.endswith(".ipynb") and not Path(name).exists():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
