"""Animals' skins and coats."""

from typing import Annotated, Literal

import numpy as np

from texturist.core.registry import Option
from texturist.procedural.blocks.colours import WARM, mix, mottled, paler, rgb, triple
from texturist.procedural.blocks.elements import bell, uniform
from texturist.procedural.blocks.fields import (
    TURN,
    Field,
    blur,
    contour,
    coordinates,
    extent,
    length,
    ramp,
    sample,
    shoulder,
)
from texturist.procedural.blocks.layouts import grid, stones
from texturist.procedural.blocks.marks import forking
from texturist.procedural.blocks.noise import noise, wander
from texturist.procedural.blocks.pieces import FORM_U, FORM_V, scatter, spaced, strands, value_at
from texturist.procedural.canvas import Canvas
from texturist.procedural.declaring import (
    Age,
    Gloss,
    Relief,
    Variation,
    amount_of,
    colour_of,
    covers,
    number_of,
)
from texturist.procedural.families.swatches import DYES
from texturist.procedural.substances import grimy
from texturist.procedural.surface import Surface


def _pelt(canvas: Canvas, colour: Field, reach: float = 0.018, wave: float = 0.25) -> Surface:
    """Hair that lies downwards. Each hair takes the colour at its root, in place."""
    flow = TURN / 4 + wave * noise(canvas, 2, 0.25 / reach, 0.7)
    width = 0.0013 + 0.02 * reach
    hairs = strands(canvas, 1.15 / (reach * width), reach, width, 2 * width, flow, 0.16, rise=0.08)
    x, y = coordinates(canvas)
    x, y = (
        at - (hairs.u + 1) * (0.4 * reach) * way(flow) for at, way in ((x, np.cos), (y, np.sin))
    )
    locks = sample(canvas, noise(canvas, 0.5 / reach, 2 / reach, 0.3, 4, 90), x, y)
    high = hairs.height / (2 * width + 0.16 * reach)
    light = (0.7 + 0.44 * high + (0.02 + reach) * locks) * hairs.random(0.9, 1.1)
    for channel in colour:
        channel[:] = sample(canvas, channel, x, y) * light + 0.025 * hairs.u
    coat = Surface(colour, 0.2 * hairs.height + 0.04 * reach * locks, 0.68 - 0.15 * high)
    return coat.antialias(canvas, width)


@covers(
    "leather, hide, calfskin, pebbled leather",
    suede={"gloss": 0, "relief": 0.1, "base_colour": "tan"},
    worn_leather={"age": 0.9},
    elephant_skin={"base_colour": "#6e6a66", "gloss": 0.1, "relief": 1, "frequency": 40, "age": 1},
)
def leather(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("grains", 55, 120, 160)] = 90,
    relief: Relief = 0.5,
    age: Age = 0.4,
    gloss: Gloss = 0.55,
    base_colour: Annotated[
        str,
        colour_of(
            "the leather",
            brown="#633d27",
            tan="#a16a3c",
            black="#262424",
            red="#6e2524",
            white="#d4cec4",
            green="#30493a",
        ),
    ] = "brown",
) -> Surface:
    """Leather with a pebbled grain, creased and rubbed paler by use."""
    at = wander(canvas, 0.16 / frequency, frequency / 6, frequency, 0.7)
    grains = stones(canvas, frequency, 1.25, at, 0.25 / frequency)
    pebble = shoulder(
        grains.edge * frequency + 0.04 * noise(canvas, frequency / 3, 7 * frequency, 0.2) + 0.03,
        0.42,
    )
    pebble = mix(0.7, pebble, canvas.sharpness(0.8 * frequency))
    creases = 0.0
    for angle in (15, -50):
        fold = noise(canvas, 7, 50, 0.9, 5, angle)
        creases = creases + ramp(abs(contour(canvas, fold)), 0.003, 0) * ramp(
            noise(canvas, 3, 20) + 2 * age, 0.6, 2.8
        )
    rubbed = age * ramp(noise(canvas, 3, 300, 0.3), -0.6, 2.5)
    colour = mottled(canvas, rgb(base_colour), 0.02 + 0.07 * age, 0.05) * (
        0.86 + 0.18 * pebble - 0.16 * creases
    )
    colour = mix(colour, colour * triple(1.45, 1.4, 1.3) + 0.03, rubbed * pebble)
    height = relief * (0.1 * pebble / frequency - 0.0012 * creases) + 0.0011 * noise(
        canvas, 3, 40, 1
    )
    return Surface(colour, height, 0.92 - 0.8 * gloss - 0.08 * pebble + 0.2 * rubbed)


@covers("fur, furry, hair, hairy, pelt, fluffy, fleece")
def fur(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("hairs, end to end,", 7, 22, 36)] = 10,
    waviness: Annotated[float, amount_of("How much the hair swirls.", 0.15, 0.8)] = 0.4,
    variation: Variation = 0.5,
    base_colour: Annotated[
        str,
        colour_of(
            "the fur",
            brown="#7d5a3c",
            ginger="#b57438",
            grey="#87837e",
            white="#dbd6cc",
            black="#2b2826",
            pink="#d497a8",
        ),
    ] = "brown",
) -> Surface:
    """Thick, soft fur that falls in locks."""
    return _pelt(
        canvas, mottled(canvas, rgb(base_colour), 0.16 * variation), 0.55 / frequency, waviness
    )


Coat = Annotated[
    str, colour_of("the coat", tan="#c79a58", white="#dbd6cb", orange="#c4772f", grey="#aba79e")
]
Markings = Annotated[str, colour_of("the markings", black="#211c19", brown="#57351f")]


@covers(
    "leopard, leopard print, jaguar, animal print, rosettes",
    cheetah={"style": "spots", "frequency": 14},
    spotted={"style": "spots"},
    dalmatian={"style": "spots", "base_colour": "white", "frequency": 7},
    snow_leopard={"base_colour": "grey"},
)
def leopard(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("spots", 6, 14)] = 8,
    style: Annotated[
        Literal["rosettes", "spots"], Option("The markings.", usual=True)
    ] = "rosettes",
    base_colour: Coat = "tan",
    pattern_colour: Markings = "black",
) -> Surface:
    """A short, tawny coat with broken black rosettes or solid spots."""
    size = 1 / frequency
    cells = stones(
        canvas, frequency, 1, wander(canvas, 0.045 * size, 1.5 * frequency), 0.4 * size, 0.62
    )
    inset = (
        0.5 * cells.edge * frequency
        + 0.5 * (0.45 - length(cells.u, cells.v) * frequency)
        + cells.random(-0.04, 0.03)
    )
    coat = mottled(canvas, rgb(base_colour), 0.05)
    if style == "spots":
        dark = ramp(inset, 0.17, 0.2)
    else:
        breaks = noise(canvas, 2 * frequency, 3.5 * frequency)
        coat *= 1 - triple(0.15, 0.27, 0.4) * ramp(inset, 0.1, 0.2)
        dark = ramp(0.055 + 0.036 * np.minimum(breaks, 0.8) - abs(inset - 0.15), -0.01, 0.015)
        dark = np.maximum(dark, ramp(breaks - 25 * np.maximum(inset, -0.02), 1.2, 1.5))
    coat = mix(coat, rgb(pattern_colour), dark)
    return _pelt(canvas, coat)


@covers(
    "zebra, zebra print, zebra stripes",
    tiger={"base_colour": "orange", "width": 0.3, "taper": 0.7, "frequency": 10},
)
def zebra(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("stripes", 6, 14)] = 9,
    width: Annotated[float, amount_of("The share of the coat that is dark.", 0.25, 0.55)] = 0.5,
    taper: Annotated[float, amount_of("How much the stripes thin out and break.")] = 0.25,
    base_colour: Coat = "white",
    pattern_colour: Markings = "black",
) -> Surface:
    """A short coat with bold stripes that fork and taper."""
    wave = np.cos(forking(canvas, frequency, 0.55, 75)[0])
    swell = taper * (0.55 * noise(canvas, frequency, 40, 1.1, 4, 75))
    dark = ramp(wave + swell - float(np.cos(np.pi * width)), -0.08, 0.08)
    coat = mottled(canvas, rgb(base_colour), 0.035)
    coat = mix(coat, paler(coat, 0.7), taper * ramp(noise(canvas, 2, 4), -0.5, 3))
    coat = mix(coat, rgb(pattern_colour), dark)
    return _pelt(canvas, coat)


@covers(
    "cowhide, cow, cow print, piebald, pony",
    giraffe={
        "style": "giraffe",
        "base_colour": "#d9c59e",
        "pattern_colour": "#8a5229",
        "frequency": 5,
    },
)
def cowhide(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("patches", 3, 7)] = 3,
    style: Annotated[Literal["cow", "giraffe"], Option("The patches' shape.", usual=True)] = "cow",
    base_colour: Coat = "white",
    pattern_colour: Markings = "black",
) -> Surface:
    """A short, pale coat with large dark patches, as on a cow or a giraffe."""
    if style == "cow":
        inset = 0.1 * noise(canvas, frequency, 60, 1.25) - 0.015
    else:
        cells = stones(
            canvas,
            frequency,
            1,
            wander(canvas, 0.025 / frequency, frequency, 80),
            0.15 / frequency,
            0.7,
        )
        inset = cells.edge * frequency - 0.06
    patch = mottled(canvas, rgb(pattern_colour), 0.08) * (1.1 - ramp(inset, 0, 1))
    return _pelt(
        canvas, mix(mottled(canvas, rgb(base_colour), 0.03), patch, ramp(inset, -0.008, 0.008))
    )


@covers(
    "scales, scaly, fish scales, mermaid",
    snakeskin={"style": "snake", "base_colour": "tan", "frequency": 32, "gloss": 0.55},
    dragon_scales={"style": "dragon", "base_colour": "red", "frequency": 9, "gloss": 0.5},
)
def scales(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("scales", 8, 32)] = 14,
    style: Annotated[
        Literal["fish", "snake", "dragon"], Option("The scales' shape and markings.")
    ] = "fish",
    gloss: Gloss = 0.7,
    variation: Variation = 0.45,
    base_colour: Annotated[
        str,
        colour_of(
            "the scales",
            teal="#5f9496",
            silver="#a9b1b5",
            green="#56753a",
            gold="#c29540",
            red="#87302a",
            tan="#b39c72",
        ),
    ] = "teal",
) -> Surface:
    """Overlapping scales: round like a fish's, or pointed like a snake's or a dragon's.

    A fish's are partly metallic, which stands in for their silvery sheen.
    """
    size, power = 1 / frequency, {"fish": 2, "snake": 1.35, "dragon": 1.45}[style]
    rows = 2 * canvas.cells(frequency * (1 if style == "fish" else 0.8))[0]
    columns = canvas.cells(frequency)[1]
    places = spaced(canvas, (rows, columns), 0.5, 0.08)
    form = 1 - abs(FORM_U) ** power - abs(FORM_V) ** power
    aspect = 1.0 if style == "fish" else 1.35
    laid = scatter(
        canvas,
        (1 - (1 - np.minimum(2 * form, 1)) ** 2)[None],
        places,
        0.68 * size * aspect,
        aspect=aspect,
        angle=TURN / 4 + 0.04 * bell(canvas, rows * columns),
        thickness=0.1,
        rise=0.16,
        tilt=0.035,
    )
    rays = sample(
        canvas,
        noise(canvas, 20, 100, 0.3, 12),
        0.05 * laid.u + laid.random(),
        0.25 * laid.v / (1.6 + laid.u) + laid.random(),
    )
    colour = laid.colours(rgb(base_colour), 0.16 * variation, 0.1 * variation)
    drift = laid.each(
        value_at(
            canvas, noise(canvas, 4, 9) if style == "snake" else noise(canvas, 2, 5), places
        ).astype(np.float32)
    )
    if style == "snake":
        colour *= 1 - triple(0.62, 0.68, 0.7) * (
            ramp(drift, -0.25, 0) - 0.55 * ramp(drift, 0.6, 0.9)
        )
    colour *= (0.8 + 0.38 * laid.u + 0.04 * rays) * (1 + 0.06 * variation * drift * (WARM + 1))
    colour = mix(colour, paler(colour, 0.4), ramp(laid.form, 0.45, 0.1))
    keel = (style != "fish") * 0.1 * (1 - abs(laid.v)) * laid.form
    skin = Surface(
        mottled(canvas, colour, 0.035, 0.03),
        laid.height + size * (keel + 0.003 * rays),
        0.8 - 0.7 * gloss + 0.03 * rays,
        0.5 * (style == "fish"),
    )
    return grimy(canvas, skin, 0.06 * size, 0.12)


@covers(
    "crocodile, alligator, reptile skin, croc",
    lizard={"style": "beads", "frequency": 30, "base_colour": "green"},
    dinosaur_skin={"style": "beads", "gloss": 0.3},
)
def crocodile(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("rows", 8, 20, 60)] = 11,
    style: Annotated[
        Literal["plates", "beads"], Option("The scales' shape.", usual=True)
    ] = "plates",
    gloss: Gloss = 0.65,
    base_colour: Annotated[
        str,
        colour_of(
            "the skin",
            brown="#5c3c26",
            green="#4d5932",
            black="#262525",
            red="#6b2622",
            tan="#a17c4d",
        ),
    ] = "brown",
) -> Surface:
    """Reptile leather: rows of glossy, cushioned plates that vary in size, with creases between."""
    size = 1 / frequency
    (x, y) = wander(canvas, 0.05 / frequency, frequency / 4, 6 * frequency, 1.2)
    plates = beads = stones(
        canvas, frequency * (1.7 if style == "plates" else 1), 1, (x, y), 0.14 * size, 0.55
    )
    edge = plates.edge
    if style == "plates":
        # The belly's plates shrink towards the flank, and there break up into beads.
        turns = TURN * canvas.cells(1)[1] / extent(canvas)[0]
        along = (
            x
            + 0.4 / turns * np.sin(turns * x)
            + 0.08 * size * noise(canvas, frequency / 3, frequency / 2, 0, 2)
        )
        plates = grid(canvas, canvas.cells(frequency, 1.05), 0.2, (along, y), 0.2 * size)
        flank = np.cos(turns * (x - beads.u)) > 0.6
        border = (0.5 - blur(canvas, flank, 0.15 * size)) * 0.5 * size
        edge = np.where(flank, edge, np.minimum(plates.edge, border))
    wrinkles = noise(canvas, 5 * frequency, 500, 0.4, 2.5, 90)
    edge = edge * frequency + 0.005 * wrinkles
    top = 0.6 * shoulder(edge + 0.012, 0.08) + 0.5 * shoulder(edge, 0.4)
    colour = rgb(base_colour) * (0.55 + 0.5 * top**2 + 0.035 * wrinkles) * plates.random(0.95, 1.05)
    height = size * (0.085 * top + 0.003 * wrinkles * (1.3 - top)) + 0.0015 * noise(canvas, 3, 10)
    return Surface(
        mottled(canvas, colour, 0.09, 0.04),
        height,
        0.9 - gloss * (0.5 + 0.35 * top) + 0.02 * wrinkles,
    )


@covers("feathers, plumage, feathered, bird")
def feathers(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("feathers", 5, 12)] = 8,
    variation: Variation = 0.5,
    base_colour: Annotated[
        str,
        colour_of(
            "the feathers",
            brown="#7a5434",
            white="#dbd8d1",
            black="#27282e",
            blue="#2f5f94",
            red="#a3322a",
            green="#3c7a44",
        ),
    ] = "brown",
    tip_colour: Annotated[str, colour_of("their fringes", **DYES)] = "cream",
) -> Surface:
    """A bird's plumage: overlapping feathers with fine barbs and pale fringes."""
    size = 1 / frequency
    places = spaced(canvas, canvas.cells(1.5 * frequency, 1.3), 0.5, 0.6)
    ragged = uniform(canvas, 8, 64, 1, low=0, high=0.09)
    forms = 1 - abs(FORM_U) ** 2.6 - FORM_V**2 - ragged
    laid = scatter(
        canvas,
        forms,
        places,
        1.25 * size,
        aspect=2.3,
        angle=TURN / 4 + 0.13 * bell(canvas, len(places[0])),
        thickness=0.04,
        rise=0.045,
    )
    side = abs(laid.v)
    barbs = sample(
        canvas,
        noise(canvas, 40, 200, 0, 20),
        0.03 * laid.v + laid.random(),
        0.2 * (laid.u - 0.75 * side) + laid.random(),
    )
    colour = laid.colours(rgb(base_colour), 0.22 * variation, 0.08 * variation)
    colour *= 1 - 0.5 * variation * ramp(np.sin(13 * (laid.u + 0.3 * side) + 0.5 * barbs), 0, 0.8)
    colour = mix(colour, rgb(tip_colour), 0.5 * ramp(laid.form + 0.12 * barbs, 0.4, 0))
    shaft = ramp(side, 0.05 * (1.1 - laid.u), 0)
    colour = mix(colour * (0.82 + 0.3 * laid.u + 0.08 * barbs), rgb(tip_colour), 0.5 * shaft)
    plumage = Surface(
        colour,
        laid.height + size * (0.003 * barbs + 0.012 * shaft - 0.07 * side**2),
        0.58 + 0.04 * barbs,
    )
    return grimy(canvas, plumage, 0.08 * size, 0.1)
