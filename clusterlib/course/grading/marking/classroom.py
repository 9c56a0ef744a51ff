"""Marks a class on all cores, and keeps each result as soon as it is there."""

from collections.abc import Collection, Mapping
from functools import partial

from tqdm import tqdm

from ...assignment import STUDENT_ID, TYPED_ID
from ...checks.marker import Marker
from ...materials import files_in
from ...workers import in_parallel
from ..downloads.notebooks import CodeCell
from ..sandbox.bubblewrap import LIBRARY, Limits
from .program import Program, repair
from .results import Result, ResultStore, digest
from .student import mark_student


def mark_class(
    programs: Mapping[str, Program],
    downloaded: Collection[str],
    marker: Marker,
    limits: Limits,
    store: ResultStore,
    jobs: int,
) -> dict[str, Result]:
    """Results by student. Of the `downloaded` students, those who met a limit get another go."""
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
        work = partial(mark_student, marker=marker, limits=limits)
        with in_parallel(work, waiting, jobs) as finished:
            try_solutions(marker, limits)  # before any result is kept
            for each, result in tqdm(finished, "Marking", len(waiting), unit="notebook"):
                store.save(each, result)
                results[each] = result
    return {key: results[each] for key, each in digests.items()}


def try_solutions(marker: Marker, limits: Limits) -> None:
    """If the solutions fail here, so would the whole class, through no fault of theirs."""
    code = marker.assignment.code().values()
    cells = [CodeCell(TYPED_ID.sub(f'{STUDENT_ID} = "lecturer"', each)) for each in code]
    result = mark_student(repair(cells, marker.assignment), marker, limits)
    for name, task in result.tasks.items():
        if task.status not in ("right", "written"):
            cause = " ".join([task.hidden_failure or task.message, *result.notes[-1:]])
            raise ValueError(
                f"Nobody was marked, because your own solution to {name} fails: {cause} "
                "If it met a limit, raise --seconds or --megabytes."
            )
