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
    """Describe files, and the images below folders: one row each, also written to a CSV `table`.

    It goes on after a bad file, and skips what an earlier run did, as `measure_files` does.

    Parameters
    ----------
    specular
        A folder with each image's specular view under the same name; for one image, its file.
    model
        The file of your own model, whose ratings get the columns own.NAME.
    scheduler
        The address of a Dask cluster to run on.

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
    jobs, own = [], None if model is None else load_rating_model(model)
    extras = [] if model is None else [Path(model)]
    for name, image in found.items():
        views = [image]
        if specular is not None:
            views.append(Path(specular, name) if Path(specular).is_dir() else Path(specular))
        jobs.append(Job({"file": name}, partial(_row, views, own), [*views, *extras]))
    return run_batch(jobs, path, {"job": "describe"}, progress or silent, scheduler)


def nested(row: Row) -> Row:
    """A row in the shape of `Description.to_dict`, with its file and its problem."""
    document: Row = {}
    for column, value in row.items():
        name, _, part = column.partition(".")
        document[name] = document.get(name, {}) | {part: value} if part else value
    return document


def _row(views: list[Path], model: RatingModel | None, _advance: Progress) -> Row:
    row: Row = {}
    for name, value in describe(*views, model=model).to_dict().items():
        parts = value if isinstance(value, dict) else {"": value}
        row |= {f"{name}.{part}".rstrip("."): each for part, each in parts.items()}
    return row
