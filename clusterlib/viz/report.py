"""An analysis as one web page that needs no network, and as a summary in a notebook."""

from base64 import b64encode
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from jinja2 import Environment, PackageLoader

from ..analysis import Analysis
from ..analysis.describing import as_figure
from ..analysis.rule import CONVINCING, ENOUGH, STABLE
from ..files.writing import write_whole
from . import plot
from .figure import Figure
from .render.saving import as_png
from .stories.analysis import as_seen

PAGES = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True)
PAGES.filters["figure"] = lambda value, digits=2: "" if value != value else f"{value:.{digits}f}"
PAGES.filters["shown"] = lambda cell: as_figure(cell) if isinstance(cell, float) else cell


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
    rows, seen, is_map = as_seen(table, verdict)
    title = "A map of Gower's distances" if is_map else "The prepared quantities"
    caption = "A flat picture can hide gaps that are there." * (seen.shape[1] > 2)
    yield "map", plot.scatter(seen, verdict.labels[rows], title, caption, precomputed=is_map)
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


def _image(figure: Figure) -> dict[str, str]:
    return {"png": b64encode(as_png(figure.run)).decode(), "alt": repr(figure)}
