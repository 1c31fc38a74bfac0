"""Sheet metal, plain or pressed."""

from typing import Annotated, Literal

import numpy as np

from texturist.core.registry import Option
from texturist.procedural.blocks.colours import mix, mottled, paler, rgb, triple
from texturist.procedural.blocks.fields import (
    TURN,
    blur,
    dome,
    extent,
    in_cells,
    inside,
    length,
    line,
    ramp,
    shoulder,
    zigzag,
)
from texturist.procedural.blocks.layouts import courses, grid, hexagons, stones
from texturist.procedural.blocks.marks import crumples, scratches
from texturist.procedural.blocks.noise import level, noise, patches, specks, wander
from texturist.procedural.blocks.pieces import FORM_U, FORM_V, rounded, scatter, spaced
from texturist.procedural.blocks.threads import DRAFTS, weave
from texturist.procedural.canvas import Canvas
from texturist.procedural.declaring import (
    Age,
    Gloss,
    Variation,
    amount_of,
    colour_of,
    covers,
    number_of,
)
from texturist.procedural.families.swatches import DYES, METALS
from texturist.procedural.substances import corrosion
from texturist.procedural.surface import Surface

Metal = Annotated[str, colour_of("the metal", **METALS)]


def _sheet(canvas: Canvas, colour: str, gloss: float, age: float) -> Surface:
    """Bare metal that has been handled: clouded, smudged, spotted and finely scratched."""
    smudges = noise(canvas, 3, 600, 0.12)
    marks = scratches(canvas, 150 + 700 * age, 0.09, 0.0008)
    tone = mottled(canvas, rgb(colour), 0.006 + 0.035 * age, 0.015) * (1 + 0.15 * marks)
    height = 0.0009 * noise(canvas, 2, 12, 1.4) - 0.00008 * marks
    sheet = Surface(
        tone, height, 0.75 - 0.62 * gloss + (0.015 + 0.055 * age) * smudges + 0.15 * marks, 1.0
    )
    tarnish = age * ramp(0.5 * ramp(smudges, 0.8, 4) + specks(canvas, 110, 0.015))
    return sheet.coat(tarnish, rgb(colour) * triple(0.42, 0.38, 0.33), 0.75, 0.4)


@covers(
    "metal, steel, brushed metal, stainless steel, metallic, sheet metal",
    aluminium={"base_colour": "aluminium"},
    gold={"base_colour": "gold", "style": "plain", "gloss": 0.85},
    copper={"base_colour": "copper", "style": "plain"},
    brass={"base_colour": "brass"},
    silver={"base_colour": "aluminium", "style": "plain", "gloss": 0.9},
    hammered={"style": "hammered"},
    galvanised={"style": "galvanised"},
    cast_iron={"style": "cast", "base_colour": "black", "gloss": 0.4},
    foil={"style": "crumpled", "base_colour": "aluminium", "gloss": 0.85, "age": 0.05},
)
def metal(
    canvas: Canvas,
    *,
    style: Annotated[
        Literal["brushed", "plain", "hammered", "galvanised", "cast", "crumpled"],
        Option("Its finish."),
    ] = "brushed",
    frequency: Annotated[int, number_of("dents or crystals", 10, 30)] = 18,
    gloss: Gloss = 0.65,
    age: Age = 0.25,
    base_colour: Metal = "steel",
) -> Surface:
    """A sheet of bare metal: brushed, plain, hammered, galvanised, cast or crumpled."""
    sheet = _sheet(canvas, base_colour, gloss, age)
    if style == "brushed":
        finish = 1.2 * noise(canvas, 70, 900, -0.35, 50) + 0.25 * noise(canvas, 4, 40, 0, 10)
        sheet.height += 0.000025 * finish
    elif style == "hammered":
        dents = stones(
            canvas, frequency, at=wander(canvas, 0.06 / frequency, frequency / 2, frequency)
        )
        bowl = (dents.u**2 + dents.v**2) * frequency**2
        sheet.height += blur(canvas, 0.17 * bowl / frequency, 0.03 / frequency)
        finish = 2.5 * bowl - 0.5
    elif style == "galvanised":
        spangles = stones(
            canvas, frequency, at=wander(canvas, 0.07 / frequency, frequency, 300, 0.6)
        )
        fronds = np.floor(np.arctan2(spangles.v, spangles.u) * (3 / np.pi) + spangles.random())
        finish = (
            spangles.random(-1.7, 1.7)
            + 0.7 * np.sin(fronds * 2.1 + spangles.random(0, TURN))
            + 0.5 * noise(canvas, 60)
        )
    elif style == "cast":
        finish = noise(canvas, 50, 400, 0.4)
        sheet.height += 0.0003 * finish
    elif style == "crumpled":
        sheet.height += crumples(canvas, frequency / 3)
        finish = 0.0
    else:
        sheet.height += 0.0016 * noise(canvas, 2, 30, 1.4)
        finish = 5 * scratches(canvas, 900, 0.12, 0.0007)
    sheet.colour *= 1 + 0.05 * finish
    sheet.roughness += 0.02 * finish
    return sheet


@covers(
    "rust, rusty, corroded, rusted iron, oxidised, corten",
    verdigris={"base_colour": "green", "metal_colour": "#96664d", "cover": 0.65},
)
def rust(
    canvas: Canvas,
    *,
    cover: Annotated[float, amount_of("The share of the metal that has rusted.", 0.4, 1)] = 0.85,
    base_colour: Annotated[
        str,
        colour_of("the rust", brown="#7a4a2c", orange="#94522a", dark="#4f2c1d", green="#5f8f80"),
    ] = "brown",
    metal_colour: Metal = "steel",
) -> Surface:
    """Iron that is deep in flaking, pitted rust."""
    iron = _sheet(canvas, metal_colour, 0.45, 0.9)
    crust = corrosion(canvas, rgb(base_colour))
    spread = noise(canvas, 3, 400, 0.3, 1.6, 90)
    iron.coat(0.6 * ramp(spread - level(cover), -1.5, 0.3), rgb(base_colour) * 1.2, 0.7, 0.3)
    iron.height += crust.height * (mask := patches(spread + 0.2 * noise(canvas, 100), cover, 0.35))
    return iron.coat(mask, crust.colour, crust.roughness).carve(
        specks(canvas, 100, 0.03), 0.0006, 0.4
    )


@covers(
    "corrugated iron, corrugated, tin roof, metal siding",
    shipping_container={"style": "boxed", "painted": True, "frequency": 5},
)
def corrugated(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("ribs", 6, 16)] = 10,
    style: Annotated[Literal["wavy", "boxed"], Option("The ribs' profile.")] = "wavy",
    painted: Annotated[bool, Option("Paint it, instead of leaving the zinc bare.")] = False,
    age: Age = 0.5,
    base_colour: Metal = "steel",
    paint_colour: Annotated[str, colour_of("the paint", **DYES)] = "#96403c",
) -> Surface:
    """Ribbed steel sheet with rows of screws, and streaks where the rain runs."""
    sheet, size = _sheet(canvas, base_colour, 0.45, age), 1 / frequency
    ribs = grid(canvas, (canvas.cells(2)[0], canvas.cells(frequency)[1]))
    wave = np.cos(ribs.u * (TURN * canvas.cells(frequency)[1] / extent(canvas)[0]))
    profile = wave if style == "wavy" else 1.4 * ramp(wave, -0.5, 0.5) - 0.7
    runs = noise(canvas, 8, 400, 0.2, 14, 90)
    if painted:
        paint = mottled(canvas, rgb(paint_colour), 0.05 * age, 0.015)
        sheet.coat(
            ramp(noise(canvas, 10, 300, 0.3) + 0.4 * profile + age, 3, 2.8),
            mix(paint, paler(paint, 0.4), age * ramp(runs + profile, -1, 3)),
            0.45 + 0.04 * runs,
        )
    sheet.colour *= 1 + age * (0.07 * runs + 0.1 * profile - 0.05)
    apart = length(ribs.u, ribs.v)
    weeping = (
        ramp(abs(ribs.u), 0.012, 0)
        * ramp(ribs.v, -0.01, 0)
        * ramp(ribs.v * ribs.random(5, 20), 1, 0)
    )
    sheet.coat(age * weeping * ramp(runs, -2.5, 1), rgb("#70432a"), 0.85)
    sheet.height += 0.14 * size * profile + 0.004 * dome(apart / 0.008)
    return sheet.coat(inside(canvas, 0.008 - apart), rgb("#858585"), 0.45, 1.0)


@covers("tread plate, diamond plate, checker plate, chequer plate, industrial floor")
def tread_plate(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("rows of lugs", 6, 16)] = 12,
    bars: Annotated[int, Option("Number of lugs side by side.", 1, 5, usual=True)] = 1,
    gloss: Gloss = 0.55,
    age: Age = 0.5,
    base_colour: Metal = "steel",
) -> Surface:
    """Steel floor plate with raised lugs that point two ways in turn."""
    plate, size = _sheet(canvas, base_colour, gloss, age), 1 / frequency
    rows, columns = 2 * canvas.cells(frequency / 2)[0], canvas.cells(frequency / 2)[1]
    if bars == 1:
        reach, across = 1.0 * size, FORM_V / 0.21
    else:
        reach, across = 0.64 * size, zigzag((FORM_V + 1) * bars / 2 + 0.5) / 0.36
    form = (0.98 - FORM_U**2 - abs(across))[None]
    angle = TURN / 8 + TURN / 4 * (np.arange(rows * columns) // columns % 2)
    lugs = scatter(canvas, form, spaced(canvas, (rows, columns), 0.5), reach, angle=angle)
    lug = shoulder(lugs.form, 0.5)
    plate.height += 0.09 * size * lug / bars**0.5
    beside = ramp(blur(canvas, lug, 0.1 * size) - lug, 0, 0.4) * ramp(
        noise(canvas, 4, 300, 0.2), -2, 1.5
    )
    plate.colour *= 0.9 + 0.18 * lug
    plate.roughness -= 0.1 * lug
    return plate.coat(age * beside, rgb("#38322b"), 0.85)


@covers(
    "perforated, perforated metal, punched, speaker grille, holes",
    grating={"style": "square", "width": 0.85},
    vent={"style": "slots"},
    hexagon_mesh={"style": "hexagon", "width": 0.85},
)
def perforated(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("holes", 8, 28, 80)] = 14,
    style: Annotated[
        Literal["round", "square", "hexagon", "slots"], Option("The holes' shape.", usual=True)
    ] = "round",
    width: Annotated[
        float, Option("A hole's width, as a share of the spacing.", 0.1, 0.95, (0.4, 0.8))
    ] = 0.6,
    gloss: Gloss = 0.6,
    age: Age = 0.3,
    base_colour: Metal = "steel",
) -> Surface:
    """Sheet metal with rows of punched holes."""
    sheet, size = _sheet(canvas, base_colour, gloss, age), 1 / frequency
    if style in ("round", "hexagon"):
        cells = hexagons(canvas, frequency)
    else:
        slots = style == "slots"
        cells = grid(
            canvas,
            canvas.cells(frequency, 1 + 2 * slots, 1 + slots),
            slots / 2,
            rounding=size * (0.5 if slots else 0.55 - width / 2),
        )
    solid = (
        length(cells.u, cells.v) - width * size / 2
        if style == "round"
        else (1 - width) * size / 2 - cells.edge
    )
    sheet.opacity = inside(canvas, solid)
    sheet.height += size * (0.05 * shoulder(solid, 0.07 * size) + 0.04 * sheet.opacity)
    sheet.colour *= (1 + 0.025 * noise(canvas, 60, 800, 0, 40)) * (
        1 - 0.3 * age * ramp(solid, 0.12 * size, 0)
    )
    return sheet


@covers(
    "chain-link fence, chain link, wire fence, netting",
    wire_mesh={"style": "woven", "frequency": 16},
    meshed={"style": "woven", "frequency": 16},
    chainmail={"style": "rings", "frequency": 12, "base_colour": "iron"},
)
def wire_mesh(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("openings", 4, 16, 64)] = 6,
    style: Annotated[
        Literal["chain-link", "woven", "rings"], Option("How the wires are joined.")
    ] = "chain-link",
    width: Annotated[float, Option("How thick the wire is.", 0.1, 1, (0.3, 0.7))] = 0.45,
    age: Age = 0.4,
    base_colour: Metal = "steel",
) -> Surface:
    """Steel wire, as a chain-link fence, a woven screen or linked rings."""
    wire, size = _sheet(canvas, base_colour, 0.55, age), 1 / frequency
    if style == "woven":
        woven = weave(canvas, frequency, DRAFTS["plain"], width=0.6 * width, slub=0.05, twist=0)
        wire.height, wire.opacity = 0.6 * woven.height, woven.cover
    elif style == "rings":
        ring = rounded(1 - ((length(FORM_U, FORM_V) - 0.78) / (0.1 + 0.12 * width)) ** 2)[None]
        rows, columns = 2 * canvas.cells(frequency)[0], canvas.cells(frequency)[1]
        angle = np.pi * (np.arange(rows * columns) // columns % 2)
        rings = scatter(
            canvas,
            ring,
            spaced(canvas, (rows, columns), 0.5, 0.06),
            0.56 * size,
            angle=angle,
            thickness=0.18,
            rise=0.25,
            tilt=0.04,
        )
        wire.height, wire.opacity = rings.height, rings.mask
    else:
        x, y = in_cells(canvas, canvas.cells(frequency), wander(canvas, 0.012 * size, 2, frequency))
        radius, wire.height, wire.opacity = 0.09 * width, 0.0, 0.0
        # Each wire zigzags down the fence, and hooks round its neighbours at the bends.
        for side in (0, 0.5):
            sway = np.arcsin(0.985 * np.sin(TURN * (y + side))) * ((0.25 + radius) / 1.4)
            apart = zigzag(x + side - sway) / np.sqrt(
                1 + np.minimum(12 * np.cos(TURN * y) ** 2, 1.3)
            )
            cover = line(canvas, apart * size, 2 * radius * size)
            lift = (
                cover
                * radius
                * size
                * (
                    2
                    + dome(apart / radius)
                    + np.cos(TURN * (y + side)) * 0.5
                    + np.sin(TURN * 2 * y) * (0.5 - 2 * side)
                )
            )
            wire.height, wire.opacity = (
                np.maximum(wire.height, lift),
                np.maximum(wire.opacity, cover),
            )
    wire.colour *= 0.85 + 0.15 * wire.height / float(wire.height.max())
    return wire


@covers("metal panels, riveted, rivets, studded, hull, armour plate, sci-fi panels, aircraft skin")
def panels(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("rows of panels", 2, 6)] = 3,
    gloss: Gloss = 0.5,
    age: Age = 0.55,
    variation: Variation = 0.4,
    base_colour: Metal = "#b0b3b6",
) -> Surface:
    """Metal plates of several sizes, with rows of rivets along their seams."""
    hull, size = _sheet(canvas, base_colour, gloss, age), 1 / frequency
    plates = courses(canvas, frequency, 1.4, "random", rounding=0.012 * size, uneven=1)
    half_u, half_v = (plates.each(each) - 0.055 * size for each in plates.halves.T)
    # Each side has a whole number of gaps between rivets.
    gap_u, gap_v = (
        half / np.maximum(np.rint(half / (0.11 * size)), 1) for half in (half_u, half_v)
    )
    apart = np.minimum(
        length(zigzag(plates.u / gap_u) * gap_u, abs(plates.v) - half_v),
        length(zigzag(plates.v / gap_v) * gap_v, abs(plates.u) - half_u),
    )
    rivet = dome(apart / (0.021 * size))
    hull.colour *= plates.colours(triple(1, 1, 1), 0.2 * variation, 0.04 * variation) * (
        1 + 0.12 * rivet
    )
    hull.roughness += plates.random(-0.07, 0.07)
    hull.height += size * (
        0.012 * rivet + 0.006 * shoulder(plates.edge, 0.3 * size) + plates.random(0, 0.008)
    ) + plates.tilt(0.01)
    grime = np.maximum(
        ramp(plates.edge, 0.07 * size, 0) ** 2,
        ramp(apart, 0.042 * size, 0.02 * size) * (rivet == 0),
    )
    hull.coat(
        age * ramp(grime * 0.8 + 0.15 * noise(canvas, 8, 300, 0.2, 5, 90)), rgb("#3a332b"), 0.8, 0.2
    )
    return hull.carve(line(canvas, plates.edge, 0.012 * size), 0.01 * size, 0.75)
