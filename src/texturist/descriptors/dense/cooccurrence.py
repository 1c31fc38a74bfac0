"""Co-occurrence features in a sliding window.

Moving the window one pixel changes only two columns of pairs, so the matrix and the sums that the
features need are updated rather than counted again. The features are those that allow it.
"""

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.jit import kernel, signed
from texturist.core.threads import run_each
from texturist.descriptors.cooccurrence import Distances, Offsets, offsets_of
from texturist.descriptors.dense.maps import Plan
from texturist.descriptors.haralick import correlation
from texturist.descriptors.levels import Levels, Span, quantise
from texturist.filters.convolution import with_margin
from texturist.images.region import Region

_FEATURES = (
    "angular_second_moment",
    "contrast",
    "correlation",
    "variance",
    "homogeneity",
    "entropy",
    "dissimilarity",
    "mean",
)
_ROWS_A_TASK = 16


def cooccurrence(
    region: Region,
    window: int,
    step: int,
    *,
    distances: Distances = (1,),
    offsets: Offsets = None,
    levels: Levels = 32,
    span: Span = "own",
) -> Plan:
    """Eight co-occurrence features of the pixel pairs in the window, averaged over the offsets.

    They are angular_second_moment, contrast, correlation, variance, homogeneity, entropy and
    dissimilarity, as defined for `measure`, and the mean level. The whole image is quantised to the
    same levels, so that windows can be compared.
    """
    chosen = offsets_of(distances, offsets)
    if np.abs(chosen).max() >= window:
        raise TexturistError(f"An offset does not fit in a window of {window}. Use a larger one.")

    def fill(out: Array) -> None:
        quantised = quantise(region, levels, span)
        mirrored = with_margin(quantised, window // 2)
        counts = np.arange(2 * window**2 + 1)
        n_log_n = counts * np.log2(counts.clip(1))
        closeness = 1 / (1 + np.arange(levels) ** 2.0)
        out[:] = 0

        def work(first: int) -> None:
            part = out[:, first : first + _ROWS_A_TASK]
            for offset in chosen:
                _slide(mirrored[first * step :], *offset, window, step, n_log_n, closeness, part)

        run_each(work, range(0, out.shape[1], _ROWS_A_TASK))
        out /= len(chosen)

    return Plan(_FEATURES, fill)


@kernel
def _slide(
    image: Array,
    down: int,
    right: int,
    window: int,
    step: int,
    n_log_n: Array,
    closeness: Array,
    out: Array,
) -> None:
    """Add each window's features at one offset to `out`, (features, rows, columns)."""
    levels = len(closeness)
    rows, columns = window - abs(down), window - abs(right)  # of the pairs in a window
    for y in range(out.shape[1]):
        top, left = y * step + max(0, -down), max(0, -right)
        matrix = np.zeros(levels * levels, np.int32)  # symmetric, so one triangle is kept
        pairs = squares = distance = contrast = total = total_squares = 0
        logs = homogeneity = 0.0
        entered = gone = 0  # columns of pairs
        for x in range(out.shape[2]):
            while gone < x * step or entered < x * step + columns:
                if gone == entered < x * step:  # between windows that do not overlap
                    gone = entered = x * step
                sign = -1 if gone < x * step else 1
                column = left + (gone if sign < 0 else entered)
                gone, entered = gone + (sign < 0), entered + (sign > 0)
                for v in range(top, top + rows):
                    a, b = signed(image[v, column]), signed(image[v + down, column + right])
                    i, j = max(a, b), min(a, b)
                    if i < levels:
                        cells = 1 if i == j else 2  # a pair adds 2 to one cell, or 1 to two
                        before = matrix[i * levels + j]
                        matrix[i * levels + j] = after = before + sign * (3 - cells)
                        squares += cells * (after * after - before * before)
                        logs += cells * (n_log_n[after] - n_log_n[before])
                        pairs += sign
                        distance += sign * (i - j)
                        contrast += sign * (i - j) ** 2
                        homogeneity += sign * closeness[i - j]
                        total += sign * (i + j)
                        total_squares += sign * (i * i + j * j)
            if pairs:
                n = 2 * pairs
                variance = (n * total_squares - total * total) / (n * n)
                out[0, y, x] += squares / (n * n)
                out[1, y, x] += contrast / pairs
                out[2, y, x] += correlation(variance, contrast / pairs)
                out[3, y, x] += variance
                out[4, y, x] += homogeneity / pairs
                out[5, y, x] += max(0.0, (n_log_n[n] - logs) / n)
                out[6, y, x] += distance / pairs
                out[7, y, x] += total / n
