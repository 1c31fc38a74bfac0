"""Quantising pixels to a few grey levels, and counting them."""

from typing import Annotated, Literal

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import kernel
from texturist.core.registry import Option
from texturist.images.region import Region

Levels = Annotated[int, Option("Number of grey levels.", 2, 256)]
Span = Annotated[
    Literal["own", "full"],
    Option("Spread the levels over the image's own range, or the full range from 0 to 1."),
]

_RANGE_SAMPLE = 2**14  # about this many pixels decide an image's own range
# Steps between those pixels. A prime one visits every column, and every phase of a pattern.
_PRIMES = (1, 7, 31, 67, 251, 1009, 4001, 16001)


def quantise(region: Region, levels: int, span: str) -> Array:
    """Each pixel's level as uint16, counted from 0. Pixels outside the mask get `levels`.

    The levels are equally wide. An image's own range leaves out its darkest and lightest 0.1%, so
    that one stray pixel cannot squeeze a narrow 16-bit range into a single level.
    """
    low, high = (0.0, 1.0) if span == "full" else _own_range(region.values)
    out = np.empty(region.grey.shape, np.uint16)
    scale = levels / (high - low) if high - low > 1e-6 else 0
    _quantise(region.grey.ravel(), np.float32(low), np.float32(scale), levels, out.ravel())
    if region.mask is not None:
        out[~region.mask] = levels
    return out


def shares(labels: Array, count: int) -> Array:
    """The relative frequency of each uint16 label below `count`. Higher labels are left out."""
    counts = np.zeros((4, count + 1), np.int64)
    _count(labels.ravel(), counts)
    totals = counts.sum(0)[:count]
    result: Array = totals / max(1, totals.sum())
    return result


def _own_range(values: Array) -> tuple[float, float]:
    step = next(step for step in _PRIMES if values.size < 2 * step * _RANGE_SAMPLE)
    sample = np.sort(values[::step])
    low, high = sample[len(sample) // 1000], sample[-1 - len(sample) // 1000]
    return (low, high) if low < high else (values.min(), values.max())


@kernel
def _quantise(values: Array, low: np.float32, scale: np.float32, levels: int, out: Array) -> None:
    # The nudge keeps a value that lies exactly on a boundary from falling either way by rounding.
    top, nudge = np.float32(levels - 1), np.float32(1e-3)
    for i in range(len(values)):
        out[i] = np.int32(min(max((values[i] - low) * scale + nudge, nudge), top))


@kernel
def _count(labels: Array, counts: Array) -> None:
    """Count into four histograms in turn, so that runs of a label do not stall on a counter."""
    last = counts.shape[1] - 1
    for i in range(len(labels)):
        counts[i & 3, min(labels[i], last)] += 1
