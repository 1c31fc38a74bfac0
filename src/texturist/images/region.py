"""A picture with a mask of the pixels that are to be measured."""

import logging
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from texturist.core.arrays import Array, Box, Picture
from texturist.core.errors import TexturistError
from texturist.images.pixels import to_grey, to_picture
from texturist.images.transparency import colours_of, fill_by_mirroring, surface_of, without_holes
from texturist.images.validation import ImageLike, as_picture

_SMALL_HOLE = 0.02


@dataclass(frozen=True, eq=False)
class Region:
    """A grey or RGB picture with a mask. No result may depend on the pixels outside the mask."""

    picture: Picture
    mask: Array | None = None
    """True at the pixels to use, or None to use them all."""

    @cached_property
    def grey(self) -> Picture:
        return to_grey(self.picture)

    @property
    def values(self) -> Array:
        """The luma of the pixels in the mask, as a 1-D array."""
        return inside(self.grey, self.mask)

    @property
    def area(self) -> int:
        """The number of pixels in the mask."""
        rows, columns = self.picture.shape[:2]
        return rows * columns if self.mask is None else int(np.count_nonzero(self.mask))

    def centred(self) -> Array:
        """A new array of the luma minus its mean, which is zero outside the mask."""
        centred: Array = self.grey - np.float32(self.values.mean(dtype=np.float64))
        if self.mask is not None:
            centred[~self.mask] = 0
        return centred

    def filled(self) -> Picture:
        """The whole picture, with the pixels outside the mask filled by mirroring."""
        return (
            self.picture
            if self.mask is None
            else to_picture(fill_by_mirroring(self.picture, self.mask))
        )

    def patched(self, share: float = _SMALL_HOLE) -> "Region":
        """This region with its holes filled, where each is at most the fraction `share` of it."""
        if self.mask is None:
            return self
        closed = without_holes(self.mask, share)
        return self if np.array_equal(closed, self.mask) else _region(self.filled(), closed)

    def largest_box(self) -> Box:
        """The rows and columns of the largest rectangle inside the mask."""
        if self.mask is None:
            return self.box
        from texturist.images.rectangles import largest_rectangle  # Numba is slow to import

        top, bottom, left, right = largest_rectangle(self.mask)
        message = "Of a cut-out shape only the largest rectangle is used: %dx%d pixels."
        logging.getLogger("texturist").warning(message, right - left, bottom - top)
        return slice(top, bottom), slice(left, right)

    def rectangle(self) -> Picture:
        """For a method that cannot mask: small holes are filled, and a shape is cropped."""
        region = self.trimmed().patched()
        if region.mask is None:
            return region.picture
        return to_picture(region.picture[region.largest_box()])

    @cached_property
    def box(self) -> Box:
        """The bounding box of the mask."""
        if self.mask is None:
            return slice(0, len(self.picture)), slice(0, self.picture.shape[1])
        left, top, width, height = cv2.boundingRect(self.mask.view(np.uint8))
        return slice(top, top + height), slice(left, left + width)

    def trimmed(self) -> "Region":
        """This region cropped to the bounding box of its mask."""
        return self if self.mask is None else _region(self.picture[self.box], self.mask[self.box])

    def check_size(self, side: int, purpose: str) -> None:
        height, width = self.picture.shape[:2]
        if min(height, width) < side:
            raise TexturistError(
                f"The image or its region is {width}x{height} pixels, and {purpose} needs "
                f"{side} pixels on each side. Use a larger one."
            )


def as_region(image: ImageLike, mask: ImageLike | None = None, data: bool = False) -> Region:
    """The pixels that are at least half opaque and, if there is a mask, true or light in it."""
    picture = as_picture(image, data)
    chosen = surface_of(picture)
    if mask is not None:
        given = mask_for(picture, mask)
        chosen = given if chosen is None else chosen & given
        if not chosen.any():
            raise TexturistError("The mask selects nothing. Make it true or white in the region.")
    return Region(colours_of(picture)) if chosen is None else _region(colours_of(picture), chosen)


def as_rectangle(image: ImageLike) -> Picture:
    """Grey or RGB, for a measure of the whole image: see `Region.rectangle`."""
    return as_region(image).rectangle()


def as_filled(image: ImageLike, data: bool = False) -> Picture:
    """Grey or RGB at the image's own size, for a result that keeps its coordinates."""
    return as_region(image, data=data).filled()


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
    """A plane's values where the mask is true, as a 1-D array."""
    return plane.ravel() if mask is None else plane[mask]


def eroded(mask: Array | None, side: int) -> Array | None:
    """Erode a mask by a square. The result has `side - 1` fewer rows and columns."""
    if mask is None:
        return None
    square = np.ones((side, side), np.uint8)
    whole = cv2.erode(np.ascontiguousarray(mask).view(np.uint8), square, anchor=(0, 0))
    return whole[: 1 - side or None, : 1 - side or None].astype(bool)


def interior(mask: Array | None, side: int, purpose: str) -> Array | None:
    """Erode a mask for a filter with `side` taps, and refuse it if the filter fits nowhere."""
    whole = eroded(mask, side)
    if whole is not None and not whole.any():
        raise TexturistError(f"The region is too thin for {purpose}. Use a larger one.")
    return whole


def _region(picture: Picture, mask: Array) -> Region:
    return Region(to_picture(picture), None if mask.all() else np.ascontiguousarray(mask))
