"""However a run ends, it does end, and its workers with it."""

import os
import pickle
import signal
import time
from multiprocessing import active_children

import pytest

from clusterlib.course.workers import in_parallel


def die_or_wait(dies):
    if dies:
        os.kill(os.getpid(), signal.SIGKILL)
    time.sleep(600)


def wait_and_clear_up(file):
    try:
        file.write_text("busy")
        time.sleep(600)
    finally:
        file.write_text("cleared up")


def test_a_killed_worker_ends_the_run_with_advice():
    before = set(active_children())
    dies = {"a": False, "b": True, "c": False}
    with pytest.raises(OSError, match="killed"), in_parallel(die_or_wait, dies, 2) as outcomes:
        list(outcomes)
    assert set(active_children()) <= before


def test_an_interruption_stops_the_work_in_hand_and_starts_no_more(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    files = {"first": first, "second": second}
    with pytest.raises(KeyboardInterrupt), in_parallel(wait_and_clear_up, files, 1):
        while not first.exists():
            time.sleep(0.01)
        raise KeyboardInterrupt
    assert first.read_text() == "cleared up" and not second.exists()


def test_a_worker_that_does_not_inherit_the_marker_can_make_its_own(marker):
    assert pickle.loads(pickle.dumps(marker)).files() == marker.files()
