"""Giving pictures one mean luminance and one RMS contrast, and measuring what they have."""

from typing import NamedTuple

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.filters.periodic import periodic_component
from texturist.images.pixels import LUMA
from texturist.workflows.stimuli.display import Display

CLIPPED = 0.001
"""The share of an image's pixels that the chosen contrast may push out of the display's range."""

_ROUNDS, _CLOSE, _FAIR = 16, 2e-4, 2e-3
_RINGS_AN_OCTAVE, _SECTORS = 2, 8


class Levels(NamedTuple):
    mean: float
    """Luminance, as a share of white's."""
    contrast: float
    """Its standard deviation over its mean."""


def luminance(light: Array) -> Array:
    return light if light.ndim == 2 else light @ np.asarray(LUMA, float)


def levels_of(light: Array) -> Levels:
    own = luminance(light)
    return Levels(float(own.mean()), float(own.std() / (own.mean() or 1)))


def at_levels(light: Array, levels: Levels) -> Array:
    """Scaled about its mean colour, which keeps its hue and its statistics."""
    own, colour = levels_of(light), light.mean((0, 1))
    if own.contrast < 1e-4:
        raise TexturistError("The image is flat, so it cannot be given a contrast. Leave it out.")
    scaled: Array = (
        (colour + (light - colour) * levels.contrast / own.contrast) * levels.mean / own.mean
    )
    return scaled


def most_contrast(light: Array, mean: float, display: Display) -> float:
    """The highest contrast at which no more than `CLIPPED` of its pixels leave the range."""
    unit = np.atleast_3d(at_levels(light, Levels(mean, 1)))
    colour = unit.mean((0, 1))
    room = np.where(unit > colour, 1 - colour, colour - display.levels[0])
    needs = (abs(unit - colour) / np.maximum(room, 1e-9)).max(2)
    return float(1 / np.quantile(needs, 1 - 0.8 * CLIPPED))


def equated(light: Array, levels: Levels, display: Display) -> Array:
    """Encoded for a display, with the aim corrected for rounding and clipping."""
    tried: list[tuple[float, Array]] = []
    aim, dither = levels, np.zeros(())
    for number in range(2 * _ROUNDS):
        if number == _ROUNDS:
            if min(error for error, _ in tried) < _FAIR:
                break
            # A picture of few tones moves only in whole levels, unless its pixels round apart.
            step = np.interp(levels.mean, display.levels[1:], np.diff(display.levels))
            aim, dither = levels, step * (np.random.default_rng(0).random(light.shape) - 0.5)
        picture = display.picture(at_levels(light, aim) + dither)
        ratios = np.divide(levels, np.maximum(levels_of(display.light(picture)), 1e-9))
        tried.append((abs(ratios - 1).max(), picture))
        if tried[-1][0] < _CLOSE:
            break
        aim = Levels(*(aim * ratios.clip(0.5, 2)))
    return min(tried, key=lambda each: each[0])[1]


def spectrum_error(light: Array, reference: Array, tiles: bool) -> float:
    """Between amplitude spectra in half octaves and 8 directions, relative to the second.

    Of a picture that does not tile, the periodic component is used, so that borders add nothing.
    """
    both = light if tiles else periodic(light), periodic(reference)
    ours, theirs = (_amplitudes(luminance(each)) for each in both)
    return float(np.linalg.norm(ours - theirs) / np.linalg.norm(theirs))


def periodic(light: Array) -> Array:
    """The periodic component, of light in any range."""
    low, span = light.min(), np.ptp(light) or 1
    component: Array = periodic_component(((light - low) / span).astype(np.float32)) * span + low
    return component


def _amplitudes(plane: Array) -> Array:
    power = abs(np.fft.fft2(plane - plane.mean())) ** 2
    y, x = np.meshgrid(
        *(np.fft.fftfreq(side) * min(plane.shape) for side in plane.shape), indexing="ij"
    )
    rings = (_RINGS_AN_OCTAVE * np.log2(np.maximum(np.hypot(y, x), 1))).astype(int)
    sectors = np.rint(np.arctan2(y, x) * _SECTORS / np.pi).astype(int) % _SECTORS
    amplitudes: Array = np.sqrt(np.bincount((rings * _SECTORS + sectors).ravel(), power.ravel()))
    return amplitudes
