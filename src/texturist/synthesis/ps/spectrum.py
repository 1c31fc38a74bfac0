"""The sample's power spectrum, which shapes the starting noise and scales the optimiser's steps.

The spectra here are half spectra of shape (channels, rows, columns // 2 + 1). They hold power
densities, so their mean over the whole frequency plane is the channel's variance.
"""

import cv2
import numpy as np

from texturist.core import fft
from texturist.core.arrays import Array, Shape
from texturist.descriptors.ps.layout import Settings
from texturist.filters.masks import steerable_masks

# Steps are never sized for less than this share of a channel's variance, so that a band that is
# empty in the sample can still be emptied in the result.
_BAND_FLOOR = 1e-4
# Likewise for a channel, as a share of all the channels' variance.
_CHANNEL_FLOOR = 1e-6
# Step size is proportional to a band's amplitude to this power. The pixel statistics alone would
# converge best with 0.
_AMPLITUDE_EXPONENT = 0.8


def smoothed_power(planes: Array, basis: Array, shape: Shape, settings: Settings) -> Array:
    """The power of planes (C, H, W) in decorrelated channels, at the frequencies of `shape`.

    It is blurred until it holds correlations about as far as the model's own coarsest lags.
    """
    size = planes.shape[1:]
    reach = 16 << settings.scales
    blur = [max(1, side / reach, side / new) for side, new in zip(size, shape, strict=True)]
    rows = np.fft.fftfreq(shape[0]) * size[0]
    columns = np.fft.rfftfreq(shape[1]) * size[1]
    down, across = (int(4 * width) + 2 for width in blur)
    spectrum = fft.planes((1, *size), np.complex64)
    out = []
    for weights in basis.astype(np.float32):
        spectrum[0] = sum(weight * plane for weight, plane in zip(weights, planes, strict=True))
        fft.forward(spectrum)
        spectrum[0, 0, 0] = 0
        power = np.pad(abs(spectrum[0]) ** 2 * (size[0] * size[1]), [[down], [across]], "wrap")
        power = cv2.GaussianBlur(power, (0, 0), blur[1], sigmaY=blur[0])
        power = power[down:-down, across:-across]
        out.append(_rows_at(_rows_at(power.T, columns).T, rows))
    return np.array(out)


def _rows_at(plane: Array, places: Array) -> Array:
    """Linear interpolation between rows that wrap around. OpenCV's stops at 32767 a side."""
    before, share = np.divmod(places, 1)
    first, second = (plane.take(before.astype(int) + step, 0, mode="wrap") for step in (0, 1))
    between: Array = first + (second - first) * share.astype(np.float32)[:, None]
    return between


def step_sizes(power: Array, shape: Shape, settings: Settings) -> Array:
    """How far a unit step should move each frequency.

    The statistics are normalised band by band, so a step follows its band's amplitude. It is
    halved at each coarser scale, whose statistics rest on a quarter as many values and so move
    twice as easily, and once more for the residual, whose power lies in very few frequencies.
    Within a band it is flat: following the spectrum's peaks starves the frequencies between them.
    """
    masks = steerable_masks(shape, settings.scales, settings.orientations)
    variance = power.mean((1, 2), np.float64)
    variance = np.maximum(variance, _CHANNEL_FLOOR * variance.sum())
    residual = settings.scales + 1, masks.lowpass[-1]
    levels = [(0, masks.highpass), *enumerate(masks.bands), residual]
    logarithm = np.zeros_like(power)
    for scale, stack in levels:
        count, columns = stack.shape[1:]
        place = slice(None), (np.arange(count) - count // 2) % shape[0], slice(columns)
        covered, blend = power[place], np.zeros((len(power), count, columns), np.float32)
        for share in stack**2:  # the squared masks sum to one at every frequency
            density = (covered * share).sum((1, 2), np.float64) / max(share.sum(), 1e-30)
            relative = (density / variance + _BAND_FLOOR) ** (_AMPLITUDE_EXPONENT / 2)
            amplitude = np.sqrt(variance) * relative / 2**scale
            blend += share * np.log(amplitude).astype(np.float32)[:, None, None]
        logarithm[place] += blend
    sizes: Array = np.exp(logarithm)
    return sizes


def shaped_noise(power: Array, basis: Array, shape: Shape, generator: np.random.Generator) -> Array:
    """Planes of Gaussian noise, of zero mean, whose decorrelated channels have this power."""
    spectra = fft.half_spectra((len(power), *shape))
    planes = fft.real_planes(spectra, shape[1])
    planes[:] = generator.standard_normal(planes.shape, np.float32)
    fft.forward_real(planes, spectra)
    spectra *= np.sqrt(power)
    spectra[:, 0, 0] = 0
    fft.inverse_real(spectra, planes)
    noise: Array = np.einsum("ij,jyx->iyx", np.linalg.inv(basis).astype(np.float32), planes)
    return noise


def resample(planes: Array, shape: Shape) -> Array:
    """Planes at another size, with every frequency that both sizes hold unchanged."""
    source = fft.half_spectra(planes.shape)
    fft.forward_real(np.ascontiguousarray(planes, np.float32), source)
    rows, columns = ((min(sides) - 1) // 2 for sides in zip(planes.shape[1:], shape, strict=True))
    kept = slice(None), np.arange(-rows, rows + 1), slice(columns + 1)
    spectra = fft.half_spectra((len(planes), *shape))
    spectra[kept] = source[kept]
    resampled = fft.real_planes(spectra, shape[1])
    fft.inverse_real(spectra, resampled)
    return resampled
