"""The strength of an image's Gabor responses."""

import math
from typing import Any

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import ZERO, kernel, row
from texturist.descriptors.measurement import Measurement, named
from texturist.descriptors.ps.pointwise import magnitude
from texturist.filters.bank_kernels import ROOT_TWO, Orientations, Ratio, Scales, Wavelength
from texturist.filters.banks import FilterBank, filter_bank
from texturist.filters.convolution import LARGEST_STRIDE, Tile
from texturist.images.region import Region


def gabor(
    region: Region,
    *,
    scales: Scales = 5,
    orientations: Orientations = 8,
    wavelength: Wavelength = 4.0,
    ratio: Ratio = ROOT_TWO,
) -> Measurement:
    """The mean and standard deviation of the magnitude of each complex Gabor filter's response.

    The filters are those of the "gabor" filter bank, applied to the luma minus its mean. The image
    is mirrored at its edges, and set to its mean outside a mask. Magnitudes change slowly, so
    without a mask they are sampled only two to four times per wavelength.

    Source: Manjunath and Ma (1996).
    """
    region.check_size(8, "gabor")
    bank = filter_bank(
        "gabor", scales=scales, orientations=orientations, wavelength=wavelength, ratio=ratio
    )
    groups = [
        (range(s * orientations, (s + 1) * orientations), _stride(region, wavelength * ratio**s))
        for s in range(scales)
    ]
    parts: dict[tuple[int, int], Array] = {}

    def add(tile: Tile) -> None:
        corner = tile.rows.start, tile.columns.start
        sums = parts.setdefault(corner, np.zeros((scales * orientations, 3)))
        mask = None if region.mask is None else region.mask[tile.rows, tile.columns]
        _sum_magnitudes(tile.pairs, mask, sums[tile.first :])

    bank.convolver.each_tile(region.centred(), add, groups)
    count, total, squares = np.sum([parts[corner] for corner in sorted(parts)], 0).T
    means = total / count
    stds = np.sqrt(np.maximum(squares / count - means**2, 0))
    values = {}
    for name, mean, std in zip(filter_names(bank), means, stds, strict=True):
        values[f"{name}.mean"], values[f"{name}.std"] = mean, std
    return named("gabor", values)


def filter_names(bank: FilterBank) -> list[str]:
    """One name for each even and odd pair of the Gabor bank."""
    return [name.removesuffix(".even") for name in bank.names[::2]]


def _stride(region: Region, wavelength: float) -> int:
    if region.mask is not None:
        return 1
    return min(LARGEST_STRIDE, 1 << int(math.log2(wavelength / 2) + 1e-6))


@kernel
def _sum_magnitudes(pairs: Array, mask: Array | None, sums: Array) -> None:
    """Add to each pair's count, sum and sum of squares."""
    count, height, width = pairs.shape
    for p in range(count):
        for y in range(height):
            z, pixels, total, squares = row(pairs, (p, y)), ZERO, ZERO, ZERO
            for x in range(width):
                weight: Any = np.float32(1 if mask is None else row(mask, (y,))[x])
                value = weight * magnitude(z[x])
                pixels, total, squares = pixels + weight, total + value, squares + value * value
            sums[p, 0] += pixels
            sums[p, 1] += total
            sums[p, 2] += squares
