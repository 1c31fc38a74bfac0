"""Pictures as bytes in memory, for pages and databases."""

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError
from texturist.images.pixels import as_rgb, to_picture
from texturist.images.validation import covering


def encoded(picture: Array, suffix: str = ".png", quality: int = 85) -> bytes:
    """A picture in [0, 1] as an 8-bit PNG or a JPEG, with transparency laid over white."""
    opaque = as_rgb(picture) if picture.shape[2:] == (4,) else picture
    levels = np.round(np.clip(opaque, 0, 1) * 255).astype(np.uint8)
    settings = [cv2.IMWRITE_JPEG_QUALITY, quality] if suffix == ".jpg" else []
    ordered = levels[..., ::-1] if levels.ndim == 3 else levels
    return cv2.imencode(suffix, ordered, settings)[1].tobytes()


def thumbnail(picture: Picture, side: int) -> bytes:
    """The middle square as a JPEG."""
    return encoded(covering(picture, (side, side)), ".jpg", 80)


def decoded(contents: bytes) -> Picture:
    """The picture in bytes from `encoded`."""
    levels = cv2.imdecode(np.frombuffer(contents, np.uint8), cv2.IMREAD_COLOR_RGB)
    if levels is None:
        raise TexturistError("A stored picture is damaged. Make its file again.")
    return to_picture(levels)
