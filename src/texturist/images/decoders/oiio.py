"""The formats that OpenImageIO decodes: PNG, JPEG, BMP, TGA, PNM, JPEG 2000, OpenEXR and HDR."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, BinaryIO

import OpenImageIO

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.images.containers import FORMAT_NAMES, coded_colours, damaged, png_chunks
from texturist.images.decoders.page import Page
from texturist.images.profiles import profile_for_codes, profile_for_gamma, profile_for_primaries

_LINEAR = {"openexr", "hdr"}
_FORMATS = {"png", "jpeg", "bmp", "targa", "pnm", "jpeg2000", *_LINEAR}

# The JPEG decoder fills in what is missing and only warns. Its other warnings are harmless.
_LOST_DATA = re.compile("premature end|bad huffman|instead of RST", re.IGNORECASE)


def pages(file: BinaryIO, path: PathLike) -> Iterator[Page]:
    config = OpenImageIO.ImageSpec()
    config["oiio:UnassociatedAlpha"] = 1
    name = os.fspath(path)
    if re.search("[\ud800-\udfff]", name):  # a name on Linux that is not UTF-8
        name = f"/dev/fd/{file.fileno()}"
    decoder: Any = OpenImageIO.ImageInput.open(name, config)
    if decoder is None:
        if re.search("exceed|limits:", OpenImageIO.geterror()):
            raise TexturistError(f"{path} is over the size limit. Use a smaller size.")
        raise TexturistError(
            f"{path} is not an image, or is cut short. Give a whole {FORMAT_NAMES} file."
        )
    try:
        kind, spec = decoder.format_name(), decoder.spec()
        if kind not in _FORMATS:
            raise TexturistError(f"{path} is in {kind} format. Save it as {FORMAT_NAMES}.")
        if spec.get("jpeg:ColorSpace") in ("CMYK", "YCbCrK"):
            from texturist.images.decoders import pillow

            yield from pillow.pages(file, path)  # OpenImageIO does not hand over the inks
            return
        page = Page(
            (spec.height, spec.width),
            8 if spec.format == "uint8" else 16 if spec.format == "uint16" else 32,
            partial(_decode, decoder, path),
            # The decoder stretches fewer bits to fill the type.
            white=65535 if 8 < spec.get_int_attribute("oiio:BitsPerSample") < 16 else None,
            profile=bytes(spec.get("ICCProfile", b""))
            or profile_for_primaries(spec.get("chromaticities")),
            linear=kind in _LINEAR,
            premultiplied=kind == "openexr",
            orientation=spec.get_int_attribute("Orientation", 1),
            focal_length=spec.get_int_attribute("Exif:FocalLengthIn35mmFilm"),
        )
        yield _with_png_tags(page, file, path, spec.nchannels < 3) if kind == "png" else page
    finally:
        decoder.close()


def _with_png_tags(page: Page, file: BinaryIO, path: PathLike, grey: bool) -> Page:
    """A PNG's ways to state its colours override each other in this order."""
    chunks = png_chunks(file)
    profile = page.profile or profile_for_codes(coded_colours(file, chunks), path)
    if not profile and not {b"sRGB", b"cICP"} & set(chunks):
        profile = profile_for_gamma(int.from_bytes(chunks.get(b"gAMA", b"")) / 1e5, grey)
    significant = max(chunks.get(b"sBIT", b"")[: 1 if grey else 3], default=0)
    white = 2**significant - 1 if page.bits == 16 and significant else None
    return replace(page, profile=profile, white=white)


def _decode(decoder: Any, path: PathLike) -> Array:
    spec = decoder.spec()
    names = list(spec.channelnames)
    if spec.deep or (spec.nchannels > 4 and names[:3] != ["R", "G", "B"]) or "RY" in names:
        raise TexturistError(f"{path} has layers or channels that are not grey or RGB. Save those.")
    # A further channel that the file does not call alpha is other data, not transparency.
    colours = 3 if spec.nchannels > 2 else 1
    stored = spec.format if spec.format in ("uint8", "uint16") else "float"
    channels = colours + (spec.alpha_channel == colours)
    pixels: Array | None = decoder.read_image(0, 0, 0, channels, stored)
    if _LOST_DATA.search(decoder.geterror()) or pixels is None:
        raise damaged(path)
    return pixels
