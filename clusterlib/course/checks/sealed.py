"""Answer keys that can be tried but not read: they hold only the fingerprints of answers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from hashlib import sha256
from numbers import Real
from typing import Any, NamedTuple

from .expect import ADVICE
from .questions import WHOLE, Question, split
from .verdict import Verdict, Wrong


class Sealed(NamedTuple):
    parts: list[str]
    rights: list[str]
    hints: dict[str, str]  # by the fingerprint of a wrong value
    advice: dict[str, str]  # by part, for all other wrong values
    why: str


def seal_key(
    salt: str, rights: Sequence[Any], why: str, hints: Iterable[tuple[Any, str]]
) -> Sealed:
    """Each right answer is a value, or a dict of parts. A hint comes after what triggers it."""
    parts = list(rights[0]) if isinstance(rights[0], dict) else [WHOLE]
    advice: dict[str, str] = {}
    by_value = defaultdict(set)
    for trigger, hint in hints:
        if trigger is ...:
            advice = dict.fromkeys(parts, hint) | advice
        elif parts != [WHOLE] and not isinstance(trigger, tuple):
            advice[trigger] = hint
        else:
            part, value = (WHOLE, trigger) if parts == [WHOLE] else trigger
            for mark in _fingerprints(salt, part, [value]):
                by_value[mark].add(hint)
    marks = {
        mark
        for answer in rights
        for part, value in zip(parts, split(answer, parts), strict=True)
        for mark in _fingerprints(salt, part, [value])
    }
    # A value that two mistakes lead to does not show which of them was made.
    telling = {mark: min(texts) for mark, texts in sorted(by_value.items()) if len(texts) == 1}
    return Sealed(parts, sorted(marks), telling, advice, why)


def try_key(salt: str, key: Sealed, answer: Any) -> Verdict:
    def judge(part: str, value: Any) -> None:
        marks = _fingerprints(salt, part, [value, *_as_sets(value)])
        if marks.isdisjoint(key.rights):
            hints = (key.hints[mark] for mark in sorted(marks) if mark in key.hints)
            raise Wrong(next(hints, key.advice.get(part, ADVICE)))

    return Question("", {part: partial(judge, part) for part in key.parts}, key.why).verdict(answer)


def fingerprint(text: str) -> str:
    return sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:10]


def _fingerprints(salt: str, part: str, values: list[Any]) -> set[str]:
    """A number such as 0.125 may be rounded either way."""
    spellings = {_spelling(value, nudge) for value in values for nudge in (-1e-9, 1e-9)}
    return {fingerprint(f"{salt} {part}={spelling}") for spelling in spellings}


def _as_sets(value: Any) -> list[set[str]]:
    """For a key in which order is free. Text stands for its letters."""
    if isinstance(value, str):
        return [set(filter(str.isalpha, value))]
    return [{_spelling(item, 0) for item in value}] if isinstance(value, Iterable) else []


def _spelling(value: Any, nudge: float) -> str:
    """One text for all ways to write an answer."""
    if hasattr(value, "iloc"):
        value = value.to_numpy()
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Real) or re.fullmatch(r"\s*-?\d+(\.\d*)?\s*", str(value)):
        return f"{round(float(value) + nudge, 2) + 0.0:.2f}"
    if isinstance(value, set | frozenset):
        return f"{{{','.join(sorted(_spelling(item, nudge) for item in value))}}}"
    if isinstance(value, list | tuple) and len(value) == 1:
        return _spelling(value[0], nudge)
    if isinstance(value, list | tuple):
        return f"[{','.join(_spelling(item, nudge) for item in value)}]"
    return str(value).casefold()
