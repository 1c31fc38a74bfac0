"""Fit the vectors by which `describe` names a material. Run language.py first.

They start as the names' own phrase vectors, and move towards the images of each kind, in colour and
in grey. The kinds of the scans and of Brodatz's pages are model-labelled. The scans are few, so
what ships is fitted on all of them, and the table comes from a fit without three tenths.
"""

import numpy as np
import torch
from corpus import FITTED, data_folder, table
from image_sets import kinds_of
from language import SHARPNESS, TESTED_FOLDS
from ridge import folds_of, measures_of

from texturist.core.fitted import save_fitted
from texturist.perception.language import (
    MATERIAL_NAMES,
    image_vector,
    material_named,
    phrase_vector,
)
from texturist.perception.models import MODELS

WEIGHTS = {"pbr": 1, "brodatz": 1, "materials": 0.5, "rocks": 0.5, "laboratory": 0.5}
PENALTY = 0.05


def labelled(data, model, name, first_fold):
    """Every view's vector, its kind's number, and a weight that counts each kind alike."""
    vectors, kinds = image_vector(measures_of(data, name, model)), np.array(kinds_of(data, name))
    kept = np.isin(kinds, MATERIAL_NAMES) & (folds_of(data, name) >= first_fold * (name == "pbr"))
    numbers = np.repeat([MATERIAL_NAMES.index(kind) for kind in kinds[kept]], vectors.shape[1])
    weights = np.float32(WEIGHTS[name] / np.bincount(numbers)[numbers])
    return np.vstack(vectors[kept]), numbers, weights


def fit(data, model, first_fold=0):
    columns = zip(*(labelled(data, model, name, first_fold) for name in WEIGHTS), strict=True)
    vectors, numbers, weights = (torch.tensor(np.concatenate(each)) for each in columns)
    start = torch.tensor(np.float32([phrase_vector(name, model) for name in MATERIAL_NAMES]))
    names = start.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([names], max_iter=40, line_search_fn="strong_wolfe")

    def loss():
        optimiser.zero_grad()
        logits = SHARPNESS * vectors @ names.T
        misses = torch.nn.functional.cross_entropy(logits, numbers, reduction="none")
        value = misses @ weights / weights.sum() + PENALTY * (names - start).square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return np.float16(names.detach())


def figures(data, model):
    tested, names = folds_of(data, "pbr") < TESTED_FOLDS, fit(data, model, TESTED_FOLDS)
    vectors, row = image_vector(measures_of(data, "pbr", model))[tested], {"model": model}
    for title, view in (("in colour", 0), ("in grey", 3)):
        named = np.array([material_named(vector, names) for vector in vectors[:, view]])
        row[f"{title}: right"] = np.mean(named == np.array(kinds_of(data, "pbr"))[tested])
        row[f"{title}: unknown"] = np.mean(named == "unknown")
    return row


if __name__ == "__main__":
    folder = data_folder(__doc__)
    for each in MODELS:
        path = FITTED / f"{each}_language.npz"
        save_fitted(path, dict(np.load(path)) | {"materials": fit(folder, each)})
    table([figures(folder, each) for each in MODELS])
