"""A height map as a surface: how deep it is, what lies past its edges, and its slopes."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.core.errors import TexturistError, check_number
from texturist.filters.splines import upsample
from texturist.images.entrance import ImageLike
from texturist.images.heights import as_height, unit_of

# Without a depth, the surface gets this root mean square slope, as seen at this many pixels a side.
_USUAL_SLOPE, _SLOPE_SIDE = 0.75, 256
_DEEPEST_USUAL = 0.25


@dataclass(frozen=True, eq=False)
class Relief:
    """Heights in units of the pixels' spacing."""

    heights: Array
    tiles: bool
    """Whether it wraps around; if not, its edges are carried on outwards."""
    depth: float
    """From a height of 0 to one of 1, in sides."""

    def padded(self, plane: Array, margin: int) -> Array:
        """A plane of this surface, with what lies round it."""
        return np.pad(plane, margin, "wrap" if self.tiles else "edge")

    def slopes(self) -> tuple[Array, Array]:
        """The rise for a pixel down, and for a pixel to the right."""
        if self.tiles:
            z = self.padded(self.heights, 1)
        else:
            z = np.pad(self.heights, 1, "reflect", reflect_type="odd")
        return (z[2:, 1:-1] - z[:-2, 1:-1]) / 2, (z[1:-1, 2:] - z[1:-1, :-2]) / 2

    def scaled(self, factor: float) -> "Relief":
        """The same surface with this many times the pixels a side."""
        rows, columns = (max(2, round(side * factor)) for side in self.heights.shape)
        heights = self.resampled(self.heights, (rows, columns)) * np.float32(factor)
        return Relief(heights, self.tiles, self.depth)

    def resampled(self, plane: Array, shape: Shape) -> Array:
        if shape == plane.shape:
            return plane
        if shape[0] * shape[1] < plane.size:
            return cv2.resize(plane, shape[::-1], interpolation=cv2.INTER_AREA)
        if self.tiles:
            return upsample(plane, shape, "linear")
        return cv2.resize(plane, shape[::-1], interpolation=cv2.INTER_LINEAR)


def as_relief(height: ImageLike, depth: float | None, tile: bool | None) -> Relief:
    heights = as_height(height)
    if min(heights.shape) < 3:
        raise TexturistError("A height map needs 3 pixels a side. Use a larger one.")
    tiles, side = _wraps(heights) if tile is None else bool(tile), unit_of(heights.shape)
    if depth is None:
        small = Relief(heights * np.float32(side), tiles, 1).scaled(min(1, _SLOPE_SIDE / side))
        slope = math.sqrt(sum(np.mean(each * each, dtype=np.float64) for each in small.slopes()))
        depth = min(_DEEPEST_USUAL, _USUAL_SLOPE / max(slope, 1e-9))
    depth = check_number("depth", depth, 0, 1)
    return Relief(heights * np.float32(depth * side), tiles, depth)


def _wraps(heights: Array) -> bool:
    """Whether the step from each edge to its opposite is much like the largest inside."""
    for lines in (heights, heights.T):
        inside = abs(np.diff(lines[:, :: 1 + lines.shape[1] // 256], axis=0)).mean(1).max()
        if abs(lines[0] - lines[-1]).mean() > 1.5 * inside + 1e-6:
            return False
    return True
