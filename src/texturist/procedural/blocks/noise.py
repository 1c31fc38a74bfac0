"""Noise with a given spectrum, and the patches, specks and warps that are made from it."""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np
import scipy.fft

from texturist.core.arrays import Array
from texturist.filters.splines import upsample
from texturist.procedural.blocks.fields import Field, Points, coordinates, extent, ramp, sample
from texturist.procedural.canvas import Canvas

_Band = tuple[float, float, float, float, float]


def noise(
    canvas: Canvas,
    low: float,
    high: float = 512,
    fall: float = 0.5,
    stretch: float = 1,
    angle: float = 0,
) -> Field:
    """Gaussian noise with a deviation of 1, and frequencies from about `low` to `high`.

    An octave's amplitude is proportional to its frequency to the power of -`fall`: 0 is like
    stains, and 1 like terrain. Features are `stretch` times as long as they are wide, along `angle`
    degrees; the frequencies are those across them. Each frequency's coefficient is a hash of the
    frequency, so a larger image only adds detail.
    """
    band = low, max(high, 1.3 * low), fall, stretch, math.radians(angle)
    (width, height), (sine, cosine) = extent(canvas), (math.sin(band[4]), math.cos(band[4]))
    reach = math.hypot(cosine, sine / stretch) * height, math.hypot(sine, cosine / stretch) * width
    # Noise with no fine detail is made on a coarser grid, and enlarged.
    grid = [scipy.fft.next_fast_len(int(3.2 * band[1] * each) + 8, True) for each in reach]
    enlarged = 2 * grid[0] * grid[1] < canvas.shape[0] * canvas.shape[1]
    rows, columns = map(min, grid, canvas.shape) if enlarged else canvas.shape
    down, by_row = (each[:, None] for each in _axis(rows, canvas.shape[0], half=False))
    across, by_column = (each[None] for each in _axis(columns, canvas.shape[1], half=True))
    spectrum = _coefficients(canvas.key(), down, across)
    spectrum *= _amplitudes(band, down / height, across / width)
    spectrum *= by_row / _deviation(band, width, height)
    spectrum *= by_column
    field = scipy.fft.irfft2(spectrum, (rows, columns), norm="forward", overwrite_x=True)
    return upsample(field, canvas.shape) if enlarged else field


def _coefficients(key: int, down: Array, across: Array) -> Array:
    """Complex numbers whose parts are the two signed halves of a 32-bit hash of the frequency."""
    bits: Array = (down * 0x9E3779B1 + key).astype(np.uint32) ^ (
        across * 0x85EBCA77 + (key >> 21)
    ).astype(np.uint32)
    for multiplier in (0x7FEB352D, 0x846CA68B):
        bits ^= bits >> 15
        bits *= np.uint32(multiplier)
    bits ^= bits >> 16
    return bits.view(np.int16).astype(np.float32).view(np.complex64)


def _amplitudes(band: _Band, down: Array, across: Array) -> Field:
    low, high, fall, stretch, angle = band
    sine, cosine = math.sin(angle), math.cos(angle)
    y, x = (down / low).astype(np.float32), (across / low).astype(np.float32)
    if angle % (math.pi / 2):
        x, y = x * cosine - y * sine, x * sine + y * cosine
    elif abs(sine) > 0.5:
        x, y = y, x
    square = (stretch * x) ** 2 + (y * y + 1e-6)
    # A power law between two soft cut-offs, as one exponential.
    exponent = np.log(square) * (-(1 + fall) / 2)
    square *= square
    exponent -= 0.5 / square + square * (low / high) ** 4
    return np.exp(np.maximum(exponent, -30, out=exponent), out=exponent)


@lru_cache(maxsize=256)
def _axis(points: int, pixels: int, half: bool) -> tuple[Array, Array]:
    """The frequencies along an axis, and their gains.

    The gains average over each pixel, and undo the blur of enlarging by splines.
    """
    frequencies = (
        np.arange(points // 2 + 1) if half else np.fft.ifftshift(np.arange(points) - points // 2)
    )
    cycles = frequencies / points
    gain = np.sinc(frequencies / pixels) / (np.sinc(cycles) ** 4 if points < pixels else 1)
    if half:
        gain[0] *= math.sqrt(2)  # the transform counts the first column once, and the others twice
    return frequencies, (gain * np.exp(1j * np.pi * cycles)).astype(np.complex64)


@lru_cache(maxsize=1024)
def _deviation(band: _Band, width: float, height: float) -> float:
    """The deviation of the whole band, however much of it an image has room for."""
    steps = np.unique(np.rint(np.geomspace(1, 2**16, 128)))
    steps = np.concatenate([-steps[::-1], [0], steps])
    weights = np.gradient(steps)
    power = _amplitudes(band, steps[:, None] / height, steps[None] / width).astype(float) ** 2
    return 2**15 * math.sqrt(2 / 3 * (power * weights * weights[:, None]).sum())


def level(share: float) -> float:
    """The value that this share of `noise` lies above."""
    return -NormalDist().inv_cdf(min(max(share, 1e-9), 1 - 1e-9))


def patches(field: Field, share: float, soft: float = 0.2) -> Field:
    """A mask over this share of a noise, whose edges are `soft` deviations wide each way."""
    return ramp(field, level(share) - soft, level(share) + soft)


def specks(canvas: Canvas, frequency: float, share: float, stretch: float = 1) -> Field:
    """A mask of small irregular spots, in loose clusters, over about this share of the canvas."""
    field = noise(canvas, frequency / 2.5, frequency * 4, 0.3, stretch)
    # Spots too small to draw become a faint veil of the same mean.
    lost = 1 - canvas.sharpness(frequency / 2)
    return (
        patches(0.96 * field + 0.28 * noise(canvas, 3, 24), share, 0.3) * (1 - lost) + lost * share
    )


def wander(canvas: Canvas, amount: float, low: float, high: float = 0, fall: float = 1) -> Points:
    """Coordinates that stray by about `amount`, so that what is drawn at them is irregular."""
    x, y = coordinates(canvas)
    if not amount:
        canvas.key(), canvas.key()  # what is drawn next must not depend on the amount
        return x, y
    high = high or 4 * low
    return x + amount * noise(canvas, low, high, fall), y + amount * noise(canvas, low, high, fall)


def warp(canvas: Canvas, field: Field, amount: float, low: float, high: float = 0) -> Field:
    """A field pushed about by `wander`."""
    return sample(canvas, field, *wander(canvas, amount, low, high))
