"""Packs runs for the browser. Whatever repeats (an array, a mark, a sheet) is sent once."""

import json
import zlib
from base64 import b64encode
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..run import Run
from ..scene import Objects, Question
from ..tracing import Pause
from . import theme
from .layout import Layout, Sheet
from .motion import motion
from .placing import Area, Placed, Raster

# Arrays travel as whole numbers, in these fractions of a unit.
PRECISION = {"xy": 4, "size": 4, "width": 10, "opacity": 50, "fill": 50, "colour": 1, "shape": 1}
PAUSES = {"slow": 2500, "normal": 1100, "fast": 200}  # milliseconds between steps while playing
GLIDE = 600  # milliseconds that marks take to reach their new places
MOST_BESIDE_CODE = 4  # panels; with more, the code goes underneath
NOWHERE = -9999  # pixels


class Pool(dict[str | bytes, Any]):
    """Items without repeats, which are known by their places."""

    def place(self, item: Any) -> int:
        key = item if isinstance(item, bytes) else repr(item)
        return self.setdefault(key, (len(self), item))[0]

    def listed(self) -> list[Any]:
        return [item for _, item in self.values()]


class Packer:
    def __init__(self) -> None:
        self.layout = Layout(live=True)
        self.arrays, self.marks, self.sheets, self.texts = Pool(), Pool(), Pool(), Pool()
        self._seen: dict[Placed | tuple[Objects, Area], Any] = {}

    def run(self, run: Run) -> dict[str, Any]:
        pauses = [scene.pause for scene in run.scenes]
        beside = any(pauses) and all(len(s.panels) <= MOST_BESIDE_CODE for s in run.scenes)
        scenes = []
        before: list[Sheet] = []
        pictures = self.layout.pictures(run.scenes, beside)
        for index, (scene, rows) in enumerate(zip(run.scenes, pictures, strict=True)):
            sheets = [sheet for row in rows for sheet in row]
            scenes.append(
                {
                    "rows": [[self.sheet(sheet) for sheet in row] for row in rows],
                    "motions": list(map(self.motion, before, sheets)),
                    "counter": run.counter(index),
                    "caption": scene.caption,
                    "question": scene.question and self.question(scene.question, rows[0][0]),
                    "code": self.code(pauses, index),
                    "labels": None if scene.labels is None else self.numbers(scene.labels, 1),
                    "values": self.values(scene.values),
                }
            )
            before = sheets
        verdict = next(([i, s.verdict] for i, s in enumerate(run.scenes) if s.verdict), None)
        return {"scenes": scenes, "keys": run.key_steps(), "beside": beside, "verdict": verdict}

    def motion(self, before: Sheet, after: Sheet) -> dict[str, Any] | None:
        if (found := motion(before, after)) is None:
            return None
        return {
            name: [[self.mark(mark) for mark in pair] for pair in pairs]
            for name, pairs in vars(found).items()
        }

    def code(self, pauses: list[Pause | None], index: int) -> dict[str, Any] | None:
        """A scene that has no step shows the code that runs next, with nothing lit."""
        pause = pauses[index]
        near = pause or next(filter(None, pauses[index:] + pauses[index::-1]), None)
        if near is None:
            return None
        packed = {"source": self.texts.place(list(near.source.lines.items()))}
        if pause is None:
            return packed
        return packed | {"line": pause.line, "ran": sorted(pause.ran), "values": pause.values}

    def values(self, values: Mapping[str, ArrayLike]) -> list[tuple[str, int | list[int]]]:
        return [(str(name), self.column(np.asarray(column))) for name, column in values.items()]

    def column(self, values: np.ndarray) -> int | list[int]:
        """Numbers as [their place among the arrays]; anything else as a place among the texts."""
        if values.dtype.kind not in "iuf":
            return self.texts.place(list(map(str, values.tolist())))
        with np.errstate(over="ignore"):
            return [self.arrays.place(values.astype("<f4").tobytes())]

    def objects(self, sheet: Sheet) -> dict[str, Any] | None:
        """Where each object is: at a spot, or in a row that is `band` pixels high."""
        objects, area = sheet.objects, sheet.area
        if sheet.matrix is not None:
            rows = np.asarray(sheet.matrix.rows, dtype=float)
            objects = Objects(np.c_[0 * rows, np.where(rows < 0, np.nan, rows)], in_rows=True)
        if objects is None:
            return None
        if (objects, area) not in self._seen:
            xy, names = area.pixels(objects.xy), objects.names
            self._seen[objects, area] = {
                "xy": self.numbers(np.where(np.isnan(xy), NOWHERE, xy), PRECISION["xy"]),
                "names": None if names is None else self.column(np.array(names, dtype=object)),
                "values": self.values(objects.values),
                "band": max(0.01, round(abs(area.scale.item(1)), 2)) * objects.in_rows,
            }
        return self._seen[objects, area]

    def question(self, question: Question, sheet: Sheet) -> dict[str, Any]:
        spots = (sheet.area.pixels(np.reshape(choice.xy, (-1, 2))) for choice in question.choices)
        return {
            "prompt": question.prompt,
            "names": [choice.name for choice in question.choices],
            "spots": [xy.round(1).tolist() for xy in spots],
            "picks": len(next(iter(question.verdicts))),
            "verdicts": {
                ",".join(map(str, picked)): [bool(verdict.right), verdict.why]
                for picked, verdict in question.verdicts.items()
            },
        }

    def sheet(self, sheet: Sheet) -> int:
        area = sheet.area
        packed = {
            "size": sheet.size,
            "title": sheet.title,
            "area": [round(float(edge), 2) for edge in area.edges],
            "inside": list(map(self.mark, sheet.inside)),
            "surround": list(map(self.mark, sheet.surround)),
            "words": list(map(self.mark, sheet.words)),
            "objects": self.objects(sheet),
        }
        return self.sheets.place(packed)

    def mark(self, mark: Placed) -> int:
        if mark not in self._seen:
            packed = {"kind": type(mark).__name__, **vars(mark)}
            for name, precision in PRECISION.items():
                if name in packed:
                    packed[name] = self.numbers(packed[name], precision)
            if isinstance(mark, Raster):
                packed["rgba"] = (self.arrays.place(mark.rgba.tobytes()), mark.rgba.shape[1])
            self._seen[mark] = self.marks.place(packed)
        return self._seen[mark]

    def numbers(self, values: ArrayLike, precision: int) -> float | list[int]:
        """One number as itself; an array as [its place in the pool]."""
        array = np.asarray(values)
        if array.ndim == 0:
            return round(float(array), 2)
        whole = array if precision == 1 else np.rint(array * precision)
        return [self.arrays.place(whole.astype("<i4").tobytes())]


def pack(
    runs: Mapping[tuple[int, ...], Run], controls: list[dict[str, Any]] | None = None, **more: Any
) -> str:
    """A line of JSON and then the arrays' bytes, compressed and in base 64.

    A run's key holds the option chosen in each of the controls.
    """
    packer = Packer()
    packed_runs = {",".join(map(str, key)): packer.run(run) for key, run in runs.items()}
    payload = {
        "runs": packed_runs,
        "controls": controls,
        "sheets": packer.sheets.listed(),
        "marks": packer.marks.listed(),
        "texts": packer.texts.listed(),
        "arrays": [len(array) // 4 for array in packer.arrays],
        "glide": GLIDE,
        "precision": PRECISION,
        "pauses": PAUSES,
        "palettes": {"light": theme.LIGHT, "dark": theme.DARK},
        "shapes": [shape.round(2).tolist() for shape in theme.SHAPES],
        **more,
    }
    text = json.dumps(payload, separators=(",", ":"), default=np.generic.item)
    data = b"".join([text.encode(), b"\n", *packer.arrays.listed()])
    return b64encode(zlib.compress(data, level=2)).decode()
