"""Non-maximum suppression of a map of strengths, and morphological thinning of a binary map."""

from itertools import product

import cv2
import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import inlined, kernel
from texturist.core.threads import run_strips

_SLACK = np.float32(1.01)  # so that a ridge that lies between two pixels keeps one or both


def ridges(strength: Array) -> Array:
    """Non-maximum suppression: keep the values that are highest across their ridge, else 0."""
    smooth, out = cv2.GaussianBlur(strength, (0, 0), 2), np.zeros_like(strength)
    framed = [cv2.copyMakeBorder(p, 2, 2, 2, 2, cv2.BORDER_REPLICATE) for p in (strength, smooth)]
    run_strips(
        out.shape,
        lambda rows: _keep_ridges(framed[0][rows.start :], framed[1][rows.start :], out[rows]),
    )
    return out


@kernel
def _keep_ridges(strength: Array, smooth: Array, out: Array) -> None:
    for y in range(2, len(out) + 2):
        for x in range(2, len(out[0]) + 2):
            around = smooth[y, x + 1] + smooth[y, x - 1] + smooth[y + 1, x] + smooth[y - 1, x]
            if around > 4 * smooth[y, x]:  # the foot of a ridge, where "across" would run along it
                continue
            # Across a ridge is the direction in which it curves down most.
            doubled = 2 * (
                smooth[y, x + 1] + smooth[y, x - 1] - smooth[y + 1, x] - smooth[y - 1, x]
            )
            mixed = (
                smooth[y + 1, x + 1]
                + smooth[y - 1, x - 1]
                - smooth[y + 1, x - 1]
                - smooth[y - 1, x + 1]
            )
            cosine = -doubled / (np.sqrt(doubled**2 + mixed**2) + np.float32(1e-20))
            across, down = np.sqrt(max(0.5 + 0.5 * cosine, 0)), np.sqrt(max(0.5 - 0.5 * cosine, 0))
            down = -down if mixed > 0 else down
            beside = max(
                _between(strength, y + down, x + across), _between(strength, y - down, x - across)
            )
            out[y - 2, x - 2] = strength[y, x] if strength[y, x] * _SLACK >= beside else 0


@inlined
def _between(plane: Array, y: float, x: float) -> float:
    top, left = int(y), int(x)
    upper = plane[top, left] + (x - left) * (plane[top, left + 1] - plane[top, left])
    lower = plane[top + 1, left] + (x - left) * (plane[top + 1, left + 1] - plane[top + 1, left])
    return float(upper + (y - top) * (lower - upper))


def _removable() -> Array:
    """(2, 256): whether a pixel with these neighbours is deleted, in each of the two subiterations.

    Bits run anticlockwise from the right. Source: Lam, Lee and Suen (1992), page 879.
    """
    table = np.zeros((2, 256), bool)
    for half, code in product(range(2), range(256)):
        x = [code >> (bit + 4 * half) % 8 & 1 for bit in range(9)]
        crossings = sum(not x[i] and (x[i + 1] or x[i + 2]) for i in range(0, 8, 2))
        pairs = min(sum(x[i] or x[i + 1] for i in range(first, 8, 2)) for first in (0, 1))
        table[half, code] = (
            crossings == 1 and 2 <= pairs <= 3 and not ((x[1] or x[2] or not x[7]) and x[0])
        )
    return table


_REMOVABLE = _removable()


@kernel
def thin(lines: Array, width: int, pixels: Array) -> None:
    """Thin the true `pixels` of a flattened map, in place. They must not lie on its border."""
    steps = (1, 1 - width, -width, -1 - width, -1, width - 1, width, width + 1)
    going, half, idle = np.empty(len(pixels), np.int64), 0, 0
    while idle < 2:
        count = 0
        for pixel in pixels:
            if lines[pixel]:
                code = 0
                for bit in range(8):
                    code |= lines[pixel + steps[bit]] << bit
                if _REMOVABLE[half, code]:
                    going[count], count = pixel, count + 1
        lines[going[:count]] = 0
        half, idle = 1 - half, 0 if count else idle + 1
