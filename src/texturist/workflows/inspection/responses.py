"""What is measured at each place of a surface, one tile at a time."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.layers import NumpyOperations
from texturist.images.pixels import to_grey
from texturist.workflows.inspection.lines import CELL, line_evidence
from texturist.workflows.inspection.network import STRIDE, WEIGHTS, forward, inputs_of

STEP, _MARGIN = 224, 16  # a tile's side, and the context round it
NETWORK_CHANNELS = 2
"""The first channels come from the network. The rest are local statistics, for other flaws."""

_BANDS = 1, 2, 4
_POOLS = 1.5, 4  # in cells
_DARK = 0.1
_TINTS = np.array([(0.3, 0.6, 0.1), (1, -1, 0), (0.5, 0.5, -1)], np.float32)


class Responses(NamedTuple):
    maps: Array
    """(channels, cells, cells). A higher value is always more anomalous."""
    medians: Array
    """The tile's median of each local statistic, which was subtracted from that statistic's map."""


def corners_of(shape: Sequence[int]) -> list[tuple[int, int]]:
    """List the tiles' top left corners. The last in a row is moved back to fit in the image."""
    down, across = (
        np.minimum(np.arange(0, side, STEP), max(0, -((STEP - side) // CELL)) * CELL).tolist()
        for side in shape[:2]
    )
    return list(product(down, across))


def responses_at(picture: Picture, corner: tuple[int, int]) -> Responses:
    top, left = (max(0, at - _MARGIN) for at in corner)
    part = picture[top : corner[0] + STEP + _MARGIN, left : corner[1] + STEP + _MARGIN]
    part = np.pad(
        part, [(0, -side % CELL) for side in part.shape[:2]] + [(0, 0)] * (part.ndim - 2), "reflect"
    )
    grey = to_grey(part)
    rows, columns = (side // CELL for side in grey.shape)
    inputs = (
        np.pad(planes, [*((0, -side % STRIDE // step) for side in grey.shape), (0, 0)])
        for planes, step in ((inputs_of(grey), 1), (line_evidence(grey), CELL))
    )
    odds = np.moveaxis(forward(NumpyOperations(WEIGHTS), *inputs)[:rows, :columns], 2, 0)
    levels = np.array(list(_local_statistics(part)))
    medians = np.median(levels[:, ::3, ::3], (1, 2))
    levels -= medians[:, None, None]
    y, x = (corner[0] - top) // CELL, (corner[1] - left) // CELL
    maps = np.concatenate([odds, levels, -levels])[:, y : y + STEP // CELL, x : x + STEP // CELL]
    return Responses(maps, medians)


def _local_statistics(part: Picture) -> Iterator[Array]:
    """Yield the local energy in three bands, and the local lightness and tints, as logarithms."""
    logs = cv2.log(part + np.float32(_DARK))
    planes = [logs] if part.ndim == 2 else cv2.split(cv2.transform(logs, _TINTS))

    def pooled(plane: Array) -> list[Array]:
        small = cv2.resize(plane, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)
        return [cv2.GaussianBlur(small, (0, 0), pool) for pool in _POOLS]

    sharp = planes[0]
    for width in _BANDS:
        blurred = cv2.GaussianBlur(sharp, (0, 0), 0.87 * width)
        yield from (np.log(each + np.float32(2e-3)) for each in pooled(cv2.absdiff(sharp, blurred)))
        sharp = blurred
    for plane in planes:
        yield from pooled(plane)
