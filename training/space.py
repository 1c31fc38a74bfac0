"""Fit the perceptual texture space on people's judgments, and predict the atlas's models in it."""

from dataclasses import asdict

import numpy as np
import pandas as pd
from corpus import FITTED, data_folder, table

import texturist as tx
from texturist.atlas.entries import atlas
from texturist.core.fitted import save_fitted
from texturist.perception.scales import SCALES
from texturist.perception.space import AXES, coordinates_of
from texturist.psychometrics.classification import leave_one_out_classes
from texturist.psychometrics.clustering import Tree
from texturist.psychometrics.kernel import fit_kernel
from texturist.psychometrics.manifolds import isomap
from texturist.psychometrics.space import axis_signs, held_out_correlation, scales_for_axes

REVERSED = "coarse", "rough"  # in the file, high means fine and smooth


def fit_map(coordinates, ratings):
    """Fit on random features. A support vector machine would have to ship rows of the ratings."""
    chosen = scales_for_axes(coordinates, ratings)
    return [
        (own, fit_kernel(ratings[:, own], coordinates[:, [axis]], waves=256, penalty=0.2))
        for axis, own in enumerate(chosen)
    ]


def predictor(coordinates, ratings):
    parts = fit_map(coordinates, ratings)
    return lambda rows: np.hstack([model(rows[:, own]) for own, model in parts])


def predict_models(entries):
    """Predict the model of 100 recipes of each, as in the paper. Nearby models are merged."""
    rows = np.concatenate(
        [np.flatnonzero(entries.models == m)[:100] for m in np.unique(entries.models)]
    )
    models, scales = entries.models[rows], entries.scales[rows]
    axes = coordinates_of(scales)
    tree = Tree.of_points(pd.DataFrame(axes).groupby(models).mean().to_numpy())
    clusters, merged = tree.clusters(3)[models], tree.below(2.5 / 7 * tree.height_for(3))[models]
    sets = {"all, not merged": (clusters >= 0, models), "all": (clusters >= 0, merged)}
    for cluster in range(3):
        names = [list(tx.models())[m] for m in np.unique(models[clusters == cluster])]
        sets[", ".join(names)] = clusters == cluster, merged
    return [
        {"set": name, "classes": len(set(classes[inside]))}
        | {
            kind: np.mean(leave_one_out_classes(values[inside], classes[inside]) == classes[inside])
            for kind, values in (("12 scales", scales), ("3 axes", axes))
        }
        for name, (inside, classes) in sets.items()
    ]


def main():
    data = data_folder(__doc__) / "ptd"
    distances = 1 - np.loadtxt(data / "similarity.csv", delimiter=",")
    stored = pd.read_csv(data / "ratings.csv")[list(SCALES)].to_numpy()
    ratings = (stored - stored.mean(0)) * [-1 if name in REVERSED else 1 for name in SCALES]
    space = isomap(distances).coordinates
    space = space * axis_signs(space, stored)  # as in the paper's table
    # Their stimuli were renders of these 23 models, so we assume that the atlas varies as they did.
    ours = atlas().scales
    arrays = {"usual": ours.mean(0), "covariance": np.cov(ours.T) + 0.05 * np.eye(len(SCALES))}
    arrays["to_people"] = ratings.std(0) / ours.std(0)
    for axis, (own, model) in zip(AXES, fit_map(space, ratings), strict=True):
        arrays |= {
            f"{axis}{name}": value for name, value in {"scales": own, **asdict(model)}.items()
        }
        print(axis, "is fitted on", ", ".join(np.array(SCALES)[own]))
    save_fitted(FITTED / "space.npz", arrays)
    raw, learned = held_out_correlation(distances, ratings, fit=predictor)
    table([{"raw scales": raw, "the fitted map, held out": learned}])
    table(predict_models(atlas()))


if __name__ == "__main__":
    main()
