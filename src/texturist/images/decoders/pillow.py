"""Pillow's own images, and the formats that Pillow decodes: GIF, WebP, AVIF and animated PNG."""

from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageSequence

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.images.containers import coded_colours, damaged, png_chunks
from texturist.images.decoders.page import Page
from texturist.images.profiles import colour_space, profile_for_codes, profile_for_gamma

_ERRORS = (OSError, EOFError, IndexError, SyntaxError, ValueError, RuntimeError)


def pages(file: BinaryIO, path: PathLike) -> Iterator[Page]:
    codes = coded_colours(file, png_chunks(file))
    try:
        with Image.open(file) as image:
            for number, frame in enumerate(ImageSequence.Iterator(image)):
                # An animated PNG may begin with a still for viewers that cannot animate.
                if number or not image.info.get("default_image"):
                    page = page_of(frame, str(path))
                    yield replace(page, profile=page.profile or profile_for_codes(codes, path))
    except TexturistError:
        raise
    except Image.DecompressionBombError as error:
        raise TexturistError(f"{path} is over the size limit. Use a smaller size.") from error
    except _ERRORS as error:
        raise damaged(path) from error


def page_of(image: Image.Image, subject: str) -> Page:
    """The current frame of a Pillow image."""
    try:
        if image.format == "TIFF":
            image.load()  # it turns itself as it loads, and then drops its orientation tag
        tags = image.getexif()
    except _ERRORS as error:
        raise damaged(subject) from error
    profile, grey = image.info.get("icc_profile") or b"", image.mode in ("1", "L", "LA", "La")
    is_deep = image.mode.startswith(("I", "F"))
    if not profile and "srgb" not in image.info:
        profile = profile_for_gamma(image.info.get("gamma"), grey or is_deep)
    inks = image.mode == "CMYK"

    def decode() -> Array:
        mode = ("L" if grey else "RGB") + "A" * image.has_transparency_data
        try:
            pixels = np.asarray(image if inks or is_deep else image.convert(mode))
        except _ERRORS as error:
            raise damaged(subject) from error
        if image.mode == "I" and pixels.size and pixels.min() >= 0 and pixels.max() < 2**16:
            return pixels.astype(np.uint16)  # Pillow opens 16-bit PGM files in this 32-bit mode
        return pixels

    return Page(
        (image.height, image.width),
        16 if image.mode.startswith("I;16") else 32 if is_deep else 8,
        decode,
        profile=b"" if colour_space(profile) == "lab" else profile,
        inks=inks,
        orientation=tags.get(ExifTags.Base.Orientation, 1),
        focal_length=focal_length_in(tags),
    )


def focal_length_in(tags: Image.Exif) -> float:
    """As it would be for 35 mm film; 0 if unknown."""
    length = tags.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.FocalLengthIn35mmFilm)
    return length if isinstance(length, int) else 0
