"""What the distance table held at each merge. It is overwritten, so a story must take notes."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Indices, Matrix, Vector
from ...distance_table import TIE, DistanceTable
from ...hierarchical import Merge, merges
from ...linkages import Known, Update, complete
from ..own_code import explained

WHOLE_MATRIX = 30  # clusters; of a larger matrix only an excerpt is kept
EXCERPT = 5


@dataclass(frozen=True, eq=False)
class Note:
    """The moment just before a merge."""

    merge: Merge
    pair: tuple[int, int]  # the merging clusters, the one with the earlier object first
    rival: tuple[int, int] | None  # another pair that is just as close
    clusters: Indices  # all of them, or those nearest to the pair
    distances: Matrix  # between these clusters, on the scale of the heights; NaN on the diagonal
    trouble: str  # why a user's linkage could not go on after this merge

    def place(self, cluster: int) -> int:
        return self.clusters.tolist().index(cluster)

    def between(self, a: int, b: int) -> float:
        return self.distances.item(self.place(a), self.place(b))


def take_notes(table: DistanceTable, linkage: Update) -> list[Note]:
    """If a user's linkage fails, another finishes the tree, so that its start can be drawn."""
    notes: list[Note] = []
    troubles: dict[int, str] = {}

    def update(m: Known) -> Vector:
        nonlocal linkage
        try:
            return linkage(m)
        except Exception as error:
            linkage, troubles[len(notes)] = complete, explained(error, "The next update")
            return linkage(m)

    for merge in merges(table, update):
        notes.append(_note(table, merge, troubles.get(len(notes), "")))
    return notes


def _note(table: DistanceTable, merge: Merge, trouble: str) -> Note:
    a, b = table.closest_pair()
    if table.n_clusters <= WHOLE_MATRIX:
        rows = table.rows()
    else:
        nearness = np.minimum(table.row(a), table.row(b))
        nearness[[a, b]] = -1
        rows = np.sort(nearness.argpartition(EXCERPT)[:EXCERPT])
    entries = np.array([table.row(i)[rows] for i in rows.tolist()])
    np.fill_diagonal(entries, np.nan)
    pair = table.cluster.item(a), table.cluster.item(b)
    distances = np.sqrt(entries) if table.squared else entries
    return Note(merge, pair, _rival(table, a, b), table.cluster[rows], distances, trouble)


def _rival(table: DistanceTable, a: int, b: int) -> tuple[int, int] | None:
    limit = table.row(a).item(b) * (1 + TIE)
    for i in (table.nearest <= limit).nonzero()[0].tolist():
        for j in (table.search(i) <= limit).nonzero()[0][:2].tolist():
            if {i, j} != {a, b}:
                return table.cluster.item(i), table.cluster.item(j)
    return None
