"""Paper, plastic and foam."""

from typing import Annotated, Literal

import numpy as np

from texturist.core.registry import Option
from texturist.procedural.blocks.colours import mix, mottled, paler, rgb, triple
from texturist.procedural.blocks.elements import uniform
from texturist.procedural.blocks.fields import TURN, ease, hollows, in_cells, length, ramp
from texturist.procedural.blocks.layouts import grid
from texturist.procedural.blocks.marks import crumples, scratches
from texturist.procedural.blocks.noise import noise, specks, warp
from texturist.procedural.blocks.pieces import OVAL, rounded, scatter, spaced, strewn
from texturist.procedural.canvas import Canvas
from texturist.procedural.declaring import Age, Gloss, amount_of, colour_of, covers, number_of
from texturist.procedural.families.swatches import DYES, PALE_DYES
from texturist.procedural.substances import grimy
from texturist.procedural.surface import Surface


@covers(
    "paper, crumpled paper, wrinkled, creased, crumpled",
    parchment={"base_colour": "cream", "age": 0.9, "creasing": 0.25},
    kraft_paper={"base_colour": "brown", "creasing": 0.3},
    cardboard={"base_colour": "brown", "creasing": 0.05, "fluted": True},
    plain_paper={"creasing": 0.05},
)
def paper(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("large creases", 3, 8)] = 4,
    creasing: Annotated[float, amount_of("How crumpled it is.")] = 0.7,
    fluted: Annotated[bool, Option("Show the ribs of corrugated cardboard.", usual=True)] = False,
    age: Annotated[float, amount_of("How yellowed and spotted it is.", 0, 0.8)] = 0.1,
    base_colour: Annotated[str, colour_of("the paper", brown="#ab8960", **PALE_DYES)] = "white",
) -> Surface:
    """A sheet of fibrous paper that has been crumpled and smoothed out."""
    tooth = noise(canvas, 50, 600, 0.3)
    height = creasing * warp(canvas, crumples(canvas, frequency), 0.0015, 6, 60) + 0.00009 * tooth
    if fluted:
        height += (
            0.0005
            * np.sin(TURN * in_cells(canvas, canvas.cells(36))[0])
            * (1 + 0.3 * noise(canvas, 3, 20))
        )
    stains = noise(canvas, 2, 300, 0.5)
    foxing = age * (
        ramp(stains, -1, 2.5)
        + 0.3 * ramp(abs(stains - 1), 0.15, 0)
        + 0.6 * specks(canvas, 60, 0.01)
    )
    colour = (
        rgb(base_colour)
        * (1 - triple(0.13, 0.2, 0.32) * foxing)
        * (1 + 0.02 * tooth - 0.18 * scratches(canvas, 900, 0.012, 0.0008))
    )
    return grimy(canvas, Surface(colour, height, 0.8 + 0.02 * tooth), 0.003, 0.015 * creasing)


@covers(
    "plastic, moulded plastic, vinyl",
    rubber={"base_colour": "black", "gloss": 0.2},
    studded_rubber={"style": "studs", "base_colour": "black", "gloss": 0.35},
    ridged={"style": "ridges"},
    toy_bricks={"style": "studs", "gloss": 0.85, "base_colour": "red", "age": 0.05},
)
def plastic(
    canvas: Canvas,
    *,
    style: Annotated[
        Literal["stippled", "studs", "ridges"], Option("What is moulded into it.")
    ] = "stippled",
    frequency: Annotated[int, number_of("studs or ridges", 8, 20)] = 10,
    gloss: Gloss = 0.55,
    age: Age = 0.35,
    base_colour: Annotated[str, colour_of("the plastic", **DYES)] = "blue",
) -> Surface:
    """Moulded plastic or rubber, with a fine stipple, scuffs and dust."""
    stipple = ease(noise(canvas, 70, 200, 0.3), -1, 1)
    scuffs = scratches(canvas, 500 * age, 0.08, 0.001)
    height = (0.00035 if style == "stippled" else 0.00008) * stipple
    if style != "stippled":
        cells = grid(canvas, canvas.cells(frequency))
        apart = length(cells.u, cells.v) if style == "studs" else abs(cells.v)
        height = height + 0.12 / frequency * ease(apart * frequency, 0.34, 0.27)
    dust = age * ramp(
        0.3 * hollows(canvas, height, 0.008) + 0.3 * noise(canvas, 3, 400, 0.2), -0.1, 2.2
    )
    moulded = Surface(
        mottled(canvas, rgb(base_colour), 0.02 * age),
        height - 0.0001 * scuffs,
        0.9 - 0.8 * gloss - 0.06 * stipple,
    )
    return moulded.coat(ramp(dust + 0.35 * scuffs), paler(rgb(base_colour), 0.5), 0.85)


@covers(
    "sponge, porous, foam rubber",
    pumice={"base_colour": "grey"},
    bread={"base_colour": "cream", "density": 1},
)
def sponge(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("large holes", 10, 30)] = 18,
    density: Annotated[float, amount_of("How close together the holes are.", 0.4, 1)] = 0.7,
    base_colour: Annotated[
        str,
        colour_of(
            "the sponge",
            yellow="#dbb850",
            cream="#dbc9a1",
            grey="#8f8c87",
            pink="#d18f85",
            green="#5c9463",
            black="#3b3938",
        ),
    ] = "yellow",
) -> Surface:
    """A sponge, full of round holes of every size."""
    hollow = 0.0
    for count in (frequency, 3.5 * frequency):
        places = strewn(canvas, 2.2 * density * count**2)
        size, aspect = uniform(canvas, 2, len(places[0]))
        holes = scatter(
            canvas,
            rounded(OVAL),
            places,
            (0.16 + 0.5 * size**4) / count,
            aspect=1 + 0.5 * aspect,
            thickness=1,
        )
        hollow = hollow + holes.height
    hollow = warp(canvas, hollow, 0.02 / frequency, frequency, 250)
    cells = noise(canvas, 100, 600, 0.1) * density
    shade = 1 - np.exp(-3 * frequency * hollow)
    colour = mottled(canvas, rgb(base_colour), 0.025) * (
        1.04 - triple(0.48, 0.53, 0.58) * shade + 0.06 * cells
    )
    return Surface(colour, 0.00025 * cells - 0.8 * hollow, 0.9)


@covers(
    "bubbles, bubbly, foam, froth, suds, lather",
    bubble_wrap={"style": "wrap", "base_colour": "grey"},
)
def bubbles(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("large bubbles", 6, 18)] = 10,
    style: Annotated[
        Literal["foam", "wrap"], Option("Froth, or plastic packing.", usual=True)
    ] = "foam",
    base_colour: Annotated[
        str,
        colour_of(
            "what shows through",
            blue="#6f9cb5",
            grey="#9ba1a6",
            brown="#8c5f38",
            amber="#c9952f",
            pink="#c78fa6",
        ),
    ] = "blue",
) -> Surface:
    """Froth of shining bubbles of every size, with white walls."""
    wrap = style == "wrap"
    if wrap:
        places = spaced(canvas, canvas.cells(1.15 * frequency, 1.15, 2), 0.5, 0.03)
        radius = 0.44 / frequency
    else:
        places = strewn(canvas, 70 * frequency**2)
        radius = 0.065 / frequency / (1.004 - uniform(canvas, len(places[0]))) ** 0.43
    domes = scatter(canvas, rounded(OVAL), places, radius, thickness=0.55)
    height = domes.height + (0.25 * crumples(canvas, 1.5 * frequency) if wrap else 0)
    wall = ramp(-hollows(canvas, -height, 0.002), 0, 2) * 0.7 + ramp(domes.form, 0.85, 0.1) ** 1.5
    film = 1 + 0.025 * np.sin(7 * domes.form + domes.random(0, TURN) + triple(0, 2.1, 4.2))
    behind = rgb(base_colour) * film * (1.1 - 0.3 * ramp(domes.height * frequency, 0, 0.3))
    return Surface(
        mix(behind, rgb("#eef1f2"), ramp(wall) * (0.55 if wrap else 0.9)),
        height,
        0.14 + 0.25 * ramp(wall),
    )
