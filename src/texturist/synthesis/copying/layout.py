"""Filling a whole output with overlapping blocks, row by row."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from texturist.core.arrays import Array, Box
from texturist.core.errors import TexturistError
from texturist.core.jit import kernel
from texturist.core.progress import Progress
from texturist.synthesis.copying.cuts import inside_cuts
from texturist.synthesis.copying.guidance import Guidance
from texturist.synthesis.copying.lattice import Lattice
from texturist.synthesis.copying.seam_repair import LEAST_SIDE, CopyMap
from texturist.synthesis.copying.search import Blocks, best_blocks, whole_blocks_in
from texturist.synthesis.copying.source import Source
from texturist.synthesis.copying.window import OUTSIDE, paste, pixels_of, window_of

_MOST_COMPARISONS = 10**10  # of a block with a position; this many take several minutes
_CANDIDATES = 8
_STRIP_SEARCHED = 24  # the length of a long strip that is searched, in blocks
_NEAR = 2  # a repeat within this many blocks is conspicuous


@dataclass(frozen=True)
class SelectionRules:
    """How blocks are chosen. The penalties are logarithms of a factor on a block's error."""

    tolerance: float
    """A block is drawn at random from those whose error is within this fraction of the least."""
    overuse: float = 0
    """The penalty for each time that a block's pixels have been used more than others."""
    repetition: float = 0
    """The penalty for using the same pixels again nearby."""


def fitting_side(source: Source, side: int) -> int:
    """Reduce the block size `side` until the samples offer enough different blocks."""
    usable = np.count_nonzero(source.usable)
    side = max(side, LEAST_SIDE)
    while side > LEAST_SIDE and np.count_nonzero(source.fits(side)) < usable / 5:
        side = max(LEAST_SIDE, int(0.8 * side))
    if not source.fits(side).any():
        raise TexturistError(
            f"There is no whole square of {side} pixels to copy from. Use a larger image or region."
        )
    return side


def lay_blocks(
    source: Source,
    blocks: Blocks,
    copy: CopyMap,
    overlap: int,
    rules: SelectionRules,
    guidance: Guidance | None,
    lattice: Lattice | None,
    generator: np.random.Generator,
    progress: Progress,
) -> None:
    side, factor, allowed = blocks.side, blocks.factor, blocks.allowed
    tops, lefts = _corners(copy.indices.shape, side, overlap, copy.wrap)
    if len(tops) * len(lefts) * allowed[_search_area(source, blocks, 0)].size > _MOST_COMPARISONS:
        raise TexturistError(
            f"Blocks of {side} pixels are too small for samples and an output this large. "
            "Set a larger block, or use less of the samples."
        )
    usage, scatter = np.zeros_like(allowed), 0.02 * generator.random(2 * allowed.size, np.float32)
    # counting only the part of a block that stays visible
    share = rules.overuse * (1 - overlap / side) ** 2
    steps = np.add.outer(np.arange(side) * source.pitch, np.arange(side)).astype(np.int32)
    laid = np.zeros((len(tops), len(lefts), 2), np.int64)
    is_wide, offset = int(len(lefts) >= len(tops)), 50 * float(scatter[0])
    for (i, top), (j, left) in product(enumerate(tops), enumerate(lefts)):
        along = (top, left)[is_wide] / copy.indices.shape[is_wide]
        part = _search_area(source, blocks, (along + offset) % 1)
        used, corner = usage[part], (part[0].start, part[1].start)
        start = int(generator.random() * used.size)  # so that ties fall at random
        bias = used + scatter[start : start + used.size].reshape(used.shape)
        bias += guidance.gap(top, left, part) if guidance else 0
        bias += lattice.gap(top, left, part) if lattice else 0
        _avoid_neighbours(bias, corner, blocks, copy, laid, tops, lefts, i, j, rules.repetition)
        inside = whole_blocks_in(blocks, *corner, *used.shape)
        bias -= bias.min(where=inside > 0, initial=np.inf)
        penalties = np.exp(bias.clip(0, 40, out=bias)) * inside
        window = window_of(copy.indices, top, left, side, copy.wrap, OUTSIDE)
        found, costs = best_blocks(
            blocks, window, pixels_of(source.features, window), penalties, *corner, _CANDIDATES
        )
        good = found[costs <= (1 + rules.tolerance) * costs.min()]
        y, x = divmod(int(good[int(generator.random() * len(good))]), source.pitch)
        laid[i, j] = y, x = lattice.nudged(top, left, y, x) if lattice else (y, x)
        first = y * source.pitch + x
        taken = inside_cuts(source.packed, steps + first, window, overlap)
        paste(copy.indices, top, left, copy.wrap, first, source.pitch, taken)
        _add_overlap(usage, y / factor, x / factor, side / factor, share)
        progress((i * len(lefts) + j + 1) / (len(tops) * len(lefts)))


def _search_area(source: Source, blocks: Blocks, along: float) -> Box:
    """The cells to search: all of them, or the part of a long strip at the fraction `along`.

    A strip's blocks are small and many, so searching all of it for each would take quadratic time.
    """
    shape, cells = blocks.allowed.shape, blocks.side // blocks.factor
    part, axis = [slice(0, shape[0]), slice(0, shape[1])], int(shape[1] > shape[0])
    length = max(_STRIP_SEARCHED * cells, 4 * shape[1 - axis])
    if source.is_single and shape[axis] > 2 * length:
        start = int(along * (shape[axis] - length))
        if np.take(blocks.allowed, range(start, start + length - cells), axis).any():
            part[axis] = slice(start, start + length)
    return part[0], part[1]


def _corners(shape: Sequence[int], side: int, overlap: int, wrap: bool) -> list[Array]:
    """Where blocks start along each axis. In a tile they are evenly spaced."""
    step = side - overlap
    if wrap:
        return [np.linspace(0, n, math.ceil(n / step), endpoint=False, dtype=int) for n in shape]
    return [np.arange(0, max(1, n - overlap), step) for n in shape]


@kernel
def _avoid_neighbours(
    bias: Array,
    corner: tuple[int, int],
    blocks: Blocks,
    copy: CopyMap,
    laid: Array,
    tops: Array,
    lefts: Array,
    i: int,
    j: int,
    repetition: float,
) -> None:
    """Penalise the blocks that were used nearby, and those that would continue a neighbour."""
    (rows, columns), shape, factor = laid.shape[:2], copy.indices.shape, blocks.factor
    cells = blocks.side / factor
    for di in range(-_NEAR, _NEAR + 1):
        for dj in range(-_NEAR, _NEAR + 1):
            (down, v), (across, u) = divmod(i + di, rows), divmod(j + dj, columns)
            if (copy.wrap or down == across == 0) and v * columns + u < i * columns + j:
                y, x = laid[v, u, 0] - corner[0] * factor, laid[v, u, 1] - corner[1] * factor
                _add_overlap(
                    bias, y / factor, x / factor, cells, repetition / max(abs(di), abs(dj))
                )
                y = round((y + tops[i] - tops[v] - down * shape[0]) / factor)
                x = round((x + lefts[j] - lefts[u] - across * shape[1]) / factor)
                if max(abs(di), abs(dj)) == 1:
                    bias[max(0, y - 1) : max(0, y + 2), max(0, x - 1) : max(0, x + 2)] += 20


@kernel
def _add_overlap(bias: Array, y: float, x: float, cells: float, weight: float) -> None:
    """Add to each block `weight` times the fraction that it overlaps the block at (y, x)."""
    for v in range(max(0, int(y - cells) + 1), min(len(bias), int(y + cells) + 1)):
        for u in range(max(0, int(x - cells) + 1), min(bias.shape[1], int(x + cells) + 1)):
            bias[v, u] += weight * (1 - abs(v - y) / cells) * (1 - abs(u - x) / cells)
