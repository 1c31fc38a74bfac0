"""Converting pixels from their ICC profile to sRGB, with Little CMS."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import imagecodecs
import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.threads import run_strips
from texturist.images.colour import to_linear

_CHANNELS = {"gray": 1, "rgb": 3, "cmyk": 4}
_STRIP_PIXELS = 2**21

# The x and y of red, green, blue and white, by their code in ITU-T H.273.
_SRGB, _SRGB_CURVE, _LINEAR_CURVE, _HDR_CURVES = 1, 13, 8, (16, 18)
_PRIMARIES = {
    _SRGB: (0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329),
    9: (0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329),  # BT.2020
    12: (0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329),  # Display P3
}


def colour_space(profile: bytes) -> str:
    """The kind of pixels that a profile describes: gray, rgb, cmyk or another."""
    return profile[16:20].decode("ascii", "replace").strip().lower()


def profile_for_gamma(gamma: float | None, grey: bool) -> bytes:
    """For a PNG's gamma. Programs write 1/2.2 when they mean sRGB, so that needs no profile."""
    if not gamma or abs(1 / gamma - 2.2) < 0.1 or not 0.1 <= gamma <= 10:
        return b""
    if grey:
        return bytes(imagecodecs.cms_profile("gray", whitepoint=(0.3127, 0.329), gamma=1 / gamma))
    return _rgb_profile(_PRIMARIES[_SRGB], gamma=1 / gamma)


def profile_for_primaries(chromaticities: Sequence[float] | None) -> bytes:
    """For linear light with OpenEXR's chromaticities; nothing if they are sRGB's."""
    if not chromaticities or np.allclose(chromaticities, _PRIMARIES[_SRGB], atol=1e-3):
        return b""
    with suppress(imagecodecs.CmsError):
        return _rgb_profile(chromaticities, gamma=1.0)
    return b""


def profile_for_codes(codes: tuple[int, int] | None, subject: object) -> bytes:
    """For primaries and a transfer curve that are given by their codes in ITU-T H.273."""
    primaries, curve = codes or (_SRGB, _SRGB_CURVE)
    if curve in _HDR_CURVES:
        raise TexturistError(f"{subject} is graded for an HDR display. Export it as SDR or EXR.")
    chosen = _PRIMARIES.get(primaries, _PRIMARIES[_SRGB])
    if curve == _LINEAR_CURVE:
        return _rgb_profile(chosen, gamma=1.0)
    if chosen == _PRIMARIES[_SRGB]:
        return b""
    table = to_linear(np.linspace(0, 1, 4096, dtype=np.float32))
    return _rgb_profile(chosen, transferfunction=table)


def _rgb_profile(chromaticities: Sequence[float], **curve: Any) -> bytes:
    primaries, white = chromaticities[:6], chromaticities[6:]
    return bytes(imagecodecs.cms_profile("rgb", whitepoint=white, primaries=primaries, **curve))


def changes_colours(profile: bytes) -> bool:
    """Whether this is a valid grey or RGB profile that differs from sRGB."""
    with suppress(imagecodecs.CmsError):
        space = colour_space(profile)
        return space in ("gray", "rgb") and not _is_srgb(profile, space)
    return False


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
