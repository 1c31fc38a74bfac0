"""Boundaries from files to files."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from texturist.core.batch import Batch, run_batch
from texturist.core.files import PathLike, check_output
from texturist.core.jobs import Job, Row
from texturist.core.progress import Progress
from texturist.images.folders import images_for, unique_stems
from texturist.images.writing import check_format, write
from texturist.segmentation.detectors import DETECTORS, find_boundaries

TABLE_NAME = "boundaries.csv"


def write_boundaries(
    image: Path, output: Path, method: str, options: Mapping[str, Any], progress: Progress
) -> Row:
    check_format(output, 8)
    check_output(output, [image])
    write(output, find_boundaries(image, method, progress=progress, **options), data=True)
    return {}


def write_all_boundaries(
    images: Iterable[PathLike],
    folder: Path,
    method: str,
    options: Mapping[str, Any],
    progress: Progress,
) -> Batch:
    """A PNG of each image's name in `folder`, and a table of them."""
    settings, found = DETECTORS.settings(method, options), images_for(images, folder)
    jobs = []
    for (name, image), stem in zip(found.items(), unique_stems(found), strict=True):
        labels, output = (
            {"output": f"{stem}.png", "image": name, "method": method},
            folder / f"{stem}.png",
        )
        jobs.append(
            Job(
                labels | settings,
                partial(write_boundaries, image, output, method, options),
                [image],
                output,
            )
        )
    return run_batch(jobs, folder / TABLE_NAME, None, progress, verb="boundaries")
