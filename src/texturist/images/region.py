"""The part of a picture that is to be measured."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError
from texturist.images.entrance import ImageLike, as_picture, largest_part, opaque_pixels
from texturist.images.pixels import to_grey, to_picture


@dataclass(frozen=True, eq=False)
class Region:
    """A grey or RGB picture, and which of its pixels count. Nothing may depend on the others."""

    picture: Picture
    mask: Array | None = None
    """True where a pixel counts; None if all do."""

    @cached_property
    def grey(self) -> Picture:
        return to_grey(self.picture)

    @property
    def values(self) -> Array:
        """The luma of the pixels that count, in one row."""
        return inside(self.grey, self.mask)

    def centred(self) -> Array:
        """A new array of the luma less its mean, and zero outside the mask."""
        centred: Array = self.grey - np.float32(self.values.mean(dtype=np.float64))
        if self.mask is not None:
            centred[~self.mask] = 0
        return centred

    def rectangle(self) -> Picture:
        """The largest rectangle inside the mask, for a method that cannot mask."""
        return self.picture if self.mask is None else largest_part(self.picture, self.mask)

    @cached_property
    def box(self) -> tuple[slice, slice]:
        """The rows and columns that the mask reaches."""
        if self.mask is None:
            return slice(0, len(self.picture)), slice(0, self.picture.shape[1])
        left, top, width, height = cv2.boundingRect(self.mask.view(np.uint8))
        return slice(top, top + height), slice(left, left + width)

    def trimmed(self) -> "Region":
        """The same without the rows and columns around the mask."""
        return self if self.mask is None else _region(self.picture[self.box], self.mask[self.box])

    def check_size(self, side: int, purpose: str) -> None:
        height, width = self.picture.shape[:2]
        if min(height, width) < side:
            raise TexturistError(
                f"The image or its region is {width}x{height} pixels, and {purpose} needs "
                f"{side} a side. Use a larger one."
            )


def as_region(image: ImageLike, mask: ImageLike | None = None) -> Region:
    """The pixels that are opaque and, if there is a mask, true or light in it."""
    picture, chosen = as_picture(image), None
    if picture.shape[2:] == (4,):
        chosen = opaque_pixels(picture)
    if mask is not None:
        given = mask_for(picture, mask)
        chosen = given if chosen is None else chosen & given
        if not chosen.any():
            raise TexturistError("The mask selects nothing. Make it true or white in the region.")
    return Region(picture) if chosen is None else _region(picture, chosen)


def mask_for(picture: Picture, mask: ImageLike) -> Array:
    given = as_mask(mask)
    if given.shape != picture.shape[:2]:
        raise TexturistError(
            f"The mask is {given.shape[1]}x{given.shape[0]} pixels and the image "
            f"{picture.shape[1]}x{picture.shape[0]}. Make them equal."
        )
    return given


def as_mask(mask: ImageLike) -> Array:
    """True where a picture is opaque and at least half as light as its lightest pixel.

    So masks of 0 and 1, of 0 and 255, and with soft edges all mean what they seem to.
    """
    if isinstance(mask, np.ndarray) and mask.dtype.kind in "iu":
        mask = mask > mask.max(initial=0) // 2
    if isinstance(mask, np.ndarray) and mask.dtype == bool and mask.ndim == 2 and mask.size:
        return mask
    picture = as_picture(mask, data=True)
    light = np.atleast_3d(picture)[..., :3].max(2)
    if picture.shape[2:] == (4,):  # a shape painted on a clear layer, perhaps in black
        light = picture[..., 3] * (light if light[picture[..., 3] > 0].any() else 1)
    chosen: Array = light > light.max() / 2
    return chosen


def inside(plane: Array, mask: Array | None) -> Array:
    """A plane's values where the mask is true, in one row."""
    return plane.ravel() if mask is None else plane[mask]


def eroded(mask: Array | None, side: int) -> Array | None:
    """For each square of this side that fits in the mask's frame, whether all of it is true."""
    if mask is None:
        return None
    square = np.ones((side, side), np.uint8)
    whole = cv2.erode(np.ascontiguousarray(mask).view(np.uint8), square, anchor=(0, 0))
    return whole[: 1 - side or None, : 1 - side or None].astype(bool)


def _region(picture: Picture, mask: Array) -> Region:
    colours = to_picture(np.atleast_3d(picture)[..., :3])
    return Region(colours, None if mask.all() else np.ascontiguousarray(mask))
