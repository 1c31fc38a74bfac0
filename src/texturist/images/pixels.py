"""Converting arrays of any accepted type to the standard form: float32 in [0, 1]."""

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError
from texturist.core.limits import check_pixels

LUMA = np.array([0.2126, 0.7152, 0.0722])  # Rec. 709

# Resampling and sharpening overshoot by up to this. Larger values mean that the scale is wrong.
_OVERSHOOT = 0.25


def to_picture(pixels: Array, subject: str = "The image") -> Picture:
    """Float32 in [0, 1]: (H, W) if grey, (H, W, 4) if any pixel is transparent, else (H, W, 3)."""
    pixels = checked_shape(pixels, subject)
    if pixels.dtype.kind == "f":
        pixels, white = _checked_floats(pixels, subject), 1
    elif pixels.dtype.kind == "b":
        white = 1
    elif pixels.dtype.kind == "u" and pixels.itemsize <= 2:
        white = 256**pixels.itemsize - 1
    else:
        raise TexturistError(
            f"{subject} has type {pixels.dtype}, whose white is unknown. "
            "Convert it to uint8, uint16, bool, or float in [0, 1]."
        )
    pixels = _fewest_channels(pixels, white)
    if white == 1:
        return np.ascontiguousarray(pixels, np.float32)
    picture: Picture = np.divide(pixels, np.float32(white), dtype=np.float32, order="C")
    return picture


def to_grey(picture: Picture) -> Picture:
    """Rec. 709 luma of a picture; any alpha is ignored."""
    if picture.ndim == 2:
        return picture
    grey: Picture = cv2.transform(picture[..., :3], LUMA[None])  # type: ignore[assignment]
    return grey.clip(0, 1, out=grey)


def as_planes(picture: Picture) -> Array:
    """A view of a picture as (channels, rows, columns)."""
    return np.moveaxis(np.atleast_3d(picture), 2, 0)


def is_stack(values: Array) -> bool:
    """Whether an array holds several pictures along its first axis."""
    return values.ndim > 3 or (values.ndim == 3 and values.shape[-1] > 4)


def checked_shape(pixels: Array, subject: str) -> Array:
    """The pixels as (rows, columns, channels), if they are one picture within the size limit."""
    if pixels.size == 0:
        raise TexturistError(
            f"{subject} is empty, with shape {pixels.shape}. Check how it was cut."
        )
    if pixels.ndim not in (2, 3) or (pixels.ndim == 3 and pixels.shape[2] > 4):
        raise TexturistError(
            f"{subject} has shape {pixels.shape}. Give one picture as (rows, columns) or "
            "(rows, columns, channels), with at most 4 channels."
        )
    check_pixels(subject, *pixels.shape[:2])
    return np.atleast_3d(pixels)


def _checked_floats(pixels: Array, subject: str) -> Array:
    low, high = pixels.min(), pixels.max()
    if not np.isfinite(low) or not np.isfinite(high):
        raise TexturistError(
            f"{subject} holds NaN or infinity. Replace those values, as numpy.nan_to_num does."
        )
    if low < -_OVERSHOOT or high > 1 + _OVERSHOOT:
        raise TexturistError(
            f"{subject} has floats from {low:.4g} to {high:.4g}. "
            "Scale them to [0, 1], for instance by dividing by 255."
        )
    return pixels.clip(0, 1) if low < 0 or high > 1 else pixels


def _fewest_channels(pixels: Array, white: int) -> Array:
    channels = pixels.shape[2]
    if channels in (2, 4) and pixels[..., -1].min() < white:
        return pixels if channels == 4 else pixels[..., [0, 0, 0, 1]]
    # Checking a few rows first rules out nearly every colour picture quickly.
    if channels < 3 or (_is_grey(pixels[::64]) and _is_grey(pixels)):
        return pixels[..., 0]
    return pixels[..., :3]


def _is_grey(pixels: Array) -> bool:
    return all(np.array_equal(pixels[..., 0], pixels[..., channel]) for channel in (1, 2))


def as_rgb(picture: Array) -> Array:
    """A new RGB picture; what is transparent is laid over white."""
    planes = np.atleast_3d(picture)
    rgb = np.broadcast_to(planes[..., :3], (*planes.shape[:2], 3)).copy()
    return rgb if planes.shape[2] < 4 else 1 + (rgb - 1) * planes[..., 3:]


def with_channels(picture: Picture, channels: int) -> Picture:
    """Convert a grey or colour picture to 1 or 3 channels."""
    if channels == 1:
        return to_grey(picture)
    return picture if picture.ndim == 3 else picture[..., None].repeat(3, 2)
