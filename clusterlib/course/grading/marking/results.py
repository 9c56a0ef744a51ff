"""What marking a notebook gives, and the folder in which results wait for the next run."""

import json
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path

import cattrs

from ....files.writing import write_whole

OUTCOMES = {
    "right": "✓ Right.",
    "partly": "◐ Partly right.",
    "wrong": "✗ Not right.",
    "blank": "○ Not attempted.",
    "unclear": "? Not in the form that the task asks for.",
    "written": "✎ Marked by your lecturer.",
}


@dataclass(frozen=True)
class TaskResult:
    status: str  # right, partly, wrong, blank, unclear or written
    points: float
    out_of: float
    message: str = ""
    call: str = ""
    code: str = ""  # or the text of a written answer
    picture: str = ""  # a PNG in base64
    picture_text: str = ""
    hidden_failure: str = ""  # for the lecturer's eyes only

    @property
    def basis(self) -> str:
        """What a lecturer saw when they gave points of their own."""
        return digest(float(self.points), self.code.split())


@dataclass(frozen=True)
class Result:
    tasks: dict[str, TaskResult] = field(default_factory=dict)  # empty if nothing could be marked
    notes: list[str] = field(default_factory=list)
    review: list[str] = field(default_factory=list)
    met_limit: bool = False
    student_id: str = ""  # which drew their numbers


class ResultStore:
    """Results by a digest of everything that they depend on."""

    def __init__(self, out: Path) -> None:
        self.folder = out / "state/results"

    def load(self, name: str) -> Result | None:
        try:
            return cattrs.structure(json.loads((self.folder / f"{name}.json").read_bytes()), Result)
        except (OSError, ValueError, cattrs.BaseValidationError):
            return None  # then the student is marked again

    def save(self, name: str, result: Result) -> None:
        write_whole(
            self.folder / f"{name}.json", json.dumps(asdict(result), indent=1), parents=True
        )


def digest(*things: object) -> str:
    return sha256(ascii(things).encode()).hexdigest()[:24]
