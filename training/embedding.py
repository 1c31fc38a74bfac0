"""Fit both models' embeddings, and print their table. Run material.py first; it needs PyTorch.

The embedding has three fitted parts. People's judgments of rocks give axes for what makes surfaces
alike at all. Fisher's discriminant between pieces of textures tells near neighbours apart. The
shares of local shapes follow the steps that people see along a morph.
"""

import numpy as np
import scipy.linalg
from corpus import FITTED, data_folder, material_ratings, retrieval, table
from image_sets import CACHE
from ridge import arrays_of, folds_of, measures_of, pooled, predicted, terms_of, unfitted
from scipy.spatial.distance import pdist
from scipy.stats import ortho_group
from similarity import fit_axes, morph_score, rock_score

from texturist.core.fitted import save_fitted
from texturist.perception.embedding import assemble_embedding
from texturist.perception.features import fitted, stacked
from texturist.perception.models import MODELS
from texturist.perception.regressor import Regressor
from texturist.psychometrics.kernel import Scaling
from texturist.psychometrics.scores import spearman

# Colour, direction and lightness have parts of their own.
UNUSED = ("colour", "palette", "direction", "detail.colour", "layout.tint")
UNUSED += ("tone.mean", "tone.log", "tone.perc")
SHAPES = ("pattern.fine", "pattern.medium", "elongation", "wavelength")
STRUCTURE_AXES, SHAPE_AXES, SHRINKAGE = 48, 12, 0.05
SPREADS = {"people": 2.0, "structure": 1.0, "shapes": 1.0}  # over textures, of each whole part
SHAPE_REACH = 0.3  # the distance between shapes at which it begins to level off
NETWORK_GAIN = 0.55  # in people's axes; more of it follows the morphs less well
FOLDS = 5


def emphasis_of(name):
    """For people's axes."""
    return (
        4
        if name.startswith(("colour", "tone"))
        else 3
        if "palette" in name
        else "direction" not in name
    )


def linear_axes(data, model):
    """The structure and the shapes, from pieces of textures of other sets than are tested."""
    sets = [measures_of(data, name, model) for name in ("dtd10", "procedural", "pbr")]
    names = [name for name in sets[0] if not name.startswith(UNUSED)]
    found = np.concatenate([stacked(each, names)[:, 1:3] for each in sets])
    scaling = Scaling.of(found[:, 0])
    scores = scaling(found)
    means = scores.mean(1)
    within = np.cov((scores - means[:, None]).reshape(-1, len(names)).T)
    doubts = np.where(np.char.startswith(names, "network"), 6, 1)  # its components are noisier
    within += SHRINKAGE * np.trace(within) / len(within) * np.diag(doubts)
    structure = scipy.linalg.eigh(np.cov(means.T), within)[1][:, : -STRUCTURE_AXES - 1 : -1]
    is_shape = np.array([name.startswith(SHAPES) for name in names])
    shapes = np.linalg.svd(means * is_shape, full_matrices=False)[2][:SHAPE_AXES].T
    parts = {"structure": structure, "shapes": shapes}
    structure, shapes = (
        SPREADS[name] * own / np.sqrt((means @ own).var(0).sum()) for name, own in parts.items()
    )
    turns = np.hstack(ortho_group.rvs(SHAPE_AXES, 2, random_state=0))
    waves = shapes @ turns * np.sqrt(SHAPE_AXES) / SHAPE_REACH
    return {"names": np.array(names), "axes": structure, "waves": waves, **vars(scaling)}


def peoples_axes(data, model):
    """Their regressor's arrays: fitted without each fold of the rocks, and last on them all."""
    mix, usual = pooled(data, model), pooled(data, model, ("rocks", "rocks", "materials", "pbr"))
    regressor = unfitted(
        mix, [name for name in mix if emphasis_of(name)], 96, 2.5, emphasis_of, usual, NETWORK_GAIN
    )
    terms = terms_of(regressor, measures_of(data, "rocks", model))[:, :3]
    for fold in range(FOLDS + 1):
        weights = fit_axes(data, terms, folds_of(data, "rocks") % FOLDS != fold)
        spread = np.sqrt(predicted(terms[:, 0], weights).var(0).sum())
        yield arrays_of(regressor, weights * SPREADS["people"] / spread, "people")


def figures(data, model, by_fold):
    material = Regressor.from_arrays(fitted(f"{model}_material"), "one")

    def vectors(name, arrays=by_fold[-1], attributes=None):
        measures = measures_of(data, name, model)
        return assemble_embedding(
            measures, material(measures) if attributes is None else attributes, arrays
        )

    rocks = [vectors("rocks", arrays)[:, 0] for arrays in by_fold[:-1]]
    unfitted_people = by_fold[-1] | {"people.weights": 0 * by_fold[-1]["people.weights"]}
    folds, pages = folds_of(data, "rocks") % FOLDS, vectors("brodatz")[:, 5:]
    terms, ratings = (
        terms_of(material, measures_of(data, "materials", model)),
        material_ratings(data),
    )
    ours, theirs = [], []
    for fold, weights in enumerate(np.load(CACHE / f"{model}_material_by_fold.npy")):
        left_out = folds_of(data, "materials") == fold
        ours.append(pdist(vectors("materials", attributes=predicted(terms, weights))[left_out, 0]))
        theirs.append(pdist(ratings[left_out]))
    return {
        "model": model,
        "rocks": rock_score(data, rocks, folds),
        "rocks left out": rock_score(data, [vectors("rocks", unfitted_people)[:, 0]], 0 * folds),
        "morphs": morph_score(data, vectors("morphs")[:, 0]),
        "Brodatz": retrieval(pages),
        "ratings": spearman(np.concatenate(ours), np.concatenate(theirs)),
        "one page": float(np.median(np.concatenate([pdist(page) for page in pages]))),
        "two pages": float(np.median(pdist(pages[:, 4]))),
    }


def main():
    data, rows = data_folder(__doc__), []
    for model in MODELS:
        linear = linear_axes(data, model)
        by_fold = [linear | people for people in peoples_axes(data, model)]
        save_fitted(FITTED / f"{model}_embedding.npz", by_fold[-1])
        rows.append(figures(data, model, by_fold))
    table(rows)


if __name__ == "__main__":
    main()
