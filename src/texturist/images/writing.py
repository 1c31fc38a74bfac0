"""Writing a picture, in the format that its name asks for."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.errors import TexturistError, check_choice
from texturist.core.files import PathLike, replacing
from texturist.core.threads import run_strips
from texturist.images import encoders
from texturist.images.colour import to_linear
from texturist.images.profiles import colour_space
from texturist.images.validation import ImageLike, as_picture


class _Format(NamedTuple):
    depths: tuple[int, ...]
    channels: tuple[int, ...]
    encode: Callable[[Array, bytes], bytes]
    longest_side: int = 2**31
    holds_profile: bool = False
    is_linear: bool = False


def _pillow(name: str, **options: Any) -> Callable[[Array, bytes], bytes]:
    return partial(encoders.with_pillow, format=name, **options)


_TIFF = _Format((8, 16, 32), (1, 3, 4), encoders.tiff, holds_profile=True)
_JPEG = _Format((8,), (1, 3), _pillow("JPEG", quality=95, subsampling=0), 65500, True)
_FORMATS = {
    ".png": _Format((8, 16), (1, 3, 4), encoders.png, 10**6, True),
    ".tif": _TIFF,
    ".tiff": _TIFF,
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
    ".webp": _Format((8,), (3, 4), _pillow("WEBP", lossless=True, exact=True), 16383, True),
    ".bmp": _Format((8,), (1, 3), _pillow("BMP")),
    ".tga": _Format((8,), (1, 3, 4), _pillow("TGA"), 65535),
    ".pgm": _Format((8, 16), (1,), encoders.pnm),
    ".ppm": _Format((8, 16), (3,), encoders.pnm),
    ".exr": _Format((32,), (1, 3, 4), encoders.exr, is_linear=True),
}
SUFFIXES = tuple(_FORMATS)


def write(path: PathLike, image: ImageLike, bits: int = 8, *, data: bool = False) -> None:
    """Write a picture as PNG, TIFF, JPEG, WebP, BMP, TGA, PGM, PPM or OpenEXR.

    Only JPEG loses detail. Missing folders are made. A file that is already there is replaced only
    once the new one is whole.

    Parameters
    ----------
    path : path
        The file to write. Its ending chooses the format.
    image : path, Pillow image or array
        The image: (H, W) if grey, or (H, W, 3) or (H, W, 4) if colour. Floats run from 0 to 1.
    bits : {8, 16, 32}, default 8
        The bit depth. PNG, PGM and PPM hold 8 or 16 bits, and TIFF also holds 32-bit floats.
        OpenEXR is always written as 32-bit floats.
    data : bool, default False
        The picture is a data map, such as normals or heights. OpenEXR then holds its values as
        they are; otherwise it holds linear light.

    Examples
    --------
    >>> import texturist as tx
    >>> tx.write("ramp.png", np.linspace(0, 1, 1000)[None], bits=16)
    >>> len(np.unique(tx.read("ramp.png")))
    1000
    """
    check_format(path, bits)
    write_picture(path, as_picture(image, data), bits, data=data)


def write_picture(
    path: PathLike, picture: Picture, bits: int, *, data: bool = False, profile: bytes = b""
) -> None:
    """As `write`. With a `profile` that the file can hold, the values are in its colour space."""
    form, pixels = _FORMATS[check_format(path, bits)], np.atleast_3d(picture)
    if pixels.shape[2] == 1 and (1 not in form.channels or colour_space(profile) == "rgb"):
        pixels = pixels.repeat(3, 2)
    if pixels.shape[2] not in form.channels:
        lost = "transparency" if pixels.shape[2] == 4 else "colour"
        raise TexturistError(f"{path} cannot hold {lost}. End its name with .png or .tif.")
    if max(pixels.shape[:2]) > form.longest_side:
        raise TexturistError(
            f"{path} cannot be over {form.longest_side} pixels long. End its name with .tif."
        )
    if form.is_linear:
        stored = pixels if data else _premultiplied_light(pixels)
    else:
        stored = _levels(pixels, bits)
    with replacing(path) as temporary:
        temporary.write_bytes(form.encode(stored, profile))


def holds_profile(path: PathLike, picture: Picture, profile: bytes) -> bool:
    """Whether a file of this name can hold this picture with this ICC profile."""
    form = _FORMATS[check_format(path, 8)]
    stays_grey = picture.ndim == 2 and 1 in form.channels
    return form.holds_profile and (colour_space(profile) == "rgb" or stays_grey)


def depth_for(path: PathLike, wanted: int) -> int:
    """Of the bit depths that a file of this name can hold, the nearest to the wanted one."""
    return min(_FORMATS[check_format(path, 8)].depths, key=lambda depth: abs(depth - wanted))


def check_format(path: PathLike, bits: int) -> str:
    """Refuse a name or depth that cannot be written, before any work is done for it."""
    suffix = check_choice(f"image format for {path}", Path(path).suffix.lower(), _FORMATS)
    if bits not in (8, 16, 32) or bits > max(_FORMATS[suffix].depths):
        allowed = " or ".join(map(str, _FORMATS[suffix].depths))
        raise TexturistError(f"{path} can hold {allowed} bits, not {bits}. TIFF holds 8, 16 or 32.")
    return suffix


def _levels(pixels: Array, bits: int) -> Array:
    if bits == 32:
        return pixels
    levels, white = np.empty(pixels.shape, f"u{bits // 8}"), np.float32(2**bits - 1)
    run_strips(
        pixels.shape, lambda part: np.rint(pixels[part] * white, levels[part], casting="unsafe")
    )
    return levels


def _premultiplied_light(pixels: Array) -> Array:
    light, alpha = to_linear(pixels[..., :3]), pixels[..., 3:]
    return np.dstack([light * alpha, alpha]) if alpha.size else light
