"""Reading files, loading data, distances and standardising."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances
from sklearn.preprocessing import scale

import clusterlib as cl

from .harness import Job


def jobs(seed: int) -> Iterator[Job]:
    rng = np.random.default_rng(seed)
    yield Job("datasets.penguins", cl.datasets.penguins)
    yield Job("datasets.digits", cl.datasets.digits)
    for n, p in ((500, 4), (5_000, 4), (5_000, 100)):
        X = rng.normal(size=(n, p))
        for metric in ("euclidean", "manhattan"):
            yield Job(
                f"pairwise_distances, {metric}, {n:,} x {p}",
                partial(cl.pairwise_distances, X, metric=metric),
                partial(pairwise_distances, X, metric=metric),
                "scikit-learn",
            )
    for n in (500, 200_000):
        X = rng.normal(size=(n, 12))
        yield Job(
            f"standardize, {n:,} x 12",
            partial(cl.standardize, X),
            partial(scale, X),
            "scikit-learn",
        )
    with TemporaryDirectory() as folder:
        yield from _file_jobs(Path(folder), rng)


def _file_jobs(folder: Path, rng: np.random.Generator) -> Iterator[Job]:
    for n in (500, 50_000):
        table = pd.DataFrame(rng.normal(50, 20, (n, 10)).round(2)).add_prefix("x")
        table = table.rename(index="bird {}".format).rename_axis("name")
        path = folder / f"{n}.csv"
        yield Job(
            f"write_table, {n:,} x 10",
            partial(cl.write_table, table, path, decimal=","),
            partial(table.to_csv, path, sep=";", decimal=","),
            "pandas",
        )
        table.to_csv(path, sep=";", decimal=",")
        yield Job(
            f"read_table, {n:,} x 10",
            partial(cl.read_table, path),
            partial(pd.read_csv, path, sep=";", decimal=",", index_col=0),
            "pandas, told the layout",
        )
        yield Job(f"read_views, 2 files of {n:,} x 10", partial(cl.read_views, path, path))
    digits = pd.DataFrame(rng.normal(50, 20, (50_000, 10))).add_prefix("x")
    plain = digits.round(2)
    texts = {name: rng.choice(["red", "dark green", "Smith, J"], len(plain)) for name in "abc"}
    for kind, table in {
        "2 decimals": plain,
        "17 digits": digits,
        "5% empty": plain.mask(rng.random(plain.shape) < 0.05),
        "3 of text": plain.iloc[:, :7].assign(**texts),
        "padded ids": plain.iloc[:, 1:].assign(id=plain.index.map("{:06}".format)),
    }.items():
        table.to_csv(path := folder / f"{kind}.csv", index=False)
        read, peer = partial(cl.read_table, path), partial(pd.read_csv, path)
        yield Job(f"read_table, 50,000 x 10, {kind}", read, peer, "pandas")
