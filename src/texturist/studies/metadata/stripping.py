"""A stimulus file's contents without its metadata, whichever format it has."""

import struct
from pathlib import Path
from typing import NamedTuple

from texturist.core.errors import TexturistError
from texturist.studies.metadata.mp4 import strip_mp4
from texturist.studies.metadata.webm import strip_webm

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
# The pixels, their transparency, their colour space, and the frames of an animation.
_PNG_CHUNKS = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP acTL fcTL fdAT".split()


class Stripped(NamedTuple):
    contents: bytes | bytearray
    playable: bool
    """Whether browsers have a decoder for it."""


def without_metadata(path: Path) -> Stripped:
    """Read a PNG, MP4 or WebM file, and drop its tags, dates, sound and other tracks."""
    try:
        contents = path.read_bytes()
        if contents.startswith(_PNG_SIGNATURE):
            return Stripped(_strip_png(contents), True)
        is_webm = contents.startswith(b"\x1a\x45\xdf\xa3")
        return Stripped(*(strip_webm if is_webm else strip_mp4)(contents))
    except OSError as error:
        raise TexturistError(f"Cannot read {path}: {error.strerror}. Check the file.") from error
    except (ValueError, LookupError, RecursionError, struct.error) as error:
        raise TexturistError(
            f"{path} is not a whole PNG, MP4 or WebM file. Get a whole copy, or save it again."
        ) from error


def _strip_png(contents: bytes) -> bytes:
    kept, start, kind = [_PNG_SIGNATURE], len(_PNG_SIGNATURE), b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", contents, start)
        end = start + 12 + length
        if kind in _PNG_CHUNKS:
            kept.append(contents[start:end])
        start = end
    return b"".join(kept)
