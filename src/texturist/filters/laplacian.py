"""The Laplacian pyramid."""

from dataclasses import dataclass

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError
from texturist.filters.masks import level_shape
from texturist.filters.steerable import check_scales
from texturist.images.region import as_filled
from texturist.images.validation import ImageLike


@dataclass
class LaplacianPyramid:
    """An image split into bands by scale, as `laplacian_pyramid` returns it.

    You may edit or replace the arrays before you call `reconstruct`. For a colour image, every
    array has a last axis of three channels.

    Attributes
    ----------
    bands : list of (h, w) float32 arrays
        The band-pass images, finest first. The first has the image's size, and each later one has
        half the rows and columns of the one before, rounded up.
    lowpass : (h, w) float32 array
        The low-pass residual, half the size of the last band.

    Examples
    --------
    >>> import texturist as tx
    >>> pyramid = tx.laplacian_pyramid(tx.sample("brick"))
    >>> pyramid.bands[0] *= 2  # sharpen
    >>> pyramid.reconstruct().shape
    (512, 512)
    """

    bands: list[Array]
    lowpass: Array

    def reconstruct(self) -> Picture:
        """Rebuild the image from the pyramid.

        Returns
        -------
        (H, W) or (H, W, 3) float32 array
            The image. It is not clipped to [0, 1].
        """
        image = np.asarray(self.lowpass, np.float32)
        for band in (np.asarray(band, np.float32) for band in reversed(self.bands)):
            if image.shape != (*level_shape(band.shape[:2], 1), *band.shape[2:]):
                raise TexturistError(
                    f"A level of shape {image.shape} cannot lie under one of {band.shape}. "
                    "Edit the values and keep the shapes."
                )
            image = band + _expand(image, band)
        return image


def laplacian_pyramid(image: ImageLike, scales: int | None = None) -> LaplacianPyramid:
    """Split an image into band-pass images an octave apart, with a Laplacian pyramid.

    Each band is the difference between a blurred copy of the image and the next smaller copy. The
    blur is the five-tap binomial filter, and the image is mirrored at its edges.

    Parameters
    ----------
    image : path, Pillow image or array
        A grey or colour image of any size. Transparent pixels are filled by mirroring.
    scales : int, optional
        The number of bands. By default the image is halved until its shorter side has 4 to 8
        pixels.

    Returns
    -------
    LaplacianPyramid
        The bands and the low-pass residual.

    References
    ----------
    Burt and Adelson (1983), "The Laplacian pyramid as a compact image code".

    Examples
    --------
    >>> import texturist as tx
    >>> pyramid = tx.laplacian_pyramid(tx.sample("wood"), scales=2)
    >>> [band.shape for band in pyramid.bands], pyramid.lowpass.shape
    ([(120, 300, 3), (60, 150, 3)], (30, 75, 3))
    """
    level: Array = as_filled(image)
    bands = []
    for _ in range(check_scales(level.shape[:2], scales)):
        smaller = cv2.pyrDown(level)
        bands.append(level - _expand(smaller, level))
        level = smaller
    return LaplacianPyramid(bands, level)


def _expand(level: Array, like: Array) -> Array:
    return cv2.pyrUp(level, dstsize=(like.shape[1], like.shape[0]))
