"""Resampling a grid that wraps around, by splines. Cells are matched by their centres."""

import numpy as np

from texturist.core.arrays import Array, Shape
from texturist.core.jit import kernel, row
from texturist.core.threads import run_strips


def _quadratic(d: Array) -> Array:
    return np.asarray(np.where(d < 0.5, 0.75 - d * d, np.maximum(1.5 - d, 0) ** 2 / 2))


def _cubic(d: Array) -> Array:
    return np.asarray(np.where(d < 1, 2 / 3 - d * d + d**3 / 2, (2 - d) ** 3 / 6))


def _linear(d: Array) -> Array:
    return np.asarray(np.maximum(1 - d, 0))


# B-spline weights for distances up to 2. None overshoots, and all but the linear one blur a little.
_WEIGHTS = {"linear": _linear, "quadratic": _quadratic, "cubic": _cubic}


def smoothstep(t: Array) -> Array:
    """The cubic that rises from 0 at t = 0 to 1 at t = 1, with no slope at either end."""
    return np.asarray(t * t * (3 - 2 * t))


def upsample(grid: Array, shape: Shape, spline: str = "cubic") -> Array:
    out = np.zeros(shape, np.float32)
    add_upsampled(grid, out, spline)
    return out


def add_upsampled(grid: Array, out: Array, spline: str) -> None:
    grid = np.ascontiguousarray(grid, np.float32)
    rows, columns = (_taps(*sides, spline) for sides in zip(grid.shape, out.shape, strict=True))
    wide = np.empty((len(grid), out.shape[1]), np.float32)
    run_strips(wide.shape, lambda part: _along(grid[part], *columns, wide[part]))
    run_strips(out.shape, lambda part: _add_down(wide, rows[0][part], rows[1][part], out[part]))


def pixel_centres(cells: int, pixels: int) -> Array:
    """The middle of each pixel along an axis, measured in the cells of a lattice that spans it."""
    return (np.arange(pixels) + 0.5) * cells / pixels


def _taps(cells: int, pixels: int, spline: str) -> tuple[Array, Array]:
    places = pixel_centres(cells, pixels) - 0.5
    taps = np.floor(places).astype(np.int64)[:, None] + np.arange(-1, 3)
    return taps % cells, _WEIGHTS[spline](abs(taps - places[:, None])).astype(np.float32)


@kernel
def _along(grid: Array, taps: Array, weights: Array, out: Array) -> None:
    for y in range(out.shape[0]):
        v = row(grid, (y,))
        for x in range(out.shape[1]):
            near = weights[x, 1] * v[taps[x, 1]] + weights[x, 2] * v[taps[x, 2]]
            out[y, x] = near + weights[x, 0] * v[taps[x, 0]] + weights[x, 3] * v[taps[x, 3]]


@kernel
def _add_down(wide: Array, taps: Array, weights: Array, out: Array) -> None:
    for y in range(out.shape[0]):
        a, b = row(wide, (taps[y, 0],)), row(wide, (taps[y, 1],))
        c, d = row(wide, (taps[y, 2],)), row(wide, (taps[y, 3],))
        wa, wb, wc, wd = weights[y, 0], weights[y, 1], weights[y, 2], weights[y, 3]
        for x in range(out.shape[1]):
            out[y, x] += wa * a[x] + wb * b[x] + wc * c[x] + wd * d[x]
