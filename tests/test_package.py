import ast
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from clusterlib.course.copies import copy_course

ROOT = Path(__file__).parents[1]
FOR_DISPLAY = {"table.py", "progress.py"}  # a DataFrame and a progress bar, beside the algorithms
FOR_ALGORITHMS = {"clusterlib", "numpy", "scipy", "threadpoolctl", *sys.stdlib_module_names}
BELOW = {"core": {"core"}, "numerics": {"core", "numerics"}}
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_the_conda_environment_agrees_with_the_package():
    text = (ROOT / "environment.yml").read_text().replace("matplotlib-base", "matplotlib")
    from_conda = set(re.findall(r"^  - (\S+>=\S+)", text, re.M))
    assert from_conda - set(PROJECT["dependencies"]) == {f"python{PROJECT['requires-python']}"}
    for requirement in set(PROJECT["dependencies"]) - from_conda:
        assert requirement.split(">=")[0] in text.split("- pip:")[1]


def test_the_wheel_has_the_lessons_and_exercises_but_no_solutions(tmp_path):
    wheel = next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"]))
    names = zipfile.ZipFile(wheel).namelist()
    notebooks = {name.split("material/")[-1] for name in names if name.endswith(".ipynb")}
    ours = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("exercises/[!.]*/*.ipynb")]
    assert notebooks == {path.relative_to(ROOT).as_posix() for path in ours}
    assert {name.split("/")[0].split("-")[0] for name in names} == {"clusterlib"}


def test_fitting_loads_nothing_for_drawing_or_tables():
    code = (
        "import sys, clusterlib as cl; cl.SpectralClustering(2).fit([0, 1, 5, 6]);"
        "print({'matplotlib', 'ipywidgets', 'pandas', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"


def imported_names(path):
    for node in ast.parse(path.read_text(encoding="utf-8")).body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = path.relative_to(ROOT).parts[: -node.level] if node.level else ()
            yield ".".join([*package, node.module or ""])


def test_imports_run_one_way():
    for path in ROOT.glob("clusterlib/**/*.py"):
        layer = path.relative_to(ROOT / "clusterlib").parts[0]
        if layer == "course" or path.name.startswith("__"):
            continue
        for name in imported_names(path):
            assert not name.startswith(("clusterlib.course", "sklearn", "scipy.cluster")), path
            if layer in BELOW and name.startswith("clusterlib."):
                assert name.split(".")[1] in BELOW[layer], (path, name)
            if path.parent.name == "stories":
                assert not name.startswith("clusterlib.viz.plot"), (path, name)
            if (
                layer not in ("viz", "datasets", "files", "analysis")
                and path.name not in FOR_DISPLAY
            ):
                assert name.split(".")[0] in FOR_ALGORITHMS and "viz" not in name, (path, name)


@pytest.fixture
def shipped(tmp_path):
    (tmp_path / "wheel/notebooks").mkdir(parents=True)
    for name in ("a", "b"):
        (tmp_path / f"wheel/notebooks/{name}.ipynb").write_text("first")
    return tmp_path / "wheel"


def test_a_new_version_replaces_only_what_the_student_left_untouched(shipped, tmp_path):
    mine = tmp_path / "mine"
    copy_course(shipped, mine)
    (mine / "notebooks/a.ipynb").write_text("my answers")
    assert copy_course(shipped, mine) == []
    for path in shipped.glob("*/*"):
        path.write_text("second")
    assert copy_course(shipped, mine) == ["notebooks/a.ipynb"]
    assert [path.read_text() for path in sorted(mine.glob("*/*"))] == ["my answers", "second"]


def test_a_file_of_unknown_origin_is_the_students(shipped, tmp_path):
    (tmp_path / "mine/notebooks").mkdir(parents=True)
    (tmp_path / "mine/notebooks/b.ipynb").write_text("older work")
    assert copy_course(shipped, tmp_path / "mine") == ["notebooks/b.ipynb"]
    assert (tmp_path / "mine/notebooks/b.ipynb").read_text() == "older work"
