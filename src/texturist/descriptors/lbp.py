"""Local binary patterns, uniform and rotation-invariant."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.jit import inlined, kernel, row
from texturist.core.registry import Option
from texturist.core.threads import run_strips
from texturist.descriptors.levels import shares
from texturist.descriptors.measurement import Measurement, named
from texturist.images.region import Region, inside, interior

Radii = Annotated[Sequence[int], Option("Radii of the circles of neighbours, in pixels.", 1, 32)]

# A neighbour within this of the centre counts as equal to it. The value is above float32 rounding
# and below one 16-bit level, so a flat area has the same code at every bit depth.
_TIE = np.float32(1e-6)


def lbp(region: Region, *, radii: Radii = (1, 2, 3)) -> Measurement:
    """The histogram of uniform, rotation-invariant local binary patterns at each radius.

    A pixel has P neighbours on a circle: 8 at a radius of 1, 16 at 2, and 24 from 3 on. Each gives
    a bit, which is 1 unless the neighbour is darker than the centre. A pattern with at most two
    changes around the circle is named by its number of ones, from `ones0` to `onesP`. All others
    are counted as `mixed`. Only pixels whose whole circle is in the image and the mask count.

    Source: Ojala, Pietikäinen and Mäenpää (2002), where it is called "riu2".
    """
    region.check_size(2 * max(radii) + 1, f"lbp at a radius of {max(radii)}")
    values: dict[str, float] = {}
    for radius in radii:
        names, codes = code_names(radius), lbp_codes(region.grey, radius)
        whole = interior(region.mask, 2 * radius + 1, f"lbp at a radius of {radius}")
        values |= zip(names, shares(inside(codes, whole), len(names)), strict=True)
    return named("lbp", values)


@lru_cache(maxsize=32)
def code_names(radius: int) -> list[str]:
    ones = [f"ones{count}" for count in range(len(_circle(radius)[0]) + 1)]
    return [f"radius{radius}.{name}" for name in (*ones, "mixed")]


def lbp_codes(grey: Picture, radius: int) -> Array:
    """The code of each pixel that is at least `radius` from every edge."""
    codes = np.empty((grey.shape[0] - 2 * radius, grey.shape[1] - 2 * radius), np.uint16)

    def work(part: slice) -> None:
        _codes(grey[part.start :], radius, *_circle(radius), codes[part])

    run_strips(codes.shape, work, 2**17)
    return codes


@lru_cache(maxsize=32)
def _circle(radius: int) -> tuple[Array, Array]:
    """For each neighbour, the rows and columns of its four nearest pixels, and their weights."""
    angles = np.linspace(0, 2 * np.pi, min(8 * radius, 24), endpoint=False)
    y, x = np.round([-radius * np.sin(angles), radius * np.cos(angles)], 9)
    down, right = y % 1, x % 1
    corners = np.stack([np.floor(y), np.ceil(y), np.floor(x), np.ceil(x)], 1)
    weights = [(1 - down) * (1 - right), (1 - down) * right, down * (1 - right), down * right]
    return corners.astype(np.int64) + radius, np.stack(weights, 1).astype(np.float32)


@kernel
def _codes(grey: Array, radius: int, corners: Array, weights: Array, out: Array) -> None:
    """One neighbour at a time along a whole row, so that the comparisons vectorise."""
    height, width = out.shape
    points, patterns = len(corners), np.empty(width, np.uint32)
    for y in range(height):
        centres = row(grey, (y + radius,))
        for x in range(width):
            patterns[x] = 0
        for p in range(points):
            upper, lower = row(grey, (y + corners[p, 0],)), row(grey, (y + corners[p, 1],))
            left, right, bit = corners[p, 2], corners[p, 3], np.uint32(1 << p)
            a, b, c, d = weights[p, 0], weights[p, 1], weights[p, 2], weights[p, 3]
            for x in range(width):
                above = a * upper[x + left] + b * upper[x + right]
                below = c * lower[x + left] + d * lower[x + right]
                if above + below - centres[x + radius] >= -_TIE:
                    patterns[x] |= bit
        for x in range(width):
            pattern = patterns[x]
            turned = pattern >> 1 | (pattern & 1) << (points - 1)
            out[y, x] = _ones(pattern) if _ones(pattern ^ turned) <= 2 else points + 1


@inlined
def _ones(bits: int) -> int:
    """The number of set bits among 32, by adding ever wider fields."""
    bits = bits - (bits >> 1 & 0x55555555)
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F
    return (bits + (bits >> 8) + (bits >> 16) + (bits >> 24)) & 0x3F
