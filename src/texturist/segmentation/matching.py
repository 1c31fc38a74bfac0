"""Matching the pixels of detected boundaries one to one with those of the ground truth."""

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import inlined, kernel
from texturist.segmentation.thinning import thin

TOLERANCE = 0.0075  # the greatest distance of a match, as a fraction of the image's diagonal

_FREE, _NONE = -1, -2  # a found pixel with no partner yet; a pixel that was not found


def count_matches(strength: Array, people: list[Array], thresholds: Array) -> Array:
    """(thresholds, 4): matched true pixels, all true pixels, matched detections, all detections."""
    radius = TOLERANCE * np.hypot(*strength.shape)
    rim = int(radius) + 1
    framed = np.pad(strength, rim)
    y, x = np.indices((2 * rim + 1,) * 2).reshape(2, -1) - rim
    order = np.argsort(np.hypot(y, x), kind="stable")[: np.count_nonzero(np.hypot(y, x) <= radius)]
    drawn = [np.flatnonzero(np.pad(lines, rim)) for lines in people]
    ends = np.cumsum([0, *map(len, drawn)])
    steps = (y * framed.shape[1] + x)[order]
    return _count(framed.ravel(), framed.shape[1], thresholds, np.concatenate(drawn), ends, steps)


@kernel
def _count(
    strength: Array, width: int, thresholds: Array, drawn: Array, ends: Array, steps: Array
) -> Array:
    counts = np.zeros((len(thresholds), 4), np.int64)
    lines, partners = np.zeros(len(strength), np.uint8), np.full(len(strength), _NONE, np.int32)
    pixels = np.flatnonzero(strength >= thresholds[0])
    for t, threshold in enumerate(thresholds):
        pixels = pixels[strength[pixels] >= threshold]
        lines[pixels] = 1
        thin(lines, width, pixels)
        found = pixels[lines[pixels] > 0]
        right = np.zeros(len(found), np.bool_)
        for person in range(len(ends) - 1):
            partners[found] = _FREE
            counts[t, 0] += _match(drawn[ends[person] : ends[person + 1]], partners, steps)
            right |= partners[found] >= 0
        counts[t, 1], counts[t, 2], counts[t, 3] = len(drawn), right.sum(), len(found)
        lines[pixels], partners[found] = 0, _NONE
    return counts


@inlined
def _match(drawn: Array, partners: Array, steps: Array) -> int:
    """The size of a maximum matching: nearest pairs are matched first, then augmenting paths."""
    mates, single, count = np.full(len(drawn), -1), np.arange(len(drawn)), len(drawn)
    for step in steps:
        left = 0
        for n in single[:count]:
            if partners[drawn[n] + step] == _FREE:
                partners[drawn[n] + step], mates[n] = n, drawn[n] + step
            else:
                single[left], left = n, left + 1
        count = left
    came, queue, matched = (
        np.full(len(drawn), -1),
        np.empty(len(drawn), np.int64),
        len(drawn) - count,
    )
    for n in single[:count]:
        matched += _augment(n, drawn, partners, steps, mates, came, queue)
    return matched


@inlined
def _augment(
    start: int, drawn: Array, partners: Array, steps: Array, mates: Array, came: Array, queue: Array
) -> bool:
    """Search breadth-first for an augmenting path. A failed search leaves its pixels marked."""
    queue[0], came[start], head, tail = start, start, 0, 1
    while head < tail:
        n, head = queue[head], head + 1
        for step in steps:
            pixel = drawn[n] + step
            other = partners[pixel]
            if other == _FREE:
                while pixel >= 0:
                    partners[pixel] = n
                    mates[n], pixel, n = pixel, mates[n], came[n]
                came[queue[:tail]] = -1
                return True
            if other >= 0 and came[other] < 0:
                came[other], queue[tail], tail = n, other, tail + 1
    return False
