"""Gaussian blurs of a plane that wraps around. They use the FFT, so a wide blur costs no more."""

import numpy as np

from texturist.core import fft
from texturist.core.arrays import Array


class Blurs:
    """A plane's spectrum, from which any number of blurs can be taken."""

    def __init__(self, plane: Array) -> None:
        self._shape = plane.shape
        self._spectrum = fft.half_spectra((1, *plane.shape))
        fft.forward_real(np.ascontiguousarray(plane, np.float32)[None], self._spectrum)

    def at(self, sigma: float) -> Array:
        """The plane blurred with a Gaussian of `sigma` pixels."""
        height, width = self._shape
        down, along = (
            np.exp(-np.minimum(2 * (np.pi * sigma * cycles) ** 2, 30)).astype(np.float32)
            for cycles in (np.fft.fftfreq(height), np.fft.rfftfreq(width))
        )
        spectrum = fft.half_spectra((1, height, width))
        np.multiply(self._spectrum, down[:, None], out=spectrum)
        spectrum *= along
        blurred = np.empty((1, height, width), np.float32)
        fft.inverse_real(spectrum, blurred)
        return blurred.reshape(height, width)


def blur(plane: Array, sigma: float) -> Array:
    return Blurs(plane).at(sigma)
