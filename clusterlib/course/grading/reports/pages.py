"""Writes the pages: each student's feedback, the class summary and the marking of written work."""

from collections import Counter
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import mistune
from jinja2 import Environment, PackageLoader

from ....files.writing import made_in, write_into
from ...assignment import Assignment, Task
from ...checks.marker import Marker
from ..marking.results import OUTCOMES, digest
from ..records.class_register import BY_HAND, ClassRegister
from ..records.scorecard import Scorecard, points_as_text
from .feedback_zip import feedback_zip, page_names
from .gradebook_csv import fill
from .matching import Match

NOT_IN_ZIP = "Not in feedback.zip, since the platform would not find them"
KEPT = "Kept as you edited them, so not up to date (delete one to have it made anew)"
TEMPLATES = Environment(loader=PackageLoader(str(__package__)), autoescape=True)
TEMPLATES.filters["points"], TEMPLATES.globals["outcomes"] = points_as_text, OUTCOMES


def write_reports(
    out: Path, marker: Marker, register: ClassRegister, cards: list[Scorecard], match: Match | None
) -> dict[str, list[str]]:
    """All but the files that the lecturer made or edited. Returns what they should know."""

    def is_from_format_1(path: Path) -> bool:
        return register.old_files.get(str(path.relative_to(out))) == digest(path.read_bytes())

    write = partial(write_into, out, is_ours=is_from_format_1, partly=True)
    remarks = fill(match, cards) if match else {}
    cards = [card for card in cards if card.owner.layout != BY_HAND]
    pages = {card: f"feedback/{name}" for card, name in page_names(cards).items()}
    for card in cards:
        if card.student.edited_page and (out / card.student.edited_page).exists():
            pages[card] = card.student.edited_page
    render = partial(_render, assignment=marker.assignment, pages=pages)
    files = {pages[card]: render("feedback.html", card=card) for card in cards}
    if questions := _written_questions(marker, cards):
        files["marking.html"] = render("marking.html", questions=questions)
    if match:
        files["gradebook.csv"] = bytes(match.book.file)
    kept = write(files, [name for name in (*made_in(out), *register.old_files) if "/" in name])
    # Read back, because the lecturer's version of a page is the one to hand out.
    texts = {card: (out / pages[card]).read_text("utf-8", "replace") for card in cards}
    archive, remarks[NOT_IN_ZIP] = feedback_zip(texts, match)
    remarks[KEPT] = kept + write({"feedback.zip": archive})
    summary = render("summary.html", remarks=remarks, **_summary(marker.assignment, cards))
    remarks[KEPT] += write({"summary.html": summary})
    return remarks


def _render(template: str, assignment: Assignment, **values: Any) -> bytes:
    titles = {task.name: task.title for task in assignment.tasks}
    page = TEMPLATES.get_template(template).render(values, assignment=assignment, titles=titles)
    return page.encode(errors="replace")  # a message can hold half a character


def _written_questions(marker: Marker, cards: list[Scorecard]) -> list[dict[str, Any]]:
    return [
        {
            "task": task,
            "text": mistune.html(marker.assignment.question(task).partition("\n")[2]),
            "model": marker.worked(task.name, None),
            "cards": answered,
        }
        for task in marker.assignment.tasks
        if (answered := [card for card in cards if task.name in card.written])
    ]


def _summary(assignment: Assignment, cards: list[Scorecard]) -> dict[str, Any]:
    def facts(task: Task) -> dict[str, Any]:
        marked = [card.result.tasks[task.name] for card in cards if task.name in card.result.tasks]
        counts = Counter(each.status.replace("unclear", "wrong") for each in marked)
        mistakes = Counter(each.message for each in marked if each.status in ("wrong", "partly"))
        return {"title": task.title, "counts": counts, "mistakes": mistakes.most_common(2)}

    totals = [card.total for card in cards if card.total is not None]
    return {
        "cards": cards,
        "marked": sum(bool(card.result.tasks) for card in cards),
        "waiting": sum(len(card.waiting) for card in cards),
        "median": median(totals) if totals else None,
        "tasks": [facts(task) for task in assignment.tasks if task.kind != "written"],
    }
