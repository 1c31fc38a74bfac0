"""The steerable pyramid's filters, as masks on a half spectrum.

A mask's rows run from the most negative vertical frequency to the most positive, and its columns
from zero upwards. It covers only the frequencies it passes, so each scale's masks are a quarter
the size of the last. Radii are fractions of the Nyquist frequency.

Source: Simoncelli and Freeman (1995); Portilla and Simoncelli (2000), section 3.1.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from texturist.core.arrays import Array, Shape


@dataclass(frozen=True)
class SteerableMasks:
    """Every filter of one pyramid. Each mask is (filters, rows, columns)."""

    highpass: Array
    lowpass: tuple[Array, ...]
    """The low-pass filter that comes before each scale, and lastly that of the residual."""
    bands: tuple[Array, ...]
    """Each band's gain, negated on the half of the frequency plane that faces away from it."""
    phase: complex
    """The factor that makes an oriented band's filter real in space."""


def band_angles(orientations: int) -> tuple[float, ...]:
    """The direction of the stripes that each band responds to, in degrees anticlockwise from x."""
    return tuple((90 - 180 * band / orientations) % 180 for band in range(orientations))


def level_shape(shape: Shape, scale: int) -> Shape:
    """The smallest grid that holds a scale's frequencies."""
    return -(-shape[0] >> scale), -(-shape[1] >> scale)


@lru_cache(maxsize=2)
def steerable_masks(shape: Shape, scales: int, orientations: int) -> SteerableMasks:
    """The masks for images of this shape. They are shared: do not write to them."""
    y, x = _frequencies(shape, np.arange(shape[0]) - shape[0] // 2, np.arange(shape[1] // 2 + 1))
    highpass = np.sin(_transition(np.sqrt(y * y + x * x)))[None]
    lowpass, bands = [], []
    for scale in range(scales + 1):
        rows, columns = ((side - 1) // 2 for side in level_shape(shape, scale))
        y, x = _frequencies(shape, np.arange(-rows, rows + 1), np.arange(columns + 1))
        radius = np.sqrt(y * y + x * x)
        # The sine of the complement is exactly zero in the stop band, which a cosine is not.
        low = np.sin(np.pi / 2 - _transition(radius * 2**scale))
        lowpass.append(low[None])
        if scale < scales:
            ring = low * np.sin(_transition(radius * 2 ** (scale + 1)))
            radius[rows, 0] = 1  # the zero frequency has no direction, and the ring is zero there
            bands.append(_oriented(ring, y / radius, x / radius, orientations))
    return SteerableMasks(highpass, tuple(lowpass), tuple(bands), (-1j) ** (orientations - 1))


def _frequencies(shape: Shape, rows: Array, columns: Array) -> tuple[Array, Array]:
    y, x = 2 * rows / shape[0], 2 * columns / shape[1]
    return y.astype(np.float32)[:, None], x.astype(np.float32)


def _transition(radius: Array) -> Array:
    """An angle that rises from 0 to π/2 over the octave below a radius of 1."""
    angle: Array = np.pi / 2 * np.log2(2 * np.clip(radius, 0.5, 1))
    return angle


def _oriented(ring: Array, sine: Array, cosine: Array, orientations: int) -> Array:
    """Share a ring of frequencies among the orientations, so that their squares sum to its own."""
    order = orientations - 1
    ring = ring * math.sqrt(4**order / (orientations * math.comb(2 * order, order)))
    masks = np.empty((orientations, *ring.shape), np.float32)
    for band, mask in enumerate(masks):
        angle = math.pi * band / orientations
        facing = cosine * math.cos(angle) + sine * math.sin(angle)
        mask[:] = ring
        for _ in range(order):  # several times quicker than a power
            mask *= facing
        np.copysign(mask, facing, out=mask)
    return masks
