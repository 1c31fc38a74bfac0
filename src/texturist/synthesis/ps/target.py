"""What a synthesis aims for, and how far a picture is from it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from texturist.core.arrays import Array
from texturist.descriptors.ps.colour import decorrelating_basis
from texturist.descriptors.ps.layout import MEAN, Layout, Settings
from texturist.descriptors.ps.statistics import covariance_of, model_of, statistics_of
from texturist.images.pixels import with_channels
from texturist.images.region import as_rectangle
from texturist.images.validation import ImageLike

# The optimiser takes a band with under this share of the image's variance for an empty one. Its
# correlations are those of rounding noise, and chasing them would leave the rest unmatched.
_SOFT_FLOOR = 1e-6

# An error in a spread is relative to it, but not to less than a quarter of an 8-bit level.
_LEAST_SPREAD = 1e-3


@dataclass(frozen=True)
class Target:
    """The statistics of a sample, or the weighted mean of those of several."""

    layout: Layout
    wanted: Array
    """Which statistics to match: all but the omitted ones and the ratios of an empty band."""
    values: Array
    """As `measure` gives them."""
    softened: Array
    """The statistics with `floor` added to the variances, as the optimiser computes them."""
    floor: float
    mean: Array
    covariance: Array
    bounds: Array
    """(channels, 2): the range of the pixels."""

    @property
    def basis(self) -> Array:
        return decorrelating_basis(self.covariance)

    @property
    def units(self) -> Array:
        """What each statistic's error is divided by."""
        layout, least = self.layout, np.ones(len(self.values))
        spreads = np.char.endswith(layout.groups, "_std")
        least[spreads] = _LEAST_SPREAD * 4.0 ** layout.scales[spreads]  # the pyramid's gain
        least[["variance" in name for name in layout.names]] = _LEAST_SPREAD**2
        units: Array = np.maximum(abs(self.values), least)
        return units

    def errors_of(self, image: ImageLike) -> dict[str, float]:
        """The root mean square error of each wanted group.

        Standard deviations and variances count by their relative error, and so does any other
        statistic larger than 1. The rest, mostly correlations, count by their difference.
        """
        picture, layout = as_rectangle(image), self.layout
        _, values = statistics_of(with_channels(picture, layout.channels), layout.settings)
        errors = (values - self.values) / self.units
        return {
            group: float(np.sqrt(np.mean(errors[self.wanted & (layout.groups == group)] ** 2)))
            for group in dict.fromkeys(layout.groups[self.wanted].tolist())
        }


def target_of(
    samples: Sequence[Array], shares: Sequence[float], settings: Settings, omit: Sequence[str]
) -> Target:
    """Measure the samples, given as planes and all grey or all colour."""
    measured = []
    for sample in samples:
        model = model_of(sample, settings)
        moments, layout = model.forward(keep=False), model.layout
        measured.append(moments[0])
    pixels = np.average([each[layout.slots["pixels", 0]] for each in measured], 0, shares)
    bounds = np.average([each[layout.slots["extremes", 0]] for each in measured], 0, shares)
    covariance = covariance_of(pixels)
    floor = _SOFT_FLOOR * float(np.trace(covariance)) + 1e-30
    empty = model.divisors(np.array(measured)).max(0) <= floor * 4.0**layout.scales
    return Target(
        layout=layout,
        wanted=~np.isin(layout.groups, omit) & ~empty,
        values=np.average(model.statistics(np.array(measured)), 0, shares),
        softened=np.average(model.statistics(np.array(measured), floor), 0, shares),
        floor=floor,
        mean=pixels[:, MEAN],
        covariance=covariance,
        bounds=np.full_like(bounds, (0, 1)) if "pixels" in omit else bounds,
    )
