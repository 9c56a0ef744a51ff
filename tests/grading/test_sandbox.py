"""What a student's code can reach. Each probe is shown to succeed without the sandbox."""

import os
import socket
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.submissions import COURSE, NAME
from clusterlib.course.assignment import notebook_path
from clusterlib.course.grading.sandbox.bubblewrap import LIBRARY, Limits, check_sandbox
from clusterlib.course.grading.sandbox.session import Session

from .handing_in import grade, notebook, write_folder


def failures(probes, sandbox):
    cells = [f"import os, pathlib, socket; {probe}" for probe in probes]
    with closing(Session(cells, {"data/a.csv": b"1"}, Limits(sandbox=sandbox))) as session:
        list(session.pauses())
    return {probes[cell] for cell in session.cell_problems}


@pytest.mark.usefixtures("sandbox")
def test_the_sandbox_hides_the_network_and_all_private_files(tmp_path, monkeypatch):
    monkeypatch.setenv("LECTURERS_SECRET", "1")
    write_folder(tmp_path, {"class/Bo.ipynb": b"{}", "exam.txt": b"questions"})
    solutions = notebook_path(COURSE / "solutions", NAME)
    grader = Path(f"/proc/{os.getpid()}/cmdline")
    with socket.create_server(("127.0.0.1", 0)) as server:
        forbidden = [
            f"socket.create_connection({server.getsockname()}, 5).close()",
            *(f"open('{p}').read()" for p in (solutions, *tmp_path.glob("**/*.*"))),
            "import clusterlib; os.listdir(clusterlib.__path__[0] + '/../solutions')",
            f"open('{tmp_path}/exam.txt', 'a').close()",
            f"assert pathlib.Path('{grader}').read_bytes() == {grader.read_bytes()}",
            "import clusterlib; assert os.access(clusterlib.__file__, os.W_OK)",
        ]
        allowed = [
            "assert open('data/a.csv').read() == '1'",
            "pathlib.Path('notes.txt').write_text('mine')",
            "assert 'LECTURERS_SECRET' not in os.environ",
        ]
        assert failures(forbidden + allowed, sandbox=False) == set()
        assert failures(forbidden + allowed, sandbox=True) == set(forbidden)


def test_private_files_in_a_visible_folder_are_refused():
    with pytest.raises(ValueError, match="Students' code can read"):
        check_sandbox([LIBRARY / "submissions"])


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "not installed"),
        ("echo no namespaces >&2; exit 1", "namespaces"),
        ("echo setting up uid map: Permission denied >&2; exit 1", "bwrap-userns-restrict"),
    ],
)
def test_without_a_sandbox_nothing_is_run(script, cause, tmp_path, monkeypatch, capsys):
    bwrap = tmp_path / "bwrap"
    if script:
        bwrap.write_text(f"#!/bin/sh\n{script}")
        bwrap.chmod(0o700)
    monkeypatch.setattr("shutil.which", lambda _: str(bwrap))
    folder = write_folder(tmp_path / "class", {"Ann.ipynb": notebook()})
    assert grade(folder, tmp_path / "out") == 1
    message = capsys.readouterr().err
    assert cause in message and ("--no-sandbox" in message) != ("AppArmor" in message)
    assert not (tmp_path / "out").exists()
