"""Code that goes astray costs only the tasks that it touches, and those are flagged."""

import os
import re
import signal
from contextlib import closing
from dataclasses import replace
from threading import Timer

import pytest

from clusterlib.course.grading.downloads.notebooks import CodeCell
from clusterlib.course.grading.marking.program import repair
from clusterlib.course.grading.marking.student import mark_student
from clusterlib.course.grading.sandbox import session
from clusterlib.course.grading.sandbox.bubblewrap import Limits
from clusterlib.course.grading.sandbox.meter import Meter
from clusterlib.course.grading.sandbox.process import StudentProcess

from .tiny_course import RIGHT, TASKS, cells

LIMITS = Limits(seconds=1, megabytes=1000, sandbox=False)
DEAF_LOOP = """
while True:
    try:
        while True: pass
    except BaseException: pass
"""


@pytest.fixture
def mark(marker):
    def points_and_flagged(code, limits=LIMITS):
        program = repair(list(map(CodeCell, code)), marker.assignment.for_students())
        mark.result = result = mark_student(program, marker, limits)
        flagged = re.findall(r'"\d\. (\w+)" lost', " ".join(result.review))
        return [task.points for task in result.tasks.values()][:4], flagged

    mark = points_and_flagged
    return mark


def test_later_cells_input_and_magics_cost_nothing(mark):
    code = cells(
        pair=f"name = input('Name?')\n{RIGHT['pair']}",
        tallest="%matplotlib widget\n%pip install x\nimport math\ntallest = math.ceil(192.5)",
        spread="def spread(x):\n    return helper(x)",
    )
    code += ["def helper(x):\n    return max(x) - min(x)", "sum = range = 0; pair.clear()"]
    assert mark(code) == ([2, 1, 1, 3], []) and mark.result.notes == []


def test_a_plain_wrong_answer_is_not_flagged_but_a_doubtful_one_is(mark):
    code = cells(
        pair='pair = {"a": 1, "b": 0}',
        doubled="doubled = {",
        tallest=f"import a_package_at_home\n{RIGHT['tallest']}",
        spread="def spread(x):\n    return max(x)",
    )
    assert mark(code) == ([1, 0, 0, 0], ["Doubled", "Tallest"])
    assert "SyntaxError" in mark.result.tasks["doubled"].message and not mark.result.met_limit


def test_an_unsaved_notebook_is_flagged(mark):
    starters = {name: starter for name, (_, starter, _) in TASKS.items()}
    starters["spread"] += "\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    assert mark(cells(**starters)) == ([0] * 4, []) and "saved?" in mark.result.review[0]


def test_endless_code_costs_its_own_task(mark):
    code = cells(
        pair=f"{RIGHT['pair']}\nwhile True: pass",
        spread="def spread(x):\n    return sum(range(10**12))",
    )
    assert mark(code) == ([2, 1, 1, 0], ["Spread"]) and mark.result.met_limit
    assert "stopped after 1 seconds" in mark.result.tasks["spread"].message


@pytest.mark.slow
def test_a_dead_kernel_and_a_loop_that_ignores_interruption_cost_their_own_tasks(mark):
    code = cells(doubled=DEAF_LOOP, spread="def spread(x):\n    import os; os._exit(1)")
    assert mark([*code, "import os; os._exit(1)"]) == ([2, 0, 1, 0], ["Doubled", "Spread"])
    assert "crashed Python" in mark.result.tasks["spread"].message


@pytest.mark.slow
def test_memory_and_output_are_limited(mark, capfd):
    code = cells(
        pair="print('x' * 10**7); import os; os.write(2, b'x' * 10**7)\n" + RIGHT["pair"],
        doubled="doubled = 'x' * 3_000_000",
        spread="def spread(x):\n    return len(bytes(1_500_000_000))",
    )
    code.append("with open('large', 'wb') as file: file.truncate(200_000_000)")
    assert mark(code, replace(LIMITS, seconds=20)) == ([2, 0, 1, 0], ["Doubled", "Spread"])
    assert "more than 2 MB" in mark.result.tasks["doubled"].message
    assert "File too large" in mark.result.notes[-1] and capfd.readouterr() == ("", "")


def test_time_is_that_of_the_processor_with_a_longer_clock_for_sleep():
    with closing(session.Session([], {}, LIMITS)) as started:
        process: StudentProcess = started.process
        os.kill(process.process.pid, signal.SIGSTOP)  # as if the machine had no time for it
        Timer(2, os.kill, (process.process.pid, signal.SIGCONT)).start()
        assert process.ask(1, "run", "x = 1") == {}
        assert process.ask(0.3, "run", "import time; time.sleep(0.5)") == {}
        assert process.ask(0.1, "run", "time.sleep(1000)") == {"stopped": "time"}


@pytest.mark.slow
def test_unseeded_chance_is_the_same_on_every_run():
    code = "import random, numpy.random as r\n"
    code += "assert 0, (random.random(), r.rand(), r.default_rng().random())"
    draws = []
    for _ in range(2):
        with closing(session.Session([], {}, LIMITS)) as started:
            draws.append(started.process.ask(20, "run", code)["problem"])
    assert draws[0] == draws[1] and "AssertionError: (0." in draws[0]


@pytest.mark.slow
def test_a_notebook_has_a_limit_as_a_whole(mark, monkeypatch):
    monkeypatch.setattr(session, "LIMITS_PER_STUDENT", 2)
    points, flagged = mark(["while True: pass"] * 1000 + cells(), replace(LIMITS, seconds=0.1))
    assert points == [0] * 4 and len(flagged) == 5 and "used up its time" in mark.result.review[0]


def test_a_python_that_does_not_start_is_not_the_students_fault(mark, monkeypatch):
    start = ["/bin/sh", "-c", "echo MemoryError >&2"], {}
    monkeypatch.setattr(
        "clusterlib.course.grading.sandbox.process.python_command", lambda *_: start
    )
    with pytest.raises(OSError, match=r"did not start, given 1000 MB\. MemoryError"):
        mark(cells())


def test_too_many_processes_are_stopped_where_the_system_would_allow_them():
    code = "import subprocess\nsleepers = [subprocess.Popen(['sleep', '9']) for _ in range({})]\n"
    code += "import time; time.sleep(0.5)"
    with closing(session.Session([], {}, LIMITS)) as started:
        assert started.process.ask(5, "run", code.format(10)) == {}
        assert started.process.ask(5, "run", code.format(30)) == {"stopped": "crash"}


@pytest.mark.parametrize(("megabytes", "is_overdrawn"), [(1, True), (10**6, False)])
def test_memory_is_also_read_from_outside(megabytes, is_overdrawn):
    meter = Meter(os.getpid(), megabytes)
    meter.read(was_waiting=True)
    assert meter.is_overdrawn == is_overdrawn
