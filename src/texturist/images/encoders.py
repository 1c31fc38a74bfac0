"""Pixels to the bytes of an image file.

Image libraries are not left to write to the disk themselves, because they may not notice when it is
full. Each function takes (H, W, channels) levels and an ICC profile.
"""

import io
import struct
import tempfile
import zlib
from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np
from PIL import Image

from texturist.core.arrays import Array

_PNG_HEADER = 33  # bytes up to the end of the first chunk


def png(levels: Array, profile: bytes) -> bytes:
    # Four times as quick as the default, for a file that is a little larger.
    # The low bytes of 16 bits seldom repeat, and looking only for runs halves the time again.
    strategy = imagecodecs.PNG.STRATEGY.RLE if levels.dtype == np.uint16 else None
    up = imagecodecs.PNG.FILTER.UP
    encoded = bytes(imagecodecs.png_encode(levels, 1, strategy=strategy, filter=up))
    chunks = [b"iCCPprofile\0\0" + zlib.compress(profile)] if profile else []
    if levels.dtype == np.uint16:  # or a dark picture could be taken for one of 12 bits
        chunks.append(b"sBIT" + bytes([16] * levels.shape[2]))
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"".join([encoded[:_PNG_HEADER], *framed, encoded[_PNG_HEADER:]])


def tiff(levels: Array, profile: bytes) -> bytes:
    import tifffile

    channels, is_deep = levels.shape[2], levels.dtype == np.uint16
    tifffile.imwrite(
        file := io.BytesIO(),
        levels if channels > 1 else levels[..., 0],
        photometric="rgb" if channels > 1 else "minisblack",
        extrasamples=["unassalpha"] * (channels == 4),
        compression="zlib",
        predictor=levels.dtype.kind == "u",
        iccprofile=profile or None,
        metadata=None,
        software="texturist",
        extratags=[("MaxSampleValue", "H", channels, [65535] * channels, False)] * is_deep,
    )
    return file.getvalue()


def pnm(levels: Array, _profile: bytes) -> bytes:
    rows, columns, channels = levels.shape
    header = f"P{5 if channels == 1 else 6}\n{columns} {rows}\n{np.iinfo(levels.dtype).max}\n"
    return header.encode() + levels.astype(levels.dtype.newbyteorder(">")).tobytes()


def with_pillow(levels: Array, profile: bytes, **options: Any) -> bytes:
    image = Image.fromarray(levels if levels.shape[2] > 1 else levels[..., 0])
    image.save(file := io.BytesIO(), icc_profile=profile, **options)
    return file.getvalue()


def exr(values: Array, _profile: bytes) -> bytes:
    """OpenImageIO writes only to the disk, so its file is read back to see that it is whole."""
    import OpenImageIO

    kind = "half" if values.dtype == np.float16 else "float"
    spec = OpenImageIO.ImageSpec(values.shape[1], values.shape[0], values.shape[2], kind)
    spec["compression"], spec["DateTime"] = "zip:1", "1970:01:01 00:00:00"  # so that runs repeat
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "image.exr")
        output: Any = OpenImageIO.ImageOutput.create("openexr")
        whole = output.open(str(path), spec) and output.write_image(values)
        whole = output.close() and whole
        stored: Any = OpenImageIO.ImageInput.open(str(path))
        whole = whole and stored and np.array_equal(stored.read_image(kind), values)
        for source in filter(None, (output, stored, OpenImageIO)):
            source.geterror()  # it would otherwise be printed
        if stored:
            stored.close()
        if not whole:
            raise OSError(f"it came out incomplete in {tempfile.gettempdir()}")
        return path.read_bytes()
