"""Measuring many files into one table."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from texturist.core.batch import Batch, run_batch
from texturist.core.files import PathLike, path_of
from texturist.core.jobs import Job, Row
from texturist.core.progress import Progress, silent
from texturist.core.tables import check_table
from texturist.descriptors.family import DESCRIPTORS, averages_frames, measure
from texturist.images.folders import find_images, image_names


def measure_files(
    images: PathLike | Iterable[PathLike],
    table: PathLike | None = None,
    features: str | Sequence[str] = "ps",
    *,
    mask: PathLike | None = None,
    frames: bool | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Batch:
    """Measure many image files, giving a table with one row for each.

    If a file fails, the reason is noted in its row and the others go on.

    Parameters
    ----------
    images : path or list of paths
        Image files, or folders that are searched with their subfolders.
    table : path, optional
        A CSV file to write the rows to. Running the same call again then measures only the files
        that are new or have changed.
    features : str or list of str, default "ps"
        The descriptors, as for `measure`.
    mask : path, optional
        One mask for all the images, which is white at the pixels to measure.
    frames : bool, optional
        If True, each folder or file that is given is one sequence of frames, and gets one row of
        averages. By default a file's frames are averaged only if "material" is among the features.
    scheduler : str, optional
        The address of a Dask scheduler to run on, such as ``"tcp://HOST:8786"``. By default the
        work runs on this machine.
    progress : callable, optional
        Called with the fraction of the work that is done, from 0 to 1.
    **options : dict
        The options of the chosen descriptors, as for `measure`.

    Returns
    -------
    Batch
        One row for each file, with its name under "file" and each value under its own name.

    Examples
    --------
    >>> import texturist as tx
    >>> batch = tx.measure_files([tx.sample("brick"), tx.sample("grass")], "table.csv", "ps")
    >>> [(row["file"], round(row["pixels.mean"], 2)) for row in batch.rows]
    [('brick.png', 0.44), ('grass.png', 0.46)]
    """
    chosen = DESCRIPTORS.settings_of_each(features, options)
    table = check_table(table)
    named = {key: path for name in chosen for key, path in DESCRIPTORS.files(name, options).items()}
    if mask is not None:
        named["mask"] = path_of("mask", mask)
    if frames:
        given = [images] if isinstance(images, str | os.PathLike) else images
        found = {os.fspath(source): Path(source) for source in given}
    else:
        found = find_images(images, videos=averages_frames(chosen, frames))

    keywords = options | {key: Path(path) for key, path in named.items()}

    def work(path: Path, _advance: Progress) -> Row:
        return measure(path, features, frames=frames, **keywords).to_dict()

    def inputs(path: Path) -> list[Path]:
        frame_files = [path / name for name in image_names(path)] if path.is_dir() else []
        return [*(frame_files or [path]), *map(Path, named.values())]

    jobs = [Job({"file": name}, partial(work, path), inputs(path)) for name, path in found.items()]
    settings = {"features": list(chosen), "options": repr(chosen), "frames": frames, **named}
    return run_batch(jobs, table, settings, progress or silent, scheduler)
