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
    """An image split into bands by scale and orientation, as `steerable_pyramid` returns it.

    You may edit or replace the arrays before you call `reconstruct`. For a colour image, every
    array has a last axis of three channels.

    Attributes
    ----------
    highpass : (H, W) float32 array
        The high-pass residual, which is finer than the first scale.
    bands : list of (orientations, h, w) arrays
        The oriented bands of each scale, finest first, as float32 or complex64. The first scale has
        the image's size, and each later one has half the rows and columns, rounded up.
    lowpass : (h, w) float32 array
        The low-pass residual, which is coarser than the last scale.

    Examples
    --------
    >>> import texturist as tx
    >>> pyramid = tx.steerable_pyramid(tx.sample("wood"))
    >>> pyramid.bands[0][pyramid.angles.index(90)] = 0  # remove the finest vertical edges
    >>> pyramid.reconstruct().shape
    (120, 300, 3)
    """

    highpass: Array
    bands: list[Array]
    lowpass: Array

    @property
    def angles(self) -> tuple[float, ...]:
        """The direction of the stripes that each band responds to, in degrees anticlockwise."""
        return band_angles(len(self.bands[0]))

    def reconstruct(self) -> Picture:
        """Rebuild the image from the pyramid.

        Only the real part of a complex band is used, as the imaginary part follows from it.

        Returns
        -------
        (H, W) or (H, W, 3) float32 array
            The image. It is not clipped to [0, 1].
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
    """Split an image into oriented bands an octave apart, with a steerable pyramid.

    The filters are applied in the Fourier domain, so the image wraps around, and a difference
    between opposite edges shows as an edge. `periodic_component` removes that difference. The
    coefficients have the same values as in pyrtools, and grow by a factor of 4 with each scale.

    Parameters
    ----------
    image : path, Pillow image or array
        A grey or colour image of any size. Transparent pixels are filled by mirroring.
    scales : int, optional
        The number of scales. By default the image is halved until its shorter side has 4 to 8
        pixels.
    orientations : int, default 4
        The number of orientations, from 1 to 16. A complex pyramid needs at least 2.
    complex : bool, default False
        Give each band an imaginary part in quadrature, so that it has a magnitude and a phase.

    Returns
    -------
    SteerablePyramid
        The bands, and the high-pass and low-pass residuals.

    References
    ----------
    Simoncelli and Freeman (1995), "The steerable pyramid: a flexible architecture for multi-scale
    derivative computation".

    Portilla and Simoncelli (2000), "A parametric texture model based on joint statistics of complex
    wavelet coefficients", for the complex bands.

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
