"""`clusterlib new`: a folder with a lecturer's own copy of the course, and its course.toml."""

import json
import re
from datetime import date
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from ...files.writing import write_into
from ..assignment import assignment_names, read_assignment
from ..materials import course_files, is_checkout, shipped
from ..plan import FILE, TITLE, Plan
from ..sections import SUMMARY

# The short path. These lessons lose a few sections, and the others keep only a few.
SHORT_WITHOUT = {
    "01_introduction": ["Learning with and without a teacher"],
    "02_hierarchical": ["What it costs"],
    "04_partitioning": ["Medoids"],
}
SHORT_ONLY = [
    "Nearest, farthest, average",
    "Where each one fails",
    "From data to a graph",
    "The Laplacian",
    "The recipe",
    "Choosing a method",
]
SETTINGS = """\
# After a change, run: clusterlib build
title = "{title}"
year = {year} # with a student's id, it draws that student's numbers
address = "" # where you publish: a git repository with handout/, or the web address of course.zip
hub = "" # your JupyterHub, if it has nbgitpuller

# Delete, move or add lines. A task that needs a section which you left out is left out too.
[lessons]"""
NO_SOLUTIONS = """\
This course has no assignments: solutions/ is only in a clone of clusterlib, never in a wheel.
You can cut, present and publish the lessons, and write and mark assignments of your own.
To hand out and mark ours, get a clone and run: clusterlib new ANOTHER_DIR --from CLONE"""


def run(folder: Path, short: bool, clone: Path | None) -> None:
    source = clone or _installed_clone() or shipped()
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise FileExistsError(f"{folder} is not empty. Name a new folder.")
    if clone and not _is_clone(source):
        raise ValueError(f"{source} is no clone of clusterlib: it lacks solutions/ or notebooks/.")
    settings = _settings(Plan(source), short).encode()
    write_into(folder, course_files(source, "solutions") | {FILE: settings})
    if not _is_clone(source):
        print(NO_SOLUTIONS)
    print(f"Edit {folder / FILE}. Then, in that folder, run: clusterlib build")


def _is_clone(folder: Path) -> bool:
    return is_checkout(folder) and (folder / "solutions").is_dir()


def _installed_clone() -> Path | None:
    """pip notes the folder that it installed from."""
    origin = json.loads(distribution("clusterlib").read_text("direct_url.json") or "{}")
    noted = [Path(url2pathname(urlsplit(origin["url"]).path))] if "dir_info" in origin else []
    return next(filter(_is_clone, [shipped(), *noted, Path()]), None)


def _settings(whole: Plan, short: bool) -> str:
    """Every section and task has a line. Those that are not chosen are comments."""
    lines, chosen = [SETTINGS.format(title=TITLE, year=date.today().year)], {}
    for lesson in whole.lesson_names():
        titles = whole.sections(lesson)
        chosen[lesson] = [title for title in titles if not short or _on_short_path(lesson, title)]
        listed = [
            f"    {'# ' * bool(chosen[lesson] and title not in chosen[lesson])}{_quoted(title)},"
            for title in titles
        ]
        lines += _comments_unless(chosen[lesson], [f"{_key(lesson)} = [", *listed, "]"])
    solutions = whole.folder / "solutions"
    for name in assignment_names(solutions) if solutions.is_dir() else ():
        tasks = read_assignment(solutions, name).tasks
        listed = [f"{_key(task.name)} = {task.points:g} # {task.title}" for task in tasks]
        lines += ["", *_comments_unless(chosen.get(name, True), [f"[tasks.{_key(name)}]", *listed])]
    return "\n".join(lines) + "\n"


def _on_short_path(lesson: str, section: str) -> bool:
    if lesson in SHORT_WITHOUT:  # a summary asks about every section
        return section not in [*SHORT_WITHOUT[lesson], SUMMARY]
    return section in SHORT_ONLY


def _comments_unless(chosen: object, lines: list[str]) -> list[str]:
    return lines if chosen else [f"# {line}" for line in lines]


def _key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else _quoted(name)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
