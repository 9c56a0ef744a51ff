"""Flags that only the lecturer sees, such as shared ids and shared code. None changes a mark."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from ...assignment import Assignment
from ..downloads.layouts import Owner
from ..marking.program import Program
from ..marking.results import Result
from ..records.class_register import BY_HAND
from .matching import Match
from .similarity import lookalikes

OLDER_EDITION = "The notebook is of an older edition, with the same numbers for everyone."


def class_flags(
    owners: Sequence[Owner],
    programs: Mapping[str, Program],
    results: Mapping[str, Result],
    handout: Assignment,
    match: Match | None,
) -> dict[str, list[str]]:
    """By the key of each owner."""
    by_key = {owner.key: owner for owner in owners}
    programs = {key: program for key, program in programs.items() if program.cells}
    ids = {key: results[key].student_id if programs[key].variant else None for key in programs}
    flags = defaultdict(list)
    for key, flag in (
        *_id_flags(by_key, ids, match),
        *_code_flags(by_key, programs, handout),
        *_twice_flags(owners),
        *_fresh_flags(results),
    ):
        flags[key].append(flag)
    return flags


def _id_flags(
    owners: Mapping[str, Owner], ids: Mapping[str, str | None], match: Match | None
) -> Iterator[tuple[str, str]]:
    """A notebook that has no place for an id has None."""
    typed = {key: each for key, each in ids.items() if each is not None}
    # Moodle's and Brightspace's numbers are no student's own.
    own = {key: {owner.name.casefold()} for key, owner in owners.items()}
    for key, owner in owners.items():
        if owner.layout in ("canvas", "blackboard"):
            own[key].add(owner.id.casefold())
        if match:
            own[key] |= {each for person in match.people.get(key, ()) for each in person.ids}
    holders = (
        {each: person.label for person in match.roster for each in person.ids} if match else {}
    )
    holders |= {each: owners[key].label for key in owners for each in own[key]}
    can_be_checked = sum(typed[key] in own[key] for key in typed) > len(typed) / 2
    for key in ids:
        if key not in typed:
            if any(typed.values()):
                yield key, OLDER_EDITION
        elif not typed[key]:
            yield key, "No student id is filled in, so the numbers are not their own."
        else:
            if others := [owners[k].label for k in typed if k != key and typed[k] == typed[key]]:
                yield key, f'The id "{typed[key]}" is also in the notebook of {_some(others)}.'
            if typed[key] in holders and typed[key] not in own[key]:
                yield key, f'The id "{typed[key]}" belongs to {holders[typed[key]]}.'
            elif can_be_checked and typed[key] not in own[key]:
                yield key, f'The id "{typed[key]}" does not seem to be theirs.'


def _code_flags(
    owners: Mapping[str, Owner], programs: Mapping[str, Program], handout: Assignment
) -> Iterator[tuple[str, str]]:
    starters = {each.name: handout.answer(each) for each in handout.tasks if each.kind == "coding"}
    answers = {
        key: {task: program.cells[cell] for task, cell in program.answer_cell.items()}
        for key, program in programs.items()
    }
    for (key, other), tasks in lookalikes(answers, starters).items():
        whose = owners[other].label
        yield key, f"The code is nearly identical to that of {whose}: {', '.join(tasks)}."


def _twice_flags(owners: Sequence[Owner]) -> Iterator[tuple[str, str]]:
    """A notebook that came by mail may be of someone who is in the download too."""
    for owner in owners:
        if owner.layout in ("plain", BY_HAND):
            for other in owners:
                if other.key != owner.key and other.name.casefold() == owner.name.casefold():
                    yield owner.key, f"This may be the same student as {other.label}."


def _fresh_flags(results: Mapping[str, Result]) -> Iterator[tuple[str, str]]:
    """A rare bug looks the same as one that was patched for the visible inputs."""
    for key, result in results.items():
        for name, task in result.tasks.items():
            if task.status == "right" and task.hidden_failure:
                yield key, f"{name} keeps its points, but fails on a fresh input."


def _some(names: Collection[str]) -> str:
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return ", ".join(list(names)[:3]) + more
