"""`clusterlib grade SUBMISSIONS --out DIR`"""

import os
from argparse import Namespace
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...core.parameters import check_positive
from ...files.writing import write_whole
from ..assignment import Assignment, find_assignment
from ..checks.marker import Marker
from ..plan import read_plan
from .downloads.submissions import Submission, read_submissions
from .marking.classroom import mark_class
from .marking.program import Program, prepare
from .marking.results import Result, ResultStore, digest
from .records.class_register import ClassRegister
from .records.marks_csv import take_corrections, write_marks
from .records.out_folder import locked, open_register
from .records.scorecard import Scorecard
from .records.written_marks import take_written_marks
from .reports.flags import flag_class
from .reports.gradebook import Gradebook, read_gradebook
from .reports.matching import match_students
from .reports.pages import write_reports
from .sandbox.bubblewrap import Limits, check_sandbox

GRADEBOOK = "state/gradebook.csv"  # as it was downloaded; every later run fills it in anew
# Once given, these hold for the folder, so that a run without them changes no mark or page.
LASTING = {
    "seconds": Limits.seconds,
    "megabytes": Limits.megabytes,
    "column": "",
    "solutions": False,
}


def run(**options: Any) -> None:
    out, download = options["out"], options["submissions"]
    if os.name != "posix":
        raise ValueError("Grading needs Linux or macOS. On Windows, run it in WSL.")
    if download and out.resolve().is_relative_to(download.resolve()):
        raise ValueError("--out must lie outside the submissions, which are never changed.")
    with locked(out):
        register = open_register(out)
        given = {name: options[name] for name in LASTING if options[name] is not None}
        register.options = LASTING | register.options | given
        _grade(Namespace(**options | register.options), register)


def _grade(arguments: Namespace, register: ClassRegister) -> None:
    for option in ("seconds", "megabytes", "jobs"):
        check_positive(f"--{option}", getattr(arguments, option))
    course, out = arguments.course, arguments.out
    limits = Limits(arguments.seconds, arguments.megabytes, not arguments.no_sandbox)
    submissions = _read_download(arguments, register)
    register.assignment = _assignment_name(arguments, register, submissions)
    solutions = read_plan(course).assignment(register.assignment)
    handout, tasks = solutions.for_students(), [each.name for each in solutions.tasks]
    if limits.sandbox:
        check_sandbox([course, out, *filter(None, [arguments.submissions, arguments.gradebook])])
    take_corrections(out, register, tasks)
    take_written_marks(out, register)
    for submission in submissions:
        register.add(submission)
    book = _open_gradebook(arguments, register, solutions)
    register.save(out)

    students = [each for each in register.students if each.submission.saved]
    print(f"Students in {solutions.name}: {len(register.students)}.", flush=True)
    programs = {each.owner.key: prepare(each.submission, handout) for each in students}
    _check_changes(programs.values(), register, arguments.changed)
    downloaded = {submission.owner.key for submission in submissions}
    marker, store = Marker(solutions), ResultStore(out)
    try:
        results = mark_class(programs, downloaded, marker, limits, store, arguments.jobs)
    except KeyboardInterrupt:
        print("\nInterrupted. The same command goes on from here.")
        raise

    take_corrections(out, register, tasks)  # also those that were typed in the meantime
    match = match_students(book, register.students) if book else None
    cards = []
    for student in register.students:
        program = programs.get(student.owner.key) or Program()
        result = results.get(student.owner.key) or store.load(digest(student.old_page)) or Result()
        cards.append(card := Scorecard(student, program, result, solutions))
        card.flags += [c for c in program.changes if c not in register.accepted_changes]
        if arguments.solutions and program.cells:
            variant = program.variant and program.variant._replace(student=result.student_id)
            missed = [name for name, task in result.tasks.items() if task.status != "right"]
            card.worked = {name: marker.worked(name, variant) for name in missed}
    flag_class(cards, handout, match)
    write_marks(out, register, cards, tasks, arguments.decimal)
    _tell(out, cards, write_reports(out, marker, register, cards, match))


def _read_download(arguments: Namespace, register: ClassRegister) -> list[Submission]:
    if arguments.submissions is None:
        if not register.students:
            raise ValueError(f"{arguments.out} holds no marks yet. Name the download to grade.")
        return []
    known = {student.owner.name for student in register.students}
    submissions = read_submissions(arguments.submissions, arguments.layout, known)
    if not submissions:
        raise ValueError(f"{arguments.submissions} holds no submissions.")
    return submissions


def _assignment_name(
    arguments: Namespace, register: ClassRegister, download: list[Submission]
) -> str:
    votes: Counter[str] = Counter()
    for submission in download:
        votes.update({notebook.assignment for notebook in submission.notebooks} - {""})
    leaders = [name for name, count in votes.items() if count == max(votes.values())]
    if register.assignment and (not leaders or register.assignment in leaders):
        leaders = [register.assignment]
    if len(leaders) != 1 and not arguments.assignment:
        raise ValueError("It is not clear which assignment this is. Add, say, --assignment 01.")
    name = find_assignment(arguments.course / "solutions", arguments.assignment or leaders[0])
    if register.assignment not in ("", name):
        raise ValueError(
            f"{arguments.out} holds marks for {register.assignment}, not for {name}. "
            f"Choose another folder for --out, or add --assignment {register.assignment}."
        )
    return name


def _open_gradebook(
    arguments: Namespace, register: ClassRegister, solutions: Assignment
) -> Gradebook | None:
    kept = arguments.out / GRADEBOOK
    if not arguments.gradebook and not kept.exists():
        return None
    content = (arguments.gradebook or kept).read_bytes()
    book = read_gradebook(content, solutions, arguments.column)
    match_students(book, register.students)  # refuses another platform's before any marking
    write_whole(kept, content, parents=True)
    return book


def _check_changes(programs: Collection[Program], register: ClassRegister, is_meant: bool) -> None:
    """A task that was cut, added or reweighted after the handout would change everyone's mark."""
    counts = Counter(change for program in programs for change in program.changes)
    half = sum(program.variant is not None for program in programs) / 2
    new = [c for c, count in counts.items() if count > half and c not in register.accepted_changes]
    if new and not is_meant:
        raise ValueError(
            f"The course differs from what most students were given. {' '.join(new)} "
            "Put course.toml back as it was, or add --changed to mark by it as it is."
        )
    register.accepted_changes += new


def _tell(out: Path, cards: Sequence[Scorecard], remarks: Mapping[str, list[str]]) -> None:
    lines = [f"Review {s.owner.label}: {' '.join(s.review)}" for s in cards if s.review]
    for heading, items in remarks.items():
        if items:
            lines += [f"{heading}:", *(f"  {item}" for item in items)]
    if waiting := sum(len(card.waiting) for card in cards):
        lines.append(f"Written answers to mark in {out / 'marking.html'}: {waiting}.")
    lines.append(f"Wrote {out / 'marks.csv'}. Start with {out / 'summary.html'}.")
    for line in lines:
        print("".join(letter if letter.isprintable() else "?" for letter in line))
