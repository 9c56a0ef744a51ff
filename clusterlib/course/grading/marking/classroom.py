"""Marks a class on all cores, and keeps each result as soon as it is there."""

from collections.abc import Collection, Mapping
from functools import cache, partial
from pathlib import Path

from tqdm import tqdm

from ...assignment import STUDENT_ID, TYPED_ID, Assignment
from ...checks.marker import Marker
from ...materials import files_in
from ...plan import read_plan
from ...sections import source
from ...workers import in_parallel
from ..downloads.notebooks import CodeCell
from ..sandbox.bubblewrap import LIBRARY, Limits
from .program import Program, repair
from .results import Result, ResultStore, digest
from .student import mark_student


def mark_class(
    programs: Mapping[str, Program],
    downloaded: Collection[str],
    course: Path,
    name: str,
    limits: Limits,
    store: ResultStore,
    jobs: int,
) -> dict[str, Result]:
    """Results by student. Of the `downloaded` students, those who met a limit get another go."""
    marker_for.cache_clear()
    marker = marker_for(course, name)
    library = [path.read_bytes() for path in sorted(LIBRARY.rglob("*.py"))]
    setting = digest(marker.assignment.cells, files_in(marker.assignment.folder), limits, library)
    digests = {key: digest(setting, program) for key, program in programs.items()}
    results = {each: result for each in digests.values() if (result := store.load(each))}
    waiting = {
        each: programs[key]
        for key, each in digests.items()
        if each not in results or (results[each].met_limit and key in downloaded)
    }
    if done := sum(each not in waiting for each in digests.values()):
        print(f"Marked in an earlier run: {done}.")
    if waiting:
        marker.verify()
        work = partial(_mark, course=course, name=name, limits=limits)
        with in_parallel(work, waiting, jobs) as finished:
            try_solutions(marker, limits)  # before any result is kept
            for each, result in tqdm(finished, "Marking", len(waiting), unit="notebook"):
                store.save(each, result)
                results[each] = result
    return {key: results[each] for key, each in digests.items()}


def try_solutions(marker: Marker, limits: Limits) -> None:
    """If the solutions fail here, so would the whole class, through no fault of theirs."""
    result = mark_student(_as_program(marker.assignment), marker, limits)
    for name, task in result.tasks.items():
        if task.status not in ("right", "written"):
            cause = " ".join([task.hidden_failure or task.message, *result.notes[-1:]])
            raise ValueError(
                f"Nobody was marked, because your own solution to {name} fails: {cause} "
                "If it met a limit, raise --seconds or --megabytes."
            )


@cache
def marker_for(course: Path, name: str) -> Marker:
    """A Marker cannot be pickled, so a worker that did not inherit this one makes its own."""
    return Marker(read_plan(course).assignment(name))


def _as_program(solutions: Assignment) -> Program:
    cells = [CodeCell(source(cell)) for cell in solutions.cells if cell["cell_type"] == "code"]
    cells = [CodeCell(TYPED_ID.sub(f'{STUDENT_ID} = "lecturer"', cell.code)) for cell in cells]
    return repair(cells, solutions)


def _mark(program: Program, course: Path, name: str, limits: Limits) -> Result:
    return mark_student(program, marker_for(course, name), limits)
