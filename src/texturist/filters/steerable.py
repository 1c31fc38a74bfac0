"""The real and the complex steerable pyramid."""

from dataclasses import dataclass

import numpy as np

from texturist.core import fft
from texturist.core.arrays import Array, Picture, Shape
from texturist.core.errors import TexturistError, check_integer
from texturist.core.threads import run_each, shared_pool
from texturist.filters import spectral
from texturist.filters.masks import band_angles, level_shape, steerable_masks
from texturist.images.pixels import as_planes
from texturist.images.region import as_filled
from texturist.images.validation import ImageLike

_THREADED_PIXELS = 2**17  # below this, handing a band to a thread costs more than it saves


@dataclass
class SteerablePyramid:
    """An image split by scale and orientation. Edit or replace the arrays, then `reconstruct`.

    For a colour image every array has a last axis of three channels.
    """

    highpass: Array
    """(H, W): what is finer than the first scale."""
    bands: list[Array]
    """One (orientations, h, w) array a scale, finest first; each has half the sides of the last,
    rounded up."""
    lowpass: Array
    """What is coarser than the last scale."""

    @property
    def angles(self) -> tuple[float, ...]:
        """The direction of the stripes that each band answers to, in degrees anticlockwise."""
        return band_angles(len(self.bands[0]))

    def reconstruct(self) -> Picture:
        """The image that these coefficients stand for. It is not clipped to [0, 1].

        Of complex bands only the real part is used, as the imaginary part follows from it.
        """
        size, channels = np.shape(self.highpass)[:2], np.shape(self.highpass)[2:]
        shape = size[0], size[1]
        parts = [np.asarray(self.highpass)[None], *self.bands, np.asarray(self.lowpass)[None]]
        filters = _filters(shape, len(self.bands), len(self.bands[0]), signed=False)
        spectra = fft.half_spectra((*(channels or (1,)), *shape))
        for part, (masks, gain, grid) in zip(parts, filters, strict=True):
            if np.shape(part) != (expected := (len(masks), *grid, *channels)):
                raise TexturistError(
                    f"A level of the pyramid has shape {np.shape(part)}, not {expected}. "
                    "Edit the values and keep the shapes."
                )
            work = fft.half_spectra((len(masks), *grid))
            planes = fft.real_planes(work, grid[1])
            for channel, spectrum in enumerate(spectra):
                planes[:] = np.real(part).reshape(*planes.shape, -1)[..., channel]
                fft.forward_real(planes, work)
                spectral.add_selected(work, masks, np.complex64(gain / abs(gain) ** 2), spectrum)
        image = np.empty((len(spectra), *shape), np.float32)
        fft.inverse_real(spectra, image)
        return np.ascontiguousarray(_channels_last(image))


def steerable_pyramid(
    image: ImageLike, scales: int | None = None, orientations: int = 4, complex: bool = False
) -> SteerablePyramid:
    """Split an image into oriented bands, an octave apart.

    The filters are applied to the spectrum, so the image wraps around: a difference between
    opposite edges shows as an edge. `periodic_component` removes it. Coefficients have pyrtools'
    values, which grow fourfold with each scale.

    Parameters
    ----------
    image
        Any size, odd ones included.
    scales
        By default, as many as leave the lowpass four pixels or more a side.
    orientations
        From 1 to 16; a complex pyramid needs 2.
    complex
        Give each band an imaginary part in quadrature, so that it has a magnitude and a phase.

    Source: Simoncelli and Freeman (1995); complex bands, Portilla and Simoncelli (2000).

    Examples
    --------
    >>> import texturist as tx
    >>> image = tx.read(tx.sample("brick"))[:225, :301]
    >>> pyramid = tx.steerable_pyramid(image, scales=3)
    >>> pyramid.bands[1].shape, pyramid.angles
    ((4, 113, 151), (90.0, 45.0, 0.0, 135.0))
    >>> bool(abs(pyramid.reconstruct() - image).max() < 1e-5)
    True
    """
    planes = as_planes(as_filled(image))
    shape = planes.shape[1], planes.shape[2]
    scales = check_scales(shape, scales)
    orientations = check_integer("orientations", orientations, 2 if complex else 1, 16)
    spectra = fft.half_spectra(planes.shape)
    fft.forward_real(np.ascontiguousarray(planes), spectra)
    filters = _filters(shape, scales, orientations, complex)
    with shared_pool():
        highpass, *bands, lowpass = (
            _channels_last(_apply(spectra, *each, analytic=complex and 0 < level <= scales))
            for level, each in enumerate(filters)
        )
    return SteerablePyramid(highpass[0], bands, lowpass[0])


def check_scales(shape: Shape, scales: int | None) -> int:
    """The number of times to halve an image: as asked, or until its shorter side is under 8."""
    if scales is None:
        return max(1, min(shape).bit_length() - 3)
    name = f"scales, for a {shape[1]}x{shape[0]} image,"
    return check_integer(name, scales, 1, max(1, min(shape).bit_length() - 1))


def _filters(
    shape: Shape, scales: int, count: int, signed: bool
) -> list[tuple[Array, complex, Shape]]:
    """Masks, gain and grid of the highpass, of each scale and of the lowpass."""
    masks = steerable_masks(shape, scales, count)
    # The sign marks a complex band's half plane; a real band of even order has none.
    bands = [mask if signed or count % 2 == 0 else abs(mask) for mask in masks.bands]
    return [
        (masks.highpass, 1, shape),
        *((mask, masks.phase * 4**s, level_shape(shape, s)) for s, mask in enumerate(bands)),
        (masks.lowpass[-1], 4**scales, level_shape(shape, scales)),
    ]


def _apply(spectra: Array, masks: Array, gain: complex, grid: Shape, analytic: bool) -> Array:
    """(channels, masks, h, w): every channel through every mask."""
    shape, factor = (len(spectra), len(masks), *grid), np.complex64(gain)
    out = fft.planes(shape, np.complex64) if analytic else fft.half_spectra(shape)

    def work(index: tuple[int, ...]) -> None:
        channel, band = index[0], slice(index[1], index[1] + 1)
        target = out[channel, band]
        if analytic:
            spectral.select_analytic(spectra[channel], masks[band], factor, target)
            fft.inverse(target)
        else:
            spectral.select(spectra[channel], masks[band], factor, target)
            fft.inverse_real(target, fft.real_planes(target, grid[1]))

    run_each(work, list(np.ndindex(shape[:2])), grid[0] * grid[1] >= _THREADED_PIXELS)
    return out if analytic else fft.real_planes(out, grid[1])


def _channels_last(planes: Array) -> Array:
    return planes[0] if len(planes) == 1 else np.moveaxis(planes, 0, -1)
