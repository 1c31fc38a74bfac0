"""Evidence of long, faint, straight flaws, which a small network cannot add up by itself.

Each pixel's evidence is first made to saturate, so that one strong edge of the texture counts for
no more than a faint one. What is left is how many pixels along a line agree.
"""

from functools import lru_cache

import cv2
import numpy as np

from texturist.core import fft
from texturist.core.arrays import Array, Shape

CELL = 4
"""Evidence is max-pooled over squares of this side, in pixels."""

_DIRECTIONS, _ALONG, _ACROSS = 24, 12, 0.55  # and a line's standard deviations, in pixels
_THREAD = 41
_SQUARE = np.ones((CELL, CELL), np.uint8)


def line_evidence(grey: Array) -> Array:
    """Return (cells, cells, 3): evidence of a thin line, and of a straight step along each axis."""
    ridges = _saturated(grey - cv2.medianBlur(grey, 3))
    shape = fft.fast_length(len(grey)), fft.fast_length(grey.shape[1])
    spectrum, work = fft.planes((2, 1, *shape), np.complex64)
    spectrum[0, : len(grey), : grey.shape[1]] = ridges - ridges.mean()
    fft.forward(spectrum)
    both, most = (
        work[0, : len(grey), : grey.shape[1], None].view(np.float32),
        np.zeros((*grey.shape, 2), np.float32),
    )
    # Each direction is judged against its own usual response, as the texture may have lines too.
    floor = 0.03 * float(cv2.norm(ridges, cv2.NORM_L1)) / ridges.size + 1e-4
    for pair in _line_spectra(shape):
        np.multiply(spectrum[0], pair, out=work[0])
        fft.inverse(work)
        sizes = cv2.absdiff(both, (0, 0, 0, 0))  # type: ignore[call-overload]
        usual = cv2.mean(sizes[::4])
        cv2.max(
            most, cv2.multiply(sizes, (1 / (usual[0] + floor), 1 / (usual[1] + floor), 0, 0)), most
        )
    planes = [np.maximum(most[..., 0], most[..., 1])]
    for dx, run in ((0, (_THREAD, 1)), (1, (1, _THREAD))):
        steps = abs(cv2.blur(_saturated(cv2.Sobel(grey, -1, dx, 1 - dx, ksize=1)), run))
        planes.append(steps / (steps[::2, ::2].mean() + 0.02))
    peaks: Array = cv2.dilate(cv2.merge(planes), _SQUARE, anchor=(0, 0))[::CELL, ::CELL]
    return peaks / 2 - 1


def _saturated(plane: Array) -> Array:
    squares = plane * plane
    nearby = cv2.blur(squares, (9, 9)) + np.float32(0.05 * squares[::2, ::2].mean() + 1e-5)
    result: Array = plane / np.sqrt(2 * nearby + squares)
    return result


@lru_cache(maxsize=9)
def _line_spectra(shape: Shape) -> Array:
    """Return the line filters' spectra, two directions to a plane as real and imaginary parts."""
    y, x = np.meshgrid(*(2 * np.pi * np.fft.fftfreq(side) for side in shape), indexing="ij")
    turns = np.exp(1j * np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS)[:, None, None]
    waves = ((x + 1j * y) * turns).astype(np.complex64)
    lines = np.exp(-np.minimum((_ALONG * waves.real) ** 2 + (_ACROSS * waves.imag) ** 2, 40) / 2)
    pairs: Array = (lines[::2] + 1j * lines[1::2]).astype(np.complex64)
    return pairs
