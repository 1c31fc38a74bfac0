"""The Portilla-Simoncelli statistics, averaged within their classes."""

import numpy as np

from texturist.core.arrays import Array
from texturist.descriptors.measurement import Measurement, named
from texturist.descriptors.ps.layout import Settings
from texturist.descriptors.ps.model import VARIANCE_FLOOR, Model
from texturist.descriptors.ps.statistics import WorkingSize, model_of, prepare
from texturist.images.pixels import as_planes
from texturist.images.region import Region


def ps_summary(region: Region, *, working_size: WorkingSize = 2048) -> Measurement:
    """34 averages of the Portilla-Simoncelli statistics of the luma, at four scales, finest first.

    power
        log10 of the bands' mean power, in squared pixel values.
    skew, kurtosis
        These statistics of the low-pass image.
    position.linear, position.energy
        The autocorrelation of the low-pass image, and of the bands' magnitudes.
    orientation.linear, orientation.energy
        The correlation between one scale's bands, and between their magnitudes.
    scale.linear, scale.energy
        The same correlations with the next coarser scale. There are only three of each.

    An "energy" value is the mean of its correlations. A "linear" value is the mean of their
    absolute values, because their signs depend only on phase.

    Source: Kurosawa, Orima, Okada and Motoyoshi (2021) give the classes and the total of 34. The
    division among the classes and the kinds of mean are our own interpretation.
    """
    picture = prepare(region.rectangle(), Settings(), True, working_size)
    model = model_of(as_planes(picture), Settings())
    return named("ps_summary", summarise(model, model.forward(keep=False)))


def summarise(model: Model, moments: Array) -> dict[str, float]:
    """The summaries of one grey image's raw moments."""
    layout, settings = model.layout, model.layout.settings
    statistics, own = model.statistics(moments)[0], settings.orientations
    values: dict[str, float] = {}
    for s in range(settings.scales):

        def group(name: str, scale: int = s) -> Array:
            chosen: Array = statistics[(layout.groups == name) & (layout.scales == scale)]
            return chosen

        products = moments[0, layout.slots["phases", s]][:own]
        powers = products[:, own] + VARIANCE_FLOOR
        between_bands = products[:, :own] / np.sqrt(np.outer(powers, powers))
        found = {
            "power": np.log10(powers.mean() / 16**s),  # without the pyramid's gain
            "skew": group("lowpass_skew"),
            "kurtosis": group("lowpass_kurtosis"),
            "position.linear": abs(group("lowpass_autocorrelation")),
            "position.energy": group("magnitude_autocorrelation"),
            "orientation.linear": abs(between_bands[np.tril_indices(own, -1)]),
            "orientation.energy": group("cross_orientation"),
            "scale.linear": abs(group("cross_scale_phase")),
            "scale.energy": group("cross_scale_magnitude"),
        }
        values |= {f"{name}.scale{s}": each.mean() for name, each in found.items() if each.size}
    return dict(sorted(values.items()))
