"""`clusterlib analyze`: from a file to a report and a table of labels."""

from pathlib import Path
from typing import Any

from ..analysis import Analysis
from ..files.saving import table_as_text, with_names_as_columns
from ..files.tables import read_table
from ..files.writing import write_into
from ..viz.report import report


def run(
    file: Path,
    out: Path | None,
    drop: list[str],
    max_clusters: int | None,
    no_scale: bool,
    **reading: Any,
) -> None:
    options = {name: value for name, value in reading.items() if value is not None}
    options |= {"header": options["header"] == "True"} if "header" in options else {}
    options |= {"id_column": False} if reading["id_column"] == "False" else {}
    try:
        table = read_table(file, **options)
    except ValueError as error:
        raise ValueError(f"{error} (Here, skip=[1, 2] is written --skip 1 2, and so on.)") from None
    by_text = {str(name): name for name in table}
    if unknown := [name for name in drop if name not in by_text]:
        raise ValueError(f"{file.name} has no column {unknown[0]!r}. It has {list(by_text)[:20]}.")
    dropped = [by_text[name] for name in drop]
    most = Analysis.max_clusters if max_clusters is None else max_clusters
    analysis = Analysis(max_clusters=most, scale=not no_scale)
    analysis.fit(table.drop(columns=dropped)).from_file(file.name, options, dropped)
    labelled = with_names_as_columns(table.assign(cluster=analysis.labels_))
    out = out or Path(f"{file.stem}-analysis")
    labels = table_as_text(labelled, reading["decimal"] or ".")
    write_into(out, {"report.html": report(analysis), "labels.csv": labels})
    print(analysis.conclusion_, *analysis.doubts_, f"See {out / 'report.html'}", sep="\n")
