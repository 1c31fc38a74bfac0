"""Reading an image file as a viewer shows it."""

import math
import os
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib import import_module

import numpy as np

from texturist.core.arrays import Array, Picture, Shape
from texturist.core.errors import TexturistError
from texturist.core.file_options import file_options
from texturist.core.files import PathLike, open_input
from texturist.core.limits import check_pixels
from texturist.images.colour import from_linear
from texturist.images.containers import decoder_for
from texturist.images.decoders.page import Page
from texturist.images.pixels import checked_shape, to_picture
from texturist.images.profiles import changes_colours, colour_space, to_srgb
from texturist.images.ranges import at_full_range

_FILM_DIAGONAL = 43.27  # mm


def read(
    path: PathLike, data: bool = False, *, bit_depth: int | None = None, white: float | None = None
) -> Picture:
    """Read an image file at its full depth, turned upright and converted to sRGB.

    The format is detected from the contents: PNG, JPEG, TIFF, HEIC, AVIF, WebP, GIF, BMP, TGA,
    PGM, PPM, JPEG 2000, OpenEXR, Radiance HDR or NumPy's NPY. Of several frames, the first is read.

    Parameters
    ----------
    path : path
        The image file.
    data : bool, default False
        The file is a data map, such as normals or heights. Its values are not converted to sRGB.
    bit_depth : int, optional
        How many bits the camera filled, such as 12, if a 16-bit or 32-bit file does not say.
    white : float, optional
        The value that stands for white in a file of floats. By default it is 1.

    Returns
    -------
    float32 array
        The image, in [0, 1]. It is (H, W) if every pixel is grey, and otherwise (H, W, 3). It is
        (H, W, 4) only if some pixel is transparent, and is then not multiplied by alpha.

    Raises
    ------
    TexturistError
        If the file is damaged, is camera raw, has over 268 megapixels, or needs `bit_depth` or
        `white` to be read correctly.

    Examples
    --------
    >>> import texturist as tx
    >>> image = tx.read(tx.sample("wood"))
    >>> image.shape, image.dtype.name
    ((120, 300, 3), 'float32')
    """
    with file_options(bit_depth, white), _first_page(path) as page:
        return picture_of(page, str(path), data)


def read_pages(path: PathLike) -> Iterator[Picture]:
    """Every frame of a file, except thumbnails and frames of another size than the first."""
    with closing(_pages(path)) as pages:
        for page in pages:
            yield picture_of(page, str(path), False)


def read_with_profile(path: PathLike) -> tuple[Picture, bytes] | None:
    """A photo's unconverted values and their ICC profile; None if it is sRGB already, or CMYK."""
    with _first_page(path) as page:
        if page.inks or page.linear or not changes_colours(page.profile):
            return None
        return picture_of(replace(page, profile=b""), str(path), False), page.profile


def bit_depth(path: PathLike) -> int:
    """8 for a file of up to eight bits a value, 32 for floats or wider numbers, else 16."""
    with _first_page(path) as page:
        return page.bits


def shape_of(path: PathLike) -> Shape:
    """The rows and columns that the header states."""
    with _first_page(path) as page:
        return page.shape


def field_of_view_of(path: PathLike) -> float | None:
    """Degrees across a photo's longer side, if its Exif gives the focal length for 35 mm film."""
    with _first_page(path) as page:
        across, focal = (
            _FILM_DIAGONAL * max(page.shape) / math.hypot(*page.shape),
            page.focal_length,
        )
        return math.degrees(2 * math.atan(across / 2 / focal)) if focal > 0 else None


def picture_of(page: Page, subject: str, data: bool) -> Picture:
    """Decode a page, and apply all that its file says about it."""
    check_pixels(subject, *page.shape)
    pixels = page.decode()
    pixels = checked_shape(pixels[..., :4] if page.inks else pixels, subject)
    pixels = at_full_range(pixels, page.white, subject, data)
    if page.premultiplied and pixels.shape[2] in (2, 4) and not page.inks:
        pixels = _unpremultiplied(_as_floats(pixels))
    profile = b"" if data or pixels.dtype == bool else page.profile
    if page.inks and colour_space(profile) != "cmyk":
        inks = _as_floats(pixels)
        pixels = (1 - inks[..., :3]) * (1 - inks[..., 3:])
    elif profile:
        pixels = to_srgb(pixels, profile, subject, page.inks)
    elif page.linear and not data:
        colours = 3 if pixels.shape[2] > 2 else 1
        pixels = np.dstack([from_linear(pixels[..., :colours]), pixels[..., colours:]])
    return to_picture(_upright(pixels, page.orientation), subject)


def _pages(path: PathLike) -> Generator[Page]:
    if not isinstance(path, str | os.PathLike):
        raise TexturistError(f"Give the path of an image file, not {type(path).__name__}.")
    if os.path.isdir(path):
        raise TexturistError(f"{path} is a folder. Give an image file inside it.")
    with open_input(path) as file:
        decoder = import_module(f"texturist.images.decoders.{decoder_for(file, path)}")
        yield from decoder.pages(file, path)


@contextmanager
def _first_page(path: PathLike) -> Iterator[Page]:
    with closing(_pages(path)) as pages:
        page = next(pages)
        check_pixels(str(path), *page.shape)
        yield page


def _as_floats(pixels: Array) -> Array:
    white = np.iinfo(pixels.dtype).max if pixels.dtype.kind == "u" else 1
    floats: Array = np.divide(pixels, white, dtype=np.float32)
    return floats


def _unpremultiplied(pixels: Array) -> Array:
    colours, alpha = pixels[..., :-1], pixels[..., -1:]
    np.divide(colours, alpha, out=colours, where=alpha > 0)
    return pixels.clip(0, 1, out=pixels)


def _upright(pixels: Array, orientation: int) -> Array:
    """Undo one of the eight Exif orientations."""
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    return pixels[::-1] if orientation in (3, 4, 7, 8) else pixels
