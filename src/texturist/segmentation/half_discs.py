"""The chi-square distance between the histograms in two halves of a disc around each pixel.

Each bin has a running sum along every row, so a mask's histogram takes two look-ups a row, for all
bins at once.
"""

from functools import lru_cache
from typing import cast

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import ZERO, inlined, kernel, row
from texturist.core.threads import run_strips

RADII, ORIENTATIONS = (5, 10, 20), 8

_TINY = cast(float, np.float32(1e-6))
_LANES = 16  # bins are padded to a multiple of this, so that their loops vectorise


@lru_cache(maxsize=2)
def half_disc_masks(solid: bool) -> Array:
    """(pairs, 2, side, side). Without `solid`, half rings follow the half discs."""
    y, x = np.indices((2 * max(RADII) + 1,) * 2) - max(RADII)
    distance, masks = np.hypot(y, x), []
    for hollow in (0,) if solid else (0, 0.5):
        for radius in RADII:
            disc = (distance <= radius) & (distance >= hollow * radius)
            for angle in np.arange(ORIENTATIONS) * np.pi / ORIENTATIONS:
                side = x * np.sin(angle) + y * np.cos(angle)
                masks.append([disc & (side < -1e-9), disc & (side > 1e-9)])
    return np.array(masks)


@lru_cache(maxsize=2)
def _runs(solid: bool) -> tuple[Array, Array, Array]:
    """The masks' runs as (row, start, stop), the index of each mask's last run, and their areas."""
    masks = half_disc_masks(solid)
    changes = np.diff(masks.reshape(-1, *masks.shape[2:]).astype(int), prepend=0, append=0)
    (mask, rows, starts), (_, _, stops) = np.nonzero(changes > 0), np.nonzero(changes < 0)
    ends = np.searchsorted(mask, np.arange(len(changes) + 1))
    return np.column_stack([rows, starts, stops]), ends, masks[:, 0].sum((1, 2)).astype(np.float32)


def gradient_of(labels: Array, count: int, wanted: Array, solid: bool = True) -> Array:
    """The chi-square distance at the `wanted` pixels of a label map, averaged over the masks."""
    reach, out = max(RADII), np.zeros(labels.shape, np.float32)
    framed = np.pad(labels.astype(np.uint8), reach, "symmetric")

    def work(rows: slice) -> None:
        sums = _running_sums(framed[rows.start : rows.stop + 2 * reach], count + -count % _LANES)
        _chi_square(sums, *_runs(solid), wanted[rows], out[rows])

    run_strips(out.shape, work, 64 * labels.shape[1])
    return out


@kernel
def _running_sums(labels: Array, bins: int) -> Array:
    """(rows, columns + 1, bins). They overflow, but a difference over a short run is right."""
    height, width = labels.shape
    sums = np.empty((height, width + 1, bins), np.uint16)
    for y in range(height):
        sums[y, 0] = 0
        for x in range(width):
            before, after, label = row(sums, (y, x)), row(sums, (y, x + 1)), labels[y, x]
            for b in range(bins):
                after[b] = before[b] + (b == label)
    return sums


@kernel
def _chi_square(
    sums: Array, runs: Array, ends: Array, areas: Array, wanted: Array, out: Array
) -> None:
    bins = sums.shape[2]
    halves = np.empty((2, bins), np.uint16)
    first, second = row(halves, (0,)), row(halves, (1,))
    for y in range(len(out)):
        for x in range(len(out[0])):
            if not wanted[y, x]:
                continue
            for pair in range(len(areas)):
                for half in range(2):
                    _histogram(
                        sums,
                        y,
                        x,
                        runs,
                        ends[2 * pair + half],
                        ends[2 * pair + half + 1],
                        row(halves, (half,)),
                    )
                total = ZERO
                for b in range(bins):
                    g, h = ZERO + first[b], ZERO + second[b]
                    total += (g - h) * (g - h) / (g + h + _TINY)
                out[y, x] += total / (2 * areas[pair] * len(areas))


@inlined
def _histogram(sums: Array, y: int, x: int, runs: Array, first: int, last: int, out: Array) -> None:
    bins = sums.shape[2]
    for b in range(bins):
        out[b] = 0
    for r in range(first, last):
        before, after = (
            row(sums, (y + runs[r, 0], x + runs[r, 1])),
            row(sums, (y + runs[r, 0], x + runs[r, 2])),
        )
        for b in range(bins):
            out[b] += after[b] - before[b]
