"""Cutting a block along the closed loop that lowers the cost of the seams most.

The loop has one radius in each direction. The best loop is therefore found by dynamic programming
around the block, in the same way that Efros and Freeman find a cut down one side of it.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import ZERO, inlined, kernel, signed
from texturist.synthesis.copying.seams import mismatch, seam


class Rays(NamedTuple):
    """Polar coordinates on a square: concentric square rings, and rays from its centre."""

    ray: Array
    """For each pixel, the nearest ray."""
    ring: Array
    """For each pixel, its ring. The outermost ring is outside every loop."""
    pixel: Array
    """For each ray and ring, the flat index of the nearest pixel."""


@lru_cache(maxsize=16)
def rays_of(side: int) -> Rays:
    middle, count = (side - 1) / 2, 2 * side
    y, x = np.indices((side, side)) - middle
    ray = np.rint(np.arctan2(y, x) / (2 * np.pi) * count).astype(np.int32) % count
    turns = np.exp(2j * np.pi * np.arange(count) / count)
    outward = turns / np.maximum(abs(turns.real), abs(turns.imag))
    points = outward[:, None] * (np.arange(int(middle) + 1) + middle % 1) + middle * (1 + 1j)
    pixel = np.rint(points.imag) * side + np.rint(points.real)
    return Rays(ray, np.maximum(abs(y), abs(x)).astype(np.int32), pixel.astype(np.int32))


@kernel
def best_loop(
    packed: Array, pitch: int, window: Array, free: Array, first: int, rays: Rays
) -> Array:
    """For each ray, how many rings to take from the block whose corner is at `first`."""
    side, (count, rings) = len(window), rays.pixel.shape
    gains, crossing = np.zeros((count, rings + 1), np.float32), np.zeros(side * side, np.float32)
    for i in range(side):
        for j in range(side):
            if free[i, j] and window[i, j] >= 0:
                crossing[i * side + j] = 2 * mismatch(
                    packed[window[i, j]], packed[first + i * pitch + j]
                )
    for i in range(side - 1):
        for j in range(side - 1):
            for v, u, step in ((i, j + 1, 1), (i + 1, j, pitch)):
                if window[i, j] + step != window[v, u] or free[i, j] != free[v, u]:
                    # What this pair saves if all of it that is free is inside the loop.
                    here = first + i * pitch + j if free[i, j] else window[i, j]
                    there = first + v * pitch + u if free[v, u] else window[v, u]
                    gain = seam(packed, window[i, j], window[v, u], step) - seam(
                        packed, here, there, step
                    )
                    gains[rays.ray[i, j], max(rays.ring[i, j], rays.ring[v, u]) + 1] += gain
    return _cheapest_radii(crossing, gains, rays.pixel)


@inlined
def _cheapest_radii(crossing: Array, gains: Array, pixel: Array) -> Array:
    """Find the loop's radius on each ray, going round 1.5 times so that its ends nearly meet."""
    count, rings = pixel.shape
    steps = count + count // 2
    totals, came = np.zeros(rings, np.float32), np.empty((steps, rings), np.int16)
    arc, local = np.float32(8 / count), np.empty(rings, np.float32)
    for step in range(steps):
        ray, inside = step % count, ZERO
        for r in range(rings):
            local[r], came[step, r] = crossing[pixel[ray, r]], r
        for r in range(1, rings):  # the loop may run along the ray, outwards or inwards
            if totals[r - 1] + local[r - 1] < totals[r]:
                totals[r], came[step, r] = totals[r - 1] + local[r - 1], came[step, r - 1]
        for r in range(rings - 2, -1, -1):
            if totals[r + 1] + local[r] < totals[r]:
                totals[r], came[step, r] = totals[r + 1] + local[r], came[step, r + 1]
        for r in range(rings):
            inside += gains[ray, r]
            totals[r] += local[r] * arc * r - inside
    radii, r = np.zeros(count, np.int16), signed(totals.argmin())
    for step in range(steps - 1, count // 4, -1):
        radii[step % count], r = r, came[step, r]
    return radii


@kernel
def inside_loop(window: Array, free: Array, rays: Rays, radii: Array) -> Array:
    """The free pixels that are in the loop, or unfilled."""
    taken = np.empty(window.shape, np.bool_)
    for i in range(len(window)):
        for j in range(len(window)):
            within = rays.ring[i, j] < radii[rays.ray[i, j]]
            taken[i, j] = free[i, j] and (within or window[i, j] < 0)
    return taken
