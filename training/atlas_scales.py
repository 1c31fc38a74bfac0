"""Rate the atlas's recipes with both perceptual models. Run atlas.py and scales.py first."""

import numpy as np
from image_sets import measured_views, whole
from ridge import named

from texturist.atlas.entries import SCALE_STEP, SCALES_FILE, stored_entries
from texturist.core.fitted import save_fitted
from texturist.perception.features import stacked
from texturist.perception.models import MODELS
from texturist.perception.scales import SCALES, scales_of


def measured_atlas():
    entries = stored_entries(np.empty(0))
    recipes = [entries.recipe(row) for row in range(len(entries.seeds))]
    return measured_views("atlas", recipes, whole)


def stored_scales(measured, model):
    measures = {name: views[0] for name, views in named(measured, model).items()}
    return np.rint(stacked(scales_of(measures), SCALES) / SCALE_STEP).astype(np.int16)


if __name__ == "__main__":
    found = measured_atlas()
    save_fitted(SCALES_FILE, {model: stored_scales(found, model) for model in MODELS})
