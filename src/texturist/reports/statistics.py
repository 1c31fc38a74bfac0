"""The report's section on the Portilla-Simoncelli statistics."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from texturist.core.arrays import Array, Picture
from texturist.descriptors.family import measure
from texturist.descriptors.lags import lags
from texturist.descriptors.measurement import Measurement
from texturist.descriptors.ps.layout import Settings
from texturist.filters.masks import band_angles
from texturist.filters.periodic import periodic_component
from texturist.filters.steerable import steerable_pyramid
from texturist.images.pixels import as_planes, to_grey
from texturist.reports.drawing import (
    MUTED,
    SERIES,
    chart,
    correlation_grid,
    figure_url,
    picture_url,
)


def statistics_section(picture: Picture, detail: Picture, settings: Settings) -> dict[str, Any]:
    """The plots are of what `measure` gives for the luma. The bands are those of `detail`."""
    values = measure(picture, "ps", grey=True, scales=settings.scales)
    angles = [f"{angle:.0f}" for angle in sorted(band_angles(settings.orientations))]
    scales = range(settings.scales)
    rows = [f"scale {s}" for s in scales]
    figures = {
        "histogram": _histogram(picture),
        "spread": _spread(values, angles, scales),
        "magnitude_lags": correlation_grid(
            [
                [_lags(values, f"magnitude_autocorrelation.scale{s}.deg{a}") for a in angles]
                for s in scales
            ],
            rows,
            [f"{angle}°" for angle in angles],
        ),
        "lowpass_lags": correlation_grid(
            [[_lags(values, f"lowpass_autocorrelation.scale{s}") for s in range(len(rows) + 1)]],
            ["lowpass"],
            [*rows, "residual"],
        ),
        "between": correlation_grid(
            _between_bands(values, angles, scales), ["orientations", "with parent", "phase"], rows
        ),
    }
    return {
        "pixels": {name[7:]: value for name, value in values.select("pixels").to_dict().items()},
        "bands": _band_pictures(to_grey(detail), settings),
        "scales": settings.scales,
        "figures": {name: figure_url(figure) for name, figure in figures.items()},
    }


def _histogram(picture: Picture) -> Figure:
    figure, axes = chart("pixel value", "share of pixels")
    colours = ("#c0392b", "#3d8b5f", "#2a6fb4") if picture.ndim == 3 else (MUTED,)
    edges = (np.arange(0, 257, 4) - 0.5) / 255  # four 8-bit levels in every bin
    for channel, colour in zip(as_planes(picture), colours, strict=True):
        shares = np.histogram(channel, edges)[0] / channel.size
        axes.stairs(shares, edges, color=colour, fill=True, alpha=0.25)
        axes.stairs(shares, edges, color=colour)
    axes.set_xlim(0, 1)
    return figure


def _spread(values: Measurement, angles: list[str], scales: range) -> Figure:
    figure, axes = chart("wavelength in pixels (scale 0 to the left)", "spread of magnitude")
    for angle, colour in zip(angles, SERIES, strict=True):
        # Without the pyramid's gain, so in units of pixel value.
        spreads = [values[f"magnitude_std.scale{s}.deg{angle}"] / 4**s for s in scales]
        axes.plot(scales, spreads, "o-", color=colour, markersize=4, label=f"{angle}°")
    axes.set_xticks(scales, [str(4 << s) for s in scales])
    axes.set_ylim(0, 1.15 * axes.get_ylim()[1])
    axes.legend(
        loc="upper center", frameon=False, fontsize=9, labelcolor=MUTED, ncols=4, columnspacing=1
    )
    return figure


def _lags(values: Measurement, start: str) -> Array:
    """The whole, symmetric window of an autocorrelation."""
    width = Settings().width
    window, centre = np.ones((width, width)), width // 2
    for r, c in lags(width)[1:]:
        value = values[f"{start}.row{r}.col{c}"]
        window[centre + r, centre + c] = window[centre - r, centre - c] = value
    return window


def _between_bands(values: Measurement, angles: list[str], scales: range) -> list[list[Array]]:
    named = values.to_dict()

    def matrix(group: str, scale: int, end: str = "") -> Array:
        def name(a: str, b: str) -> str:
            return f"{group}.scale{scale}.deg{a}.deg{b}{end}"

        # Of a symmetric matrix, the model names one triangle.
        return np.array(
            [[named.get(name(a, b), named.get(name(b, a), np.nan)) for b in angles] for a in angles]
        )

    return [
        [np.nan_to_num(matrix("cross_orientation", s), nan=1) for s in scales],
        [matrix("cross_scale_magnitude", s) for s in scales],
        [matrix("cross_scale_phase", s, ".real") for s in scales],
    ]


def _band_pictures(grey: Picture, settings: Settings) -> list[dict[str, str]]:
    """Each orientation's magnitude at the second scale, on one brightness scale."""
    smooth = periodic_component(grey).clip(0, 1)  # so that the border does not light up
    pyramid = steerable_pyramid(smooth, min(2, settings.scales), complex=True)
    magnitudes = abs(pyramid.bands[-1])
    white = max(float(np.percentile(magnitudes, 99.5)), 1e-4)
    return [
        {"angle": f"{pyramid.angles[band]:.0f}", "url": picture_url(magnitudes[band] / white)}
        for band in np.argsort(pyramid.angles)
    ]
