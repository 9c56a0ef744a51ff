"""A lecturer writes an assignment of their own, and a student answers it."""

import json
import shutil
from pathlib import Path

import nbformat
import numpy as np
import pytest

from clusterlib.course.assignment import Variant, find_assignment, read_assignment, variant_in
from clusterlib.course.checks.marker import Marker
from clusterlib.course.checks.workspace import Workspace
from clusterlib.course.cli import main
from clusterlib.course.sections import source
from tests.assignments import run_cells

NAME = "12_towns"
CELLS = [
    "# Towns",
    'student_id = ""',
    "import numpy as np\nfrom clusterlib.course.checks import Checker\n"
    f'check = Checker("{NAME}", year=2027)',
    "## 1. Spread (2 points)\n\n<!-- needs: Scale -->",
    "def spread(X):\n    ### BEGIN SOLUTION\n    return np.ptp(X, axis=0)\n    ### END SOLUTION",
    'check("spread")',
    "## 2. Towns (3 points)",
    'sizes = np.loadtxt("towns.csv")',
    'towns = {"count": ..., "sizes": ...}\n### BEGIN SOLUTION\n'
    'towns = {"count": len(sizes), "sizes": sizes}\n### END SOLUTION',
    'check("towns")',
    "## 3. Why? (1.5 points)",
    'why = r"""\n...\n"""\n### BEGIN SOLUTION\nwhy = "Because of the harbour."\n### END SOLUTION',
    'check("why")',
]
CHECKS = """from clusterlib.course.checks import coding

@coding()
def spread(draw):
    return (draw.numbers(draw.count(1, 9), draw.count(1, 4)),)
"""
SOLUTIONS, EXERCISES = Path("solutions", NAME), Path("exercises", NAME)


def write_notebook(old="", new=""):
    texts = [text.replace(old, new) for text in CELLS]
    v4 = nbformat.v4
    cells = [(v4.new_markdown_cell if text[0] == "#" else v4.new_code_cell)(text) for text in texts]
    nbformat.write(v4.new_notebook(cells=cells), SOLUTIONS / f"{NAME}.ipynb")


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SOLUTIONS.mkdir(parents=True)
    files = {"checks.py": CHECKS, "towns.csv": "300\n7100\n52\n", "exam notes.txt": "secret"}
    for name, text in files.items():
        (SOLUTIONS / name).write_text(text)
    write_notebook()


@pytest.fixture
def student(monkeypatch):
    """The variables of the handed-out notebook, with the solutions out of reach."""
    assert main(["release"]) == 0
    Path("solutions").rename("elsewhere")
    cells = read_assignment(Path("exercises"), NAME).cells
    monkeypatch.chdir(EXERCISES)
    return run_cells(cells)


def verdict(student, name, answer):
    student[name] = answer
    return student["check"].verdict(name)


def test_students_get_what_the_notebook_needs_and_nothing_else(student):
    files = {path.name: path.read_text("utf-8") for path in Path().glob("[!.]*")}
    assert set(files) == {f"{NAME}.ipynb", "checks.py", "keys.json", "towns.csv"}
    assert not any(word in text for text in files.values() for word in ("ptp", "harbour"))
    assert {student["check"].verdict(name).status for name in ("spread", "towns", "why")} == {
        "blank"
    }


def test_a_solution_and_its_inputs_make_a_check(student):
    assert verdict(student, "spread", lambda X: [max(c) - min(c) for c in X.T]).status == "right"
    wrong = verdict(student, "spread", lambda X: X.max(axis=0))
    assert wrong.status == "wrong" and len(wrong.call) < len("spread(np.array([[-1.0, -1.0]]))")
    assert verdict(student, "spread", lambda X: X.max(0) - X.min(0).round(2)).status == "wrong"


def test_changing_an_argument_is_wrong(student):
    def spread(X):
        X.sort(axis=0)
        return X[-1] - X[0]

    assert "changes its argument 1" in verdict(student, "spread", spread).message


@pytest.mark.parametrize(
    ("answer", "status", "share"),
    [
        ({"sizes": (300, 7100.001, 52), "count": "3"}, "right", 1),
        ({"count": 3, "sizes": [52, 300, 7100]}, "partly", 0.5),
        ({"count": 3, "sizes": ...}, "partly", 0.5),
        ({"count": 4, "sizes": ...}, "wrong", 0),
        ({"count": ..., "sizes": [300, ..., ...]}, "wrong", 0),
        (3, "wrong", 0),
    ],
)
def test_each_part_earns_its_share(student, answer, status, share):
    got = verdict(student, "towns", answer)
    assert (got.status, got.share) == (status, share)


def test_marking_tries_inputs_that_the_student_has_not_seen():
    marker, seen = Marker(read_assignment(Path("solutions"), NAME)), {}

    def remember(X):
        return seen.setdefault(X.tobytes() + bytes(X.shape), X.max(0) - X.min(0))

    marker.visible.verdict("spread", Workspace({"spread": remember}), None)
    table = {"spread": lambda X: seen.get(X.tobytes() + bytes(X.shape), X[0]), "why": " Ships. "}
    answers, variant = Workspace(table | {"towns": {"count": 3}}), Variant("s1", "2027")
    marks = {name: marker.mark(task, answers, variant) for name, task in marker.tasks.items()}
    assert [mark.share for mark in marks.values()] == [0, 0.5, 0]
    assert marks["spread"].hidden_failure and marks["why"].text == "Ships."
    assert marker.worked("why", None) == "Because of the harbour."


def test_a_rare_bug_that_was_told_right_keeps_its_points_and_is_shown_to_the_lecturer():
    marker, seen, unseen = Marker(read_assignment(Path("solutions"), NAME)), set(), []

    def spread(X):
        if is_marking and X.tobytes() not in seen and not unseen:
            unseen.append(X)
            return X[0] + 1
        seen.add(X.tobytes())
        return np.ptp(X, axis=0)

    is_marking = False
    assert marker.visible.verdict("spread", Workspace({"spread": spread}), None).status == "right"
    is_marking = True
    mark = marker.mark(marker.tasks["spread"], Workspace({"spread": spread}), None)
    assert (mark.status, mark.share) == ("right", 1) and "Not yet" in mark.hidden_failure


def test_chosen_tasks_are_renumbered_with_their_points_and_year():
    whole = read_assignment(Path("solutions"), NAME)
    assert [task.needs for task in whole.tasks] == [("Scale",), (), ()]
    cut = whole.chosen(["why", "spread"], {"why": 1}, 2031)
    assert [(task.title, task.points) for task in cut.tasks] == [
        ("1. Spread", 2),
        ("2. Why?", 1),
    ]
    assert variant_in(map(source, cut.cells)) == ("", "2031")
    assert list(cut.data_files()) == ["checks.py"]


def test_release_never_replaces_an_edited_exercise(capsys):
    assert main(["release"]) == 0
    write_notebook("# Towns", "# Cities")
    assert main(["release"]) == 0
    path = EXERCISES / f"{NAME}.ipynb"
    edited = path.read_text("utf-8").replace("# Cities", "# My cities")
    path.write_text(edited, "utf-8")
    assert main(["release"]) == 1 and path.name in capsys.readouterr().err
    assert path.read_text("utf-8") == edited and json.loads(edited)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("    ### END SOLUTION", "", "would reach the students"),
        ("### BEGIN SOLUTION\nwhy", "# begin solution\nwhy", "would reach the students"),
        ('check("why")', 'check("why")\n### BEGIN HIDDEN TESTS', "belong in checks.py"),
        (CELLS[4], "def spread(X):\n    return np.ptp(X, axis=0)", "not marked"),
        ("np.ptp(X, axis=0)", "X[5]", "your own solution to spread fails"),
        ("len(sizes)", "len(size)", "NameError"),
        ("spread", "width", "@coding"),
        ('check("towns")', "towns", "needs a cell with check"),
    ],
)
def test_a_faulty_assignment_is_refused_with_its_cause(old, new, cause, capsys):
    write_notebook(old, new)
    assert main(["release"]) == 1 and cause in capsys.readouterr().err
    assert not EXERCISES.exists()


def test_a_solution_that_ignores_a_students_numbers_is_refused(capsys):
    own_numbers = """
from clusterlib.course.checks import Question, number, own_numbers

@own_numbers(lambda rng: (rng.integers(4, 9),), original=(3,))
def towns(count):
    return Question("", {"count": number(count), "sizes": number([300, 7100, 52])})
"""
    (SOLUTIONS / "checks.py").write_text(CHECKS + own_numbers)
    assert main(["release"]) == 1 and "solution to towns fails" in capsys.readouterr().err


def test_pictures_and_modules_are_handed_out_however_they_are_named():
    write_notebook("# Towns", "# Towns\n![](town%20map.png) Ideas from drafts.")
    (SOLUTIONS / "checks.py").write_text(f"{CHECKS}\ndef later():\n    import os, roads\n")
    for name in ("town map.png", "roads.py", "drafts.py"):
        (SOLUTIONS / name).write_text("")
    files = read_assignment(Path("solutions"), NAME).data_files()
    assert set(files) == {"checks.py", "roads.py", "town map.png", "towns.csv"}


def test_each_assignment_and_its_checks_import_their_own_module():
    write_notebook('"count": len(sizes)', '"count": __import__("town_helpers").COUNT')
    (SOLUTIONS / "checks.py").write_text(f"import town_helpers\n{CHECKS}")
    other = shutil.copytree(SOLUTIONS, Path("solutions", "13_towns"))
    (other / f"{NAME}.ipynb").rename(other / "13_towns.ipynb")
    for count, folder in enumerate([SOLUTIONS, other]):
        (folder / "town_helpers.py").write_text(f"COUNT = {count}")
        marker = Marker(read_assignment(folder.parent, folder.name))
        assert marker.solutions.variables["towns"]["towns"]["count"] == count


def test_a_full_name_is_found_though_another_starts_with_it():
    other = Path("solutions", f"{NAME}_resit")
    other.mkdir()
    (other / f"{other.name}.ipynb").touch()
    assert find_assignment(Path("solutions"), NAME) == NAME
    with pytest.raises(ValueError, match="should be one of"):
        find_assignment(Path("solutions"), "12")
