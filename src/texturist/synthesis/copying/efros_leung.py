"""The "efros-leung" method."""

from typing import Annotated

import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.core.errors import TexturistError
from texturist.core.jit import inlined, kernel, row
from texturist.core.limits import check_pixels
from texturist.core.progress import Progress
from texturist.core.registry import Option
from texturist.synthesis.copying.source import Source
from texturist.synthesis.copying.window import OUTSIDE, UNFILLED, window_of
from texturist.synthesis.result import Synthesis, copied
from texturist.synthesis.samples import Samples

MAX_PIXELS = 2048**2

# positions searched for each pixel: all of a 64x64 sample, or a band of a larger one
_SEARCHED = 4608
_AT_ONCE = 4096  # pixels between reports of progress
_INFINITE = np.float32(1e30)


def efros_leung(
    samples: Samples,
    shape: Shape | None,
    seed: int,
    tile: bool,
    progress: Progress,
    *,
    window: Annotated[
        int, Option("The side of a pixel's neighbourhood, in pixels. It must be odd.", 3, 41)
    ] = 13,
    tolerance: Annotated[
        float,
        Option(
            "Choose at random among matches whose error is within this fraction of the least.", 0, 1
        ),
    ] = 0.1,
) -> Synthesis:
    """Grows the image pixel by pixel, copying each from a place with a similar neighbourhood.

    Growth starts in the middle. Differences between neighbourhoods are weighted by a Gaussian. A
    sample of up to 64x64 pixels is searched completely. In a larger one, the search covers a random
    band of about that many positions, and the positions that continue a neighbour's copy.

    Source: Efros and Leung (1999), "Texture synthesis by non-parametric sampling".
    """
    if window % 2 == 0:
        raise TexturistError(f"window must be odd, not {window}.")
    source, shape = Source(samples), samples.shape_or(shape)
    check_pixels("The output of efros-leung", *shape, MAX_PIXELS)
    fits = source.fits(window).ravel()
    if not fits.any():
        raise TexturistError(
            f"The sample has no whole window of {window} pixels. Use a larger one."
        )
    planes = np.ascontiguousarray(source.features.reshape(-1, 4).T[[0, 2, 3]], np.float32)
    bell = np.exp(-0.5 * ((np.arange(window) - window // 2) / (window / 6.4)) ** 2)
    weights, corners = np.outer(bell, bell).astype(np.float32), np.flatnonzero(fits)
    indices, order = np.full(shape, UNFILLED, np.int32), _outwards(shape)
    generator = np.random.default_rng(seed)
    for start in range(0, len(order), _AT_ONCE):
        part = order[start : start + _AT_ONCE]
        uniforms = generator.random((len(part), 2))
        _grow(
            planes, source.pitch, fits, corners, weights, indices, tile, part, uniforms, tolerance
        )
        progress(start / len(order))
    return copied(samples, indices, "efros-leung", seed)


def _outwards(shape: Shape) -> Array:
    """The (row, column) of every pixel, ordered in square rings from the middle outwards."""
    y, x = (abs(np.arange(side) - side // 2) for side in shape)
    rank = np.maximum.outer(y, x) * max(shape) + np.minimum.outer(y, x)
    return np.column_stack(np.divmod(rank.argsort(None, kind="stable"), shape[1]))


@kernel
def _grow(
    planes: Array,
    pitch: int,
    fits: Array,
    corners: Array,
    weights: Array,
    indices: Array,
    wrap: bool,
    order: Array,
    uniforms: Array,
    tolerance: float,
) -> None:
    side, half = len(weights), len(weights) // 2
    count = min(_SEARCHED, corners[-1] + 1 - corners[0])
    errors, offered = np.empty(count + 9, np.float32), np.empty(count + 9, np.int64)
    for n, (y, x) in enumerate(order):
        window = window_of(indices, y - half, x - half, side, wrap, OUTSIDE)
        start = min(corners[int(uniforms[n, 0] * len(corners))], corners[-1] + 1 - count)
        _errors(planes, pitch, weights, window, start, errors[:count])
        total = count
        for q in range(count):
            offered[q], errors[q] = start + q, errors[q] if fits[start + q] else _INFINITE
        for i in range(half - 1, half + 2):
            for j in range(half - 1, half + 2):
                corner = window[i, j] - i * pitch - j
                if (
                    window[i, j] >= 0
                    and corner >= 0
                    and fits[corner]
                    and not 0 <= corner - start < count
                ):
                    _errors(planes, pitch, weights, window, corner, errors[total : total + 1])
                    offered[total], total = corner, total + 1
        good = np.flatnonzero(errors[:total] <= np.float32(1 + tolerance) * errors[:total].min())
        indices[y, x] = offered[good[int(uniforms[n, 1] * len(good))]] + half * (pitch + 1)


@inlined
def _errors(
    planes: Array, pitch: int, weights: Array, window: Array, start: int, out: Array
) -> None:
    """Write the weighted squared error of the window at consecutive positions from `start`.

    The loop over positions is innermost, so that it vectorises.
    """
    out[:] = 0
    sums = row(out.reshape(1, -1), (0,))
    first, second, third = row(planes, (0,)), row(planes, (1,)), row(planes, (2,))
    for i in range(len(window)):
        for j in range(len(window)):
            index, skip, weight = window[i, j], start + i * pitch + j, weights[i, j]
            if index >= 0 and weight > 1e-3:
                a, b, c = first[index], second[index], third[index]
                for q in range(len(out)):
                    u, v, w = first[q + skip] - a, second[q + skip] - b, third[q + skip] - c
                    sums[q] += weight * (u * u + v * v + w * w)
