"""Converting a path, a Pillow image or an array to a validated picture, and resizing pictures."""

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
from texturist.images.decoders.pillow import page_of
from texturist.images.folders import find_images
from texturist.images.pixels import checked_shape, is_stack, to_picture
from texturist.images.ranges import at_full_range
from texturist.images.reading import picture_of, read
from texturist.images.transparency import alpha_of, with_alpha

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


def is_collection(images: object) -> bool:
    """Whether the argument holds several images: a stack, a column of a table or an iterable."""
    if hasattr(images, "ndim") and not isinstance(images, str):
        values = np.asarray(images)
        return values.dtype.kind in "OU" or is_stack(values)
    return isinstance(images, Iterable) and not isinstance(images, str)


def each_image(
    images: ImageLike | Iterable[ImageLike], expand_folders: bool = True
) -> list[ImageLike]:
    """List one image, or those of a collection. A folder stands for the images below it."""
    given: Any = images if is_collection(images) else [images]
    if getattr(given, "ndim", 1) == 2:
        if given.shape[1] != 1:
            raise TexturistError(f"The table has {given.shape[1]} columns. Give the one of images.")
        given = np.asarray(given)[:, 0]
    found: list[ImageLike] = []
    for image in given:
        is_folder = expand_folders and isinstance(image, str | os.PathLike) and os.path.isdir(image)
        found += find_images(image).values() if is_folder else [image]
    if not found:
        raise TexturistError("There are no images. Give at least one.")
    return found


def as_picture(image: ImageLike, data: bool = False) -> Picture:
    """The picture as `read` would give it. It may be the caller's own array: do not write to it."""
    if isinstance(image, str | os.PathLike):
        return read(image, data)
    if isinstance(image, Image.Image):
        return picture_of(page_of(image, "The Pillow image"), "The Pillow image", data)
    if not hasattr(image, "__array__") and not isinstance(image, list):
        raise TexturistError(
            f"An image is a path, a Pillow image or an array, not {type(image).__name__}."
        )
    try:
        pixels = np.asarray(image)
    except ValueError as error:
        raise TexturistError("The image's rows differ in length. Give a full array.") from error
    pixels = checked_shape(pixels, "The image")
    # Floats are taken as they are, since most arrays of them are pictures that we made.
    if pixels.dtype.kind in "iu":
        pixels = at_full_range(pixels, None, "The image", data)
    return to_picture(pixels)


def shrink_to(picture: Picture, pixels: int) -> Picture:
    """Average a picture down to at most this many pixels, if it has more."""
    factor = math.sqrt(pixels / (picture.shape[0] * picture.shape[1]))
    return resized(picture, factor) if factor < 1 else picture


def for_screen(picture: Picture, shape: Shape | None) -> Picture:
    """Resize to `shape`. Without one, reduce the picture only if it is too large to display."""
    if shape:
        return covering(picture, shape)
    longer = max(picture.shape[:2])
    return resized(picture, _REDUCED / longer) if longer > _LARGEST_SHOWN else picture


def covering(picture: Picture, shape: Shape) -> Picture:
    """Crop the middle of a picture to the proportions of `shape`, and resize it to that shape."""
    factor = max(shape[0] / picture.shape[0], shape[1] / picture.shape[1])
    rows, columns = (max(1, round(side / factor)) for side in shape)
    top, left = (picture.shape[0] - rows) // 2, (picture.shape[1] - columns) // 2
    return _resampled(picture[top : top + rows, left : left + columns], shape, factor)


def resized(picture: Picture, factor: float) -> Picture:
    """Scale both sides by `factor`, with area averaging to reduce and cubic splines to enlarge."""
    rows, columns = (max(1, int(side * factor + 1e-6)) for side in picture.shape[:2])
    return _resampled(picture, (rows, columns), factor)


def _resampled(picture: Picture, shape: Shape, factor: float) -> Picture:
    method = cv2.INTER_AREA if factor <= 1 else cv2.INTER_CUBIC
    if (alpha := alpha_of(picture)) is not None:  # so that hidden colours do not bleed in
        picture = with_alpha(picture[..., :3] * alpha[..., None], alpha)
    result: Array = cv2.resize(picture, shape[::-1], interpolation=method)
    if alpha is not None:
        result[..., :3] /= np.maximum(result[..., 3:], 1e-6)
    return result.clip(0, 1, out=result)
