"""Runs one student's notebook from top to bottom, through endless loops and crashes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from ...checks.workspace import Reply
from .bubblewrap import Limits
from .process import MOST_REPLY_BYTES, StudentProcess

LIMITS_PER_STUDENT = 20  # all of a student's code together gets this many times `seconds`


@dataclass(frozen=True)
class Pause:
    """A point at which answers can be tested: a call of `check`, or else the end of a cell."""

    cell: int
    check: str = ""


class Session:
    """After a crash, a new process runs the cells again, except any that crashed."""

    def __init__(self, cells: list[str], files: Mapping[str, bytes], limits: Limits) -> None:
        self.cells, self.files, self.limits = cells, files, limits
        self.cell_problems: dict[int, str] = {}
        self.stopped_cells: set[int] = set()  # those that met a limit
        self._deadly: set[int] = set()
        self._seconds_before = 0.0  # used by earlier processes
        self.process = StudentProcess(limits)

    @property
    def is_out_of_time(self) -> bool:
        used = self._seconds_before + self.process.meter.seconds
        return used > LIMITS_PER_STUDENT * self.limits.seconds

    def close(self) -> None:
        self.process.stop()

    def pauses(self) -> Iterator[Pause]:
        """Each pause once, in order. The notebook waits until the next one is asked for."""
        reached = (-1, 0.0)
        while True:
            self.process.ask(self.limits.seconds, "place", self.files)
            for place, pause in self._run_cells():
                if place > reached:
                    reached = place
                    yield pause
                if self.is_out_of_time:
                    return
                if not self.process.is_alive:
                    break
            if self.process.is_alive:
                return
            # A restart counts as a full turn, so that there cannot be endlessly many.
            self._seconds_before += max(self.process.meter.seconds, self.limits.seconds)
            self.process = StudentProcess(self.limits)

    def _run_cells(self) -> Iterator[tuple[tuple[int, float], Pause]]:
        for i, code in enumerate(self.cells):
            if code.strip() and i not in self._deadly:
                request, left = ("run", code), self.limits.seconds
                for step in count():
                    before = self.process.meter.seconds
                    reply = self.process.ask(left, *request)
                    left -= self.process.meter.seconds - before
                    if "check" not in reply:
                        break
                    yield (i, step), Pause(i, str(reply["check"]))
                    request = ("go_on",)  # type: ignore[assignment]
                if "stopped" in reply:
                    self.stopped_cells.add(i)
                    self.cell_problems[i] = explain(reply["stopped"], self.limits)
                elif "problem" in reply:
                    self.cell_problems[i] = str(reply["problem"])
                if not self.process.is_alive:
                    self._deadly.add(i)
                    return
            yield (i, float("inf")), Pause(i)


class Snapshot:
    """The answers at a pause, in a copy of the student's process that has one task's time."""

    def __init__(self, session: Session) -> None:
        self.process, self.limits = session.process, session.limits
        self.stopped = ""  # what limit was met
        self._deadline = self.process.meter.seconds + self.limits.seconds
        if self.process.ask(self.limits.seconds, "fork"):
            self.stopped = explain("crash", self.limits)
        self._looks: dict[str, Reply] = {}

    def look(self, name: str) -> Reply:
        if name not in self._looks:  # looking uses up a generator
            self._looks[name] = self._ask("look", name)
        return self._looks[name]

    def call(self, *details: Any) -> Reply:
        return self._ask("call", *details)

    def close(self) -> None:
        if not self.stopped:
            self.process.ask(self.limits.seconds, "go_on")

    def _ask(self, *request: Any) -> Reply:
        if not self.stopped:
            reply = self.process.ask(
                self._deadline - self.process.meter.seconds, "workspace", *request
            )
            if "stopped" not in reply and "ended" not in reply:
                return reply
            self.stopped = explain(reply.get("stopped"), self.limits)
        return {"stopped": True, "problem": self.stopped}


def explain(cause: object, limits: Limits) -> str:
    if cause == "time":
        return f"Your code was stopped after {limits.seconds:g} seconds. Does every loop end?"
    if cause == "size":
        return f"Your code gave a result of more than {MOST_REPLY_BYTES // 10**6} MB."
    return "Your code crashed Python, or used too much memory."
