"""Converting pixels from their ICC profile to sRGB, with Little CMS."""

import logging

import imagecodecs
import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.threads import run_strips

_CHANNELS = {"gray": 1, "rgb": 3, "cmyk": 4}
_STRIP_PIXELS = 2**21


def colour_space(profile: bytes) -> str:
    """The kind of pixels that a profile describes: gray, rgb, cmyk or another."""
    return profile[16:20].decode("ascii", "replace").strip().lower()


def to_srgb(pixels: Array, profile: bytes, subject: str, inks: bool = False) -> Array:
    """Convert (H, W, channels) pixels, keeping their type and alpha. `inks` marks CMYK."""
    space, count = colour_space(profile), pixels.shape[2]
    if space == "rgb" and count < 3:  # a grey picture may carry the profile of its colour source
        pixels, count = pixels[..., [0, 0, 0, 1][: count + 2]], count + 2
    if space != ("cmyk" if inks else "gray" if count < 3 else "rgb"):
        return pixels  # viewers ignore a profile for another kind of picture
    colours, alpha = np.split(pixels, [_CHANNELS[space]], axis=2)
    try:
        if not inks and _is_srgb(profile, space):
            return pixels
        converted = _convert(colours, profile, space)
    except imagecodecs.CmsError as error:
        if inks:
            raise TexturistError(f"{subject} has a damaged profile. Save it as RGB.") from error
        logging.getLogger("texturist").warning(
            "%s has a damaged colour profile. It is taken as sRGB, as viewers take it.", subject
        )
        return pixels
    if count < 3 or (not inks and (colours == colours[..., :1]).all()):
        converted[:] = converted[..., 1:2]  # rounding must not tint a grey picture
    return np.concatenate([converted, alpha], 2) if alpha.size else converted


def _is_srgb(profile: bytes, space: str) -> bool:
    """Whether the profile moves no colour by more than rounding: then no pixel should change."""
    levels = [np.arange(0, 256, 15, dtype=np.uint8)] * _CHANNELS[space]
    lattice = np.stack(np.meshgrid(*levels), -1).reshape(1, -1, len(levels))
    return bool(abs(_convert(lattice, profile, space).astype(int) - lattice).max() <= 1)


def _convert(colours: Array, profile: bytes, space: str) -> Array:
    out = np.empty((*colours.shape[:2], 3), colours.dtype)
    # Little CMS's shortcut for 16 bits is a coarse table, off by several 8-bit levels.
    flags: int = imagecodecs.CMS.FLAGS.BLACKPOINTCOMPENSATION
    if colours.dtype != np.uint8 or space == "gray":
        flags |= imagecodecs.CMS.FLAGS.NOOPTIMIZE

    def work(part: slice) -> None:
        strip = np.ascontiguousarray(colours[part])
        out[part] = imagecodecs.cms_transform(
            strip[..., 0] if space == "gray" else strip,
            profile,
            imagecodecs.cms_profile("srgb"),
            colorspace=space,
            outcolorspace="rgb",
            flags=flags,
        )

    run_strips(colours.shape, work, _STRIP_PIXELS)
    return out.clip(0, 1) if out.dtype.kind == "f" else out
