"""`clusterlib build`: from course.toml, everything that students get."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ...files.writing import made_in, write_into
from ..archives import zipped
from ..assignment import counted
from ..browser import find_browser
from ..plan import FILE, Plan, read_plan
from ..slides.site import site_files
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
        chosen = plan.assignment(name)
        print(f"{name}: {counted(len(chosen.tasks), 'task')}, {counted(chosen.points, 'point')}")
        for task, why in plan.left_out(name).items():
            print(f"  without {task}, which {why}")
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
        assignments = Path(name, "exercises").glob("*")
        return site_files(lessons, assignments, {ZIP: whole}, plan, browser) | {ZIP: whole}
