"""The registry of boundary detectors, and `find_boundaries`, which runs one."""

from typing import Any

import cv2
import numpy as np

from texturist.core.arrays import Picture
from texturist.core.limits import check_pixels
from texturist.core.member_help import documents_members
from texturist.core.progress import Progress, silent
from texturist.core.registry import Registry
from texturist.core.threads import shared_pool
from texturist.images.region import Region, as_region
from texturist.images.validation import ImageLike

# Each takes a grey or RGB picture, a `Progress` and its options. It returns boundary strengths
# after non-maximum suppression.
DETECTORS = Registry(
    "method",
    {
        "learned": "texturist.segmentation.learned:learned",
        "pb-lite": "texturist.segmentation.pb_lite:pb_lite",
        "canny": "texturist.segmentation.edges:canny",
        "sobel": "texturist.segmentation.edges:sobel",
    },
)
DEFAULT_DETECTOR = "learned"
LEAST_SIDE = 16
MAX_PIXELS = 2**26


@documents_members(DETECTORS)
def find_boundaries(
    image: ImageLike,
    method: str = DEFAULT_DETECTOR,
    *,
    progress: Progress | None = None,
    **options: Any,
) -> Picture:
    """Find the boundaries between the textures and objects in an image.

    Parameters
    ----------
    image : path, Pillow image or array
        A grey or colour image, from 16 pixels on each side up to 67 megapixels.
    method : {"learned", "pb-lite", "canny", "sobel"}, default "learned"
        The detector. "learned" ignores the edges inside a texture, and expects elements of up to
        about 50 pixels. "canny" and "sobel" find only steps in brightness.
    progress : callable, optional
        Called with the fraction of the work that is done, from 0 to 1.
    **options : dict
        The options of the chosen detector.

    Returns
    -------
    (H, W) float32 array
        The strength of the boundary at each pixel, from 0 to 1. Non-maximum suppression makes the
        lines thin. It is 0 at transparent pixels, and their outline does not count as a boundary.

    See Also
    --------
    segment : Divide an image into closed regions.
    find_boundaries_files : The same for many files.
    score_boundaries : Score the result against ground truth.

    Examples
    --------
    >>> import texturist as tx
    >>> grass, gravel = (tx.read(tx.sample(name))[:200, :150] for name in ("grass", "gravel"))
    >>> strengths = tx.find_boundaries(np.hstack([grass, gravel]))
    >>> bool(abs(strengths.sum(0).argmax() - 150) < 5)
    True
    """
    settings, region, advance = (
        DETECTORS.settings(method, options),
        as_region(image),
        progress or silent,
    )
    with shared_pool():
        strengths: Picture = DETECTORS.function(method)(whole_picture(region), advance, **settings)
    if region.mask is not None:
        strengths *= cv2.erode(region.mask.view(np.uint8), np.ones((5, 5)))
    advance(1)
    return strengths


def whole_picture(region: Region) -> Picture:
    """Check a region's size, and return its picture with the masked pixels filled by mirroring."""
    region.check_size(LEAST_SIDE, "finding boundaries")
    check_pixels("The image", len(region.picture), region.picture.shape[1], MAX_PIXELS)
    return region.filled()
