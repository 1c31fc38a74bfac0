"""Measures of a picture's lightness and colour."""

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.descriptors.appearance.view import FAINT, log_amplitude, reduced, smoothed
from texturist.descriptors.moments import moments_of
from texturist.images.colour import to_lab

_PERCENTILES = (1, 10, 50, 90, 99)
_DARK = 0.04  # added to luma before a logarithm or a ratio, like the stray light of a display
_PALE = 5  # below this mean chroma, hue is given less weight


def tone(grey: Picture) -> dict[str, float]:
    """The distribution of luma."""
    ordered = np.sort(grey.ravel())
    levels = [float(ordered[len(ordered) * percent // 100]) for percent in _PERCENTILES]
    mean, std = moments_of(ordered)[:2]
    skew, kurtosis = shape_of(ordered)
    return {
        "mean": mean,
        "log_mean": float(np.log10(mean + _DARK)),
        "log_top": float(np.log10(levels[-1] + _DARK)),
        "contrast": log_amplitude(std**2),
        "relative_contrast": float(np.log10((std + FAINT) / (mean + _DARK))),
        "skew": skew,
        "kurtosis": kurtosis,
        "highlights": log_amplitude((ordered[-len(ordered) // 1000] - levels[2]) ** 2),
        "shadows": log_amplitude((levels[2] - levels[0]) ** 2),
        **{f"percentile_{p}": level for p, level in zip(_PERCENTILES, levels, strict=True)},
    }


def shape_of(values: Array) -> tuple[float, float]:
    """asinh(skew) and log(kurtosis / 3) of the values. Both tend to 0 at invisible contrast."""
    _, std, skew, kurtosis = moments_of(values.ravel())
    seen = std**2 / (std**2 + FAINT**2)
    return float(np.arcsinh(skew * seen**1.5)), float(np.log1p((kurtosis / 3 - 1) * seen**2))


def colour(view: Picture) -> dict[str, float]:
    """The mean CIELAB colour, and how chroma varies. Each spread is given as log(1 + chroma)."""
    lightness, a, b = to_lab(reduced(view, 2))
    chroma = np.sqrt(a * a + b * b)
    covariance = np.cov([plane.ravel() for plane in (a, b, lightness)])
    # Remove the part that lightness predicts, because shading alone changes a surface's chroma.
    own = covariance[:2, :2] - np.outer(covariance[2, :2], covariance[2, :2]) / (
        covariance[2, 2] + 0.1
    )
    narrow, wide = np.sqrt(np.linalg.eigvalsh(covariance[:2, :2]).clip(0))
    broad = [smoothed(plane, 2) for plane in (a, b)]
    spreads = {
        "spread.main": wide,
        "spread.second": narrow,
        "spread.unshaded": np.sqrt(max(0, np.trace(own))),
        "spread.coarse": np.hypot(broad[0].std(), broad[1].std()),
        "spread.fine": np.hypot((a - broad[0]).std(), (b - broad[1]).std()),
        "spread.hue": max(0, chroma.mean() - np.hypot(a.mean(), b.mean())),
    }
    strength = np.hypot(a.mean(), b.mean()) + _PALE
    return {
        "red_green": a.mean(),
        "yellow_blue": b.mean(),
        "hue.red_green": a.mean() / strength,
        "hue.yellow_blue": b.mean() / strength,
        "chroma": chroma.mean(),
        "log_chroma": np.log10(chroma.mean() + 2),
        "top_chroma": np.percentile(chroma, 98),
        "saturation": np.mean(chroma / (lightness + 10)),
        **{name: np.log1p(spread) for name, spread in spreads.items()},
    }
