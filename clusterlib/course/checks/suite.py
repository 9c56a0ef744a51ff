"""All the checks of one assignment. The notebook and the grader both judge through this."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ..assignment import CHECKS, STUDENT_ID, Variant
from .kinds import Check, Coding, OwnNumbers, defined_in
from .plain import is_blank, unpacked
from .questions import Question
from .sealed import Sealed, try_key
from .trial import Record, Trial, value_of
from .verdict import Blank, Verdict, Wrong
from .workspace import Answers

Key: TypeAlias = dict[str, Any]  # "kind" and "points"; then "sealed", or "starter" and "record"

NO_ID = f"Type your id after {STUDENT_ID} = at the top and run that cell, to get your own numbers."


def read_checks(folder: Path) -> dict[str, Check]:
    defined = defined_in(folder / CHECKS)
    return {name: check for name, check in defined.items() if isinstance(check, Check)}


@dataclass(frozen=True)
class Suite:
    checks: dict[str, Check]
    keys: dict[str, Key]
    seal: Callable[[str, int], Sealed] | None = None  # the lecturer solves a draw when it comes up

    def verdict(self, name: str, answers: Answers, variant: Variant | None) -> Verdict:
        if name not in self.keys:
            raise ValueError(f"There is no task {name!r}. The tasks are {', '.join(self.keys)}.")
        try:
            with np.errstate(all="ignore"):
                check = self.checks.get(name)
                if isinstance(check, Coding):
                    return self._of_function(name, check, answers)
                return self._of_value(name, value_of(answers.look(name)), variant)
        except Blank as blank:
            return Verdict("blank", str(blank))
        except Wrong as wrong:
            return Verdict("wrong", str(wrong))
        except Exception as error:  # an answer of a shape that the check did not foresee
            return Verdict("unclear", f"Checking it led to {type(error).__name__}: {error}")

    def _of_function(self, name: str, check: Coding, answers: Answers) -> Verdict:
        reply, key = answers.look(name), self.keys[name]
        if "function" not in reply:
            value_of(reply)
            raise Wrong(f"{name} should be a function. Is the name used for something else too?")
        if reply["function"] == key["starter"]:
            raise Blank("The function is still as it was handed out.")
        return Trial(name, check, answers, Record(*unpacked(key["record"]))).verdict()

    def _of_value(self, name: str, answer: Any, variant: Variant | None) -> Verdict:
        check, key = self.checks.get(name), self.keys[name]
        if key["kind"] == "written":
            if not (text := written_text(answer)):
                raise Blank("Write your answer between the triple quotes.")
            return Verdict("written", f"Words so far: {len(text.split())}.", text=text)
        if is_blank(answer):
            raise Blank("Replace each ... with your answer.")
        if isinstance(check, OwnNumbers) and variant and not variant.student:
            raise Wrong(NO_ID)
        if isinstance(check, OwnNumbers) and not check.stock:
            return check.asked(name, variant).verdict(answer)
        if isinstance(check, Question):
            return check.verdict(answer)
        draw = check.number(name, variant) if isinstance(check, OwnNumbers) else 0
        sealed = self.seal(name, draw) if self.seal else Sealed(*unpacked(key["sealed"])[draw])
        return try_key(f"{name} {draw}", sealed, answer)


def written_text(answer: Any) -> str:
    text = "" if answer is ... else str(answer).strip()
    return text if text.strip(".…") else ""
