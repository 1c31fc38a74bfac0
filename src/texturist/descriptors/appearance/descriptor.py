"""The "appearance" descriptor, which computes all its measures from one pyramid and spectrum."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from texturist.core.arrays import Picture
from texturist.descriptors.appearance.bands import band_measures
from texturist.descriptors.appearance.detail import CLOSE_SIDE, detail, patterns
from texturist.descriptors.appearance.layout import layout
from texturist.descriptors.appearance.repetition import periodicity, recurrence
from texturist.descriptors.appearance.spectrum import power_spectrum, spectrum_measures, unshaded
from texturist.descriptors.appearance.tone import colour, tone
from texturist.descriptors.appearance.view import log_amplitude, view_of
from texturist.descriptors.measurement import Measurement, named
from texturist.descriptors.ps.layout import Settings
from texturist.descriptors.ps.statistics import model_of
from texturist.descriptors.ps.summary import summarise
from texturist.filters.periodic import periodic_component
from texturist.images.pixels import to_grey
from texturist.images.region import Region


def appearance(region: Region) -> Measurement:
    """The measures of tone, colour, scale, direction and repetition that the perceptual models use.

    The image is first resized so that its shorter side has 256 pixels. Sizes are therefore relative
    to the image, whatever its resolution. Only the `direction` measures change when the image is
    rotated or mirrored. If it is more than three times as long as wide, its middle is used.

    Source: texturist's own measures, together with the 34 values of "ps-summary".
    """
    return named("appearance", appearance_of(region.rectangle()))


def appearance_of(picture: Picture) -> dict[str, float]:
    """The measures of a grey or RGB picture, by name."""
    close = view_of(picture, CLOSE_SIDE)
    # A large picture is reduced from `close`, which saves a second pass over it. A small one is
    # resized directly, because resampling it twice would blur it.
    view = view_of(close if min(picture.shape[:2]) > 4 * CLOSE_SIDE else picture)
    grey = to_grey(view)
    model = model_of(periodic_component(grey)[None], Settings())
    summary = summarise(model, model.forward())
    pyramid = [bands[0] for bands in model.bands]
    plane = unshaded(grey)
    power = power_spectrum(plane)
    values = spectrum_measures(power) | periodicity(power, grey.shape) | band_measures(pyramid)
    values["recurrence"] = recurrence(plane, 2 ** values["wavelength.mean"])
    groups = {
        "tone": tone(grey) | {"shading": log_amplitude((grey - plane).var())},
        "colour": colour(view),
        "layout": layout(view, grey, pyramid),
        "detail": detail(close),
        "pattern": patterns(close, grey),
        "ps": summary,
    }
    for group, measures in groups.items():
        values |= {f"{group}.{name}": value for name, value in measures.items()}
    return {name: float(values[name]) for name in sorted(values)}


def without_colour(measures: Mapping[str, float]) -> dict[str, float]:
    """The measures that the same picture would have in grey."""
    return {**measures, **_colour_measures_of_grey()}


@cache
def _colour_measures_of_grey() -> dict[str, float]:
    """The colour measures, which have the same values for every grey picture."""
    blank = appearance_of(np.zeros((64, 64), np.float32))
    return {
        n: v for n, v in blank.items() if n.startswith(("colour.", "detail.colour", "layout.tint"))
    }
