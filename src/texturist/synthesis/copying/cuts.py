"""Joining two overlapping pieces along the path on which they differ least.

Source: Efros and Freeman (2001), "Image quilting for texture synthesis and transfer".
"""

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import kernel, signed
from texturist.synthesis.copying.seams import mismatch
from texturist.synthesis.copying.window import UNFILLED


@kernel
def cheapest_path(costs: Array) -> Array:
    """The top-to-bottom path of least cost, as a column for each row. It moves by at most one."""
    rows, columns = costs.shape
    totals = np.full((rows + 1, columns + 2), np.float32(1e30))
    totals[0] = 0
    for y in range(rows):
        for x in range(columns):
            above = min(totals[y, x], totals[y, x + 1], totals[y, x + 2])
            totals[y + 1, x + 1] = costs[y, x] + above
    path = np.empty(rows, np.int64)
    x = signed(totals[rows].argmin())
    for y in range(rows, 0, -1):
        path[y - 1] = x - 1
        x += signed(totals[y - 1, x - 1 : x + 2].argmin()) - 1 if y > 1 else 0
    return path


@kernel
def mismatches(packed: Array, first: Array, second: Array) -> Array:
    """The `mismatch` of the pixels at two arrays of indices, or 0 where the second is unfilled."""
    costs = np.zeros(first.shape, np.float32)
    for y in range(len(costs)):
        for x in range(first.shape[1]):
            if second[y, x] >= 0:
                costs[y, x] = mismatch(packed[first[y, x]], packed[second[y, x]])
    return costs


def inside_cuts(packed: Array, block: Array, window: Array, overlap: int) -> Array:
    """The pixels of a window that a block replaces, after a cut along each filled edge."""
    costs, taken = mismatches(packed, block, window), np.ones(block.shape, bool)
    for turn in (lambda a: a, np.fliplr, np.transpose, lambda a: np.flipud(a).T):
        edge = turn(window)[:, 0]
        if overlap and edge.max() >= 0 and not (edge == UNFILLED).any():
            path = cheapest_path(np.ascontiguousarray(turn(costs)[:, :overlap]))
            turn(taken)[:, :overlap] &= np.arange(overlap) > path[:, None]
    return taken | (window < 0)


def wrapped(packed: Array, indices: Array, margin: int) -> Array:
    """Fold the last `margin` rows and columns over the first, so that the rest tiles."""
    for _ in range(2):
        kept = indices[:, :-margin].copy()
        width = min(margin, kept.shape[1])
        after = indices[:, kept.shape[1] : kept.shape[1] + width].copy()
        path = cheapest_path(mismatches(packed, kept[:, :width].copy(), after))
        kept[:, :width] = np.where(np.arange(width) <= path[:, None], after, kept[:, :width])
        indices = kept.T
    return np.ascontiguousarray(indices)
