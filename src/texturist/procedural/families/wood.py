"""Wood, and what is made of it."""

from typing import Annotated, Literal

import numpy as np

from texturist.core.registry import Option
from texturist.procedural.blocks.colours import mix, mottled, paler, rgb, triple
from texturist.procedural.blocks.elements import uniform
from texturist.procedural.blocks.fields import (
    TURN,
    Field,
    coordinates,
    dome,
    extent,
    inside,
    length,
    line,
    ramp,
    sample,
    shoulder,
    zigzag,
)
from texturist.procedural.blocks.layouts import (
    Layout,
    basket,
    chevron,
    courses,
    grid,
    herringbone,
    stones,
)
from texturist.procedural.blocks.marks import flaked, grain
from texturist.procedural.blocks.noise import noise, wander
from texturist.procedural.blocks.pieces import FORM_U, FORM_V, scatter, strewn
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
from texturist.procedural.families.swatches import WOODS
from texturist.procedural.substances import grimy
from texturist.procedural.surface import Surface

Wood = Annotated[str, colour_of("the wood", **WOODS)]
Knots = Annotated[float, amount_of("How many knots it has.", 0, 0.8)]


def _timber(
    canvas: Canvas, colour: Field, figure: tuple[Field, Field], gloss: float, age: float
) -> Surface:
    """Colour a `grain`. With age it greys, and its soft wood wears away."""
    dark, knot = figure
    tone = (
        colour
        * (1 + triple(0.48, 0.58, 0.66) * (0.45 - dark))
        * (1 - triple(0.36, 0.48, 0.56) * knot)
    )
    weather = age * ramp(noise(canvas, 5, 400, 0.1, 6) + 3 * dark, -3, 4.5)
    tone = mix(tone, tone.mean(0) * triple(1.04, 0.98, 0.9), weather)
    return Surface(
        tone,
        (0.0001 + 0.0014 * age) * -dark,
        0.85 - 0.7 * gloss + 0.15 * (dark - 0.45) + 0.25 * weather,
    )


def _boards(canvas: Canvas, laid: Layout, floor: Surface, gap: float, age: float) -> Surface:
    """Part the boards with dark joints, and ease their edges."""
    edge = laid.edge + 0.0007 * age * noise(canvas, 15, 200, 0.5)
    floor.height += (
        (0.0005 + 0.0015 * age) * shoulder(edge - gap / 2, 0.004)
        + laid.random(0, 0.003 * age)
        + laid.v * laid.random(-0.03, 0.03) * (0.2 + age)
    )
    floor.colour *= 1 - (0.08 + 0.3 * age) * ramp(edge, 0.012, 0) ** 2
    return floor.carve(line(canvas, edge, gap * laid.random(0.6, 1.4)), 1.2 * gap, 0.75)


@covers(
    "wood, wood grain, timber, veneer, wooden, oak, plywood",
    walnut={"base_colour": "walnut"},
    pine={"base_colour": "pine", "knots": 0.7},
    mahogany={"base_colour": "mahogany", "knots": 0},
    driftwood={"base_colour": "grey", "age": 0.95, "gloss": 0},
)
def wood(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("growth rings", 30, 80)] = 54,
    knots: Knots = 0.15,
    gloss: Gloss = 0.5,
    age: Annotated[float, amount_of("How grey and weathered it is.", 0, 0.6)] = 0.05,
    base_colour: Wood = "oak",
) -> Surface:
    """One wide board, with flowing grain, fine pores and a few knots."""
    return _timber(canvas, rgb(base_colour), grain(canvas, frequency, knots), gloss, age)


@covers(
    "planks, boards, floorboards, wooden floor, decking, fence, siding",
    barn_wood={"age": 0.95, "base_colour": "grey", "gloss": 0},
    old_planks={"age": 0.85, "gloss": 0.05},
    hardwood_floor={"age": 0.03, "gloss": 0.7, "nails": False, "frequency": 10},
)
def planks(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("planks", 5, 12)] = 7,
    knots: Knots = 0.5,
    nails: Annotated[bool, Option("Show nails at the planks' ends.")] = True,
    gloss: Gloss = 0.25,
    age: Age = 0.4,
    variation: Variation = 0.45,
    base_colour: Wood = "#8c6a45",
) -> Surface:
    """Long wooden planks side by side, each with its own grain and shade."""
    laid = courses(canvas, frequency, frequency * 0.9, "random")
    at = laid.places()
    colour = laid.colours(rgb(base_colour), 0.24 * variation, 0.07 * variation)
    floor = _timber(canvas, colour, grain(canvas, 70, knots, at), gloss, age)
    splits = ramp(sample(canvas, noise(canvas, 50, 300, 0.3, 30), *at) + age, 2.4, 3)
    floor.carve(splits, 0.0015, 0.6)
    floor.colour = mottled(canvas, floor.colour, 0.015 + 0.07 * age, 0.02 + 0.05 * age)
    if nails:
        reach = laid.each(laid.halves[:, 0])
        apart = length(
            reach - abs(laid.u) - 0.02 + laid.tilt(0.002) + laid.v * laid.random(-0.08, 0.08),
            abs(laid.v) - 0.27 / frequency,
        )
        floor.colour *= 1 - 0.5 * age * ramp(apart, 0.014, 0.003)
        floor.coat(inside(canvas, 0.0036 - apart), rgb("#3b3531"), 0.55, 0.6)
    return _boards(canvas, laid, floor, 0.0012 + 0.006 * age, age)


@covers(
    "parquet, herringbone floor, parquetry",
    chevron_floor={"style": "chevron"},
    basket_parquet={"style": "basket", "frequency": 16},
)
def parquet(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("strips", 10, 24)] = 14,
    style: Annotated[
        Literal["herringbone", "chevron", "basket"], Option("How the strips are laid.")
    ] = "herringbone",
    gloss: Gloss = 0.65,
    age: Annotated[float, amount_of("How grey and weathered it is.", 0, 0.4)] = 0.08,
    variation: Variation = 0.45,
    base_colour: Wood = "oak",
) -> Surface:
    """A varnished floor of short wooden strips in a geometric pattern."""
    if style == "basket":
        laid = basket(canvas, frequency, 4)
    else:
        laid = (chevron if style == "chevron" else herringbone)(canvas, frequency, 5)
    colour = laid.colours(rgb(base_colour), 0.24 * variation, 0.06 * variation)
    floor = _timber(canvas, colour, grain(canvas, 110, 0.05, laid.places()), gloss, age)
    return _boards(canvas, laid, floor, 0.0011 + 0.003 * age, age)


@covers(
    "bark, tree trunk, tree bark, grooved, furrowed",
    pine_bark={"base_colour": "red", "frequency": 8},
)
def bark(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("ridges", 8, 20)] = 12,
    relief: Relief = 0.6,
    base_colour: Annotated[
        str, colour_of("the bark", brown="#7d6c57", grey="#7a766c", red="#805a42", black="#453c33")
    ] = "brown",
) -> Surface:
    """Tree bark: flaky upright ridges that part and join, with deep furrows between."""
    size = 1 / frequency
    x, y = wander(canvas, 0.035 * size, 1.5 * frequency, 300, 0.6)
    x = x + 0.16 * size * noise(canvas, frequency / 2, 2 * frequency, 0.8, 3, 90)
    ridges = stones(canvas, frequency / 4, 1 / 4, (x, y), 0.2 * size)
    scales = stones(canvas, 1.3 * frequency, 0.8, (x, y))
    flakes = flaked(1.3 * ridges.cut(noise(canvas, 1.5 * frequency, 300, 0.7, 2.5, 90)), 4)
    fibres = noise(canvas, 60, 600, 0.2, 4, 90)
    del x, y
    crest = shoulder(ridges.edge + 0.02 * size * flakes, 0.36 * size)
    split = ramp(scales.edge, 0.06 * size, 0) * ramp(noise(canvas, frequency, 60), -0.6, 0.8)
    top = (
        ridges.random(0.2, 0.3)
        + scales.random(0, 0.06)
        + scales.tilt(0.12) * frequency
        - 0.07 * split
    )
    height = (0.3 + relief) * size * (crest * top + 0.012 * flakes + 0.005 * fibres)
    colour = scales.colours(rgb(base_colour), 0.07, 0.04) * (1 + 0.05 * flakes + 0.07 * fibres)
    colour *= 1 - triple(0.4, 0.5, 0.58) * ramp(crest - 0.5 * split, 0.9, 0.2)
    del ridges, scales
    trunk = Surface(mottled(canvas, colour, 0.07, 0.06), height, 0.86)
    trunk.coat(0.5 * crest * ramp(noise(canvas, 4, 400, 0.1), 0.7, 2), rgb("#969a80"), 0.9)
    return grimy(canvas, trunk, 0.05 * size, 0.09)


@covers(
    "chipboard, osb, particle board, wood chips, strand board",
    mulch={"relief": 1, "base_colour": "walnut", "frequency": 14},
)
def chipboard(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("flakes, end to end,", 5, 14)] = 7,
    relief: Annotated[float, amount_of("From pressed flat to a loose heap.", 0.03, 0.2)] = 0.06,
    variation: Variation = 0.5,
    base_colour: Wood = "pine",
) -> Surface:
    """A board pressed from long flakes of wood that lie every way."""
    size, places = 1 / frequency, strewn(canvas, 32 * frequency**2)
    scale, aspect, lift = uniform(canvas, 3, len(places[0]))
    torn = uniform(canvas, 12, 16, 1, low=0, high=0.14).repeat(4, 1) + FORM_V * uniform(
        canvas, 12, 1, 1, low=-0.15, high=0.15
    )
    forms = (
        ramp(
            np.minimum(0.85 - abs(FORM_U + torn), 0.3 * (0.92 - abs(FORM_V) + 0.05 * FORM_U)),
            -0.1,
            0.1,
        )
        * 2
        - 1
    )
    flakes = scatter(
        canvas,
        forms,
        places,
        size * (0.3 + 0.6 * scale),
        aspect=3 + 6 * aspect,
        thickness=0.02,
        lift=0.3 * size * lift,
        tilt=0.04,
    )
    fibres = sample(
        canvas,
        noise(canvas, 30, 400, 0.1, 20),
        0.06 * flakes.u + flakes.random(),
        0.03 * flakes.v + flakes.random(),
    )
    colour = flakes.colours(rgb(base_colour), 0.2 * variation, 0.08 * variation) * (
        1 + 0.07 * fibres
    )
    colour *= 1 - triple(0.35, 0.42, 0.48) * flakes.some(0.07 * variation)
    board = Surface(
        mottled(canvas, colour, 0.03, 0.05),
        relief * flakes.height + 0.0001 * fibres,
        flakes.random(0.5, 0.75),
    )
    return grimy(canvas, board, 0.003, 0.07 + 0.1 * relief)


@covers("cork, corkboard, pinboard")
def cork(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("granules", 30, 80)] = 48,
    variation: Variation = 0.5,
    base_colour: Annotated[str, colour_of("the cork", tan="#b58a5a", brown="#70503a")] = "tan",
) -> Surface:
    """A sheet of pressed cork granules, with dark pits between them."""
    granules = stones(
        canvas,
        frequency,
        1.2,
        wander(canvas, 0.2 / frequency, frequency / 3, 400, 0.65),
        0.15 / frequency,
    )
    pores = noise(canvas, 90, 700, 0.1)
    colour = granules.colours(rgb(base_colour), 0.16 * variation, 0.05 * variation) * (
        1 + 0.06 * pores
    )
    colour *= 1 - triple(0.36, 0.42, 0.45) * granules.some(0.08 * variation)
    sheet = Surface(
        mottled(canvas, colour, 0.025), 0.00012 * pores + granules.random(0, 0.0004), 0.8
    )
    gaps = line(canvas, granules.edge, 0.12 / frequency * (noise(canvas, frequency / 2, 200) + 0.1))
    return sheet.carve(gaps, 0.001, 0.5)


@covers("bamboo, canes, reeds, bamboo fence")
def bamboo(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("canes", 7, 18)] = 11,
    age: Age = 0.4,
    variation: Variation = 0.45,
    base_colour: Annotated[
        str, colour_of("the canes", yellow="#bfa062", green="#74873d", brown="#805a35")
    ] = "yellow",
) -> Surface:
    """Upright bamboo canes side by side, ringed at their nodes."""
    x, y = coordinates(canvas)
    size, columns = 1 / frequency, canvas.cells(frequency)[1]
    canes = grid(
        canvas,
        (1, columns),
        at=(x + 0.035 * size * noise(canvas, frequency / 2, frequency, 0, 4, 90), y),
    )
    nodes = canvas.cells(frequency / 4)[0]
    along = y * (nodes / extent(canvas)[1])
    along = along + canes.random() + 0.15 * np.sin(along * (TURN / nodes) + canes.random(0, TURN))
    past = (along - np.rint(along)) * 4 + 0.5 * (canes.u * frequency) ** 2 * 0.3
    swelling = np.exp(-((past / 0.13) ** 2))
    body = dome(
        canes.u * (2 * columns / extent(canvas)[0]) / (canes.random(0.88, 0.98) + 0.06 * swelling)
    )
    fibres = noise(canvas, 40, 800, -0.2, 40, 90)
    colour = canes.colours(rgb(base_colour), 0.2 * variation, 0.12 * variation) * (
        1 + 0.06 * fibres
    )
    stain = np.exp(-abs(past) * 3.5) * (0.7 + 0.25 * fibres) + age * ramp(
        noise(canvas, 8, 300, 0.2, 3, 90), 0.3, 2.5
    )
    colour *= (1 - triple(0.3, 0.38, 0.45) * stain) * (0.25 + 0.75 * ramp(body, 0, 0.6))
    fence = Surface(
        colour, size * body * (0.4 + 0.045 * swelling) + 0.00005 * fibres, 0.36 + 0.25 * stain
    )
    fence.coat(
        0.6 * body * line(canvas, (past - 0.06) * size, 0.05 * size),
        paler(rgb(base_colour), 0.6),
        0.7,
    )
    return fence.carve(line(canvas, past * size, 0.04 * size), 0.02 * size, 0.6)


@covers("wicker, basket, rattan, basketry, interlaced, cane work")
def wicker(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("rods", 18, 44)] = 28,
    variation: Variation = 0.5,
    gloss: Gloss = 0.5,
    base_colour: Annotated[
        str, colour_of("the rods", tan="#b58f5c", brown="#73492c", white="#d6d0c2", grey="#8a8377")
    ] = "tan",
) -> Surface:
    """A basket's side: round rods that weave in and out of upright stakes."""
    rows, columns = canvas.cells(frequency, 4.5, 2)
    size, (x, y) = 1 / frequency, wander(canvas, 0.07 / frequency, 3, 16)
    gap, pitch = extent(canvas)[0] / columns, extent(canvas)[1] / rows
    stake = dome(zigzag(x / gap) * 9)
    basket = Surface(
        rgb(base_colour) * (0.15 + 0.5 * stake),
        size * (0.45 * stake - 0.25 * ramp(stake, 0.01, 0)),
        0.7,
    )
    fibres = noise(canvas, 60, 800, -0.2, 14)
    # Odd and even rods are drawn apart, as each spreads over its neighbours where it is in front.
    for side in (1, -1):
        rods = grid(
            canvas, (rows // 2, columns // 2), at=(x + (1 + side) * gap / 2, y + side * pitch / 2)
        )
        front = np.cos(rods.u * (TURN / 2 / gap))
        body = dome(
            (rods.v + rods.u * rods.random(-0.02, 0.02) * (1 + front))
            * frequency
            / (0.56 + 0.13 * front)
        )
        height = size * (0.55 * front + 0.5 * body + 0.25) + 0.0001 * fibres - (body == 0)
        colour = rods.colours(rgb(base_colour), 0.2 * variation, 0.08 * variation)
        del rods
        colour *= (1 + 0.07 * fibres) * (0.62 + 0.4 * body) * (0.82 + 0.2 * front)
        basket.fill(Surface(colour, height, 0.8 - 0.65 * gloss + 0.04 * fibres))
    basket.colour = mottled(canvas, basket.colour, 0.04)
    return basket
