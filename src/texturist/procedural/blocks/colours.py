"""Colours, and the unevenness that real surfaces have."""

import numpy as np

from texturist.procedural.blocks.fields import Field, ramp
from texturist.procedural.blocks.noise import noise
from texturist.procedural.canvas import Canvas


def triple(red: float, green: float, blue: float) -> Field:
    """A colour, or a factor for each of a colour's channels."""
    return np.array([red, green, blue], np.float32).reshape(3, 1, 1)


WARM, GREEN = triple(0.6, 0, -0.9), triple(-0.4, 0.4, -0.5)
"""The directions in which natural colours mostly vary, besides their lightness."""


def rgb(colour: str) -> Field:
    """A colour from "#rrggbb"."""
    return triple(*(level / 255 for level in bytes.fromhex(colour[1:])))


def mix(under: Field, over: Field, mask: Field) -> Field:
    """`under` where the mask is 0, and `over` where it is 1."""
    blend = over - under
    if np.shape(blend) == np.broadcast_shapes(np.shape(blend), np.shape(mask)):
        blend *= mask  # in place, as a large new array costs more than the arithmetic
    else:
        blend = blend * mask
    blend += under
    return blend


def paler(colour: Field, amount: Field) -> Field:
    """A colour that is bleached towards a warm light grey."""
    return mix(colour, triple(0.86, 0.84, 0.8), amount)


def gradient(field: Field, *colours: Field) -> Field:
    """Colours at even steps along a field from 0 to 1."""
    stops = np.hstack(colours)[..., 0]
    places = np.linspace(0, len(colours) - 1, 1024)
    table = np.array([np.interp(places, range(len(colours)), each) for each in stops], np.float32)
    return table.take((ramp(field) * 1023).astype(np.intp), 1)


def mottled(
    canvas: Canvas, colour: Field, amount: float, grain: float = 0, low: float = 3
) -> Field:
    """A colour with clouds, sharp-edged stains and a drift of hue, and with a fine grain.

    `amount` and `grain` are relative deviations of lightness. Scans of mineral surfaces have about
    0.05 to 0.15 of each.
    """
    clouds = noise(canvas, low, 400, 0.15)
    stains = noise(canvas, 1.5 * low, 200, 0.45)
    light = 1 + amount * (0.7 * clouds + ramp(stains, 0.5, 0.9) - ramp(stains, -0.7, -1.3))
    if grain:
        light += grain * noise(canvas, 110, 900, -0.15)
    tinted = WARM * (0.15 * amount * noise(canvas, low, 60, 0.4))
    tinted += light
    tinted *= colour
    return tinted
