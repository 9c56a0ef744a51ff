"""A run as the bytes of a PNG, a GIF, a PDF or an SVG: the same bytes every time."""

from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from ..run import Run
from .layout import Picture, Sheet
from .motion import between, motion
from .payload import GLIDE, PAUSES
from .poster import Inches, Pages, pixels

FRAME = 60  # milliseconds, while marks move in a GIF
MOST_MOVING_FRAMES = 240
PRINT_DPI = 300
FOR_PRINT: Any = {
    "pdf.fonttype": 42,  # TrueType, which can be selected and searched
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "clusterlib",  # or else its ids are random
    "savefig.bbox": "standard",
}


def as_png(run: Run, size: Inches = None, dpi: float | None = None) -> bytes:
    if size or dpi:
        return _printed("png", {}, run, size, dpi)
    file = BytesIO()
    pixels(_poster(run, None)).save(file, "png", compress_level=5)
    return file.getvalue()


def _as_gif(run: Run, size: Inches, dpi: float | None) -> bytes:
    pages = Pages(run.scenes, _captions(run), size)
    steps, pictures, pauses = zip(*_frames(pages.pictures), strict=True)
    dpi = dpi or pages.per_inch
    first, *rest = (pixels(figure, dpi) for figure in map(pages.figure, steps, pictures))
    file, durations = BytesIO(), [*pauses[:-1], 3 * pauses[-1]]
    first.save(file, "gif", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def _as_pdf(run: Run, size: Inches, dpi: float | None) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages  # slow to load

    file, pages = BytesIO(), Pages(run.scenes, _captions(run), size)
    with rc_context(FOR_PRINT), PdfPages(file, metadata={"CreationDate": None}) as document:
        for step in range(len(run.scenes)):
            document.savefig(pages.figure(step), dpi=dpi or PRINT_DPI)
    return file.getvalue()


def _printed(kind: str, metadata: Any, run: Run, size: Inches, dpi: float | None) -> bytes:
    file = BytesIO()
    with rc_context(FOR_PRINT):
        _poster(run, size).savefig(file, format=kind, dpi=dpi or PRINT_DPI, metadata=metadata)
    return file.getvalue()


WRITERS: dict[str, Callable[..., bytes]] = {
    ".gif": _as_gif,
    ".pdf": _as_pdf,
    ".png": as_png,
    ".svg": partial(_printed, "svg", {"Date": None}),
}


def check_page(size: Any, dpi: float | None) -> None:
    if size is not None and not (np.shape(size) == (2,) and all(1 <= side <= 60 for side in size)):
        raise ValueError(f"size is (width, height) in inches, each from 1 to 60, not {size!r}.")
    if dpi is not None and not 20 <= dpi <= 1200:
        raise ValueError(f"dpi is the pixels in an inch, from 20 to 1200, not {dpi!r}.")


def _poster(run: Run, size: Inches) -> Figure:
    scene = run.poster
    words = f"{scene.caption} {scene.question.prompt}" if scene.question else scene.caption
    return Pages([scene], [words], size).figure(0)


def _captions(run: Run) -> list[str]:
    return [
        f"{counter}: {scene.caption}" if (counter := run.counter(step)) else scene.caption
        for step, scene in enumerate(run.scenes)
    ]


def _frames(pictures: list[Picture]) -> Iterator[tuple[int, Picture, int]]:
    """Each frame's step, its picture and how long it stays. A long run moves in fewer frames."""
    before: list[Sheet] = []
    count = min(GLIDE // FRAME, MOST_MOVING_FRAMES // len(pictures))
    eased = (1 - np.cos(np.linspace(0, np.pi, count + 2)[1:-1])) / 2
    for step, rows in enumerate(pictures):
        sheets = [sheet for row in rows for sheet in row]
        moves = {new: motion(old, new) for old, new in zip(before, sheets, strict=False)}
        for share in eased if any(moves.values()) else ():
            moved = {sheet: between(sheet, way, share) for sheet, way in moves.items() if way}
            yield step, [[moved.get(sheet, sheet) for sheet in row] for row in rows], FRAME
        yield step, rows, PAUSES["normal"]
        before = sheets
