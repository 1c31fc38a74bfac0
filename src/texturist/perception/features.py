"""The measures of appearance, which are the input of every perceptual model."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from texturist.core.arrays import Array
from texturist.core.fitted import load_fitted
from texturist.descriptors.appearance.descriptor import appearance_of
from texturist.descriptors.appearance.view import FAINT
from texturist.images.region import as_region
from texturist.images.validation import ImageLike

Measures: TypeAlias = Mapping[str, Any]
"""Each measure's value for one image, or its values for many."""


def measure_appearance(image: ImageLike, mask: ImageLike | None = None) -> dict[str, float]:
    return appearance_of(as_region(image, mask).rectangle())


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
    return load_fitted(Path(__file__).with_name(f"{name}.npz"))
