"""Resizing a picture to the working size at which its appearance is measured."""

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture, Shape
from texturist.images.region import Region

SIDE = 256
LEAST_SIDE = 32

FAINT = 0.002
"""The smallest visible standard deviation of luma: half an 8-bit level.

Ratios and logarithms use it as a floor, so that a blank image has no direction and no period.
"""

_MOST_OBLONG = 3
_STEP = 32  # sides are multiples of this, so that every scale of the pyramid halves exactly


def view_of(picture: Picture, side: int = SIDE) -> Picture:
    """Resize a picture so that its shorter side is `side`, cropping the longer side centrally."""
    Region(picture).check_size(LEAST_SIDE, "judging its appearance")
    factor = SIDE / min(picture.shape[:2])
    rows, columns = (
        min(int(side * factor + 0.5) // _STEP * _STEP, _MOST_OBLONG * SIDE)
        for side in picture.shape[:2]
    )
    top, left = (
        max(0, round((side - kept / factor) / 2))
        for side, kept in zip(picture.shape[:2], (rows, columns), strict=True)
    )
    middle = picture[top : -top or None, left : -left or None]
    return _resampled(middle, (columns * side // SIDE, rows * side // SIDE))


def _resampled(picture: Picture, size: Shape) -> Picture:
    """Resize to (width, height), so that the result is equally sharp from any larger size."""
    ratio = min(picture.shape[:2]) / min(size)
    method = cv2.INTER_AREA if ratio >= 1 else cv2.INTER_CUBIC
    view: Array = cv2.resize(picture, size, interpolation=method)
    if ratio > 1 and ratio % 1:
        # At a fractional ratio, area averaging splits source pixels between two output pixels. That
        # adds a blur with a variance of 1/6 of a source pixel, which this filter undoes.
        blur = 1 / (6 * ratio**2)
        taps = np.array([-blur / 2, 1 + blur, -blur / 2])
        view = cv2.sepFilter2D(view, -1, taps, taps, borderType=cv2.BORDER_REPLICATE)
    return view.clip(0, 1, out=view)


def reduced(plane: Array, factor: int) -> Array:
    """Downsample by averaging square blocks of `factor` pixels."""
    size = plane.shape[1] // factor, plane.shape[0] // factor
    return cv2.resize(plane, size, interpolation=cv2.INTER_AREA) if factor > 1 else plane


def smoothed(plane: Array, sigma: float) -> Array:
    """Apply a Gaussian blur of `sigma` pixels, mirroring the plane at its edges."""
    return cv2.GaussianBlur(plane, (0, 0), sigma, borderType=cv2.BORDER_REFLECT)


def log_amplitude(power: float) -> float:
    """log10 of the standard deviation for a variance of `power`, with `FAINT` as its floor."""
    return float(np.log10(power + FAINT**2) / 2)
