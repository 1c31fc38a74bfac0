"""Walls and pavements of bricks and stones, set in mortar or in earth."""

from typing import Annotated, Literal

import numpy as np

from texturist.core.registry import Option
from texturist.procedural.blocks.colours import mix, mottled, paler, rgb, triple
from texturist.procedural.blocks.elements import bell
from texturist.procedural.blocks.fields import (
    TURN,
    Field,
    coordinates,
    dome,
    extent,
    inside,
    line,
    ramp,
    shoulder,
)
from texturist.procedural.blocks.layouts import Layout, courses, grid, herringbone, stones
from texturist.procedural.blocks.marks import flaked, fractured
from texturist.procedural.blocks.noise import noise, specks, wander
from texturist.procedural.blocks.pieces import FORM_U, FORM_V, rounded, scatter, spaced
from texturist.procedural.canvas import Canvas
from texturist.procedural.declaring import (
    Age,
    Relief,
    Variation,
    amount_of,
    colour_of,
    covers,
    number_of,
)
from texturist.procedural.families.swatches import STONES
from texturist.procedural.substances import grimy, joints, loose_stones, stone_faces
from texturist.procedural.surface import Surface


@covers(
    "brick, brick wall, brickwork, masonry, red brick",
    old_brick={"age": 0.9, "variation": 0.8},
    new_brick={"age": 0.1, "variation": 0.25},
    brick_paving={"bond": "herringbone", "mortar_colour": "dark", "joint": 0.3},
    cinder_block={
        "base_colour": "grey",
        "frequency": 6,
        "variation": 0.15,
        "joint": 0.3,
        "age": 0.05,
        "mortar_colour": "dark",
    },
)
def bricks(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("courses", 8, 24)] = 14,
    bond: Annotated[
        Literal["running", "english", "flemish", "stack", "herringbone"],
        Option("How the bricks are laid.", usual=True),
    ] = "running",
    joint: Annotated[float, amount_of("How wide the joints are.", 0.3, 0.7)] = 0.5,
    age: Age = 0.5,
    variation: Variation = 0.55,
    base_colour: Annotated[
        str,
        colour_of(
            "the bricks",
            red="#87513f",
            orange="#ab6a45",
            brown="#735040",
            yellow="#b89f70",
            grey="#82807b",
            black="#403c3c",
            white="#cfcabf",
        ),
    ] = "red",
    mortar_colour: Annotated[
        str, colour_of("the mortar", grey="#9d968a", cream="#bdb29b", dark="#55504a")
    ] = "grey",
) -> Surface:
    """A wall of fired clay bricks with chipped edges, in recessed mortar."""
    size = 1 / frequency
    at = wander(canvas, 0.018 * (0.3 + age) * size, 4, 20, 0.6)
    if bond == "herringbone":
        laid = herringbone(canvas, frequency, 2, at, 0.2 * size)
    else:
        laid = courses(canvas, frequency, 3, bond, at, 0.2 * size)
    clay = laid.cut(noise(canvas, frequency, 400, 0.3, 2))
    height = size * _chipped(laid, frequency, clay, joint, age) + laid.tilt(0.03 * age)
    wall = Surface(_fired(laid, frequency, clay, base_colour, variation), height, 0.8 + 0.04 * clay)
    salts = ramp(noise(canvas, 3, 400, 0.1) - 0.5 * clay + laid.random(-1, 0.6), 0.3, 3)
    wall.coat(salts * (0.2 + age), 1.15 * rgb(mortar_colour), 0.9)
    wall.colour = mottled(canvas, wall.colour, 0.03 + 0.05 * age, 0.1)
    wall.carve(specks(canvas, 9 * frequency, 0.01 + 0.025 * age, 1.6), 0.015 * size, 0.28)
    mortar = (0.005 + 0.012 * age) * noise(canvas, 4, 40) + 0.02 * ramp(laid.edge, 0, 0.15 * size)
    wall.fill(joints(canvas, rgb(mortar_colour), size * (0.025 + mortar)))
    return grimy(canvas, wall, 0.06 * size, 0.03 + 0.05 * age)


def _chipped(laid: Layout, frequency: int, clay: Field, joint: float, age: float) -> Field:
    """The bricks' heights, in courses. They fall below 0 in the joints."""
    ragged = noise(laid.canvas, 1.3 * frequency, 600, 0.6)
    edge = (laid.edge + laid.tilt(0.012)) * frequency + 0.01 * (0.3 + age) * ragged
    edge -= 0.15 * joint + laid.random(-0.015, 0.015)
    chips = ramp(-0.09 * age * ragged - edge, -0.02, 0.07)
    height = 0.09 * shoulder(edge, 0.07) + np.minimum(edge, 0) + laid.random(0, 0.05 * age)
    return height - 0.05 * age * chips + 0.005 * (0.4 + age) * (clay + 0.7 * ragged)


def _fired(laid: Layout, frequency: int, clay: Field, colour: str, variation: float) -> Field:
    """The bricks' colours. The kiln scorches some of them, most at one end."""
    own = laid.colours(rgb(colour), 0.18 * variation, 0.13 * variation) * (1 + 0.055 * clay)
    scorch = ramp(0.45 * clay + laid.random(-3, 1) + laid.tilt(0.5) * frequency, -0.3, 1.6)
    return mix(own, own.mean(0) * triple(0.66, 0.6, 0.6), scorch * variation)


@covers(
    "stone wall, castle wall, rubble wall, stonework, fieldstone",
    ashlar={"style": "dressed"},
    dry_stone_wall={"style": "stacked", "mortar_colour": "dark"},
    ledgestone={"style": "stacked"},
)
def stone_wall(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("courses", 7, 16)] = 11,
    style: Annotated[
        Literal["rubble", "dressed", "stacked"], Option("How the stones are shaped.", usual=True)
    ] = "rubble",
    joint: Annotated[float, amount_of("How wide the joints are.", 0.2, 0.7)] = 0.4,
    relief: Relief = 0.6,
    variation: Variation = 0.6,
    base_colour: Annotated[str, colour_of("the stones", **STONES)] = "buff",
    mortar_colour: Annotated[
        str, colour_of("the mortar", grey="#7d7567", cream="#b0a58d", dark="#38332d")
    ] = "grey",
) -> Surface:
    """A wall of rough stones of many sizes, laid in uneven courses."""
    wild, aspect = {"rubble": (1, 1.9), "dressed": (0.15, 2), "stacked": (0.5, 4)}[style]
    size = 1 / frequency
    x, y = wander(canvas, 0.02 * (0.2 + wild) * size, frequency, 300, 0.7)
    at = x, y + 0.1 * wild * size * noise(canvas, 1.5, frequency / 3.5)
    laid = courses(canvas, frequency, aspect, "random", at, 0.1 * wild * size, 0.5 + wild / 2)
    wall = stone_faces(canvas, laid, rgb(base_colour), variation, 0.3 + relief)
    faces = laid.cut(fractured(canvas, 1.5 * frequency, 1.7).height) * frequency - 0.22
    edge = laid.hewn(0.8 * wild) - size * joint * (0.04 + 0.04 * wild)
    top = size * (0.1 + relief * (0.8 * faces + laid.random(0.03, 0.16))) + laid.tilt(0.1 * relief)
    wall.height += np.minimum(
        np.maximum(top, 0.06 * size), edge * laid.random(0.8, 2.5) + 0.02 * size
    )
    mortar = size * (0.04 + 0.02 * noise(canvas, 4, 60) - 0.1 * (style == "stacked"))
    wall.coat(0.5 * ramp(wall.height - mortar, 0.05 * size, 0), rgb(mortar_colour), 0.9)
    wall.fill(joints(canvas, rgb(mortar_colour), mortar, 1.3))
    return grimy(canvas, wall, 0.05 * size, 0.08)


@covers("cobblestone, cobbles, setts, cobbled street, old road", round_cobbles={"style": "round"})
def cobblestones(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("stones", 7, 16)] = 10,
    style: Annotated[
        Literal["square", "round"], Option("How the stones are shaped.", usual=True)
    ] = "square",
    joint: Annotated[float, amount_of("How wide the joints are.", 0.2, 0.8)] = 0.45,
    variation: Variation = 0.45,
    base_colour: Annotated[str, colour_of("the stones", **STONES)] = "grey",
    soil_colour: Annotated[
        str, colour_of("the earth in the joints", brown="#4d4335", sand="#8d7e63", green="#4d4f2c")
    ] = "brown",
) -> Surface:
    """A street of domed stones, worn smooth on top, with gritty earth between them."""
    size = 1 / frequency
    at = wander(canvas, 0.06 * size, 0.25 * frequency, 30 * frequency, 1.05)
    if style == "round":
        laid = stones(canvas, frequency, 1.15, at, 0.33 * size, 0.75)
        edge = laid.edge
    else:
        laid = courses(canvas, frequency, 1.25, "random", at, 0.2 * size)
        edge = laid.hewn(0.55)
    street = stone_faces(canvas, laid, rgb(base_colour), variation, 0.7)
    edge = edge + laid.tilt(0.03) - size * joint * laid.random(0.02, 0.1)
    crown = 0.08 * shoulder(edge, 0.1 * size) + shoulder(edge, 0.4 * size) * laid.random(0.04, 0.16)
    street.height += (
        size * crown + laid.tilt(0.12) * ramp(edge, 0, 0.15 * size) + np.minimum(edge, 0)
    )
    street.roughness -= 0.25 * ramp(crown, 0.08, 0.2)
    del laid, at, edge, crown
    earth = joints(canvas, rgb(soil_colour), size * (0.035 + 0.018 * noise(canvas, 3, 30)), 1.7)
    earth.fill(loose_stones(canvas, rgb(base_colour) * 0.9, 5000, 0.0035, earth.height))
    street.coat(0.6 * ramp(street.height - earth.height, 0.07 * size, 0), earth.colour, 0.9)
    return grimy(canvas, street.fill(earth), 0.04 * size, 0.06)


@covers(
    "flagstone, crazy paving, stone path, patio, stone floor",
    paving={"style": "slabs"},
    paving_slabs={"style": "slabs"},
    pavement={"style": "slabs"},
    sidewalk={"style": "slabs", "base_colour": "grey", "variation": 0.2},
)
def flagstones(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("stones", 3, 8)] = 5,
    style: Annotated[Literal["crazy", "slabs"], Option("How the stones are shaped.")] = "crazy",
    joint: Annotated[float, amount_of("How wide the joints are.", 0.2, 0.8)] = 0.45,
    relief: Relief = 0.5,
    variation: Variation = 0.45,
    base_colour: Annotated[str, colour_of("the stones", **STONES)] = "beige",
    mortar_colour: Annotated[
        str, colour_of("the joints", grey="#6b665c", cream="#a89e88", dark="#3d382f")
    ] = "grey",
) -> Surface:
    """Paving of large, flat, split stones, as irregular pieces or as cut slabs."""
    size, wild = 1 / frequency, 1 if style == "crazy" else 0.2
    at = wander(canvas, 0.014 * wild * size, 0.7 * frequency, 200, 0.95)
    if style == "crazy":
        laid = stones(canvas, frequency, 1.15, at, 0.08 * size)
    else:
        laid = courses(canvas, frequency, 1.4, "random", at, 0.03 * size, 1)
    floor = stone_faces(canvas, laid, rgb(base_colour), variation, 0.2 + relief)
    chips = ramp(noise(canvas, 14, 200, 0.7), 0.3, 2.5)
    edge = laid.edge
    if style == "crazy":  # some stones were laid in two pieces
        turn = laid.random(0, TURN)
        apart = laid.u * np.cos(turn) + laid.v * np.sin(turn) + (0.1 + laid.some(0.65)) * size
        edge = np.minimum(edge, abs(apart))
        floor.colour *= np.where(apart < 0, laid.random(0.8, 1.12), 1)
    edge = edge - size * (joint * (0.02 + wild * laid.random(0.01, 0.06)) + 0.012 * chips)
    top = 0.007 + laid.random(0, 0.003) + laid.tilt(0.02)
    floor.height += top * shoulder(edge, 0.006 + 0.01 * chips) + 2 * np.minimum(edge, 0)
    floor.fill(joints(canvas, rgb(mortar_colour), 0.003 - 0.02 * ramp(edge, 0.002, 0.01), 1.3))
    return grimy(canvas, floor, 0.005, 0.06)


@covers("roof, roof tiles, clay tiles, pantiles, spanish tiles, terracotta roof")
def roof_tiles(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("rows", 5, 10)] = 7,
    age: Age = 0.55,
    variation: Variation = 0.55,
    base_colour: Annotated[
        str,
        colour_of("the tiles", orange="#9c6143", red="#8a4634", brown="#664535", grey="#66655f"),
    ] = "orange",
) -> Surface:
    """A roof of overlapping half-round clay tiles, streaked by the weather."""
    rows, columns = canvas.cells(frequency, 0.62)
    width, size = extent(canvas)[0] / columns, extent(canvas)[1] / rows
    # The covering tiles are cones, which lie over the joints between the channels.
    x, y = spaced(canvas, (rows, columns), jitter=0.05 + 0.08 * age)
    waist = 0.84 + 0.14 * FORM_U
    cone = rounded(1 - (FORM_V / waist) ** 2)
    cone = np.minimum(cone, 25 * (0.99 - abs(FORM_U) - 0.06 * FORM_V**2))[None]
    turn = TURN / 4 + 0.025 * age * bell(canvas, len(x))
    reach = 0.66 * size
    tiles = scatter(
        canvas,
        cone,
        (x, y),
        reach,
        aspect=reach / (0.41 * width),
        angle=turn,
        thickness=0.72,
        rise=0.08,
    )
    channels = grid(
        canvas,
        (rows, columns),
        at=(coordinates(canvas)[0] + width / 2, coordinates(canvas)[1] + size / 3),
    )
    floor = 0.05 * channels.v + 0.5 * channels.u**2 / width - 0.02 * width
    on, clay = tiles.mask, rgb(base_colour)
    colour = mix(
        channels.colours(0.9 * clay, 0.15, 0.08),
        tiles.colours(clay, 0.22 * variation, 0.13 * variation),
        on,
    )
    streaks = noise(canvas, 8, 400, 0.2, 3, 90) + tiles.random(-1.2, 1.2) - 0.5 * tiles.u
    colour = mix(colour, paler(colour, 0.5), ramp(streaks, -0.3, -3))
    colour = mix(colour, rgb("#3b362d"), age * ramp(streaks + 1.5 * (0.8 - tiles.form), -0.2, 2.4))
    height = mix(floor, tiles.height, on) + 0.00025 * noise(canvas, 20, 500, 0.6)
    roof = Surface(mottled(canvas, colour, 0.07, 0.09), height, 0.78 + 0.03 * streaks)
    roof.coat(0.55 * on * specks(canvas, 70, 0.06 * age), rgb("#b5b093"), 0.9)
    return grimy(canvas, roof, 0.05 * size, 0.06)


@covers(
    "slate roof, slates, shingles",
    scalloped_shingles={"style": "round"},
    wood_shingles={"style": "wooden", "base_colour": "brown"},
    shakes={"style": "wooden", "base_colour": "brown"},
)
def shingles(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("rows", 6, 14)] = 8,
    style: Annotated[
        Literal["slate", "round", "wooden"], Option("What the shingles are like.", usual=True)
    ] = "slate",
    age: Age = 0.5,
    variation: Variation = 0.45,
    base_colour: Annotated[
        str,
        colour_of(
            "the shingles",
            grey="#565b61",
            black="#38393d",
            brown="#7a6652",
            red="#85503f",
            green="#55625a",
        ),
    ] = "grey",
) -> Surface:
    """A roof of thin slates or wooden shingles, each row lapping over the next."""
    size, wooden = 1 / frequency, style == "wooden"
    x, y = wander(canvas, 0.008 * size * (0.4 + age), 12, 250, 0.6)
    bond, aspect = ("random", 0.75) if wooden else ("running", 1.15)
    laid = courses(canvas, frequency, aspect, bond, (x, y))
    half_width, half_height = laid.halves[0].tolist()
    # A shingle that ends short shows the top of the one below it.
    short = size * laid.random(0, 0.03 + 0.12 * age) + laid.u * laid.random(-0.06, 0.06) * age
    if style == "round":
        short = short / 3 + half_height * (1 - dome(laid.u / half_width))
    lip = half_height - laid.v - np.maximum(short, 0)
    side = np.where(laid.edge < 0.998 * half_height - abs(laid.v), laid.edge, 1)
    top = inside(canvas, lip) * (1 - line(canvas, side, 0.035 * size))
    face = laid.cut(
        noise(canvas, 14, 500, 0.15, 22, 90) if wooden else noise(canvas, 6, 300, 0.7, 2, 70)
    )
    layers = face if wooden else flaked(1.2 * face)
    colour = laid.colours(rgb(base_colour), 0.22 * variation, 0.07 * variation)
    colour *= 1 + (0.13 if wooden else 0.04) * layers + 0.25 * laid.v / size
    colour = mix(colour, paler(colour, 0.35), age * ramp(lip / size + 0.06 * face, 0.12, -0.05))
    colour = mix(rgb(base_colour) * 0.55, colour, top)
    lean = 0.09 * laid.v + 0.05 * size + laid.random(0, 0.02 * size) + laid.tilt(0.03)
    height = top * (lean + 0.0005 * layers) * (0.7 + 0.3 * shoulder(lip, 0.06 * size))
    roof = Surface(
        mottled(canvas, colour, 0.03 + 0.07 * age, 0.05),
        height,
        (0.8 if wooden else 0.55) + 0.04 * face,
    )
    roof.coat(0.5 * specks(canvas, 80, 0.02 * age), rgb("#a5a58f"), 0.9)
    return grimy(canvas, roof, 0.06 * size, 0.11)
