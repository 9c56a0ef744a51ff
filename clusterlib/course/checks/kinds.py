"""The kinds of check that an assignment's checks.py can define, each named after its task."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ..assignment import Variant
from .inputs import Arguments, Inputs, accepted
from .questions import WHOLE, Question

Numbers: TypeAlias = Callable[[np.random.Generator], Arguments | None]  # None: draw again


@dataclass(frozen=True)
class Coding:
    inputs: Inputs
    judge: Callable[..., None] | None
    tolerance: float | Callable[..., float]
    allow: Sequence[str]
    ban: Sequence[str]
    remark: str
    passed: set[int] = field(default_factory=set)  # most of a class gives the same results


@dataclass(frozen=True)
class OwnNumbers:
    question: Callable[..., Question]
    draw: Numbers
    original: Arguments
    stock: int  # of draws whose answers are sealed; with none, the question judges for itself

    def number(self, name: str, variant: Variant | None) -> int:
        """Of the student's draw. The original numbers are draw 0."""
        if variant is None:
            return 0
        seed = seed_from(name, *variant)
        return 1 + seed % self.stock if self.stock else seed

    def drawn(self, number: int) -> Arguments:
        return _drawn(self.draw, number) if number else self.original

    def numbers(self, name: str, variant: Variant | None) -> Arguments:
        return self.drawn(self.number(name, variant))

    def asked(self, name: str, variant: Variant | None) -> Question:
        return self.question(*self.numbers(name, variant))


Check: TypeAlias = Coding | Question | OwnNumbers


def coding(
    judge: Callable[..., None] | None = None,
    *,
    tolerance: float | Callable[..., float] = 1e-12,
    allow: Sequence[str] = (),
    ban: Sequence[str] = (),
    remark: str = "",
) -> Callable[[Inputs], Coding]:
    """Marks the input generator of a function, whose results must be those of the solution.

    Where several results are right, `judge(result, *arguments)` decides, by raising Wrong.
    """
    return lambda inputs: Coding(inputs, judge, tolerance, allow, ban, remark)


def construction(judge: Callable[[Any], str | None]) -> Question:
    """Marks the check of a value that has many right answers. It may return a remark."""
    return Question("", {WHOLE: judge})


def own_numbers(
    draw: Numbers, original: Arguments, stock: int = 0
) -> Callable[[Callable[..., Question]], OwnNumbers]:
    """Marks a function from numbers to a Question. A notebook with no year gets `original`.

    With a `stock` of so many draws, the solution gives the answers, and the Question has no parts.
    """
    return lambda question: OwnNumbers(question, draw, original, stock)


@lru_cache(maxsize=1024)
def _drawn(draw: Numbers, seed: int) -> Arguments:
    return accepted(draw, np.random.default_rng(seed))


def seed_from(*words: str) -> int:
    return int.from_bytes(sha256("\n".join(words).encode(errors="replace")).digest()[:4])


def defined_in(path: Path) -> dict[str, Any]:
    """Runs a file afresh, so that a corrected one needs no new kernel."""
    variables = {"__name__": path.stem, "__file__": str(path)}
    if path.exists():
        exec(compile(path.read_bytes(), path, "exec"), variables)
    return variables
