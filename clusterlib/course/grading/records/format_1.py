"""Takes over a marks folder that version 0.1.0 wrote."""

import json
import re
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from ....files.writing import write_whole
from ...archives import zipped
from ..downloads.layouts import Owner
from ..downloads.submissions import Submission
from ..marking.results import OUTCOMES, Result, ResultStore, TaskResult, digest
from .class_register import ClassRegister, RowVersion, Student
from .scorecard import points_as_text

LISTED = re.compile(r'<td><a href="feedback/([^"]+)">(.*?)</a>( \(late\))?</td>', re.DOTALL)
HEADINGS = re.compile(r"<h2>([^<]*)<span>(\d+) / (\d+)</span></h2>")


def from_format_1(out: Path, assignment: str, store: ResultStore) -> ClassRegister:
    """Its pages show what was marked, so whatever differs in its marks.csv is a correction."""
    register, summary = ClassRegister(assignment), out / "summary.html"
    pages = [path for path in (summary, *out.glob("feedback/*feedback.html")) if path.exists()]
    files = {str(path.relative_to(out)): path.read_bytes() for path in pages}
    if (out / "marks.csv").exists():
        if not summary.exists():
            raise ValueError(f"{summary} is missing, so your corrections cannot be told apart.")
        write_whole(
            out / "state/format-1.zip",
            zipped(files | {"marks.csv": (out / "marks.csv").read_bytes()}),
        )
        stored = [json.loads(path.read_bytes()) for path in sorted(out.glob("state/*.json"))]
        for link, name, late in LISTED.findall(files["summary.html"].decode()):
            page = f"feedback/{unquote(unescape(link))}"
            html = files.get(page, b"").decode(errors="replace")
            owner = _owner(Path(page).name, unescape(name), bool(late))
            result = _result_on(html, stored)
            student = _student(owner, page, result)
            if html and _is_edited(html, student, result):
                student.edited_page = page
            register.students.append(student)
            store.save(digest(page), result)
    ours = ["summary.html", *(s.old_page for s in register.students if not s.edited_page)]
    register.old_files = {name: digest(files[name]) for name in ours if name in files}
    return register


def _owner(page: str, name: str, late: bool) -> Owner:
    start = page.rpartition("_")[0]
    number = re.match(r"_+(?i:late_)?(\d+)_", page[len(name.rstrip("_")) :])
    if not number or len(start) <= len(name):
        return Owner("plain", name, prefix=name)
    layout = "moodle" if "_assignsubmission_" in page else "canvas"
    return Owner(layout, name, number[1], late, prefix=start)


def _result_on(page: str, stored: list[dict]) -> Result:
    """The stored result that this feedback page shows."""
    shown = [(int(points), int(most)) for _, points, most in HEADINGS.findall(page)]
    text, results = unescape(page), [Result()]
    for each in stored:
        tasks = each.get("tasks", {})
        if page and [task["points"] for task in tasks.values()] == [points for points, _ in shown]:
            tasks = {
                name: TaskResult(**task, out_of=most)
                for (name, task), (_, most) in zip(tasks.items(), shown, strict=True)
            }
            results.append(Result(tasks, each.get("notes", []), each.get("review", [])))

    def likeness(result: Result) -> tuple[int, bool, int]:
        tasks = [task for task in result.tasks.values() if task.status != "blank"]
        words = [*result.notes, *result.review]
        words += [part.strip() for task in tasks for part in (task.message, task.code)]
        absent = sum(part not in text for part in words)
        return len(result.tasks), not absent, sum(len(part) for part in words if part in text)

    return max(results, key=likeness)


def _student(owner: Owner, page: str, result: Result) -> Student:
    total = sum(task.points for task in result.tasks.values()) if result.tasks else None
    row = {name: points_as_text(task.points) for name, task in result.tasks.items()}
    row |= {"student": owner.name, "id": owner.id, "late": "late" if owner.late else ""}
    texts = {"review": " ".join(result.review), "notes": " ".join(result.notes)}
    bases = {name: task.basis for name, task in result.tasks.items()} | texts
    version = RowVersion(row | texts | {"total": points_as_text(total)}, bases)
    return Student(Submission(owner), versions=[version], old_page=page, old_total=total)


def _is_edited(page: str, student: Student, result: Result) -> bool:
    """Whether the page says anything else than version 0.1.0 wrote for this result."""
    most = sum(task.out_of for task in result.tasks.values())
    total = f"{student.old_total} of {most} points" if result.tasks else "not marked yet"
    title = unescape(page.partition("<title>")[2].partition("</title>")[0])
    written = [title, title.removesuffix(f": {student.owner.name}"), student.owner.name, ":", total]
    if result.review:
        written += ["For your lecturer to look at.", *result.review]
    for task, (heading, _, _) in zip(result.tasks.values(), HEADINGS.findall(page), strict=False):
        written += [unescape(heading), f"{task.points} / {task.out_of}"]
        written += [OUTCOMES[task.status], task.message, task.call and f"The call was {task.call}"]
        if task.code and task.status != "blank":
            written += ["Your answer", task.code]
    if result.notes:
        written += ["While your notebook was run", *result.notes]
    shown = unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", "", page))
    return "".join(shown.split()) != "".join("".join(written).split())
