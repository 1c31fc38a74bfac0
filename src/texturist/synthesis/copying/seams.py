"""The cost of the seams between copied pieces.

Where two neighbouring pixels come from different pieces, the cost is the difference between the two
pieces at the first pixel plus their difference at the second.

Source: Kwatra et al. (2003), "Graphcut textures".
"""

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import ZERO, inlined, kernel

_MASKING = np.float32(24)  # the gradient magnitude at which a difference counts half


@inlined
def mismatch(first: int, second: int) -> float:
    """The squared difference of two packed pixels, reduced where strong gradients mask it."""
    total, gradient = np.int32(0), np.int32((first >> 8 & 255) + (second >> 8 & 255))
    for shift in (0, 8, 16, 24):
        difference = np.int32(np.int32(first >> shift & 255) - np.int32(second >> shift & 255))
        total = np.int32(total + np.int32(difference * difference))
    return np.float32(total) * _MASKING / (_MASKING + np.float32(gradient))  # type: ignore[return-value]


@inlined
def seam(packed: Array, index: int, next_index: int, step: int) -> float:
    """The cost between two neighbours, whose indices would differ by `step` within one piece."""
    if index + step == next_index or min(index, next_index) < 0:
        return ZERO
    # A piece may have no pixel beyond the seam: at a sample's edge, or at the rim of a hole.
    here, ahead, there, behind = (
        packed[index],
        packed[index + step],
        packed[next_index],
        packed[next_index - step],
    )
    if ahead and behind:
        return mismatch(here, behind) + mismatch(ahead, there)
    doubled = mismatch(here, behind) if behind else mismatch(ahead or here, there)
    return doubled + doubled


@kernel
def seam_costs(packed: Array, pitch: int, indices: Array, wrap: bool, cell: int) -> Array:
    """The total cost in each cell of the output."""
    height, width = indices.shape
    costs = np.zeros((-(-height // cell), -(-width // cell)), np.float32)
    for y in range(height):
        below = indices[(y + 1) % height]
        for x in range(width):
            index, right = indices[y, x], indices[y, x + 1 - width]
            if right != index + 1 and (wrap or x < width - 1):
                costs[y // cell, x // cell] += seam(packed, index, right, 1)
            if below[x] != index + pitch and (wrap or y < height - 1):
                costs[y // cell, x // cell] += seam(packed, index, below[x], pitch)
    return costs


@kernel
def saving(packed: Array, pitch: int, window: Array, first: int, taken: Array) -> float:
    """How much a window's seam cost falls if the block at `first` is copied where `taken`."""
    side, total = len(window), 0.0
    for i in range(side - 1):
        for j in range(side - 1):
            for v, u, step in ((i, j + 1, 1), (i + 1, j, pitch)):
                if taken[i, j] or taken[v, u]:
                    here = first + i * pitch + j if taken[i, j] else window[i, j]
                    there = first + v * pitch + u if taken[v, u] else window[v, u]
                    total += seam(packed, window[i, j], window[v, u], step) - seam(
                        packed, here, there, step
                    )
    return total
