"""`analyze`: run the rule on a table, and keep what a write-up needs."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from ..core.arrays import Data
from ..core.estimator import Estimator
from ..core.parameters import Seed, Several, random_generator
from ..core.progress import with_progress
from ..files.tables import read_table
from ..metrics.agreement import adjusted_rand_score
from .candidates import Candidate
from .chains import Chains
from .describing import portraits, profiles
from .preparing import Prepared, prepare
from .rule import CONVINCING, MOST_BY_GOWER, STABLE, Step, Verdict, beats_noise, rule
from .valleys import FEWEST, JoinedMixture


def analyze(table: Data | str | PathLike[str], **options: Any) -> "Analysis":
    """Prepare a table or a file, test it for clusters, choose a method and k, and describe them."""
    if isinstance(table, str | PathLike):
        return Analysis(**options).fit(read_table(table)).from_file(Path(table).name, {}, [])
    return Analysis(**options).fit(table)


@dataclass(eq=False, repr=False)
class Analysis(Estimator[Step]):
    """`scale=False` keeps the columns' own units, as for places on a map."""

    _: KW_ONLY
    max_clusters: Several = 40
    scale: bool = True
    random_state: Seed = 0

    def steps(self, X: Data) -> Iterator[Step]:
        self._check_parameters()
        table = prepare(X, self.scale)
        if (n := len(table.mixed)) < 3 * FEWEST:
            raise ValueError(
                f"{n} rows are too few to tell clusters from chance; it takes {3 * FEWEST}. Look "
                "at a dendrogram instead."
            )
        return rule(table, min(self.max_clusters, n // FEWEST), random_generator(self.random_state))

    def _keep(self, steps: Iterator[Step]) -> None:
        table, *_, verdict = with_progress(steps, "Comparing methods", 6)
        assert isinstance(table, Prepared) and isinstance(verdict, Verdict)
        self.table_, self.verdict_, self._source = table, verdict, ""
        self.model_ = verdict.chosen and verdict.chosen.model
        self.labels_ = table.for_all_rows(labels := verdict.labels)
        self.n_clusters_, self.choices_ = len(np.unique(labels)), table.choices
        self.profiles_ = profiles(table, labels)
        self.clusters_ = portraits(table, labels, verdict.stability)
        self.candidates_ = pd.DataFrame([_row(each, verdict) for each in verdict.candidates])
        self.doubts_ = list(self._doubts())

    def from_file(self, name: str, options: dict[str, Any], dropped: list) -> Self:
        """Note how the table was read, for `code_`."""
        arguments = ", ".join([repr(name), *(f"{key}={value!r}" for key, value in options.items())])
        drop = f".drop(columns={dropped!r})" if dropped else ""
        self._source = f"table = cl.read_table({arguments}){drop}\n"
        return self

    @property
    def code_(self) -> str:
        """Code that gives the same labels from `table`."""
        start, chosen = f"import clusterlib as cl\n\n{self._source}", self.verdict_.chosen
        if chosen is None:
            return f"{start}labels = cl.analysis.{self!r}.fit_predict(table)"
        fit = "fit_predict(X)"
        if chosen.family == "medoids" and len(self.table_.mixed) > MOST_BY_GOWER:
            fit = f"fit(X.sample({MOST_BY_GOWER}, random_state=0)).predict(X)"
        home = "cl.analysis" if isinstance(chosen.model, JoinedMixture | Chains) else "cl"
        lines = [
            f"prepared = cl.analysis.prepare(table{'' if self.scale else ', scale=False'})",
            f"X = prepared.{chosen.form}",
            f"labels = {home}.{chosen.call}.{fit}",
            *["labels = prepared.by_majority(labels)"] * (chosen.form == "blurred"),
            *["labels = prepared.for_all_rows(labels)"] * (not self.table_.used.all()),
        ]
        return start + "\n".join(lines)

    @property
    def conclusion_(self) -> str:
        if self.n_clusters_ == 1:
            return "No clusters: no method found groups that are clearer than those of noise."
        sizes = ", ".join(f"{size:,}" for size in self.clusters_["size"])
        strength = "The evidence is weak." if self.doubts_ else "They beat noise, and are stable."
        return f"{self.n_clusters_} clusters, of {sizes} objects. {strength}"

    def _doubts(self) -> Iterator[str]:
        if (chosen := self.verdict_.chosen) is None:
            if len(self.table_.mixed) < 100:
                yield "With so few rows, only clusters that lie well apart could have shown."
            return
        if chosen.evidence < 2 * CONVINCING:
            yield f"The clusters beat noise by only {chosen.evidence:.1f} standard deviations."
        if shaky := np.flatnonzero(self.verdict_.stability < STABLE).tolist():
            yield f"Cluster(s) {', '.join(map(str, shaky))} often do not come back in resamples."
        if tiny := np.flatnonzero(np.bincount(self.verdict_.labels) < FEWEST).tolist():
            yield f"Cluster(s) {', '.join(map(str, tiny))} are tiny: outliers, or typing errors?"
        if chosen.close_ks and not isinstance(chosen.model, JoinedMixture):
            yield f"k = {' or '.join(map(str, chosen.close_ks))} fits nearly as well."
        if self.n_clusters_ >= self.max_clusters:
            yield f"There may be more clusters than max_clusters={self.max_clusters}."

    def labelled(self) -> pd.DataFrame:
        """The table as it was given, with a column `cluster`."""
        self._check_fitted()
        return self.table_.original.assign(cluster=self.labels_)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the report, as one HTML file."""
        from ..viz.report import save_report  # pictures are loaded only when asked for

        self._check_fitted()
        save_report(self, path)

    def _repr_html_(self) -> str | None:
        from ..viz.report import summary

        return summary(self) if hasattr(self, "labels_") else None


def _row(candidate: Candidate, verdict: Verdict) -> dict[str, Any]:
    outcome = "runner-up" if candidate.mean_stability >= STABLE else "unstable"
    outcome = outcome if verdict.chosen and beats_noise(candidate) else "no clearer than noise"
    return {
        "family": candidate.family,
        "model": candidate.call,
        "n_clusters": candidate.k,
        "chosen by": candidate.criterion,
        "close k": candidate.close_ks,
        "evidence": candidate.evidence,
        "stability": candidate.mean_stability,
        "agreement": adjusted_rand_score(verdict.labels[candidate.rows], candidate.labels),
        "outcome": "chosen" if candidate is verdict.chosen else outcome,
    }
