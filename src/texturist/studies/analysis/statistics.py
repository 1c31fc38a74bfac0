"""Measuring the stimuli that were judged."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from texturist.core.batch import run_all
from texturist.core.jobs import Row
from texturist.core.progress import Progress, part_of
from texturist.descriptors.family import measure
from texturist.images.frames import frames
from texturist.images.validation import ImageLike
from texturist.studies.analysis.judgments import images_of
from texturist.studies.stimuli import is_video


def measured(
    names: Sequence[str], folder: Path, work: Callable[[Path], Row], progress: Progress
) -> pd.DataFrame:
    """A row for each stimulus. One that cannot be measured stops the analysis."""
    return pd.DataFrame(run_all(work, images_of(names, folder), progress), list(names))


def ps_summaries(image: ImageLike) -> Row:
    """Measure the PS summary statistics of an image or a video's first frame, at 256 pixels."""
    first = next(frames(image)) if isinstance(image, str | os.PathLike) else image
    return _unprefixed(measure(first, "ps-summary", working_size=256).to_dict())


def eleven_statistics(
    names: Sequence[str], folders: Sequence[Path], progress: Progress
) -> tuple[pd.DataFrame, list[pd.DataFrame], pd.DataFrame | None]:
    """Return the statistics' means over all views, each view's own, and their spreads.

    A view is a folder, or the first or last frame of a single folder's videos. A spread is the
    standard deviation over all of a stimulus's frames, with the folders weighted equally. There are
    none if any stimulus has only one frame.
    """

    def by_frame(path: Path) -> Row:
        rows = [measure(frame, "material").to_dict() for frame in frames(path)]
        table = pd.DataFrame(map(_unprefixed, rows))
        ends = {"first": table.iloc[0], "last": table.iloc[-1]}
        return {"mean": table.mean(), "variance": table.var(ddof=0), "frames": len(table), **ends}

    def part(table: pd.DataFrame, name: str) -> pd.DataFrame:
        return pd.DataFrame(list(table[name]), list(names))

    shares = [
        part_of(progress, n / len(folders), (n + 1) / len(folders)) for n in range(len(folders))
    ]
    tables = [
        measured(names, folder, by_frame, own) for folder, own in zip(folders, shares, strict=True)
    ]
    views = [part(table, "mean") for table in tables]
    means, spreads = sum(views[1:], views[0]) / len(views), None
    if len(folders) > 1 or tables[0]["frames"].min() > 1:
        squares = [part(t, "variance") + (part(t, "mean") - means) ** 2 for t in tables]
        spreads = (sum(squares[1:], squares[0]) / len(squares)) ** 0.5
    if len(folders) == 1 and all(map(is_video, images_of(names, folders[0]))):
        views = [part(tables[0], end) for end in ("first", "last")]
    return means, views, spreads


def _unprefixed(row: Row) -> Row:
    return {name.partition(".")[2]: value for name, value in row.items()}
