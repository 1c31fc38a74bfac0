"""Scoring a folder of images or maps against a folder of boundaries that people drew."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from texturist.core.batch import run_batch
from texturist.core.errors import TexturistError, check_integer
from texturist.core.files import PathLike
from texturist.core.jobs import Job, Row
from texturist.core.progress import Progress, silent
from texturist.images.folders import find_images
from texturist.segmentation.detectors import DEFAULT_DETECTOR, DETECTORS, find_boundaries
from texturist.segmentation.scoring import MOST_THRESHOLDS, BoundaryScore, counts_of
from texturist.segmentation.truth import TruthFolder

_PROBLEMS_SHOWN = 5


def score_boundaries_files(
    images: PathLike | Iterable[PathLike],
    truth: PathLike,
    method: str | None = DEFAULT_DETECTOR,
    *,
    thresholds: int = 99,
    progress: Progress | None = None,
    **options: Any,
) -> BoundaryScore:
    """Score a boundary detector on image files, against a folder of ground truth.

    Parameters
    ----------
    images : path or list of paths
        Image files, or folders that are searched with their subfolders.
    truth : path
        The folder of true boundaries. For an image called NAME, it holds a BSDS ``NAME.mat``, or
        ``NAME.png``, or one PNG for each person: ``NAME_1.png`` and so on, or any in ``NAME/``.
    method : {"learned", "pb-lite", "canny", "sobel"} or None, default "learned"
        The detector to run. With None, the images are already a detector's output, light on the
        boundaries, and are scored as they are.
    thresholds : int, default 99
        The number of thresholds to try, evenly spaced between 0 and 1. The most is 1000.
    progress : callable, optional
        Called with the fraction of the work that is done, from 0 to 1.
    **options : dict
        The options of the chosen detector, as for `find_boundaries`.

    Returns
    -------
    BoundaryScore
        The score over all the images.

    Raises
    ------
    TexturistError
        If any image cannot be read or has no ground truth, as a score of the others would mislead.

    See Also
    --------
    score_boundaries : The same for maps in memory, and how they are matched.

    Examples
    --------
    >>> import texturist as tx
    >>> step = np.tile(np.arange(200) >= 100, (150, 1))
    >>> tx.write("photos/step.png", step)
    >>> tx.write("truth/step.png", np.diff(step, prepend=False))
    >>> score = tx.score_boundaries_files("photos", "truth", "canny")
    >>> score.ods > 0.99, score.tolerance, score.suppression
    (True, 0.0075, 'detector')
    """
    if method is not None:
        DETECTORS.settings(method, options)
    elif options:
        raise TexturistError(f"{next(iter(options))} is an option of a method. Give the method.")
    thresholds = check_integer("thresholds", thresholds, 1, MOST_THRESHOLDS)
    folder = TruthFolder(Path(truth))

    def work(path: Path, _advance: Progress) -> Row:
        people = folder.files_of(path.stem)
        found = path if method is None else find_boundaries(path, method, **options)
        return {"counts": counts_of(found, people, thresholds)}

    paths = find_images(images, skip=Path(truth))
    jobs = [Job({"file": name}, partial(work, path), [path]) for name, path in paths.items()]
    batch = run_batch(jobs, progress=progress or silent)
    if failed := sum(bool(row["problem"]) for row in batch.rows):
        raise TexturistError(
            f"{failed} of {len(jobs)} images could not be scored, so there is no score. "
            + " ".join(batch.problems[:_PROBLEMS_SHOWN])
        )
    counts = np.array([row["counts"] for row in batch.rows])
    return BoundaryScore(counts, suppression="none" if method is None else "detector")
