"""What the player says about a merge, and what it asks."""

from itertools import combinations

import numpy as np

from ...distance_table import TIE
from ..panels import counted, distinct_numbers, number
from ..scene import Choice, Question, Verdict
from .merge_log import Note
from .merge_pictures import Pictures

MEASURES = {
    "single": "their closest pair is {} apart",
    "complete": "their farthest pair is {} apart",
    "average": "their pairs are on average {} apart",
    "weighted": "their weighted mean distance is {}",
    "centroid": "their means are {} apart",
    "median": "their centres are {} apart",
    "ward": "their Ward distance is {}",
    "own": "your linkage gives {}",
}
UPDATES = {
    "single": "min({ac}, {bc})",
    "complete": "max({ac}, {bc})",
    "average": "({n_a} × {ac} + {n_b} × {bc}) / {n}",
    "weighted": "({ac} + {bc}) / 2",
}


class Words:
    def __init__(self, pictures: Pictures) -> None:
        self.pictures, self.stage = pictures, pictures.stage
        self.tree, self.notes, self.linkage = pictures.tree, pictures.notes, pictures.linkage

    def name(self, cluster: int) -> str:
        return self.stage.group(self.tree.members(cluster))

    def merge(self, made: int) -> str:
        a, b = (note := self.notes[made]).pair
        height = note.merge.height
        text = f"Merge {self.name(a)} with {self.name(b)}: {self._reason(a, b, number(height))}"
        if self.linkage == "ward":
            text += f"; the sum of squares rises by {number(height**2 / 2)}"
        if note.rival:
            c, d = map(self.name, note.rival)
            return f"{text}. A tie with {c} and {d}: the earlier objects go first."
        if before := self._inverted(made):
            return f"{text}. An inversion: the merge before was higher, at {before}."
        return f"{text}."

    def brief(self, made: int) -> str:
        note = self.notes[made]
        remark = " (a tie)" if note.rival else " (an inversion)" if self._inverted(made) else ""
        return f"{' + '.join(map(self.name, note.pair))} at {number(note.merge.height)}{remark}"

    def update(self, made: int, predict: bool) -> str:
        """Works out the new row's smallest entry, unless that could give the next merge away."""
        before, after = self.notes[made - 1 : made + 1]
        (a, b), size = before.pair, self.tree.size
        new = self.tree.n + made - 1
        row = after.distances[after.place(new)]
        c = after.clusters[np.nanargmax(row) if predict else np.nanargmin(row)]
        ac, bc = number(before.between(a, c)), number(before.between(b, c))
        opening = f"Two rows become one. From {self.name(new)} to {self.name(c)}"
        result = number(after.between(new, c))
        if formula := UPDATES.get(self.linkage):
            working = formula.format(ac=ac, bc=bc, n_a=size[a], n_b=size[b], n=size[new])
            return f"{opening}: {working} = {result}."
        return f"{opening}: {result}, in place of {ac} and {bc}."

    def cut(self, k: int, threshold: float | None = None) -> str:
        tree = self.tree
        sizes = tree.size[tree.clusters(tree.n - k)].tolist()
        result = counted(k, "cluster")
        if 1 < k <= 8:
            listed = ", ".join(f"{size:,}" for size in sizes[:-1])
            result += f", of {listed} and {sizes[-1]:,} objects"
        if threshold is not None:
            return f"A cut at height {number(threshold)} leaves {result}."
        below, above = tree.tree[: tree.n - k, 2].max(initial=0), tree.tree[tree.n - k :, 2]
        if k == 1:
            return f"A cut above {number(below)} leaves {result}."
        if tree.line_height(k) is None:
            cause = "a tie" if below == above.min() else "an inversion"
            return f"Stopping early leaves {result}. Because of {cause}, no level line cuts there."
        low, high = distinct_numbers(below, above.min(), most=17)
        return f"A cut between {low} and {high} leaves {result}."

    def question(self, made: int) -> Question:
        note, xy = self.notes[made], self.stage.xy
        choices = [Choice(self.name(c), xy[self.tree.members(c)]) for c in note.clusters]
        pairs = combinations(range(len(choices)), 2)
        verdicts: dict[tuple[int, ...], Verdict] = {
            (i, j): self._verdict(note, *note.clusters[[i, j]]) for i, j in pairs
        }
        return Question("Which two clusters merge next? Click both.", choices, verdicts)

    def _verdict(self, note: Note, a: int, b: int) -> Verdict:
        distance, least = note.between(a, b), note.between(*note.pair)
        pair = f"{self.name(a)} and {self.name(b)}"
        if distance > least * (1 + TIE):
            shown, smaller = distinct_numbers(distance, least, most=17)
            why = self._reason(a, b, shown)
            return Verdict(False, f"Not {pair}: {why}. Another pair has only {smaller}.")
        why = f"Yes, {pair}: {self._reason(a, b, number(distance))}"
        if note.rival:
            return Verdict(True, f"{why}, tied for the smallest entry. Either pair is right.")
        return Verdict(True, f"{why}, the smallest entry in the matrix.")

    def _reason(self, a: int, b: int, value: str) -> str:
        if max(a, b) < self.tree.n and self.linkage != "own":
            return f"they are {value} apart"
        reason = MEASURES[self.linkage].format(value)
        if self.linkage in ("single", "complete") and self.stage.names:
            i, j = map(self.stage.name, self.pictures.deciding_objects(a, b))
            return f"{reason} ({i} to {j})"
        return reason

    def _inverted(self, made: int) -> str | None:
        """The height of the merge before, if that was higher."""
        before, now = self.tree.tree[[max(made - 1, 0), made], 2]
        return distinct_numbers(before, now, most=17)[0] if before > now else None
