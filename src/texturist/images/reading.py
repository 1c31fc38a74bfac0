"""Reading an image file as a viewer shows it, with OpenImageIO."""

import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice
from typing import Any

import numpy as np
import OpenImageIO
from PIL import Image, ImageSequence

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike, check_input
from texturist.core.limits import check_pixels
from texturist.images.containers import check_container, damaged
from texturist.images.folders import VIDEO_SUFFIXES
from texturist.images.pillow import from_pillow
from texturist.images.pixels import to_picture

# The decoder knows others, such as OpenEXR, but their values are not sRGB.
_FORMATS = {"png", "jpeg", "tiff", "bmp", "gif", "webp", "targa", "pnm", "jpeg2000"}
_FILM_DIAGONAL = 43.27  # mm
_FORMAT_NAMES = "PNG, JPEG, TIFF, BMP, GIF, WebP, TGA or PGM"

# The JPEG decoder fills in what is missing and only warns. Its other warnings are harmless.
_LOST_DATA = re.compile("premature end|bad huffman|instead of RST", re.IGNORECASE)


def read(path: PathLike, data: bool = False) -> Picture:
    """Read a picture at its full depth, turned as its tag says and converted to sRGB.

    The format is told from the contents. Of several frames, the first is read.

    Parameters
    ----------
    data
        The file is a data map, such as normals or heights: do not apply its colour profile.

    Returns
    -------
    float32 in [0, 1]: (H, W) if every pixel is grey, otherwise (H, W, 3); (H, W, 4) only if some
    pixel is transparent.

    Examples
    --------
    >>> import texturist as tx
    >>> image = tx.read(tx.sample("wood"))
    >>> image.shape, image.dtype.name
    ((120, 300, 3), 'float32')
    """
    with _opened(path) as file:
        return _read_page(file, path, data)


def read_pages(path: PathLike) -> Iterator[Picture]:
    """Every page of a file, but for thumbnails and others of another size than the first."""
    with _opened(path) as file:
        size = file.spec().width, file.spec().height
        if file.format_name() in ("gif", "webp"):
            yield from _through_pillow(path)  # OpenImageIO does not lay a frame over the last
            return
        for page in count(1):
            if (file.spec().width, file.spec().height) == size:
                yield _read_page(file, path, False)
            if not file.seek_subimage(page, 0):
                break
        file.geterror()  # it only says that there is no further page


def bit_depth(path: PathLike) -> int:
    """8 for a file of up to eight bits a value, 32 for floats or wider numbers, else 16."""
    with _opened(path) as file:
        stored = file.spec().format
        return 8 if stored.size() == 1 else 16 if stored == "uint16" else 32


def shape_of(path: PathLike) -> tuple[int, int]:
    """The rows and columns that the header states."""
    with _opened(path) as file:
        return file.spec().height, file.spec().width


def field_of_view_of(path: PathLike) -> float | None:
    """Degrees across a photo's longer side, if its Exif gives the focal length for 35 mm film."""
    with _opened(path) as file:
        spec = file.spec()
        focal = spec.get_int_attribute("Exif:FocalLengthIn35mmFilm")
        across = _FILM_DIAGONAL * max(spec.width, spec.height) / math.hypot(spec.width, spec.height)
        return math.degrees(2 * math.atan(across / 2 / focal)) if focal > 0 else None


@contextmanager
def _opened(path: PathLike) -> Iterator[Any]:
    """The decoder, after every check that needs only the header."""
    if not isinstance(path, str | os.PathLike):
        raise TexturistError(f"Give the path of an image file, not {type(path).__name__}.")
    if os.path.isdir(path):
        raise TexturistError(f"{path} is a folder. Give an image file inside it.")
    check_input(path)
    try:
        handle = open(path, "rb")  # noqa: SIM115
    except OSError as error:
        raise TexturistError(f"Cannot read {path}: {error.strerror}.") from error
    with handle:
        check_container(handle, path)
        config = OpenImageIO.ImageSpec()
        config["oiio:UnassociatedAlpha"] = 1
        # The decoder takes only UTF-8 names, and gives some of those a meaning of its own.
        name = os.fspath(path)
        if name.endswith((".null", ".nul")) or not name.isprintable():
            name = f"/dev/fd/{handle.fileno()}"
        file = OpenImageIO.ImageInput.open(name, config)
        if file is None:
            problem = OpenImageIO.geterror()
            if os.path.splitext(path)[1].lower() in VIDEO_SUFFIXES:
                raise TexturistError(f"{path} is a video. Give one frame, or measure with frames.")
            if re.search("exceed|limits:", problem):
                raise TexturistError(f"{path} is over the size limit. Use a smaller size.")
            raise TexturistError(
                f"{path} is not an image, or is cut short. Give a whole {_FORMAT_NAMES} file."
            )
        try:
            if (kind := file.format_name()) not in _FORMATS:
                raise TexturistError(f"{path} is in {kind} format. Save it as {_FORMAT_NAMES}.")
            check_pixels(str(path), file.spec().height, file.spec().width)
            yield file
        finally:
            file.close()


def _read_page(file: Any, path: PathLike, data: bool) -> Picture:
    spec = file.spec()
    profile = b"" if data else bytes(spec.get("ICCProfile", b""))
    if profile and "CMYK" in (spec.get("jpeg:ColorSpace"), spec.get("tiff:ColorSpace")):
        return next(_through_pillow(path, file.current_subimage()))  # the profile needs the inks
    pixels = _decode(file, path)
    if profile:
        from texturist.images.profiles import to_srgb

        pixels = to_srgb(pixels, profile, str(path))
    return to_picture(_upright(pixels, spec.get_int_attribute("Orientation", 1)), str(path))


def _decode(file: Any, path: PathLike) -> Array:
    spec = file.spec()
    if spec.nchannels > 4 or spec.depth > 1:
        raise TexturistError(f"{path} has more than four channels or layers. Save grey or RGB.")
    # A last channel that the file does not call alpha is a mask or other data, not transparency.
    channels = spec.nchannels - (spec.nchannels % 2 == 0 and spec.alpha_channel < 0)
    stored = spec.format if spec.format in ("uint8", "uint16") else "float"
    pixels: Array | None = file.read_image(file.current_subimage(), 0, 0, channels, stored)
    if _LOST_DATA.search(file.geterror()) or pixels is None:
        raise damaged(path)
    # The decoder turns min-is-white round only up to eight bits.
    if spec.get("tiff:PhotometricInterpretation") == 0 and pixels.dtype != np.uint8:
        pixels[..., 0] = (65535 if pixels.dtype == np.uint16 else 1) - pixels[..., 0]
    return pixels


def _through_pillow(path: PathLike, first: int = 0) -> Iterator[Picture]:
    """The pages from `first` on, for the two things that OpenImageIO does not hand over."""
    try:
        with Image.open(path) as image:
            for page in islice(ImageSequence.Iterator(image), first, None):
                yield from_pillow(page, str(path))
    except (OSError, IndexError, Image.DecompressionBombError) as error:
        raise damaged(path) from error


def _upright(pixels: Array, orientation: int) -> Array:
    """Undo one of the eight Exif orientations."""
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    return pixels[::-1] if orientation in (3, 4, 7, 8) else pixels
