"""Dense descriptors that are the mean of a per-pixel value over the window."""

import cv2
import numpy as np

from texturist.core.arrays import Array
from texturist.descriptors.dense.maps import Plan
from texturist.descriptors.gabor import filter_names
from texturist.descriptors.lbp import Radii, code_names, lbp_codes
from texturist.descriptors.ps.kernels import magnitudes
from texturist.filters.bank_kernels import ROOT_TWO, Orientations, Ratio, Scales, Wavelength
from texturist.filters.banks import filter_bank
from texturist.filters.convolution import Tile, with_margin
from texturist.images.region import Region

_MOST_VALUES_AT_ONCE = 2**26


def lbp(region: Region, window: int, step: int, *, radii: Radii = (1,)) -> Plan:
    """The fraction of the window's pixels that have each local binary pattern."""

    def fill(out: Array) -> None:
        average, planes = _WindowMean(region, window, step), iter(out)
        for radius in radii:
            mirrored = with_margin(region.centred(), radius)
            codes = lbp_codes(mirrored, radius)
            for code in range(len(code_names(radius))):
                next(planes)[:] = average((codes == code).view(np.uint8))

    return Plan([name for radius in radii for name in code_names(radius)], fill)


def gabor(
    region: Region,
    window: int,
    step: int,
    *,
    scales: Scales = 5,
    orientations: Orientations = 8,
    wavelength: Wavelength = 4.0,
    ratio: Ratio = ROOT_TWO,
) -> Plan:
    """The mean magnitude of each complex Gabor filter's response in the window."""
    bank = filter_bank(
        "gabor", scales=scales, orientations=orientations, wavelength=wavelength, ratio=ratio
    )

    def fill(out: Array) -> None:
        average, centred = _WindowMean(region, window, step), region.centred()
        at_once = max(1, min(orientations, _MOST_VALUES_AT_ONCE // centred.size))
        planes = np.empty((at_once, *centred.shape), np.float32)

        def store(tile: Tile) -> None:
            magnitudes(tile.pairs, planes[:, tile.rows, tile.columns])

        for first in range(0, len(out), at_once):
            pairs = range(first, min(first + at_once, len(out)))
            bank.convolver.each_tile(centred, store, [(pairs, 1)])
            for pair, plane in zip(pairs, planes, strict=False):
                out[pair] = average(plane)

    return Plan(filter_names(bank), fill)


class _WindowMean:
    """A plane's mean over those pixels of each window that are in the region."""

    def __init__(self, region: Region, window: int, step: int) -> None:
        self._window, self._step, self._mask = window, step, region.mask
        if region.mask is not None:
            self._covered = np.maximum(self._box(region.mask.view(np.uint8)), 1e-6)

    def __call__(self, plane: Array) -> Array:
        if self._mask is None:
            return self._box(plane)
        mean: Array = self._box(plane * self._mask) / self._covered
        return mean

    def _box(self, plane: Array) -> Array:
        size = self._window, self._window
        mean = cv2.boxFilter(plane, cv2.CV_32F, size, borderType=cv2.BORDER_REFLECT)
        return mean[:: self._step, :: self._step]
