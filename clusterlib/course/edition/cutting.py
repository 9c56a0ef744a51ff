"""The students' notebooks and their files, as course.toml chooses them."""

import re
from collections.abc import Collection, Mapping
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode, v4

from ..assignment import MARKER
from ..hosts import pip_source
from ..links import headings_in, targets, with_inline_links, without_dead_links
from ..materials import WELCOME, files_in, files_named_in
from ..plan import Plan
from ..release import released
from ..running import METADATA, read_notebook
from ..sections import SUMMARY, outline, split_at_sections
from ..setup_cell import add_setup
from .welcome import fill_in, title_of


def students_files(plan: Plan) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    assignments = {}
    chosen = [each for each in map(plan.assignment, plan.assignment_names()) if each.tasks]
    for name, handed_out in released(chosen).items():
        files |= {f"exercises/{name}/{path}": content for path, content in handed_out.items()}
        assignments[name] = nbformat.reads(files[_assignment_path(name)].decode(), 4)
        add_setup(assignments[name], pip_source(plan), name)

    lessons = {name: _read_lesson(plan, name) for name in plan.lesson_names()}
    for name, lesson in lessons.items():
        onwards = _ways_onwards(name, lessons, assignments)
        _cut(lesson, plan, name)
        lesson.cells += onwards
    welcome = read_notebook(plan.folder / WELCOME)
    fill_in(welcome, plan.title, lessons, set(filter(plan.skipped, lessons)), assignments)

    notebooks = {_lesson_path(name): lessons[name] for name in lessons}
    notebooks[WELCOME.as_posix()] = welcome
    for notebook in notebooks.values():
        notebook.metadata["kernelspec"] = METADATA["kernelspec"]  # students lack the lecturer's own
        add_setup(notebook, pip_source(plan))
    text = "\n".join(cell.source for notebook in notebooks.values() for cell in notebook.cells)
    beside = files_named_in(text, files_in(plan.folder / "notebooks"))
    files |= {f"notebooks/{name}": content for name, content in beside.items()}
    notebooks |= {_assignment_path(name): assignments[name] for name in assignments}
    _mend_links(notebooks, files)
    return files | {path: f"{nbformat.writes(notebooks[path])}\n".encode() for path in notebooks}


def _read_lesson(plan: Plan, name: str) -> NotebookNode:
    notebook = read_notebook(plan.lesson_path(name))
    notebook.cells = split_at_sections(notebook.cells)
    return notebook


def _cut(notebook: NotebookNode, plan: Plan, name: str) -> None:
    parts, taught = outline(notebook.cells), plan.sections(name)
    body = [cell for title in taught for cell in parts.sections[title]]
    notebook.cells = parts.opening + body + parts.ending
    if marker := MARKER.search("\n".join(cell.source for cell in notebook.cells)):
        raise ValueError(
            f'In the lesson {name}, "{marker[0]}" would reach the students. '
            "Only an assignment in solutions/ has its solutions taken out."
        )
    if skipped := [f"“{title}”" for title in plan.skipped(name) if title != SUMMARY]:
        # The lesson's aims and its prose may still speak of them.
        notebook.cells.insert(
            1, _note("left-out", f"*This course leaves out {', '.join(skipped)}.*")
        )


def _ways_onwards(
    name: str, lessons: Mapping[str, NotebookNode], assignments: Collection[str]
) -> list[NotebookNode]:
    """A lesson's ending should lead to its exercises and to this course's next lesson.

    Passages that lead to other notebooks are taken out. Returns the cell to add, if any.
    """
    ways, names = {}, list(lessons)
    if name in assignments:
        address = quote(_assignment_path(name))
        ways[_assignment_path(name)] = f"**Practise** with the [exercises](../{address})."
    for following in names[names.index(name) + 1 :][:1]:
        title = title_of(lessons[following], following)
        ways[_lesson_path(following)] = f"**Next:** [{title}]({quote(following)}.ipynb)."
    allowed, missing = {*ways, WELCOME.as_posix()}, dict(ways)
    for cell in outline(lessons[name].cells).ending:
        if cell["cell_type"] == "markdown":
            kept = []
            for passage in re.split(r"(?<=\n)(?=\n|[-*] )", cell["source"]):
                linked = {p for p in targets(passage, _lesson_path(name)) if p.endswith(".ipynb")}
                if linked <= allowed:
                    kept.append(passage)
                    missing = {path: way for path, way in missing.items() if path not in linked}
            cell["source"] = "".join(kept).strip()
    return [_note("onwards", "\n\n".join(missing.values()), slide_type="")] if missing else []


def _mend_links(notebooks: Mapping[str, NotebookNode], files: Collection[str]) -> None:
    prose = [
        (path, cell)
        for path, notebook in notebooks.items()
        for cell in notebook.cells
        if cell.cell_type == "markdown"
    ]
    headings = {f"{path}#{title}" for path, cell in prose for title in headings_in(cell.source)}
    places = {*files, *notebooks, *headings}
    for path, cell in prose:
        cell.source = without_dead_links(with_inline_links(cell.source), path, places)


def _note(name: str, text: str, slide_type: str = "notes") -> NotebookNode:
    return v4.new_markdown_cell(text, id=name, metadata={"slideshow": {"slide_type": slide_type}})


def _lesson_path(name: str) -> str:
    return f"notebooks/{name}.ipynb"


def _assignment_path(name: str) -> str:
    return f"exercises/{name}/{name}.ipynb"
