"""Starts a student's process and talks to it, without trusting anything that it says."""

import json
import os
import pickle
import signal
import socket
import subprocess
from contextlib import suppress
from functools import cache
from io import BytesIO
from tempfile import TemporaryDirectory
from types import FunctionType
from typing import Any

import cloudpickle
import psutil

from ...checks.workspace import Reply
from .bubblewrap import INTERRUPT, Limits, python_command
from .meter import TICK, Meter

SECONDS_TO_START, SECONDS_OF_GRACE = 60, 1
MOST_REPLY_BYTES = 2_000_000
# Most of a notebook's time goes to imports, which leave little garbage to look for.
START = "import gc; gc.set_threshold(100_000); from {}.runner import serve; serve({}, {})"


class _Pickler(cloudpickle.Pickler):
    """Pickles each function once: a task may pass the same one in every case, and that is slow."""

    pickled_function = staticmethod(cache(cloudpickle.dumps))

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, FunctionType):
            return pickle.loads, (self.pickled_function(thing),)
        return super().reducer_override(thing)


def _pickled(request: object) -> bytes:
    _Pickler(buffer := BytesIO()).dump(request)
    return buffer.getvalue()


class StudentProcess:
    """A reply of {"stopped": cause} means that a limit was met; see `is_alive` for the effect."""

    def __init__(self, limits: Limits) -> None:
        self.scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        if limits.user:
            os.chown(self.scratch.name, limits.user, limits.user)
        words, environment = python_command(limits, self.scratch.name)
        words += ["-c", START.format(__package__, limits.megabytes, limits.sandbox)]
        self.socket, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                words,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,  # only until it has started
                cwd=self.scratch.name,
                env=environment,
                start_new_session=True,
                user=limits.user,
                group=limits.user,
                extra_groups=[] if limits.user else None,
            )
        self.socket.settimeout(TICK)
        self.meter = Meter(self.process.pid, limits.megabytes)
        self.is_alive, self._received = True, b""
        assert self.process.stderr
        with self.process.stderr as errors:
            if self._exchange(b"", SECONDS_TO_START):
                self.stop()
                cause = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise OSError(f"Python did not start, given {limits.megabytes} MB. {cause}")
        self.meter.reset()

    def ask(self, seconds: float, action: str, *details: Any) -> Reply:
        if not self.is_alive:
            return {"stopped": "crash"}
        reply = self._exchange(_pickled((action, details)), seconds)
        if reply.get("stopped") == "time":
            for process in self.meter.processes():
                with suppress(psutil.Error):
                    process.send_signal(INTERRUPT)
            expected = "ended" if action == "workspace" else "problem"
            if expected not in self._exchange(b"", SECONDS_OF_GRACE):
                self.stop()
        elif "stopped" in reply:
            self.stop()
        return reply

    def stop(self) -> None:
        if self.is_alive:
            self.is_alive = False
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.socket.close()
            self.scratch.cleanup()

    def _exchange(self, request: bytes, seconds: float) -> Reply:
        limit, unsent = self.meter.seconds + seconds, memoryview(request)
        try:
            while b"\n" not in self._received:
                if self.meter.seconds > limit:
                    return {"stopped": "time"}
                if self.meter.is_overdrawn:
                    return {"stopped": "crash"}
                if len(self._received) > MOST_REPLY_BYTES:
                    return {"stopped": "size"}
                was_waiting = False
                try:
                    if unsent:
                        unsent = unsent[self.socket.send(unsent) :]
                    elif chunk := self.socket.recv(1 << 16):
                        self._received += chunk
                    else:
                        raise ConnectionError
                except TimeoutError:
                    was_waiting = True
                self.meter.read(was_waiting)
            line, _, self._received = self._received.partition(b"\n")
            return dict(json.loads(line))
        except (OSError, ValueError, TypeError, RecursionError):
            return {"stopped": "crash"}
