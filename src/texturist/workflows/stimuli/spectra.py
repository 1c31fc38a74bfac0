"""Comparing a control's amplitude spectrum with its original's, and making them match."""

import numpy as np

from texturist.core.arrays import Array
from texturist.workflows.stimuli.equating import luminance

_RINGS_PER_OCTAVE, _SECTORS = 2, 8
_FLOOR = 0.003  # of the total amplitude; an octave with less is empty, and its ratio means nothing
_TOLERANCE, _ROUNDS = 0.04, 12


class Spectrum:
    """An original's power spectrum, measured inside its aperture if it has one."""

    def __init__(self, original: Array, surface: Array | None) -> None:
        self._surface, shape = surface, original.shape[:2]
        y, x = np.meshgrid(np.fft.fftfreq(shape[0]), np.fft.rfftfreq(shape[1]), indexing="ij")
        self._log_frequency = np.log2(np.maximum(np.hypot(y, x) * min(shape), 1))
        self._octaves = self._log_frequency.astype(int)
        sectors = np.rint(np.arctan2(y, x) * _SECTORS / np.pi).astype(int) % _SECTORS
        self._cells = (_RINGS_PER_OCTAVE * self._log_frequency).astype(int) * _SECTORS + sectors
        self._copies = np.where(x % 0.5 == 0, 1, 2)  # the half spectrum stands for the other half
        self._power = self._power_of(original)

    def distance(self, control: Array) -> float:
        """Return the relative error of the amplitudes, binned by half octave and 8 directions."""
        ours, theirs = (_amplitudes(p, self._cells) for p in (self._power_of(control), self._power))
        return float(np.linalg.norm(ours - theirs) / np.linalg.norm(theirs))

    def octave_ratios(self, control: Array) -> Array:
        """Return the control's amplitude divided by the original's in each octave, lowest first."""
        floor = _FLOOR * np.sqrt(self._power.sum())
        ours, theirs = (
            np.hypot(_amplitudes(power, self._octaves), floor)
            for power in (self._power_of(control), self._power)
        )
        ratios: Array = ours / theirs
        return ratios

    def imposed_on(self, control: Array) -> Array:
        """The control, filtered until it has the original's amplitude in every octave."""
        for _ in range(_ROUNDS):
            errors = np.log(self.octave_ratios(control))
            if abs(errors).max() < _TOLERANCE:
                break
            # A gain that changes smoothly with frequency does not ring.
            gains = np.exp(-np.interp(self._log_frequency, np.arange(len(errors)) + 0.5, errors))
            gains[0, 0] = 1
            spectra = np.fft.rfft2(np.atleast_3d(control), axes=(0, 1)) * gains[..., None]
            control = np.fft.irfft2(spectra, control.shape[:2], (0, 1)).reshape(control.shape)
        return control

    def _power_of(self, light: Array) -> Array:
        plane, surface = luminance(light), self._surface
        seen = (
            plane - plane.mean() if surface is None else (plane - plane[surface].mean()) * surface
        )
        power: Array = abs(np.fft.rfft2(seen)) ** 2 * self._copies
        return power


def _amplitudes(power: Array, bins: Array) -> Array:
    amplitudes: Array = np.sqrt(np.bincount(bins.ravel(), power.ravel()))
    return amplitudes
