"""A mutant of a solution that passes the check in the notebook must be right on other inputs."""

import ast
import signal
from contextlib import contextmanager

import pytest

from clusterlib.course.checks.inputs import CASES
from clusterlib.course.checks.workspace import Workspace
from tests.assignments import NAMES, marker
from tests.mutants import mutants

FURTHER_CASES = 216


class Endless(BaseException):
    pass


@contextmanager
def cpu_limit(seconds):
    def stop(*_):
        raise Endless

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def passes(trial, seconds=10):
    try:
        with cpu_limit(seconds):
            return next(trial.failures(), None) is None
    except (Endless, Exception):  # the check says that it cannot make sense of the result
        return False


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_no_mutant_that_differs_is_told_right(name):
    own, missed = marker(name), []
    for exercise in (each for each in own.assignment.tasks if each.kind == "coding"):
        task, cell = exercise.name, ast.parse(own.assignment.answer(exercise))
        solution = [node for node in cell.body if getattr(node, "name", "") == task][-1]
        for kept in own.kept.of(task, "right"):
            assert passes(own.trial(task, Workspace({task: kept.answer}), 100, CASES)), kept
        sources, survivors = list(mutants(solution)), []
        for source in sources:
            variables = dict(own.solutions.variables[task])
            exec(source, variables)
            if passes(own.trial(task, Workspace(variables), 0, CASES), seconds=0.3):
                survivors.append(source)
                if not passes(own.trial(task, Workspace(variables), 101, FURTHER_CASES)):
                    missed.append(source)
        lines = set(ast.unparse(solution).splitlines())
        print(f"{task}: {len(sources)} mutants, of which these pass:")
        for source in survivors:
            changed = [line.strip() for line in source.splitlines() if line not in lines]
            print("   ", "MISSED" if source in missed else "", *changed)
        assert len(survivors) < len(sources) / 3, task
    assert not missed, "\n\n".join(missed)
