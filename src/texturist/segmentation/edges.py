"""The two baseline detectors, which find only steps in brightness."""

from typing import Annotated

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.progress import Progress, silent
from texturist.core.registry import Option
from texturist.images.pixels import to_grey
from texturist.segmentation.thinning import ridges

_LEVELS = 24
_LOWER = 0.4  # Canny's lower threshold, as a fraction of the upper one


def canny(
    picture: Picture,
    progress: Progress = silent,
    *,
    sigma: Annotated[
        float, Option("The sigma of the blur before the gradient, in pixels.", 0.3, 32)
    ] = 2.0,
) -> Picture:
    """Canny's edge detector, run at 24 thresholds up to the image's strongest gradient.

    A pixel's strength is the fraction of the thresholds at which it is an edge.

    Source: Canny (1986).
    """
    across, down = _gradient(cv2.GaussianBlur(to_grey(picture), (0, 0), sigma))
    scale = 30_000 / (np.sqrt((across**2 + down**2).max()) + 1e-4)
    slopes = [np.rint(scale * each).astype(np.int16) for each in (across, down)]
    total = np.zeros(across.shape, np.uint8)
    for level in range(_LEVELS):
        upper = 30_000 * (level + 0.5) / _LEVELS
        total += cv2.Canny(*slopes, _LOWER * upper, upper, L2gradient=True) > 0  # type: ignore[call-overload]
        progress(level / _LEVELS)
    return (total / np.float32(_LEVELS)).astype(np.float32, copy=False)


def sobel(picture: Picture, progress: Progress = silent) -> Picture:
    """The Sobel gradient magnitude after non-maximum suppression, divided by its largest value."""
    across, down = _gradient(to_grey(picture))
    strength = np.sqrt(across**2 + down**2)
    return ridges(strength / (strength.max() + np.float32(1e-4)))


def _gradient(grey: Array) -> tuple[Array, Array]:
    return cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
