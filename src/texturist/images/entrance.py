"""The one entrance: a path, a Pillow image or an array becomes a picture."""

import logging
import math
import os
from typing import TypeAlias

import cv2
import numpy as np
from PIL import Image

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.images.pillow import from_pillow
from texturist.images.pixels import to_picture
from texturist.images.reading import read

ImageLike: TypeAlias = PathLike | Image.Image | Array


def as_picture(image: ImageLike) -> Picture:
    """The picture as `read` would give it. It may be the caller's own array: do not write to it."""
    if isinstance(image, str | os.PathLike):
        return read(image)
    if isinstance(image, Image.Image):
        return from_pillow(image)
    if not hasattr(image, "__array__") and not isinstance(image, list):
        raise TexturistError(
            f"An image is a path, a Pillow image or an array, not {type(image).__name__}."
        )
    try:
        return to_picture(np.asarray(image))
    except ValueError as error:
        raise TexturistError("The image's rows differ in length. Give a full array.") from error


def as_opaque(image: ImageLike) -> Picture:
    """The picture in grey or RGB; if part is transparent, its largest opaque rectangle."""
    picture = as_picture(image)
    if picture.shape[2:] != (4,):
        return picture
    from texturist.images.opaque import largest_rectangle  # Numba is slow to import

    top, bottom, left, right = largest_rectangle(opaque_pixels(picture))
    return to_picture(picture[top:bottom, left:right, :3])


def opaque_pixels(picture: Picture) -> Array:
    """Where an RGBA picture is fully opaque: transparent pixels are not texture."""
    opaque: Array = picture[..., 3] == 1
    if not opaque.any():
        raise TexturistError("The image has no fully opaque pixel. Flatten it or remove its alpha.")
    return opaque


def shrink_to(picture: Picture, pixels: int, purpose: str | None = None) -> Picture:
    """Average a picture down to at most this many pixels, saying so if a `purpose` is given."""
    height, width = picture.shape[:2]
    if height * width <= pixels:
        return picture
    factor = math.sqrt(pixels / (height * width))
    size = max(1, int(width * factor)), max(1, int(height * factor))
    if purpose:
        logging.getLogger("texturist").warning(
            "The %dx%d image is reduced to %dx%d for %s.", width, height, *size, purpose
        )
    smaller: Array = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    return smaller.clip(0, 1, out=smaller)
