"""Flags that only the lecturer sees, such as shared ids and shared code. None changes a mark."""

from collections.abc import Sequence

from ...assignment import Assignment
from ..records.class_register import BY_HAND
from ..records.scorecard import Scorecard
from .matching import Match
from .similarity import lookalikes

OLDER_EDITION = "The notebook is of an older edition, with the same numbers for everyone."


def flag_class(cards: Sequence[Scorecard], handout: Assignment, match: Match | None) -> None:
    _flag_ids(cards, match)
    starters = {each.name: handout.answer(each) for each in handout.tasks if each.kind == "coding"}
    answers = {
        card: {task: card.program.cells[cell] for task, cell in card.program.answer_cell.items()}
        for card in cards
        if card.program.cells
    }
    for (card, other), tasks in lookalikes(answers, starters).items():
        whose = other.owner.label
        card.flags.append(f"The code is nearly identical to that of {whose}: {', '.join(tasks)}.")
    for card in cards:
        if card.owner.layout in ("plain", BY_HAND):  # who mailed it may be in the download too
            for other in cards:
                if other is not card and other.owner.name.casefold() == card.owner.name.casefold():
                    card.flags.append(f"This may be the same student as {other.owner.label}.")
        for name, task in card.result.tasks.items():
            # A rare bug looks the same as one that was patched for the visible inputs.
            if task.status == "right" and task.hidden_failure:
                card.flags.append(f"{name} keeps its points, but fails on a fresh input.")


def _flag_ids(cards: Sequence[Scorecard], match: Match | None) -> None:
    typed = {card: card.result.student_id for card in cards if card.program.variant}
    own = {card: {card.owner.name.casefold()} for card in cards}
    for card in cards:
        if card.program.cells and card not in typed and any(typed.values()):
            card.flags.append(OLDER_EDITION)
        if card.owner.layout in ("canvas", "blackboard"):  # the others' numbers are nobody's own
            own[card].add(card.owner.id.casefold())
        if match:
            own[card].update(*(person.ids for person in match.people.get(card.owner.key, ())))
    roster = match.book.roster if match else []
    holders = {each: person.label for person in roster for each in person.ids}
    holders |= {each: card.owner.label for card in cards for each in own[card]}
    can_be_checked = sum(typed[card] in own[card] for card in typed) > len(typed) / 2
    for card, text in typed.items():
        if not text:
            card.flags.append("No student id is filled in, so the numbers are not their own.")
            continue
        if others := [
            each.owner.label for each in typed if each is not card and typed[each] == text
        ]:
            some = ", ".join(others[:3]) + (f" and {len(others) - 3} more" if others[3:] else "")
            card.flags.append(f'The id "{text}" is also in the notebook of {some}.')
        if text in holders and text not in own[card]:
            card.flags.append(f'The id "{text}" belongs to {holders[text]}.')
        elif can_be_checked and text not in own[card]:
            card.flags.append(f'The id "{text}" does not seem to be theirs.')
