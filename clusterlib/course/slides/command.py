"""`clusterlib slides`: runs notebooks and writes a folder that needs no kernel and no network."""

from pathlib import Path

from ...files.writing import made_in, write_into
from ..browser import find_browser
from ..materials import is_checkout, lessons, shipped
from ..plan import Plan
from .pages import SIGNATURE
from .site import site_files


def run(notebooks: list[Path], out: Path, pdf: bool) -> None:
    notebooks = notebooks or lessons()
    browser = find_browser() if pdf else None
    handouts = [f"{path.stem}.pdf" for path in notebooks]
    pages = [f"{folder}{path.stem}.html" for path in notebooks for folder in ("", "read/")]
    # Said now, since running the notebooks takes minutes.
    for name in ["index.html", *pages, *handouts * pdf]:
        if (out / name).exists() and name not in made_in(out) and not _is_signed(out / name):
            raise ValueError(
                f"{out / name} was not written by clusterlib. Move it, or change --out."
            )

    earlier = {*made_in(out), *(f"read/{p.name}" for p in out.glob("read/*.html") if _is_signed(p))}
    kept = {n: (out / n).read_bytes() for n in earlier - set(handouts) if (out / n).exists()}
    assignments = [folder for path in notebooks for folder in _exercises_of(path)]
    files = site_files(notebooks, assignments, kept, Plan(out), browser)
    write_into(out, files, outdated=handouts, is_ours=_is_signed)
    print(f"Open {out / 'index.html'}")


def _exercises_of(lesson: Path) -> list[Path]:
    """As they were released: the folder in someone's own copy may hold answers."""
    course = lesson.resolve().parent.parent
    source = course if is_checkout(course) else shipped()
    has_exercises = (course / "exercises" / lesson.stem).is_dir()
    return [source / "exercises" / lesson.stem] if has_exercises else []


def _is_signed(path: Path) -> bool:
    return path.is_file() and SIGNATURE.encode() in path.read_bytes()[:200]
