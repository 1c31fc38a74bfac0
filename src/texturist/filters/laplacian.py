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
    """An image split by scale. Edit or replace the arrays, then `reconstruct`."""

    bands: list[Array]
    """Finest first; each has half the sides of the last, rounded up."""
    lowpass: Array

    def reconstruct(self) -> Picture:
        """The image that these coefficients stand for. It is not clipped to [0, 1]."""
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
    """Split an image into the differences between ever smaller, blurred copies of it.

    The blur is the five-tap binomial, and the image is mirrored at its edges.

    Parameters
    ----------
    image
        Any size, odd ones included.
    scales
        By default, as many as leave the lowpass four pixels or more a side.

    Source: Burt and Adelson (1983).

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
