"""Pillow images as input, treated as their files would be."""

import numpy as np
from PIL import Image, ImageOps

from texturist.core.arrays import Picture
from texturist.core.errors import TexturistError
from texturist.core.limits import check_pixels
from texturist.images.pixels import to_picture


def from_pillow(
    image: Image.Image, subject: str = "The Pillow image", data: bool = False
) -> Picture:
    """Turn the image as its tag says, and apply its colour profile unless it is `data`."""
    check_pixels(subject, image.height, image.width)
    profile = None if data else image.info.get("icc_profile")
    try:
        image = ImageOps.exif_transpose(image)
    except (OSError, SyntaxError) as error:
        raise TexturistError(f"{subject} is cut short or damaged. Get a whole copy.") from error
    inks = image.mode == "CMYK" and bool(profile) and profile[16:20] == b"CMYK"  # type: ignore[index]
    if not inks and not image.mode.startswith(("I", "F")):
        grey = image.mode in ("1", "L", "LA")
        image = image.convert(("L" if grey else "RGB") + "A" * image.has_transparency_data)
    pixels = np.atleast_3d(np.asarray(image))
    if image.mode == "I" and pixels.size and pixels.min() >= 0 and pixels.max() < 2**16:
        pixels = pixels.astype(np.uint16)  # Pillow opens 16-bit PGM files in this 32-bit mode
    if profile and pixels.dtype.kind == "u":
        from texturist.images.profiles import to_srgb

        pixels = to_srgb(pixels.astype(f"u{pixels.itemsize}"), profile, subject, inks)
    return to_picture(pixels, subject)
