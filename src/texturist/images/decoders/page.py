"""What a decoder returns: one frame as it is stored, with its file's metadata."""

from collections.abc import Callable
from dataclasses import dataclass

from texturist.core.arrays import Array, Shape


@dataclass(frozen=True)
class Page:
    shape: Shape
    """Rows and columns as stored, known without decoding."""
    bits: int
    """The width of the type that holds a value: 8, 16, or 32 for floats and wider numbers."""
    decode: Callable[[], Array]
    """Gives grey, RGB or CMYK values, channels last, perhaps followed by alpha."""
    white: float | None = None
    """The value of white, if the file states it."""
    profile: bytes = b""
    """An ICC profile."""
    linear: bool = False
    """Without a profile, the values are proportional to light."""
    inks: bool = False
    """The colours are CMYK."""
    premultiplied: bool = False
    orientation: int = 1
    """One of Exif's eight."""
    focal_length: float = 0
    """In millimetres, as it would be for 35 mm film; 0 if unknown."""
