"""Marks that many materials share: cracks, veins, scratches, broken faces and wood grain."""

import math

import numpy as np

from texturist.procedural.blocks.elements import uniform
from texturist.procedural.blocks.fields import (
    TURN,
    Field,
    Points,
    contour,
    extent,
    fraction,
    in_cells,
    length,
    line,
    ramp,
    sample,
    wrapped,
)
from texturist.procedural.blocks.layouts import stones
from texturist.procedural.blocks.noise import level, noise, wander
from texturist.procedural.blocks.pieces import (
    FORM_U,
    FORM_V,
    Pieces,
    blade_forms,
    chip_forms,
    scatter,
    spaced,
    strewn,
)
from texturist.procedural.canvas import Canvas


def cracks(canvas: Canvas, frequency: float, width: float, share: float = 1) -> Field:
    """A mask of jagged, branching cracks. Only `share` of the network shows, tapering away."""
    network = stones(
        canvas, frequency, at=wander(canvas, 0.035 / frequency, 0.8 * frequency, 300, 0.92)
    )
    opening = ramp(noise(canvas, frequency / 2, 40 * frequency, 0.7) - level(share), -0.3, 2.2)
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
    return np.sqrt(strokes.form) * strokes.each((0.35 + 0.65 * strength) * (width / drawn))


def fractured(canvas: Canvas, frequency: float, stretch: float = 1, dip: float = 0) -> Pieces:
    """Split stone: overlapping blocks whose flat faces meet in steps and ridges.

    They are `stretch` times as long as wide, and lie at about the angle `dip`, in radians.
    """
    places = spaced(canvas, canvas.cells(1.35 * frequency, stretch), 0.5, 1)
    size, turn = uniform(canvas, 2, len(places[0]))
    radius = (0.8 + 0.7 * size**2) * stretch / frequency
    angle = dip + (turn - 0.5) * 2.4 / stretch**1.5
    return scatter(
        canvas,
        chip_forms(canvas),
        places,
        radius,
        aspect=stretch,
        angle=angle,
        thickness=0.4,
        tilt=0.12 / stretch,
    )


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
    places = strewn(canvas, 14 * knots)
    sizes = uniform(canvas, len(places[0]), low=0.05, high=0.15) if knots else 1e-6
    cone = 1 - length(FORM_U, FORM_V)[None]
    near = scatter(canvas, cone, places, sizes, aspect=1.7, angle=0.0, thickness=1).form
    bends = (
        0.06 * noise(canvas, 2.5, 7, 1, 5)
        + 0.0022 * noise(canvas, 14, 160, 0.7, 6)
        + 0.07 * near**3
    )
    fields = bends, near, noise(canvas, 90, 900, -0.45, 16), noise(canvas, 5, 160, 0.25, 14)
    bends, near, fibres, streaks = (sample(canvas, each, *at) if at else each for each in fields)
    count = canvas.cells(rings)[0]
    age = in_cells(canvas, (count, 1), at)[1] + rings * (bends + 0.0006 * fibres)
    # Years differ in width and in darkness.
    age += 0.5 * np.sin(age * (TURN * round(count / 5.3) / count))
    phase, year = fraction(age), wrapped(np.floor(age), count)
    late = np.minimum(1.4 * phase * phase, 7 * (1 - phase)) - 0.35
    late *= uniform(canvas, count, low=0.35, high=1.25).take(year) * (
        0.2 + 0.8 * canvas.sharpness(1.2 * rings)
    )
    pores = ramp(fibres + 1.2 * late, 0.6, 1.4)
    dark = 0.4 + 0.6 * late + 0.11 * streaks + 0.09 * fibres + 0.2 * pores + 0.35 * near * near
    return dark, ramp(near + 0.02 * fibres, 0.74, 0.82) * (0.85 + 0.25 * np.sin(90 * near))


def forking(
    canvas: Canvas, frequency: float, disorder: float, angle: float = 0
) -> tuple[Field, Field]:
    """The phase and the strength of stripes that bend and fork, as ripples and a zebra's do.

    They are a wave whose complex amplitude is noise. A stripe forks wherever that is 0.
    """
    (rows, columns), turn = canvas.cells(frequency), math.radians(angle)
    x, y = in_cells(canvas, (round(rows * math.cos(turn)), round(columns * math.sin(turn))))
    real, imaginary = (noise(canvas, frequency / 6, frequency / 3, 0.5) for _ in range(2))
    real += 2.5 * (1 - disorder) ** 2
    bends = 3.5 * noise(canvas, 1.5, frequency / 3, 1) + 0.25 * noise(canvas, frequency, 80, 1)
    phase = TURN * (x + y) + disorder * bends + np.arctan2(imaginary, real)
    return phase, np.tanh(1.5 * length(real, imaginary))


def marbling(canvas: Canvas, frequency: float, amount: float) -> Field:
    """A mask of mineral veins: a few bold ones with a haze beside them, and a net of fine ones."""
    x, y = wander(canvas, 0.06 / frequency, 0.7 * frequency, 300, 1)
    width, height = extent(canvas)
    at = x, y + x * (max(1, round(0.7 * width / height)) * height / width)  # sheared, still tiling
    total = 0.0
    for count, strength in ((frequency, 1), (2.7 * frequency, 0.5)):
        distance = stones(canvas, count, 2, at).edge
        opening = ramp(0.7 * noise(canvas, 0.6 * count, 200, 0.6) + 2 * amount, -0.7, 3)
        core = line(canvas, distance, 0.045 * opening**2 / count)
        haze = np.exp(distance * (-7 * count) / (0.1 + opening)) * opening
        total = total + strength * (0.5 * core + 0.45 * haze)
    return ramp(total * (0.6 + 0.7 * ramp(noise(canvas, 40, 700, 0), -1.1, 0.9)))


def crumples(canvas: Canvas, frequency: float) -> Field:
    """The heights of a sheet that was crushed and flattened: facets between straight creases."""
    height = 0.0
    for octave in range(3):
        count = frequency * 2.3**octave
        places = strewn(canvas, 3.2 * count**2)
        peaks = np.minimum(1 - abs(FORM_V), (1 - abs(FORM_U)) * 1.6 - 0.3 * FORM_V)[None]
        folds = scatter(
            canvas,
            peaks,
            places,
            1.1 / count,
            aspect=uniform(canvas, len(places[0]), low=1.3, high=3.5),
            thickness=0.36 * 0.65**octave,
        )
        height = height + (-1) ** octave * folds.height
    return height
