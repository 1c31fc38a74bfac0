"""A height map as a surface: how deep it is, what lies past its edges, and its slopes."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.core.errors import TexturistError, check_number
from texturist.filters.periodic import edges_match
from texturist.filters.splines import upsample
from texturist.images.heights import as_height, reference_length
from texturist.images.validation import ImageLike

# Without a depth, the surface gets this root mean square slope, as seen at this many pixels a side.
_USUAL_SLOPE, _SLOPE_SIDE = 0.75, 256
_DEEPEST_USUAL = 0.25


@dataclass(frozen=True, eq=False)
class Relief:
    """Heights in units of the pixels' spacing."""

    heights: Array
    tiles: bool
    """Whether it wraps around; if not, it goes on past each edge as its own half turn about it."""
    depth: float
    """From a height of 0 to one of 1, in sides."""

    def padded(self, plane: Array, margin: int) -> Array:
        """Something known at each pixel, such as light, with what lies round the surface."""
        return np.pad(plane, margin, "wrap" if self.tiles else "reflect")

    def padded_heights(self, margin: int) -> Array:
        if self.tiles:
            return self.padded(self.heights, margin)
        return np.pad(self.heights, margin, "reflect", reflect_type="odd")

    def slopes(self) -> tuple[Array, Array]:
        """The rise for a pixel down, and for a pixel to the right."""
        z = self.padded_heights(1)
        return (z[2:, 1:-1] - z[:-2, 1:-1]) / 2, (z[1:-1, 2:] - z[1:-1, :-2]) / 2

    def scaled(self, factor: float) -> "Relief":
        """The same surface with this many times the pixels a side."""
        rows, columns = (max(2, round(side * factor)) for side in self.heights.shape)
        if factor == 2:  # by way of a margin, so that slopes run on to the very edge
            heights = upsample(self.padded_heights(1), (rows + 4, columns + 4), "linear")[
                2:-2, 2:-2
            ]
        else:
            heights = self.resampled(self.heights, (rows, columns))
        return Relief(heights * np.float32(factor), self.tiles, self.depth)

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
    if tile is None:
        tile = all(edges_match(each, 1.5, 1e-6) for each in (heights, heights.T))
    tiles, side = bool(tile), reference_length(heights.shape)
    if depth is None:
        small = Relief(heights * np.float32(side), tiles, 1).scaled(min(1, _SLOPE_SIDE / side))
        slope = math.sqrt(sum(np.mean(each * each, dtype=np.float64) for each in small.slopes()))
        depth = min(_DEEPEST_USUAL, _USUAL_SLOPE / max(slope, 1e-9))
    depth = check_number("depth", depth, 0, 1)
    return Relief(heights * np.float32(depth * side), tiles, depth)
