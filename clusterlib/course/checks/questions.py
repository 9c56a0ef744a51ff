"""A question in parts, each of which earns an equal share of the points."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .expect import as_array, as_parts, expect
from .plain import has_blank, is_blank
from .verdict import Drawing, Verdict, Wrong, drawn, right

Judge: TypeAlias = Callable[[Any], object]  # raises Wrong, and may return a remark
WHOLE = ""  # the name of the only part


@dataclass(frozen=True)
class Question:
    statement: str  # Markdown
    parts: Mapping[str, Judge] = field(default_factory=dict)
    remark: str = ""  # on a right answer
    picture: Drawing = None  # shown with the statement

    def verdict(self, answer: Any) -> Verdict:
        faults, remark = {}, self.remark
        for name, given in zip(self.parts, split(answer, self.parts), strict=True):
            try:
                if has_blank(given):
                    raise Wrong("Still to do." if is_blank(given) else "Replace each ... in it.")
                said = self.parts[name](given)
                remark = said if isinstance(said, str) else remark
            except Wrong as fault:
                faults[name] = fault
        if not faults:
            return right(remark)
        lines = [f"{name}: {fault}" if name else str(fault) for name, fault in faults.items()]
        picture = drawn(next((fault.picture for fault in faults.values() if fault.picture), None))
        if good := len(self.parts) - len(faults):
            lines.insert(0, f"That is {good} of the {len(self.parts)} parts.")
        share = good / len(self.parts)
        return Verdict("partly" if good else "wrong", "\n".join(lines), "", picture, share)


def split(answer: Any, parts: Collection[str]) -> list[Any]:
    if list(parts) == [WHOLE]:
        return [answer]
    if isinstance(answer, Mapping) and set(answer) <= set(parts):
        return [answer.get(name, ...) for name in parts]
    return as_parts(answer, *parts)


def number(value: ArrayLike, mistakes: Mapping[str, ArrayLike] = {}, *, decimals: int = 2) -> Judge:
    """Accepts a number, or a list of them, that is right when rounded to these decimals."""

    def judge(got: Any) -> None:
        got = as_array(got, np.shape(value))
        half = 0.5 * 10.0**-decimals
        near = {f"That is close. Round to {decimals} decimals, and only at the end.": got}
        known = {**mistakes, **(near if np.allclose(got, value, rtol=0, atol=3 * half) else {})}
        expect(got, value, "your answer", known, tolerance=half, reveal=False)

    return judge


def markdown_table(values: ArrayLike, rows: Iterable[str], columns: Iterable[str]) -> str:
    columns = list(columns)
    lines = [["", *columns], ["---"] + ["--:"] * len(columns)]
    for name, row in zip(rows, np.asarray(values), strict=True):
        lines.append([f"**{name}**", *(f"{value:g}" for value in row)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
