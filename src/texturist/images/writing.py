"""Writing a picture, in the format that its name asks for."""

from pathlib import Path
from typing import Any

import numpy as np
import OpenImageIO

from texturist.core.errors import TexturistError, check_choice
from texturist.core.files import PathLike, replacing
from texturist.images.entrance import ImageLike, as_picture

# The bit depths and channel counts that each format holds, and how it is compressed.
_FORMATS = {
    ".png": ((8, 16), (1, 3, 4), ""),
    ".tif": ((8, 16, 32), (1, 3, 4), "zip"),
    ".tiff": ((8, 16, 32), (1, 3, 4), "zip"),
    ".jpg": ((8,), (1, 3), "jpeg:95"),
    ".jpeg": ((8,), (1, 3), "jpeg:95"),
    ".webp": ((8,), (3, 4), "lossless:70"),
    ".bmp": ((8,), (1, 3), ""),
    ".tga": ((8,), (1, 3, 4), ""),
    ".pgm": ((8, 16), (1,), ""),
    ".ppm": ((8, 16), (3,), ""),
}
SUFFIXES = tuple(_FORMATS)
_PNG_FILTER_UP = 32
_TYPES = {8: "uint8", 16: "uint16", 32: "float"}


def write(path: PathLike, image: ImageLike, bits: int = 8) -> None:
    """Write a picture as PNG, TIFF, JPEG, WebP, BMP, TGA, PGM or PPM. Only JPEG loses detail.

    Missing folders are made. A file already there is replaced only once the new one is whole.

    Parameters
    ----------
    bits
        8; 16 for PNG, TIFF, PGM and PPM; 32 for floats in TIFF.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.write("ramp.png", np.linspace(0, 1, 1000)[None], bits=16)
    >>> len(np.unique(tx.read("ramp.png")))
    1000
    """
    _, counts, compression = _FORMATS[suffix := check_format(path, bits)]
    pixels = np.atleast_3d(as_picture(image))
    if pixels.shape[2] == 1 and 1 not in counts:
        pixels = pixels.repeat(3, 2)
    height, width, channels = pixels.shape
    if channels not in counts:
        lost = "transparency" if channels == 4 else "colour"
        raise TexturistError(f"{path} cannot hold {lost}. Use .png or .tif instead of {suffix}.")
    spec = OpenImageIO.ImageSpec(width, height, channels, _TYPES[bits])
    spec["oiio:UnassociatedAlpha"] = 1
    if compression.startswith("jpeg"):
        spec["jpeg:subsampling"] = "4:4:4"
    spec["oiio:ColorSpace"] = "data"  # no tag: viewers assume sRGB, and engines leave maps alone
    # Four times as quick as the default, for a file that is a little larger.
    spec["png:compressionLevel"], spec["png:filter"] = 1, _PNG_FILTER_UP
    if compression:
        spec["compression"] = compression
    with replacing(path) as temporary:
        file: Any = OpenImageIO.ImageOutput.create(f"image{suffix}")
        written = file.open(str(temporary), spec) and file.write_image(pixels)
        if not (file.close() and written):
            raise OSError(file.geterror().partition("\n")[0])


def bit_depths(path: PathLike) -> tuple[int, ...]:
    """The bit depths that a file of this name can hold."""
    return _FORMATS[check_format(path, 8)][0]


def check_format(path: PathLike, bits: int) -> str:
    """Refuse a name or depth that cannot be written, before any work is done for it."""
    suffix = check_choice(f"image format for {path}", Path(path).suffix.lower(), _FORMATS)
    if bits not in (depths := _FORMATS[suffix][0]):
        allowed = " or ".join(map(str, depths))
        raise TexturistError(f"{path} can hold {allowed} bits, not {bits}. TIFF holds 8, 16 or 32.")
    return suffix
