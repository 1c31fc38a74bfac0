"""TIFF, with tifffile: every compression and depth, thumbnails, and ImageJ's stacks."""

import logging
import re
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
import tifffile
from PIL import Image

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.files import PathLike
from texturist.images.containers import camera_raw, damaged
from texturist.images.decoders.page import Page

_KIND = tifffile.PHOTOMETRIC
_SEARCHED = 4  # pages among which the picture is looked for, behind its thumbnails
_LARGEST_THUMBNAIL = 512**2

logging.getLogger("tifffile").addHandler(logging.NullHandler())  # we report a bad file ourselves


def pages(file: BinaryIO, path: PathLike) -> Iterator[Page]:
    """The main picture, and the other pages of its size."""
    with _refusing_damage(path), tifffile.TiffFile(file, name="image.tif") as tiff:
        main = _main_page(tiff, path)
        first = _page(main, main.asarray, file, path)
        yield first
        if len(tiff.pages) == 1:
            yield from _unlisted_pages(tiff, main, first, path)
            return
        for other in map(lambda each: each.aspage(), tiff.pages):  # noqa: C417
            same_size = (other.imagelength, other.imagewidth) == first.shape
            if same_size and other.offset != main.offset and not other.is_mask:
                yield _page(other, other.asarray, file, path)


@contextmanager
def _refusing_damage(path: PathLike) -> Iterator[None]:
    try:
        yield
    except TexturistError:
        raise
    except (ValueError, LookupError, TypeError, RuntimeError, OSError, struct.error) as error:
        raise damaged(path) from error


def _main_page(tiff: Any, path: PathLike) -> Any:
    """The first page that is not a thumbnail, judged by its tag and by its size."""
    found = [*islice(tiff.pages, _SEARCHED), *islice(tiff.pages[0].pages or (), _SEARCHED)]
    if any(p.is_dng or p.photometric in (_KIND.CFA, _KIND.LINEAR_RAW) for p in found):
        raise camera_raw(path)
    found = [page for page in found if not page.is_reduced] or found
    areas = [page.imagelength * page.imagewidth for page in found]
    least = min(_LARGEST_THUMBNAIL, max(areas) // 4)
    return next(page for page, area in zip(found, areas, strict=True) if area > least)


def _unlisted_pages(tiff: Any, main: Any, first: Page, path: PathLike) -> Iterator[Page]:
    """ImageJ may describe only the first frame, and store the others straight after it."""

    def frame(number: int) -> Array:
        start = main.dataoffsets[0] + number * main.nbytes
        stored = tiff.filehandle.read_array(tiff.byteorder + main.dtype.char, main.size, start)
        return np.asarray(stored).reshape(main.shape)

    stated = (tiff.imagej_metadata or {}).get("images", tiff.series[0].size // main.size)
    for number in range(1, stated):
        yield replace(first, decode=partial(_decode, main, partial(frame, number), path))


def _page(page: Any, stored: Callable[[], Array], file: BinaryIO, path: PathLike) -> Page:
    ends = map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))
    if max(ends, default=0) > page.parent.filehandle.size:
        raise damaged(path)
    is_subsampled = page.photometric == _KIND.YCBCR and page.compression != 7  # 7 is JPEG
    if is_subsampled or page.photometric == _KIND.CIELAB:
        from texturist.images.decoders.pillow import page_of

        (image := Image.open(file)).seek(page.index)  # tifffile does not convert these to RGB
        return page_of(image, str(path))
    exif = page.tags.valueof("ExifTag") or {}
    return Page(
        (page.imagelength, page.imagewidth),
        32 if page.dtype.kind == "f" else min(32, 8 * page.dtype.itemsize),
        partial(_decode, page, stored, path),
        white=_stated_white(page),
        profile=page.iccprofile or b"",
        inks=page.photometric == _KIND.SEPARATED,
        premultiplied=page.extrasamples[:1] == (tifffile.EXTRASAMPLE.ASSOCALPHA,),
        orientation=int(page.tags.valueof("Orientation", 1)),
        focal_length=exif.get("FocalLengthIn35mmFilm", 0),
    )


def _stated_white(page: Any) -> float | None:
    if page.photometric == _KIND.PALETTE:
        return 65535
    if page.dtype.kind != "f" and page.bitspersample % 8:
        return float(2**page.bitspersample - 1)
    for name in ("MaxSampleValue", "SMaxSampleValue"):
        # Some programs put the lightest pixel's value there. Only 2**n - 1 is surely a range.
        most = float(np.max(page.tags.valueof(name, 0)))
        if 255 <= most < 2**32 and np.log2(most + 1).is_integer():
            return most
    ome = re.search(r'SignificantBits="(\d\d?)"', page.parent.pages.first.description)
    is_fewer = ome and page.dtype.kind != "f" and 0 < int(ome[1]) < page.bitspersample
    return float(2 ** int(ome[1]) - 1) if ome and is_fewer else None


def _decode(page: Any, stored: Callable[[], Array], path: PathLike) -> Array:
    count, kind = page.samplesperpixel, page.photometric
    colours = 4 if kind == _KIND.SEPARATED else 3 if count > 2 else 1
    if page.imagedepth > 1 or count < colours or (count > 4 and kind == _KIND.MINISBLACK):
        raise TexturistError(f"{path} has layers or channels that are not grey or RGB. Save those.")
    with _refusing_damage(path):
        pixels = np.atleast_3d(np.moveaxis(stored(), 0, 2) if page.axes == "SYX" else stored())
        # A further channel that the file does not call alpha is other data, not transparency.
        pixels = pixels[..., : colours + (count > colours and any(page.extrasamples[:1]))]
        if kind == _KIND.PALETTE:
            table = page.colormap.T * np.uint16(257 if page.colormap.max() < 256 else 1)
            alpha = pixels[..., 1:] * np.uint16(257)
            return np.dstack([table[pixels[..., 0].astype(np.uint16)], alpha])
    if kind == _KIND.MINISWHITE:
        white = _stated_white(page) or (
            1 if pixels.dtype.kind == "f" else 2**page.bitspersample - 1
        )
        pixels[..., 0] = white - pixels[..., 0]
    return pixels
