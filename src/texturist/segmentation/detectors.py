"""The boundary detectors by name, and the one call that runs them."""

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

# Each takes a grey or RGB picture, a `Progress` and its options, and returns thin strengths.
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
    """(H, W): from 0 to 1, how strong a boundary runs through each pixel. The lines are thin.

    Transparent pixels have none, and their rim is not one.

    Parameters
    ----------
    method
        "learned", "pb-lite", "canny" or "sobel".
    **options
        The method's own; docs/options.md lists them.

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
    """The picture, with what is outside the mask mirrored in from the nearest rim."""
    region.check_size(LEAST_SIDE, "finding boundaries")
    check_pixels("The image", len(region.picture), region.picture.shape[1], MAX_PIXELS)
    return region.filled()
