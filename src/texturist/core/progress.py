"""Progress callbacks for long jobs."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], object]
"""Called with the fraction done, from 0 to 1. An exception raised in it stops the job."""


def silent(fraction: float) -> None:
    """A progress callback that does nothing."""


def part_of(progress: Progress, start: float, stop: float) -> Progress:
    """The callback for a step that covers the fractions `start` to `stop` of a job."""
    return lambda fraction: progress(start + (stop - start) * fraction)
