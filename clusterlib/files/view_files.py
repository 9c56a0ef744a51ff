"""`read_views`: several tables about the same objects, lined up by id."""

from collections.abc import Hashable, Iterable
from functools import reduce
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias
from unicodedata import normalize

import pandas as pd

from .matlab import views_in
from .tables import read_table

File: TypeAlias = str | PathLike[str]


def read_views(
    *files: File | Iterable[File], id_column: Hashable = None, **options: Any
) -> list[Any]:
    """A list of views with one row per object, from several tables or from one .mat file.

    Tables are matched by their ids, in order of first appearance. An object that a file lacks
    gets a row of NaN in that view. `id_column=False` matches rows by position instead.
    Further options go to `read_table`.
    """
    groups = [[file] if isinstance(file, str | PathLike) else file for file in files]
    paths = [Path(file) for group in groups for file in group]
    if not paths:
        raise ValueError('There are no files to read. Try read_views("a.csv", "b.csv").')
    if any(path.suffix.lower() == ".mat" for path in paths):
        if len(paths) > 1 or id_column is not None or options:
            raise ValueError("A .mat file holds all the views. Pass it alone, without options.")
        return views_in(paths[0])
    tables = [read_table(path, id_column=id_column, **options) for path in paths]
    if id_column is not False:
        return _by_id(paths, tables)
    for path, table in zip(paths, tables, strict=True):
        if len(table) != len(tables[0]):
            raise ValueError(
                f"{paths[0].name} has {len(tables[0])} rows but {path.name} has {len(table)}, so "
                "they cannot be matched by position. Give the files an id column."
            )
    return tables


def _by_id(paths: list[Path], tables: list[pd.DataFrame]) -> list[pd.DataFrame]:
    for path, table in zip(paths, tables, strict=True):
        _check_ids(path, table)
    if not all(table.index.dtype.kind == "i" for table in tables):
        # 7 in one file is "7" in another.
        tables = [table.set_axis(table.index.astype(str)) for table in tables]
    ids = [table.index for table in tables]
    everyone = ids[0].append(ids[1:]).unique().rename(ids[0].name)
    for place, path in enumerate(paths):
        others = ids[:place] + ids[place + 1 :]
        if others and not any(ids[place].isin(other).any() for other in others):
            raise ValueError(
                f"{path.name} shares no id with another file: it starts with "
                f"{ids[place][:3].tolist()}, not {others[0][:3].tolist()}. Pass id_column=... or "
                "write the ids alike."
            )
    _check_spelling(everyone, ids)
    return [table.reindex(everyone) for table in tables]


def _check_ids(path: Path, table: pd.DataFrame) -> None:
    if isinstance(table.index, pd.RangeIndex):
        texts = table.select_dtypes(exclude="number").nunique().sort_values(ascending=False)
        likeliest = [*texts.index, *table.columns][0]
        raise ValueError(
            f"{path.name} has no clear column of ids, all filled in and all different. Name it, "
            f"as in id_column={likeliest!r}, or pass id_column=False if every "
            "file lists the same objects in the same order."
        )
    if not table.index.is_unique:
        twice = table.index[table.index.duplicated()].tolist()[0]
        raise ValueError(f"{path.name} has the id {twice!r} more than once. Keep one row for it.")
    if "" in table.index:
        row = table.index.get_loc("") + 1
        raise ValueError(f"In {path.name}, object number {row} has no id. Give it one.")


def _check_spelling(everyone: pd.Index, ids: list[pd.Index]) -> None:
    """007 in one file and 7 in another would pass for two objects that each lack a view."""
    seen: dict[str, Hashable] = {}
    shared = reduce(pd.Index.intersection, ids)
    for name in everyone.difference(shared, sort=False).tolist():
        twin = seen.setdefault(normalize("NFKC", str(name)).casefold().lstrip("0"), name)
        if twin != name and not any(name in each and twin in each for each in ids):
            raise ValueError(
                f"One file has the id {twin!r} and another has {name!r}. Write them alike if they "
                "are one object, or rename one if they are two."
            )
