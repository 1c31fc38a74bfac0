"""The stored recipes, with the scales and the look of each one's render."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from texturist.atlas.photo_features import FILE, transposed
from texturist.core.arrays import Array
from texturist.core.fitted import load_fitted
from texturist.procedural.family import MODELS
from texturist.procedural.recipe import Recipe

SCALE_STEP, LOOK_STEP = 0.001, 0.05  # the units of the stored whole numbers


@dataclass(frozen=True, eq=False)
class Entries:
    """Recipes as rows of arrays."""

    models: Array
    """Places in `MODELS`."""
    values: Array
    """Each model's parameters in order, with a choice as its place."""
    seeds: Array
    transposed: Array
    scales: Array
    looks: Array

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


@cache
def atlas() -> Entries:
    """Every stored recipe, and then each of them transposed."""
    arrays = load_fitted(FILE)
    scales, looks = (
        arrays["scales"] * np.float32(SCALE_STEP),
        arrays["looks"] * np.float32(LOOK_STEP),
    )
    upright = np.zeros(len(scales), bool)
    stored = Entries(arrays["models"], arrays["values"], arrays["seeds"], upright, scales, looks)
    both = stored, replace(stored, transposed=~upright, looks=transposed(looks))
    return Entries(*map(np.concatenate, zip(*(vars(each).values() for each in both), strict=True)))


def values_of(model: str, parameters: Mapping[str, Any]) -> list[float]:
    known = MODELS.parameters(model).items()
    return [p.choices.index(parameters[n]) if p.choices else parameters[n] for n, p in known]
