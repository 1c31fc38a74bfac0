"""Convolving an image with many kernels, by FFT, a tile at a time.

Tiles keep the work in the cache and the memory small at any image size. Real kernels go through
in pairs, as the real and imaginary part of one complex kernel.
"""

import math
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from texturist.core import fft
from texturist.core.arrays import Array, Shape
from texturist.core.jit import kernel, row
from texturist.core.threads import run_each

LARGEST_STRIDE = 16
_TILE_SIDES = (64, 96, 128, 160, 192, 256, 320, 384, 512, 640, 768, 1024, 1536)
# Frequencies where a kernel passes less than this share of its peak are left out.
_NEGLIGIBLE = 2e-5


class Tile(NamedTuple):
    """The responses in one part of the image. They are overwritten once the consumer returns."""

    rows: slice
    columns: slice
    pairs: Array
    """Complex, (pairs, h, w): at every `stride`-th pixel of the image."""
    first: int
    """The number of the first of these pairs."""


class Convolver:
    """Applies a fixed set of kernels, (count, side, side), and remembers their spectra."""

    def __init__(self, kernels: Array) -> None:
        self._pairs = kernels[::2].astype(np.complex64)
        self._pairs[: len(kernels) // 2] += 1j * kernels[1::2]
        self._margin = -(-(kernels.shape[1] // 2) // LARGEST_STRIDE) * LARGEST_STRIDE
        self._passbands = lru_cache(maxsize=3)(self._find_passbands)

    def each_tile(
        self,
        image: Array,
        consume: Callable[[Tile], object],
        groups: Sequence[tuple[range, int]] | None = None,
    ) -> None:
        """Call `consume`, from several threads, on every tile of every group of pairs.

        A group is a range of pairs and a stride, a power of two up to `LARGEST_STRIDE`. By
        default there is one, of all the pairs at every pixel. The image is mirrored at its edges.
        """
        groups = groups or [(range(len(self._pairs)), 1)]
        margin, (height, width) = self._margin, image.shape
        shape = _tile_side(height, margin), _tile_side(width, margin)
        steps = [side - 2 * margin for side in shape]
        passbands, buffers = self._passbands(shape), threading.local()

        def work(corner: tuple[int, int]) -> None:
            if not hasattr(buffers, "spectrum"):
                buffers.spectrum = fft.planes((1, *shape), np.complex64)
                buffers.groups = [
                    fft.planes((len(pairs), shape[0] // stride, shape[1] // stride), np.complex64)
                    for pairs, stride in groups
                ]
            rows = slice(corner[0], min(corner[0] + steps[0], height))
            columns = slice(corner[1], min(corner[1] + steps[1], width))
            buffers.spectrum[0] = _mirrored(image, corner[0] - margin, corner[1] - margin, shape)
            fft.forward(buffers.spectrum)
            for (pairs, stride), out in zip(groups, buffers.groups, strict=True):
                for place, pair in enumerate(pairs):
                    _filter_and_fold(buffers.spectrum[0], *passbands[pair], out[place])
                    fft.inverse(out[place : place + 1])
                inner = [
                    slice(margin // stride, -(-(margin + part.stop - part.start) // stride))
                    for part in (rows, columns)
                ]
                consume(Tile(rows, columns, out[:, inner[0], inner[1]], pairs[0]))

        run_each(
            work, [(y, x) for y in range(0, height, steps[0]) for x in range(0, width, steps[1])]
        )

    def _find_passbands(self, shape: Shape) -> list[tuple[Array, int, int]]:
        """For each pair, the significant part of its spectrum, and that part's corner."""
        side, passbands = self._pairs.shape[1], []
        places = np.ix_(*(np.arange(side) - side // 2,) * 2)
        for pair in self._pairs:
            spectrum = np.zeros((1, *shape), np.complex64)
            spectrum[0][places] = pair * spectrum.size
            fft.forward(spectrum)
            centred = np.fft.fftshift(spectrum[0])
            passed = abs(centred) >= _NEGLIGIBLE * abs(centred).max()
            y, x = (np.flatnonzero(passed.any(axis)) for axis in (1, 0))
            box = centred[y[0] : y[-1] + 1, x[0] : x[-1] + 1].copy()
            passbands.append((box, int(y[0]) - shape[0] // 2, int(x[0]) - shape[1] // 2))
        return passbands


def pool_responses(pairs: Array, pools: Sequence[Sequence[int]]) -> Array:
    """Real responses from complex pairs. A pool of kernels gives their largest magnitude."""
    out = np.zeros((len(pools), *pairs.shape[1:]), np.float32)
    for plane, pool in zip(out, pools, strict=True):
        for index in pool:
            _take_part(pairs[index // 2].view(np.float32), index % 2, len(pool) > 1, plane)
    return out


def with_margin(image: Array, margin: int) -> Array:
    """A copy of the image, mirrored outwards on every side."""
    height, width = image.shape
    return _mirrored(image, -margin, -margin, (height + 2 * margin, width + 2 * margin))


def _tile_side(length: int, margin: int) -> int:
    """The tile size that covers `length` with the least work, counting cache misses."""

    def cost(side: int) -> float:
        return -(-length // (side - 2 * margin)) * side * math.sqrt(max(1, side / 256))

    return min((side for side in _TILE_SIDES if side > 2 * margin), key=cost)


def _mirrored(image: Array, top: int, left: int, shape: Shape) -> Array:
    """A window on the image, which is mirrored where the window overhangs it."""
    bottom, right = top + shape[0], left + shape[1]
    overhang = -top, bottom - image.shape[0], -left, right - image.shape[1]
    above, below, before, after = (max(0, pixels) for pixels in overhang)
    inside = image[top + above : bottom, left + before : right]
    return cv2.copyMakeBorder(inside, above, below, before, after, cv2.BORDER_REFLECT)


@kernel
def _filter_and_fold(spectrum: Array, box: Array, top: int, left: int, out: Array) -> None:
    """Multiply by a passband and alias onto `out`'s smaller grid, which subsamples in space."""
    height, width = out.shape
    for y in range(height):
        target = row(out, (y,))
        for x in range(width):
            target[x] = 0
    for i in range(box.shape[0]):
        source, gain = row(spectrum, ((top + i) % spectrum.shape[0],)), row(box, (i,))
        target, j = row(out, ((top + i) % height,)), 0
        while j < box.shape[1]:  # in runs that do not wrap, so that each vectorises
            start, folded = (left + j) % spectrum.shape[1], (left + j) % width
            run = min(box.shape[1] - j, width - folded)
            for x in range(run):
                target[folded + x] += source[start + x] * gain[j + x]
            j += run


@kernel
def _take_part(floats: Array, part: int, strongest: bool, out: Array) -> None:
    for y in range(out.shape[0]):
        source, target = row(floats, (y,)), row(out, (y,))
        for x in range(out.shape[1]):
            value = source[2 * x + part]
            target[x] = max(target[x], abs(value)) if strongest else value
