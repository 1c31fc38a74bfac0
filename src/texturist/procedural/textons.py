"""Five rules for placing a small shape, a texton, many times.

Liu et al. (2015) name the rules without defining them, so these are our own interpretation.
"""

from typing import Annotated, Any, Literal

import numpy as np

from texturist.core.arrays import Array
from texturist.core.registry import Option
from texturist.filters.splines import smoothstep, upsample
from texturist.procedural.canvas import Canvas
from texturist.procedural.placement import place

Kind = Literal["dome", "cone", "ring", "block", "pyramid", "cross", "star", "crater"]
Texton = Annotated[Kind, Option("The shape that is placed.")]
Stretch = Annotated[
    float, Option("How much longer than wide a texton is.", 1, 16, (1, 2.6), usual=True)
]
Variation = Annotated[float, Option("How much the textons' sizes vary.", 0, 1, (0.05, 0.6))]
Angle = Annotated[float, Option("The textons' direction, in degrees.", 0, 180)]
Disorder = Annotated[
    float, Option("How much the textons' directions vary. At 1 they are random.", 0, 1)
]


def texton_regular(
    canvas: Canvas,
    *,
    texton: Texton = "dome",
    frequency: Annotated[
        int, Option("Number of textons along the shorter side.", 2, 64, (5, 24))
    ] = 10,
    lattice: Annotated[
        Literal["square", "staggered", "herringbone"], Option("How the textons are arranged.")
    ] = "staggered",
    fill: Annotated[
        float, Option("A texton's width divided by the spacing.", 0.2, 3, (0.8, 1.35))
    ] = 1.0,
    stretch: Stretch = 1.0,
    angle: Angle = 0.0,
) -> Array:
    """Identical textons on a lattice. In a herringbone, every other one is turned 90 degrees."""
    counts = canvas.cells(frequency, multiple=1 if lattice == "square" else 2)
    i, j = np.indices(counts).reshape(2, -1)
    places = np.stack([i, j + i % 2 / 2 * (lattice == "staggered")], 1) + canvas.random(2)
    angles = angle + 90 * ((i + j) % 2) * (lattice == "herringbone")
    spacing = min(np.divide(canvas.shape, counts)) / canvas.side
    return _scatter(canvas, texton, places / counts, fill * spacing, stretch, angles=angles)


def texton_random_grid(
    canvas: Canvas,
    *,
    texton: Texton = "dome",
    frequency: Annotated[
        int, Option("Number of textons along the shorter side.", 2, 64, (6, 28))
    ] = 12,
    jitter: Annotated[
        float, Option("How far the textons are displaced from a regular grid.", 0, 1, (0.3, 1))
    ] = 0.6,
    fill: Annotated[
        float, Option("A texton's width divided by the spacing.", 0.2, 3, (0.7, 1.5))
    ] = 1.0,
    variation: Variation = 0.25,
    stretch: Stretch = 1.3,
    angle: Angle = 0.0,
    disorder: Disorder = 1.0,
) -> Array:
    """One texton in each cell of a grid, with a random shift, rotation and size."""
    counts = canvas.cells(frequency)
    dy, dx, size, turn = canvas.random(4, counts[0] * counts[1], low=-1)
    places = np.indices(counts).reshape(2, -1).T + 0.5 + jitter * np.stack([dy, dx], 1) / 2
    scale, angles = 2 ** (variation * size), angle + 180 * disorder * turn
    return _scatter(
        canvas, texton, places / counts, fill / frequency, stretch, scale, angles=angles
    )


def texton_random_walk(
    canvas: Canvas,
    *,
    texton: Texton = "dome",
    frequency: Annotated[
        int, Option("The shorter side divided by a texton's width.", 4, 64, (14, 40))
    ] = 24,
    length: Annotated[int, Option("Number of textons along each walk.", 2, 400, (12, 90))] = 40,
    spacing: Annotated[
        float, Option("The length of a step divided by a texton's width.", 0.1, 2, (0.15, 0.9))
    ] = 0.4,
    curl: Annotated[float, Option("How sharply a walk turns.", 0, 1, (0.05, 0.7))] = 0.3,
    cover: Annotated[
        float, Option("How many times the walks cover the surface, on average.", 0.1, 3, (0.5, 1.5))
    ] = 0.9,
) -> Array:
    """Chains of textons along wandering paths, which pass over and under each other."""
    walks = max(1, round(cover * canvas.area * frequency**2 / (length * spacing)))
    starts, headings, levels = (
        canvas.random(walks, 1, 2),
        canvas.random(walks, 1),
        canvas.random(walks, 1),
    )
    turns = 2.5 * curl * spacing**0.5 * canvas.random(walks, length, low=-1)
    headings = 2 * np.pi * headings + turns.cumsum(1)
    steps = np.stack([-np.sin(headings), np.cos(headings)], -1) * spacing / frequency
    places = starts + steps.cumsum(1) * canvas.side / canvas.shape
    heights = 0.75 + 0.25 * np.sin(2 * np.pi * levels + np.arange(length) * spacing / 3)
    options = {"angles": np.degrees(headings).ravel(), "heights": heights.ravel()}
    return _scatter(canvas, texton, places, 1 / frequency, 1, **options)


def texton_probability_map(
    canvas: Canvas,
    *,
    texton: Texton = "dome",
    frequency: Annotated[
        int, Option("The shorter side divided by a texton's width.", 4, 64, (16, 48))
    ] = 32,
    clusters: Annotated[
        int, Option("Approximate number of clusters along the shorter side.", 1, 24, (2, 7))
    ] = 4,
    contrast: Annotated[
        float, Option("How much denser the clusters are than the gaps.", 0, 12, (2, 7))
    ] = 4.0,
    cover: Annotated[
        float, Option("How many times the textons cover a cluster, on average.", 0.1, 5, (1, 3.5))
    ] = 2.0,
    variation: Variation = 0.3,
    stretch: Stretch = 1.0,
) -> Array:
    """Clusters of textons, placed at random with a probability that follows a smooth random map."""
    counts = canvas.cells(128)
    field = upsample(canvas.random(*canvas.cells(2 * clusters)), counts)
    probability = 1 / (1 + np.exp(-contrast * (field - field.mean()) / (field.std() + 1e-6)))
    draws = canvas.random(max(8, round(cover * canvas.area * frequency**2)), 5)
    here = probability[*(draws[:, :2] * counts).astype(int).T]
    kept = draws[(draws[:, 2] < here) | (here == here.max())]
    scale = 2 ** (variation * (2 * kept[:, 3] - 1))
    return _scatter(
        canvas, texton, kept[:, :2], 1 / frequency, stretch, scale, angles=360 * kept[:, 4]
    )


def texton_addition(
    canvas: Canvas,
    *,
    texton: Texton = "crater",
    frequency: Annotated[
        int, Option("The shorter side divided by a texton's width.", 2, 64, (5, 20))
    ] = 9,
    cover: Annotated[
        float,
        Option("How many times the textons cover the surface, on average.", 0.2, 12, (1.2, 6)),
    ] = 2.5,
    sunken: Annotated[
        float,
        Option("The fraction of the textons that are subtracted instead of added.", 0, 1, (0, 0.6)),
    ] = 0.0,
    variation: Variation = 0.6,
    stretch: Annotated[
        float, Option("How much longer than wide a texton is.", 1, 16, (1, 5), usual=True)
    ] = 1.0,
    angle: Angle = 0.0,
    disorder: Disorder = 1.0,
) -> Array:
    """Textons at random places whose heights add up, so that overlaps make new shapes."""
    draws = canvas.random(max(2, round(cover * canvas.area * frequency**2)), 5)
    scale = 2 ** (variation * (2 * draws[:, 2] - 1))
    options = {
        "angles": angle + 180 * disorder * (2 * draws[:, 3] - 1),
        "heights": np.where(draws[:, 4] < sunken, -scale, scale),
        "blend": "add",
    }
    return _scatter(canvas, texton, draws[:, :2], 1 / frequency, stretch, scale, **options)


def _scatter(
    canvas: Canvas,
    texton: str,
    places: Array,
    width: float,
    stretch: float,
    scale: Array | float = 1,
    **options: Any,
) -> Array:
    """Place textons with the area of one this wide. A larger one is also taller."""
    length = width * stretch**0.5
    stamp = _stamp(texton, int(np.clip(2 * length * canvas.side, 32, 2048)))
    options.setdefault("heights", scale)
    return place(stamp, places, canvas.shape, length * scale, stretch=stretch, **options)


def _stamp(texton: str, side: int) -> Array:
    x = np.linspace(-1, 1, 2 * side + 1, dtype=np.float32)[1::2]
    y = x[:, None]
    radius, box = np.hypot(x, y), np.maximum(abs(x), abs(y))

    def rounded(distance: Array) -> Array:
        return np.asarray((1 - distance**2).clip(0) ** 0.8)

    def bevelled(inside: Array) -> Array:
        return smoothstep(inside.clip(0, 1))

    shapes = {
        "dome": lambda: rounded(radius),
        "cone": lambda: 1 - radius,
        "ring": lambda: rounded((radius - 0.68) / 0.32),
        "block": lambda: bevelled((0.9 - box) / 0.35) * (1 - 0.15 * radius**2),
        "pyramid": lambda: 1 - box / 0.9,
        "cross": lambda: bevelled(np.minimum(1 - box, 0.45 - np.minimum(abs(x), abs(y))) / 0.35),
        "star": lambda: 1 - radius * (1 + 1.1 * abs(np.sin(2.5 * np.arctan2(x, y)))),
        "crater": lambda: (
            bevelled((1 - radius) / 0.35) * (0.1 + 0.9 * bevelled(radius / 0.75) ** 1.5)
        ),
    }
    return np.asarray(shapes[texton]().clip(0, 1))  # type: ignore[no-untyped-call]
