"""Fit both models' texturality, and print its table.

Nobody has labelled these images as textures or not. Sets of textures against sets of scenes and
objects stand in for that, with laboratory pictures of lone marks and of fields of them.
"""

import numpy as np
from corpus import FITTED, data_folder, table
from image_sets import laboratory_ratings
from ridge import (
    Ridge,
    Rows,
    arrays_of,
    folds_of,
    held_out,
    measures_of,
    pooled,
    predicted,
    terms_of,
    unfitted,
)

from texturist.core.fitted import save_fitted
from texturist.perception.models import MODELS
from texturist.psychometrics.classification import fit_odds

PENALTY = 0.5
# Each set's label, its weight, and its view in grey at a random size and quality, which is judged.
SETS = {
    **{"brodatz": (1, 0.5, 3), "kth_tips": (1, 0.5, 0), "materials": (1, 0.5, 0)},
    **{"pbr": (1, 0.8, 3), "rocks": (1, 0.6, 0), "procedural": (1, 0.6, 0), "dtd10": (1, 0.4, 0)},
    **{"specular": (1, 0.5, 0), "careless": (1, 0.8, 0)},  # the same materials again
    **{"non_textures": (-1, 1.5, 1), "bsds500": (-1, 1.2, 1)},
}
VIEWS = {
    "dtd10": [3],
    "materials": [0, 1],
    "specular": [0, 1],
    "rocks": [3],
    "procedural": [3, 4],
    "brodatz": np.s_[:8],
}
# Nothing of colour, exposure, resolution or which way is up, for those tell the sources apart.
USED = (
    *("ps.", "layout.tone", "layout.energy", "layout.sharpness", "layout.direction", "network"),
    *("patchiness", "unevenness", "sparseness", "edginess", "elongation", "flow", "polarity"),
    *("amplitude", "wavelength", "period", "peaks", "recurrence"),
    *("striped", "crossed", "straight", "pattern.medium", "pattern.broad"),
)


def fit(data, model):
    mix = pooled(data, model)
    regressor = unfitted(mix, [name for name in mix if name.startswith(USED)], 32, 2)
    labels = {name: label for name, (label, _, _) in SETS.items()}
    labels["laboratory"] = 2 * laboratory_ratings()["texture"][:, None] - 1
    rows = {}
    for name, (_, weight, _) in (SETS | {"laboratory": (0, 0.6, 0)}).items():
        terms = terms_of(regressor, measures_of(data, name, model))[:, VIEWS.get(name, np.s_[:])]
        targets = labels[name] * np.ones(terms.shape[:2])
        rows[name] = Rows(name, terms, targets, weight, folds_of(data, name))
    ridge = Ridge(list(rows.values()), PENALTY)
    by_fold, table_rows = (
        ridge.by_fold(),
        [{"model": model, "left out": n} for n in ("images", "set")],
    )
    scores, truths, weights = [], [], []
    for name, own in rows.items():
        view = SETS.get(name, (0, 0, 0))[2]
        judged = np.isfinite(own.targets[:, view])
        truth, terms = own.targets[judged, view] > 0, own.terms[judged, view]
        scores.append(held_out(terms, by_fold, own.folds[judged])[:, 0])
        for row, found in zip(
            table_rows, (scores[-1], predicted(terms, ridge.weights(name))[:, 0]), strict=True
        ):
            row[name] = float(np.mean((found > 0) == truth))
        truths.append(truth)
        weights.append(np.full(len(truth), 1 / len(truth)))
    scores, truths, weights = map(np.concatenate, (scores, truths, weights))
    weights /= np.where(truths, weights[truths].sum(), weights[~truths].sum()) / len(weights)
    slope, offset = fit_odds(scores, truths, weights)
    log_odds = slope * ridge.weights()
    log_odds[0, 0] += offset / rows["pbr"].terms["shares"][0, 0, 0]  # the constant everywhere
    save_fitted(FITTED / f"{model}_texturality.npz", arrays_of(regressor, log_odds, "log_odds"))
    return table_rows


if __name__ == "__main__":
    folder = data_folder(__doc__)
    table([row for model in MODELS for row in fit(folder, model)])
