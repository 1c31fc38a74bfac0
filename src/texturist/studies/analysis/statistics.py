"""Measuring the stimuli that were judged."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from texturist.core.batch import run_all
from texturist.core.jobs import Row
from texturist.core.progress import Progress, part_of
from texturist.descriptors.family import measure
from texturist.images.frames import frames
from texturist.studies.analysis.judgments import images_of
from texturist.studies.stimuli import is_video


def measured(
    names: Sequence[str], folder: Path, work: Callable[[Path], Row], progress: Progress
) -> pd.DataFrame:
    """A row for each stimulus. One that cannot be measured stops the analysis."""
    return pd.DataFrame(run_all(work, images_of(names, folder), progress), list(names))


def ps_summaries(path: Path) -> Row:
    """Measure the PS summary statistics of an image or a video's first frame, at 256 pixels."""
    return _unprefixed(measure(next(frames(path)), "ps-summary", working_size=256).to_dict())


def eleven_statistics(
    names: Sequence[str], folders: Sequence[Path], progress: Progress
) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    """Return the statistics' means over all views, and each view's own.

    A view is a folder, or the first or last frame of a single folder's videos.
    """

    def by_frame(path: Path) -> Row:
        rows = [measure(frame, "material").to_dict() for frame in frames(path)]
        table = pd.DataFrame(map(_unprefixed, rows))
        return {"mean": table.mean(), "first": table.iloc[0], "last": table.iloc[-1]}

    shares = [
        part_of(progress, n / len(folders), (n + 1) / len(folders)) for n in range(len(folders))
    ]
    tables = [
        measured(names, folder, by_frame, own) for folder, own in zip(folders, shares, strict=True)
    ]
    means = [pd.DataFrame(list(table["mean"]), list(names)) for table in tables]
    if len(folders) == 1 and all(map(is_video, images_of(names, folders[0]))):
        ends = [pd.DataFrame(list(tables[0][end]), list(names)) for end in ("first", "last")]
        return means[0], ends
    return sum(means[1:], means[0]) / len(means), means


def _unprefixed(row: Row) -> Row:
    return {name.partition(".")[2]: value for name, value in row.items()}
