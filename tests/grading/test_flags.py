"""Shared ids and shared code are flagged, and change no mark."""

from clusterlib.course.assignment import Variant
from clusterlib.course.grading.downloads.layouts import Owner
from clusterlib.course.grading.downloads.submissions import Submission
from clusterlib.course.grading.marking.program import Program
from clusterlib.course.grading.marking.results import Result, TaskResult
from clusterlib.course.grading.records.class_register import Student
from clusterlib.course.grading.records.scorecard import Scorecard
from clusterlib.course.grading.reports.flags import flag_class
from clusterlib.course.grading.reports.similarity import lookalikes

from .lecturer import moodle
from .test_gradebooks import ENGLISH, empty
from .tiny_course import answered, as_notebook, cells

STARTER = "def f(X):\n    D = np.zeros((len(X), len(X)))\n    raise NotImplementedError()"
LOOPS = """def f(X):
    D = np.zeros((len(X), len(X)))
    for i in range(len(X)):
        for j in range(i + 1, len(X)):
            gap = np.abs(X[i] - X[j]).sum()
            D[i, j] = gap
            D[j, i] = gap
    return D"""
DISGUISED = LOOPS.replace("gap", "d").replace("D", "M").replace(" = ", "=") + "  # all my own"
OTHERS = [
    "def f(X):\n    return np.array([[sum(map(abs, x - y)) for x in X] for y in X])",
    "def f(X):\n    return np.abs(X[:, None] - X[None]).sum(axis=2)",
    "def f(X):\n    return np.abs(X[:, None] - X[None]).sum(axis=2)",
    "def f(X:\n  'unfinished",
    STARTER,
    STARTER,
]


def pairs(codes):
    return set(lookalikes({str(i): {"f": code} for i, code in enumerate(codes)}, {"f": STARTER}))


def test_a_renamed_copy_is_found_but_no_short_line_or_starter():
    assert pairs([LOOPS, DISGUISED, *OTHERS]) == {("0", "1"), ("1", "0")}


def test_what_most_of_the_class_wrote_is_no_copy():
    assert pairs([LOOPS, DISGUISED] * 4 + OTHERS) == set()


def test_marking_follows_each_students_numbers(lecturer, marker):
    (n,) = marker.checks["doubled"].numbers("doubled", Variant("s1", "2027"))
    copied = f'doubled = {{"twice": {2 * n}}}'
    first_edition = [
        cell.replace(", year=2027", "") for cell in cells(doubled="doubled = {'twice': 8}")
    ]
    files = {
        moodle("Ann", 1): answered("S1 ", doubled=copied),
        moodle("Bo", 2): answered("s2", doubled=copied),
        moodle("Cy", 3): as_notebook(first_edition[1:-2]),
    }
    lecturer.grade(files)
    assert lecturer.column("doubled") == ["1", "0", "1"]
    assert lecturer.column("out of") == ["10", "10", "7"] and lecturer.column("notes") == [""] * 3
    assert [bool(flag) for flag in lecturer.column("review")] == [False, False, True]


def test_worked_solutions_follow_the_students_numbers_and_come_on_request(lecturer, marker):
    (n,) = marker.checks["doubled"].numbers("doubled", Variant("s2", "2027"))
    lecturer.grade({moodle("Bo", 2): answered("s2", doubled="doubled = {'twice': 1}")})
    assert str(2 * n) not in lecturer.page("Bo")
    lecturer.grade(None, "--solutions")
    assert f"twice: {2 * n}" in lecturer.page("Bo")


def test_one_id_in_two_notebooks_is_flagged_for_the_lecturer_alone(lecturer):
    lecturer.grade({moodle("Ann", 1): answered("s1"), moodle("Bo", 2): answered("s1")})
    ann, bo = lecturer.column("review")
    assert "Bo (2)" in ann and "Ann (1)" in bo and lecturer.column("total") == ["7", "7"]
    assert "Bo" not in lecturer.page("Ann")


def test_the_id_of_someone_who_handed_in_nothing_is_flagged(lecturer):
    lecturer.grade({moodle("Cy", 3): answered("s1")}, gradebook=empty(ENGLISH))
    assert "belongs to Participant 1 Ann Lee" in lecturer.column("review")[0]


def test_a_function_that_keeps_its_points_but_fails_a_fresh_input_is_flagged(marker):
    handout, cards = marker.assignment.chosen([]), []
    for name, failure in {"ann": "✗ Not yet.", "bo": ""}.items():
        result = Result({"spread": TaskResult("right", 3, 3, hidden_failure=failure)})
        cards.append(
            Scorecard(Student(Submission(Owner("plain", name))), Program(), result, handout)
        )
    flag_class(cards, handout, None)
    assert cards[0].flags == ["spread keeps its points, but fails on a fresh input."]
    assert cards[1].flags == []
