"""Measuring many files into one table."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from texturist.core.batch import Batch, Job, Row, run_batch
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.core.progress import Progress, silent
from texturist.descriptors.family import DESCRIPTORS, measure
from texturist.images.folders import find_images


def measure_files(
    images: PathLike | Iterable[PathLike],
    table: PathLike | None = None,
    features: str = "ps",
    *,
    progress: Progress | None = None,
    **options: Any,
) -> Batch:
    """Measure files, and the images below folders: one row each, also written to a CSV `table`.

    A file that fails is noted in its row and the rest go on. With a table, running the same call
    again measures only what is new or changed.

    Examples
    --------
    >>> import texturist as tx
    >>> batch = tx.measure_files([tx.sample("brick"), tx.sample("grass")], "table.csv", "ps")
    >>> [(row["file"], round(row["pixels.mean"], 2)) for row in batch.rows]
    [('brick.png', 0.44), ('grass.png', 0.46)]
    """
    settings = {"features": features, **DESCRIPTORS.settings(features, options)}
    if table is not None and Path(table).suffix.lower() != ".csv":
        raise TexturistError(f"The table {table} is written as CSV. End its name with .csv.")

    def work(path: Path, _advance: Progress) -> Row:
        return measure(path, features, **options).to_dict()

    found = find_images(images)
    jobs = [Job({"file": name}, partial(work, path), [path]) for name, path in found.items()]
    return run_batch(jobs, None if table is None else Path(table), settings, progress or silent)
