"""Reading and writing a square of the output, which may wrap around or hang over an edge."""

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import inlined, kernel

UNFILLED, OUTSIDE = -1, -2
"""The index of a pixel that has no source yet, and of one that lies outside the output."""


@inlined
def _along(start: int, count: int, length: int, wrap: bool) -> Array:
    """The rows or columns under a window; -1 for those over an edge."""
    lines = np.empty(count, np.int64)
    for k in range(count):
        at = (start + k) % length if wrap else start + k
        lines[k] = at if 0 <= at < length else -1
    return lines


@kernel
def window_of(plane: Array, top: int, left: int, side: int, wrap: bool, outside: int) -> Array:
    window = np.empty((side, side), plane.dtype)
    rows, columns = _along(top, side, len(plane), wrap), _along(left, side, plane.shape[1], wrap)
    for i in range(side):
        for j in range(side):
            window[i, j] = plane[rows[i], columns[j]] if min(rows[i], columns[j]) >= 0 else outside
    return window


@kernel
def pixels_of(features: Array, window: Array) -> Array:
    """(side, side, 4): the features of a window's pixels, or zero where it is unfilled."""
    side, packed = len(window), features.ravel().view(np.uint32)
    pixels = np.empty((side, side), np.uint32)
    for i in range(side):
        for j in range(side):
            pixels[i, j] = packed[window[i, j]] if window[i, j] >= 0 else 0
    return pixels.view(np.uint8).reshape(side, side, 4)


@kernel
def paste(
    indices: Array, top: int, left: int, wrap: bool, first: int, pitch: int, taken: Array
) -> None:
    """Copy the `taken` pixels of the block whose top left corner has the flat index `first`."""
    side = len(taken)
    rows, columns = (
        _along(top, side, len(indices), wrap),
        _along(left, side, indices.shape[1], wrap),
    )
    for i in range(side):
        for j in range(side):
            if taken[i, j] and min(rows[i], columns[j]) >= 0:
                indices[rows[i], columns[j]] = first + i * pitch + j
