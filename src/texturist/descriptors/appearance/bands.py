"""Rotation-invariant measures of local structure, from the bands of a steerable pyramid."""

import numpy as np

from texturist.core.arrays import Array
from texturist.descriptors.appearance.tone import shape_of
from texturist.descriptors.appearance.view import FAINT, reduced, smoothed

_CELLS = 16  # cells along the shorter side, between which energy is compared


def band_measures(pyramid: list[Array]) -> dict[str, float]:
    """Each measure at each scale, and its energy-weighted mean over the scales.

    `pyramid` holds four complex bands for each scale, whose orientations are 45 degrees apart.
    """
    found, weights = [], []
    for scale, bands in enumerate(pyramid):
        bands = bands * np.float32(4.0**-scale)  # undo the pyramid's gain
        energies = bands.real**2 + bands.imag**2
        energy = energies.sum(0)
        found.append(_sparseness(bands, energy) | _coherence(energies, energy) | _evenness(energy))
        weights.append(energy.mean() + FAINT**2)
    values: dict[str, float] = {}
    for name in found[0]:
        each = [measures[name] for measures in found]
        values |= {f"{name}.scale{scale}": value for scale, value in enumerate(each)}
        values[f"{name}.overall"] = float(np.average(each, weights=weights))
    return values


def _sparseness(bands: Array, energy: Array) -> dict[str, float]:
    """How concentrated detail is, whether it is light or dark, and whether it is edges or lines."""
    floored = energy + np.float32(FAINT**2)
    even, odd = bands.imag.sum(0), bands.real
    skew, kurtosis = shape_of(even)
    steps, lines = (np.square(np.square(part).sum(0)).mean() for part in (odd, bands.imag))
    return {
        "sparseness": np.log(floored.mean()) - np.log(floored).mean(),
        "polarity": skew,
        "peakedness": kurtosis,
        "edginess": (steps - lines) / (steps + lines + FAINT**4),
    }


def _coherence(energies: Array, energy: Array) -> dict[str, float]:
    """The fraction of energy in one orientation, within about one and three wavelengths."""
    total = energy.mean() + FAINT**2
    doubled = np.dstack([energies[0] - energies[2], energies[1] - energies[3]])
    near = smoothed(reduced(doubled, 2), 1)
    far = smoothed(reduced(near, 2), 1.5)
    return {
        name: np.sqrt(field[..., 0] ** 2 + field[..., 1] ** 2).mean() / total
        for name, field in (("elongation", near), ("flow", far))
    }


def _evenness(energy: Array) -> dict[str, float]:
    """The standard deviation of log energy between small areas, and between large ones."""
    cells = reduced(energy, min(energy.shape) // _CELLS) + np.float32(FAINT**2)
    return {
        "patchiness": np.log(smoothed(cells, 0.7)).std(),
        "unevenness": np.log(smoothed(cells, 2.5)).std(),
    }
