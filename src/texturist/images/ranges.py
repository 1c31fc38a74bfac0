"""Deciding which stored value stands for white, and refusing an image where that is ambiguous."""

import logging

import numpy as np

from texturist.core.arrays import Array
from texturist.core.errors import TexturistError
from texturist.core.file_options import current_file_options

_ROUNDING = 0.5 / 255
_STRAY_SHARE = 0.001  # this fraction of the values may be out of range, as after resampling


def at_full_range(pixels: Array, stated: float | None, subject: str, data: bool) -> Array:
    """Scale (H, W, channels) pixels so that white is the integer type's maximum, or 1 for floats.

    `stated` is the white that the file states. A `data` map is never refused for being dark.
    """
    if pixels.dtype.kind == "f":
        return _floats(pixels, stated, subject)
    if pixels.dtype.kind not in "iu":
        return pixels
    top = np.iinfo(pixels.dtype).max
    if pixels.dtype.kind == "i" and pixels.min() < 0:
        raise TexturistError(f"{subject} has levels below 0. Shift them to start at 0.")
    has_alpha = pixels.shape[2] in (2, 4) and top > 255 and pixels[..., -1].max() == top
    colours = pixels[..., :-1] if has_alpha else pixels
    if stated:  # some files state their depth and yet stretch their levels over the whole type
        white = stated if stated < top and colours.max() <= stated else top
    else:
        white = top if top < 256 else _unstated_white(colours, top, subject, data)
    if white == top and pixels.dtype.kind == "u" and pixels.itemsize <= 2:
        return pixels
    whites = [white] * colours.shape[2] + [top] * has_alpha
    scaled: Array = np.divide(pixels, np.array(whites, np.float32), dtype=np.float32)
    return scaled


def _unstated_white(pixels: Array, top: int, subject: str, data: bool) -> int:
    bit_depth, most = current_file_options().bit_depth, int(pixels.max())
    if bit_depth and most < 2**bit_depth:
        return int(2**bit_depth - 1)
    if data:
        return top
    if bit_depth:
        raise TexturistError(
            f"{subject} has levels up to {most}, more than {bit_depth} bits hold. "
            "Give a higher --bit-depth."
        )
    # Cameras fill up to 14 of 16 bits. A picture that was widened from 8 has multiples of 257.
    if most > top // 4 or (top == 65535 and not (pixels % 257).any()):
        return top
    likely = max(8, most.bit_length() + most.bit_length() % 2)
    raise TexturistError(
        f"{subject} has {8 * pixels.itemsize}-bit levels that reach only {most}, and does not "
        f"state its range. Say how many bits are used, such as --bit-depth {likely}; in Python, "
        f"use tx.file_options(bit_depth={likely})."
    )


def _floats(pixels: Array, stated: float | None, subject: str) -> Array:
    chosen = current_file_options().white
    white, low, high = chosen or stated or 1, pixels.min(), pixels.max()
    if not np.isfinite(low) or not np.isfinite(high):
        raise TexturistError(
            f"{subject} holds NaN or infinity. Replace those values, as numpy.nan_to_num does."
        )
    if stated and high <= 1 and not chosen:
        return pixels  # some programs state the range of whole numbers whatever they store
    below = np.count_nonzero(pixels < -_ROUNDING * white) if low < 0 else 0
    above = np.count_nonzero(pixels > (1 + _ROUNDING) * white) if high > white else 0
    if below > _STRAY_SHARE * pixels.size:
        raise TexturistError(f"{subject} has floats down to {low:.4g}. Shift them to start at 0.")
    if above > _STRAY_SHARE * pixels.size and not chosen:
        raise TexturistError(
            f"{subject} has floats up to {high:.4g}, and white is usually 1. Say which value is "
            f"white: --white {high:.4g} keeps every value, and --white 1 clips. In Python, use "
            "tx.file_options(white=...)."
        )
    if below + above:
        message = "%s has %d values outside 0 to %g, which are clipped."
        logging.getLogger("texturist").warning(message, subject, below + above, white)
    scaled = pixels.astype(np.float32, copy=False) if white == 1 else pixels / np.float32(white)
    if pixels.shape[2] in (2, 4) and pixels[..., -1].max() <= 1:
        scaled[..., -1] = pixels[..., -1]  # alpha has no exposure
    return scaled.clip(0, 1) if low < 0 or high > white else scaled
