"""The eleven image statistics of material appearance of Filip et al."""

from functools import lru_cache

import numpy as np

from texturist.core import fft
from texturist.core.arrays import Array, Shape
from texturist.descriptors.measurement import Measurement, named
from texturist.descriptors.moments import moments_of
from texturist.filters.periodic import periodic_component
from texturist.images.colour import to_lab
from texturist.images.region import Region
from texturist.images.validation import resized

_SIDE = 256
_MOST_OBLONG = 16  # of a longer strip, the middle is used
_BAND_EDGES = (4.5, 49.5, 127.5)  # in cycles per image
_SECTORS = 12


def material(region: Region) -> Measurement:
    """Eleven statistics of a material's appearance, in CIELAB.

    The image is first resized so that its shorter side has 256 pixels.

    percentile_1, percentile_99, mean, variance, skewness, kurtosis
        These statistics of the lightness L*.
    directionality
        1 - mean / max of the power in 12 sectors of orientation, from 5 to 127 cycles per image.
    low_frequency, middle_frequency, high_frequency
        The standard deviation of L* in the bands of 0-4, 5-49 and 50-127 cycles per image.
    chroma
        The mean of the CIELAB chroma.

    The spectrum is that of the periodic component, so the image's borders do not affect it. The
    statistics have different units: z-score each over a set of materials before taking distances.

    Source: Filip et al., on image statistics and ratings of wood. The working size and the way that
    a band is measured are our own choices.
    """
    whole = Region(region.rectangle())
    whole.check_size(16, "material")
    shorter = min(whole.picture.shape[:2])
    top, left = (max(0, side - _MOST_OBLONG * shorter) // 2 for side in whole.picture.shape[:2])
    middle = whole.picture[top : -top or None, left : -left or None]
    lightness, a, b = to_lab(resized(middle, _SIDE / shorter))
    mean, std, skew, kurtosis = moments_of(lightness.ravel() / 100)
    darkest, lightest = np.percentile(lightness, [1, 99])
    bands, sectors = _power_by_band_and_sector(lightness) if std else (np.zeros(3), np.ones(1))
    values = {
        "percentile_1": darkest,
        "percentile_99": lightest,
        "mean": 100 * mean,
        "variance": (100 * std) ** 2,
        "skewness": skew,
        "kurtosis": kurtosis,
        "directionality": 1 - sectors.mean() / sectors.max(),
        "low_frequency": bands[0] ** 0.5,
        "middle_frequency": bands[1] ** 0.5,
        "high_frequency": bands[2] ** 0.5,
        "chroma": np.hypot(a, b).mean(dtype=np.float64),
    }
    return named("material", values)


def _power_by_band_and_sector(lightness: Array) -> tuple[Array, Array]:
    spectrum = fft.planes((1, *lightness.shape), np.complex64)
    spectrum[0] = 100 * periodic_component(lightness / 100) - lightness.mean()
    fft.forward(spectrum)
    power = (abs(spectrum[0]) ** 2).ravel()
    band, sector = _bins(lightness.shape)
    in_sectors = np.bincount(sector, power)[:_SECTORS] / np.bincount(sector)[:_SECTORS]
    # The floor is far below 8-bit rounding. It stops float32 rounding from looking directional.
    return np.bincount(band, power)[:3], in_sectors + 1e-12


@lru_cache(maxsize=2)
def _bins(shape: Shape) -> tuple[Array, Array]:
    """Each frequency's band and sector; one past the last where it has none."""
    y, x = np.meshgrid(*(np.fft.fftfreq(side) * _SIDE for side in shape), indexing="ij")
    band = np.digitize(np.hypot(y, x), _BAND_EDGES).ravel()
    sector = np.rint(np.arctan2(y, x) * _SECTORS / np.pi).astype(int).ravel() % _SECTORS
    return band, np.where((band == 1) | (band == 2), sector, _SECTORS)
