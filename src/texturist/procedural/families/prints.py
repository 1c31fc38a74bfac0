"""Patterns that are printed on cloth or paper."""

from typing import Annotated, Literal

import numpy as np

from texturist.core.registry import Option
from texturist.procedural.blocks.colours import gradient, mix, mottled, paler, rgb, triple
from texturist.procedural.blocks.elements import bell, uniform
from texturist.procedural.blocks.fields import (
    TURN,
    Field,
    blur,
    contour,
    coordinates,
    extent,
    in_cells,
    inside,
    length,
    line,
    ramp,
    sample,
    slopes,
    zigzag,
)
from texturist.procedural.blocks.layouts import grid, hexagons, stones
from texturist.procedural.blocks.marks import veins
from texturist.procedural.blocks.noise import level, noise, wander
from texturist.procedural.blocks.pieces import (
    FORM_U,
    FORM_V,
    OVAL,
    rounded,
    scatter,
    spaced,
    strewn,
)
from texturist.procedural.blocks.threads import DRAFTS, weave
from texturist.procedural.canvas import Canvas
from texturist.procedural.declaring import amount_of, colour_of, covers, number_of
from texturist.procedural.families.swatches import DARK_DYES, DYES, PALE_DYES
from texturist.procedural.substances import cloth
from texturist.procedural.surface import Surface

Ground = Annotated[Literal["cloth", "paper"], Option("What it is printed on.", usual=True)]
PaleInk = Annotated[str, colour_of("the pale parts", **PALE_DYES)]
DarkInk = Annotated[str, colour_of("the dark parts", **DARK_DYES)]


def _printed(canvas: Canvas, colour: Field, ground: str) -> Surface:
    """Cotton or paper in these colours, which it changes in place. The ink takes unevenly."""
    colour += (rgb("#dcd7cb") - colour) * (0.1 * ramp(noise(canvas, 20, 700, -0.1), -0.3, 3))
    if ground == "paper":
        tooth = noise(canvas, 60, 600, 0.3)
        height = 0.00007 * tooth + 0.0004 * noise(canvas, 3, 20, 1)
        return Surface(mottled(canvas, colour, 0.012) * (1 + 0.012 * tooth), height, 0.7)
    woven = weave(canvas, 170, DRAFTS["plain"], slub=0.35, twist=0)
    colour *= woven.light
    return cloth(canvas, woven, colour, 0.3)


@covers(
    "stripes, striped, awning, ticking",
    pinstripe={
        "width": 0.08,
        "frequency": 20,
        "base_colour": "#2f3138",
        "pattern_colour": "#c9c7c2",
    },
    zigzag={"style": "zigzag"},
    zigzagged={"style": "zigzag"},
    chevron={"style": "zigzag"},
    wavy={"style": "wavy"},
    diagonal_stripes={"style": "diagonal"},
    barcode={"style": "uneven"},
    hazard_stripes={
        "style": "diagonal",
        "base_colour": "yellow",
        "pattern_colour": "black",
        "frequency": 4,
        "ground": "paper",
    },
)
def stripes(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("stripes", 4, 16, 64)] = 8,
    style: Annotated[
        Literal["straight", "diagonal", "zigzag", "wavy", "uneven"], Option("How they run.")
    ] = "straight",
    width: Annotated[float, amount_of("The share of the ground that is printed.", 0.2, 0.6)] = 0.5,
    ground: Ground = "cloth",
    base_colour: PaleInk = "white",
    pattern_colour: DarkInk = "navy",
) -> Surface:
    """Printed stripes: straight, slanting, wavy or zigzag."""
    lattice = canvas.cells(frequency, 2 if style in ("zigzag", "wavy") else 1)
    x, y = in_cells(canvas, lattice, wander(canvas, 0.0004, 5, 200, 0.4))
    bend = {"diagonal": x, "zigzag": 2 * zigzag(x), "wavy": 0.25 * np.sin(TURN * x)}.get(style, 0)
    if style == "uneven":
        bend = 0.6 * noise(canvas, frequency, 2 * frequency, 0, 1000)
    ink = line(canvas, zigzag(y + bend) / frequency, width / frequency)
    return _printed(canvas, mix(rgb(base_colour), rgb(pattern_colour), ink), ground)


@covers(
    "polka dots, polka-dotted, dotted, dots, spotty",
    stars={"style": "stars"},
    rings={"style": "rings"},
    diamonds={"style": "diamonds"},
    floral={"style": "flowers"},
)
def polka_dots(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("dots", 4, 14, 48)] = 7,
    style: Annotated[
        Literal["dots", "rings", "stars", "diamonds", "flowers"], Option("The motif.", usual=True)
    ] = "dots",
    width: Annotated[
        float, amount_of("A motif's width, as a share of the spacing.", 0.25, 0.7)
    ] = 0.45,
    ground: Ground = "cloth",
    base_colour: DarkInk = "red",
    pattern_colour: PaleInk = "white",
) -> Surface:
    """Printed dots, or other small motifs, in staggered rows."""
    spots = hexagons(canvas, frequency, wander(canvas, 0.0004, 5, 200, 0.4))
    half = width / frequency / 2
    radius = length(spots.u, spots.v)
    turn = np.arctan2(spots.u, -spots.v)
    if style == "stars":
        fold = zigzag(turn * (5 / TURN)) * (TURN / 5)
        edge = 0.4 * half - radius * np.cos(fold - 1.257)
    elif style == "flowers":
        edge = np.minimum(
            half * (0.6 + 0.75 * abs(np.cos(2.5 * turn + spots.random(0, 3))) ** 0.6) - radius,
            radius - 0.28 * half,
        )
    elif style == "diamonds":
        edge = half - 0.85 * abs(spots.u) - 0.55 * abs(spots.v)
    else:
        edge = half - radius if style == "dots" else 0.2 * half - abs(radius - half)
    return _printed(
        canvas, mix(rgb(base_colour), rgb(pattern_colour), inside(canvas, edge)), ground
    )


@covers("paisley, bandana, boteh, ornamental")
def paisley(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("motifs", 3, 6)] = 4,
    ground: Ground = "cloth",
    base_colour: DarkInk = "navy",
    pattern_colour: PaleInk = "cream",
    accent_colour: Annotated[str, colour_of("the motifs' filling", **DYES)] = "red",
) -> Surface:
    """Curled teardrops with beaded borders and a flower inside, among tiny blossoms."""
    dark, pale, accent = rgb(base_colour), rgb(pattern_colour), rgb(accent_colour)
    colour = _blossoms(canvas, 7 * frequency, dark, pale, accent)
    colour = _teardrops(canvas, frequency, colour, dark, pale, accent)
    return _printed(canvas, colour, ground)


def _blossoms(canvas: Canvas, frequency: int, dark: Field, pale: Field, accent: Field) -> Field:
    cells = grid(canvas, canvas.cells(frequency, multiple=2), 0.5)
    petals = (0.14 + 0.1 * np.cos(5 * np.arctan2(cells.v, cells.u))) * cells.random(0.5, 1.5)
    ink = inside(canvas, petals / frequency - length(cells.u, cells.v))
    return mix(dark, cells.colours(pale, 0, 0, mix(pale, accent, 0.6)), ink)


def _teardrops(
    canvas: Canvas, frequency: int, colour: Field, dark: Field, pale: Field, accent: Field
) -> Field:
    # A teardrop is a row of shrinking discs along a hook.
    t = np.linspace(0, 1, 60, dtype=np.float32)[:, None, None]
    heading, step = 3.3 * t**2 - 0.45, 0.033 * (1 - 0.55 * t)
    u, v = np.cumsum(step * np.cos(heading), 0) - 0.42, np.cumsum(step * np.sin(heading), 0) - 0.05
    form = (0.5 * (1 - t) ** 1.5 + 0.07 - length(FORM_U - u, FORM_V - v)).max(0)
    rows, columns = canvas.cells(frequency, multiple=2)
    unit = 0.6 * min(extent(canvas)[0] / columns, extent(canvas)[1] / rows)
    angle = 0.85 + np.pi * (np.arange(rows * columns) % 2) + 0.12 * bell(canvas, rows * columns)
    drops = scatter(canvas, form[None], spaced(canvas, (rows, columns), 1), unit, angle=angle)
    # Only the pixels in a teardrop are painted, as one row.
    within = drops.form > 0
    inset, u, v = (each[within][None] for each in (drops.form, drops.u + 0.4, drops.v + 0.05))
    turn, radius, painted = np.arctan2(v, u), length(u, v), dark
    around = np.where(u < 0, turn * 0.45, np.sign(turn) * (0.71 + u))
    for edge, ink in (
        (inset - 0.065 + 0.04 * abs(np.sin(around * 30)), pale),
        (inset - 0.08, accent),
        (0.026 - length(inset - 0.125, zigzag(around * 12) / 12), pale),
        (inset - 0.17, pale),
        (inset - 0.19, dark),
        (np.minimum(inset - 0.23, 0.012 - zigzag(around * 14 + 3 * inset) / 14), pale),
        (0.29 - radius, dark),
        (0.12 + 0.13 * abs(np.cos(4 * turn)) - radius, pale),
        (0.09 - radius, accent),
        (0.035 - radius, pale),
    ):
        painted = mix(painted, ink, inside(canvas, edge * unit))
    colour[:, within] = painted[:, 0]
    return colour


@covers(
    "camouflage, camo, military, army, blotchy",
    desert_camouflage={"base_colour": "sand", "pattern_colour": "tan"},
    digital_camouflage={"style": "digital"},
)
def camouflage(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("blotches", 3, 9)] = 5,
    style: Annotated[
        Literal["woodland", "digital"], Option("The blotches' outline.", usual=True)
    ] = "woodland",
    base_colour: Annotated[
        str, colour_of("the ground", khaki="#8f8760", sand="#c2b08a", grey="#9a9da1")
    ] = "khaki",
    pattern_colour: Annotated[
        str, colour_of("the blotches", green="#4b5c38", tan="#967a52", blue="#4a5a73")
    ] = "green",
) -> Surface:
    """Army cloth with interlocking blotches of four drab colours."""
    colour, blotch, (x, y) = rgb(base_colour), rgb(pattern_colour), coordinates(canvas)
    pixels = grid(canvas, canvas.cells(14 * frequency))
    for ink, share, scale in (
        (blotch, 0.5, 1),
        (blotch.mean() * triple(1.2, 0.92, 0.7), 0.3, 1),
        (0.45 * blotch, 0.15, 1.5),
    ):
        field = noise(canvas, frequency * scale, 4.5 * frequency * scale, 0.8, 1.8) - level(share)
        if style == "digital":
            mask = ramp(
                sample(canvas, field, x - pixels.u, y - pixels.v) + pixels.random(-0.4, 0.4),
                0,
                0.01,
            )
        else:
            mask = inside(canvas, contour(canvas, field))
        colour = mix(colour, ink, mask)
    return _printed(canvas, colour, "cloth")


@covers(
    "swirls, swirly, marbled paper, psychedelic, fluid art",
    spiralled={"style": "spirals"},
    spirals={"style": "spirals"},
)
def swirls(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("eddies", 2, 6)] = 3,
    style: Annotated[
        Literal["marbled", "spirals"], Option("How the colours were stirred.", usual=True)
    ] = "marbled",
    base_colour: PaleInk = "cream",
    pattern_colour: DarkInk = "teal",
    accent_colour: Annotated[str, colour_of("the thin streaks", **DYES)] = "orange",
) -> Surface:
    """Marbled paper: bands of ink that have been stirred into eddies or spirals."""
    pale, dark, accent = rgb(base_colour), rgb(pattern_colour), rgb(accent_colour)
    if style == "spirals":
        coils = stones(canvas, frequency + 1, at=wander(canvas, 0.003, 4), jitter=0.6)
        phase = 8 * frequency * length(coils.u, coils.v) + np.arctan2(coils.v, coils.u) / TURN * (
            2 * coils.some(0.5) - 1
        )
        ink = np.maximum(
            line(canvas, zigzag(phase) / (8 * frequency), 0.06 / frequency),
            line(canvas, coils.edge, 0.04 / frequency),
        )
        return _printed(
            canvas,
            mix(
                pale,
                mix(dark, accent, coils.some(0.25) * inside(canvas, coils.edge - 0.02 / frequency)),
                ink,
            ),
            "paper",
        )
    # Follow a flow with no sources, which stretches the bands and never tears them.
    across, down = slopes(
        canvas, noise(canvas, 0.8 * frequency, 2.5 * frequency, 1.6) * (0.006 / frequency**2)
    )
    x, y = coordinates(canvas)
    for _ in range(6):
        x, y = x + sample(canvas, down, x, y), y - sample(canvas, across, x, y)
    bands = sample(canvas, noise(canvas, 2 * frequency, 90, 0.55, 6), x, y)
    colour = gradient(
        0.5 + 0.24 * bands, 0.5 * dark, dark, dark, paler(dark, 0.4), pale, pale, accent, pale, dark
    )
    return _printed(canvas, colour, "paper")


@covers(
    "splatter, paint splatter, spattered, splashes, sprinkled, ink spots",
    confetti={"style": "confetti"},
    sprinkles={"style": "sprinkles"},
)
def splatter(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("large spots", 4, 12)] = 6,
    style: Annotated[
        Literal["paint", "confetti", "sprinkles"], Option("What was thrown.", usual=True)
    ] = "paint",
    variation: Annotated[float, amount_of("How much the spots differ in hue.")] = 0.6,
    base_colour: PaleInk = "white",
    pattern_colour: Annotated[str, colour_of("the spots", **DYES)] = "red",
) -> Surface:
    """Drops of paint, confetti or sugar sprinkles, thrown on paper."""
    paper = _printed(canvas, rgb(base_colour) + canvas.blank(), "paper")
    first = rgb(pattern_colour)
    inks = [
        mix(first, rgb(each), min(1.6 * variation, 1))
        for each in ("#2f66a8", "#e0b53a", "#2e8a6b", "#d9668a")
    ]
    if style != "paint":
        long = style == "sprinkles"
        form = rounded(1 - FORM_U**8 - FORM_V**2)[None] if long else np.minimum(6 * OVAL, 1)
        bits = scatter(
            canvas,
            form,
            strewn(canvas, 22 * frequency**2),
            (0.16 if long else 0.08) / frequency,
            aspect=4.0 if long else 1.0,
            thickness=1.5 if long else 0.08,
            tilt=0.12,
        )
        paper.height = paper.height + bits.height
        return paper.coat(bits.mask, bits.colours(first, 0.06, 0.03, *inks), 0.45)
    for ink in (*inks[:2], first):
        places = strewn(canvas, 45 * frequency**2)
        size = uniform(canvas, len(places[0]))
        drops = scatter(
            canvas, OVAL, places, 0.013 / frequency / (1.003 - size) ** 0.58, thickness=1
        )
        wet = blur(canvas, np.sqrt(drops.height), 0.002) + 0.012 * noise(
            canvas, 30, 150, 0.3
        ) * ramp(blur(canvas, drops.mask, 0.012) * 7)
        flung = veins(canvas, noise(canvas, 1.5, 4, 1.5), 0.003 * (noise(canvas, 3, 60, 0.6) - 0.3))
        mask = np.maximum(ramp(wet + 0.004 * noise(canvas, 3, 12), 0.022, 0.028), flung)
        paper.height = paper.height + 0.0004 * mask
        paper.coat(mask, ink * (1.05 - 1.5 * wet), 0.4)
    return paper


@covers("crosshatch, crosshatched, hatching, pencil, sketch, scribble")
def crosshatch(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("strokes", 25, 70)] = 44,
    density: Annotated[float, amount_of("How dark the shading is.", 0.3, 0.8)] = 0.55,
    base_colour: PaleInk = "white",
    pattern_colour: DarkInk = "black",
) -> Surface:
    """Pen strokes on paper, in sets of slanting lines that cross."""
    ink, tooth = 0.0, noise(canvas, 120, 600, 0)
    for angle, across, down in ((45, 1, 1), (-45, -1, 1), (0, 0, 1.4)):
        x, y = in_cells(canvas, canvas.cells(frequency * down / 1.4))
        phase = across * x + y + 0.2 * noise(canvas, frequency / 5, frequency, 0.4, 9, angle)
        pressure = (
            noise(canvas, frequency / 3, frequency, 0, 7, angle)
            + 0.7 * noise(canvas, 2, 6)
            - 1.3 * (not across)
        )
        stroke = line(
            canvas, zigzag(phase) / frequency, 0.3 / frequency * ramp(pressure + 3 * density, 0, 3)
        )
        ink = 1 - (1 - ink) * (1 - stroke * ramp(tooth, -4, 1))
    return _printed(canvas, mix(rgb(base_colour), rgb(pattern_colour), ink), "paper")
