"""The student's process. It runs cells and calls functions on request, and sees no test or mark.

Requests arrive pickled on standard input, which is a socket; replies go back as lines of JSON.
Where the notebook calls `check`, it waits while a copy of the process is tested. So the tests
see exactly what the student's check saw, and nothing that they do reaches the next cell.
"""

import builtins
import json
import os
import pickle
import random
import resource
import signal
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import lazy_loader
import numpy as np
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ...checks import Checker
from ...checks.workspace import Reply, Workspace, describe
from .bubblewrap import INTERRUPT, MOST_PROCESSES, SCRATCH_BYTES


class TimeIsUp(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class NoFormatter(DisplayFormatter):
    def format(self, *args: Any, **kwargs: Any) -> tuple[dict, dict]:
        return {}, {}


class QuietShell(InteractiveShell):
    """Understands magics and `display` as a notebook does, but spends no time on showing."""

    def init_display_formatter(self) -> None:
        self.display_formatter = NoFormatter(parent=self)

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        return None, "agg"

    def enable_gui(self, gui: Any = None) -> None: ...

    def showtraceback(self, *args: Any, **kwargs: Any) -> None: ...


class Runner:
    def __init__(self, channel: Any) -> None:
        self.channel = channel
        self.shell = QuietShell.instance(config=Config(HistoryManager={"enabled": False}))
        self.copy = 0  # the process that is being tested
        self.in_cell = False
        for magic in ("pip", "conda", "autosave"):  # these have no use without a network or a page
            self.shell.register_magic_function(lambda line: None, "line", magic)

    def serve(self, reply: Reply) -> None:
        """Sends this reply, and then answers requests until it is told to go on."""
        while True:
            self.channel.write(json.dumps(reply).encode() + b"\n")
            self.channel.flush()
            action, details = pickle.load(self.channel)
            if action == "go_on":
                return
            try:
                reply = getattr(self, action)(*details)
            except BaseException as error:
                reply = {"problem": f"Your code stopped with {describe(error)}"}

    def place(self, files: Mapping[str, bytes]) -> Reply:
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        return {}

    def run(self, code: str) -> Reply:
        self.in_cell = True
        try:
            self.shell.run_cell(code, silent=True).raise_error()
        finally:
            self.in_cell = False
        return {}

    def wait_at_check(self, name: str) -> None:
        if self.in_cell:
            self.in_cell = False
            self.serve({"check": str(name)})
            self.in_cell = True

    def fork(self) -> Reply:
        state = random.getstate()
        self.copy = os.fork()
        if not self.copy:
            try:
                random.setstate(state)  # a fork seeds it anew
                self.serve({})
            finally:
                os._exit(0)
        os.waitpid(self.copy, 0)
        self.copy = 0
        return {"ended": True}

    def workspace(self, action: str, *details: Any) -> Reply:
        return getattr(Workspace(self.shell.user_ns), action)(*details)

    def interrupt(self, *_: object) -> None:
        if self.copy:
            os.kill(self.copy, signal.SIGKILL)
        elif self.in_cell:
            raise TimeIsUp


def serve(megabytes: int, is_sandboxed: bool) -> None:
    channel = socket.socket(fileno=os.dup(0)).makefile("rwb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    limits = {resource.RLIMIT_AS: megabytes * 10**6, resource.RLIMIT_CORE: 0}
    limits[resource.RLIMIT_FSIZE] = SCRATCH_BYTES
    if is_sandboxed:  # elsewhere the lecturer's own processes would count
        limits[resource.RLIMIT_NPROC] = MOST_PROCESSES
    for kind, most in limits.items():
        with suppress(ValueError):  # the system's own limit is lower, or it has none of this kind
            resource.setrlimit(kind, (most, most))
    runner = Runner(channel)
    Checker.__call__ = lambda _, name: runner.wait_at_check(name)  # type: ignore[method-assign, assignment]
    builtins.input = lambda prompt="": ""  # type: ignore[assignment]
    _fix_chance()
    os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # from here on, all output is dropped
    for name in ("f2py", "testing"):  # SciPy would load them, in a tenth of a notebook's time
        setattr(np, name, lazy_loader.load(f"numpy.{name}"))
    signal.signal(INTERRUPT, runner.interrupt)
    runner.serve({})


def _fix_chance() -> None:
    """Code that draws numbers without a seed gets the same mark on every run."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]
