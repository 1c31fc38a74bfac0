"""A height map as a surface, with its depth, its continuation past the edges and its slopes."""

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

# The default depth gives this root mean square slope, measured at this resolution.
_USUAL_SLOPE, _SLOPE_SIDE = 0.75, 256
_DEEPEST_USUAL = 0.25


@dataclass(frozen=True, eq=False)
class Relief:
    """Heights in units of the pixels' spacing."""

    heights: Array
    tiles: bool
    """Whether it wraps around. If not, it is continued past each edge by odd reflection."""
    depth: float
    """The distance from a height of 0 to a height of 1, relative to `reference_length`."""

    def padded(self, plane: Array, margin: int) -> Array:
        """Pad a per-pixel quantity, such as light, by wrapping or mirroring as the surface does."""
        return np.pad(plane, margin, "wrap" if self.tiles else "reflect")

    def padded_heights(self, margin: int) -> Array:
        if self.tiles:
            return self.padded(self.heights, margin)
        return np.pad(self.heights, margin, "reflect", reflect_type="odd")

    def slopes(self) -> tuple[Array, Array]:
        """The gradient down the rows, and along the columns."""
        z = self.padded_heights(1)
        return (z[2:, 1:-1] - z[:-2, 1:-1]) / 2, (z[1:-1, 2:] - z[1:-1, :-2]) / 2

    def scaled(self, factor: float) -> "Relief":
        """The same surface with `factor` times as many rows and columns."""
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
        raise TexturistError("A height map needs 3 pixels on each side. Use a larger one.")
    if tile is None:
        tile = all(edges_match(each, 1.5, 1e-6) for each in (heights, heights.T))
    tiles, side = bool(tile), reference_length(heights.shape)
    if depth is None:
        small = Relief(heights * np.float32(side), tiles, 1).scaled(min(1, _SLOPE_SIDE / side))
        slope = math.sqrt(sum(np.mean(each * each, dtype=np.float64) for each in small.slopes()))
        depth = min(_DEEPEST_USUAL, _USUAL_SLOPE / max(slope, 1e-9))
    depth = check_number("depth", depth, 0, 1)
    return Relief(heights * np.float32(depth * side), tiles, depth)
