"""The report's section on how the image looks to people."""

from typing import Any

from texturist.core.arrays import Picture
from texturist.descriptors.appearance.view import LEAST_SIDE
from texturist.perception.description import describe
from texturist.reports.drawing import picture_url, wrapped_strip
from texturist.reports.texturality import texturality_pictures

_SURE = 0.9  # above this texturality, a map would show nothing
_REACH = 2.5  # the attributes' tracks run this far either way


def perception_section(picture: Picture, rectangle: Picture) -> dict[str, Any] | None:
    """Return what `describe` gives, and a texturality map for a scene; None for a tiny image."""
    if min(rectangle.shape[:2]) < LEAST_SIDE:
        return None
    found = describe(rectangle)
    maps = None
    if 0 < found.texturality < _SURE:
        patch, *pictures = texturality_pictures(picture)
        framed, tinted = (picture_url(wrapped_strip(each)) for each in pictures)
        maps = {"framed": framed, "tinted": tinted, "texturality": patch.texturality}
    material = [
        {"name": name.replace("_", " "), "value": value, "error": error}
        | {"low": _place(value - error), "middle": _place(value), "high": _place(value + error)}
        for (name, value), error in zip(
            found.material.items(), found.material.errors.values(), strict=True
        )
    ]
    return {"found": found, "material": material, "maps": maps}


def _place(rating: float) -> float:
    """Return a rating's position on its track, as a percentage."""
    return round(min(100, max(0, 50 + 50 * rating / _REACH)), 1)
