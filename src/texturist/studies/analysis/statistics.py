"""Measuring the stimuli that were judged."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from texturist.core.batch import Job, Row, run_batch
from texturist.core.errors import TexturistError
from texturist.core.progress import Progress
from texturist.descriptors.family import measure
from texturist.images.frames import frames
from texturist.studies.analysis.judgments import images_of
from texturist.studies.stimuli import is_video


def measured(
    names: Sequence[str], folder: Path, work: Callable[[Path], Row], progress: Progress
) -> pd.DataFrame:
    """A row for each stimulus. One that cannot be measured stops the analysis."""

    def run(path: Path, _advance: Progress) -> Row:
        return work(path)

    paths = enumerate(images_of(names, folder))
    batch = run_batch([Job({"": n}, partial(run, p), [p]) for n, p in paths], progress=progress)
    if batch.problems:
        raise TexturistError(batch.problems[0])
    return pd.DataFrame(batch.rows, list(names)).drop(columns=["", "problem"])


def ps_summaries(path: Path) -> Row:
    """Of an image, or a video's first frame, at the paper's size or less."""
    return _unprefixed(measure(next(frames(path)), "ps-summary", working_size=256).to_dict())


def eleven_statistics(
    names: Sequence[str], folders: Sequence[Path], progress: Progress
) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    """Their means over views or frames; and each folder's, or a video's first and last frame's."""

    def by_frame(path: Path) -> Row:
        rows = [measure(frame, "material").to_dict() for frame in frames(path)]
        table = pd.DataFrame(map(_unprefixed, rows))
        return {"mean": table.mean(), "first": table.iloc[0], "last": table.iloc[-1]}

    def share(done: int) -> Progress:
        return lambda fraction: progress((done + fraction) / len(folders))

    tables = [measured(names, folder, by_frame, share(n)) for n, folder in enumerate(folders)]
    means = [pd.DataFrame(list(table["mean"]), list(names)) for table in tables]
    if len(folders) == 1 and all(map(is_video, images_of(names, folders[0]))):
        ends = [pd.DataFrame(list(tables[0][end]), list(names)) for end in ("first", "last")]
        return means[0], ends
    return sum(means[1:], means[0]) / len(means), means


def _unprefixed(row: Row) -> Row:
    return {name.partition(".")[2]: value for name, value in row.items()}
