"""Coordinates, resampling, blurs and masks, for fields that wrap around."""

import math
from typing import Any, TypeAlias

import cv2
import numpy as np

from texturist.core.arrays import Array
from texturist.filters.splines import smoothstep, upsample
from texturist.procedural.canvas import Canvas

Field: TypeAlias = Any
"""A float32 array or a number that broadcasts to the canvas. NumPy's stubs cannot follow those."""

Points: TypeAlias = tuple[Field, Field]
"""The x (rightwards) and y (downwards) at which each pixel looks a pattern up."""

TURN = 2 * math.pi


def extent(canvas: Canvas) -> tuple[float, float]:
    """The width and the height, in sides."""
    return canvas.shape[1] / canvas.side, canvas.shape[0] / canvas.side


def coordinates(canvas: Canvas) -> Points:
    """The centres of the pixels, as a row of x and a column of y."""
    y, x = ((np.arange(count, dtype=np.float32) + 0.5) / canvas.side for count in canvas.shape)
    return x[None], y[:, None]


def in_cells(canvas: Canvas, lattice: tuple[int, int], at: Points | None = None) -> Points:
    """Coordinates in the cells of a lattice of (rows, columns) that spans the canvas."""
    (x, y), (width, height) = at or coordinates(canvas), extent(canvas)
    return x * (lattice[1] / width), y * (lattice[0] / height)


def whole(canvas: Canvas, field: Field) -> Array:
    """A field as a contiguous array of the canvas's shape."""
    if np.shape(field) != canvas.shape:
        field = np.broadcast_to(field, canvas.shape)
    return np.ascontiguousarray(field, np.float32)


def fraction(field: Field) -> Field:
    """The part after the point. It is several times faster than `% 1`."""
    return field - np.floor(field)


def wrapped(cells: Field, count: int) -> Field:
    """Whole numbers, held as floats, modulo `count`."""
    return (cells - count * np.floor((cells + 0.5) / count)).astype(np.int32)


def zigzag(field: Field) -> Field:
    """The distance to the nearest whole number, from 0 to 0.5."""
    return abs(field - np.rint(field))


def sample(canvas: Canvas, field: Field, x: Field, y: Field) -> Field:
    """Look a field up at other coordinates, which warps it."""
    rows, columns = canvas.shape
    places = (
        whole(canvas, fraction(each * (canvas.side / count)) * count - 0.5)
        for each, count in ((x, columns), (y, rows))
    )
    across, down = places
    source = whole(canvas, field)
    return cv2.remap(source, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


def blur(canvas: Canvas, field: Field, radius: float) -> Field:
    """A Gaussian blur with this standard deviation. A wide one is made at a reduced size."""
    field, sigma = whole(canvas, field), radius * canvas.side
    if sigma > 3:
        size = [max(2, round(count * 1.5 / sigma)) for count in canvas.shape[::-1]]
        field = cv2.resize(field, size, interpolation=cv2.INTER_AREA)
        sigma = 1.35
    margin = math.ceil(3 * sigma)
    padded = cv2.copyMakeBorder(field, margin, margin, margin, margin, cv2.BORDER_WRAP)
    smooth = cv2.GaussianBlur(padded, (2 * margin + 1,) * 2, sigma)[margin:-margin, margin:-margin]
    return smooth if smooth.shape == canvas.shape else upsample(smooth, canvas.shape)


def slopes(canvas: Canvas, field: Field) -> Points:
    """The gradient, rightwards and downwards."""
    z = cv2.copyMakeBorder(whole(canvas, field), 1, 1, 1, 1, cv2.BORDER_WRAP)
    scale = canvas.side / 2
    return (z[1:-1, 2:] - z[1:-1, :-2]) * scale, (z[2:, 1:-1] - z[:-2, 1:-1]) * scale


def length(x: Field, y: Field) -> Field:
    """The length of a vector. It is several times faster than `np.hypot`."""
    return np.sqrt(x * x + y * y)


def contour(canvas: Canvas, field: Field) -> Field:
    """The signed distance to where a smooth field is zero, to first order."""
    return field / (length(*slopes(canvas, field)) + 1e-6)


def ramp(field: Field, start: Field = 0.0, end: Field = 1.0) -> Field:
    """A mask that goes from 0 at `start` to 1 at `end`, in a straight line."""
    scaled = (field - start) * (1 / (end - start))
    return np.clip(scaled, 0, 1, out=scaled if np.ndim(scaled) else None)


def ease(field: Field, start: Field = 0.0, end: Field = 1.0) -> Field:
    """As `ramp`, but level at both ends."""
    return smoothstep(ramp(field, start, end))


def shoulder(distance: Field, width: Field) -> Field:
    """A rounded edge, which rises steeply from 0 and levels off at 1 after `width`."""
    rest = 1 - ramp(distance, 0, width)
    return 1 - rest * rest


def dome(offset: Field) -> Field:
    """A semicircle over offsets from -1 to 1."""
    return np.sqrt(np.maximum(1 - offset * offset, 0))


def inside(canvas: Canvas, distance: Field, soft: float = 0) -> Field:
    """The share of each pixel in which a signed distance is positive."""
    half = math.hypot(1.2 / canvas.side, soft) / 2
    return ramp(distance, -half, half)


def line(canvas: Canvas, distance: Field, width: Field) -> Field:
    """The share of each pixel that a line covers. One thinner than a pixel is fainter."""
    pixels = np.maximum(width * canvas.side, np.float32(0))
    cover = abs(distance) * -canvas.side + (pixels * 0.5 + 0.5)
    return np.maximum(np.minimum(cover, np.minimum(pixels, 1), out=cover), 0, out=cover)


def hollows(canvas: Canvas, height: Field, radius: float) -> Field:
    """How far a point lies below its surroundings, in units of the usual such distance.

    A small radius gives curvature, and a large one stands for occlusion. Ridges are negative.
    """
    below = blur(canvas, height, radius) - height
    # The floor keeps the faint unevenness of a polished surface from counting as relief.
    return below * (1 / (float(below[::3, ::3].std()) + 0.04 * radius))


def share_of(field: Field, share: float) -> float:
    """The level that this share of a field lies above."""
    step = 1 + math.isqrt(field.size) // 160
    return float(np.quantile(field[::step, ::step], 1 - share))
