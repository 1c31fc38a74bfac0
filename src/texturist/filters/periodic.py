"""The discontinuity between an image's opposite edges: detecting it and removing it."""

import numpy as np

from texturist.core import fft
from texturist.core.arrays import Array, Picture
from texturist.images.pixels import as_planes
from texturist.images.region import as_filled
from texturist.images.transparency import alpha_of, with_alpha
from texturist.images.validation import ImageLike, as_picture


def periodic_component(image: ImageLike) -> Picture:
    """Remove the discontinuity between an image's opposite edges.

    The Fourier transform treats an image as if it wrapped around, so a difference between opposite
    edges acts as a false edge. This function subtracts the smoothest image that has the same
    differences, which keeps the detail and the mean.

    Parameters
    ----------
    image : path, Pillow image or array
        The image: (H, W) if grey, or (H, W, 3) or (H, W, 4) if colour.

    Returns
    -------
    float32 array
        The periodic component, of the same size. Its values may lie a little outside [0, 1]. Any
        alpha channel is kept.

    References
    ----------
    Moisan (2011), "Periodic plus smooth image decomposition".

    Examples
    --------
    >>> import texturist as tx
    >>> ramp = np.tile(np.linspace(0, 1, 50), (40, 1))
    >>> bool(np.ptp(tx.periodic_component(ramp)) < 0.03)
    True
    """
    picture = as_filled(given := as_picture(image))
    planes = as_planes(picture)
    _, height, width = planes.shape
    # The jumps lie along the border, so their spectrum comes from two 1-D transforms.
    down = np.exp(2j * np.pi * np.fft.fftfreq(height))[:, None]
    across = np.exp(2j * np.pi * np.fft.rfftfreq(width))
    top = np.fft.rfft(planes[:, -1] - planes[:, 0])[:, None]
    left = np.fft.fft(planes[:, :, -1] - planes[:, :, 0])[:, :, None]
    laplacian = 2 * down.real + 2 * across.real - 4
    laplacian[0, 0] = 1  # the jumps have no mean, and the smooth part gets none
    spectra = fft.half_spectra(planes.shape)
    spectra[:] = top * (1 - down).astype(np.complex64) + left * (1 - across).astype(np.complex64)
    spectra /= (laplacian * height * width).astype(np.float32)
    smooth = fft.real_planes(spectra, width)
    fft.inverse_real(spectra, smooth)
    periodic: Picture = picture - np.moveaxis(smooth, 0, 2).reshape(picture.shape)
    return with_alpha(periodic, alpha_of(given))


def edges_match(image: Array, ratio: float, slack: float, reach: int | None = None) -> bool:
    """Whether the last row continues into the first, as in an image that tiles.

    The mean step between them may be `ratio` times the largest between neighbouring rows, plus
    `slack`. With `reach`, it is compared only with the steps in that many rows at each edge.
    """
    every_few_columns = image[:, :: 1 + image.shape[1] // 256]
    parts = [every_few_columns] if reach is None else [image[:reach], image[-reach:]]
    steps = (abs(np.diff(part, axis=0)).reshape(len(part) - 1, -1).mean(1) for part in parts)
    largest = max(each.max() for each in steps)
    return bool(abs(image[0] - image[-1]).mean() <= ratio * largest + slack)
