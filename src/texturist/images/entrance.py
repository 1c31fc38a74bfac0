"""The one entrance: a path, a Pillow image or an array becomes a picture."""

import math
import os
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import cv2
import numpy as np
from PIL import Image

from texturist.core.arrays import Array, Picture, Shape
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.images.folders import find_images
from texturist.images.pillow import from_pillow
from texturist.images.pixels import to_picture
from texturist.images.reading import read

ImageLike: TypeAlias = PathLike | Image.Image | Array
Images: TypeAlias = ImageLike | Sequence[ImageLike]

_LARGEST_SHOWN, _REDUCED = 800, 512


def listed(images: Images) -> list[ImageLike]:
    """The images in a list, or the one image; a list of rows of numbers is one image."""
    if isinstance(images, list | tuple) and images:
        first = images[0]
        if not isinstance(first, list | tuple | int | float) and getattr(first, "ndim", 2) >= 2:
            return list(images)
    return [images]  # type: ignore[list-item]


def each_image(images: ImageLike | Iterable[ImageLike]) -> list[ImageLike]:
    """One image, or those of a stack or any collection; a folder stands for the images below it."""
    is_stack = isinstance(images, np.ndarray) and images.ndim > 2 + (images.shape[-1] <= 4)
    is_one = isinstance(images, str | np.ndarray) or not isinstance(images, Iterable)
    given: Any = images
    found: list[ImageLike] = []
    for image in [given] if is_one and not is_stack else given:
        is_folder = isinstance(image, str | os.PathLike) and os.path.isdir(image)
        found += find_images(image).values() if is_folder else [image]
    if not found:
        raise TexturistError("There are no images. Give at least one.")
    return found


def as_picture(image: ImageLike, data: bool = False) -> Picture:
    """The picture as `read` would give it. It may be the caller's own array: do not write to it."""
    if isinstance(image, str | os.PathLike):
        return read(image, data)
    if isinstance(image, Image.Image):
        return from_pillow(image, data=data)
    if not hasattr(image, "__array__") and not isinstance(image, list):
        raise TexturistError(
            f"An image is a path, a Pillow image or an array, not {type(image).__name__}."
        )
    try:
        return to_picture(np.asarray(image))
    except ValueError as error:
        raise TexturistError("The image's rows differ in length. Give a full array.") from error


def as_opaque(image: ImageLike, data: bool = False) -> Picture:
    """The picture in grey or RGB; if part is transparent, its largest opaque rectangle."""
    picture = as_picture(image, data)
    return largest_part(picture, opaque_pixels(picture)) if picture.shape[2:] == (4,) else picture


def largest_part(picture: Picture, mask: Array) -> Picture:
    """The largest rectangle of the picture in which the mask is true, without alpha."""
    from texturist.images.opaque import largest_rectangle  # Numba is slow to import

    top, bottom, left, right = largest_rectangle(mask)
    return to_picture(np.atleast_3d(picture)[top:bottom, left:right, :3])


def opaque_pixels(picture: Picture) -> Array:
    """Where an RGBA picture is fully opaque: transparent pixels are not texture."""
    opaque: Array = picture[..., 3] == 1
    if not opaque.any():
        raise TexturistError("The image has no fully opaque pixel. Flatten it or remove its alpha.")
    return opaque


def shrink_to(picture: Picture, pixels: int) -> Picture:
    """Average a picture down to at most this many pixels, if it has more."""
    factor = math.sqrt(pixels / (picture.shape[0] * picture.shape[1]))
    return resized(picture, factor) if factor < 1 else picture


def for_screen(picture: Picture, shape: Shape | None) -> Picture:
    """At this size; or else at its own, unless that is too large to be shown pixel for pixel."""
    if shape:
        return covering(picture, shape)
    longer = max(picture.shape[:2])
    return resized(picture, _REDUCED / longer) if longer > _LARGEST_SHOWN else picture


def covering(picture: Picture, shape: Shape) -> Picture:
    """The largest middle part that has these proportions, brought to this size."""
    factor = max(shape[0] / picture.shape[0], shape[1] / picture.shape[1])
    rows, columns = (max(1, round(side / factor)) for side in shape)
    top, left = (picture.shape[0] - rows) // 2, (picture.shape[1] - columns) // 2
    return _resampled(picture[top : top + rows, left : left + columns], shape, factor)


def resized(picture: Picture, factor: float) -> Picture:
    """A picture with both sides scaled: by averaging if down, and by cubic splines if up."""
    rows, columns = (max(1, int(side * factor + 1e-6)) for side in picture.shape[:2])
    return _resampled(picture, (rows, columns), factor)


def _resampled(picture: Picture, shape: Shape, factor: float) -> Picture:
    method = cv2.INTER_AREA if factor <= 1 else cv2.INTER_CUBIC
    result: Array = cv2.resize(picture, shape[::-1], interpolation=method)
    return result.clip(0, 1, out=result)
