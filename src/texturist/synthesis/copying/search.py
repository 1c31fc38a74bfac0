"""Finding the blocks of a sample that best match the filled pixels of a window of the output.

The search runs first on cells, which are small squares of averaged pixels, and is then refined.
"""

from typing import NamedTuple

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import inlined, kernel, row, signed
from texturist.synthesis.copying.source import Source, averaged

_FLOOR = np.float32(2)  # added to a mean squared difference of bytes, so that ratios make sense
_INFINITE = np.float32(1e30)


class Blocks(NamedTuple):
    """All the blocks of one size in the samples."""

    features: Array
    fits: Array
    """For each pixel, whether a block can have its top left corner there."""
    planes: Array
    """(channels, rows, columns): the features' means over cells of `factor` pixels a side."""
    allowed: Array
    """For each cell, 1 if a block can have its top left corner there, else 0."""
    factor: int
    side: int


def blocks_of(source: Source, side: int, cells: int) -> Blocks:
    """Prepare blocks of `side` pixels for a search with at least `cells` cells along that side."""
    fits, factor = source.fits(side), max(1, side // cells)
    rows, columns = (length // factor for length in fits.shape)
    allowed = fits[::factor, ::factor][:rows, :columns].astype(np.float32)
    if factor > 1 and not allowed.any():
        return blocks_of(source, side, 2 * cells)
    planes = np.moveaxis(averaged(source.features, factor)[..., : source.channels], 2, 0)
    return Blocks(
        source.features, fits, np.ascontiguousarray(planes, np.float32), allowed, factor, side
    )


@kernel
def whole_blocks_in(blocks: Blocks, top: int, left: int, rows: int, columns: int) -> Array:
    """A part of `blocks.allowed`, without the blocks that reach out of that part."""
    near = blocks.allowed[top : top + rows, left : left + columns].copy()
    cells = blocks.side // blocks.factor
    near[len(near) - cells + 1 :], near[:, near.shape[1] - cells + 1 :] = 0, 0
    return near


@kernel
def best_blocks(
    blocks: Blocks, window: Array, target: Array, penalties: Array, top: int, left: int, count: int
) -> tuple[Array, Array]:
    """The flat indices and costs of the `count` blocks that best match a window.

    Only the cells that `penalties` covers, starting at (top, left), are searched. A penalty
    multiplies a block's error, and a penalty of 0 rules the block out.
    """
    rows, columns = penalties.shape
    errors = _coarse_errors(blocks, window, target, top, left, rows, columns)
    scores = np.empty_like(errors)
    for i in range(rows):
        for j in range(columns):
            scores[i, j] = errors[i, j] * penalties[i, j] if penalties[i, j] > 0 else _INFINITE
    runs, found, costs = _runs(window), np.empty(count, np.int64), np.empty(count)
    for n in range(count):
        i, j = _least(scores)
        if scores[i, j] >= _INFINITE:
            return found[:n], costs[:n]
        scores[max(0, i - 1) : i + 2, max(0, j - 1) : j + 2] = _INFINITE
        y, x = (top + i) * blocks.factor, (left + j) * blocks.factor
        found[n], error = _slide(blocks, y, x, target, runs)
        # Fine grain matches nowhere, so the cost is the geometric mean of both errors.
        costs[n] = np.sqrt(error * errors[i, j]) * penalties[i, j]
    return found, costs


@inlined
def _coarse_errors(
    blocks: Blocks, window: Array, target: Array, top: int, left: int, rows: int, columns: int
) -> Array:
    """The mean squared error of every block against the window's filled cells.

    The blocks' corners are treated as one long row, so that the inner loop vectorises.
    """
    factor, cells = blocks.factor, blocks.side // blocks.factor
    planes = np.ascontiguousarray(blocks.planes[:, top : top + rows, left : left + columns])
    errors, means, known = np.zeros((rows, columns), np.float32), np.empty(4, np.float32), 0
    sums = row(errors, (0,))
    for i in range(cells):
        for j in range(cells):
            if _cell_means(window, target, i * factor, j * factor, factor, means):
                known, skip = known + 1, i * columns + j
                for c in range(0, len(planes), 2):
                    first, second, a, b = (
                        row(planes, (c, 0)),
                        row(planes, (c + 1, 0)),
                        means[c],
                        means[c + 1],
                    )
                    for q in range(rows * columns - (cells - 1) * (columns + 1)):
                        one, other = first[q + skip] - a, second[q + skip] - b
                        sums[q] += one * one + other * other
    for q in range(rows * columns):
        sums[q] = sums[q] / np.float32(max(known, 1)) + _FLOOR
    return errors


@inlined
def _cell_means(window: Array, target: Array, top: int, left: int, side: int, means: Array) -> bool:
    """Write a cell's mean features into `means`, and return whether all of the cell is filled."""
    a = b = c = d = 0
    for y in range(top, top + side):
        for x in range(left, left + side):
            if window[y, x] < 0:
                return False
            a, b, c, d = (
                a + target[y, x, 0],
                b + target[y, x, 1],
                c + target[y, x, 2],
                d + target[y, x, 3],
            )
    means[0], means[1], means[2], means[3] = a / side**2, b / side**2, c / side**2, d / side**2
    return True


@inlined
def _least(scores: Array) -> tuple[int, int]:
    """The (row, column) of the least score.

    Positive floats keep their order when viewed as integers, and an integer minimum vectorises.
    """
    bits = scores.view(np.int32).ravel()
    least = bits[0]
    for q in range(len(bits)):
        least = min(least, bits[q])
    at = 0
    while bits[at] != least:
        at += 1
    return at // scores.shape[1], at % scores.shape[1]


@inlined
def _slide(blocks: Blocks, y: int, x: int, target: Array, runs: Array) -> tuple[int, float]:
    """Refine a corner near (y, x) by ever smaller steps, and return its flat index and error."""
    fits, step = blocks.fits, blocks.factor
    error = _error(blocks.features, y, x, target, runs)
    while step > 1:
        step, middle_y, middle_x = (step + 1) // 2, y, x
        for v in range(middle_y - step, middle_y + step + 1, step):
            for u in range(middle_x - step, middle_x + step + 1, step):
                inside = 0 <= v < fits.shape[0] and 0 <= u < fits.shape[1]
                if inside and fits[v, u] and (v != middle_y or u != middle_x):
                    other = _error(blocks.features, v, u, target, runs)
                    if other < error:
                        error, y, x = other, v, u
    return y * fits.shape[1] + x, error


@inlined
def _runs(window: Array) -> Array:
    """The row, start and length of each run of filled pixels. A tall window's rows are sampled."""
    side = len(window)
    rows = range(0, side, 1 + side // 100)
    runs, count = np.zeros((len(rows) * (side // 2 + 1), 3), np.int64), 0
    for i in rows:
        for j in range(side):
            if window[i, j] >= 0:
                if j == 0 or window[i, j - 1] < 0:
                    runs[count, 0], runs[count, 1], count = i, j, count + 1
                runs[count - 1, 2] += 1
    return runs[:count]


@inlined
def _error(features: Array, y: int, x: int, target: Array, runs: Array) -> float:
    total, size = 0, 1
    for r in range(len(runs)):
        i, j, length = runs[r, 0], runs[r, 1], runs[r, 2]
        ours, theirs, part = row(target, (i, j)), row(features, (y + i, x + j)), np.int32(0)
        for b in range(4 * length):
            difference = np.int32(np.int32(ours[b]) - np.int32(theirs[b]))
            part = np.int32(part + np.int32(difference * difference))
        total, size = total + signed(part), size + length
    return total / size + float(_FLOOR)
