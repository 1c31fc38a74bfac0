"""Reaction and diffusion."""

import math
from typing import Annotated, Any

import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import inlined, kernel, row
from texturist.core.registry import Option
from texturist.filters.splines import upsample
from texturist.procedural.canvas import Canvas


def reaction_diffusion(
    canvas: Canvas,
    *,
    grid: Annotated[
        int,
        Option(
            "Number of cells along the shorter side. A stripe is about 12 cells wide.",
            48,
            256,
            (96, 256),
        ),
    ] = 192,
    balance: Annotated[float, Option("From holes at 0, through mazes, to spots at 1.", 0, 1)] = 0.4,
    feed: Annotated[float, Option("The rate at which the substrate is fed.", 0.03, 0.042)] = 0.037,
    stretch: Annotated[
        float,
        Option(
            "How much further the chemicals diffuse horizontally than vertically.",
            1,
            2,
            (1, 1.4),
            usual=True,
        ),
    ] = 1.0,
    steps: Annotated[
        int,
        Option("Number of steps. More steps give a more settled pattern.", 500, 6000, (1200, 4000)),
    ] = 3000,
) -> Array:
    """Spots, mazes or holes, from two chemicals that diffuse and react.

    The reaction is u + 2v -> 3v, and the height is the concentration of v. The rate at which v is
    removed is derived from `feed` and `balance`, so that it stays in the narrow range where
    patterns form.

    Source: the Gray-Scott model, with the parameter map of Pearson (1993).
    """
    cells = canvas.cells(grid)
    seeds = upsample(canvas.random(*canvas.cells(grid / 5)), cells)
    seeded = np.pad(seeds > np.quantile(seeds, 0.65), 1)
    u, v = (1 - 0.6 * seeded).astype(np.float32), (0.3 * seeded).astype(np.float32)
    kill = math.sqrt(feed) / 2 - feed - 0.0017 + 0.0079 * balance
    rates = np.float32(feed), np.float32(feed + kill), np.float32(stretch**-2)
    return upsample(_react(u, v, *rates, steps)[1:-1, 1:-1], canvas.shape)


@kernel
def _react(
    u: Array, v: Array, feed: np.float32, loss: np.float32, down: np.float32, steps: int
) -> Array:
    """The planes have a border of one cell, which is filled from the opposite edge."""
    next_u, next_v = u.copy(), v.copy()
    one, least = np.float32(1), np.float32(1e-12)  # denormal numbers are very slow
    for _ in range(steps):
        _wrap(u)
        _wrap(v)
        for y in range(1, u.shape[0] - 1):
            us, vs, new_u, new_v = row(u, (y,)), row(v, (y,)), row(next_u, (y,)), row(next_v, (y,))
            for x in range(1, u.shape[1] - 1):
                reacted = us[x] * vs[x] * vs[x]
                new_u[x] = (
                    us[x]
                    + np.float32(0.2) * _laplacian(u, y, x, down)
                    - reacted
                    + feed * (one - us[x])
                )
            for x in range(1, u.shape[1] - 1):
                reacted = us[x] * vs[x] * vs[x]
                new_v[x] = max(
                    least,
                    vs[x] + np.float32(0.1) * _laplacian(v, y, x, down) + reacted - loss * vs[x],
                )
        u, v, next_u, next_v = next_u, next_v, u, v
    return v


@inlined
def _laplacian(plane: Array, y: int, x: int, down: np.float32) -> Any:
    above, here, below = row(plane, (y - 1,)), row(plane, (y,)), row(plane, (y + 1,))
    twice = here[x] + here[x]
    return here[x - 1] + here[x + 1] - twice + down * (above[x] + below[x] - twice)


@kernel
def _wrap(plane: Array) -> None:
    for x in range(plane.shape[1]):
        plane[0, x], plane[-1, x] = plane[-2, x], plane[1, x]
    for y in range(plane.shape[0]):
        plane[y, 0], plane[y, -1] = plane[y, -2], plane[y, 1]
