"""The report's section on synthesis."""

import math
from typing import Any

from texturist.core.arrays import Picture
from texturist.core.fft import fast_length
from texturist.core.progress import Progress
from texturist.descriptors.ps.layout import Settings
from texturist.reports.drawing import picture_url
from texturist.synthesis.family import synthesize

_BAR_DECADES = 4  # the error bars run from 0.0001 to 1


def synthesis_section(
    picture: Picture, settings: Settings, seed: int, quality: str, progress: Progress
) -> dict[str, Any]:
    rows, columns = (_quick_side(side) for side in picture.shape[:2])
    options: dict[str, Any] = {"progress": progress, "scales": settings.scales, "periodic": True}
    result = synthesize(picture, "ps", (rows, columns), seed, quality=quality, **options)
    return {
        "url": picture_url(result.image),
        "seed": seed,
        "draft": quality == "draft",
        "error": result.error,
        "errors": [
            {"group": group, "value": error, "bar": _bar_length(error)}
            for group, error in result.errors.items()
        ],
    }


def _quick_side(side: int) -> int:
    """Return a nearby length with only small prime factors, which can halve the FFTs' time."""
    return side if side < 128 else 4 * fast_length(side // 4)


def _bar_length(error: float) -> float:
    return min(1, max(0.01, 1 + math.log10(error + 1e-12) / _BAR_DECADES))
