"""Substances that several families and layers are made of."""

import numpy as np

from texturist.procedural.blocks.colours import WARM, gradient, mix, mottled, triple
from texturist.procedural.blocks.elements import uniform
from texturist.procedural.blocks.fields import Field, hollows, ramp, sample
from texturist.procedural.blocks.layouts import Layout
from texturist.procedural.blocks.marks import flaked
from texturist.procedural.blocks.noise import noise, specks
from texturist.procedural.blocks.pieces import chip_forms, scatter, strewn
from texturist.procedural.blocks.threads import Weave
from texturist.procedural.canvas import Canvas
from texturist.procedural.surface import Surface


def grimy(canvas: Canvas, surface: Surface, radius: float, amount: float) -> Surface:
    """Darken the hollows and lighten the ridges, as dirt and weather do."""
    below = np.clip(hollows(canvas, surface.height, radius), -1.5, 2.5)
    surface.colour = surface.colour * (1 - amount * below)
    return surface


def joints(canvas: Canvas, colour: Field, height: Field, coarse: float = 1) -> Surface:
    """Mortar, grout or earth at this height: sandy, and trowelled unevenly."""
    sand = noise(canvas, 14, 600, 0.55)
    tone = mottled(canvas, colour, 0.09 * coarse, 0.08 * coarse, 5)
    return Surface(tone, height + 0.0006 * coarse * sand, 0.92)


def stone_faces(
    canvas: Canvas, laid: Layout, colour: Field, variation: float, rough: float
) -> Surface:
    """Each element as its own piece of weathered stone, around a height of 0."""
    at = laid.places()
    split = sample(canvas, flaked(1.1 * noise(canvas, 6, 250, 0.8, 1.8), 3), *at)
    stain = sample(canvas, noise(canvas, 6, 300, 0.3, 1.6), *at)
    grit = noise(canvas, 40, 700, 0.35)
    tone = laid.colours(colour, 0.22 * variation, 0.1 * variation)
    tone *= 1 + 0.075 * stain + 0.03 * split + 0.05 * grit
    tone = mix(
        tone,
        tone * triple(1.02, 0.9, 0.76),
        1.4 * variation * ramp(stain + laid.random(-2, 0.5), -0.5, 2),
    )
    height = rough * (0.0016 * split + 0.00028 * grit)
    faces = Surface(mottled(canvas, tone, 0.05, 0.08), height, 0.74 + 0.04 * stain)
    return faces.carve(specks(canvas, 130, 0.025), 0.0005 * rough, 0.3)


def loose_stones(
    canvas: Canvas,
    colour: Field,
    count: float,
    radius: float,
    bed: Field,
    variation: float = 0.5,
    heap: float = 0,
) -> Surface:
    """Broken stones of about this radius, mostly smaller, on a bed or `heap` radii deep."""
    places = strewn(canvas, count)
    size, aspect, lift = uniform(canvas, 3, len(places[0]))
    radii, lift = radius * 0.42 / (1 - 0.72 * size), heap * radius * lift
    laid = scatter(
        canvas,
        chip_forms(canvas),
        places,
        radii,
        aspect=1 + 0.7 * aspect,
        thickness=0.55,
        lift=lift,
        tilt=0.2,
    )
    tone = laid.colours(
        colour, 0.26 * variation, 0.1 * variation, colour, colour * (1 + 0.1 * variation * WARM)
    )
    grit = noise(canvas, min(0.5 / radius, 120), 700, 0.2)
    tone *= (0.72 + 0.36 * laid.form) * (1 + grit * laid.random(0.04, 0.12))
    height = bed + laid.height + 0.018 * radius * grit - (1 - laid.mask) * (radius + 0.01)
    return Surface(tone, height, 0.78)


def earth(canvas: Canvas, colour: Field, relief: float = 0.5) -> Surface:
    """Crumbly soil, paler where it stands high and has dried."""
    lumps, crumbs = noise(canvas, 3, 60, 0.8), noise(canvas, 45, 600, 0.45)
    crumbs *= 0.45 + ramp(noise(canvas, 4, 40), -1, 1.5)
    tone = mottled(canvas, colour, 0.06, 0.07) * (1 + 0.04 * lumps + 0.07 * crumbs)
    return Surface(tone, (0.3 + relief) * (0.003 * lumps + 0.0007 * crumbs), 0.92)


def cushions(canvas: Canvas, colour: Field, frequency: float = 14) -> Surface:
    """Moss: soft mounds of tiny shoots, yellow on top and brown below."""
    mounds = abs(noise(canvas, frequency / 2, 2.5 * frequency, 0.8)) + 0.5 * noise(
        canvas, 3, frequency
    )
    shoots = noise(canvas, 80, 900, 0.05)
    light = 0.3 + 0.13 * mounds + 0.17 * shoots + 0.07 * noise(canvas, 4, 80, 0.2)
    tone = gradient(
        light,
        colour * triple(0.5, 0.42, 0.5),
        colour,
        colour * triple(1.45, 1.3, 1.1),
        colour * triple(1.9, 1.55, 1.8),
    )
    return Surface(tone, 0.045 * mounds / frequency + 0.0004 * shoots, 0.92)


def corrosion(canvas: Canvas, colour: Field) -> Surface:
    """Rust: dark scabs that flake, in a bloom of orange powder."""
    scale, grit = noise(canvas, 6, 400, 0.35), noise(canvas, 70, 700, 0.2)
    scabs = flaked(1.1 * noise(canvas, 10, 250, 0.6), 6)
    light = 0.45 + 0.13 * scale - 0.09 * scabs + 0.08 * grit
    tone = gradient(
        light,
        colour * triple(0.4, 0.5, 0.62),
        colour * triple(0.72, 0.75, 0.82),
        colour,
        colour * triple(1.32, 1.38, 1.2),
    )
    return Surface(tone, 0.0005 * scabs + 0.00018 * grit, 0.86 + 0.04 * scale)


def cloth(canvas: Canvas, woven: Weave, colour: Field, fuzz: float = 0.5) -> Surface:
    """Finish a weave with a nap of fibres and a few soft creases."""
    nap = noise(canvas, 120, 800, 0)
    creases = noise(canvas, 3, 30, 1.1, 2, 70)
    colour = colour * (1 + 0.09 * fuzz * nap + 0.015 * noise(canvas, 3, 60, 0.2))
    return Surface(
        colour, 0.7 * woven.height + 0.0001 * fuzz * nap + 0.0007 * creases, 0.85 + 0.03 * nap
    )
