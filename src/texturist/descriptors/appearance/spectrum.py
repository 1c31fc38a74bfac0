"""Measures of scale and orientation, from a picture's power spectrum."""

from functools import lru_cache

import numpy as np

from texturist.core import fft
from texturist.core.arrays import Array, Picture, Shape
from texturist.descriptors.appearance.view import FAINT, SIDE, log_amplitude, smoothed
from texturist.filters.windows import sine_taper

OCTAVES = (2, 4, 8, 16, 32, 64, 128)  # the octaves' centres, in cycles along the shorter side

_PLAIN = 0.02  # above this amplitude, the measured wavelength does not depend on contrast
_RINGS = 128  # rings of frequency, each one cycle wide
_SECTORS = 36
_TAPERED = 0.25  # the fraction of each side that is faded at each end
_PADDED = 1.25  # zero padding, so that the autocorrelation does not wrap around at the lags used


@lru_cache(maxsize=4)
def _taper(shape: Shape) -> Array:
    """A Tukey window, scaled to a mean square of 1 over the zero-padded frame."""
    down, across = (sine_taper(side, _TAPERED) for side in shape)
    window: Array = np.outer(down, across) ** 2
    window *= _PADDED / np.sqrt(np.mean(window**2))
    return window.astype(np.float32)


def power_spectrum(plane: Array) -> Array:
    """The power spectrum of a windowed, zero-padded plane, laid out as by `numpy.fft.rfft2`."""
    rows, columns = plane.shape
    spectra = fft.half_spectra((1, int(rows * _PADDED), int(columns * _PADDED)))
    frame = fft.real_planes(spectra, int(columns * _PADDED))
    frame[0, :rows, :columns] = plane * _taper((rows, columns))
    fft.forward_real(frame, spectra)
    power: Array = spectra[0].real ** 2 + spectra[0].imag ** 2
    return power


def unshaded(grey: Picture) -> Array:
    """Luma minus its best-fitting plane, so that a gradient of light does not count as pattern."""
    flat: Array = grey - grey.mean()
    for axis in (0, 1):
        ramp = np.linspace(-1, 1, grey.shape[axis], dtype=np.float32)
        flat -= np.expand_dims(ramp * (flat.mean(1 - axis) @ ramp / (ramp @ ramp)), 1 - axis)
    return flat


@lru_cache(maxsize=4)
def emphases(shape: Shape) -> dict[str, Array]:
    """Two weights for a half spectrum: a high-pass ("broad") and the frequency itself ("fine")."""
    radius = _frequencies(shape)[0]
    return {"broad": radius**2 / (radius**2 + 6**2), "fine": radius / 32}


def _frequencies(shape: Shape) -> tuple[Array, Array]:
    """The frequency and orientation of each bin of a half spectrum of this shape.

    Frequency is in cycles along the shorter side. Orientation is the direction in which the stripes
    run, as a fraction of 180 degrees.
    """
    y = np.fft.fftfreq(shape[0])[:, None] * SIDE
    x = np.fft.rfftfreq(2 * shape[1] - 2) * SIDE
    return np.hypot(y, x).astype(np.float32), np.arctan2(x, y) / np.pi % 1


@lru_cache(maxsize=4)
def _polar_bins(shape: Shape) -> tuple[Array, Array]:
    """Each bin's ring and sector as one index, and how often each column is in a full spectrum."""
    radius, turn = _frequencies(shape)
    ring = np.minimum(radius + 0.5, _RINGS).astype(np.intp)
    sector = np.rint(turn * _SECTORS).astype(np.intp) % _SECTORS
    copies = np.full(shape[1], 2, np.float32)
    copies[[0, -1]] = 1
    return (ring * _SECTORS + sector).ravel(), copies


@lru_cache(maxsize=1)
def _octave_shares() -> Array:
    """(octaves, rings) weights: triangles in log frequency, which sum to 1 from 2 cycles up."""
    place = np.log2(np.maximum(np.arange(_RINGS), 0.5))
    return np.array([(1 - abs(place - np.log2(middle))).clip(0) for middle in OCTAVES])


def spectrum_measures(power: Array) -> dict[str, float]:
    """Amplitude and direction by octave, and over all octaves."""
    bins, copies = _polar_bins(power.shape)
    weighted = power * copies
    polar = np.bincount(bins, weighted.ravel(), (_RINGS + 1) * _SECTORS)
    polar = polar.reshape(-1, _SECTORS)[:_RINGS]
    by_octave = _octave_shares() @ polar
    totals = by_octave.sum(1)
    values = {}
    for middle, sectors, total in zip(OCTAVES, by_octave, totals, strict=True):
        values[f"amplitude.cycles{middle}"] = log_amplitude(total)
        if middle >= 4:
            directions = _directions(sectors)
            values |= {f"{name}.cycles{middle}": each for name, each in directions.items()}
    # The lowest frequencies have few bins, so their orientation is mostly noise. Weigh them less.
    cycles = np.arange(_RINGS)
    seen = cycles**2 / (cycles**2 + 4**2)
    values |= {f"{name}.overall": each for name, each in _directions(seen @ polar).items()}
    return values | _sizes(polar.sum(1) * seen) | _peaks(power, weighted)


def _directions(sectors: Array) -> dict[str, float]:
    """Circular harmonics of power over orientation, which detect one, two or three directions."""
    floored = sectors + FAINT**2 / _SECTORS
    shares = floored / floored.sum()
    harmonics = np.fft.rfft(shares).conj()
    around = shares + np.roll(shares, 1) + np.roll(shares, -1)
    return {
        "striped": abs(harmonics[1]),
        "crossed": abs(harmonics[2]),
        "threefold": abs(harmonics[3]),
        "straight": float(np.sqrt((around**2).sum() / 9 - 1 / _SECTORS + 1e-12)),
        "direction.horizontal": harmonics[1].real,
        "direction.rising": harmonics[1].imag,
        "direction.upright_grid": harmonics[2].real,
        "direction.leaning_grid": harmonics[2].imag,
    }


def _sizes(rings: Array) -> dict[str, float]:
    """The mean and spread of log2 wavelength in pixels. A very faint picture counts as fine."""
    rings = rings.copy()
    rings[-1] += (2.5 * FAINT) ** 2 / (1 + rings.sum() / _PLAIN**2)
    octave = np.log2(SIDE / np.maximum(np.arange(_RINGS), 1))
    mean = np.average(octave, weights=rings)
    slopes = rings * np.arange(_RINGS)
    return {
        "wavelength.mean": mean,
        "wavelength.spread": np.sqrt(np.average((octave - mean) ** 2, weights=rings)),
        "wavelength.of_detail": np.average(octave, weights=slopes),
    }


def _peaks(power: Array, weighted: Array) -> dict[str, float]:
    """The fraction of the power that lies in isolated peaks, as it does in a periodic pattern."""
    centred = np.fft.fftshift(power, 0)
    floor = np.float32(FAINT**2 / power.size)
    background = np.fft.ifftshift(np.exp(smoothed(np.log(centred + floor), 2.5)), 0)
    excess = np.maximum(weighted - 16 * background, 0)
    return {
        f"peaks.{name}": float((excess * weight).sum() / ((weighted * weight).sum() + FAINT**2))
        for name, weight in emphases(power.shape).items()
    }
