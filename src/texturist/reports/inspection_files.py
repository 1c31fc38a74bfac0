"""Inspecting many files, with a map and a boxed picture of each."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np

from texturist.core.batch import Batch, run_batch
from texturist.core.files import PathLike, check_input
from texturist.core.jobs import Job, Row
from texturist.core.progress import Progress, silent
from texturist.core.provenance import Origin, check_replaceable
from texturist.images.folders import find_images, images_for, unique_stems
from texturist.images.reading import read
from texturist.images.writing import write
from texturist.reports.flaws import draw_flaws
from texturist.workflows.inspection.flaws import Inspector

_VERB = "inspect"


def inspect_files(
    images: PathLike | Iterable[PathLike],
    inspector: Inspector,
    folder: PathLike | None = None,
    *,
    progress: Progress | None = None,
) -> Batch:
    """Inspect image files for flaws. A file that cannot be read is reported in its row.

    Parameters
    ----------
    images : path or list of paths
        Image files, or folders, which are searched with their subfolders.
    inspector : Inspector
        What `learn_surface` learnt from good samples.
    folder : path, optional
        Where to write two pictures for each image. In NAME_map.png mid grey is the threshold, and
        NAME_flaws.png shows the image with its flaws boxed. By default nothing is written.
    progress : callable, optional
        Called with the fraction done, from 0 to 1.

    Returns
    -------
    Batch
        Each row has ``file``, ``passed``, ``score``, ``boxes`` and ``problem``. A box has ``x``,
        ``y``, ``width`` and ``height`` in pixels, and its own ``score``.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))
    >>> tx.write("part.png", gravel[384:, :128])
    >>> tx.inspect_files("part.png", tx.learn_surface([gravel[:384]])).rows[0]["passed"]
    True
    """

    def work(image: Path, pictures: list[Path], _advance: Progress) -> Row:
        verdict = inspector(picture := read(image))
        if pictures:
            write(pictures[0], np.minimum(verdict.map / 2, 1))
            draw_flaws(picture, verdict, pictures[1])
        boxes = [box._asdict() for box in verdict.boxes]
        return {"passed": verdict.passed, "score": verdict.score, "boxes": boxes}

    jobs = []
    for name, image, own in _files(images, folder):
        output = own[0] if own else None
        jobs.append(Job({"file": name}, partial(work, image, own), [image], output, own[1:]))
    return run_batch(jobs, progress=progress or silent, verb=_VERB)


def check_inspection_files(images: Iterable[PathLike], folder: PathLike | None) -> None:
    """Refuse, before a surface is learnt, if no image exists or an output may not be replaced."""
    files = _files(images, folder)
    if not any(image.exists() for _, image, _ in files):
        check_input(files[0][1])
    for _, image, outputs in files:
        check_replaceable(outputs, Origin(_VERB, [image]))


def _files(
    images: PathLike | Iterable[PathLike], folder: PathLike | None
) -> list[tuple[str, Path, list[Path]]]:
    """List each image's name, its file, and the files for its map and its boxed picture."""
    if folder is None:
        return [(name, image, []) for name, image in find_images(images).items()]
    found = images_for(images, Path(folder))
    return [
        (name, image, [Path(folder, f"{stem}_{kind}.png") for kind in ("map", "flaws")])
        for (name, image), stem in zip(found.items(), unique_stems(found), strict=True)
    ]
