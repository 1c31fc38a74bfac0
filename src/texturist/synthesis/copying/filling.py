"""Filling the gaps in an output from their edges inwards, and then repairing the seams."""

import cv2
import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import kernel
from texturist.core.progress import Progress
from texturist.synthesis.copying.layout import fitting_side
from texturist.synthesis.copying.seam_repair import CopyMap, RepairSettings, cover, repair_seams
from texturist.synthesis.copying.search import blocks_of
from texturist.synthesis.copying.source import Source
from texturist.synthesis.copying.window import UNFILLED

_CELLS = 14
_FILLING = RepairSettings(span=128, candidates=12, cuts=2)
_REPAIR = RepairSettings(
    (*RepairSettings().shares, 0.17, 0.1), span=80, candidates=12, cuts=4, worst=1, worth=30
)


def depths_of(gaps: Array) -> Array:
    """The distance from each pixel of the gaps to the nearest pixel outside them."""
    return cv2.distanceTransform(gaps.view(np.uint8), cv2.DIST_L2, 3)


def fill(
    source: Source, copy: CopyMap, side: int, generator: np.random.Generator, progress: Progress
) -> None:
    """Cover every unfilled pixel of `copy` with blocks of up to `side` pixels, in place."""
    side = fitting_side(source, side)
    side = min(side, *copy.indices.shape) if copy.wrap else side
    blocks, gaps = blocks_of(source, side, _CELLS), copy.indices == UNFILLED
    pixels = np.argwhere(gaps)
    pixels = pixels[np.argsort(depths_of(gaps)[gaps] + generator.random(len(pixels)))]
    done = 0
    while (done := _next_gap(copy.indices, pixels, done)) < len(pixels):
        cover(source, blocks, copy, pixels[done : done + 1] - side // 2, _FILLING)
        progress(0.5 * done / len(pixels))
    repair_seams(source, copy, side, lambda part: progress(0.5 + 0.5 * part), _REPAIR)


@kernel
def _next_gap(indices: Array, pixels: Array, start: int) -> int:
    while start < len(pixels) and indices[pixels[start, 0], pixels[start, 1]] != UNFILLED:
        start += 1
    return start
