"""HEIC, as phones save it, with libheif."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pi_heif
from PIL import Image

from texturist.core.arrays import Array
from texturist.core.files import PathLike
from texturist.images.containers import damaged
from texturist.images.decoders.page import Page
from texturist.images.decoders.pillow import focal_length_in
from texturist.images.profiles import profile_for_codes

_ERRORS = (ValueError, EOFError, SyntaxError, RuntimeError, OSError)


def pages(file: BinaryIO, path: PathLike) -> Iterator[Page]:
    """The primary picture. The decoder turns it upright and stretches 10 bits to 16."""
    try:
        heif = pi_heif.open_heif(file, convert_hdr_to_8bit=False)
        image, tags = heif[heif.primary_index], Image.Exif()
        tags.load(image.info["exif"] or b"")
    except _ERRORS as error:
        raise damaged(path) from error

    def decode() -> Array:
        try:
            return np.asarray(image)[:, : image.size[0]]
        except _ERRORS as error:
            raise damaged(path) from error

    coded, is_deep = image.info.get("nclx_profile"), image.info["bit_depth"] > 8
    codes = coded and (coded["color_primaries"], coded["transfer_characteristics"])
    yield Page(
        image.size[::-1],
        16 if is_deep else 8,
        decode,
        white=65535 if is_deep else None,
        profile=image.info.get("icc_profile") or profile_for_codes(codes, path),
        premultiplied=image.premultiplied_alpha,
        focal_length=focal_length_in(tags),
    )
