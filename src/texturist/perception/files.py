"""Describing many files into one table."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from texturist.core.batch import Batch, run_batch
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.core.jobs import Job, Row
from texturist.core.progress import Progress, silent
from texturist.core.tables import check_table
from texturist.images.folders import find_images
from texturist.perception.description import describe
from texturist.perception.models import current_model, perceptual_model
from texturist.perception.rating_model import RatingModel, load_rating_model


def describe_files(
    images: PathLike | Iterable[PathLike],
    table: PathLike | None = None,
    *,
    specular: PathLike | None = None,
    model: PathLike | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Batch:
    """Describe many image files, and collect the results in one table.

    A file that cannot be described is reported in its row, and the others are still done. If
    `table` is given, a second run skips the files that have not changed.

    Parameters
    ----------
    images : path or iterable of paths
        Image files, or folders to search for images, including their subfolders.
    table : path, optional
        A CSV file to write the rows to. By default nothing is written.
    specular : path, optional
        A folder that holds each image's specular view under the same name. For a single image it
        may be the view's file. See `rate_material`.
    model : path, optional
        The file of your own `RatingModel`. Its ratings go in columns named ``own.NAME``.
    scheduler : str, optional
        The address of a Dask cluster to run on. By default the work runs on this computer.
    progress : callable, optional
        Called from time to time with the fraction of the work that is done, from 0 to 1.

    Returns
    -------
    Batch
        One row for each file. The columns are ``file``, ``problem`` and the entries of
        `Description.to_dict`, with names such as ``scales.regular``.

    Examples
    --------
    >>> import texturist as tx
    >>> row = tx.describe_files(tx.sample("brick")).rows[0]
    >>> row["file"], 1 < row["scales.regular"] < 9
    ('brick.png', True)
    """
    path, found = check_table(table), find_images(images)
    if specular is not None and not Path(specular).is_dir() and len(found) > 1:
        raise TexturistError(f"For several images, {specular} must be a folder of specular views.")
    perceptual = current_model()
    jobs, own = [], None if model is None else load_rating_model(model)
    extras = [] if model is None else [Path(model)]
    for name, image in found.items():
        views = [image]
        if specular is not None:
            views.append(Path(specular, name) if Path(specular).is_dir() else Path(specular))
        jobs.append(Job({"file": name}, partial(_row, views, own, perceptual), [*views, *extras]))
    return run_batch(
        jobs, path, {"job": "describe", "model": perceptual}, progress or silent, scheduler
    )


def nested(row: Row) -> Row:
    """Turn a flat row into the nested form of `Description.to_dict`, plus file and problem."""
    document: Row = {}
    for column, value in row.items():
        name, _, part = column.partition(".")
        document[name] = document.get(name, {}) | {part: value} if part else value
    return document


def _row(views: list[Path], model: RatingModel | None, perceptual: str, _advance: Progress) -> Row:
    with perceptual_model(perceptual):  # a Dask worker must not choose another
        description = describe(*views, model=model)
    row: Row = {}
    for name, value in description.to_dict().items():
        parts = value if isinstance(value, dict) else {"": value}
        row |= {f"{name}.{part}".rstrip("."): each for part, each in parts.items()}
    return row
