"""Marks that many materials share: cracks, veins, scratches, broken faces and wood grain."""

import numpy as np

from texturist.procedural.blocks.elements import uniform
from texturist.procedural.blocks.fields import (
    TURN,
    Field,
    Points,
    contour,
    coordinates,
    extent,
    fraction,
    in_cells,
    length,
    line,
    ramp,
    sample,
)
from texturist.procedural.blocks.layouts import stones
from texturist.procedural.blocks.noise import level, noise, wander
from texturist.procedural.blocks.pieces import FORM_U, FORM_V, blade_forms, scatter, strewn
from texturist.procedural.canvas import Canvas


def cracks(canvas: Canvas, frequency: float, width: float, share: float = 1) -> Field:
    """A mask of jagged, branching cracks. Only `share` of the network shows, tapering away."""
    network = stones(canvas, frequency, at=wander(canvas, 0.07 / frequency, frequency, 200, 0.9))
    opening = ramp(noise(canvas, frequency / 2, 8 * frequency, 0.8) - level(share), 0, 1.5)
    return line(canvas, network.edge, width * opening)


def veins(canvas: Canvas, field: Field, width: Field) -> Field:
    """A mask of lines along the zeros of a smooth field."""
    return line(canvas, contour(canvas, field), width)


def scratches(
    canvas: Canvas, count: float, reach: float, width: float, angle: Field = None
) -> Field:
    """A mask of fine curved strokes. Those thinner than a pixel are drawn wider and fainter."""
    places = strewn(canvas, count)
    size, strength, turn = uniform(canvas, 3, len(places[0]))
    radius, drawn = reach * (0.15 + size**3), max(width, 1.5 / canvas.side)
    strokes = scatter(
        canvas,
        blade_forms(0.25),
        places,
        radius,
        aspect=radius / (2 * drawn),
        angle=None if angle is None else angle + 0.3 * (turn - 0.5),
    )
    return strokes.form * strokes.each((0.25 + 0.75 * strength**2) * (width / drawn))


def fractured(canvas: Canvas, frequency: float, stretch: float = 1, octaves: int = 2) -> Field:
    """The heights of split stone, about 1 each way: flat faces that meet in steps and ridges."""
    at, height = wander(canvas, 0.08 / frequency, frequency, 150, 0.9), 0.0
    for octave in range(octaves):
        faces = stones(canvas, frequency * 2.7**octave, stretch, at)
        lean = faces.u * faces.random(-1, 1) / stretch + faces.v * faces.random(-1.6, 1.6)
        lean = lean * frequency + faces.random(0, 0.9 / 2.7**octave)
        # Each face falls to a common level at its edge, over a width of its own.
        height = height + lean * ramp(
            faces.edge * faces.random(2, 14), 0, 1 / (frequency * 2.7**octave)
        )
    return height


def flaked(field: Field, sharpness: float = 5) -> Field:
    """A field cut into terraces one unit high, as of layers that have broken away."""
    return np.floor(field) + np.minimum(fraction(field) * sharpness, 1)


def grain(
    canvas: Canvas, rings: float, knots: float, at: Points | None = None
) -> tuple[Field, Field]:
    """Sawn wood that runs along x: how dark it is, about 0 to 1, and a mask of its knots.

    The growth rings are contours of a smooth field, `rings` to a side. They close into arches where
    the saw ran along a ring, and bend round each knot.
    """
    x, y = coordinates(canvas)
    places = strewn(canvas, 14 * knots)
    sizes = uniform(canvas, len(places[0]), low=0.03, high=0.085) * (knots > 0) + 1e-6
    disc = 1 - length(*np.meshgrid(*[np.linspace(-1, 1, 64, dtype=np.float32)] * 2))
    near = scatter(canvas, disc[None], places, 1.7 * sizes, aspect=1.7, angle=0.0, thickness=1).form
    age = 0.075 * noise(canvas, 2.5, 7, 1, 5) + 0.0022 * noise(canvas, 14, 120, 0.8, 6)
    age += 0.07 * near**3
    fibres = noise(canvas, 60, 700, 0, 30)
    streaks = noise(canvas, 5, 90, 0.3, 14)
    if at:
        age, fibres, streaks, near = (sample(canvas, f, *at) for f in (age, fibres, streaks, near))
    count = max(1, round(rings * canvas.shape[0] / canvas.side))
    age = (age + 0.0006 * fibres) * rings + (at[1] if at else y + 0 * x) * (
        count * canvas.side / canvas.shape[0]
    )
    # Years differ in width and in darkness.
    years = uniform(canvas, count, low=0.35, high=1.25)
    phase = fraction(age + 0.5 * np.sin(age * (2 * np.pi * round(count / 5.3) / count)))
    late = np.minimum(phase**2 * 1.4, (1 - phase) * 6) - 0.35
    late *= years.take(
        np.floor(age + 0.5 * np.sin(age * (2 * np.pi * round(count / 5.3) / count))).astype(
            np.int32
        ),
        mode="wrap",
    )
    knot = ramp(near + 0.015 * fibres, 0.76, 0.84)
    dark = 0.42 + 0.55 * canvas.sharpness(rings * 1.2) * late + 0.11 * streaks
    return dark + fibres * (0.1 + 0.08 * late) + 0.35 * near**2, knot


def forking(canvas: Canvas, frequency: float, disorder: float, angle: float = 0) -> Field:
    """The phase, in radians, of stripes that bend and fork, as ripples and a zebra's do.

    It is the phase of a wave whose complex amplitude is noise. A stripe forks wherever that is 0.
    """
    rows, columns = canvas.cells(frequency)
    turn = np.radians(angle)
    x, y = in_cells(canvas, (round(rows * np.cos(turn)), round(columns * np.sin(turn))))
    real, imaginary = (noise(canvas, frequency / 6, frequency / 3, 0.5) for _ in range(2))
    bends = disorder * (
        3.5 * noise(canvas, 1.5, frequency / 3, 1) + 0.25 * noise(canvas, frequency, 80, 1)
    )
    return TURN * (x + y) + bends + np.arctan2(imaginary, real + 2.5 * (1 - disorder) ** 2)


def marbling(canvas: Canvas, frequency: float, amount: float) -> Field:
    """A mask of mineral veins: a few bold ones with a haze beside them, and a net of fine ones."""
    x, y = wander(canvas, 0.075 / frequency, 0.7 * frequency, 300, 0.95)
    width, height = extent(canvas)
    at = x, y + x * (max(1, round(0.7 * width / height)) * height / width)  # sheared, still tiling
    total = 0.0
    for scale, strength in ((1, 1), (2.6, 0.55)):
        distance = stones(canvas, frequency * scale, 2.4, at).edge * (frequency * scale)
        swell = noise(canvas, frequency * scale * 0.7, 200, 0.7)
        opening = ramp(swell + 2 * amount, 0.2, 2.8)
        core = line(canvas, distance / (frequency * scale), 0.05 * opening**2 / (frequency * scale))
        haze = np.exp(distance * -9 / (0.15 + opening)) * opening
        total = total + strength * (0.55 * core + 0.6 * haze)
    return ramp(total * (1 + 0.25 * noise(canvas, 30, 500, 0.2)))


def crumples(canvas: Canvas, frequency: float) -> Field:
    """The heights of a sheet that was crushed and flattened: flat facets between straight creases."""
    height = 0.0
    for octave in range(3):
        count = frequency * 2.3**octave
        places = strewn(canvas, 5 * count**2)
        peaks = np.minimum(1 - abs(FORM_V), (1 - abs(FORM_U)) * 1.6 - 0.3 * FORM_V)[None]
        folds = scatter(
            canvas,
            peaks,
            places,
            1.1 / count,
            aspect=uniform(canvas, len(places[0]), low=1.3, high=3.5),
            thickness=0.3 * 0.75**octave,
        )
        height = height + (-1) ** octave * folds.height
    return height
