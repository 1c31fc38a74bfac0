"""Bare ground: stones, earth, sand, snow, ice and water."""

from typing import Annotated

import numpy as np

from texturist.core.registry import Option
from texturist.procedural.blocks.colours import mix, mottled, rgb, triple
from texturist.procedural.blocks.elements import uniform
from texturist.procedural.blocks.fields import blur, hollows, inside, line, ramp, sample, slopes
from texturist.procedural.blocks.layouts import stones
from texturist.procedural.blocks.marks import cracks, flaked, forking, scratches
from texturist.procedural.blocks.noise import level, noise, specks, wander, warp
from texturist.procedural.blocks.pieces import pebble_forms, scatter, spaced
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
from texturist.procedural.substances import earth, grimy, loose_stones
from texturist.procedural.surface import Surface


@covers("gravel, crushed stone, chippings, scree, rubble, ballast, grit")
def gravel(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("stones", 18, 60, 100)] = 34,
    variation: Variation = 0.5,
    base_colour: Annotated[str, colour_of("the stones", **STONES)] = "#8a8983",
) -> Surface:
    """A deep bed of sharp, crushed stones."""
    radius, colour = 0.85 / frequency, rgb(base_colour)
    bed = 0.2 * radius * noise(canvas, 4, 12)
    ground = Surface(mottled(canvas, 0.65 * colour, 0.1, 0.2), bed, 0.9)
    ground.fill(
        loose_stones(canvas, colour, 5.5 * frequency**2, radius, bed, variation, heap=0.45), 1e-5
    )
    return grimy(canvas, ground, 0.4 * radius, 0.06)


@covers("pebbles, river stones, shingle beach, riverbed, beach stones")
def pebbles(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("pebbles", 8, 24)] = 13,
    variation: Variation = 0.7,
    base_colour: Annotated[str, colour_of("the pebbles", **STONES)] = "#8a867e",
) -> Surface:
    """Smooth, rounded stones of many shades, heaped on finer ones."""
    colour = rgb(base_colour)
    speckle = noise(canvas, 60, 900, 0)
    veining = noise(canvas, 8, 200, 0.5, 4)
    heap = Surface(0.4 * colour * (1 + 0.2 * speckle), 0.0, 0.9)
    # Each course rests on the one below, and its pebbles are spaced so that few cut into another.
    for scale, lift, share, shade in (
        (3.2, 0, 1, 0.8),
        (1.5, 0.1, 1, 0.9),
        (1.05, 0.3, 0.8, 1),
        (0.75, 0.52, 0.3, 1.05),
    ):
        count = scale * frequency
        places = spaced(canvas, canvas.cells(1.08 * count, 1.15), 0.5, 0.45)
        size, aspect, kept = uniform(canvas, 3, len(places[0]))
        radius = np.where(kept < share, 0.42 + 0.26 * size, 1e-4) / count
        laid = scatter(
            canvas,
            pebble_forms(canvas),
            places,
            radius,
            aspect=1.1 + 0.6 * aspect,
            thickness=0.55,
            tilt=0.1,
        )
        figure = sample(
            canvas, veining, 0.03 * laid.v + laid.random(), 0.03 * laid.u + laid.random()
        )
        tone = laid.colours(shade * colour, 0.24 * variation, 0.12 * variation)
        tone *= (0.8 + 0.25 * laid.form) * (1 + speckle * laid.random(0.03, 0.13) + 0.05 * figure)
        height = (laid.height + lift / frequency + 0.00005 * speckle) * laid.mask - 0.001
        heap.fill(Surface(tone, height + 0.002 * laid.mask, laid.random(0.45, 0.7)), 1e-5)
    heap.height = 0.8 * heap.height
    return heap


@covers(
    "soil, dirt, earth, ground, field",
    rocky_ground={"stoniness": 0.9, "base_colour": "tan"},
    trail={"stoniness": 0.7, "base_colour": "tan"},
    mud={"gloss": 0.85, "stoniness": 0.1, "relief": 0.9, "base_colour": "#4d3c2b"},
)
def soil(
    canvas: Canvas,
    *,
    stoniness: Annotated[float, amount_of("How many stones lie in it.", 0.1, 0.9)] = 0.45,
    relief: Relief = 0.5,
    gloss: Gloss = 0.05,
    base_colour: Annotated[
        str,
        colour_of(
            "the soil",
            brown="#64503c",
            black="#3a3027",
            tan="#94806a",
            red="#8a5339",
            grey="#6e675e",
        ),
    ] = "brown",
    stone_colour: Annotated[str, colour_of("the stones", **STONES)] = "buff",
) -> Surface:
    """Bare, crumbly earth with clods and half-buried stones."""
    ground = earth(canvas, rgb(base_colour), relief)
    bed = blur(canvas, ground.height, 0.006)
    dusty = mix(1.12 * rgb(stone_colour), rgb(base_colour), 0.35)
    drifts = noise(canvas, 3, 12)
    ground.fill(
        loose_stones(
            canvas, mix(dusty, rgb(base_colour), 0.6), 11000, 0.0055, bed + 0.0007 * drifts - 0.0007
        )
    )
    large = loose_stones(
        canvas,
        dusty,
        2200 * stoniness**1.5,
        0.012 + 0.012 * stoniness,
        bed + 0.0015 * drifts - 0.003,
    )
    large.colour = mix(
        large.colour, ground.colour, ramp(large.height - ground.height, 0.003, -0.001)
    )
    ground.fill(large)
    # Wet earth slumps, and loses its crumbs.
    ground.height = mix(ground.height, 2.2 * blur(canvas, ground.height, 0.003), 0.9 * gloss)
    ground.roughness = ground.roughness * (1 - 0.8 * gloss) + 0.08 * gloss * drifts
    return grimy(canvas, ground, 0.004, 0.06)


@covers("sand, dunes, desert, rippled, sandy", beach={"ripples": 0.1})
def sand(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("ripples", 8, 22)] = 13,
    ripples: Annotated[float, amount_of("From trodden and dimpled to rippled by the wind.")] = 0.85,
    relief: Relief = 0.5,
    base_colour: Annotated[
        str,
        colour_of(
            "the sand",
            yellow="#c2a97e",
            white="#d4c9b0",
            orange="#bd8450",
            grey="#8f897c",
            black="#3d3b39",
        ),
    ] = "yellow",
) -> Surface:
    """Fine sand, in forking ripples or in soft dimples."""
    phase, strength = forking(canvas, frequency, 0.5, 25)
    crest = (
        0.6 - 2 * np.sqrt(np.sin(phase / 2 + 0.25 * np.cos(phase)) ** 2 + 0.02) + 0.7
    ) * strength
    dimples = -np.sqrt(noise(canvas, 0.6 * frequency, 3 * frequency, 1.2) ** 2 + 0.1) + 0.6 * noise(
        canvas, 0.5 * frequency, 60, 1.3
    )
    shape = mix(dimples, crest, min(1.15 * ripples, 1))
    grains = noise(canvas, 150, 900, -0.2)
    colour = mottled(canvas, rgb(base_colour), 0.018) * (1 + 0.085 * grains + 0.025 * shape)
    ground = Surface(
        colour,
        0.17 * relief * shape / frequency + 0.00007 * grains + 0.002 * noise(canvas, 2, 80, 1.2),
        0.85,
    )
    return ground.coat(0.55 * specks(canvas, 220, 0.012), rgb(base_colour) * 0.35, 0.6)


@covers("cracked mud, dry earth, cracked, drought, parched, dried clay, salt flat")
def cracked_mud(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("plates", 4, 12)] = 7,
    joint: Annotated[float, amount_of("How wide the cracks are.", 0.25, 0.8)] = 0.5,
    base_colour: Annotated[
        str, colour_of("the mud", tan="#a38c6e", red="#9c6547", grey="#8c877d", white="#cfc8ba")
    ] = "tan",
) -> Surface:
    """Dried mud that has split into curling plates, with finer cracks across them."""
    size = 1 / frequency
    plates = stones(
        canvas,
        frequency,
        at=wander(canvas, 0.05 * size, 0.6 * frequency, 300, 1),
        rounding=0.07 * size,
    )
    ground = earth(canvas, rgb(base_colour), 0)
    edge = plates.edge - size * joint * np.maximum(
        0.055 + 0.022 * noise(canvas, frequency / 2, 150, 0.6), 0.01
    )
    curl = ramp(edge, 0.35 * size, 0) ** 2
    ground.colour = mix(ground.colour, rgb(base_colour), 0.25) * (
        plates.random(0.95, 1.04) + 0.07 * curl
    )
    ground.height = (
        0.7 * ground.height + size * curl * plates.random(0.01, 0.045) + plates.tilt(0.04)
    )
    ground.carve(plates.cut(cracks(canvas, 1.7 * frequency, 0.003, 0.75)), 0.002, 0.5)
    return ground.carve(inside(canvas, -edge, 0.03 * size), 0.1 * size, 0.45)


@covers("snow, snowy, snowdrift, powder, winter")
def snow(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("drifts", 2, 7)] = 4,
    relief: Relief = 0.5,
    base_colour: Annotated[str, colour_of("the snow", white="#e9eef4", grey="#cdd0d4")] = "white",
) -> Surface:
    """Wind-packed snow, with soft ridges, a grainy crust and blue hollows."""
    ridges = warp(canvas, noise(canvas, frequency, 3 * frequency, 1.2, 2, 15), 0.006, 8, 80)
    drifts = noise(canvas, frequency / 1.5, 50, 1.5, 1.5, 15) + 0.3 * flaked(1.2 * ridges, 2.2)
    grains = noise(canvas, 50, 700, 0.35) * (0.5 + ramp(noise(canvas, 4, 30), -1, 1))
    height = 0.05 * relief * drifts / frequency + 0.00022 * grains
    colour = rgb(base_colour) * (
        1 - triple(0.06, 0.035, 0.008) * ramp(hollows(canvas, height, 0.02), -0.5, 2)
    )
    return Surface(colour * (1 + 0.008 * grains), height, 0.65 - 0.45 * specks(canvas, 250, 0.03))


@covers("ice, frozen, icy, glacier, frozen lake, frost")
def ice(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("long cracks", 2, 7)] = 4,
    frost: Annotated[float, amount_of("How much of it is frosted white.", 0.05, 0.6)] = 0.15,
    base_colour: Annotated[
        str,
        colour_of(
            "the clear ice", blue="#44728e", pale="#9fc0d1", black="#1f3642", green="#548f8f"
        ),
    ] = "blue",
) -> Surface:
    """Thick, clear ice with white cracks, trapped bubbles and patches of frost."""
    white, at = rgb("#e1edf2"), wander(canvas, 0.004, 3, 200, 0.8)
    colour = rgb(base_colour) * (1 + 0.1 * noise(canvas, 2, 40, 0.9))
    feathers = noise(canvas, 25, 500, 0.2)
    broken = 0.0
    for scale, strength in ((1, 0.8), (2.3, 0.4)):
        slabs = stones(canvas, frequency * scale, 1.5, at)
        # A crack is a sheet that slants down into the ice, and so fades to one side.
        sheet = np.exp(-slabs.edge * slabs.random(40, 300) * scale) * ramp(
            slabs.tilt(40) + 0.3 * feathers, -0.5, 2
        )
        crack = line(canvas, slabs.edge, 0.0018) * ramp(noise(canvas, 4, 60), -1, 1)
        colour = mix(colour * slabs.random(0.94, 1.06), white, strength * ramp(0.7 * sheet + crack))
        broken = broken + strength * crack
    sheet = Surface(colour, 0.0006 * noise(canvas, 4, 40, 1.2) - 0.0004 * broken, 0.08)
    sheet.coat(0.6 * specks(canvas, 160, 0.02), white, 0.1)
    rime = 0.7 * ramp(
        noise(canvas, 2, 900, 0.05, 1.6, 30) - level(frost), -0.8, 2.5
    ) + 0.8 * scratches(canvas, 350, 0.15, 0.001)
    sheet.height += 0.0001 * rime * feathers
    return sheet.coat(0.8 * ramp(rime), white, 0.6)


@covers("water, sea, ocean, waves, lake, pool, ripples")
def water(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("waves", 4, 12)] = 6,
    relief: Relief = 0.5,
    foam: Annotated[
        float, Option("How much foam lies on the crests.", 0, 1, (0.2, 0.7), usual=True)
    ] = 0.15,
    base_colour: Annotated[
        str,
        colour_of(
            "the water", blue="#1f5573", turquoise="#2b8f99", green="#345247", black="#15252e"
        ),
    ] = "blue",
) -> Surface:
    """Open water with sharp-crested waves, wind ripples and streaks of foam."""
    swell = noise(canvas, 0.8 * frequency, 4 * frequency, 1.2, 2, 10)
    # Waves are sharp at the crest and round in the trough.
    chop = -np.sqrt(noise(canvas, 2 * frequency, 7 * frequency, 1, 2.2, -12) ** 2 + 0.03)
    gusts = noise(canvas, 45, 350, 0.75, 2.5) * ramp(noise(canvas, 3, 10, 1, 2), -1.5, 1.5)
    waves = swell + 0.12 * swell**2 + 0.42 * chop + 0.08 * gusts
    # Slopes that face away mirror more of the sky.
    sky = ramp(slopes(canvas, waves)[1] / frequency, -3, 45)
    colour = mix(rgb(base_colour) * (0.95 + 0.09 * swell), rgb("#a9c6d6"), 0.6 * sky)
    sea = Surface(colour, 0.04 * relief * waves / frequency, 0.12)
    froth = abs(noise(canvas, 25, 300, 0.6, 1.6))
    spread = 0.6 * (swell + chop + 0.8) + 0.7 * noise(canvas, 3, 500, 0.2) - level(0.4 * foam**1.5)
    return sea.coat(0.85 * ramp(spread - 0.9 * froth, -0.7, 1), rgb("#dfe8ea"), 0.6)
