"""Tries a student's function on a task's inputs, and finds the simplest on which it fails.

Neither the solution nor a known mistake is here: a Record holds only what they returned.
"""

import json
import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from .expect import expect_same
from .inputs import Arguments, cases, length, shortest_first, shown
from .kinds import Coding
from .plain import decode
from .verdict import Blank, Verdict, Wrong, drawn, right
from .workspace import Answers, Reply

SPARE_SEED, SPARE_SIZE = 1, 0.3  # of the further small cases among which a failure is shrunk


class Record(NamedTuple):
    seed: int
    n_cases: int
    results: Sequence[Any] = ()  # the solution's, unless the task has a judge
    mistakes: Sequence[tuple[str, list[float | str]]] = ()  # a hint, and each case's signature
    order: Sequence[int] = ()  # of the cases, whose lengths may differ on another processor


@dataclass
class Trial:
    name: str
    check: Coding
    answers: Answers
    record: Record
    _replies: list[Reply] = field(default_factory=list)

    def verdict(self) -> Verdict:
        arguments, fault = next(self.failures(), ((), None))
        if fault is None:
            return right(self.check.remark)
        if isinstance(fault, Blank) and len(self._replies) == 1:
            return Verdict("blank")
        if self.check.judge and "value" in self._replies[-1]:
            arguments, fault = next(self._simpler(arguments), (arguments, fault))
        message = f"{str(fault) or 'Your function is not finished.'} {self._hint()}".strip()
        call = f"{self.name}({', '.join(map(shown, arguments))})"
        return Verdict("wrong", message, call, drawn(fault.picture))

    def failures(self) -> Iterator[tuple[Arguments, Wrong]]:
        for i, reply in enumerate(self.replies()):
            outcome = hash((self.record.seed, self.record.n_cases, i, json.dumps(reply)))
            if outcome not in self.check.passed:
                expected = None if self.check.judge else decode(self.record.results[i])
                if fault := self._fault(reply, self._cases[i], expected):
                    yield self._cases[i], fault
                else:
                    self.check.passed.add(outcome)

    def replies(self) -> Iterator[Reply]:
        for i, arguments in enumerate(self._cases):
            if i == len(self._replies):
                self._replies.append(self._call(arguments))
            yield self._replies[i]

    @cached_property
    def _cases(self) -> list[Arguments]:
        found = cases(self.check.inputs, self.record.seed, self.record.n_cases)
        return [found[i] for i in self.record.order or shortest_first(found)]

    def _call(self, arguments: Arguments) -> Reply:
        return self.answers.call(self.name, arguments, self.check.ban, self.check.allow)

    def _fault(self, reply: Reply, arguments: Arguments, expected: Any = None) -> Wrong | None:
        try:
            result, tolerance = value_of(reply), self.check.tolerance
            if self.check.judge:
                self.check.judge(result, *arguments)
            else:
                slack = tolerance(*arguments) if callable(tolerance) else tolerance
                expect_same(result, expected, "your result", slack)
        except Wrong as fault:
            return fault
        return None

    def _simpler(self, failing: Arguments) -> Iterator[tuple[Arguments, Wrong]]:
        longest = length(failing)
        spare = cases(self.check.inputs, SPARE_SEED, largest=SPARE_SIZE)
        for arguments in sorted(spare, key=length):
            if length(arguments) >= longest or "value" not in (reply := self._call(arguments)):
                return
            if fault := self._fault(reply, arguments):
                yield arguments, fault

    def _hint(self) -> str:
        """That of a known mistake with the same result in every case, not just the one shown."""
        suspects = self.record.mistakes
        for i, reply in enumerate(self.replies() if suspects else ()):
            own = signature(reply)
            suspects = [(hint, known) for hint, known in suspects if _alike(own, known[i])]
            if not suspects:
                break
        return suspects[0][0] if suspects else ""


def value_of(reply: Reply) -> Any:
    if "blank" in reply:
        raise Blank(str(reply["blank"]))
    if "problem" in reply:
        raise Wrong(str(reply["problem"]))
    if "function" in reply:
        raise Wrong("This task asks for a value, not a function.")
    return decode(reply["value"])


def signature(reply: Reply) -> float | str:
    """One number that stands for a result, whatever holds it; or else how the call ended."""
    if "value" not in reply:
        return str(reply.get("problem")).partition(":")[0]
    numbers = _numbers_in(decode(reply["value"]))
    total = sum(math.sqrt(place) * float(number) for place, number in enumerate(numbers, 2))
    return total if math.isfinite(total) else "not finite"


def _numbers_in(value: Any) -> Iterator[float]:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, int | float):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _numbers_in(item)
    else:
        yield zlib.crc32(
            repr(sorted(map(repr, value)) if isinstance(value, frozenset) else value).encode()
        )


def _alike(own: float | str, known: float | str) -> bool:
    if isinstance(own, str) or isinstance(known, str):
        return own == known
    return math.isclose(own, known, rel_tol=1e-5, abs_tol=1e-6)  # a root of rounding is 1e-8
