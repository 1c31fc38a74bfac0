"""Checks of a file's outer structure, for what the decoder would miss or report badly."""

import mmap
from typing import BinaryIO, Literal

from texturist.core.errors import TexturistError
from texturist.core.files import PathLike

_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1", b"avif")


def damaged(path: PathLike) -> TexturistError:
    return TexturistError(f"{path} is cut short or damaged. Get a whole copy, or save it again.")


def check_container(file: BinaryIO, path: PathLike) -> None:
    head = file.read(16)
    file.seek(0)
    if head[4:8] == b"ftyp" and head[8:12] in _HEIF_BRANDS:
        raise TexturistError(
            f"{path} is a HEIC or AVIF photo, which texturist cannot read. Export it as JPEG or "
            "PNG; on an iPhone, Settings > Camera > Formats > Most Compatible saves JPEG."
        )
    is_png = head.startswith(b"\x89PNG")
    if is_png or head[:4] in (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"):
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as contents:
            # libpng would notice a missing end too, but prints to the terminal.
            if not (contents.rfind(b"\0\0\0\0IEND") > 0 if is_png else _has_every_page(contents)):
                raise damaged(path)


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
