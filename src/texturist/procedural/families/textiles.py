"""Knitted, tufted, stitched and draped textiles."""

from typing import Annotated, Literal

import numpy as np

from texturist.core.registry import Option
from texturist.procedural.blocks.colours import mix, mottled, paler, rgb, triple
from texturist.procedural.blocks.elements import bell, uniform
from texturist.procedural.blocks.fields import (
    TURN,
    Field,
    blur,
    dome,
    ease,
    extent,
    fraction,
    hollows,
    in_cells,
    inside,
    length,
    line,
    ramp,
    sample,
    slopes,
    zigzag,
)
from texturist.procedural.blocks.layouts import grid, herringbone, hexagons
from texturist.procedural.blocks.marks import scratches
from texturist.procedural.blocks.noise import noise, specks, wander, warp
from texturist.procedural.blocks.pieces import (
    OVAL,
    Pieces,
    pebble_forms,
    rounded,
    scatter,
    spaced,
    strands,
)
from texturist.procedural.blocks.threads import stitches
from texturist.procedural.canvas import Canvas
from texturist.procedural.declaring import Gloss, Variation, colour_of, covers, number_of
from texturist.procedural.families.swatches import DARK_DYES, DYES
from texturist.procedural.surface import Surface


def _yarn(canvas: Canvas, laid: Pieces, colour: Field, plies: float) -> Surface:
    """Pieces as lengths of twisted yarn, with `plies` turns showing on each."""
    slant = laid.u * plies + 0.9 * laid.v + laid.random()
    twist = abs(np.sin(np.pi * slant))
    fibres = sample(
        canvas, noise(canvas, 60, 300, 0, 10), 0.02 * laid.v + laid.random(), 0.035 * slant
    )
    top = float(laid.height.max())
    light = (
        (0.42 + 0.66 * laid.height / top)
        * (0.88 + 0.16 * twist + 0.075 * fibres)
        * laid.random(0.96, 1.04)
    )
    height = laid.height + top * laid.form * (0.08 * twist + 0.012 * fibres)
    return Surface(colour * light * (1 + 0.07 * noise(canvas, 100, 800, 0)), height, 0.9)


@covers(
    "knit, knitted, knitting, sweater, jumper, jersey, yarn",
    ribbed={"style": "ribbed"},
    fair_isle={"style": "patterned", "frequency": 32},
    striped_knit={"style": "striped"},
)
def knit(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("stitches", 12, 32)] = 18,
    style: Annotated[
        Literal["plain", "ribbed", "striped", "patterned"], Option("The pattern.", usual=True)
    ] = "plain",
    base_colour: Annotated[str, colour_of("the wool", **DYES)] = "blue",
    pattern_colour: Annotated[str, colour_of("the second wool", **DYES)] = "cream",
) -> Surface:
    """Knitted wool, in columns of V-shaped stitches."""
    rows, columns = canvas.cells(1.4 * frequency, 1.4, {"plain": 1, "ribbed": 3}.get(style, 8))
    (row, leg) = np.indices((rows, 2 * columns)).reshape(2, -1)
    width = extent(canvas)[0] / columns
    x, y = spaced(canvas, (rows, 2 * columns), jitter=0.1)
    lean = TURN / 4 + 0.4 * (2 * (leg % 2) - 1) + 0.04 * bell(canvas, len(x))
    raised = (style == "ribbed") * (leg // 2 % 3 > 0) * 0.3 * width
    reach = 0.92 * extent(canvas)[1] / rows
    legs = scatter(
        canvas,
        rounded(OVAL),
        (x, y + 0.025 * width * bell(canvas, rows)[row]),
        reach,
        aspect=reach / (0.25 * width),
        angle=lean,
        thickness=1,
        lift=raised,
    )
    motif = uniform(canvas, 5, 5) < 0.45
    second = (
        motif[abs(row % 8 - 4), abs(leg // 2 % 8 - 4)]
        if style == "patterned"
        else (row % 8 < 3) & (style == "striped")
    )
    colour = mix(
        rgb(base_colour), rgb(pattern_colour), legs.each(second.astype(np.float32)) * legs.mask
    )
    wool = _yarn(canvas, legs, mottled(canvas, colour, 0.025), 1.1)
    return wool.coat(0.45 * scratches(canvas, 2500, 0.025, 0.0007), paler(colour, 0.2), 0.9)


@covers(
    "rope, cord, twine, coil, twisted",
    braided={"style": "braided"},
    plaited={"style": "braided"},
    cable_knit={"style": "braided", "base_colour": "cream"},
)
def rope(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("ropes", 5, 14)] = 8,
    style: Annotated[Literal["twisted", "braided"], Option("How the strands lie.")] = "twisted",
    base_colour: Annotated[str, colour_of("the rope", hemp="#b39869", **DYES)] = "hemp",
) -> Surface:
    """Twisted or braided ropes of coarse fibre, laid side by side."""
    rows, columns = canvas.cells(1.8 * frequency)[0], canvas.cells(frequency)[1]
    width = extent(canvas)[0] / columns
    column = np.tile(np.arange(columns), rows)
    x, y = spaced(canvas, (rows, columns), jitter=0.03)
    y, step = y + width * uniform(canvas, columns)[column], extent(canvas)[1] / rows
    if style == "braided":
        places = (
            np.concatenate([x - 0.2 * width, x + 0.2 * width]),
            np.concatenate([y, y + step / 2]),
        )
        angle = TURN / 4 + np.repeat([-0.62, 0.62], len(x))
        reach = 0.55 * width
        girth = 0.21 * width
    else:
        places, angle, reach, girth = (x, y), -0.95, 0.82 * width, 0.235 * width
    strands = scatter(
        canvas, rounded(OVAL), places, reach, aspect=reach / girth, angle=angle, thickness=1.1
    )
    coil = _yarn(canvas, strands, mottled(canvas, rgb(base_colour), 0.05), 2.2)
    return coil.coat(0.6 * scratches(canvas, 900, 0.03, 0.0008), paler(rgb(base_colour), 0.3), 0.9)


@covers(
    "carpet, rug, pile, tufted, towel",
    loop_carpet={"style": "loops"},
    shag={"style": "shag"},
    felt={"style": "felt"},
)
def carpet(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("tufts", 60, 120, 140)] = 100,
    style: Annotated[
        Literal["cut", "loops", "shag", "felt"], Option("The pile.", usual=True)
    ] = "cut",
    variation: Variation = 0.4,
    base_colour: Annotated[str, colour_of("the pile", **DYES)] = "beige",
) -> Surface:
    """Carpet: close tufts of yarn, a little lighter or darker where the pile leans."""
    size, lean = 1 / frequency, noise(canvas, 3, 30, 0.4)
    if style == "loops":
        places = spaced(canvas, canvas.cells(0.7 * frequency), 0.5, 0.22)
        tufts = scatter(
            canvas,
            pebble_forms(canvas),
            places,
            1.1 * size,
            aspect=1.25,
            angle=1.2,
            thickness=0.7,
            tilt=0.12,
        )
    elif style == "cut":
        places = spaced(canvas, canvas.cells(1.5 * frequency), 0.5, 1)
        tufts = scatter(
            canvas,
            OVAL,
            places,
            0.75 * size,
            aspect=1.3,
            lift=0.6 * size * uniform(canvas, len(places[0])),
        )
    else:
        count, reach, width = {"shag": (1.1, 2.6, 1.3), "felt": (3, 3, 0.12)}[style]
        tufts = strands(
            canvas,
            count * frequency**2,
            reach * size,
            width * size,
            width * size,
            lean,
            1.8,
            0.5,
            0.5 * width / reach,
        )
    high = tufts.height / float(tufts.height.max())
    nap = noise(canvas, 130, 800, 0)
    light = (0.88 + 0.3 * high if style == "felt" else 0.7 + 0.4 * high) + 0.02 * lean + 0.13 * nap
    colour = tufts.colours(rgb(base_colour), 0.16 * variation, 0.03 * variation) * light
    return Surface(colour, 0.45 * tufts.height + 0.0003 * nap, 0.95)


@covers("corduroy, ribbed cloth, wale, lined")
def corduroy(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("ribs", 18, 48)] = 30,
    base_colour: Annotated[str, colour_of("the cloth", tan="#96683a", **DARK_DYES)] = "tan",
) -> Surface:
    """Upright ribs of velvety pile."""
    nap = noise(canvas, 90, 700, 0)
    x, _ = in_cells(canvas, canvas.cells(frequency), wander(canvas, 0.05 / frequency, 2, 12))
    rib = mix(0.7, dome(zigzag(x + 0.018 * nap) * 2.3), canvas.sharpness(frequency * 1.2))
    brushed = noise(canvas, 3, 120, 0.35, 1.5)
    colour = rgb(base_colour) * (0.55 + 0.55 * rib) * (1 + 0.07 * nap + 0.05 * brushed)
    return Surface(
        colour,
        0.24 * rib / frequency + 0.00013 * nap + 0.001 * noise(canvas, 2, 10),
        0.8 - 0.04 * brushed,
    )


@covers(
    "quilt, quilted, padded, puffer, duvet, stitched",
    chesterfield={"buttons": True, "gloss": 0.6, "base_colour": "brown", "frequency": 4},
    upholstery={"buttons": True, "frequency": 4},
)
def quilt(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("pads", 4, 10)] = 6,
    diagonal: Annotated[bool, Option("Stitch at 45 degrees.", usual=True)] = True,
    buttons: Annotated[bool, Option("Put a button where the seams cross.", usual=True)] = False,
    gloss: Gloss = 0.45,
    base_colour: Annotated[str, colour_of("the cloth", **DYES)] = "teal",
) -> Surface:
    """Padded cloth, stitched into puffy diamonds or squares that pucker at the seams."""
    size = 1 / frequency
    at = wander(canvas, 0.012 / frequency, frequency / 2, 3 * frequency)
    pads = (
        herringbone(canvas, frequency, 1, at)
        if diagonal
        else grid(canvas, canvas.cells(frequency), at=at)
    )
    far = np.maximum(abs(pads.u), abs(pads.v))
    near = np.minimum(abs(pads.u), abs(pads.v))
    half = far + pads.edge
    puff = (
        np.maximum(1 - (pads.u / half) ** 2, 0) * np.maximum(1 - (pads.v / half) ** 2, 0)
    ) ** 0.55
    along = np.where(abs(pads.u) > abs(pads.v), pads.v, pads.u)
    puckers = sample(
        canvas,
        noise(canvas, 4 * frequency, 14 * frequency, 0.8, 6),
        far + pads.random(),
        along + pads.random(),
    )
    height = size * (
        pads.random(0.13, 0.17) * puff
        + 0.009 * puckers * ramp(pads.edge, 0.3 * size, 0) * ramp(far - near, 0, 0.1 * size)
    )
    threads = noise(canvas, 150, 700, 0)
    colour = mottled(canvas, rgb(base_colour), 0.02) * (0.72 + 0.34 * puff + 0.07 * threads)
    padded = Surface(
        colour,
        height + 0.0005 * noise(canvas, 8, 40, 1) + 0.00003 * threads,
        0.9 - 0.8 * gloss + 0.02 * threads,
    )
    if buttons:
        button = dome(length(half - far, half - near) / (0.09 * size))
        return padded.fill(
            Surface(
                rgb(base_colour) * 0.9,
                size * (0.04 * button + 0.035) - (button == 0),
                0.85 - 0.8 * gloss,
            )
        )
    return padded.coat(
        stitches(canvas, along, pads.edge, 0.08 * size), paler(rgb(base_colour), 0.45), 0.7
    )


@covers(
    "satin, silk, drapery, folds, draped",
    velvet={"gloss": 0.1},
    curtain={"style": "pleated", "frequency": 4},
    pleated={"style": "pleated"},
    frilly={"style": "ruffled"},
    ruffled={"style": "ruffled"},
)
def satin(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("folds", 4, 12)] = 6,
    style: Annotated[
        Literal["draped", "pleated", "ruffled"], Option("How it is folded.", usual=True)
    ] = "draped",
    gloss: Gloss = 0.7,
    base_colour: Annotated[str, colour_of("the cloth", **DYES)] = "red",
) -> Surface:
    """Smooth, shining cloth that lies in soft folds, pleats or ruffles.

    With gloss it is partly metallic, which stands in for its coloured sheen.
    """
    if style == "draped":
        folds = warp(canvas, noise(canvas, frequency, 2.2 * frequency, 1.2, 5, 55), 0.022, 1.3, 2.2)
        shape = 0.9 * folds - 0.5 * np.sqrt(folds * folds + 0.3)
    elif style == "pleated":
        x, _ = in_cells(canvas, canvas.cells(2 * frequency))
        across = fraction(x + 0.05 * noise(canvas, frequency, 2 * frequency, 0.5, 9, 90))
        shape = 2.2 * np.sqrt(np.sin(np.pi * across**1.3) ** 2 + 0.08) + 0.1 * noise(
            canvas, 8, 40, 1, 10, 90
        )
    else:
        gathers = noise(canvas, 2 * frequency, 4 * frequency, 1, 6, 90)
        _, y = in_cells(canvas, canvas.cells(0.7 * frequency))
        hang = fraction(y + 0.045 * gathers)
        shape = (2.2 + 0.4 * gathers) * np.minimum(hang, (1 - hang) * 25)
    height = 0.075 * shape / frequency
    threads = noise(canvas, 250, 1000, -0.3, 5)
    steep = ramp(length(*slopes(canvas, height)), 0, 1.2)
    # Satin is brightest where it faces the eye, and velvet where it turns away.
    light = (
        1.02
        + (0.3 - 0.75 * gloss) * steep
        + 0.06 * threads
        - 0.05 * np.clip(hollows(canvas, height, 0.02), -1, 3)
    )
    return Surface(
        rgb(base_colour) * light, height, 0.85 - 0.58 * gloss + 0.03 * threads, 0.45 * gloss
    )


@covers("lace, lacelike, lacy, doily, crochet, embroidery")
def lace(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("flowers", 2, 4)] = 3,
    petals: Annotated[int, Option("Number of petals on a flower.", 4, 16, (5, 10))] = 8,
    base_colour: Annotated[
        str,
        colour_of("the thread", white="#e2dfd8", cream="#dbcfb4", black="#222224", red="#962b2c"),
    ] = "white",
) -> Surface:
    """Flowers and scalloped rings of thread on a fine, open net."""
    size, at = 1 / frequency, wander(canvas, 0.0012, 6, 80, 0.6)
    motifs, first = hexagons(canvas, frequency, at), uniform(canvas, 2)
    radius, turn = length(motifs.u, motifs.v) * frequency, np.arctan2(motifs.v, motifs.u) / TURN
    petal = abs(np.cos(np.pi * petals * turn))
    scallop = abs(np.cos(np.pi * 3 * petals * turn))
    flower = radius - 0.17 - (0.1 + 0.06 * first[0]) * petal**0.7
    heart = radius - 0.08 - 0.05 * (1 - petal)
    ring = radius - 0.41 - 0.035 * scallop
    cords = line(canvas, (radius - 0.04) * size, 0.022 * size)
    for outline in (flower * 0.8, heart * 0.8, ring, radius - 0.385):
        cords = mix(cords, 1, line(canvas, outline * size, 0.017 * size))
    rays = line(
        canvas, zigzag(turn * 6 * petals) * radius * (TURN * size / (6 * petals)), 0.009 * size
    )
    filling = mix(rays, 1, line(canvas, zigzag(radius * 40) * size / 40, 0.012 * size)) * ramp(
        petal, 0.25, 0.35
    )
    filling = filling * inside(canvas, np.minimum(-flower, heart) * size) + rays * inside(
        canvas, np.minimum(-ring, radius - 0.385) * size
    )
    net = line(
        canvas, hexagons(canvas, round(frequency * (16 + 6 * first[1])), at).edge, 0.007 * size
    ) * inside(canvas, flower * size)
    cover = 1 - (1 - cords) * (1 - ramp(filling)) * (1 - net)
    twist = noise(canvas, 120, 500, 0)
    colour = rgb(base_colour) * (0.88 + 0.12 * cords + 0.035 * twist)
    return Surface(
        colour,
        0.0008 * cover + blur(canvas, cords, 0.001) * (0.0016 + 0.0002 * twist),
        0.8,
        opacity=cover,
    )


@covers("waffle, waffled, wafer")
def waffle(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("pockets", 5, 14)] = 7,
    base_colour: Annotated[
        str, colour_of("the surface", golden="#d6a55a", brown="#7d4e2c", white="#e0dcd2")
    ] = "golden",
) -> Surface:
    """A grid of deep, square pockets, browned along its ridges."""
    size = 1 / frequency
    pockets = grid(
        canvas,
        canvas.cells(frequency),
        at=wander(canvas, 0.012 * size, frequency, 100),
        rounding=0.24 * size,
    )
    ridge = ease(pockets.edge * frequency, 0.3, 0.07)
    crumb = noise(canvas, 25, 500, 0.45)
    browned = ramp(
        1.15 * abs(ridge - 0.33) + 0.16 * noise(canvas, 2, 60, 0.5) + 0.08 * crumb, 0.1, 1
    )
    colour = rgb(base_colour) * (
        1.06 - triple(0.34, 0.5, 0.62) * browned * ramp(np.ptp(rgb(base_colour)), -0.05, 0.3)
    )
    baked = Surface(colour, 0.26 * size * ridge + 0.00035 * crumb, 0.68 - 0.2 * browned)
    return baked.carve(specks(canvas, 90, 0.03), 0.001, 0.2)
