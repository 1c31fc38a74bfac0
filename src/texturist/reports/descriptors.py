"""The report's section on the classic descriptors."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from texturist.core.arrays import Array, Picture
from texturist.descriptors.dense.maps import feature_maps
from texturist.descriptors.family import measure
from texturist.descriptors.textons.dictionary import load_textons
from texturist.reports.drawing import ACCENT, MUTED, chart, figure_url, heat_url, picture_url
from texturist.reports.sheets import label_picture


def descriptors_section(picture: Picture, rectangle: Picture, detail: Picture) -> dict[str, Any]:
    """The numbers are what `measure` gives. The maps are of `detail`, a part of the picture."""
    maps = feature_maps(detail, "cooccurrence", step=1 + max(detail.shape) // 256)
    gabor = measure(picture, "gabor").values[::2].reshape(5, 8)
    return {
        "tables": {
            "Tamura's six": _rows(picture, "tamura"),
            "Material statistics, in CIELAB": _rows(rectangle, "material"),
        },
        "gabor": figure_url(_gabor(gabor)),
        "lbp": figure_url(_patterns(measure(picture, "lbp", radii=[1]).values)),
        "maps": {
            "textons": picture_url(label_picture(load_textons().map(detail))[..., :3] / 255),
            **{
                n: heat_url(maps[f"cooccurrence.{n}"])
                for n in ("contrast", "correlation", "entropy")
            },
        },
    }


def _rows(picture: Picture, features: str) -> dict[str, float]:
    values = measure(picture, features).to_dict()
    return {name.partition(".")[2].replace("_", " "): value for name, value in values.items()}


def _gabor(means: Array) -> Figure:
    figure, axes = chart("direction of the stripes, in degrees", "mean magnitude")
    for scale, alpha in ((0, 0.35), (2, 0.65), (4, 1)):
        closed = np.append(means[scale], means[scale, 0])  # 180 degrees is 0 again
        style: dict[str, Any] = {"color": ACCENT, "alpha": alpha, "markersize": 4}
        axes.plot(np.linspace(0, 180, 9), closed, "o-", label=f"{4 << scale // 2} pixels", **style)
    axes.set_xticks(range(0, 181, 45))
    axes.set_ylim(0, 1.2 * axes.get_ylim()[1])
    axes.legend(loc="upper center", frameon=False, fontsize=9, labelcolor=MUTED, ncols=3)
    return figure


def _patterns(shares: Array) -> Figure:
    figure, axes = chart("neighbours that are no darker than the pixel", "share of pixels")
    axes.bar([*map(str, range(9)), "mixed"], shares, color=[ACCENT] * 9 + [MUTED])
    return figure
