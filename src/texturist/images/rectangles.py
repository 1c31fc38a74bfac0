"""The largest rectangle inside a mask, for methods that cannot mask."""

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import kernel


@kernel
def largest_rectangle(mask: Array) -> tuple[int, int, int, int]:
    """Top, bottom, left and right (ends exclusive) of the largest all-true rectangle."""
    height, width = mask.shape
    runs = np.zeros(width + 1, np.int64)  # true pixels up from this row; the last stays zero
    rising = np.empty(width + 1, np.int64)  # columns whose runs grow from left to right
    best, best_area = (0, 0, 0, 0), 0
    for y in range(height):
        for x in range(width):
            runs[x] = runs[x] + 1 if mask[y, x] else 0
        depth = 0
        for x in range(width + 1):
            while depth and runs[rising[depth - 1]] >= runs[x]:
                depth -= 1
                run, left = runs[rising[depth]], rising[depth - 1] + 1 if depth else 0
                if run * (x - left) > best_area:
                    best, best_area = (y + 1 - run, y + 1, left, x), run * (x - left)
            rising[depth] = x
            depth += 1
    return best
