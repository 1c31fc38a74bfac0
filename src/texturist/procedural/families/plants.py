"""What grows on the ground, and what falls on it."""

from typing import Annotated

import numpy as np

from texturist.core.registry import Option
from texturist.procedural.blocks.colours import WARM, mix, mottled, rgb, triple
from texturist.procedural.blocks.elements import uniform
from texturist.procedural.blocks.fields import TURN, ramp, shoulder, zigzag
from texturist.procedural.blocks.marks import scratches
from texturist.procedural.blocks.noise import noise, patches
from texturist.procedural.blocks.pieces import FORM_U, FORM_V, scatter, strands, strewn
from texturist.procedural.canvas import Canvas
from texturist.procedural.declaring import Variation, amount_of, colour_of, covers, number_of
from texturist.procedural.substances import cushions, earth, grimy
from texturist.procedural.surface import Surface


@covers(
    "grass, lawn, turf, meadow, pasture", dry_grass={"dryness": 0.9}, sparse_grass={"density": 0.3}
)
def grass(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("blades, end to end,", 14, 36, 48)] = 22,
    density: Annotated[float, Option("How thickly it grows.", 0, 1, (0.4, 1), usual=True)] = 1.0,
    dryness: Annotated[float, amount_of("The share of the blades that are dry.", 0.03, 0.5)] = 0.12,
    base_colour: Annotated[
        str,
        colour_of("the grass", green="#5f7833", dark="#445c2b", lime="#78933a", olive="#6b7038"),
    ] = "green",
    soil_colour: Annotated[str, colour_of("the soil", brown="#54422c", tan="#7d6a4d")] = "brown",
) -> Surface:
    """A lawn seen from above: tangled green blades, with dry ones among them."""
    size, lush = 1 / frequency, noise(canvas, 3, 24, 0.3)
    # Where it is thin, grass survives in tufts.
    tufts = patches(noise(canvas, 5, frequency, 0.2), density, 0.9)
    lean, width = 1.3 * noise(canvas, 6, 24), 0.078 * size
    blades = strands(
        canvas, 44 * frequency**2, 0.55 * size, width, 0.12 * size, lean, 1.5, thriving=tufts
    )
    green = blades.colours(rgb(base_colour), 0.12, 0.1) * (1 + 0.04 * lush + 0.03 * WARM * lush)
    dry = ramp(blades.random() + 0.05 * lush, dryness + 0.05, dryness - 0.05)
    high = ramp(blades.height, 0.04 * size, 0.36 * size)
    colour = mix(green, rgb("#b5a26b"), 0.9 * dry) * (0.5 + 0.7 * high)
    ground = earth(canvas, rgb(soil_colour), 0)
    ground.height += 0.28 * blades.height
    return ground.coat(blades.mask, colour, 0.55 + 0.2 * dry).antialias(canvas, width)


@covers("moss, mossy ground, lichen, algae")
def moss(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("cushions", 7, 22)] = 12,
    dryness: Annotated[float, amount_of("The share that has turned brown.", 0.03, 0.4)] = 0.15,
    base_colour: Annotated[
        str,
        colour_of("the moss", green="#4a6320", dark="#344a1f", yellow="#6e7526", grey="#6f7a5e"),
    ] = "green",
) -> Surface:
    """A carpet of moss in soft cushions, with a few dead needles on it."""
    carpet = cushions(canvas, rgb(base_colour), frequency)
    shoots = strands(canvas, 26000, 0.006, 0.0022, 0.002, rise=0.3)
    carpet.colour *= 0.72 + 95 * shoots.height
    carpet.height += 0.3 * shoots.height
    carpet.antialias(canvas, 0.0022)
    dead = patches(noise(canvas, 4, 200, 0.3), dryness, 0.8)
    carpet.colour = mix(carpet.colour, carpet.colour.mean(0) * triple(1.45, 1.15, 0.6), 0.55 * dead)
    return carpet.coat(ramp(2 * scratches(canvas, 70, 0.04, 0.002)), rgb("#80653f"), 0.7)


@covers(
    "leaves, autumn leaves, fallen leaves, leaf litter, forest floor",
    foliage={"base_colour": "green", "variation": 0.3},
    hedge={"base_colour": "green", "variation": 0.3, "frequency": 16},
)
def leaves(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("leaves, end to end,", 5, 14)] = 8,
    variation: Variation = 0.65,
    base_colour: Annotated[
        str,
        colour_of(
            "the leaves",
            brown="#8f6035",
            orange="#b56a28",
            yellow="#b8963a",
            red="#8f3a26",
            green="#4d6630",
        ),
    ] = "brown",
) -> Surface:
    """A thick layer of veined, curling leaves."""
    size, places = 1 / frequency, strewn(canvas, 13 * frequency**2)
    scale, lift = uniform(canvas, 2, len(places[0]))
    lobes = np.linspace(0.02, 0.13, 5, dtype=np.float32)[:, None, None] * np.sin(
        19 * FORM_U - 6 * abs(FORM_V)
    )
    outline = (1 - ((FORM_U - 0.08) / 0.9) ** 2) * (0.88 - 0.25 * FORM_U) * (1 + lobes)
    stalk = np.minimum(0.04 - abs(FORM_V), -FORM_U)
    forms = np.maximum(outline - abs(FORM_V), stalk)
    laid = scatter(
        canvas,
        forms,
        places,
        size * (0.4 + 0.35 * scale),
        aspect=1.8,
        thickness=0.02,
        lift=0.3 * size * lift,
        tilt=0.1,
    )
    side = abs(laid.v)
    ribs = zigzag(4 * laid.u - 2.2 * side + 0.25 * np.sign(laid.v))
    vein = np.maximum(
        ramp(side, 0.045, 0.01), 0.6 * canvas.sharpness(12 * frequency) * ramp(ribs, 0.09, 0.02)
    )
    own = rgb(base_colour)
    blotch = noise(canvas, 2 * frequency, 400, 0.35)
    colour = laid.colours(
        own,
        0.24 * variation,
        0.16 * variation,
        own,
        own * (1 + variation * triple(0.2, 0.36, 0.12)),
    )
    colour *= (
        1
        + 0.06 * blotch
        + 0.22 * vein
        - 0.18 * ramp(laid.form, 0.2, 0)
        + laid.v * laid.random(-0.1, 0.1)
    )
    colour = mix(
        colour,
        colour * triple(0.55, 0.48, 0.5),
        variation * ramp(blotch + laid.random(-1.5, 1), 0.9, 1.8),
    )
    curl = size * (
        laid.v**2 * laid.random(-0.05, 0.09) + 0.014 * side * shoulder(ribs, 0.5) + 0.002 * blotch
    )
    pile = Surface(
        mix(rgb("#2b2118"), colour, laid.mask), 0.55 * laid.height + curl, laid.random(0.5, 0.75)
    )
    pile.colour *= 0.5 + 0.6 * ramp(laid.height, 0.1 * size, 0.38 * size)
    return grimy(canvas, pile, 0.05 * size, 0.06)


@covers(
    "straw, hay, fibrous, matted, nest",
    thatch={"order": 0.9, "base_colour": "grey"},
    pine_needles={"base_colour": "brown", "frequency": 10},
)
def straw(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("stalks, end to end,", 4, 10)] = 5,
    order: Annotated[float, amount_of("From tangled to combed downwards.")] = 0.15,
    variation: Variation = 0.5,
    base_colour: Annotated[
        str,
        colour_of("the stalks", yellow="#c4a662", grey="#94866b", brown="#8c5f38", green="#969654"),
    ] = "yellow",
) -> Surface:
    """A mat of dry, golden stalks."""
    size = 1 / frequency
    flow = TURN / 4 + 1.2 * (1 - order) * noise(canvas, 2, 6)
    stalks = strands(
        canvas,
        230 * frequency**2,
        0.55 * size,
        0.024 * size,
        0.1 * size,
        flow,
        0.06 + 1.3 * (1 - order),
        0.3,
        0.04,
    )
    colour = stalks.colours(rgb(base_colour), 0.22 * variation, 0.1 * variation)
    node = ramp(abs(stalks.u - stalks.random(-2, 2)), 0.04, 0.01)
    colour *= (0.3 + 0.8 * ramp(stalks.height, 0.04 * size, 0.14 * size)) * (
        0.85 + 0.2 * stalks.form - 0.25 * node
    )
    mat = Surface(
        mottled(canvas, colour, 0.04, 0.04), 0.45 * stalks.height, stalks.random(0.4, 0.7)
    )
    return mat.antialias(canvas, 0.024 * size)
