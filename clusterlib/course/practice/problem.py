"""A problem: what is asked, how an answer is checked, and the worked solution."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from IPython.display import Markdown, display

from ...viz.player.player import Player
from ..checks.expect import as_array, expect
from ..checks.plain import has_blank, is_blank
from ..checks.questions import Judge
from ..checks.verdict import Verdict, Wrong, right

Block: TypeAlias = str | pd.DataFrame | Player  # text is Markdown
TWO_DECIMALS = 0.005


class Part(NamedTuple):
    """One of the things that a problem asks for."""

    right: Any
    judge: Judge
    form: str = "..."  # how to write it


def by_hand(
    right: Any, what: str | list[str], mistakes: Mapping[str, Any], form: str = "..."
) -> Part:
    """Numbers to two decimals. With a `what` for each, they are judged one by one."""

    def judge(got: Any) -> None:
        if isinstance(what, str):
            return expect(got, right, what, mistakes, tolerance=TWO_DECIMALS, reveal=False)
        for i, number in enumerate(as_array(got, (len(what),))):
            known = {why: values[i] for why, values in mistakes.items()}
            by_hand(right[i], what[i], known).judge(number)

    return Part(np.round(right, 2).tolist(), judge, form)


class Page:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks

    def _ipython_display_(self) -> None:
        for block in self.blocks:
            display(Markdown(block) if isinstance(block, str) else block)

    def __repr__(self) -> str:
        return "\n\n".join(map(str, self.blocks))


class Problem(Page):
    """Show it, work it out on paper, then call `check(...)` or `solution()`."""

    def __init__(
        self, title: str, question: Sequence[Block], worked: Sequence[Block], **parts: Part
    ) -> None:
        self.title, self.question, self.worked, self.parts = title, question, worked, parts
        self.answer = {name: part.right for name, part in parts.items()}
        self.form = ", ".join(f"{name}={part.form}" for name, part in parts.items())
        first, *rest = question
        super().__init__([f"**{title}.** {first}", *rest, f"Answer with `.check({self.form})`."])

    def check(self, *parts: Any, **named: Any) -> Verdict:
        """Say whether an answer is right and, if not, where it goes wrong."""
        given = dict(zip(self.parts, parts, strict=False)) | named
        if not given or is_blank(given):
            return Verdict("blank", f"Answer with check({self.form}).")
        if given.keys() != self.parts.keys() or len(given) < len(parts) + len(named):
            return Verdict("unclear", f"Answer with check({self.form}).")
        if has_blank(given):
            return Verdict("wrong", "Replace each ... that is left.")
        try:
            for name, part in self.parts.items():
                part.judge(given[name])
        except Wrong as fault:
            return Verdict("wrong", str(fault))
        return right()

    def solution(self) -> Page:
        return Page(self.worked)
