"""How long jobs say where they are."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], object]
"""Called with the fraction done, from 0 to 1. An exception raised in it stops the job."""


def silent(fraction: float) -> None:
    """The progress callback of a caller who is not watching."""


def part_of(progress: Progress, start: float, stop: float) -> Progress:
    """For a step that takes up this part of a job."""
    return lambda fraction: progress(start + (stop - start) * fraction)
