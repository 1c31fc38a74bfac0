"""Measures of how much the large parts of a picture differ from each other."""

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.descriptors.appearance.view import FAINT, reduced, smoothed

_CELLS = 16


def layout(view: Picture, grey: Picture, pyramid: list[Array]) -> dict[str, float]:
    """How much tone, tint, energy, sharpness and direction vary between large parts.

    The parts of a texture are alike, however much detail each holds. Those of a scene are not.
    """
    small = reduced(np.atleast_3d(view), 4).reshape(len(view) // 4, -1, view[0, 0].size)
    tints = small - small.mean(2, keepdims=True)
    values = {"tone": _between_parts(reduced(grey, 4)), "tint": _between_parts(tints)}
    cells = [
        [smoothed(reduced(band, min(band.shape) // _CELLS), 1.5) / 4**scale for band in abs(bands)]
        for scale, bands in enumerate(pyramid)
    ]
    logs = np.log(np.transpose(cells, (2, 3, 0, 1)) + np.float32(FAINT))
    logs -= logs.mean((0, 1))
    by_scale = logs.mean(3, keepdims=True)
    overall = by_scale.mean(2, keepdims=True)
    values["energy"] = np.log(overall.std() + 0.01)
    values["sharpness"] = np.log((by_scale - overall).std() + 0.01)
    values["direction"] = np.log((logs - by_scale).std() + 0.01)
    return values


def _between_parts(planes: Array) -> float:
    """log10 of the standard deviation between large parts divided by that within them."""
    broad = smoothed(planes, 6).reshape(planes.shape)
    between, within = broad.var((0, 1)).sum(), np.square(planes - broad).mean((0, 1)).sum()
    return float(np.log10((between + FAINT**2 / 4) / (within + 25 * FAINT**2)) / 2)
