"""The distributions of a wavelet transform's subbands."""

import cv2
import numpy as np

from texturist.core.arrays import Array
from texturist.descriptors.measurement import Measurement, named
from texturist.descriptors.moments import moments_of
from texturist.filters.bank_kernels import Scales
from texturist.images.region import Region, inside, interior

# Daubechies' four taps, scaled so that the lowpass keeps the level of a flat image.
_LOW = (np.array([1, 3, 3, 1]) + np.sqrt(3) * np.array([1, 1, -1, -1])) / 8
_HIGH = _LOW[::-1] * [1, -1, 1, -1]

# The filters along and down the rows, by the direction of the edges that they respond to.
_SUBBANDS = {"horizontal": (_LOW, _HIGH), "vertical": (_HIGH, _LOW), "diagonal": (_HIGH, _HIGH)}


def wavelet(region: Region, *, scales: Scales = 4) -> Measurement:
    """The mean magnitude, standard deviation, skew and kurtosis of each wavelet subband.

    The transform is separable, with Daubechies' four-tap filters, and has horizontal, vertical and
    diagonal subbands at each scale. A subband is computed at every pixel of its scale at which the
    filters lie wholly inside the image and the mask.

    Source: Mallat (1989) for the transform, and Heeger and Bergen (1995) for the distributions of
    subbands as a model of texture.
    """
    region.check_size(3 * 2**scales - 2, f"wavelet at {scales} scales")
    level, mask = region.centred(), region.mask
    values: dict[str, float] = {}
    for scale in range(scales):
        mask = interior(mask, len(_LOW), f"wavelet at {scales} scales")
        for name, filters in _SUBBANDS.items():
            band = inside(_filtered(level, *filters), mask)
            _, std, skew, kurtosis = moments_of(band)
            found = {"magnitude": abs(band).mean(), "std": std, "skew": skew, "kurtosis": kurtosis}
            values |= {f"scale{scale}.{name}.{kind}": value for kind, value in found.items()}
        level = _filtered(level, _LOW, _LOW)[::2, ::2]
        mask = None if mask is None else mask[::2, ::2]
    return named("wavelet", values)


def _filtered(level: Array, along: Array, down: Array) -> Array:
    return cv2.sepFilter2D(level, -1, along, down, anchor=(0, 0))[:-3, :-3]
