"""Print how well `search` finds photos by words.

The library holds the DTD photos and the scenes that language.py leaves out.
"""

from pathlib import Path

import numpy as np
from corpus import data_folder, table
from image_sets import descriptions, kinds_of
from language import SYNONYMS, TESTED_FOLDS
from ridge import folds_of, measures_of

import texturist as tx
from texturist.catalog.records import ROW
from texturist.perception.embedding import assemble_embedding
from texturist.perception.features import fitted, stacked
from texturist.perception.language import image_vector, pattern_and_material
from texturist.perception.models import MODELS
from texturist.perception.regressor import Regressor
from texturist.perception.scales import SCALES, scales_of


def tested(data, name):
    return np.flatnonzero(folds_of(data, name) < TESTED_FOLDS)


def library_of(data, model):
    parts = []
    for name in ("dtd10", "non_textures"):
        measures = {n: v[0, tested(data, name)] for n, v in measures_of(data, name, model).items()}
        rows = np.zeros(len(tested(data, name)), ROW)
        attributes = Regressor.from_arrays(fitted(f"{model}_material"), "one")(measures)
        rows["embedding"] = assemble_embedding(measures, attributes, fitted(f"{model}_embedding"))
        rows["meaning"], rows["scales"] = (
            image_vector(measures),
            stacked(scales_of(measures), SCALES),
        )
        tints = stacked(measures, ("colour.red_green", "colour.yellow_blue"))
        rows["colour"] = np.column_stack([100 * measures["tone.mean"], tints])
        parts.append(rows)
    rows = np.concatenate(parts)
    return tx.Library(Path(), Path(), model, list(map(str, range(len(rows)))), rows)


def found(library, words, count):
    try:
        return [hit.place for hit in tx.search(library, words=words, count=count)]
    except tx.TexturistError:  # a refusal counts as a miss
        return []


def patterns_named(data, model):
    """How often a photo's pattern is named as DTD names it."""
    measures, kinds = measures_of(data, "dtd10", model), kinds_of(data, "dtd10")
    right = [
        pattern_and_material({n: v[0, item] for n, v in measures.items()})[0]
        == SYNONYMS.get(kinds[item], kinds[item])
        for item in tested(data, "dtd10")
    ]
    return float(np.mean(right))


def figures(data, model):
    library, photos = library_of(data, model), tested(data, "dtd10")
    kinds = np.r_[np.array(kinds_of(data, "dtd10"))[photos], [""] * (len(library) - len(photos))]
    precisions = []
    for kind in sorted(set(kinds) - {""}):
        count = min(20, np.sum(kinds == kind))
        precisions.append(np.sum(kinds[found(library, kind, count)] == kind) / count)
    said = [(place, line) for place, n in enumerate(photos) for line in descriptions(data)[n]]
    return {
        "model": model,
        "images": len(library),
        "pattern word, precision at 20": float(np.mean(precisions)),
        "description, in the first 10": float(
            np.mean([p in found(library, s, 10) for p, s in said])
        ),
        "pattern named": patterns_named(data, model),
    }


if __name__ == "__main__":
    folder = data_folder(__doc__)
    table([figures(folder, model) for model in MODELS])
