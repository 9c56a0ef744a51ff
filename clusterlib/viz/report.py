"""An analysis as one web page that needs no network, and as a summary in a notebook."""

from base64 import b64encode
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader

from ..analysis import Analysis
from ..analysis.describing import as_figure
from ..analysis.rule import CONVINCING, ENOUGH, STABLE
from ..distances import pairwise_distances
from ..files.writing import write_whole
from . import plot
from .figure import Figure
from .render.saving import as_png

PAGES = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True)
PAGES.filters["figure"] = lambda value, digits=2: "" if value != value else f"{value:.{digits}f}"
PAGES.filters["shown"] = lambda cell: as_figure(cell) if isinstance(cell, float) else cell
MOST_DRAWN = 3000


def summary(analysis: Analysis) -> str:
    return PAGES.get_template("summary.html").render(analysis=analysis)


def report(analysis: Analysis) -> str:
    images = {name: _image(figure) for name, figure in _figures(analysis)}
    limits = {"convincing": CONVINCING, "enough": ENOUGH, "stable": STABLE}
    return PAGES.get_template("report.html").render(analysis=analysis, images=images, **limits)


def save_report(analysis: Analysis, path: str | PathLike[str]) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise ValueError(
            "The report is a web page: end its name in .html. For the labels, use "
            "write_table(analysis.labelled(), ...)."
        )
    write_whole(Path(path).expanduser(), report(analysis))


def _figures(analysis: Analysis) -> Iterator[tuple[str, Figure]]:
    table, verdict = analysis.table_, analysis.verdict_
    yield "map", _overview(analysis)
    if analysis.n_clusters_ > 1:
        yield "profiles", plot.profiles(table.columns, verdict.labels)
    curves = [
        plot.curves(
            list(each.scores),
            list(each.scores.values()),
            each.family,
            x_label="k",
            y_label=each.criterion,
        )
        for each in verdict.candidates
    ]
    caption = "How each family chose its k: the lowest BIC, the highest lifetime or silhouette."
    yield "criteria", plot.grid(curves, 2 if len(curves) == 4 else None, caption)


def _overview(analysis: Analysis) -> Figure:
    """The objects as the chosen method saw them, flattened if need be."""
    table, chosen = analysis.table_, analysis.verdict_.chosen
    labels, caption = analysis.verdict_.labels, "A flat picture can hide gaps that are there."
    if not table.quantities.size or (chosen and chosen.family == "medoids"):
        rows = slice(None, None, 1 + len(labels) // 1000)
        D = pairwise_distances(table.mixed[rows], metric="gower")
        return plot.scatter(
            D, labels[rows], "A map of Gower's distances", caption, precomputed=True
        )
    rows = slice(None, None, 1 + len(labels) // MOST_DRAWN)
    names = table.mixed.select_dtypes("number").columns
    X = pd.DataFrame(table.quantities, columns=names)
    return plot.scatter(
        X[rows], labels[rows], "The prepared quantities", caption * (len(names) > 2)
    )


def _image(figure: Figure) -> dict[str, str]:
    return {"png": b64encode(as_png(figure.run)).decode(), "alt": repr(figure)}
