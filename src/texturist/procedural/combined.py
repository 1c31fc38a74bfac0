"""The models that fold one pattern, or fuse two."""

from typing import Annotated

import numpy as np

from texturist.core.arrays import Array
from texturist.core.registry import Option
from texturist.filters.splines import upsample
from texturist.images.heights import normalise
from texturist.procedural.canvas import Canvas
from texturist.procedural.cellular import Feature, Jitter, cellular
from texturist.procedural.operators import fold, fuse
from texturist.procedural.perlin import Stretch, perlin
from texturist.procedural.textons import Texton, texton_random_grid

Folds = Annotated[
    float, Option("Number of levels at which the heights are folded.", 0.2, 24, (1, 5))
]
Rounding = Annotated[float, Option("From sharp creases at 0 to smooth waves at 1.", 0, 1)]
Cells = Annotated[Feature, Option("The shape of the cells, as in the cellular model.")]
Share = Annotated[
    float,
    Option(
        "The fraction of the surface where the second pattern dominates.", 0.05, 0.95, (0.35, 0.65)
    ),
]
Patch = Annotated[
    float,
    Option("The size of the patches, as a fraction of the shorter side.", 0.01, 0.5, (0.05, 0.16)),
]
Overlap = Annotated[
    float, Option("How much of each pattern shows in the other's patches.", 0, 1, (0.1, 0.7))
]
Ratio = Annotated[
    float, Option("The second pattern's frequency divided by the first's.", 0.25, 6, (1.5, 3.5))
]
Frequency = Annotated[
    int, Option("Number of the first pattern's cells along the shorter side.", 2, 32, (5, 12))
]


def folded_texton(
    canvas: Canvas,
    *,
    texton: Texton = "dome",
    frequency: Annotated[
        int, Option("Number of textons along the shorter side.", 2, 32, (4, 11))
    ] = 7,
    fill: Annotated[
        float, Option("A texton's width divided by the spacing.", 0.5, 3, (1.3, 2.1))
    ] = 1.6,
    jitter: Annotated[
        float, Option("How far the textons are displaced from a regular grid.", 0, 1)
    ] = 0.7,
    folds: Annotated[
        float, Option("Number of levels at which the heights are folded.", 0.2, 24, (1, 3))
    ] = 2.5,
    rounding: Rounding = 0.5,
) -> Array:
    """Overlapping textons, folded so that each becomes a set of nested outlines."""
    base = texton_random_grid(canvas, texton=texton, frequency=frequency, fill=fill, jitter=jitter)
    return fold(normalise(base), folds, rounding)


def folded_cellular(
    canvas: Canvas,
    *,
    frequency: Annotated[
        int, Option("Number of cells along the shorter side.", 2, 32, (4, 12))
    ] = 6,
    feature: Cells = "facets",
    jitter: Jitter = 1.0,
    folds: Folds = 4.0,
    rounding: Rounding = 0.3,
) -> Array:
    """A cellular pattern, folded so that each cell holds nested rings or polygons."""
    base = cellular(canvas, frequency=frequency, feature=feature, jitter=jitter)
    return fold(normalise(base), folds, rounding)


def folded_fractal(
    canvas: Canvas,
    *,
    frequency: Annotated[
        int, Option("Number of cells along the shorter side, at the coarsest level.", 2, 32, (3, 8))
    ] = 5,
    persistence: Annotated[
        float,
        Option(
            "The ratio of each level's displacement to the previous one's.", 0.2, 0.8, (0.36, 0.5)
        ),
    ] = 0.44,
    folds: Annotated[
        float, Option("Number of levels at which the heights are folded.", 0.2, 24, (3, 8))
    ] = 5.0,
    rounding: Annotated[
        float, Option("From sharp creases at 0 to smooth waves at 1.", 0, 1, (0, 0.4))
    ] = 0.0,
) -> Array:
    """Ragged ridges and gullies, from folding a terrain made by midpoint displacement.

    Source: Fournier, Fussell and Carpenter (1982), for the terrain.
    """
    grid, displacement = canvas.random(*canvas.cells(frequency), low=-1), 1.0
    for _ in range((256 // frequency).bit_length() - 1):
        displacement *= persistence
        for axis in (0, 1):
            # A cubic through four points: straight lines would leave creases along the grid.
            near, far = (np.roll(grid, n, axis) + np.roll(grid, -1 - n, axis) for n in (0, 1))
            middles = (9 * near - far) / 16
            middles += displacement * canvas.random(*grid.shape, low=-1)
            grid = np.stack([grid, middles], axis + 1).reshape(-1, grid.shape[1] << axis)
    return fold(normalise(upsample(grid, canvas.shape)), folds, rounding)


def folded_perlin(
    canvas: Canvas,
    *,
    frequency: Annotated[
        int, Option("Number of cells along the shorter side, in the first octave.", 1, 32, (3, 7))
    ] = 4,
    octaves: Annotated[
        int, Option("Number of layers, each twice as fine as the previous one.", 1, 6, (1, 3))
    ] = 2,
    stretch: Annotated[
        float, Option("How much wider than high the features are.", 1, 16, (1, 4), usual=True)
    ] = 1.0,
    folds: Annotated[
        float, Option("Number of levels at which the heights are folded.", 0.2, 24, (3, 14))
    ] = 8.0,
    rounding: Rounding = 0.7,
) -> Array:
    """Contours, wood grain and marbling, from folding smooth Perlin noise many times."""
    base = perlin(canvas, frequency=frequency, octaves=octaves, persistence=0.3, stretch=stretch)
    return fold(normalise(base), folds, rounding)


def fused_cellular_texton(
    canvas: Canvas,
    *,
    frequency: Frequency = 7,
    feature: Cells = "cobbles",
    texton: Texton = "dome",
    ratio: Ratio = 3.0,
    share: Share = 0.5,
    patch: Patch = 0.1,
    overlap: Overlap = 0.3,
) -> Array:
    """A cellular pattern fused with a grid of textons."""
    first = cellular(canvas.fork(), frequency=frequency, feature=feature)
    second = texton_random_grid(canvas.fork(), texton=texton, frequency=_times(frequency, ratio))
    return _fused(first, second, ratio, share, patch, overlap)


def fused_perlin_cellular(
    canvas: Canvas,
    *,
    frequency: Frequency = 6,
    stretch: Stretch = 1.0,
    feature: Cells = "cobbles",
    ratio: Ratio = 3.0,
    share: Share = 0.5,
    patch: Patch = 0.1,
    overlap: Overlap = 0.3,
) -> Array:
    """Perlin noise fused with a cellular pattern."""
    first = perlin(canvas.fork(), frequency=frequency, stretch=stretch)
    second = cellular(canvas.fork(), frequency=_times(frequency, ratio), feature=feature)
    return _fused(first, second, ratio, share, patch, overlap)


def fused_perlin_texton(
    canvas: Canvas,
    *,
    frequency: Frequency = 6,
    stretch: Stretch = 1.0,
    texton: Texton = "crater",
    ratio: Ratio = 2.5,
    share: Share = 0.5,
    patch: Patch = 0.1,
    overlap: Overlap = 0.3,
) -> Array:
    """Perlin noise fused with a grid of textons."""
    first = perlin(canvas.fork(), frequency=frequency, stretch=stretch)
    second = texton_random_grid(canvas.fork(), texton=texton, frequency=_times(frequency, ratio))
    return _fused(first, second, ratio, share, patch, overlap)


def _times(frequency: int, ratio: float) -> int:
    return int(np.clip(round(frequency * ratio), 2, 64))


def _fused(first: Array, second: Array, ratio: float, *blend: float) -> Array:
    """Fuse two patterns, after scaling them to similar slopes and the same mean height."""
    for height, factor in ((first, min(1, ratio)), (second, min(1, 1 / ratio))):
        normalise(height)
        height -= height.mean(dtype=np.float64)
        height *= factor / 2
        height += 0.5
    return fuse(first, second, *blend)
