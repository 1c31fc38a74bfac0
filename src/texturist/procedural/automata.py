"""Cellular automata. Each runs on a grid that its parameters fix, and is then enlarged."""

from typing import Annotated

import cv2
import numpy as np

from texturist.core.arrays import Array
from texturist.core.jit import kernel
from texturist.core.registry import Option
from texturist.filters.blur import blur
from texturist.filters.splines import upsample
from texturist.procedural.canvas import Canvas
from texturist.procedural.rng import hashed

Softness = Annotated[float, Option("The sigma of the final blur, in cells.", 0.3, 6, (0.6, 1.8))]


def forest_fire(
    canvas: Canvas,
    *,
    grid: Annotated[
        int, Option("Number of cells along the shorter side.", 32, 512, (200, 400))
    ] = 320,
    lightning: Annotated[
        float,
        Option(
            "The probability of a lightning strike, relative to that of growth.",
            0.0005,
            0.2,
            (0.0015, 0.02),
        ),
    ] = 0.004,
    memory: Annotated[
        float,
        Option(
            "How long burnt ground stays low, in units of a tree's growing time.", 0.1, 8, (0.5, 4)
        ),
    ] = 2.0,
    canopy: Annotated[float, Option("The height of single trees.", 0, 1, (0, 0.3))] = 0.08,
    softness: Annotated[
        float, Option("The sigma of the final blur, in cells.", 0.3, 6, (0.6, 1.2))
    ] = 0.8,
) -> Array:
    """A patchwork of ragged scars, from the forest-fire automaton.

    Trees grow at random, and lightning burns down every tree that is connected to the one it
    strikes. The height is how far the ground has recovered since it last burned.

    Source: Drossel and Schwabl (1992). Turning it into heights is our own interpretation.
    """
    trees = canvas.random(*canvas.cells(grid)) < 0.3
    ages = _burn(trees, lightning, canvas.key())
    recovery = (-np.exp(-ages / memory)).astype(np.float32)
    scars = cv2.medianBlur(np.pad(recovery, 2, "wrap"), 5)[2:-2, 2:-2]  # without single survivors
    return upsample(blur(scars + canopy * trees, softness), canvas.shape)


@kernel
def _burn(trees: Array, lightning: float, key: int) -> Array:
    """Run the automaton, and return the time since a fire last reached or touched each cell.

    Cells are visited at random, each 12 times on average. Time is counted in visits per cell.
    """
    height, width = trees.shape
    visits = 12 * trees.size
    burnt, burning = np.zeros(trees.shape), np.empty(trees.size, np.int64)
    for visit in range(visits):
        y, x = divmod(int(hashed(key, 2 * visit) * trees.size), width)
        if not trees[y, x]:
            trees[y, x] = True
        elif hashed(key, 2 * visit + 1) < lightning:
            trees[y, x], burning[0], count = False, y * width + x, 1
            while count:
                count -= 1
                y, x = divmod(burning[count], width)
                for dy, dx in ((0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)):
                    v, u = (y + dy) % height, (x + dx) % width
                    burnt[v, u] = visit
                    if trees[v, u]:
                        trees[v, u], burning[count] = False, v * width + u
                        count += 1
    return np.asarray((visits - burnt) / trees.size)


def surface_tension(
    canvas: Canvas,
    *,
    grid: Annotated[
        int, Option("Number of cells along the shorter side.", 32, 256, (110, 256))
    ] = 192,
    steps: Annotated[
        int, Option("Number of steps. More steps give larger drops.", 1, 200, (5, 40))
    ] = 16,
    cover: Annotated[
        float, Option("The fraction of the surface that is wet.", 0.1, 0.9, (0.25, 0.72))
    ] = 0.45,
    softness: Softness = 1.2,
) -> Array:
    """Rounded drops, from an automaton in which each cell joins the majority of its neighbours.

    Edges straighten and drops merge. The majority that is needed is adjusted at each step, so that
    the wet fraction stays the same.

    Source: the voting rules of Vichniac (1984). Keeping the wet fraction is our own addition.
    """
    wet = canvas.random(*canvas.cells(grid)) < cover
    disc = _disc(2)
    for _ in range(steps):
        votes = _neighbours(wet, disc) + canvas.random(*wet.shape, high=3)
        wet = votes > np.quantile(votes, 1 - cover)
    return upsample(blur(wet, softness) + blur(wet, 3 * softness) / 2, canvas.shape)


def excitable_media(
    canvas: Canvas,
    *,
    grid: Annotated[
        int, Option("Number of cells along the shorter side.", 64, 256, (170, 256))
    ] = 240,
    states: Annotated[
        int,
        Option("Steps from one excitation to the next, which set the wavelength.", 5, 24, (5, 12)),
    ] = 8,
    threshold: Annotated[
        int, Option("Number of excited neighbours that it takes to excite a cell.", 1, 4, (2, 4))
    ] = 3,
    sources: Annotated[
        int, Option("Approximate number of spirals along the shorter side.", 2, 16, (2, 8))
    ] = 4,
    softness: Softness = 1.2,
) -> Array:
    """Spiral waves, from an automaton in which cells excite their neighbours and then recover.

    Source: Greenberg and Hastings (1978).
    """
    cells, seeds = canvas.cells(grid), canvas.cells(sources + 1, multiple=2)
    # The angle of a smooth random vector winds around its zeros, and each becomes a spiral.
    parts = [upsample(canvas.random(*seeds, low=-1), cells) for _ in range(2)]
    y, x = (part - np.median(part) for part in parts)
    state = (np.floor(np.arctan2(y, x) / (2 * np.pi) * states) % states).astype(np.uint8)
    # Thresholds vary from cell to cell, or the waves would take the grid's own shape.
    needed = threshold + canvas.random(*cells, low=-0.9, high=1.6)
    disc = _disc(3)
    for _ in range(150):
        excited = _neighbours(state == 1, disc) >= needed
        state = np.where(state > 0, (state + 1) % states, excited).astype(np.uint8)
    return upsample(blur(np.exp(-2.5 * ((state - 1.0) % states) / states), softness), canvas.shape)


def _disc(radius: int) -> Array:
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return np.asarray(y * y + x * x <= radius * (radius + 0.6), np.float32)


def _neighbours(cells: Array, disc: Array) -> Array:
    """The count of true cells in a neighbourhood that wraps around."""
    r = len(disc) // 2
    return cv2.filter2D(np.pad(cells.view(np.uint8), r, "wrap"), -1, disc)[r:-r, r:-r]
