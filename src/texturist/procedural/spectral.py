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
        int,
        Option(
            "The first band's highest frequency, in cycles along the shorter side.", 2, 128, (6, 48)
        ),
    ] = 24,
    bands: Annotated[
        int, Option("Number of bands, each an octave above the previous one.", 1, 8, (1, 3))
    ] = 2,
    persistence: Annotated[
        float,
        Option("The ratio of each band's amplitude to the previous one's.", 0.1, 2, (0.3, 0.8)),
    ] = 0.5,
    stretch: Annotated[
        float, Option("How much wider than high the features are.", 1, 16, (1, 4), usual=True)
    ] = 1.0,
) -> Array:
    """Noise in which each band is confined to about one octave, unlike Perlin noise.

    A band is a quadratic spline through random values, minus its projection onto splines with half
    the resolution.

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
    """Project each row onto quadratic splines with half as many knots, and refine it back."""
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
        float, Option("The amplitude falls as frequency to this power.", 1, 4, (1.6, 2.5))
    ] = 1.9,
    frequency: Annotated[
        int,
        Option(
            "The spectrum is flat below this many cycles along the shorter side.", 1, 64, (2, 14)
        ),
    ] = 3,
    stretch: Annotated[
        float,
        Option("How much longer the features are along the grain.", 1, 16, (1, 3), usual=True),
    ] = 1.0,
    angle: Angle = 0.0,
) -> Array:
    """Fractal noise, with random phases and an amplitude spectrum of 1 / f^exponent.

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
            # Phases depend only on the frequency, so a larger image just adds finer detail.
            spectrum[v, u] = cmath.rect(amplitude, 2 * math.pi * hashed(key, (v << 20) + u))


def fourier_synthesis(
    canvas: Canvas,
    *,
    frequency: Annotated[
        int, Option("The waves' frequency, in cycles along the shorter side.", 2, 64, (8, 36))
    ] = 16,
    waves: Annotated[int, Option("Number of waves.", 2, 500, (3, 40))] = 12,
    directions: Annotated[
        int, Option("Number of evenly spaced directions that the waves take.", 1, 12, (1, 6))
    ] = 3,
    scatter: Annotated[
        float, Option("How much the waves vary in length and direction.", 0, 1, (0.03, 0.3))
    ] = 0.12,
    angle: Angle = 0.0,
) -> Array:
    """Ripples, beats and quasicrystals, from a few sinusoids of similar frequency.

    Source: Gardner (1985) and Lewis (1984). The way that the waves are chosen is our own.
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
