"""The atlas: stored recipes, with the scales and the feature vector of each one's render."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from texturist.atlas.photo_features import FILE, transposed
from texturist.core.arrays import Array
from texturist.core.fitted import load_fitted
from texturist.perception.models import current_model
from texturist.procedural.family import MODELS
from texturist.procedural.recipe import Recipe

SCALES_FILE = FILE.with_name("scales.npz")
SCALE_STEP, FEATURE_STEP = 0.001, 0.05  # both are stored as integer multiples of these


@dataclass(frozen=True, eq=False)
class Entries:
    """Recipes as rows of arrays."""

    models: Array
    """Indices into `MODELS`."""
    values: Array
    """Each model's parameters in order. A choice is stored as its index."""
    seeds: Array
    transposed: Array
    scales: Array
    features: Array

    def __getitem__(self, rows: Any) -> "Entries":
        return Entries(*(each[rows] for each in vars(self).values()))

    def recipe(self, row: int) -> Recipe:
        model, parameters = list(MODELS)[self.models[row]], dict[str, Any]()
        for (name, own), value in zip(
            MODELS.parameters(model).items(), self.values[row], strict=False
        ):
            number = float(f"{value:.3g}") if own.kind == "float" else round(float(value))
            parameters[name] = own.choices[int(number)] if own.choices else number
        return Recipe(model, parameters, int(self.seeds[row]), bool(self.transposed[row]))


def atlas() -> Entries:
    """Return every stored recipe, followed by each of them transposed."""
    return atlas_of(current_model())


@cache
def atlas_of(perceptual_model: str) -> Entries:
    stored = stored_entries(load_fitted(SCALES_FILE)[perceptual_model] * np.float32(SCALE_STEP))
    turned = replace(stored, transposed=~stored.transposed, features=transposed(stored.features))
    columns = zip(vars(stored).values(), vars(turned).values(), strict=True)
    return Entries(*map(np.concatenate, columns))


def stored_entries(scales: Array) -> Entries:
    """The stored recipes, with one perceptual model's `scales`."""
    arrays = load_fitted(FILE)
    upright, features = (
        np.zeros(len(arrays["seeds"]), bool),
        arrays["looks"] * np.float32(FEATURE_STEP),
    )
    return Entries(arrays["models"], arrays["values"], arrays["seeds"], upright, scales, features)


def values_of(model: str, parameters: Mapping[str, Any]) -> list[float]:
    known = MODELS.parameters(model).items()
    return [p.choices.index(parameters[n]) if p.choices else parameters[n] for n, p in known]
