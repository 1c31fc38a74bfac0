"""Models that are defined by their frequencies."""

import cmath
import math
from typing import Annotated

import numpy as np

from texturist.core import fft
from texturist.core.arrays import Array
from texturist.core.jit import kernel
from texturist.core.registry import Option
from texturist.filters.splines import add_upsampled
from texturist.procedural.canvas import Canvas
from texturist.procedural.rng import hashed

Angle = Annotated[float, Option("The direction of the grain, in degrees.", 0, 180)]


def wavelet_noise(
    canvas: Canvas,
    *,
    frequency: Annotated[
        int, Option("Cycles a side at the top of the first band.", 2, 128, (6, 48))
    ] = 24,
    bands: Annotated[int, Option("Bands, each an octave above the last.", 1, 8, (1, 3))] = 2,
    persistence: Annotated[
        float, Option("Each band's height over the last's.", 0.1, 2, (0.3, 0.8))
    ] = 0.5,
    stretch: Annotated[
        float, Option("How much wider than high the features are.", 1, 16, (1, 4), usual=True)
    ] = 1.0,
) -> Array:
    """A quadratic spline through random values, less all that a spline half as fine can hold.

    Each band is so confined to about an octave, as Perlin's are not.

    Source: Cook and DeRose (2005), "Wavelet noise".
    """
    height, (rows, columns) = canvas.blank(), canvas.cells(frequency, stretch)
    for band in range(bands):
        gain = persistence**band * (canvas.sharpness(frequency << band) if band else 1)
        if gain > 0:
            values = canvas.random(2 * rows << band, 2 * columns << band, low=-gain, high=gain)
            detail = values - _coarse_part(_coarse_part(values).T).T
            # With a copy shifted by an odd amount, odd and even cells have the same variance.
            detail += np.roll(detail, (len(detail) // 2 | 1, detail.shape[1] // 2 | 1), (0, 1))
            add_upsampled(detail, height, "quadratic")
    return height


def _coarse_part(values: Array) -> Array:
    """Along each row, the nearest spline with knots twice as far apart, on the fine knots."""
    length = values.shape[1]
    angle = 2 * np.pi * np.arange(length) / length
    refine = (1 + np.exp(1j * angle)) ** 3
    overlap = 66 + 52 * np.cos(angle) + 2 * np.cos(2 * angle)  # of a spline with its neighbours

    def aliased(spectrum: Array) -> Array:
        return np.asarray(spectrum + np.roll(spectrum, length // 2, -1))

    coarse = aliased(refine.conj() * overlap * np.fft.fft(values))
    return np.fft.ifft(refine * coarse / aliased(abs(refine) ** 2 * overlap)).real


def one_over_f(
    canvas: Canvas,
    *,
    exponent: Annotated[
        float, Option("Amplitude falls as frequency to this power.", 1, 4, (1.6, 2.5))
    ] = 1.9,
    frequency: Annotated[
        int, Option("Cycles a side below which it stops rising.", 1, 64, (2, 14))
    ] = 3,
    stretch: Annotated[
        float,
        Option("How much longer the features are along the grain.", 1, 16, (1, 3), usual=True),
    ] = 1.0,
    angle: Angle = 0.0,
) -> Array:
    """Every frequency, with a random phase and an amplitude of 1 / f^exponent.

    Source: the spectral synthesis of fractal surfaces, Voss (1985).
    """
    spectrum = fft.half_spectra((1, *canvas.shape))
    units = canvas.side / canvas.shape[0], canvas.side / canvas.shape[1]
    key = canvas.key()
    _power_law(spectrum[0], units, exponent, frequency, stretch, math.radians(angle), key)
    return _surface(canvas, spectrum)


@kernel
def _power_law(
    spectrum: Array,
    units: tuple[float, float],
    exponent: float,
    knee: float,
    stretch: float,
    angle: float,
    key: int,
) -> None:
    height, width = spectrum.shape
    cosine, sine = math.cos(angle), math.sin(angle)
    for v in range(-((height - 1) // 2), (height + 1) // 2):
        for u in range(width - 1):
            down, right = v * units[0], u * units[1]
            along, across = right * cosine - down * sine, right * sine + down * cosine
            amplitude = ((stretch * along) ** 2 + across**2 + knee**2) ** (-exponent / 2)
            # By frequency, not drawn in turn, so that a larger image only adds to them.
            spectrum[v, u] = cmath.rect(amplitude, 2 * math.pi * hashed(key, (v << 20) + u))


def fourier_synthesis(
    canvas: Canvas,
    *,
    frequency: Annotated[int, Option("Cycles a side of the waves.", 2, 64, (8, 36))] = 16,
    waves: Annotated[int, Option("How many waves.", 2, 500, (3, 40))] = 12,
    directions: Annotated[
        int, Option("Evenly spaced directions that they share.", 1, 12, (1, 6))
    ] = 3,
    scatter: Annotated[
        float, Option("How far a wave strays in length and direction.", 0, 1, (0.03, 0.3))
    ] = 0.12,
    angle: Angle = 0.0,
) -> Array:
    """A sum of a few sinusoids about one frequency: ripples, beats and near-crystals.

    Source: Gardner (1985), and Lewis (1984); the choice of waves is our reading.
    """
    spectrum = fft.half_spectra((1, *canvas.shape))
    for wave, (stray, turn, phase) in enumerate(canvas.random(waves, 3, low=-1)):
        cycles = frequency * 2 ** (scatter * stray)
        direction = math.radians(angle) + math.pi * wave / directions + scatter * turn
        v = round(round(cycles * math.cos(direction) * canvas.shape[0] / canvas.side, 6))
        u = round(round(cycles * math.sin(direction) * canvas.shape[1] / canvas.side, 6))
        v, u = (-v, -u) if (u, v) < (0, 0) else (v, u)
        if 2 * abs(v) < canvas.shape[0] and 2 * u < canvas.shape[1]:
            spectrum[0, v, u] += cmath.rect(1, math.pi * phase)
    return _surface(canvas, spectrum)


def _surface(canvas: Canvas, spectrum: Array) -> Array:
    """The heights at the pixels' centres, half a pixel from where the transform would put them."""
    height, width = canvas.shape
    spectrum *= np.exp(1j * np.pi * np.fft.fftfreq(height)).astype(np.complex64)[:, None]
    spectrum *= np.exp(1j * np.pi * np.fft.rfftfreq(width)).astype(np.complex64)
    spectrum[0, 0, 0] = 0
    surface = np.empty((1, height, width), np.float32)
    fft.inverse_real(spectrum, surface)
    return surface.reshape(height, width)
