"""The layers that time and weather put on a material. Each changes a `Surface` in place.

A layer reads the relief beneath it, so that it lies where it would.
"""

import math
from typing import Annotated

import numpy as np

from texturist.procedural.blocks.colours import mix, paler, rgb, triple
from texturist.procedural.blocks.elements import uniform
from texturist.procedural.blocks.fields import (
    TURN,
    Field,
    blur,
    coordinates,
    hollows,
    line,
    ramp,
    sample,
    share_of,
)
from texturist.procedural.blocks.layouts import stones
from texturist.procedural.blocks.marks import cracks, scratches, veins
from texturist.procedural.blocks.noise import level, noise, specks, wander
from texturist.procedural.canvas import Canvas
from texturist.procedural.declaring import amount_of, colour_of, covers
from texturist.procedural.families.swatches import DYES
from texturist.procedural.substances import corrosion, cushions
from texturist.procedural.surface import Surface

Amount = Annotated[float, amount_of("How much of it there is.", 0.2, 0.7)]


def _exposure(
    canvas: Canvas,
    surface: Surface,
    radius: float,
    patchy: float,
    low: float = 3,
    fall: float = 0.45,
) -> Field:
    """A score, about 1 each way, that is high in hollows, or on ridges for a negative radius."""
    sunk = hollows(canvas, surface.height, abs(radius)) * math.copysign(1, radius)
    # What starts in a narrow joint spreads out to each side of it.
    near = blur(canvas, np.maximum(sunk, 0), 0.012)
    near = (near - near.mean()) / (float(near[::3, ::3].std()) + 0.15)
    score = 0.75 * np.clip(sunk, -2, 2.5) + 0.6 * np.minimum(near, 2.5)
    return (score + patchy * noise(canvas, low, 500, fall)) / math.hypot(1, patchy)


@covers("moss, mossy, overgrown, green with age", lichen={"colour": "grey", "amount": 0.25})
def add_moss(
    canvas: Canvas,
    surface: Surface,
    *,
    amount: Amount = 0.4,
    colour: Annotated[
        str, colour_of("the moss", green="#4b5727", yellow="#72762a", grey="#7d866c")
    ] = "green",
) -> None:
    """Moss, which starts in joints and hollows and spreads in cushions."""
    growth = cushions(canvas, rgb(colour), 30)
    damp = _exposure(canvas, surface, 0.015, 1, 2, 0.4) + 0.22 * noise(canvas, 70, 800, 0)
    damp -= share_of(damp, 0.8 * amount)
    surface.colour = mix(
        surface.colour, surface.colour * triple(0.72, 0.78, 0.5), ramp(damp, -0.9, 0.1)
    )
    bed = np.maximum(surface.height, blur(canvas, surface.height, 0.006))
    surface.height = mix(surface.height, bed + growth.height + 0.0012, ramp(damp, -0.1, 0.9))
    surface.coat(
        ramp(damp, -0.12, 0.15),
        growth.colour * (1 + ramp(damp, 0.7, 0) * triple(0.1, -0.12, -0.05)),
        0.95,
    )


@covers("rust, rusty, rusted, corroded", patina={"colour": "green"}, verdigris={"colour": "green"})
def add_rust(
    canvas: Canvas,
    surface: Surface,
    *,
    amount: Amount = 0.4,
    colour: Annotated[
        str, colour_of("the rust", brown="#7a4a2c", orange="#94522a", green="#5f8f80")
    ] = "brown",
) -> None:
    """Rust, which starts where water stands, and stains what is below it."""
    crust = corrosion(canvas, rgb(colour))
    wet = _exposure(canvas, surface, 0.01, 1.1, 2, 0.3)
    wet += 0.45 * noise(canvas, 50, 700, 0, 2.2, 90)
    wet -= share_of(wet, 0.9 * amount)
    mask, (x, y) = ramp(wet, -0.15, 0.45), coordinates(canvas)
    runs = sample(canvas, blur(canvas, mask, 0.012), x, y - 0.035) * ramp(
        noise(canvas, 25, 300, 0.2, 18, 90), -1, 1.5
    )
    stain = 0.7 * np.maximum(runs, ramp(wet, -0.8, 0.2))
    surface.coat(
        stain, mix(surface.colour * 0.8, rgb(colour) * 1.35, 0.7), 0.7, 0.3 * surface.metalness
    )
    surface.height = surface.height + mask * (crust.height + 0.0002)
    surface.coat(mask, crust.colour, crust.roughness)


@covers(
    "peeling paint, painted, flaking paint, chipped paint",
    whitewashed={"colour": "white", "amount": 0.85},
    freshly_painted={"amount": 1},
)
def add_paint(
    canvas: Canvas,
    surface: Surface,
    *,
    amount: Annotated[float, amount_of("The share that the paint still covers.", 0.5, 0.9)] = 0.7,
    colour: Annotated[str, colour_of("the paint", **(DYES | {"teal": "#5f8785"}))] = "teal",
) -> None:
    """A coat of paint that cracks, lifts and flakes off, first from the edges."""
    flakes = stones(canvas, 55, 1.5, wander(canvas, 0.003, 20, 200))
    hold = _exposure(canvas, surface, 0.004, 1.4, 3, 0.5) + flakes.random(-0.22, 0.22)
    hold -= share_of(hold, amount) - 3 * (amount == 1)
    mask, lifting = ramp(hold, -0.03, 0.03), ramp(hold, 0.45, 0)
    mask *= 1 - line(canvas, flakes.edge, 0.0012 * ramp(hold, 0.9, 0))
    beneath = surface.colour[1] / (float(surface.colour[1].mean()) + 0.01)
    relief = np.clip(hollows(canvas, surface.height, 0.004), 0, 3)
    coat = rgb(colour) * (
        0.85 + 0.15 * beneath - 0.17 * relief + 0.035 * noise(canvas, 3, 300, 0.15)
    )
    surface.colour = surface.colour * (1 - 0.35 * ramp(hold, -0.25, 0))
    surface.height = mix(
        surface.height, blur(canvas, surface.height, 0.0007) + 0.0005 + 0.0007 * lifting**2, mask
    )
    surface.coat(mask, paler(coat, 0.35 * lifting**2), 0.48 + 0.2 * lifting)


@covers(
    "dirt, dirty, grimy, grime, filthy, grubby, stained",
    dusty={"colour": "dust"},
    muddy={"colour": "mud", "amount": 0.7},
    sooty={"colour": "soot"},
    sandy={"colour": "sand"},
)
def add_dirt(
    canvas: Canvas,
    surface: Surface,
    *,
    amount: Amount = 0.5,
    colour: Annotated[
        str,
        colour_of(
            "the dirt",
            brown="#3f3427",
            mud="#5e4a34",
            dust="#a39986",
            sand="#bfa87d",
            soot="#1f1d1c",
        ),
    ] = "brown",
) -> None:
    """Dirt, which packs into crevices and leaves a patchy film elsewhere."""
    grit = noise(canvas, 80, 700, 0)
    caught = _exposure(canvas, surface, 0.008, 0.8, fall=0.3)
    film = ramp(caught + 0.2 * grit - level(0.7 * amount), -1.3, 1.1) ** 1.5
    mask = ramp(0.9 * film + 0.12 * amount + 0.7 * specks(canvas, 90, 0.03 * amount))
    surface.height = surface.height + film * (0.0005 + 0.00012 * grit)
    surface.coat(mask, rgb(colour) * (1 + 0.1 * grit), 0.93)


@covers("wear, worn, weathered, scuffed, faded, distressed, old, aged")
def add_wear(canvas: Canvas, surface: Surface, *, amount: Amount = 0.5) -> None:
    """Wear, which rubs edges and high points round, pale and smooth."""
    rubbed = _exposure(canvas, surface, -0.005, 0.6, fall=0.1)
    mask = ramp(rubbed - share_of(rubbed, 0.45 * amount), -0.45, 0.6)
    softened = np.minimum(surface.height, blur(canvas, surface.height, 0.003))
    surface.height = mix(surface.height, softened - 0.0002, mask)
    fresh = mix(paler(surface.colour, 0.25), surface.colour.mean(0), 0.2) * 1.12
    surface.colour = mix(surface.colour, fresh, ramp(mask + 0.08 * amount))
    # A rough surface is polished by it, and a polished one dulled.
    surface.roughness = mix(surface.roughness, 0.5 - 0.25 * surface.metalness, 0.7 * mask)


@covers("scratches, scratched, scored, scraped")
def add_scratches(canvas: Canvas, surface: Surface, *, amount: Amount = 0.5) -> None:
    """Scratches, long and short, which catch only what stands high."""
    way = float(uniform(canvas, 1)[0]) * TURN
    marks = scratches(canvas, 220 * amount, 0.25, 0.003) + 0.8 * scratches(
        canvas, 1500 * amount, 0.07, 0.0014
    )
    marks += scratches(canvas, 500 * amount, 0.12, 0.0012, way) * ramp(noise(canvas, 2, 6), 0, 1)
    marks = ramp(1.4 * marks * ramp(noise(canvas, 20, 200, 0.2), -1.8, 0.6)) * ramp(
        hollows(canvas, surface.height, 0.01), 1.5, 0.6
    )
    surface.height = surface.height - 0.0007 * marks
    surface.coat(
        marks, paler(surface.colour, 0.55) * 1.15, 0.65 - 0.1 * surface.metalness, surface.metalness
    )


@covers("cracks, cracked, broken, crazed, fractured")
def add_cracks(canvas: Canvas, surface: Surface, *, amount: Amount = 0.5) -> None:
    """Cracks: a few wide ones with crumbling edges, and hairlines between them."""
    wide = cracks(canvas, 3, 0.002 + 0.006 * amount, 0.6 + 0.38 * amount)
    crumbled = ramp(blur(canvas, wide, 0.004) * (3 + 2 * noise(canvas, 40, 300)), 0.6, 1)
    surface.carve(np.maximum(wide, 0.2 * crumbled), 0.004, 0.65)
    opening = ramp(noise(canvas, 5, 20) - level(0.7 * amount), -0.3, 2)
    surface.carve(veins(canvas, noise(canvas, 4, 150, 1.3), 0.0016 * opening), 0.001, 0.55)


@covers("water, wet, damp, puddles, rain, soaked", flooded={"amount": 0.9})
def add_water(canvas: Canvas, surface: Surface, *, amount: Amount = 0.45) -> None:
    """Water, which darkens what it soaks, and stands in level puddles in the low places."""
    ground = surface.height + (0.0007 + 0.5 * float(np.std(surface.height))) * noise(
        canvas, 2, 60, 1.4
    )
    deep = share_of(ground, 1 - 0.75 * amount**1.3) - ground
    pool = ramp(deep, -0.0001, 0.0002)
    soaked = ramp(deep + 0.0003 * noise(canvas, 30), -0.001 - 0.01 * amount**2, -0.001 * amount)
    # Light that is trapped in the film meets the surface again, which deepens its colour.
    wet = surface.colour * (0.5 + 0.35 * ramp(surface.colour))
    surface.colour = mix(surface.colour, wet, soaked * (1 - surface.metalness))
    surface.colour = mix(
        surface.colour, triple(0.22, 0.24, 0.25), 0.14 * pool + 0.45 * ramp(deep, 0, 0.015)
    )
    surface.roughness = mix(surface.roughness * (1 - 0.55 * soaked), 0.04, pool)
    surface.height = mix(ground, ground + deep, pool)


@covers("snow, snowy, snow-covered, wintry", frosty={"amount": 0.12})
def add_snow(canvas: Canvas, surface: Surface, *, amount: Amount = 0.5) -> None:
    """Snow, which drifts into the hollows and leaves the high points bare until last."""
    grains = noise(canvas, 60, 600, 0.2)
    lying = _exposure(canvas, surface, 0.025, 0.9, 2, 0.9)
    lying -= share_of(lying, amount)
    thick = blur(canvas, ramp(lying, -0.1, 1.2), 0.003)
    bed = blur(canvas, np.maximum(surface.height, blur(canvas, surface.height, 0.02)), 0.006)
    drift = np.maximum(surface.height, bed + 0.005 * thick + 0.0002 * grains)
    mask = ramp(lying + 0.13 * grains, -0.2, 0.2)
    surface.height = mix(surface.height, drift, ramp(2.5 * thick))
    dusting = 0.45 * ramp(grains + lying, -0.3, 1.5)
    surface.coat(
        np.maximum(mask, dusting),
        mix(rgb("#d5dce6"), rgb("#edf1f6"), thick) * (1 + 0.01 * grains),
        0.65,
    )


@covers("streaks, streaked, rain-stained, leaking, water stains", limescale={"colour": "white"})
def add_streaks(
    canvas: Canvas,
    surface: Surface,
    *,
    amount: Amount = 0.5,
    colour: Annotated[
        str, colour_of("the streaks", black="#2b2823", green="#3b4427", white="#d4d1c7")
    ] = "black",
) -> None:
    """Stains that run down a wall where rain has carried the dirt."""
    runs = 0.7 * noise(canvas, 10, 300, 0.3, 25, 90) + 0.7 * noise(canvas, 3, 12, 0.6, 3, 90)
    mask = ramp(runs + 0.2 * noise(canvas, 30, 400, 0.1) - level(0.6 * amount), -0.6, 1.8)
    surface.coat(0.8 * mask, rgb(colour), 0.85)
