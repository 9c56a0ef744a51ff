"""Writes the pages: each student's feedback, the class summary and the marking of written work."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import mistune
from jinja2 import Environment, PackageLoader

from ....files.writing import made_in, write_into
from ...assignment import Assignment, Task
from ..marking.results import OUTCOMES, digest
from ..records.class_register import BY_HAND, ClassRegister
from ..records.scorecard import Scorecard, points_as_text
from .feedback_zip import feedback_zip, page_names
from .matching import Match


class Reports:
    def __init__(
        self, out: Path, assignment: Assignment, register: ClassRegister, cards: Sequence[Scorecard]
    ) -> None:
        self.out, self.assignment, self.register = out, assignment, register
        self.cards = [each for each in cards if each.student.owner.layout != BY_HAND]
        self.owners = [card.student.owner for card in self.cards]
        self.pages = {key: f"feedback/{name}" for key, name in page_names(self.owners).items()}
        for student in register.students:
            if student.edited_page and (out / student.edited_page).exists():
                self.pages[student.owner.key] = student.edited_page
        self.kept: list[str] = []  # files that the lecturer made or edited
        self.templates = Environment(loader=PackageLoader(str(__package__)), autoescape=True)
        self.templates.filters["points"] = points_as_text
        self.templates.globals |= {
            "assignment": assignment,
            "titles": {task.name: task.title for task in assignment.tasks},
            "outcomes": OUTCOMES,
            "pages": self.pages,
        }

    def write_feedback(self, match: Match | None) -> list[str]:
        """Returns the students who are not in the zip."""
        files = {
            self.pages[each.student.owner.key]: self._render("feedback.html", card=each)
            for each in self.cards
        }
        earlier = [name for name in (*made_in(self.out), *self.register.old_files) if "/" in name]
        self.write(files, outdated=[name for name in earlier if name not in files])
        # Read back, because the lecturer's version of a page is the one to hand out.
        texts = {
            key: (self.out / name).read_text("utf-8", "replace") for key, name in self.pages.items()
        }
        handed_in = {
            each.student.owner.key: next(iter(each.student.submission.saved), ".ipynb")
            for each in self.cards
        }
        archive, left_out = feedback_zip(self.owners, texts, handed_in, match)
        self.write({"feedback.zip": archive})
        return left_out

    def write_marking(self, model_answer: Callable[[str], str]) -> None:
        questions = [
            {
                "task": task,
                "text": mistune.html(self.assignment.question(task).partition("\n")[2]),
                "model": model_answer(task.name),
                "cards": answered,
            }
            for task in self.assignment.tasks
            if (answered := self._with_status(task, "written"))
        ]
        if questions:
            self.write({"marking.html": self._render("marking.html", questions=questions)})

    def write_summary(self, remarks: Mapping[str, list[str]]) -> None:
        totals = [each.total for each in self.cards if each.total is not None]
        page = self._render(
            "summary.html",
            cards=self.cards,
            marked=sum(bool(each.result.tasks) for each in self.cards),
            waiting=sum(len(each.waiting) for each in self.cards),
            median=median(totals) if totals else None,
            tasks=[self._facts(e) for e in self.assignment.tasks if e.kind != "written"],
            remarks=remarks,
        )
        self.write({"summary.html": page})

    def write(self, files: Mapping[str, bytes | str], outdated: Sequence[str] = ()) -> None:
        """Writes all but the files that the lecturer made or edited."""
        try:
            write_into(self.out, files, outdated, self._is_from_format_1)
        except FileExistsError:
            if len(files) == 1:
                self.kept += files
            else:
                for name, content in files.items():
                    self.write({name: content})
            self.write({}, outdated)

    def _is_from_format_1(self, path: Path) -> bool:
        return self.register.old_files.get(str(path.relative_to(self.out))) == digest(
            path.read_bytes()
        )

    def _render(self, template: str, **values: Any) -> str:
        page = self.templates.get_template(template).render(**values)
        return page.encode(errors="replace").decode()  # a message can hold half a character

    def _with_status(self, task: Task, *statuses: str) -> list[Scorecard]:
        return [
            card
            for card in self.cards
            if (marked := card.result.tasks.get(task.name)) and marked.status in statuses
        ]

    def _facts(self, task: Task) -> dict[str, Any]:
        marked = [each.result.tasks[task.name] for each in self._with_status(task, *OUTCOMES)]
        counts = Counter(each.status.replace("unclear", "wrong") for each in marked)
        mistakes = Counter(each.message for each in marked if each.status in ("wrong", "partly"))
        return {"title": task.title, "counts": counts, "mistakes": mistakes.most_common(2)}
