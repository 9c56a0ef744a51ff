import os

import pytest

from clusterlib.course.checks.marker import Marker
from clusterlib.course.grading.marking.results import ResultStore
from clusterlib.course.grading.sandbox.bubblewrap import check_sandbox
from clusterlib.course.plan import read_plan

from .lecturer import Lecturer
from .tiny_course import NAME, write_course


@pytest.fixture(scope="session")
def sandbox():
    try:
        check_sandbox([])
    except ValueError as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return write_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="session")
def marker(course):
    return Marker(read_plan(course).assignment(NAME))


@pytest.fixture(scope="session")
def shared_results(tmp_path_factory):
    return ResultStore(tmp_path_factory.mktemp("results"))


@pytest.fixture
def lecturer(course, shared_results, tmp_path, monkeypatch, capsys):
    """Grades downloads into one folder. A notebook that another test has run is not run again."""
    monkeypatch.setattr("clusterlib.course.grading.command.ResultStore", lambda _: shared_results)
    monkeypatch.setattr(
        "clusterlib.course.grading.marking.classroom.try_solutions", lambda *_: None
    )
    return Lecturer(course, tmp_path, capsys)
