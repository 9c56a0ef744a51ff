"""What a student is told, on the course's own assignments."""

import ast

import numpy as np
import pytest

from clusterlib import KMeans
from clusterlib.course.assignment import Variant, variant_in
from clusterlib.course.checks import Wrong
from clusterlib.course.checks.expect import expect_same
from clusterlib.course.checks.inputs import cases, length
from clusterlib.course.checks.kinds import OwnNumbers
from clusterlib.course.checks.sealed import seal_key, try_key
from clusterlib.course.checks.workspace import Workspace
from tests.assignments import NAMES, handed_out, marker

FIRST, SPECTRAL = NAMES[0], NAMES[4]


def told(name, task, answer, variant=None):
    return marker(name).visible.verdict(task, Workspace({task: answer}), variant)


def test_a_hint_needs_the_same_results_on_every_input():
    def without_root(x, y, q):
        return sum(abs(a - b) ** q for a, b in zip(x, y, strict=True))

    def only_for_short_vectors(x, y, q):
        return without_root(x, y, q) if len(x) < 6 else 0

    first, second = (told(FIRST, "minkowski", f) for f in (without_root, only_for_short_vectors))
    assert first.call == second.call
    assert "before the root" in first.message and "root" not in second.message


def test_feedback_shows_a_small_case_that_can_be_pasted():
    def standardise(X):
        return (X - X.mean(axis=0)) / X.std(axis=0)[[0] * X.shape[1]]

    X = eval(told(FIRST, "standardise", standardise).call, {"np": np, "standardise": np.array})
    assert X.shape == (2, 2) and X[:, 0].std() != X[:, 1].std()


@pytest.mark.parametrize(("ncut", "share"), [(0.43, 1), (0.4306, 1), (0.42, 0.75), (0.44, 0.75)])
def test_two_decimals_mean_two_decimals(ncut, share):
    answer = {"row_C": [-1, -2, 6, -3, 0], "cost": 15, "ratio_cut": 2.5, "ncut": ncut}
    assert told(SPECTRAL, "by_hand", answer).share == share


def test_numbers_and_inputs_never_change():
    """Or students would be marked against other numbers than they saw."""
    assert (
        marker(FIRST).checks["by_hand"].asked("by_hand", Variant("s1", "2027")).statement
        == "Your points are $A = (6, 4, 8)$ and $B = (2, 8, 10)$."
    )
    assert (
        repr(sorted(cases(marker(FIRST).checks["minkowski"].inputs, 0), key=length)[20])
        == "(array([-8.43, -6.09,  2.43]), array([-1.21, -4.7 ,  2.06]), 9)"
    )


def test_a_class_gets_different_whole_numbers():
    task = marker(FIRST).checks["by_hand"]
    drawn = [task.numbers("by_hand", Variant(str(i), "2027")) for i in range(150)]
    assert len(set(map(repr, drawn))) > 110
    assert all(np.linalg.norm(A - B) % 1 == 0 for A, B in drawn)


@pytest.mark.parametrize(
    ("right", "same", "other"),
    [
        (0.125, [0.12, 0.13, 1 / 8, "0.125", [0.13]], [0.11, 0.14]),
        ({2.5, 10}, [(10, 2.5), np.array([2.5, 10]), {10.0, 2.5}], [[2.5], [2.5, 10, 3]]),
        ({"B", "F"}, ["fb", "B, F", ["F", "b"], np.array(["B", "F"])], ["B", "BFA", ""]),
        ([1, 2], [(1.0, 2), np.array([1, 2])], [[2, 1], {1, 2}]),
    ],
)
def test_a_sealed_key_takes_every_spelling(right, same, other):
    key = seal_key("salt", [right], "", [])
    assert [try_key("salt", key, each).share for each in same] == [1] * len(same)
    assert [try_key("salt", key, each).share for each in other] == [0] * len(other)


def test_a_value_that_two_slips_lead_to_gets_neither_hint():
    key = seal_key("salt", [1], "", [(2, "Doubled."), (2, "One more."), (3, "Tripled.")])
    hints = [try_key("salt", key, value).message for value in (2, 3)]
    assert hints == ["Work it out once more.", "Tripled."]


def test_a_long_failing_call_is_shown_whole():
    def dissimilarities(X, distance):
        return [[distance(x, y) * (X.size < 50) for y in X] for x in X]

    call = told(FIRST, "dissimilarities", dissimilarities).call
    assert "..." not in call and ast.parse(call)


def test_every_line_for_k_means_by_hand_takes_two_updates():
    own = marker(NAMES[3])
    for draw in range(1, 101):
        x, start = numbers = own.checks["by_hand"].drawn(draw)
        answer, _ = own.solutions.with_numbers(own.tasks["by_hand"], numbers)
        centres = KMeans(2, init=start[:, None], tol=0).fit(x[:, None]).cluster_centers_
        assert answer["first"] != answer["last"] == set(centres.ravel().round(9))


def test_own_numbers_need_an_id():
    verdict = told(FIRST, "by_hand", {"manhattan": 11, "euclidean": 7}, Variant("", "2027"))
    assert verdict.share == 0 and "Type your id" in verdict.message


@pytest.mark.parametrize(
    ("cells", "variant"),
    [
        (['check = Checker("01_introduction")'], None),
        (["student_id = ' S12 ' # mine", 'Checker("a", year=2027)'], ("s12", "2027")),
        (["student_id = 2026001", 'Checker("a", year="2027/28")'], ("2026001", "2027/28")),
        (["student_id = input()", 'Checker("a", year=2027)'], ("", "2027")),
    ],
)
def test_the_variant_is_read_from_the_notebook(cells, variant):
    assert variant_in(cells) == variant


@pytest.mark.parametrize(
    ("right", "same", "other"),
    [
        (1e-9, 1.000001e-9, 1.1e-9),
        (10**7, 1e7, 10**7 + 1),
        (([1, 2], "a"), [np.array([1.0, 2]), "a"], ([1, 2], "b")),
        ({"k": 2, "sizes": [[1], [2, 3]]}, (2, [(1,), (2, 3)]), (2, [[1], [2]])),
        (frozenset({1, 2}), [2, 1], [1]),
        ([1.0, np.nan], np.array([1, np.nan]), [1, 0]),
        (True, np.True_, False),
    ],
)
def test_results_of_any_form_are_compared(right, same, other):
    expect_same(same, right, "it", 0)
    with pytest.raises(Wrong):
        expect_same(other, right, "it", 0)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_every_student_of_a_class_can_be_right(name):
    own = marker(name)
    for task, exercise in own.tasks.items():
        if isinstance(own.checks.get(task), OwnNumbers):
            for variant in (Variant(f"s{i}", "2027") for i in range(6)):
                answer, _ = own.solutions.with_numbers(
                    exercise, own.checks[task].numbers(task, variant)
                )
                verdict = handed_out(name).verdict(task, Workspace({task: answer}), variant)
                assert verdict.status == "right", (task, variant)
            assert own.worked(task, variant) and own.checks[task].asked(task, variant).statement
            picture = own.checks[task].asked(task, variant).picture
            assert picture is None or repr(picture())


def test_a_right_answer_stays_right_where_rounding_makes_other_inputs_the_shortest(monkeypatch):
    answers = Workspace(marker(FIRST).solutions.variables["minkowski"])
    suite = handed_out(FIRST)
    monkeypatch.setattr("clusterlib.course.checks.inputs.length", lambda case: -len(repr(case)))
    assert suite.verdict("minkowski", answers, None).status == "right"
