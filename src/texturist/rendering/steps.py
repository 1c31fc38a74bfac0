"""Ray marching from a whole row of pixels at once, so that each step vectorises."""

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import inlined, row


def steps_out(reach: float, growth: float) -> Array:
    """Distances up to `reach`: a pixel apart at first, then growing by this factor."""
    distances = [1.0]
    while distances[-1] < reach:
        distances.append(max(distances[-1] + 1, distances[-1] * growth))
    return np.array(distances if reach >= 1 else [])


def bilinear_taps(offsets: Array) -> tuple[Array, Array]:
    """For each (row, column) offset, the top left of its four pixels, and their weights."""
    corners, fractions = np.divmod(offsets, 1)
    down, right = np.moveaxis(fractions, -1, 0)
    weights = [(1 - down) * (1 - right), (1 - down) * right, down * (1 - right), down * right]
    return corners.astype(np.int64), np.stack(weights, -1).astype(np.float32)


@inlined
def sample_row(plane: Array, v: int, u: int, weights: Array, out: Array) -> None:
    """Interpolate a row of values bilinearly, starting from the pixel at (v, u)."""
    upper, lower = row(plane, (v,)), row(plane, (v + 1,))
    a, b, c, d = weights[0], weights[1], weights[2], weights[3]
    for x in range(len(out)):
        out[x] = a * upper[u + x] + b * upper[u + x + 1] + c * lower[u + x] + d * lower[u + x + 1]
