"""What an assignment's checks.py and kept.py are written with. See docs/writing-exercises.md."""

from .checker import Checker
from .expect import (
    as_array,
    as_labels,
    as_number,
    as_parts,
    close,
    expect,
    expect_partition,
    same_partition,
    same_span,
)
from .inputs import Draw
from .kept import Kept
from .kinds import coding, construction, own_numbers
from .questions import Question, markdown_table, number
from .verdict import Wrong
from .watching import DISTANCES

__all__ = [
    "DISTANCES",
    "Checker",
    "Draw",
    "Kept",
    "Question",
    "Wrong",
    "as_array",
    "as_labels",
    "as_number",
    "as_parts",
    "close",
    "coding",
    "construction",
    "expect",
    "expect_partition",
    "markdown_table",
    "number",
    "own_numbers",
    "same_partition",
    "same_span",
]
