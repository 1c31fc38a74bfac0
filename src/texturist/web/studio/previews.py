"""The reduced pictures that the page shows. Nothing is ever computed from them."""

from pathlib import Path
from typing import Any

from texturist.core.arrays import Array
from texturist.images.thumbnails import encoded
from texturist.images.validation import covering, shrink_to
from texturist.reports.drawing import data_url, over_chequers

SHOWN_PIXELS = 2**21
_LONGEST, _THUMBNAIL = 2**15, 96  # a JPEG's side has a limit, which a strip could pass


def jpeg_url(picture: Array) -> str:
    return data_url(_jpeg(picture), "image/jpeg")


def write_preview(folder: Path, picture: Array) -> dict[str, Any]:
    """Write preview.jpg, and return the picture's size and thumbnail."""
    (folder / "preview.jpg").write_bytes(_jpeg(picture))
    small = jpeg_url(covering(picture, (_THUMBNAIL, _THUMBNAIL)))
    return {"width": picture.shape[1], "height": len(picture), "thumbnail": small}


def _jpeg(picture: Array) -> bytes:
    shorter, longer = sorted(picture.shape[:2])
    shown = shrink_to(picture, min(SHOWN_PIXELS, _LONGEST**2 * shorter // longer))
    return encoded(over_chequers(shown), ".jpg", 90)
