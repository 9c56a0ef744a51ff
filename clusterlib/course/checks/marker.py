"""The lecturer's side of the checks: makes the keys from the solutions, and marks with them."""

import ast
import json
from dataclasses import replace
from functools import cache, cached_property
from textwrap import dedent
from typing import cast

import numpy as np

from ..assignment import CHECKS, KEPT, KEYS, SOLUTION, Assignment, Task, Variant, without_solutions
from .inputs import CASES, cases, shortest_first, shown
from .kept import Kept
from .kinds import Coding, OwnNumbers, defined_in, seed_from
from .plain import is_blank, packed
from .sealed import Sealed, fingerprint, seal_key
from .solutions import Solutions, inside
from .suite import Key, Suite, read_checks, written_text
from .trial import Record, Trial, signature
from .verdict import Verdict
from .workspace import Answers, Reply, Workspace

FRESH_FAILURE = "It passes the check in the notebook, but not on further inputs of the same kind."
# A function fitted to the visible inputs fails most others. One that was honestly told "Right"
# can have only a rare bug, and keeps its points.
FRESH_CASES, MOST_FORGIVEN = 24, 6


class Marker:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.tasks = {task.name: task for task in assignment.tasks}
        with inside(assignment.folder):
            self.checks = read_checks(assignment.folder)
            self.kept: Kept = defined_in(assignment.folder / KEPT).get("kept", Kept())
        self.solutions = Solutions(assignment, self.checks)
        self._sealed, self._record = cache(self._seal), cache(self._solve)

    def __reduce__(self) -> tuple:
        """The checks cannot be pickled, so a worker that did not inherit them reads them anew."""
        return Marker, (self.assignment,)

    @cached_property
    def visible(self) -> Suite:
        """The checks that students have."""
        keys = {name: self._key(each) for name, each in self.tasks.items()}
        return Suite(self.checks, keys, self._sealed)

    def files(self, with_every_draw: bool = False) -> dict[str, bytes]:
        """What stands beside a notebook. Only a student needs the answers to every draw."""
        keys = dict(self.visible.keys)
        for name, check in self.checks.items():
            if with_every_draw and name in keys and isinstance(check, OwnNumbers) and check.stock:
                sealed = [self._sealed(name, draw) for draw in range(check.stock + 1)]
                keys[name] = keys[name] | {"sealed": packed(sealed)}
        text = json.dumps({"assignment": self.assignment.name, "tasks": keys}, indent=1)
        return self.assignment.data_files() | {KEYS: f"{text}\n".encode()}

    def verify(self) -> None:
        """Raises unless each solution passes its own check, also with a student's numbers."""
        for name, task in self.tasks.items():
            answers: dict[Variant | None, dict] = {None: self.solutions.variables[name]}
            if isinstance(check := self.checks.get(name), OwnNumbers):
                for variant in (Variant(student, "0") for student in "abc"):
                    check.asked(name, variant)  # its statement must not fail either
                    answer, _ = self.solutions.with_numbers(task, check.numbers(name, variant))
                    answers[variant] = {name: answer}
            for case, variables in answers.items():
                verdict = self.mark(task, Workspace(variables), case)
                if task.kind != "written" and verdict.status != "right":
                    raise self._refusal(f"your own solution to {name} fails: {verdict!r}")

    def worked(self, name: str, variant: Variant | None) -> str:
        """The solution for this student's numbers, as plain text."""
        task, check = self.tasks[name], self.checks.get(name)
        if task.kind == "written":
            return written_text(self.solutions.variables[name][name])
        regions = SOLUTION.findall(self.assignment.answer(task))
        code = "\n".join(dedent(region).strip() for _, region in regions)
        if not isinstance(check, OwnNumbers):
            return code
        answer, printed = self.solutions.with_numbers(task, check.numbers(name, variant))
        parts = answer.items() if isinstance(answer, dict) else [(name, answer)]
        lines = [f"{part}: {shown(_rounded(value))}" for part, value in parts]
        return "\n".join([printed or code, "", *lines])

    def mark(self, task: Task, answers: Answers, variant: Variant | None) -> Verdict:
        verdict = self.visible.verdict(task.name, answers, variant)
        if verdict.status == "right" and task.kind == "coding":
            # Only the solution's text gives this seed away.
            trial = self.trial(task.name, answers, seed_from(self.assignment.answer(task)))
            if (fresh := trial.verdict()).status != "right":
                if sum(1 for _ in trial.failures()) > MOST_FORGIVEN:
                    verdict = replace(fresh, message=f"{FRESH_FAILURE} {fresh.message}")
                return replace(verdict, hidden_failure=repr(fresh))
        return verdict

    def trial(self, name: str, answers: Answers, seed: int, n_cases: int = FRESH_CASES) -> Trial:
        """Of a function on other inputs than the visible ones."""
        return self._trial(name, answers, self._record(name, seed, n_cases))

    def _trial(self, name: str, answers: Answers, record: Record) -> Trial:
        return Trial(name, cast(Coding, self.checks[name]), answers, record)

    def _key(self, task: Task) -> Key:
        name, check = task.name, self.checks.get(task.name)
        key: Key = {"kind": task.kind, "points": task.points}
        if task.kind != "written" and not SOLUTION.search(self.assignment.answer(task)):
            raise self._refusal(f"the solution to {name} is not marked with ### BEGIN SOLUTION.")
        if name not in self.solutions.variables[name]:
            raise self._refusal(f'the cell above check("{name}") does not define {name}.')
        if (task.kind == "coding") != isinstance(check, Coding):
            raise self._refusal(
                f"{name} needs both `def {name}` and, in {CHECKS}, @coding() inputs."
            )
        if isinstance(check, Coding):
            record = self._record(name, 0, CASES)
            mistakes = [
                (kept.feedback, list(map(signature, self._replies(name, kept.answer, record))))
                for kept in self.kept.of(name, "mistake")
            ]
            record = record._replace(mistakes=mistakes)
            return key | {"starter": self._starter(task), "record": packed(record)}
        has_stock = isinstance(check, OwnNumbers) and check.stock > 0
        if has_stock or (check is None and task.kind == "value"):
            return key | {"sealed": packed([self._sealed(name, 0)])}
        return key

    def _seal(self, name: str, draw: int) -> Sealed:
        check, answer = self.checks.get(name), self.solutions.variables[name][name]
        numbers = check.drawn(draw) if isinstance(check, OwnNumbers) else ()
        if draw:
            answer, _ = self.solutions.with_numbers(self.tasks[name], numbers)
        if is_blank(answer):
            raise self._refusal(f"the solution does not give {name} a value.")
        others = [] if draw else [each.answer for each in self.kept.of(name, "right")]
        why, hints = self.kept.explanation(name, answer, numbers)
        return seal_key(f"{name} {draw}", [answer, *others], why, hints)

    def _solve(self, name: str, seed: int, n_cases: int) -> Record:
        check = cast(Coding, self.checks[name])
        record = Record(seed, n_cases, order=shortest_first(cases(check.inputs, seed, n_cases)))
        if check.judge:
            return record
        solved = self._replies(name, self.solutions.variables[name][name], record)
        for reply in solved:
            if "value" not in reply:
                raise self._refusal(f"your own solution to {name} fails: {reply.get('problem')}")
        return record._replace(results=[reply["value"] for reply in solved])

    def _replies(self, name: str, function: object, record: Record) -> list[Reply]:
        return list(self._trial(name, Workspace({name: function}), record).replies())

    def _starter(self, task: Task) -> str:
        """Recognises a function that is still as it was handed out."""
        cell = without_solutions(self.assignment.answer(task))
        node = next(n for n in ast.parse(cell).body if getattr(n, "name", "") == task.name)
        return fingerprint("".join(cell.splitlines()[node.lineno - 1 : node.end_lineno]))

    def _refusal(self, cause: str) -> ValueError:
        return ValueError(f"In {self.assignment.name}, {cause}")


def _rounded(value: object) -> object:
    array = np.asarray(sorted(value) if isinstance(value, set) else value)
    return (array.round(4) if array.dtype.kind == "f" else array).tolist()
