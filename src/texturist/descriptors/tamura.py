"""Tamura's six features, which were designed to follow people's rankings."""

import math

import cv2
import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import kernel, signed
from texturist.descriptors.levels import shares
from texturist.descriptors.measurement import Measurement, named
from texturist.descriptors.moments import moments_of
from texturist.filters.convolution import with_margin
from texturist.images.region import Region, inside, interior

_WHITE = 255  # the paper's thresholds and its contrast are in 8-bit levels
_DIRECTIONS = 16
_EDGE = 12  # the weakest gradient that counts as an edge
_LINE_STEP = 4  # pixels along an edge to the pixel that it is compared with
_LARGEST_WINDOW = 32
_NEARLY = 0.9  # a larger window is chosen if its difference is this fraction of the best


def tamura(region: Region) -> Measurement:
    """Tamura's six features, which were designed to agree with people's rankings of textures.

    coarseness
        The mean over the pixels of the window size, from 2 to 32 pixels, at which the averages on
        the two sides of the pixel differ most.
    contrast
        std / kurtosis^(1/4), in 8-bit levels.
    directionality
        1 - n * (the second moment of the edges' directions about their n peaks), where n is 1 or 2.
        It is scaled so that evenly spread directions give 0.
    line_likeness
        The mean cosine of twice the angle between an edge and the edge 4 pixels along it.
    regularity
        1 minus the mean of the standard deviations of the four features above among the image's
        quarters. Those of coarseness and contrast are divided by their means.
    roughness
        coarseness + contrast.

    Source: Tamura, Mori and Yamawaki (1978). The paper leaves the scale factors of directionality
    and regularity open. They, and the doubling of the angle, are our own choices.
    """
    region.check_size(16, "tamura")
    levels = region.centred()
    levels *= _WHITE
    sizes = _best_windows(levels)
    directions = _edge_directions(levels, region.mask)

    def basic_four(part: tuple[slice, slice]) -> list[float]:
        mask = None if region.mask is None else region.mask[part]
        _, std, _, kurtosis = moments_of(inside(levels[part], mask))
        return [
            float(inside(sizes[part], mask).mean()),
            std / kurtosis**0.25 if std else 0,
            _directionality(shares(directions[part], _DIRECTIONS)),
            _line_likeness(directions[part]),
        ]

    halves = [(slice(side // 2), slice(side // 2, None)) for side in levels.shape]
    quarters = [(rows, columns) for rows in halves[0] for columns in halves[1]]
    local = np.array(
        [basic_four(q) for q in quarters if region.mask is None or region.mask[q].any()]
    )
    units = [local[:, 0].mean(), max(local[:, 1].mean(), 1e-3), 1, 1]
    whole = basic_four((slice(None), slice(None)))
    names = "coarseness", "contrast", "directionality", "line_likeness", "regularity", "roughness"
    values = *whole, 1 - (local.std(0) / units).mean(), whole[0] + whole[1]
    return named("tamura", dict(zip(names, values, strict=True)))


def _best_windows(levels: Array) -> Array:
    """Each pixel's window size. The image is mirrored at its edges."""
    margin = _LARGEST_WINDOW
    averages = with_margin(levels, margin)
    strongest, sizes = np.zeros_like(levels), np.full(levels.shape, 2, np.uint8)
    for power in range(1, _LARGEST_WINDOW.bit_length()):
        _widen(averages, 2 ** (power - 1))
        _keep_stronger(averages, margin, 2**power, strongest, sizes)
    return sizes


@kernel
def _widen(averages: Array, size: int) -> None:
    """From the averages of squares of this size, by top left corner, to those of twice the size."""
    for y in range(averages.shape[0] - size):
        upper, lower = averages[y].copy(), averages[y + size]
        for x in range(averages.shape[1] - size):
            total = upper[x] + upper[x + size] + lower[x] + lower[x + size]
            averages[y, x] = np.float32(0.25) * total


@kernel
def _keep_stronger(averages: Array, margin: int, size: int, strongest: Array, sizes: Array) -> None:
    half = size // 2
    for y in range(sizes.shape[0]):
        beside = averages[y + margin - half, margin - size :]
        above = averages[y + margin - size, margin - half :]
        below = averages[y + margin, margin - half :]
        for x in range(sizes.shape[1]):
            difference = max(abs(beside[x + size] - beside[x]), abs(below[x] - above[x]))
            # The constant keeps rounding in a flat area from choosing the size.
            if difference + np.float32(1e-3) >= np.float32(_NEARLY) * strongest[y, x]:
                sizes[y, x] = size
            strongest[y, x] = max(strongest[y, x], difference)


def _edge_directions(levels: Array, mask: Array | None) -> Array:
    """Each edge pixel's direction, in steps anticlockwise; `_DIRECTIONS` where there is none."""
    along = cv2.sepFilter2D(levels, -1, np.array([-1.0, 0, 1]), np.ones(3))[1:-1, 1:-1]
    down = cv2.sepFilter2D(levels, -1, np.ones(3), np.array([-1.0, 0, 1]))[1:-1, 1:-1]
    directions = np.full(levels.shape, _DIRECTIONS, np.uint16)
    for top in range(0, len(along), 256):  # in strips, to spare memory
        x, y = along[top : top + 256], down[top : top + 256]
        steps = np.rint(np.arctan2(x, y) * (_DIRECTIONS / np.pi)).astype(np.int16) % _DIRECTIONS
        is_edge = abs(x) + abs(y) >= 2 * _EDGE - 0.01
        directions[1:-1, 1:-1][top : top + 256] = np.where(is_edge, steps, _DIRECTIONS)
    if (whole := interior(mask, 3, "tamura")) is not None:
        directions[1:-1, 1:-1][~whole] = _DIRECTIONS
    return directions


def _directionality(histogram: Array) -> float:
    if not histogram.any():
        return 0
    histogram = np.roll(histogram, -histogram.argmax())
    steps, peaks = np.arange(_DIRECTIONS), [0]
    # A second peak counts if it is a fifth of the first, with valleys of half its height.
    for peak in np.argsort(-histogram, kind="stable").tolist():
        if 1 < peak < _DIRECTIONS - 1 and histogram[peak] > 0.2 * histogram[0]:
            valley = max(histogram[1:peak].min(), histogram[peak + 1 :].min())
            if valley < 0.5 * histogram[peak]:
                peaks.append(peak)
                break
    apart = abs(steps - np.array(peaks)[:, None])
    squares = np.minimum(apart, _DIRECTIONS - apart) ** 2
    return max(0, float(1 - len(peaks) * (squares.min(0) @ histogram) / squares[0].mean()))


def _line_likeness(directions: Array) -> float:
    angles = np.arange(_DIRECTIONS) * math.pi / _DIRECTIONS
    moves = np.rint(_LINE_STEP * np.stack([-np.sin(angles), np.cos(angles)], 1)).astype(np.int64)
    turns = _count_turns(np.ascontiguousarray(directions), moves)
    return float(turns @ np.cos(2 * angles) / max(1, turns.sum()))


@kernel
def _count_turns(directions: Array, moves: Array) -> Array:
    """A histogram of the change in direction from each edge pixel to the one further along it."""
    height, width = directions.shape
    turns = np.zeros(_DIRECTIONS, np.int64)
    for y in range(height):
        for x in range(width):
            here = signed(directions[y, x])
            if here < _DIRECTIONS:
                v, u = y + moves[here, 0], x + moves[here, 1]
                if 0 <= v < height and 0 <= u < width and directions[v, u] < _DIRECTIONS:
                    turns[(signed(directions[v, u]) - here) % _DIRECTIONS] += 1
    return turns
