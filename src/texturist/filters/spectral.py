"""Masking a half spectrum onto a grid of any size, and the adjoint of that.

Masks are laid out as in `filters.masks`. The grid must be large enough to hold the mask.
"""

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import ZERO, kernel, row

_TWO = np.float32(2)


@kernel
def select(spectrum: Array, masks: Array, gain: np.complex64, out: Array) -> None:
    """`out[p] = gain * masks[p] * spectrum`, as half spectra on `out`'s grid."""
    count, rows, columns = masks.shape
    _clear_around(out, rows, columns, out.shape[2])
    for p in range(count):
        for i in range(rows):
            y = i - rows // 2
            mask, source = row(masks, (p, i)), row(spectrum, (y % spectrum.shape[0],))
            target = row(out, (p, y % out.shape[1]))
            for x in range(columns):
                target[x] = gain * source[x] * mask[x]


@kernel
def add_selected(bands: Array, masks: Array, gain: np.complex64, spectrum: Array) -> None:
    """The adjoint of `select`, added to `spectrum`."""
    count, rows, columns = masks.shape
    gain = gain.conjugate()
    for i in range(rows):
        y = i - rows // 2
        target = row(spectrum, (y % spectrum.shape[0],))
        for p in range(count):
            mask, source = row(masks, (p, i)), row(bands, (p, y % bands.shape[1]))
            for x in range(columns):
                target[x] += gain * source[x] * mask[x]


@kernel
def select_analytic(spectrum: Array, masks: Array, gain: np.complex64, out: Array) -> None:
    """Full spectra of complex bands: twice the mask on its positive half plane, else zero."""
    count, rows, columns = masks.shape
    height, width = out.shape[1:]
    gain = gain * _TWO
    _clear_around(out, rows, columns, width - columns + 1)
    for p in range(count):
        for i in range(rows):
            y = i - rows // 2
            mask, source = row(masks, (p, i)), row(spectrum, (y % spectrum.shape[0],))
            target, opposite = row(out, (p, y % height)), row(out, (p, -y % height))
            for x in range(columns):
                target[x] = gain * source[x] * max(mask[x], ZERO)
            for x in range(1, columns):
                opposite[width - x] = gain * source[x].conjugate() * max(-mask[x], ZERO)


@kernel
def add_analytic(bands: Array, masks: Array, gain: np.complex64, spectrum: Array) -> None:
    """The adjoint of `select_analytic`, added to `spectrum`."""
    count, rows, columns = masks.shape
    height, width = bands.shape[1:]
    for i in range(rows):
        y = i - rows // 2
        target = row(spectrum, (y % spectrum.shape[0],))
        for p in range(count):
            mask = row(masks, (p, i))
            source, opposite = row(bands, (p, y % height)), row(bands, (p, -y % height))
            for x in range(columns):
                target[x] += gain.conjugate() * source[x] * max(mask[x], ZERO)
            target[0] += gain * opposite[0].conjugate() * max(-mask[0], ZERO)
            for x in range(1, columns):
                target[x] += gain * opposite[width - x].conjugate() * max(-mask[x], ZERO)


@kernel
def _clear_around(out: Array, rows: int, start: int, stop: int) -> None:
    """Zero the rows that a mask does not reach, and columns `start` to `stop` of the others."""
    count, height, width = out.shape
    for p in range(count):
        for y in range(height):
            reached = y < rows - rows // 2 or y >= height - rows // 2
            target = row(out, (p, y))
            for x in range(start if reached else 0, stop if reached else width):
                target[x] = 0
