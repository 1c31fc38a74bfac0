"""Repairing the worst seams of an output by covering them with ever smaller blocks.

A block is kept only if it lowers the cost of the seams, and never if it continues a piece that it
touches. So the cost can only fall, and no copied piece grows.
"""

from typing import NamedTuple

import cv2
import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import inlined, kernel
from texturist.core.progress import Progress
from texturist.core.threads import run_each
from texturist.synthesis.copying.loops import Rays, best_loop, inside_loop, rays_of
from texturist.synthesis.copying.seams import saving, seam_costs
from texturist.synthesis.copying.search import Blocks, best_blocks, blocks_of, whole_blocks_in
from texturist.synthesis.copying.source import Source
from texturist.synthesis.copying.window import OUTSIDE, UNFILLED, paste, pixels_of, window_of

LEAST_SIDE = 8
_CELLS = 7
_AT_ONCE = 16


class RepairSettings(NamedTuple):
    """How thoroughly seams are repaired."""

    shares: tuple[float, ...] = (0.9, 0.7, 0.7, 0.5, 0.5, 0.35, 0.25)
    """The blocks' side in each round, as a fraction of the side of the original blocks."""
    span: int = 56
    """The side of the area that is searched in a large sample, in cells."""
    candidates: int = 8
    """How many of the best coarse matches are refined at full resolution."""
    cuts: int = 3
    """How many of those are cut along a loop, to see how much they lower the cost."""
    worst: float = 0.4
    """The fraction of the peaks of seam cost that each round tries to repair, worst first."""
    worth: float = 300
    """The least saving that a block must give for each pixel of its side."""


class CopyMap(NamedTuple):
    """An output image, stored as the source of each of its pixels."""

    indices: Array
    """(H, W): each pixel's flat index in the samples' `Montage`."""
    free: Array
    """The pixels that may change."""
    wrap: bool


def repair_seams(
    source: Source, copy: CopyMap, side: int, progress: Progress, settings: RepairSettings
) -> None:
    """Repair `copy` in place. `side` is the size of the blocks that it was made from."""
    sides = [max(LEAST_SIDE, round(share * side)) for share in settings.shares]
    for number, size in enumerate(sides, 1):
        if size <= side:
            blocks = blocks_of(source, size, _CELLS)
            cover(
                source, blocks, copy, _worst_windows(source, copy, size, settings.worst), settings
            )
        progress(number / len(sides))


def _worst_windows(source: Source, copy: CopyMap, side: int, share: float) -> Array:
    """The corners of the windows on the highest peaks of the seams' cost, the worst first."""
    cell = max(1, side // 8)
    costs = seam_costs(source.packed, source.pitch, copy.indices, copy.wrap, cell)
    costs = cv2.GaussianBlur(costs, (0, 0), 1)
    peaks = np.argwhere((costs == cv2.dilate(costs, np.ones((7, 7)))) & (costs > cell))
    order = np.argsort(-costs[*peaks.T], kind="stable")[: int(np.ceil(share * len(peaks)))]
    corners: Array = peaks[order] * cell + (cell - side) // 2
    return corners


def cover(
    source: Source, blocks: Blocks, copy: CopyMap, corners: Array, settings: RepairSettings
) -> None:
    """Find the best block for each window in parallel, and then paste those that still help."""
    rays = rays_of(blocks.side)
    firsts, radii = (
        np.empty(len(corners), np.int64),
        np.empty((len(corners), len(rays.pixel)), np.int16),
    )

    def work(start: int) -> None:
        part = slice(start, start + _AT_ONCE)
        _propose(
            source.packed,
            blocks,
            copy,
            rays,
            corners[part],
            settings.span,
            settings.candidates,
            settings.cuts,
            firsts[part],
            radii[part],
        )

    run_each(work, range(0, len(corners), _AT_ONCE))
    _lay(
        source.packed,
        source.pitch,
        copy,
        rays,
        corners,
        firsts,
        radii,
        float(settings.worth * blocks.side),
    )


@kernel
def _propose(
    packed: Array,
    blocks: Blocks,
    copy: CopyMap,
    rays: Rays,
    corners: Array,
    span: int,
    candidates: int,
    cuts: int,
    firsts: Array,
    radii: Array,
) -> None:
    """For each window, the block and the loop that save the most; -1 if there is no block."""
    pitch = blocks.fits.shape[1]
    for n in range(len(corners)):
        window, free = _under(copy, corners[n], blocks.side)
        top, left, penalties = _searched(blocks, window, span)
        found, costs = best_blocks(
            blocks, window, pixels_of(blocks.features, window), penalties, top, left, candidates
        )
        firsts[n], most, tried = -1, -1e30, 0
        for first in found[np.argsort(costs)]:
            if tried < cuts and not _continues_piece(window, free, first, pitch):
                loop = best_loop(packed, pitch, window, free, first, rays)
                saved = saving(packed, pitch, window, first, inside_loop(window, free, rays, loop))
                tried += 1
                if saved > most:
                    firsts[n], radii[n], most = first, loop, saved


@kernel
def _lay(
    packed: Array,
    pitch: int,
    copy: CopyMap,
    rays: Rays,
    corners: Array,
    firsts: Array,
    radii: Array,
    least: float,
) -> None:
    for n in range(len(corners)):
        window, free = _under(copy, corners[n], len(rays.ray))
        if firsts[n] >= 0 and not _continues_piece(window, free, firsts[n], pitch):
            taken = inside_loop(window, free, rays, radii[n])
            if (window == UNFILLED).any() or saving(
                packed, pitch, window, firsts[n], taken
            ) > least:
                paste(
                    copy.indices, corners[n, 0], corners[n, 1], copy.wrap, firsts[n], pitch, taken
                )


@inlined
def _under(copy: CopyMap, corner: Array, side: int) -> tuple[Array, Array]:
    window = window_of(copy.indices, corner[0], corner[1], side, copy.wrap, OUTSIDE)
    return window, window_of(copy.free, corner[0], corner[1], side, copy.wrap, 0)


@inlined
def _searched(blocks: Blocks, window: Array, span: int) -> tuple[int, int, Array]:
    """The cells to search: those near the source of the window's pixels, or all if none fits."""
    y, x = divmod(max(0, window.max()), blocks.fits.shape[1])
    rows, columns = blocks.allowed.shape
    top = max(0, min(y // blocks.factor - span // 2, rows - span))
    left = max(0, min(x // blocks.factor - span // 2, columns - span))
    near = whole_blocks_in(blocks, top, left, span, span)
    return (top, left, near) if near.any() else (0, 0, blocks.allowed)


@inlined
def _continues_piece(window: Array, free: Array, first: int, pitch: int) -> bool:
    """Whether the block would copy a free pixel of a filled window from its present source."""
    same = False
    for i in range(len(window)):
        for j in range(len(window)):
            if window[i, j] == UNFILLED:
                return False
            same |= free[i, j] and window[i, j] == first + i * pitch + j
    return same
