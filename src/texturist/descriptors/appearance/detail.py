"""Measures of the finest detail, such as sparkle and fibres, which is lost at the working size."""

import cv2
import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.descriptors.appearance.tone import shape_of
from texturist.descriptors.appearance.view import FAINT, log_amplitude, smoothed
from texturist.descriptors.lbp import code_names, lbp_codes
from texturist.descriptors.levels import shares
from texturist.images.pixels import to_grey

CLOSE_SIDE = 384


def detail(close: Picture) -> dict[str, float]:
    """Measures of what a one-pixel blur removes from `close`, whose shorter side is 384 pixels."""
    grey = to_grey(close)
    fine = grey - smoothed(grey, 1)
    skew, kurtosis = shape_of(fine)
    specks, pits = (
        cv2.morphologyEx(grey, kind, np.ones((5, 5), np.uint8))
        for kind in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT)
    )
    tints = (close[..., 0] - close[..., 1], close[..., 2] - grey) if close.ndim == 3 else ()
    return {
        "contrast": log_amplitude(np.square(fine).mean()),
        "relative_contrast": float(np.log10((abs(fine).mean() + FAINT) / (grey.mean() + 0.05))),
        "polarity": skew,
        "peakedness": kurtosis,
        "specks": log_amplitude(np.square(np.square(specks)).mean() ** 0.5),
        "pits": log_amplitude(np.square(np.square(pits)).mean() ** 0.5),
        "colour": log_amplitude(sum(np.square(t - smoothed(t, 1.5)).mean() for t in tints)),
        "clipped": float(np.mean(grey > 0.95) ** 0.25),
    }


def patterns(close: Picture, grey: Picture) -> dict[str, float]:
    """The square root of each local binary pattern's frequency, at four sizes of the picture."""
    half = cv2.pyrDown(grey)
    planes: dict[str, Array] = {"finest": to_grey(close), "fine": grey, "medium": half}
    planes["broad"] = cv2.pyrDown(half)
    names = [name.partition(".")[2] for name in code_names(1)]
    return {
        f"{size}.{name}": share**0.5
        for size, plane in planes.items()
        for name, share in zip(names, shares(lbp_codes(plane, 1), len(names)), strict=True)
    }
