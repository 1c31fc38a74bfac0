"""Which statistics there are, what they are called, and how each follows from raw moments.

Every statistic is one raw moment, divided by powers of at most two variances. One table therefore
holds all the formulas, and one pair of functions evaluates and differentiates them.

A grey image's statistics are in plenoptic's order.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from texturist.core.arrays import Array
from texturist.descriptors.lags import lags
from texturist.filters.masks import band_angles

RGB = ("red", "green", "blue")
OPPONENTS = ("luma", "yellow_blue", "red_green")

# Columns of a table of moments; the covariance matrix starts at the last.
MEAN, THIRD, FOURTH, COVARIANCE = range(4)

Key = tuple[str, int]


class Formula(NamedTuple):
    """`moment / (first * second) ** power`, by position among the raw moments."""

    name: str
    moment: int
    first: int = 0
    second: int = 0
    power: float = 0.0


@dataclass(frozen=True)
class Settings:
    """The size of the model."""

    scales: int = 4
    orientations: int = 4
    width: int = 7


class Layout:
    """The raw moments and the statistics of one size of model, for 1 or 3 channels."""

    def __init__(self, settings: Settings, channels: int) -> None:
        self.settings, self.channels = settings, channels
        self.slots: dict[Key, Array] = {}
        """Where each table of raw moments lies in their one vector."""
        self.spans: dict[Key, slice] = {}
        """The same, as slices."""
        self._place_moments()
        formulas = list(self._formulas())
        names, *columns = zip(*formulas, strict=True)
        self.names: tuple[str, ...] = names
        self.groups = np.array([name.partition(".")[0] for name in names])
        self.scales = np.array([int(name.partition(".scale")[2][:1] or 0) for name in names])
        self.moment, self.first, self.second, self.power = map(np.array, columns)

    def _place_moments(self) -> None:
        scales, channels = self.settings.scales, self.channels
        own, offsets = channels * self.settings.orientations, len(lags(self.settings.width))
        table = (channels, COVARIANCE + channels)
        shapes = {("pixels", 0): table, ("extremes", 0): (channels, 2), ("highpass", 0): table}
        if channels > 1:
            shapes["opponents", 0] = table
        for scale in range(scales + 1):
            shapes["lowpass", scale] = table
            shapes["lowpass_lags", scale] = (channels, offsets)
        for scale in range(scales):
            parents = own if scale < scales - 1 else 0
            shapes["magnitudes", scale] = (own + parents, own + 1)
            shapes["phases", scale] = (own + 2 * parents, own + 1)
            shapes["magnitude_lags", scale] = (own, offsets)
        stop = 0
        for key, shape in shapes.items():
            start, stop = stop, stop + math.prod(shape)
            self.slots[key] = np.arange(start, stop).reshape(shape)
            self.spans[key] = slice(start, stop)

    def _formulas(self) -> Iterator[Formula]:
        scales = range(self.settings.scales)
        lowpasses = range(self.settings.scales + 1)
        colour = self.channels > 1
        channels = [f".{name}" for name in OPPONENTS] if colour else [""]
        bands = [
            f"{channel}.deg{angle:.0f}"
            for channel in channels
            for angle in band_angles(self.settings.orientations)
        ]
        own = len(bands)

        def from_table(name: str, key: Key, channel: int, kind: str) -> Formula:
            moments = self.slots[key][channel]
            variance = moments[COVARIANCE + channel]
            moment, power = {
                "mean": (moments[MEAN], 0),
                "variance": (variance, 0),
                "std": (variance, 0.25),
                "skew": (moments[THIRD], 0.75),
                "kurtosis": (moments[FOURTH], 1),
            }[kind]
            return Formula(name, moment, variance, variance, power)

        def of_lowpasses(kind: str) -> Iterator[Formula]:
            for (c, channel), s in product(enumerate(channels), lowpasses):
                yield from_table(f"lowpass_{kind}.scale{s}{channel}", ("lowpass", s), c, kind)

        def autocorrelations(source: str, planes: list[str], levels: range) -> Iterator[Formula]:
            for lag, (r, c) in list(enumerate(lags(self.settings.width)))[1:]:
                for (p, plane), s in product(enumerate(planes), levels):
                    moments = self.slots[f"{source}_lags", s][p]
                    name = f"{source}_autocorrelation.scale{s}{plane}.row{r}.col{c}"
                    yield Formula(name, moments[lag], moments[0], moments[0], 0.5)

        def correlation(name: str, key: Key, feature: int, band: int) -> Formula:
            table = self.slots[key]
            return Formula(name, table[feature, band], table[feature, own], table[band, own], 0.5)

        def between_channels(prefix: str, key: Key, names: tuple[str, ...]) -> Iterator[Formula]:
            matrix = self.slots[key][:, COVARIANCE:]
            for i, j in _pairs(self.channels):
                name = f"{prefix}.{names[i]}.{names[j]}"
                yield Formula(name, matrix[i, j], matrix[i, i], matrix[j, j], 0.5)

        for c, channel in enumerate([f".{name}" for name in RGB] if colour else [""]):
            for kind in ("mean", "variance", "skew", "kurtosis"):
                yield from_table(f"pixels{channel}.{kind}", ("pixels", 0), c, kind)
            for moment, kind in zip(self.slots["extremes", 0][c], ("min", "max"), strict=True):
                yield Formula(f"pixels{channel}.{kind}", moment)
        if colour:
            yield from between_channels("pixels.correlation", ("pixels", 0), RGB)
            for (c, channel), kind in product(enumerate(channels), ("skew", "kurtosis")):
                yield from_table(f"pixels{channel}.{kind}", ("opponents", 0), c, kind)
        yield from autocorrelations("magnitude", bands, scales)
        yield from of_lowpasses("skew")
        yield from of_lowpasses("kurtosis")
        yield from autocorrelations("lowpass", channels, lowpasses)
        yield from of_lowpasses("std")
        for (i, j), s in product(_pairs(own), scales):
            name = f"cross_orientation.scale{s}{bands[i]}{bands[j]}"
            yield correlation(name, ("magnitudes", s), i, j)
        for (i, band), s in product(enumerate(bands), scales):
            variance = self.slots["magnitudes", s][i, own]
            yield Formula(f"magnitude_std.scale{s}{band}", variance, variance, variance, 0.25)
        for i, j, s in product(range(own), range(own), scales[:-1]):
            name = f"cross_scale_magnitude.scale{s}{bands[i]}{bands[j]}"
            yield correlation(name, ("magnitudes", s), own + j, i)
        parents = [f"{band}.{part}" for part in ("real", "imag") for band in bands]
        for i, j, s in product(range(own), range(2 * own), scales[:-1]):
            name = f"cross_scale_phase.scale{s}{bands[i]}{parents[j]}"
            yield correlation(name, ("phases", s), own + j, i)
        for c, channel in enumerate(channels):
            yield from_table(f"highpass_variance{channel}", ("highpass", 0), c, "variance")
        if colour:
            yield from between_channels("cross_channel.highpass", ("highpass", 0), OPPONENTS)
            for s in lowpasses:
                prefix = f"cross_channel.lowpass.scale{s}"
                yield from between_channels(prefix, ("lowpass", s), OPPONENTS)
            for (i, j), s in product(_pairs(own), scales):
                if i // self.settings.orientations != j // self.settings.orientations:
                    name = f"cross_channel.bands.scale{s}{bands[i]}{bands[j]}"
                    yield correlation(name, ("phases", s), i, j)


def _pairs(count: int) -> list[tuple[int, int]]:
    """Positions below a matrix's diagonal, row by row."""
    return [(i, j) for i in range(count) for j in range(i)]


@lru_cache(maxsize=8)
def layout_of(settings: Settings, channels: int) -> Layout:
    return Layout(settings, channels)
