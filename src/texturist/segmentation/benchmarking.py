"""Scoring a folder of images or maps against a folder of people's boundaries."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np

from texturist.core.batch import Batch, run_batch
from texturist.core.errors import check_integer
from texturist.core.files import PathLike
from texturist.core.jobs import Job, Row
from texturist.core.progress import Progress
from texturist.images.folders import find_images
from texturist.images.validation import ImageLike
from texturist.segmentation.scoring import MOST_THRESHOLDS, BoundaryScore, counts_of
from texturist.segmentation.truth import TruthFolder


def score_files(
    images: Iterable[PathLike],
    truth: Path,
    detect: Callable[[Path], ImageLike],
    thresholds: int,
    progress: Progress,
) -> tuple[BoundaryScore | None, Batch]:
    """The score of what `detect` makes of each file; None if any failed, as it would mislead."""
    folder, thresholds = (
        TruthFolder(truth),
        check_integer("thresholds", thresholds, 1, MOST_THRESHOLDS),
    )

    def work(path: Path, _advance: Progress) -> Row:
        people = folder.files_of(path.stem)
        return {"counts": counts_of(detect(path), people, thresholds)}

    found = find_images(images, skip=truth)
    batch = run_batch(
        [Job({"file": name}, partial(work, path), [path]) for name, path in found.items()],
        progress=progress,
    )
    if batch.problems:
        return None, batch
    return BoundaryScore(np.array([row["counts"] for row in batch.rows])), batch
