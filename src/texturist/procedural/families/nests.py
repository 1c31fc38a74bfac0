"""What animals build."""

from typing import Annotated

import numpy as np

from texturist.procedural.blocks.colours import mix, mottled, paler, rgb, triple
from texturist.procedural.blocks.fields import (
    TURN,
    ease,
    fraction,
    length,
    line,
    ramp,
    sample,
    zigzag,
)
from texturist.procedural.blocks.layouts import hexagons, stones
from texturist.procedural.blocks.marks import scratches
from texturist.procedural.blocks.noise import level, noise, wander
from texturist.procedural.canvas import Canvas
from texturist.procedural.declaring import (
    amount_of,
    colour_of,
    covers,
    number_of,
)
from texturist.procedural.surface import Surface


@covers("honeycomb, honeycombed, beehive, hexagons, wax, honey")
def honeycomb(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("cells", 7, 20)] = 11,
    capped: Annotated[float, amount_of("The share of the cells that are sealed.", 0.02, 0.6)] = 0.2,
    base_colour: Annotated[
        str, colour_of("the wax", yellow="#dbb25c", white="#e0d5b0", brown="#8f6230")
    ] = "yellow",
) -> Surface:
    """Six-sided cells of wax, some shining with honey and some sealed."""
    size = 1 / frequency
    (x, y) = wander(canvas, 0.014 / frequency, frequency / 2, 100, 0.8)
    cells = hexagons(canvas, frequency, (x, y), 0.16 * size)
    crumbs = noise(canvas, 30, 400, 0.5)
    edge = cells.edge * frequency + 0.006 * crumbs
    wax = mottled(canvas, rgb(base_colour), 0.04) * (1 + 0.03 * crumbs)
    well, filled = ease(edge, 0.04, 0.12), cells.random(0.06, 0.3)
    bowl = 1 - (length(cells.u, cells.v) * (2 * frequency)) ** 2
    comb = Surface(wax, size * (0.008 * crumbs * (1 - well) - well * (filled + 0.12 * bowl)), 0.5)
    honey = (
        rgb(base_colour)
        * triple(0.95, 0.72, 0.25)
        * (1 - triple(1.3, 1.8, 2) * filled)
        * (0.8 + 0.3 * bowl)
    )
    comb.coat(well, honey, 0.12)
    sealed = ramp(
        sample(canvas, noise(canvas, 2, 5), x - cells.u, y - cells.v)
        + cells.random(-0.4, 0.4)
        - level(capped),
        0,
        0.01,
    )
    del cells, x, y
    comb.height = mix(comb.height, size * (0.07 * bowl + 0.007 * crumbs - 0.02), sealed * well)
    return comb.coat(sealed * well, paler(wax, 0.25), 0.55)


@covers("cobweb, cobwebbed, spider web, web, gossamer")
def cobweb(
    canvas: Canvas,
    *,
    frequency: Annotated[int, number_of("webs", 2, 4)] = 2,
    age: Annotated[float, amount_of("How torn and dusty they are.", 0.1, 0.8)] = 0.4,
    base_colour: Annotated[str, colour_of("the silk", white="#e3e2de", grey="#a8a59e")] = "white",
) -> Surface:
    """Spiders' orb webs, with sagging threads and nothing behind them."""
    webs = stones(canvas, frequency, at=wander(canvas, 0.002, 4), jitter=0.7)
    radius, turn = length(webs.u, webs.v), np.arctan2(webs.v, webs.u)
    spoke = (turn + 0.07 * np.sin(5 * turn + webs.random(0, TURN)) + 0.1 * np.sin(2 * turn)) * (
        17 / TURN
    )
    between = fraction(spoke)
    rings = (
        radius * (1 + 0.13 * between * (1 - between) + 0.05 * np.sin(3 * turn)) * 26 * frequency
        + spoke / 17
    )
    rings += (
        0.22 * np.sin(1.7 * np.rint(rings) + 2.4 * np.floor(spoke)) * (1 - between)
        + 0.22 * np.sin(1.7 * np.rint(rings) + 2.4 * np.floor(spoke + 1)) * between
    )
    torn = noise(canvas, 5, 30)
    silk = line(canvas, zigzag(rings) / (26 * frequency), 0.0013) * ramp(
        torn - level(1 - 0.4 * age), 0, 0.2
    )
    silk = np.maximum(
        silk, line(canvas, np.minimum(zigzag(spoke) * radius * (TURN / 17), webs.edge), 0.0019)
    )
    dust = age * (
        scratches(canvas, 300, 0.2, 0.0007) + 0.25 * ramp(torn + 0.5 * noise(canvas, 30), 0.5, 3)
    )
    return Surface(rgb(base_colour), 0.0004 * silk, 0.5, opacity=ramp(silk + dust))
