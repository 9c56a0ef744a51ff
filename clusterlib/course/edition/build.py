"""`clusterlib build`: from course.toml, everything that students get."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ...files.writing import made_in, write_into
from ..archives import zipped
from ..assignment import read_assignment
from ..browser import find_browser
from ..plan import FILE, Plan, read_plan
from ..slides import site
from .cutting import students_files
from .handout import handout

ZIP = "course.zip"


def run(folder: Path, pdf: bool, no_site: bool) -> None:
    if not (folder / FILE).exists():
        raise ValueError(
            f"There is no {FILE} in {folder.resolve()}. Start with: clusterlib new DIR"
        )
    plan = read_plan(folder)
    browser = find_browser() if pdf else None
    course = students_files(plan)
    for name in plan.assignment_names():
        print(_summary(plan, name), flush=True)
    for_students = handout(plan.title, course)
    files = {f"handout/{name}": content for name, content in for_students.items()}
    files[ZIP] = zipped(for_students)
    if not no_site:
        pages = _site(plan, course, files[ZIP], browser)
        files |= {f"site/{name}": content for name, content in pages.items()}

    rebuilt = ("handout/",) if no_site else ("handout/", "site/")
    outdated = [name for name in made_in(folder) if name.startswith(rebuilt) and name not in files]
    write_into(folder, files, outdated)
    for parent in sorted({p for name in outdated for p in Path(name).parents}, reverse=True):
        if (folder / parent).is_dir() and not any((folder / parent).iterdir()):
            (folder / parent).rmdir()
    print(f"Hand out {folder / ZIP}. The same files are in {folder / 'handout'}.")
    if not no_site:
        print(f"Open {folder / 'site/index.html'}")


def _site(
    plan: Plan, course: dict[str, bytes], whole: bytes, browser: str | None
) -> dict[str, bytes]:
    """The lessons run as students get them, so a file that they would lack is missed here."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        write_into(Path(name), course)
        lessons = [Path(name, "notebooks", f"{lesson}.ipynb") for lesson in plan.lesson_names()]
        files = site.downloads(Path(name, "exercises").glob("*")) | {ZIP: whole}
        files |= site.lesson_pages(lessons, files, browser)
    return files | {"index.html": site.index(files, plan)}


def _summary(plan: Plan, name: str) -> str:
    chosen = plan.assignment(name)
    lines = [f"{name}: {_counted(len(chosen.tasks), 'task')}, {_counted(chosen.points, 'point')}"]
    tasks = read_assignment(plan.folder / "solutions", name).tasks
    for task in tasks:
        if plan.is_listed(name, task) and (cut := plan.lacks(name, task)):
            lines.append(f"  without {task.name}, which needs the section “{cut[0]}”")
    if unlisted := [task.name for task in tasks if not plan.is_listed(name, task)]:
        lines.append(f"  not in {FILE}: {', '.join(unlisted)}")
    return "\n".join(lines)


def _counted(number: float, thing: str) -> str:
    return f"{number:g} {thing}{'s' * (number != 1)}"
