"""Estimating a tile's relief from its shading.

Under light from one side, brightness is proportional to the slope towards the light, so heights
follow by integrating along that direction. Under diffuse light, hollows are darker. A photo is
treated as a mix of the two. Paint is mistaken for relief, so the heights are only estimates.

Source: linear shape from shading, Pentland (1990); "dark means deep", Langer and Zucker (1994).
"""

import math
from typing import NamedTuple

import numpy as np
import scipy.fft

from texturist.core.arrays import Array, Picture
from texturist.core.threads import thread_count
from texturist.images.validation import covering

_REGULARISATION = 0.2  # damps slopes at right angles to the light, which shading does not show
_GAP = 0.4, 0.6
_MIN_CYCLES = 3  # per image; slower shading is more likely to be uneven light than relief


class Light(NamedTuple):
    """The light that a photo was taken under, as `make_material` estimated it.

    Attributes
    ----------
    tilt : float
        The direction that it came from, in degrees anticlockwise from the right.
    directness : float
        From 0 for diffuse light to 1 for light from that direction alone.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.make_material(tx.sample("gravel"), (128, 128), light=135).light.tilt
    135.0
    """

    tilt: float
    directness: float


def estimate_light(grey: Picture) -> Light:
    """Estimate the light from the direction in which the picture varies most.

    The light is assumed to come from the upper half. Side light multiplies the power spectrum by
    cos² of the angle from the light, which leaves a gap at right angles to it. A grain is
    anisotropic too, but leaves no such gap.
    """
    side = min(512, *grey.shape)
    plane = covering(grey, (side, side))
    power = abs(np.fft.fft2((plane - plane.mean()) * np.outer(*[np.hanning(side)] * 2))) ** 2
    waves = np.add.outer(-1j * np.fft.fftfreq(side), np.fft.fftfreq(side))
    rings = np.rint(2 * np.log2(np.maximum(abs(waves), 1e-3) / 1e-3)).astype(int)
    totals = np.bincount(rings.ravel(), power.ravel())
    shares = (
        power
        / (totals[rings] + 1e-20)
        * np.sqrt(totals[rings])
        * (abs(waves) > 4 / side)
        * (abs(waves) < 0.35)
    )
    anisotropy = (shares * np.exp(2j * np.angle(waves))).sum() / (shares.sum() + 1e-20)
    tilt = (math.degrees(np.angle(anisotropy)) / 2 - 10) % 180 + 10
    off = abs(np.degrees(np.angle(waves * np.exp(-1j * math.radians(tilt)))) % 180 - 90)
    gap, beside = (shares[(low <= off) & (off < high)].mean() for low, high in ((0, 6), (25, 45)))
    evidence = np.interp(abs(anisotropy), (0.1, 0.3), (0, 1)) * np.interp(
        gap / (beside + 1e-30), _GAP, (1, 0)
    )
    return Light(tilt, float(evidence))


def heights_from_shading(light: Array, source: Light) -> Array:
    """Heights, in pixels, from the linear luminance of a tile."""
    rows, columns = light.shape
    y, x = (
        np.fft.fftfreq(rows).astype(np.float32)[:, None],
        np.fft.rfftfreq(columns).astype(np.float32),
    )
    radius = np.hypot(y, x) + np.float32(1e-9)
    along = (
        x * math.cos(math.radians(source.tilt)) - y * math.sin(math.radians(source.tilt))
    ) / radius
    direct = 1j * along / (along**2 + _REGULARISATION**2)
    # Integrating in full would turn paint into broad swells, so that part is only half integrated.
    diffuse = np.sqrt(radius / 0.03)
    response = (source.directness * direct + (1 - source.directness) * diffuse) / (
        2 * np.pi * radius
    )
    response *= 1 / (1 + (_MIN_CYCLES / min(rows, columns) / radius) ** 3)
    relative = np.minimum(light / np.float32(light.mean() + 1e-6), 3)  # highlights are not slopes
    spectrum = scipy.fft.rfft2(relative - relative.mean(), workers=thread_count())
    heights: Array = scipy.fft.irfft2(
        spectrum * response.astype(np.complex64), light.shape, workers=thread_count()
    )
    return heights
