"""What a student's code has used. Time spent waiting for a busy machine does not count."""

import time
from contextlib import suppress

import psutil

from .bubblewrap import MOST_PROCESSES

TICK = 0.2  # seconds between readings
SLEEP_ALLOWANCE = 5  # code may sleep this many times as long as it may compute
CLOCK_ALLOWANCE = 100  # and whatever it does, it ends
BUSY = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Meter:
    """Reads from outside, so the code can neither stop it nor set it."""

    def __init__(self, pid: int, megabytes: int) -> None:
        self.root, self.megabytes = psutil.Process(pid), megabytes
        self.seconds = 0.0
        # The system's own limits spare root's processes, and on macOS may spare memory.
        self.is_overdrawn = False
        self._read_at, self._computed = time.monotonic(), 0.0

    def processes(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [self.root, *self.root.children(recursive=True)]
        return []

    def read(self, was_waiting: bool) -> None:
        """`was_waiting`: no reply came for a tick."""
        elapsed = time.monotonic() - self._read_at
        if elapsed < TICK and not was_waiting:
            return
        self._read_at, processes = time.monotonic(), self.processes()
        before, self._computed = self._computed, 0.0
        is_asleep = was_waiting
        self.is_overdrawn = len(processes) > MOST_PROCESSES + 2  # two are bubblewrap's own
        for process in processes:
            with suppress(psutil.Error):
                self._computed += sum(process.cpu_times()[:4])  # with its ended children's
                is_asleep = is_asleep and process.status() not in BUSY
                self.is_overdrawn |= process.memory_info().rss > self.megabytes * 10**6
        asleep = TICK / SLEEP_ALLOWANCE if is_asleep else 0
        self.seconds += max(self._computed - before, elapsed / CLOCK_ALLOWANCE, asleep)

    def reset(self) -> None:
        self.read(was_waiting=True)
        self.seconds = 0
