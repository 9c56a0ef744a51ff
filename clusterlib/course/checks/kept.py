"""Kept answers. They never reach a student, but the hints that go with them do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

T = TypeVar("T")
Hints: TypeAlias = Mapping[Any, str] | Callable[[Any], Mapping[Any, str]]  # of the right answer
Slips: TypeAlias = Callable[..., Mapping[str, Mapping[str, Any]]]  # part, then hint, then value


class KeptAnswer(NamedTuple):
    kind: Literal["right", "wrong", "mistake"]
    task: str
    feedback: str
    answer: Any


@dataclass
class Kept:
    """`right`, `wrong` and `mistake` serve as decorators, or are called with the answer."""

    answers: list[KeptAnswer] = field(default_factory=list)
    explanations: dict[str, tuple[str, Hints]] = field(default_factory=dict)
    known_slips: dict[str, Slips] = field(default_factory=dict)

    def right(self, task: str) -> Callable[[T], T]:
        """An answer that must pass. A sealed key accepts it beside the solution's."""
        return self._keep("right", task, "")

    def wrong(self, task: str, words: str = "") -> Callable[[T], T]:
        """An answer that must fail, with these words in its feedback."""
        return self._keep("wrong", task, words)

    def mistake(self, task: str, hint: str) -> Callable[[T], T]:
        """A wrong function. One that gives the same results on every input gets this hint."""
        return self._keep("mistake", task, hint)

    def explain(self, task: str, why: str = "", hints: Hints | None = None) -> None:
        """For a sealed key. A hint is for a value, a part, (part, value) or ... for all else."""
        self.explanations[task] = why, hints or {}

    def slips(self, task: str) -> Callable[[Slips], None]:
        """Marks a function from a student's numbers to {part: {hint: the value that gets it}}."""
        return partial(self.known_slips.__setitem__, task)

    def explanation(self, task: str, answer: Any, numbers: tuple) -> tuple[str, list[tuple]]:
        """Why the answer is right; and each hint, after what triggers it."""
        why, hints = self.explanations.get(task, ("", {}))
        found = list((hints(answer) if callable(hints) else hints).items())
        if task in self.known_slips:
            for part, slips in self.known_slips[task](*numbers).items():
                found += [((part, value), hint) for hint, value in slips.items()]
        return why, found

    def of(self, task: str, kind: str) -> list[KeptAnswer]:
        return [each for each in self.answers if (each.task, each.kind) == (task, kind)]

    def _keep(self, kind: Any, task: str, feedback: str) -> Callable[[T], T]:
        def keep(answer: T) -> T:
            self.answers.append(KeptAnswer(kind, task, feedback, answer))
            return answer

        return keep
