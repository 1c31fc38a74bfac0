"""Matching many files against an approved batch."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from texturist.core.batch import Batch, run_batch
from texturist.core.files import PathLike
from texturist.core.jobs import Job, Row
from texturist.core.progress import Progress, silent
from texturist.images.folders import find_images
from texturist.workflows.inspection.matching import Standard
from texturist.workflows.inspection.shots import Shot, ShotOf


def match_files(
    images: PathLike | Iterable[PathLike],
    standard: Standard,
    shot: Shot | ShotOf | None = None,
    *,
    progress: Progress | None = None,
) -> Batch:
    """Judge image files against an approved batch. An unreadable file is reported in its row.

    Parameters
    ----------
    images : path or list of paths
        Image files, or folders, which are searched with their subfolders.
    standard : Standard
        The approved batch.
    shot : Shot or callable, optional
        How the images were taken: one `Shot` for all, or a function from each path to its own, as
        `read_shots` returns.
    progress : callable, optional
        Called with the fraction done, from 0 to 1.

    Returns
    -------
    Batch
        Each row has ``file``, ``passed``, ``colour``, ``texture``, ``sentence`` and ``problem``.
        ``colour`` and ``texture`` each hold a ``value``, its ``limit`` and whether it ``passed``.

    Examples
    --------
    >>> import texturist as tx
    >>> gravel = tx.read(tx.sample("gravel"))
    >>> standard = tx.Standard([gravel[:170, n : n + 170] for n in (0, 170, 340)])
    >>> tx.write("dark.png", gravel[300:470, :170] * 0.7)
    >>> tx.match_files("dark.png", standard).rows[0]["sentence"]
    'It is darker. Its texture matches.'
    """

    def work(image: Path, _advance: Progress) -> Row:
        match = standard(image, shot(image) if callable(shot) else shot)
        parts = {"colour": match.colour, "texture": match.texture}
        each = {name: {**part._asdict(), "passed": part.passed} for name, part in parts.items()}
        return {"passed": match.passed, **each, "sentence": match.sentence}

    found = find_images(images).items()
    jobs = [Job({"file": name}, partial(work, image), [image]) for name, image in found]
    return run_batch(jobs, progress=progress or silent)
