"""Detecting a file's format from its container, and checking that the file is complete."""

import mmap
import os
import re
import struct
from pathlib import Path
from typing import BinaryIO, Literal

from texturist.core.errors import TexturistError
from texturist.core.files import PathLike

FORMAT_NAMES = "PNG, JPEG, TIFF, HEIC, AVIF, WebP, GIF, BMP, TGA, PGM, EXR, HDR or NPY"
VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm"}
RAW_SUFFIXES = {
    *(".dng", ".cr2", ".cr3", ".crw", ".nef", ".nrw", ".arw", ".sr2", ".srf", ".raf", ".orf"),
    *(".rw2", ".pef", ".srw", ".x3f", ".3fr", ".iiq", ".rwl"),
}

_PNG, _MATROSKA = b"\x89PNG\r\n\x1a\n", b"\x1a\x45\xdf\xa3"
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1")
_MOST_PARTS = 100_000  # chunks or boxes that are looked at


def damaged(path: PathLike) -> TexturistError:
    return TexturistError(f"{path} is cut short or damaged. Get a whole copy, or save it again.")


def camera_raw(path: PathLike) -> TexturistError:
    return TexturistError(
        f"{path} is a camera raw file. Develop it in a raw converter, and export a 16-bit TIFF."
    )


def decoder_for(file: BinaryIO, path: PathLike) -> str:
    """The module in `decoders` that reads this file. A file that lacks its end is refused."""
    head, suffix = _read_at(file, 0, 64), Path(path).suffix.lower()
    if suffix in RAW_SUFFIXES:
        raise camera_raw(path)
    if head[4:8] == b"ftyp" and (b"avif" in head or b"avis" in head):
        name, whole = "pillow", _has_every_box(file)
    elif head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS:
        name, whole = "heif", _has_every_box(file)
    elif head.startswith(_PNG):
        # libpng would notice a missing end too, but prints to the terminal.
        with _mapped(file) as contents:
            whole = contents.rfind(b"\0\0\0\0IEND") > 0
        name = "pillow" if b"acTL" in png_chunks(file) else "oiio"
    elif head[:4] in (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"):
        with _mapped(file) as contents:
            name, whole = "tiff", _has_every_page(contents)
    elif head.startswith(b"GIF8") or head[8:12] == b"WEBP":
        name, whole = "pillow", True
    elif suffix in VIDEO_SUFFIXES:
        raise TexturistError(f"{path} is a video. Give one frame, or measure with frames.")
    else:
        name, whole = "npy" if head.startswith(b"\x93NUMPY") else "oiio", True
    if not whole:
        raise damaged(path)
    file.seek(0)
    return name


def is_whole_video(file: BinaryIO) -> bool:
    """Whether the file is as long as its container says.

    A count of frames cannot tell: it is often estimated from the duration, and a trimmed video
    holds frames that are not shown.
    """
    head, size = _read_at(file, 0, 4096), os.fstat(file.fileno()).st_size
    if head.startswith(b"RIFF"):
        return 8 + int.from_bytes(head[4:8], "little") <= size
    if not head.startswith(_MATROSKA):
        return head[4:8] not in (b"ftyp", b"moov", b"mdat", b"wide") or _has_every_box(file)
    start = head.find(b"\x18\x53\x80\x67") + 4  # the segment's length follows its id
    if start < 4 or start >= len(head):
        return False
    width = 9 - head[start].bit_length()
    unknown = 2 ** (7 * width) - 1  # as in a live recording
    length = int.from_bytes(head[start : start + width]) & unknown
    return bool(length == unknown or start + width + length <= size)


def png_chunks(file: BinaryIO) -> dict[bytes, bytes]:
    """The start of each chunk that comes before a PNG's pixels; nothing for another format."""
    chunks, at = {}, len(_PNG)
    for _ in range(_MOST_PARTS if _read_at(file, 0, at) == _PNG else 0):
        start = _read_at(file, at, 24)
        if len(start) < 8 or start[4:8] == b"IDAT":
            break
        length = int.from_bytes(start[:4])
        chunks[start[4:8]], at = start[8 : 8 + length], at + length + 12
    return chunks


def coded_colours(file: BinaryIO, chunks: dict[bytes, bytes]) -> tuple[int, int] | None:
    """A PNG's or an AVIF's primaries and transfer curve, as the codes of ITU-T H.273."""
    if len(coded := chunks.get(b"cICP", b"")) > 1:
        return coded[0], coded[1]
    head = _read_at(file, 0, 2**14)
    found = head[4:8] == b"ftyp" and re.search(b"colrnclx(....)", head, re.DOTALL)
    return struct.unpack(">HH", found[1]) if found else None


def _read_at(file: BinaryIO, start: int, count: int) -> bytes:
    file.seek(start)
    return file.read(count)


def _mapped(file: BinaryIO) -> mmap.mmap:
    return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _has_every_box(file: BinaryIO) -> bool:
    """Whether the last box of an MP4, MOV, HEIC or AVIF file ends inside it."""
    at, size = 0, os.fstat(file.fileno()).st_size
    for _ in range(_MOST_PARTS):
        start = _read_at(file, at, 16)
        length = int.from_bytes(start[8:] if start[:4] == b"\0\0\0\1" else start[:4])
        # A length of 0 means "to the end", and some phones append data that is no box.
        if length < 8 or not start[4:8].isalnum():
            break
        at += length
    return at <= size


def _has_every_page(tiff: mmap.mmap) -> bool:
    """Whether the chain of pages ends inside the file. The decoder takes a break for the end."""
    order: Literal["little", "big"] = "little" if tiff[:2] == b"II" else "big"
    link, count, entry = (8, 8, 20) if b"+" in tiff[2:4] else (4, 2, 12)  # sizes in bytes
    at, seen = link, set()
    while at + link <= len(tiff) and at not in seen:
        seen.add(at)
        if not (page := int.from_bytes(tiff[at : at + link], order)):
            return True
        at = page + count + entry * int.from_bytes(tiff[page : page + count], order)
    return False
