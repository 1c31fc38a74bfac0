"""An image's measures, which are the input of every perceptual model."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from texturist.core.arrays import Array, Picture
from texturist.core.fitted import load_fitted
from texturist.descriptors.appearance.descriptor import appearance_of
from texturist.descriptors.appearance.view import FAINT
from texturist.images.region import as_region
from texturist.images.validation import ImageLike
from texturist.perception.models import FULL, LIGHT, current_model
from texturist.perception.network_view import pooled_tokens
from texturist.perception.palette import palette_of

Measures: TypeAlias = Mapping[str, Any]
"""Each measure's value for one image, or its values for many."""

NETWORK = tuple(f"network.{number}" for number in range(320))
"""The principal components of what the vision network sees."""


def measure_appearance(image: ImageLike, mask: ImageLike | None = None) -> dict[str, float]:
    """The measures that the current model reads."""
    return measures_of(as_region(image, mask).rectangle(), current_model())


def measures_of(picture: Picture, model: str) -> dict[str, float]:
    measures = appearance_of(picture) | palette_of(picture)
    if model == FULL:
        components = network_components(pooled_tokens(picture), fitted("network_axes"))
        measures |= zip(NETWORK, components.tolist(), strict=True)
    return measures


def network_components(tokens: Array, axes: Mapping[str, Array]) -> Array:
    return product((tokens - axes["mean"]) / axes["spread"], axes["axes"])


def product(vectors: Array, matrix: Array) -> Array:
    """`vectors @ matrix`. One vector avoids BLAS, whose idle threads would slow the network."""
    result: Array = np.einsum("...i,io->...o", vectors, matrix, optimize=vectors.ndim > 1)
    return result


def model_of(measures: Measures) -> str:
    """The model that these measures were taken for."""
    return FULL if NETWORK[0] in measures else LIGHT


def stacked(measures: Measures, names: Iterable[str]) -> Array:
    """Stack the named measures along the last axis."""
    return np.array([measures[name] for name in names]).T


def detail_of(measures: Measures) -> Any:
    """Return the mean log10 amplitude of luma, from 16 to 64 cycles per image."""
    return sum(measures[f"amplitude.cycles{cycles}"] for cycles in (16, 32, 64)) / 3


def is_blank(measures: Measures) -> Any:
    """Tell whether the image has no more pattern than 8-bit rounding leaves on a gradient."""
    amplitudes = stacked(measures, (f"amplitude.cycles{c}" for c in (8, 16, 32, 64, 128)))
    return amplitudes.max(-1) < np.log10(1.02 * FAINT)


def fitted(name: str) -> dict[str, Array]:
    """Load the arrays of one of this package's fitted models."""
    return load_fitted(Path(__file__).with_name("fitted") / f"{name}.npz")
