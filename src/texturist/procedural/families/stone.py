"""Natural stone, polished or rough."""

from typing import Annotated

import numpy as np

from texturist.procedural.blocks.colours import gradient, mix, mottled, paler, rgb, triple
from texturist.procedural.blocks.elements import uniform
from texturist.procedural.blocks.fields import TURN, coordinates, ramp, sample, shoulder, slopes
from texturist.procedural.blocks.layouts import stones
from texturist.procedural.blocks.marks import flaked, fractured, marbling
from texturist.procedural.blocks.noise import noise, specks, wander, warp
from texturist.procedural.blocks.pieces import FORM_U, FORM_V, scatter, spaced
from texturist.procedural.canvas import Canvas
from texturist.procedural.declaring import (
    Gloss,
    Relief,
    Variation,
    amount_of,
    colour_of,
    covers,
    number_of,
)
from texturist.procedural.families.swatches import STONES
from texturist.procedural.substances import grimy
from texturist.procedural.surface import Surface


@covers(
    "marble, marbled, veined, carrara, countertop, polished stone",
    black_marble={"base_colour": "black", "vein_colour": "white"},
    green_marble={"base_colour": "green", "vein_colour": "white"},
)
def marble(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("large veins", 2, 6)] = 3,
    veining: Annotated[float, amount_of("How bold the veins are.", 0.3, 0.8)] = 0.55,
    gloss: Gloss = 0.9,
    base_colour: Annotated[
        str,
        colour_of(
            "the stone",
            white="#dddcd9",
            cream="#d6c7ab",
            black="#1d1d1f",
            green="#27443a",
            brown="#694a32",
            pink="#c9a399",
        ),
    ] = "white",
    vein_colour: Annotated[
        str, colour_of("the veins", grey="#64676e", gold="#a8874f", white="#bdb9b0")
    ] = "grey",
) -> Surface:
    """Polished marble: flat and cloudy, with branching veins."""
    figure = marbling(canvas, frequency, veining)
    clouds = warp(canvas, noise(canvas, frequency, 400, 0.4, 1.8, -30), 0.012, 2 * frequency, 100)
    figure = ramp(figure + 0.17 * ramp(clouds, -0.8, 3) + 0.07 * ramp(abs(clouds - 0.6), 0.25, 0))
    colour = mix(mottled(canvas, rgb(base_colour), 0.012, 0.012), rgb(vein_colour), figure)
    return Surface(colour, -0.00003 * figure, 0.75 - 0.75 * gloss + 0.08 * figure)


@covers("granite, speckled, freckled, igneous, worktop", rough_granite={"gloss": 0.1})
def granite(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("crystals", 45, 110, 160)] = 70,
    gloss: Gloss = 0.8,
    base_colour: Annotated[
        str,
        colour_of(
            "the feldspar",
            grey="#b3b0ab",
            pink="#bd9582",
            red="#94533f",
            beige="#bfab8a",
            black="#3a3b3d",
        ),
    ] = "grey",
    fleck_colour: Annotated[str, colour_of("the mica", black="#222224", brown="#45332a")] = "black",
) -> Surface:
    """Granite: interlocking crystals of pale feldspar, grey quartz and black mica."""
    at = wander(canvas, 0.2 / frequency, frequency / 3, 600, 0.6)
    large = stones(canvas, frequency, at=at)
    small = stones(canvas, 2.1 * frequency, at=at)
    feldspar, drift = rgb(base_colour), noise(canvas, 4, frequency / 2, 0)
    quartz = feldspar.mean() * triple(0.68, 0.68, 0.69)
    colour = large.colours(feldspar, 0.08, 0.025, feldspar, paler(feldspar, 0.4), quartz)
    mica = ramp(small.random() + 0.07 * drift + large.random(-0.25, 0.25), 0.8, 0.95)
    colour = mix(mottled(canvas, colour, 0.03, 0.06), rgb(fleck_colour), 0.92 * mica)
    rough = (1 - gloss) ** 2 * (large.tilt(0.3) + 0.0006 * noise(canvas, 10, 400))
    slab = Surface(colour, rough - 0.00002 * mica, 0.8 - 0.8 * gloss + 0.1 * mica)
    return slab.antialias(canvas, 0.25 / frequency)


@covers(
    "rock, cliff, stone, boulder, crag, mountain, rock face",
    slate={"layering": 0.9, "base_colour": "blue"},
    basalt={"base_colour": "black", "layering": 0},
)
def rock(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("large faces", 3, 7)] = 4,
    layering: Annotated[float, amount_of("How much it splits along level beds.")] = 0.35,
    relief: Relief = 0.6,
    base_colour: Annotated[str, colour_of("the rock", **STONES)] = "#75726b",
) -> Surface:
    """A weathered rock face, broken into ledges and flat faces."""
    stretch, count = 1.3 + 3 * layering, frequency * (1 + layering)
    dip = float(uniform(canvas, 1, low=-0.3, high=0.3)[0])
    blocks = fractured(canvas, count, stretch, dip)
    chips = fractured(canvas, 3.3 * count, stretch, dip)
    at = wander(canvas, 0.005, 5, 300, 0.85)
    split = sample(canvas, blocks.height + 0.55 * chips.height, *at)
    tone = sample(canvas, blocks.random(-1, 1) + chips.random(-0.6, 0.6), *at)
    del blocks, chips, at
    flakes = flaked(1.3 * noise(canvas, 7, 300, 0.75, stretch, -57 * dip), 4)
    grit = noise(canvas, 30, 800, 0.3)
    height = (0.35 + relief) * (split + 0.001 * flakes + 0.00028 * grit)
    colour = mottled(canvas, rgb(base_colour), 0.08, 0.08) * (
        1 + 0.06 * tone + 0.025 * flakes + 0.04 * grit
    )
    iron = ramp(noise(canvas, 3, 300, 0.25, 2, 90) - tone, -0.3, 2.5)
    face = Surface(mix(colour, colour * triple(1.1, 0.95, 0.78), iron), height, 0.76 + 0.04 * grit)
    face.coat(0.45 * specks(canvas, 75, 0.04), paler(rgb(base_colour), 0.6), 0.9)
    return grimy(canvas, face, 0.005, 0.1)


@covers(
    "sandstone, stratified, banded, sedimentary, strata, canyon, layered rock",
    travertine={"base_colour": "cream", "band_colour": "cream", "relief": 0.02, "frequency": 12},
    limestone={"base_colour": "cream", "band_colour": "white", "relief": 0.2},
)
def sandstone(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("thick beds", 4, 12)] = 6,
    relief: Relief = 0.55,
    base_colour: Annotated[
        str,
        colour_of("the stone", orange="#ab815d", red="#9e5c41", cream="#c9b999", grey="#918c82"),
    ] = "orange",
    band_colour: Annotated[
        str, colour_of("the other beds", cream="#c4ab88", white="#d4cdbd", brown="#8f6c4a")
    ] = "cream",
) -> Surface:
    """Stone in level beds of several shades, of which the softer have weathered back."""
    x, y = coordinates(canvas)
    blocks = warp(canvas, fractured(canvas, 1.6 * frequency, 2.2).height, 0.003, 8, 250)
    y = y + 0.007 * noise(canvas, 1.5, 150, 1.1) + 0.15 * blocks
    beds, hard, fine = (
        sample(canvas, noise(canvas, low, high, fall, 40), x, y)
        for low, high, fall in ((0.7 * frequency, 120, 0.5), (frequency, 50, 0.8), (40, 250, 0.2))
    )
    colour = mix(rgb(base_colour), rgb(band_colour), ramp(beds, -0.5, 1.6))
    colour *= 1 + 0.02 * fine + 0.05 * np.minimum(beds + hard / 2, 0)
    crumbs = noise(canvas, 12, 700, 0.6)
    ledges = (
        0.005 * flaked(0.9 * hard + 0.12 * crumbs, 3)
        + 0.00025 * fine
        + 0.0011 * crumbs
        + 1.2 * blocks
    )
    face = Surface(mottled(canvas, colour, 0.05, 0.08), relief * ledges, 0.88)
    face.carve(specks(canvas, 140, 0.05, 2.5) * ramp(beds, 0.3, -0.8), 0.001, 0.25)
    return grimy(canvas, face, 0.005, 0.08 * relief)


@covers(
    "crystals, crystalline, amethyst, geode, gems, faceted",
    quartz={"base_colour": "white"},
    salt={"base_colour": "white", "frequency": 24},
)
def crystals(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("crystals", 7, 20)] = 10,
    variation: Variation = 0.5,
    base_colour: Annotated[
        str,
        colour_of(
            "the crystals",
            purple="#674a85",
            white="#c4c6cc",
            blue="#3f73ab",
            green="#388562",
            amber="#bd8233",
            pink="#c98f9e",
        ),
    ] = "purple",
) -> Surface:
    """A crust of six-sided crystal points, glassy and clouded within."""
    angle = (np.arange(6) + 0.25 * uniform(canvas, 10, 6)) * (TURN / 6)
    a, b, reach = (
        each.T[..., None, None]
        for each in (np.cos(angle), np.sin(angle), uniform(canvas, 10, 6, low=0.6, high=0.85))
    )
    inset = reach - a * FORM_U - b * FORM_V
    forms = np.minimum(
        (inset * uniform(canvas, 6, 10, 1, 1, low=0.8, high=1.3) + 0.25).min(0), 8 * inset.min(0)
    )
    places = spaced(canvas, canvas.cells(2.4 * frequency), 0.5, 1)
    size, aspect = uniform(canvas, 2, len(places[0]))
    points = scatter(
        canvas,
        forms,
        places,
        (0.45 + 0.9 * size**3) / frequency,
        aspect=1 + 0.7 * aspect,
        thickness=0.9,
        tilt=0.25,
    )
    flaws = sample(
        canvas,
        flaked(noise(canvas, 10, 500, 0.4, 2.5), 3),
        points.u * 0.1 + points.random(),
        points.v * 0.1 + points.random(),
    )
    across, down = slopes(canvas, points.height)
    # Light that enters one face leaves by another, so that faces differ in brightness.
    glow = np.sin(3 * np.clip(across, -2, 2) + 2 * np.clip(down, -2, 2) + points.random(0, TURN))
    colour = points.colours(rgb(base_colour), 0.25 * variation, 0.12 * variation) * (
        1 + 0.24 * glow + 0.1 * flaws
    )
    colour = mix(
        colour, paler(colour, 0.6), ramp(0.25 * flaws + 0.2 * glow - points.form, -0.6, 0.5)
    )
    return Surface(colour * (0.4 + 0.6 * points.mask), points.height, 0.22 + 0.03 * flaws)


@covers("lava, magma, molten rock, volcanic, embers")
def lava(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("plates", 4, 10)] = 6,
    joint: Annotated[float, amount_of("How wide the molten cracks are.", 0.25, 0.8)] = 0.5,
    base_colour: Annotated[str, colour_of("the crust", black="#2b2827", brown="#40302a")] = "black",
    glow_colour: Annotated[str, colour_of("the melt", orange="#f5600f", red="#d92a0b")] = "orange",
) -> Surface:
    """Plates of black crust on molten rock. The glow is only a colour, and gives no light."""
    at = wander(canvas, 0.07 / frequency, frequency / 2, 200, 0.95)
    plates = stones(canvas, frequency, at=at, rounding=0.2 / frequency)
    crazing = stones(canvas, 3.3 * frequency, at=at)
    heat, clinker = noise(canvas, 2, 30, 0.8), noise(canvas, 20, 500, 0.55)
    edge = plates.edge * frequency - 0.07 * joint * (0.8 + 0.9 * heat) + 0.008 * clinker
    molten = np.maximum(
        ramp(edge, 0.06, -0.09),
        0.55 * ramp(crazing.edge, 0.005, 0) * ramp(edge - 0.08 * heat, 0.22, 0),
    )
    crust = mottled(canvas, rgb(base_colour), 0.12, 0.15)
    glow = rgb(glow_colour)
    melt = gradient(
        molten * (1 + 0.12 * clinker),
        glow * 0.2,
        glow * triple(0.55, 0.25, 0.3),
        glow,
        mix(glow, rgb("#ffdf6b"), 0.8),
    )
    top = shoulder(edge, 0.2) * (
        0.012 + 0.001 * clinker + plates.tilt(0.08) + 0.003 * shoulder(crazing.edge, 0.008)
    )
    return Surface(mix(crust, melt, ramp(molten, 0, 0.3)), top, 0.8 - 0.3 * molten)
