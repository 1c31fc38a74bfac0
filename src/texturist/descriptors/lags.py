"""The offsets at which autocorrelations are taken."""

from itertools import product


def lags(width: int) -> list[tuple[int, int]]:
    """(row, column) offsets of an autocorrelation: zero, then one of each mirrored pair."""
    offsets = range(-(width // 2), width // 2 + 1)
    return [(0, 0), *((r, c) for r, c in product(offsets, offsets) if c < r or c == r < 0)]
