"""Colour ramps: an albedo for each height."""

import re
from collections.abc import Sequence

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError, check_choice
from texturist.core.registry import split_names
from texturist.images.colour import from_linear, to_linear
from texturist.images.pixels import as_rgb, to_grey
from texturist.images.validation import shrink_to

# sRGB colours, from the lowest ground to the highest.
RAMPS = {
    "stone": ("#4a4640", "#857f75", "#bdb7ab"),
    "sand": ("#8f7248", "#c7a976", "#e8d6ae"),
    "clay": ("#5c2f1e", "#a35a38", "#d29468"),
    "wood": ("#3b2414", "#7d5230", "#b98a55"),
    "moss": ("#26301a", "#55682f", "#9aab62"),
    "denim": ("#18243b", "#35507e", "#8aa3c7"),
    "grey": ("#404040", "#d0d0d0"),
}

_STOPS = 9
_PAINTED_SHARE = 0.75  # the albedo gets this fraction of a photo's contrast; shading adds the rest


def ramp_colours(ramp: str | Sequence[str]) -> Array:
    """(stops, 3) in sRGB, from a name in `RAMPS` or from colours such as "#402818,#d0b080"."""
    stops = split_names(ramp)
    is_colour = [re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", str(s).lower()) for s in stops]
    if len(stops) == 1 and not is_colour[0]:
        return ramp_colours(RAMPS[check_choice("ramp", str(stops[0]).lower(), RAMPS)])
    if not stops or not all(is_colour):
        raise TexturistError(f"ramp must be a name, or colours like #402818,#d0b080; not {ramp!r}.")
    digits = [m[1] if len(m[1]) == 6 else "".join(2 * d for d in m[1]) for m in is_colour if m]
    return np.array([[level / 255 for level in bytes.fromhex(each)] for each in digits])


def ramp_text(colours: Array) -> str:
    levels = np.round(255 * colours.clip(0, 1)).astype(np.uint8)
    return ",".join(f"#{stop.tobytes().hex()}" for stop in levels)


def ramp_table(ramp: str | Sequence[str]) -> Array:
    """A look-up table of 4096 sRGB colours, interpolated in linear light between the stops."""
    light = to_linear(ramp_colours(ramp))
    steps, places = np.linspace(0, 1, 4096), np.linspace(0, 1, len(light))
    table = np.stack([np.interp(steps, places, channel) for channel in light.T], 1)
    return from_linear(table).astype(np.float32)


def painted(heights: Picture, table: Array) -> Picture:
    albedo: Picture = table.take(np.rint(heights * (len(table) - 1)).astype(np.uint16), 0)
    return albedo


def colours_from(photo: Picture, heights: Picture) -> Array:
    """Ramp stops that give these heights the photo's distribution of colours, dark to light."""
    small = shrink_to(photo, 256**2)
    pixels = as_rgb(small).reshape(-1, 3)[np.argsort(to_grey(small).ravel())]
    bands = np.array([band.mean(0) for band in np.array_split(pixels, 32)])
    levels = np.linspace(0, 1, _STOPS)
    sample = np.sort(heights[:: 1 + len(heights) // 128].ravel())
    # Ranks are averaged over half a stop each way, so a flat floor gets the middle of its ranks.
    ranks = np.searchsorted(sample, levels + np.array([[-0.5], [0.5]]) / _STOPS).mean(0)
    stops = bands[(ranks / len(sample) * 32).astype(int).clip(0, 31)]
    usual = painted(sample, ramp_table(ramp_text(stops))).mean(0)
    colours: Array = pixels.mean(0) + _PAINTED_SHARE * (stops - usual)
    return colours
