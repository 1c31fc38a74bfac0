"""Evening out the light across a photo."""

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.images.region import as_region
from texturist.images.transparency import alpha_of, with_alpha
from texturist.images.validation import ImageLike, as_picture

_CELLS = 64  # the light is estimated at this many cells along the longer side
_BLUR = 0.15  # the sigma of the estimate's blur, as a fraction of the shorter side
_DARK = 0.02
_MOST = 4  # the largest factor by which a pixel is brightened or darkened


def even_lighting(image: ImageLike) -> Picture:
    """Remove slow changes of lightness and tint from a photo, such as uneven light or vignetting.

    The mean colour is kept. Any pattern that is larger than about a third of the image is removed
    along with the light.

    Parameters
    ----------
    image : path, Pillow image or array
        The image: (H, W) if grey, or (H, W, 3) or (H, W, 4) if colour.

    Returns
    -------
    float32 array
        The evenly lit image, in [0, 1] and of the same size. Any alpha channel is kept.

    Notes
    -----
    This is a flat-field correction. The light is estimated from the logarithm of a small copy of
    the image, as a quadratic surface plus a wide Gaussian blur of the remainder.

    Examples
    --------
    >>> import texturist as tx
    >>> shaded = tx.read(tx.sample("gravel")) * np.linspace(0.4, 1, 512)
    >>> even = tx.even_lighting(shaded)
    >>> bool(abs(even[:, :64].mean() - even[:, -64:].mean()) < 0.03)
    True
    """
    return evened(as_picture(image), None)


def evened(picture: Picture, mask: Array | None) -> Picture:
    """Apply `even_lighting`, estimating the light only from the opaque pixels in the mask."""
    if (alpha := alpha_of(picture)) is not None:
        region = as_region(picture, mask)
        return with_alpha(evened(region.picture, region.mask), alpha)
    size = [
        max(1, round(n * min(1, _CELLS / max(picture.shape[:2])))) for n in picture.shape[1::-1]
    ]

    def small(planes: Array) -> Array:
        return np.atleast_3d(cv2.resize(planes, size, interpolation=cv2.INTER_AREA))

    if mask is None:
        means, weights = small(picture), np.ones((*size[::-1], 1), np.float32)
    else:
        weights = small(mask.astype(np.float32))
        means = small(np.atleast_3d(picture) * mask[..., None]) / np.maximum(weights, 1e-6)
    # sRGB is close to a power of light, so a gain on light is a gain on these values too.
    light = np.exp(_trend(np.log(means + _DARK), weights))
    gains = (
        (1 / light) * (means * weights).sum((0, 1)) / ((means / light * weights).sum((0, 1)) + 1e-9)
    )
    even: Array = cv2.resize(gains.clip(1 / _MOST, _MOST).astype(np.float32), picture.shape[1::-1])
    even *= picture
    return even.clip(0, 1, out=even)


def _trend(values: Array, weights: Array) -> Array:
    """A fitted quadratic surface, which is unbiased at the borders, plus its blurred residual."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, n) for n in values.shape[:2]), indexing="ij")
    terms, root = np.dstack([x**0, x, y, x * x, x * y, y * y]), np.sqrt(weights)
    flat = (terms * root).reshape(-1, 6), (values * root).reshape(-1, values.shape[2])
    quadric = terms @ np.linalg.lstsq(*flat, rcond=1e-3)[0]
    total, weight = (
        np.atleast_3d(cv2.GaussianBlur(each, (0, 0), _BLUR * min(values.shape[:2])))
        for each in ((values - quadric) * weights, weights)
    )
    trend: Array = quadric + total / (weight + 1e-3)
    return trend
