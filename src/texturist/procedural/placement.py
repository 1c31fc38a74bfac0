"""Stamping one height map many times on a surface that wraps around."""

import math

import cv2
import numpy as np
from numpy.typing import ArrayLike

from texturist.core.arrays import Array, Picture, Shape
from texturist.core.errors import TexturistError, check_choice
from texturist.core.jit import kernel
from texturist.core.limits import check_shape
from texturist.core.threads import run_strips
from texturist.images.heights import reference_length
from texturist.images.pixels import to_grey
from texturist.images.transparency import alpha_of
from texturist.images.validation import ImageLike, as_picture

_MOST_LAYERS = 2000  # of stamps over one another, on average


def place(
    stamp: ImageLike,
    positions: ArrayLike,
    shape: Shape = (512, 512),
    sizes: ArrayLike = 0.1,
    angles: ArrayLike = 0,
    heights: ArrayLike = 1,
    blend: str = "max",
    stretch: float = 1,
) -> Picture:
    """Stamp copies of a small height map onto a flat surface that wraps around.

    Parameters
    ----------
    stamp : path, Pillow image or array
        The height map to copy. A value of 0, or a transparent pixel, is the ground.
    positions : (copies, 2) array_like
        The (row, column) of each copy's centre, as fractions of the result's height and width.
    shape : (int, int), default (512, 512)
        The rows and columns of the result.
    sizes : float or (copies,) array_like, default 0.1
        The width of each copy, as a fraction of the result's shorter side.
    angles : float or (copies,) array_like, default 0
        The rotation of each copy, in degrees anticlockwise.
    heights : float or (copies,) array_like, default 1
        The factor by which each copy's heights are multiplied.
    blend : {"max", "add"}, default "max"
        Whether overlapping copies give the highest of their heights, or the sum.
    stretch : float, default 1
        The factor by which each copy is squeezed from top to bottom, before it is rotated.

    Returns
    -------
    (H, W) float32 array
        The heights. They are not normalised, so they may lie outside [0, 1].

    Examples
    --------
    >>> import texturist as tx
    >>> tx.place(np.ones((8, 8)), [(0, 0.5)], (4, 4), sizes=0.5).round().tolist()
    [[0.0, 1.0, 1.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [0.0, 1.0, 1.0, 0.0]]
    """
    out, source = np.zeros(check_shape(shape), np.float32), as_picture(stamp, data=True)
    if (alpha := alpha_of(source)) is not None:  # what is transparent has no height
        source = to_grey(source) * alpha
    source = to_grey(source)
    adding = check_choice("blend", blend, ("max", "add")) == "add"
    try:
        y, x = np.asarray(positions, float).reshape(-1, 2).T
        columns = y % 1 * shape[0], x % 1 * shape[1], sizes, np.radians(angles), heights
        copies = np.column_stack(np.broadcast_arrays(*columns)).astype(float)
    except (TypeError, ValueError) as error:
        raise TexturistError(
            "Give (row, column) positions, and one value for all or each."
        ) from error
    if not np.isfinite(copies).all() or (copies[:, 2] <= 0).any() or not 0 < stretch < math.inf:
        raise TexturistError("Positions must be finite, and sizes and stretch above zero.")
    if not len(copies):
        return out
    copies[:, 2] *= reference_length(shape)
    aspect = source.shape[0] / source.shape[1] / stretch
    if (copies[:, 2] ** 2).sum() * (1 + aspect**2) > _MOST_LAYERS * out.size:
        raise TexturistError(
            "The copies would cover the surface too many times. Use fewer or smaller."
        )
    # A stamp much finer than the pixels would alias. A border of ground softens its edge.
    width = float(np.median(copies[:, 2]))
    size = [
        min(side, math.ceil(2 * each))
        for side, each in zip(source.shape, (width * aspect, width), strict=True)
    ]
    source = np.pad(cv2.resize(source, size[::-1], interpolation=cv2.INTER_AREA), 1)
    run_strips(
        shape,
        lambda part: _stamp(source, copies, aspect, adding, part.start, shape[0], out[part]),
        2**16,
    )
    return out


@kernel
def _stamp(
    stamp: Array, copies: Array, aspect: float, adding: bool, top: int, height: int, out: Array
) -> None:
    """Draw onto `out`, which is the rows of the surface from `top` on."""
    rows, columns, width = stamp.shape[0] - 2, stamp.shape[1] - 2, out.shape[1]
    for k in range(len(copies)):
        cy, cx, size, angle, gain = (
            copies[k, 0],
            copies[k, 1],
            copies[k, 2],
            copies[k, 3],
            copies[k, 4],
        )
        cosine, sine = math.cos(angle), math.sin(angle)
        reach_y = size * (abs(sine) + aspect * abs(cosine)) / 2 + 1
        reach_x = size * (abs(cosine) + aspect * abs(sine)) / 2 + 1
        along, down = columns / size, rows / (size * aspect)
        for y in range(math.floor(cy - reach_y), math.ceil(cy + reach_y)):
            if 0 <= y % height - top < len(out):
                target, dy = out[y % height - top], y + 0.5 - cy
                first = math.floor(cx - reach_x)
                place = first % width
                for x in range(first, math.ceil(cx + reach_x)):
                    dx = x + 0.5 - cx
                    u = (dx * cosine - dy * sine) * along + (columns + 1) / 2
                    v = (dx * sine + dy * cosine) * down + (rows + 1) / 2
                    if 0 <= u < columns + 1 and 0 <= v < rows + 1:
                        i, j = int(v), int(u)
                        upper = stamp[i, j] + (u - j) * (stamp[i, j + 1] - stamp[i, j])
                        lower = stamp[i + 1, j] + (u - j) * (stamp[i + 1, j + 1] - stamp[i + 1, j])
                        value = gain * (upper + (v - i) * (lower - upper))
                        target[place] = (
                            target[place] + value if adding else max(target[place], value)
                        )
                    place = place + 1 if place + 1 < width else 0
