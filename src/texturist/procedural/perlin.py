"""Perlin's gradient noise."""

from typing import Annotated, Any

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import inlined, kernel
from texturist.core.registry import Option
from texturist.core.threads import run_strips
from texturist.filters.splines import pixel_centres
from texturist.procedural.canvas import Canvas

Stretch = Annotated[
    float, Option("How much wider than high the features are.", 1, 16, (1, 2.5), usual=True)
]


def perlin(
    canvas: Canvas,
    *,
    frequency: Annotated[
        int, Option("Number of cells along the shorter side, in the first octave.", 1, 128, (5, 28))
    ] = 6,
    octaves: Annotated[
        int, Option("Number of layers, each twice as fine as the previous one.", 1, 10, (2, 6))
    ] = 5,
    persistence: Annotated[
        float,
        Option("The ratio of each layer's amplitude to the previous one's.", 0.1, 1, (0.25, 0.6)),
    ] = 0.5,
    stretch: Stretch = 1.0,
) -> Array:
    """Cloudy gradient noise, summed over octaves.

    Each octave interpolates random gradients on a lattice with a quintic polynomial.

    Source: Perlin (2002), "Improving noise".
    """
    height, (rows, columns) = np.empty(canvas.shape, np.float32), canvas.cells(frequency, stretch)
    own, layers = canvas.fork(), []
    for octave in range(octaves):
        gain = persistence**octave * (canvas.sharpness(frequency << octave) if octave else 1)
        if gain > 0:
            shift, angles = (
                own.random(2),
                own.random(rows << octave, columns << octave, high=2 * np.pi),
            )
            turns = angles.astype(np.float32)  # several times quicker than float64
            gradients = np.stack([gain * np.cos(turns), gain * np.sin(turns)], -1)
            # Each octave is shifted, or all would be zero at the first one's corners.
            down, along = (
                _places(*each) for each in zip(angles.shape, canvas.shape, shift, strict=True)
            )
            layers.append((gradients, down, along))

    def work(part: slice) -> None:
        height[part] = 0
        for gradients, down, along in layers:
            _add_octave(gradients, down[0][part], down[1][part], *along, height[part])

    run_strips(canvas.shape, work)
    return height


def _places(cells: int, pixels: int, shift: float) -> tuple[Array, Array]:
    """Each pixel's cell, and how far through it the pixel lies."""
    places = pixel_centres(cells, pixels) + shift
    cell = places.astype(np.int64)
    return cell % cells, (places - cell).astype(np.float32)


@kernel
def _add_octave(
    gradients: Array, rows: Array, downs: Array, columns: Array, alongs: Array, out: Array
) -> None:
    """Add one octave of noise to `out`.

    Within one row of cells, the noise is a sum of four fixed rows whose weights depend only on y.
    So a pixel costs four multiplications, and the lattice is read once for each row of cells.
    """
    width = out.shape[1]
    upper, lower = np.empty((2, width), np.float32), np.empty((2, width), np.float32)
    loaded = -2
    for y in range(out.shape[0]):
        if rows[y] != loaded:
            if rows[y] == loaded + 1:
                upper, lower = lower, upper
            else:
                _blend_along(gradients[rows[y]], columns, alongs, upper)
            loaded = rows[y]
            _blend_along(gradients[(loaded + 1) % len(gradients)], columns, alongs, lower)
        _add_row(upper, lower, downs[y], out[y])


@kernel
def _add_row(upper: Array, lower: Array, t: np.float32, out: Array) -> None:
    fade, one = _fade(t), np.float32(1)
    a, b, c, d = one - fade, (one - fade) * t, fade, fade * (t - one)
    for x in range(len(out)):
        out[x] += a * upper[0, x] + b * upper[1, x] + c * lower[0, x] + d * lower[1, x]


@kernel
def _blend_along(gradients: Array, columns: Array, alongs: Array, out: Array) -> None:
    """Along one line of the lattice: the noise on it, and its slope downwards."""
    start, width, one = 0, len(columns), np.float32(1)
    while start < width:  # a cell at a time, so that the loop inside vectorises
        cell, stop = columns[start], start + 1
        while stop < width and columns[stop] == cell:
            stop += 1
        after = (cell + 1) % len(gradients)
        a, b, c, d = (
            gradients[cell, 0],
            gradients[after, 0],
            gradients[cell, 1],
            gradients[after, 1],
        )
        places, value, slope = alongs[start:stop], out[0, start:stop], out[1, start:stop]
        for x in range(stop - start):
            t = places[x]
            fade = _fade(t)
            value[x], slope[x] = a * t + fade * (b * (t - one) - a * t), c + fade * (d - c)
        start = stop


@inlined
def _fade(t: Any) -> Any:
    return t * t * t * (t * (t * np.float32(6) - np.float32(15)) + np.float32(10))
