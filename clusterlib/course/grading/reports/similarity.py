"""Finds students whose code is nearly the same, whatever its names, comments and spacing."""

import builtins
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from pygments.lexers import PythonLexer
from pygments.token import Comment, Name, String
from rapidfuzz import fuzz
from rapidfuzz.process import cdist

ALIKE = 90  # per cent of the tokens, in the same order
SHORTEST_ANSWER, LEAST_EVIDENCE = 20, 50  # tokens: people write the same short line unaided
LARGEST_CIRCLE = 10  # more students than this, or than half the class, share an obvious answer


def lookalikes(
    answers: Mapping[Any, Mapping[str, str]], starters: Mapping[str, str]
) -> dict[tuple, list[str]]:
    """`answers` holds each student's code by task. Gives each pair's alike tasks."""
    students = list(answers)
    largest = max(2, min(len(students) // 2, LARGEST_CIRCLE))
    shared: dict[tuple, dict[str, int]] = defaultdict(dict)
    for task, starter in starters.items():
        given = _lines(starter)
        tokens = [_own_tokens(answers[student].get(task, ""), given) for student in students]
        alike = cdist(tokens, tokens, scorer=fuzz.ratio, score_cutoff=ALIKE) > 0
        lengths = np.array([len(each) for each in tokens])
        is_telling = (alike.sum(axis=1) <= largest) & (lengths >= SHORTEST_ANSWER)
        for i, j in np.argwhere(alike & np.outer(is_telling, is_telling)):
            if i != j:
                shared[students[i], students[j]][task] = min(lengths[i], lengths[j])
    return {
        pair: list(tasks) for pair, tasks in shared.items() if sum(tasks.values()) >= LEAST_EVIDENCE
    }


def _own_tokens(code: str, given: list[list[str]]) -> list[str]:
    return [token for line in _lines(code) if line not in given for token in line]


def _lines(code: str) -> list[list[str]]:
    """Each line's tokens. All names that the student chose become one."""
    lines: list[list[str]] = [[]]
    for kind, text in PythonLexer().get_tokens(code):
        if "\n" in text:
            lines.append([])
        if text.strip() and kind not in Comment and kind not in String:
            is_chosen = kind in Name and lines[-1][-1:] != ["."] and not hasattr(builtins, text)
            lines[-1].append("name" if is_chosen else text)
    return lines
