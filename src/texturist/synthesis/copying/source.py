"""The features by which pixels of the samples are compared."""

from typing import cast

import cv2
import numpy as np

from texturist.core.arrays import Array
from texturist.images.pixels import LUMA
from texturist.images.region import eroded
from texturist.images.transparency import flattened
from texturist.synthesis.samples import Samples

_SPREAD = 36  # features are scaled to this standard deviation, however faint the samples are
_SEARCH_WHITENING = 0.6

# Luma, a slot for its gradient magnitude, and two colour differences.
_CHANNELS = np.array([LUMA, (0, 0, 0), (0.6, -0.6, 0), (0.25, 0.25, -0.5)])


class Source:
    """Four bytes for each pixel of the montage: luma, gradient magnitude and two for colour.

    Gradient magnitude survives averaging, so a coarse search can tell thin lines from flat areas.
    """

    def __init__(self, samples: Samples) -> None:
        self.usable, self.pitch = samples.usable, samples.montage.width
        self.is_single = len(samples.regions) == 1
        montage = flattened(samples.montage.lay(samples.pictures))
        self.channels = 4 if montage.ndim == 3 else 2
        matrix = _CHANNELS if montage.ndim == 3 else _CHANNELS.sum(1, keepdims=True).round(9)
        planes = cv2.transform(montage, matrix)
        self.features = _as_bytes(planes, self.usable, _SEARCH_WHITENING)
        """(rows, columns, 4), for finding blocks."""
        for_seams = _as_bytes(planes, self.usable, 1) if montage.ndim == 3 else self.features
        self.packed = for_seams.view(np.uint32).ravel()
        """For seam costs: each pixel's four bytes as one uint32, or 0 if it is not usable. The
        channels are whitened fully, because even a slight step in a smooth channel is visible."""

    def fits(self, side: int) -> Array:
        """For each pixel, whether the square with that top left corner is all usable."""
        fits = np.zeros_like(self.usable)
        if side <= min(fits.shape):
            inner = eroded(self.usable, side)
            fits[: len(fits) - side + 1, : fits.shape[1] - side + 1] = inner
        return fits


def _as_bytes(planes: Array, usable: Array, whitening: float) -> Array:
    """Scale the features to bytes. A `whitening` of 1 gives all channels the same variance."""
    mean, spread = (each.ravel() for each in cv2.meanStdDev(planes, mask=usable.view(np.uint8)))
    gain = (spread + 0.03 * np.linalg.norm(spread) + 1e-6) ** -whitening
    gain *= _SPREAD / (np.linalg.norm(gain * spread) + 1e-3)
    scaled = cv2.transform(planes, np.column_stack([np.diag(gain), 128 - gain * mean]))
    features = cast(Array, cv2.convertScaleAbs(scaled.clip(0, 255, out=scaled)))
    features[..., 1] = _gradient_magnitude(features[..., 0], usable)
    features[..., 2] |= 1  # so that no usable pixel is all zero
    features[~usable] = 0
    return features


def _gradient_magnitude(luma: Array, usable: Array) -> Array:
    """Twice the mean absolute difference between each pixel and its usable neighbours."""
    total, count = np.zeros(luma.shape, np.uint16), np.zeros(luma.shape, np.uint8)
    for first, second in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        both = usable[first] & usable[second]
        step: Array = cv2.absdiff(luma[first], luma[second]) * both
        for side in (first, second):
            total[side] += step
            count[side] += both
    return cv2.divide(total, count, scale=2, dtype=cv2.CV_8U)


def averaged(features: Array, factor: int) -> Array:
    """The means of whole squares of this side."""
    rows, columns = len(features) // factor, features.shape[1] // factor
    whole = features[: rows * factor, : columns * factor]
    return cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_AREA)
