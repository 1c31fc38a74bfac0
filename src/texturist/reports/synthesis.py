"""The report's section on synthesis."""

import math
from typing import Any

from texturist.core.arrays import Picture
from texturist.core.progress import Progress
from texturist.descriptors.ps.layout import Settings
from texturist.reports.drawing import picture_url
from texturist.synthesis.family import synthesize

_BAR_DECADES = 4  # the error bars run from 0.0001 to 1


def synthesis_section(
    picture: Picture, settings: Settings, seed: int, progress: Progress
) -> dict[str, Any]:
    result = synthesize(
        picture, "ps", seed=seed, progress=progress, scales=settings.scales, periodic=True
    )
    return {
        "url": picture_url(result.image),
        "seed": seed,
        "error": result.error,
        "errors": [
            {"group": group, "value": error, "bar": _bar_length(error)}
            for group, error in result.errors.items()
        ],
    }


def _bar_length(error: float) -> float:
    return min(1, max(0.01, 1 + math.log10(error + 1e-12) / _BAR_DECADES))
