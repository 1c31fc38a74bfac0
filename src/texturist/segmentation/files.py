"""Finding the boundaries in image files, and writing them as images."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from texturist.core.batch import Batch, run_batch
from texturist.core.files import PathLike, check_output
from texturist.core.jobs import Job, Row
from texturist.core.progress import Progress, silent
from texturist.images.folders import images_for, unique_stems
from texturist.images.writing import check_format, write
from texturist.segmentation.detectors import DEFAULT_DETECTOR, DETECTORS, find_boundaries

TABLE_NAME = "boundaries.csv"


def write_boundaries(
    image: Path, output: Path, method: str, options: Mapping[str, Any], progress: Progress
) -> Row:
    check_format(output, 8)
    check_output(output, [image])
    write(output, find_boundaries(image, method, progress=progress, **options), data=True)
    return {}


def find_boundaries_files(
    images: PathLike | Iterable[PathLike],
    folder: PathLike,
    method: str = DEFAULT_DETECTOR,
    *,
    progress: Progress | None = None,
    **options: Any,
) -> Batch:
    """Find the boundaries in many image files, and write them into a folder.

    Each image gives an 8-bit PNG of the same name, and the table ``boundaries.csv`` lists them. If
    an image fails, the reason is noted in its row and the others go on. Running the same call again
    makes only the files that are missing or out of date.

    Parameters
    ----------
    images : path or list of paths
        Image files, or folders that are searched with their subfolders.
    folder : path
        The folder for the results. It is made if necessary, and must not hold the images.
    method : {"learned", "pb-lite", "canny", "sobel"}, default "learned"
        The detector, as for `find_boundaries`.
    progress : callable, optional
        Called with the fraction of the work that is done, from 0 to 1.
    **options : dict
        The options of the chosen detector, as for `find_boundaries`.

    Returns
    -------
    Batch
        One row for each image, with its "output", "image", "method" and options.

    Examples
    --------
    >>> import texturist as tx
    >>> batch = tx.find_boundaries_files([tx.sample("wood")], "lines", "canny", sigma=3)
    >>> [row["output"] for row in batch.rows], batch.problems
    (['wood.png'], [])
    """
    settings, folder = DETECTORS.settings(method, options), Path(folder)
    found, jobs = images_for(images, folder), []
    for (name, image), stem in zip(found.items(), unique_stems(found), strict=True):
        output = folder / f"{stem}.png"
        labels = {"output": f"{stem}.png", "image": name, "method": method, **settings}
        work = partial(write_boundaries, image, output, method, options)
        jobs.append(Job(labels, work, [image], output))
    return run_batch(jobs, folder / TABLE_NAME, None, progress or silent, verb="boundaries")
