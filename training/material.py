"""Fit the material attributes of both models, from one view and from two, and print their table."""

import re

import numpy as np
import pandas as pd
from corpus import FITTED, data_folder, material_ratings, table
from image_sets import CACHE, kinds_of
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
from sklearn.cluster import KMeans

from texturist.core.fitted import save_fitted
from texturist.perception.material import ATTRIBUTES, novelty, paired
from texturist.perception.models import MODELS
from texturist.psychometrics.scores import pearson, spearman

PENALTY = 0.07
CLUSTERS = {"one": (48, 2.3), "two": (24, 1.5)}  # how many, and their sharpness
UNUSED = ("direction", "palette")
STRONG = ("tone", "colour", "amplitude", "detail")
DARKENED = 4  # the last view

# The rated materials are mostly fabric and wood, which alone would teach that grey is soft. These
# hardnesses, warmths and naturalnesses of other kinds are model-labelled.
BY_KIND = ("hardness", "warmth", "naturalness")
KINDS = {
    **dict.fromkeys(("stone", "gravel", "marble"), (1.0, -0.7, 0.9)),
    **dict.fromkeys(("concrete", "asphalt", "plaster", "ceramic"), (1.0, -0.7, -0.1)),
    **{"brick": (1.0, -0.2, 0.2), "metal": (1.1, -1.0, -0.7), "soil": (0.1, -0.1, 1.1)},
    **{"wood": (0.7, 0.5, 1.0), "bark": (0.6, 0.3, 1.3), "grass": (-0.9, 0.1, 1.3)},
    **{"fabric": (-1.1, 0.6, -0.3), "snow": (-0.5, -1.3, 1.1)},
}


def emphasis_of(name):
    view, _, measure = name.rpartition(":")
    strong = measure.startswith(STRONG)
    if measure.startswith("network"):
        return 0 if view == "change" else 1
    return 0 if measure.startswith(UNUSED) else strong if view == "change" else 1 + 1.5 * strong


def targets_of(ratings, measures):
    """People's ratings for every view, but for the brightness of the darkened one.

    Mirrors look dark away from the highlight and are rated bright, which alone would teach that
    darkening a surface hardly matters. So it falls as it does among the matt materials.
    """
    targets, luma = ratings[:, None].repeat(DARKENED + 1, 1), measures["tone.mean"].T
    brightness = targets[..., ATTRIBUTES.index("brightness")]
    matt = ratings[:, ATTRIBUTES.index("shininess")] < 0
    slope = np.polyfit(luma[matt, 0], brightness[matt, 0], 1)[0]
    brightness[:, DARKENED] += slope * (luma[:, DARKENED] - luma[:, 0])
    return targets


def other_rows(data, model, regressor, attribute):
    """From other sets, for one view: rocks' rated gloss, and what goes with a kind of material."""

    def rows(source, values, views, weight):
        terms = terms_of(regressor, measures_of(data, source, model))[:, :views]
        targets = np.repeat(np.float32(values)[:, None], terms.shape[1], 1)
        return Rows(source, terms, targets, weight, folds_of(data, source))

    if attribute == "shininess":
        yield rows("rocks", 0.4 * (pd.read_csv(data / "rocks/ratings.csv")["shiny"] - 4.5), 3, 0.6)
    for source in ("rocks", "pbr", "kth_tips") if attribute in BY_KIND else ():
        column = BY_KIND.index(attribute)
        values = [KINDS.get(kind, [np.nan] * 3)[column] for kind in kinds_of(data, source)]
        yield rows(source, values, 5, 0.1 if source == "pbr" else 0.02)


def error_bars(residuals, distances):
    """Each attribute's error, and the line by which errors grow with novelty."""
    errors = np.sqrt(np.mean(residuals**2, 0))
    relative = np.sqrt(np.mean((residuals / errors) ** 2, 1))
    growth = np.polyfit(distances, relative, 1)
    growth *= np.sqrt(np.mean((relative / np.polyval(growth, distances)) ** 2))
    return {"errors": errors, "growth": growth, "limit": np.percentile(distances, 96)}


def centres_of(scores):
    """The middles of groups of four or more like materials."""
    groups = KMeans(24, n_init=3, random_state=0).fit(scores)
    return groups.cluster_centers_[np.bincount(groups.labels_) >= 4]


def categories_of(data):
    names = pd.Series([re.search("[A-Za-z]+", name)[0] for name in material_ratings(data).index])
    return pd.factorize(names.where(names.map(names.value_counts()) >= 8, "other"))[0]


def fit(data, model, views):
    """The arrays to ship, the table's row, and the weights without each fold."""
    ratings = material_ratings(data)[list(ATTRIBUTES)].to_numpy()
    measures, folds = measures_of(data, "materials", model), folds_of(data, "materials")
    targets, usual = (
        targets_of(ratings, measures),
        pooled(data, model, ("materials", "rocks", "pbr")),
    )
    if views == "two":
        measures = paired(measures, measures_of(data, "specular", model))
        usual, targets[:, DARKENED] = {name: values[0] for name, values in measures.items()}, np.nan
    regressor = unfitted(
        usual, [name for name in usual if emphasis_of(name)], *CLUSTERS[views], emphasis_of
    )
    terms = terms_of(regressor, measures)
    ridge = Ridge([Rows("materials", terms, targets, 0.4, folds)], PENALTY)
    weights, by_fold, row = ridge.weights(), ridge.by_fold(), {"model": model, "views": views}
    categories = categories_of(data)
    by_category = Ridge([Rows("materials", terms, targets, 0.4, categories)], PENALTY).by_fold()
    if views == "one":
        rocks = terms_of(regressor, measures_of(data, "rocks", model))[:, 0]
        unseen = predicted(rocks, weights)[:, ATTRIBUTES.index("shininess")]
        for column, attribute in enumerate(ATTRIBUTES):
            if more := list(other_rows(data, model, regressor, attribute)):
                own = Ridge(
                    [Rows("materials", terms, targets[..., column], 0.4, folds), *more], PENALTY
                )
                weights[..., column], by_fold[..., column] = (
                    own.weights()[..., 0],
                    own.by_fold()[..., 0],
                )
        shiny = pd.read_csv(data / "rocks/ratings.csv")["shiny"]
        ours = held_out(rocks, by_fold, folds_of(data, "rocks"))[:, ATTRIBUTES.index("shininess")]
        print(f"{model}: shininess of rocks {spearman(ours, shiny):.3f}", end="; ")
        print(f"with all rocks left out {spearman(unseen, shiny):.3f}")
    ours, scores = held_out(terms[:, 0], by_fold, folds), regressor.scores(measures)[:, 0]
    distances = np.empty(len(folds))
    for fold in set(folds):
        distances[folds == fold] = novelty(scores[folds == fold], centres_of(scores[folds != fold]))
    bars = error_bars(ours - ratings, distances)
    widths = bars["errors"] * np.polyval(bars["growth"], distances)[:, None]
    row["by material"] = pearson(ours, ratings)
    row["by category"] = pearson(held_out(terms[:, 0], by_category, categories), ratings)
    row["within one error"] = np.mean(abs(ours - ratings) < widths)
    about = {
        f"{views}.{name}": value
        for name, value in (bars | {"familiar": centres_of(scores)}).items()
    }
    return arrays_of(regressor, weights, views) | about, row, by_fold


def main():
    data, rows = data_folder(__doc__), []
    for model in MODELS:
        (one, first, by_fold), (two, second, _) = (fit(data, model, v) for v in ("one", "two"))
        save_fitted(FITTED / f"{model}_material.npz", one | two)
        np.save(CACHE / f"{model}_material_by_fold.npy", by_fold)  # for embedding.py's figures
        rows += first, second
    table(rows)


if __name__ == "__main__":
    main()
