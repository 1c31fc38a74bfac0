"""Giving pictures one mean luminance and one RMS contrast, and measuring what they have."""

from typing import NamedTuple

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.images.pixels import LUMA
from texturist.workflows.stimuli.display import Display

CLIPPED = 0.001
"""The share of an image's pixels that the chosen contrast may push out of the display's range."""

_ROUNDS, _TOLERANCE, _TOLERANCE_WITHOUT_DITHER = 16, 2e-4, 2e-3


class Levels(NamedTuple):
    mean: float
    """Luminance, as a share of white's."""
    contrast: float
    """RMS contrast: the standard deviation of luminance divided by its mean."""


def luminance(light: Array) -> Array:
    return light if light.ndim == 2 else light @ np.asarray(LUMA, float)


def _shown(light: Array, surface: Array | None) -> Array:
    """The pixels of the surface, as a picture of one row."""
    return light if surface is None else light[surface][None]


def levels_of(light: Array, surface: Array | None) -> Levels:
    own = luminance(_shown(light, surface))
    return Levels(float(own.mean()), float(own.std() / (own.mean() or 1)))


def scaled_to_levels(light: Array, levels: Levels, surface: Array | None) -> Array:
    """Set the mean and the contrast by scaling about the mean colour, which keeps the hue."""
    own, colour = levels_of(light, surface), _shown(light, surface).mean((0, 1))
    if own.contrast < 1e-4:
        raise TexturistError("The image is flat, so it cannot be given a contrast. Leave it out.")
    scaled: Array = (
        (colour + (light - colour) * levels.contrast / own.contrast) * levels.mean / own.mean
    )
    return scaled


def max_contrast(light: Array, mean: float, display: Display, surface: Array | None) -> float:
    """The highest contrast at which no more than `CLIPPED` of its pixels leave the range."""
    unit = np.atleast_3d(scaled_to_levels(_shown(light, surface), Levels(mean, 1), None))
    colour = unit.mean((0, 1))
    room = np.where(unit > colour, 1 - colour, colour - display.levels[0])
    needs = (abs(unit - colour) / np.maximum(room, 1e-9)).max(2)
    return float(1 / np.quantile(needs, 1 - 0.8 * CLIPPED))


def equated(light: Array, levels: Levels, display: Display, surface: Array | None) -> Array:
    """Encode light for a display, adjusting it until rounding and clipping leave `levels` exact."""
    tried: list[tuple[float, Array]] = []
    target, dither = levels, np.zeros(())
    for number in range(2 * _ROUNDS):
        if number == _ROUNDS:
            if min(error for error, _ in tried) < _TOLERANCE_WITHOUT_DITHER:
                break
            # In a picture of few tones all pixels round the same way, so add dither.
            step = np.interp(levels.mean, display.levels[1:], np.diff(display.levels))
            target, dither = levels, step * (np.random.default_rng(0).random(light.shape) - 0.5)
        picture = display.picture(scaled_to_levels(light, target, surface) + dither)
        ratios = np.divide(levels, np.maximum(levels_of(display.light(picture), surface), 1e-9))
        tried.append((abs(ratios - 1).max(), picture))
        if tried[-1][0] < _TOLERANCE:
            break
        target = Levels(*(target * ratios.clip(0.5, 2)))
    return min(tried, key=lambda each: each[0])[1]
