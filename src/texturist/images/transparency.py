"""Handling alpha: finding the opaque surface of a picture, and filling its transparent pixels."""

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError
from texturist.images.pixels import to_grey, to_picture

# A cut-out pattern has at least this transparent fraction, and this many opaque runs per line.
_LEAST_CLEAR_SHARE, _LEAST_RUNS = 0.02, 1.9


def alpha_of(picture: Picture) -> Picture | None:
    return picture[..., 3] if picture.shape[2:] == (4,) else None


def colours_of(picture: Picture) -> Picture:
    """The picture without its alpha, as grey or RGB."""
    return picture if alpha_of(picture) is None else to_picture(picture[..., :3])


def with_alpha(colours: Array, alpha: Array | None) -> Array:
    """Grey or RGB as RGBA; as it is if there is no alpha."""
    if alpha is None:
        return colours
    rgb = np.broadcast_to(np.atleast_3d(colours), (*alpha.shape, 3))
    return np.dstack([rgb, alpha.astype(colours.dtype, copy=False)])


def surface_of(picture: Picture) -> Array | None:
    """True where a picture is at least half opaque; None if it is so everywhere."""
    if (alpha := alpha_of(picture)) is None:
        return None
    surface: Array = alpha >= 0.5
    if not surface.any():
        raise TexturistError("No pixel of the image is even half opaque. Remove its alpha.")
    return None if surface.all() else surface


def is_pattern(surface: Array) -> bool:
    """Whether the transparent gaps are part of the texture, as in a fence, or just surround it.

    A row or column crosses a single shape once, but crosses a pattern several times.
    """
    left, top, width, height = cv2.boundingRect(surface.view(np.uint8))
    inside = surface[top : top + height, left : left + width]
    runs = max(
        (np.count_nonzero(lines[:, 1:] > lines[:, :-1]) + lines[:, 0].sum()) / len(lines)
        for lines in (inside, inside.T)
    )
    return bool(runs >= _LEAST_RUNS and inside.mean() <= 1 - _LEAST_CLEAR_SHARE)


def without_holes(mask: Array, share: float) -> Array:
    """The mask, with every hole closed that is no larger than this share of its area."""
    _, labels, extents, _ = cv2.connectedComponentsWithStats((~mask).view(np.uint8))
    small: Array = extents[:, cv2.CC_STAT_AREA] <= max(4, share * np.count_nonzero(mask))
    small[0] = True  # the mask itself
    closed: Array = small[np.asarray(labels, np.int32)]
    return closed


def fill_by_mirroring(picture: Picture, mask: Array) -> Picture:
    """Copy a picture, filling the pixels outside the mask by reflection in its nearest edge."""
    left, top, width, height = cv2.boundingRect((~mask).view(np.uint8))
    corner = np.array([max(0, top - 1), max(0, left - 1)])
    outside = ~mask[corner[0] : top + height + 1, corner[1] : left + width + 1]
    rim = cv2.dilate(outside.view(np.uint8), np.ones((3, 3))).astype(bool) & ~outside
    labels = cv2.distanceTransformWithLabels(
        (~rim).view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )[1]
    rim_pixels, filled = np.argwhere(rim) + corner, picture.copy()
    for start in range(0, len(outside), 256):  # in strips, to keep the lists of pixels short
        strip = slice(start, start + 256)
        gaps = np.argwhere(outside[strip]) + corner + (start, 0)
        nearest = rim_pixels[labels[strip][outside[strip]].astype(int) - 1]
        mirrored = (2 * nearest - gaps).clip(0, np.subtract(mask.shape, 1))
        sources: Array = np.where(mask[*mirrored.T][:, None], mirrored, nearest)
        filled[*gaps.T] = picture[*sources.T]
    return filled


def laid_over(picture: Picture, background: Array | float) -> Picture:
    """Composite a picture over a grey level, or over a (H, W, 1) array of levels."""
    if (alpha := alpha_of(picture)) is None:
        return picture
    over: Array = background + (picture[..., :3] - background) * alpha[..., None]
    return over


def flattened(picture: Picture) -> Picture:
    """Composite a picture over black or white, whichever makes its gaps stand out more."""
    if (alpha := alpha_of(picture)) is None:
        return picture
    return laid_over(picture, float(np.sum(to_grey(picture) * alpha) < 0.5 * alpha.sum()))
