"""Tiled and poured floors and walls."""

from typing import Annotated, Literal

import numpy as np

from texturist.core.registry import Option
from texturist.procedural.blocks.colours import mix, mottled, paler, rgb, triple
from texturist.procedural.blocks.elements import uniform
from texturist.procedural.blocks.fields import Field, ease, inside, length, line, ramp, shoulder
from texturist.procedural.blocks.layouts import Layout, courses, grid, herringbone, hexagons
from texturist.procedural.blocks.marks import cracks, marbling
from texturist.procedural.blocks.noise import level, noise, specks, wander, warp
from texturist.procedural.blocks.pieces import chip_forms, pebble_forms, scatter, spaced, strewn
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
from texturist.procedural.families.masonry import bricks
from texturist.procedural.substances import grimy, joints, loose_stones
from texturist.procedural.surface import Surface

TileShape = Literal["square", "subway", "hexagon", "herringbone"]
Grout = Annotated[str, colour_of("the grout", grey="#8f8c86", white="#cfcbc2", dark="#45423e")]


def _set_in_grout(
    canvas: Canvas, laid: Layout, face: Surface, grout: str, joint: float, age: float
) -> Surface:
    """Give each tile a cushioned edge, a tilt and a few chips, and fill the joints."""
    chips = ramp(noise(canvas, 25, 200, 0.6) + age, 1.8, 3.2)
    edge = laid.edge - joint / 2
    face.coat(inside(canvas, 0.005 * chips - edge - 0.0005), paler(rgb(grout), 0.3), 0.85)
    top = 0.0016 * shoulder(edge - 0.005 * chips, 0.003) + 0.0008 * shoulder(edge, 0.014)
    between = line(canvas, laid.edge, joint)
    filling = joints(canvas, rgb(grout), 0.0, 0.5 + age)
    face.height = mix(face.height + top + laid.tilt(0.012), 0.3 * filling.height, between)
    smears = ramp(noise(canvas, 4, 300, 0.25), 0, 3)
    face.roughness = face.roughness + 0.3 * age * smears
    face.coat(between, filling.colour, 0.9)
    soiled = age * (
        0.12 * smears + 0.35 * ramp(abs(edge), 0.004, 0) * ramp(noise(canvas, 3, 60), -1.5, 1.5)
    )
    face.colour *= 1 - soiled * triple(0.85, 1, 1.2)
    return face


@covers(
    "tiles, tiled, ceramic, bathroom tiles, kitchen tiles, glazed, porcelain, grid",
    subway_tiles={
        "style": "subway",
        "base_colour": "white",
        "variation": 0.1,
        "frequency": 10,
        "grout_colour": "grey",
    },
    hexagon_tiles={"style": "hexagon"},
    herringbone_tiles={"style": "herringbone", "frequency": 12},
    terracotta={
        "base_colour": "terracotta",
        "gloss": 0.2,
        "frequency": 4,
        "age": 0.6,
        "grout_colour": "grey",
        "variation": 0.55,
    },
    mosaic={"frequency": 20, "variation": 1},
    pool_tiles={"frequency": 16, "variation": 0.8, "base_colour": "turquoise"},
)
def tiles(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("rows", 4, 16)] = 7,
    style: Annotated[TileShape, Option("The tiles' shape, and how they are laid.")] = "square",
    joint: Annotated[float, amount_of("How wide the joints are.", 0.25, 0.7)] = 0.45,
    gloss: Gloss = 0.85,
    age: Age = 0.3,
    variation: Variation = 0.4,
    base_colour: Annotated[
        str,
        colour_of(
            "the tiles",
            green="#54857a",
            white="#dcdbd5",
            blue="#3a6094",
            turquoise="#4fa0ad",
            yellow="#c9ad4c",
            red="#963a32",
            terracotta="#a86242",
            black="#2a2b2e",
        ),
    ] = "green",
    grout_colour: Grout = "white",
) -> Surface:
    """Glazed ceramic tiles, each a little different in shade and tilt, with grout between."""
    at = wander(canvas, 0.0001 + 0.001 * age * variation, 6, 30)
    rounding = 0.07 / frequency
    if style == "hexagon":
        laid = hexagons(canvas, frequency, at, rounding)
    elif style == "herringbone":
        laid = herringbone(canvas, frequency, 3, at, rounding)
    else:
        aspect, bond = (2, "running") if style == "subway" else (1, "stack")
        laid = courses(canvas, frequency, aspect, bond, at, rounding)
    # The glaze pools unevenly, and runs thin over the edges.
    pooled = laid.cut(noise(canvas, frequency, 200, 0.6, 1.5))
    colour = laid.colours(rgb(base_colour), 0.3 * variation**1.5, 0.1 * variation)
    colour *= (
        1 + 0.09 * variation * pooled + (0.008 + 0.07 * (1 - gloss)) * noise(canvas, 14, 800, 0)
    )
    colour = mix(
        colour, paler(colour, 0.5), variation * ramp(laid.edge * frequency + 0.02 * pooled, 0.12, 0)
    )
    ripples = (0.0001 + 0.0007 * variation) * laid.cut(noise(canvas, 1.3 * frequency, 60, 1.2))
    face = Surface(colour, ripples, 0.75 - 0.75 * gloss + 0.015 * pooled)
    del at, colour, ripples, pooled
    return _set_in_grout(canvas, laid, face, grout_colour, joint * (0.004 + 0.06 / frequency), age)


@covers(
    "chequerboard, checkerboard, chessboard, chequered, checkered, checked floor",
    harlequin={"diagonal": True},
)
def chequerboard(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("squares", 4, 10, 32)] = 6,
    diagonal: Annotated[bool, Option("Lay the squares at 45 degrees.", usual=True)] = False,
    gloss: Gloss = 0.8,
    age: Age = 0.35,
    base_colour: Annotated[
        str, colour_of("the light squares", white="#d9d6cd", cream="#d4c5a3")
    ] = "white",
    square_colour: Annotated[
        str,
        colour_of(
            "the dark squares", black="#27282a", red="#7d342c", green="#2c473c", blue="#33476b"
        ),
    ] = "black",
) -> Surface:
    """A floor of light and dark squares of polished stone."""
    if diagonal:
        laid = herringbone(canvas, frequency, 1)
        dark = (laid.index % 2).astype(np.float32)
    else:
        rows, columns = canvas.cells(frequency, multiple=2)
        laid = grid(canvas, (rows, columns))
        dark = laid.each((np.indices((rows, columns)).sum(0) % 2).astype(np.float32).ravel())
    figure = laid.cut(marbling(canvas, 4, 0.5))
    tone = laid.random(0.95, 1.03) + 0.015 * noise(canvas, 8, 400, 0.2)
    colour = mix(
        mix(rgb(base_colour), rgb(square_colour), dark) * tone,
        triple(0.52, 0.51, 0.49),
        0.55 * figure,
    )
    face = Surface(colour, 0.0, 0.75 - 0.75 * gloss + 0.08 * figure)
    return _set_in_grout(canvas, laid, face, "#6e6a63", 0.0022, age)


@covers("terrazzo, flecked, chips, aggregate, speckled floor")
def terrazzo(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("large chips", 10, 30)] = 16,
    gloss: Gloss = 0.7,
    base_colour: Annotated[
        str,
        colour_of("the cement", white="#d6d1c6", grey="#9c9b97", pink="#d1b0a3", black="#353638"),
    ] = "white",
    chip_colour: Annotated[
        str,
        colour_of(
            "the coloured chips",
            orange="#b5704b",
            green="#57786a",
            blue="#526e8c",
            yellow="#c7a252",
        ),
    ] = "orange",
) -> Surface:
    """Polished cement with angular chips of coloured stone in it."""
    floor = Surface(mottled(canvas, rgb(base_colour), 0.02, 0.035), 0.0, 0.85 - 0.75 * gloss)
    others = (
        rgb(chip_colour),
        rgb("#e3ded4"),
        rgb("#8d8a84"),
        rgb("#3d3d3f"),
        paler(rgb(chip_colour), 0.5),
    )
    figure = 1 + 0.05 * noise(canvas, 30, 500, 0.3)
    for count in (6 * frequency, 2.5 * frequency, frequency):
        places = spaced(canvas, canvas.cells(count), 0.5, 0.95)
        size, aspect = uniform(canvas, 2, len(places[0]))
        radius = (0.12 + 0.55 * size**2) / count
        chips = scatter(canvas, chip_forms(canvas), places, radius, aspect=1 + aspect)
        mask = ramp(chips.form * chips.each(radius * (0.3 * canvas.side) + 6))
        floor.coat(
            mask, chips.colours(rgb(chip_colour), 0.08, 0.04, *others) * figure, 0.75 - 0.75 * gloss
        )
    floor.height = 0.00004 * figure
    return floor.carve(specks(canvas, 200, 0.004), 0.0003, 0.3)


@covers(
    "concrete, cement, pitted, stained, brutalist",
    board_formed_concrete={"style": "boards"},
    concrete_panels={"style": "panels"},
    cracked_concrete={"cracking": 0.8, "age": 0.8},
    polished_concrete={"gloss": 0.7, "relief": 0.1},
)
def concrete(
    canvas: Canvas,
    *,
    style: Annotated[
        Literal["plain", "boards", "panels"], Option("The marks of the formwork.", usual=True)
    ] = "plain",
    relief: Relief = 0.45,
    age: Age = 0.5,
    cracking: Annotated[float, Option("How cracked it is.", 0, 1, usual=True)] = 0.0,
    gloss: Gloss = 0.2,
    base_colour: Annotated[
        str,
        colour_of("the concrete", grey="#93928d", pale="#b3b1aa", dark="#63615d", beige="#a19987"),
    ] = "grey",
) -> Surface:
    """Cast concrete with air holes, cloudy stains and patches where the sand shows."""
    skin = noise(canvas, 4, 300, 0.4)
    bare, sand = ramp(skin + relief, 0.9, 1.3), noise(canvas, 70, 700, 0.2)
    runs = noise(canvas, 6, 200, 0.35, 10, 90) * ramp(noise(canvas, 2, 8), -1, 1.5)
    colour = mottled(canvas, rgb(base_colour), 0.02 + 0.07 * age, 0.06, 2)
    colour *= 1 + 0.07 * age * runs + bare * (0.07 * sand - 0.04)
    damp = warp(canvas, noise(canvas, 3, 400, 0.3, 1.8, 90), 0.008, 8, 60)
    colour *= 1 - triple(0.26, 0.3, 0.38) * age * (
        ramp(damp + 0.25 * sand, 0.2, 2.6) + 0.3 * ramp(damp, 0.8, 0.9)
    )
    height = relief * (
        0.0009 * noise(canvas, 5, 250, 0.7) + 0.0004 * sand * (0.4 + bare) - 0.0005 * bare
    )
    wall = Surface(colour, height, 0.9 - 0.7 * gloss + 0.04 * skin + 0.1 * bare)
    if style != "plain":
        boards = style == "boards"
        forms = courses(
            canvas, 8 if boards else 2, 8 if boards else 2, "random" if boards else "stack"
        )
        imprint = forms.cut(noise(canvas, 15, 300, 0.3, 25)) * (1 if boards else 0.15)
        wall.colour *= forms.random(0.94, 1.06) + 0.035 * imprint
        wall.height += forms.random(0, 0.002) + 0.0003 * imprint
        wall.carve(line(canvas, forms.edge, 0.003 + 0.001 * skin), 0.001, 0.3)
        if not boards:
            ties = grid(canvas, canvas.cells(4))
            wall.carve(inside(canvas, 0.011 - length(ties.u, ties.v), 0.003), 0.005, 0.4)
    wall.carve(specks(canvas, 150, 0.012), 0.0006, 0.4).carve(
        specks(canvas, 55, 0.003), 0.0016, 0.5
    )
    wall.coat(0.35 * specks(canvas, 170, 0.02), paler(rgb(base_colour), 0.8), 0.8)
    return wall.carve(cracks(canvas, 3, 0.004, cracking), 0.002, 0.65) if cracking else wall


@covers(
    "plaster, wall, render, smeared, trowelled, whitewash, adobe",
    stucco={"style": "stucco"},
    roughcast={"style": "roughcast"},
    bumpy={"style": "roughcast"},
    damaged_plaster={"damage": 0.35, "age": 0.8},
)
def plaster(
    canvas: Canvas,
    *,
    style: Annotated[
        Literal["trowelled", "stucco", "roughcast"], Option("Its finish.")
    ] = "trowelled",
    relief: Relief = 0.55,
    age: Age = 0.35,
    damage: Annotated[
        float,
        Option("The share that has fallen off the bricks behind.", 0, 1, (0.1, 0.5), usual=True),
    ] = 0.0,
    base_colour: Annotated[
        str,
        colour_of(
            "the plaster",
            cream="#c7bca6",
            white="#d9d6ce",
            grey="#98968f",
            yellow="#c9a766",
            pink="#c29680",
            blue="#8fa5b0",
        ),
    ] = "cream",
) -> Surface:
    """A plastered wall, with sweeps of the trowel or a rough, sandy finish."""
    brickwork = canvas.fork()
    if damage:  # made first, while no other field takes up memory
        behind = bricks(brickwork, frequency=18, base_colour="#85543f", mortar_colour="#968d7d")
    sand = noise(canvas, 60, 600, 0.4)
    height = 1.4 * relief * _finish(canvas, style, sand) + 0.0008 * noise(canvas, 3, 14, 1)
    wall = Surface(mottled(canvas, rgb(base_colour), 0.012 + 0.06 * age, 0.035), height, 0.85)
    grimy(canvas, wall, 0.006, 0.012 + 0.03 * age)
    if damage:
        # The finishing coat breaks off first, and bares a rim of the rough one.
        left = noise(canvas, 3, 200, 0.85, 1.5) - level(1 - damage)
        wall.coat(ramp(left, 0.32, 0.28), rgb("#9c9282") * (1 + 0.09 * sand), 0.95)
        wall.height += 0.003 * ramp(left, 0.26, 0.32) + 0.03 * ramp(left, -0.12, 0.02) - 0.018
        wall.fill(behind)
    return wall


def _finish(canvas: Canvas, style: str, sand: Field) -> Field:
    if style == "roughcast":
        return 0.0022 * noise(canvas, 20, 200, 0.6) + 0.0004 * sand
    if style == "stucco":
        lumps = noise(canvas, 16, 200, 0.75, 1.4)
        flattened = 0.004 * ease(lumps, -0.35, 0.35) + 0.0002 * lumps
        return flattened + 0.0003 * sand * ramp(lumps, 0.6, -0.2)
    forms, places = pebble_forms(canvas), strewn(canvas, 190)
    sweeps = scatter(canvas, forms, places, 0.13, aspect=2, thickness=0.004, tilt=0.012)
    drag = sweeps.cut(noise(canvas, 20, 200, 0.5, 8))
    marks = warp(canvas, sweeps.height + 0.00006 * drag, 0.004, 8, 120)
    return 2 * marks + 0.00035 * sand * ramp(noise(canvas, 5, 80), -0.8, 1.2)


@covers(
    "asphalt, tarmac, road, blacktop, street",
    cracked_road={"cracking": 0.8},
    potholed={"damage": 0.15, "cracking": 0.6},
)
def asphalt(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("stones", 70, 150, 200)] = 110,
    age: Age = 0.5,
    cracking: Annotated[float, Option("How cracked it is.", 0, 1, usual=True)] = 0.0,
    damage: Annotated[
        float, Option("The share that is potholes.", 0, 1, (0.03, 0.2), usual=True)
    ] = 0.0,
    base_colour: Annotated[
        str, colour_of("the road", grey="#484745", black="#2e2e30", pale="#6b6a67", red="#70433a")
    ] = "grey",
) -> Surface:
    """A road of small stones bound in tar, whose tops the traffic has bared."""
    worn, size = noise(canvas, 2, 100, 0.4), 1 / frequency
    sand = noise(canvas, 90, 800, 0)
    tar = mottled(canvas, rgb(base_colour) * 0.88, 0.055, low=2) * (1 + 0.14 * sand)
    road = Surface(tar, 0.00016 * sand + size * (0.1 - 0.08 * age + 0.012 * worn), 0.88)
    grit = loose_stones(
        canvas, paler(rgb(base_colour), 0.22), 2.3 * frequency**2, 0.62 * size, 0.0, 0.7
    )
    grit.colour = mix(
        tar, grit.colour, ramp(grit.height - road.height, 0, (0.4 - 0.3 * age) * size)
    )
    road.fill(grit, 0.0001).antialias(canvas, 0.3 * size)
    if cracking:
        road.carve(cracks(canvas, 4, 0.008, cracking), 0.004, 0.65)
    if damage:
        hole = noise(canvas, 2.5, 4) + 0.16 * noise(canvas, 12, 200, 0.7) - level(damage)
        road.carve(0.6 * ramp(hole, 0, 0.1) + 0.4 * ramp(hole, 0, 0.8), 0.02, 0.15)
        road.fill(
            loose_stones(canvas, paler(rgb(base_colour), 0.15), 9000, 0.008, 0.001 * worn - 0.018)
        )
    return road
