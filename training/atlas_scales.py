"""Give the atlas's recipes each perceptual model's scales. Run atlas.py and scales.py first.

Every tenth recipe is rendered and rated. The others' fitted scales are estimated from those, by
what the atlas stores of them: the model, the parameters, the formulas and the features.
"""

import numpy as np
from corpus import table
from image_sets import measured_views, whole
from ridge import named
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

from texturist.atlas.entries import SCALE_STEP, SCALES_FILE, stored_entries
from texturist.atlas.photo_features import FILE
from texturist.core.fitted import load_fitted, save_fitted
from texturist.perception.embedding import DIRECTIONS
from texturist.perception.features import stacked
from texturist.perception.models import MODELS
from texturist.perception.scales import FITTED, SCALES, scales_of

EVERY, PENALTY = 10, 0.03


def measured_atlas(entries):
    recipes = [entries.recipe(row) for row in range(0, len(entries.seeds), EVERY)]
    return measured_views("atlas", recipes, whole)


def similarities(entries):
    """A kernel between all the recipes and the measured ones."""
    looks = np.hstack([entries.features[:, : -len(DIRECTIONS)], 0.5 * entries.scales])
    places = np.zeros(entries.values.shape)
    for model in np.unique(entries.models):
        own = entries.models == model
        places[own] = rankdata(entries.values[own], axis=0) / own.sum()
    by_look, by_parameters = (cdist(each, each[::EVERY], "sqeuclidean") for each in (looks, places))
    alike = np.exp(-0.5 * by_look / by_look.mean())
    same_model = entries.models[:, None] == entries.models[::EVERY]
    return alike * (2 + same_model * (0.3 + 0.3 * np.exp(-0.3 * by_parameters)))


def main():
    entries = stored_entries(load_fitted(FILE)["scales"] * SCALE_STEP)
    measured, kernel, arrays, rows = measured_atlas(entries), similarities(entries), {}, []
    inverse = np.linalg.inv(kernel[::EVERY] + PENALTY * np.eye(kernel.shape[1]))
    for model in MODELS:
        rated = stacked(scales_of(named(measured, model)), SCALES)[:, 0]
        duals = inverse @ (rated - entries.scales[::EVERY]) * np.isin(SCALES, list(FITTED))
        scales = (entries.scales + kernel @ duals).clip(1, 9)
        scales[::EVERY] = rated
        arrays[model] = np.rint(scales / SCALE_STEP).astype(np.int16)
        left_out = abs(duals / inverse.diagonal()[:, None]).mean(0)
        rows.append({"mean error": model, **dict(zip(SCALES, left_out.tolist(), strict=True))})
    save_fitted(SCALES_FILE, arrays)
    table(rows)


if __name__ == "__main__":
    main()
