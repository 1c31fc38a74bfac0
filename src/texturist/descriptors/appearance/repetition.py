"""Measures of repetition: of the whole picture (periodicity) and of its elements (recurrence)."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from texturist.core import fft
from texturist.core.arrays import Array, Shape
from texturist.descriptors.appearance.spectrum import emphases, power_spectrum
from texturist.descriptors.appearance.view import FAINT, smoothed

# The autocorrelation is sampled in this many directions, out to this many pixels.
_RAYS, _REACH = 90, 100
_FAR = 40

_ELEMENT = 7  # the picture is resized to this many pixels per wavelength to match its elements
_PATCH, _FIELD, _QUERIES = 12, 60, 5


def periodicity(power: Array, shape: Shape) -> dict[str, float]:
    """Measures of how high the autocorrelation rises again after it has fallen.

    It never falls along a stripe, so stripes count as periodic only if they are evenly spaced.
    """
    values = {}
    for name, weight in emphases(power.shape).items():
        rays = _along_rays(power * weight) / _taper_along_rays(shape)
        rays /= rays[0, 0] + FAINT**2
        fallen = np.minimum.accumulate(rays, 1)
        rebound = np.minimum(rays, rays - fallen).max(0)
        values[f"period.{name}.best"] = rebound.max()
        values[f"period.{name}.far"] = rebound[_FAR:].max()
        values[f"period.{name}.trough"] = -fallen.min()
        values[f"period.{name}.ring"] = -rays.mean(0).min()
        values[f"period.{name}.reach"] = np.log10(np.mean(rays[:, _FAR:] ** 2) + 1e-4) / 2
    return values


def _along_rays(power: Array) -> Array:
    """The autocorrelation of a power spectrum, as a (directions, distances) array."""
    spectra = fft.half_spectra((1, len(power), 2 * power.shape[1] - 2))
    spectra[0] = power
    lags = fft.real_planes(spectra, 2 * power.shape[1] - 2)
    fft.inverse_real(spectra, lags)
    return cv2.remap(lags[0], *_rays(), cv2.INTER_CUBIC, borderMode=cv2.BORDER_WRAP)


@lru_cache(maxsize=1)
def _rays() -> tuple[Array, Array]:
    places = np.exp(1j * np.pi * np.arange(_RAYS) / _RAYS)[:, None] * np.arange(_REACH)
    return places.real.astype(np.float32), places.imag.astype(np.float32)


@lru_cache(maxsize=4)
def _taper_along_rays(shape: Shape) -> Array:
    return _along_rays(power_spectrum(np.ones(shape, np.float32)))


def recurrence(plane: Array, wavelength: float) -> float:
    """How well a patch about two wavelengths wide correlates with its best match nearby."""
    factor = np.clip(_ELEMENT / wavelength, _FIELD / 1.5 / min(plane.shape), 1)
    top, left = (max(0, int(side - _FIELD / factor) // 2) for side in plane.shape)
    middle = plane[top : -top or None, left : -left or None]
    size = round(middle.shape[1] * factor), round(middle.shape[0] * factor)
    small = cv2.resize(middle, size, interpolation=cv2.INTER_AREA)
    patches = sliding_window_view(small - smoothed(small, 4), (_PATCH, _PATCH))
    rows, columns = patches.shape[:2]
    flat = patches.reshape(rows * columns, -1)
    norms = np.sqrt(np.einsum("ij,ij->i", flat, flat) + np.float32(FAINT * _PATCH) ** 2)
    ys, xs = (np.linspace(0, n - 1, _QUERIES).round().astype(int) for n in (rows, columns))
    chosen = (ys[:, None] * columns + xs).ravel()
    # In blocks too small for BLAS to start its threads, which would then spin beside other work.
    blocks = np.array_split(flat, 1 + flat.size * len(chosen) // 200_000)
    queries = flat[chosen]
    matches = (np.hstack([queries @ block.T for block in blocks]) / norms).reshape(
        -1, rows, columns
    )
    for match, (y, x) in zip(matches, (divmod(at, columns) for at in chosen), strict=True):
        match[max(0, y - _ELEMENT) : y + _ELEMENT + 1, max(0, x - _ELEMENT) : x + _ELEMENT + 1] = 0
    return float(matches.max((1, 2)).sum() / norms[chosen].sum())
