"""Fit the structure axes of the embedding, and print its figures. Run material.py first.

The axes are those along which pieces of one image agree and different images do not. They are
learnt on DTD photos and procedural textures; Brodatz pages and rated materials are only tested on.
"""

import numpy as np
import scipy.linalg
from corpus import (
    NAMES,
    PACKAGE,
    data_folder,
    each,
    files,
    material_ratings,
    measured,
    measures,
    picture_of,
    pieces,
    recipes,
    retrieval,
)
from material import SEEDS, Problem, measured_views
from scipy.spatial.distance import pdist

import texturist as tx
from texturist.core.fitted import save_fitted
from texturist.perception.embedding import assemble_embedding
from texturist.psychometrics.kernel import Scaling
from texturist.psychometrics.scores import spearman
from texturist.psychometrics.validation import random_folds

# Colour, direction and lightness have parts of their own.
UNUSED = (
    "colour",
    "direction",
    "detail.colour",
    "layout.tint",
    "tone.mean",
    "tone.log",
    "tone.perc",
)
AXES, SHRINKAGE = 48, 0.05
SPREAD = 2.6  # about that of the attributes


def structure_axes(found):
    """Fisher's discriminant, from (images, pieces, measures)."""
    used = np.array([not name.startswith(UNUSED) for name in NAMES])
    scaling = Scaling.of(found[..., used].reshape(-1, used.sum()))
    scores = scaling(found[..., used])
    means = scores.mean(1)
    within = np.cov((scores - means[:, None]).reshape(-1, used.sum()).T)
    within += SHRINKAGE * np.trace(within) / len(within) * np.eye(len(within))
    axes = scipy.linalg.eigh(np.cov(means.T), within)[1][:, : -AXES - 1 : -1]
    axes *= SPREAD / np.sqrt((scores @ axes).var((0, 1)).sum())
    return {"names": np.array(NAMES)[used], "axes": axes, **vars(scaling)}


def main():
    data = data_folder(__doc__)
    items = files(data / "dtd10")[::2] + recipes(230)
    found = each(lambda item, _: [measured(p) for p in pieces(picture_of(item), 2)], items)
    structure = structure_axes(np.array(found))
    save_fitted(PACKAGE / "perception/structure.npz", structure)

    pages = files(data / "brodatz")
    vectors = np.array(each(lambda path, _: [tx.embed(p) for p in pieces(tx.read(path), 3)], pages))
    print(f"Brodatz, share of the eight nearest from the same page: {retrieval(vectors):.3f}")
    same = np.concatenate([pdist(page) for page in vectors])
    for name, gaps in (("one page", same), ("two pages", pdist(vectors[:, 4]))):
        print(
            f"Distances in {name}, 10th, 50th and 90th percentile:",
            np.percentile(gaps, [10, 50, 90]).round(2),
        )

    ratings = material_ratings(data).to_numpy()
    problem = Problem(views := measured_views(data, "non-specular"), ratings)
    whole = measures(np.array([values[0] for values in views.values()]).T)
    agreements = []
    for seed in SEEDS:
        folds, ours, theirs = random_folds(np.arange(len(ratings)), 5, seed), [], []
        for fold in range(5):  # only pairs of which neither material was fitted on
            rows = folds == fold
            vectors = assemble_embedding(whole, problem.fit(~rows)(problem.whole), structure)
            ours.append(pdist(vectors[rows]))
            theirs.append(pdist(ratings[rows]))
        agreements.append(spearman(np.concatenate(ours), np.concatenate(theirs)))
    print(f"Spearman with the distance between people's ratings: {np.mean(agreements):.3f}")


if __name__ == "__main__":
    main()
