"""Reading height maps, and normalising them to the range from 0 to 1."""

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.threads import run_strips
from texturist.images.pixels import to_grey
from texturist.images.region import as_filled
from texturist.images.validation import ImageLike


def as_height(height: ImageLike) -> Picture:
    """A height map from any form of image. It is data, so no colour profile is applied."""
    return to_grey(as_filled(height, data=True))


def normalise(height: Array) -> Picture:
    """Stretch float32 heights, in place, to run from exactly 0 to exactly 1; flat ones are 0."""
    ends: list[tuple[float, float]] = []
    run_strips(height.shape, lambda part: ends.append((height[part].min(), height[part].max())))
    low, high = np.min(ends), np.max(ends)

    # a smaller span is rounding error
    span = high - low if high - low > 1e-5 * abs(high) else np.inf

    def stretch(part: slice) -> None:
        strip = height[part]
        strip -= low
        strip /= span  # not times its inverse, which could miss 1 by rounding

    run_strips(height.shape, stretch)
    return height


def reference_length(shape: tuple[int, ...]) -> float:
    """The length in pixels that sizes on a height map are relative to.

    It is the shorter side, but at least a sixteenth of the longer side.
    """
    return max(min(shape), max(shape) / 16)
