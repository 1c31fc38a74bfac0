"""The twelve scales along sweeps, and under changes that should not matter.

Their agreement with people comes from training/scales.py, which holds the rated images out.
"""

import cv2
import numpy as np
import pandas as pd
from common import arguments, header, row
from joblib import Parallel, delayed

import texturist as tx
from texturist.images.validation import resized
from texturist.perception.scales import SCALES
from texturist.psychometrics.scores import pearson

# Each goes the way that should raise its scale. `depth` is the renderer's.
SWEEPS = [
    ("contrast", "perlin", "depth", (0.01, 0.02, 0.04, 0.08, 0.16), {}),
    (
        "repetitive",
        "texton-random-grid",
        "disorder",
        (1, 0.5, 0.25, 0.1, 0),
        {"stretch": 2.5, "jitter": 0.3},
    ),
    ("granular", "texton-addition", "stretch", (8, 5, 3, 2, 1), {"frequency": 30, "cover": 1.5}),
    ("random", "cellular", "jitter", (0, 0.25, 0.5, 0.75, 1), {}),
    ("rough", "perlin", "persistence", (0.2, 0.35, 0.5, 0.65, 0.8), {"octaves": 6}),
    ("density", "texton-addition", "cover", (0.2, 0.3, 0.5, 0.8, 1.2), {"frequency": 24}),
    ("density", "texton-random-grid", "frequency", (8, 12, 18, 27, 40), {}),
    ("directional", "perlin", "stretch", (1, 2, 3, 5, 9), {"frequency": 12}),
    (
        "directional",
        "texton-addition",
        "disorder",
        (1, 0.6, 0.4, 0.2, 0),
        {"stretch": 6, "frequency": 30},
    ),
    ("complexity", "fourier-synthesis", "directions", (1, 2, 3, 5, 12), {"waves": 60}),
    ("complexity", "folded-perlin", "folds", (0.2, 1, 2, 4, 8), {}),
    ("coarse", "cellular", "frequency", (48, 32, 20, 12, 6), {}),
    ("regular", "texton-random-grid", "jitter", (1, 0.75, 0.5, 0.25, 0), {}),
    ("regular", "cellular", "jitter", (1, 0.75, 0.5, 0.25, 0), {}),
    ("oriented", "texton-addition", "stretch", (1, 2, 3, 5, 8), {"frequency": 30, "cover": 0.8}),
    ("uniform", "texton-probability-map", "contrast", (8, 4, 2, 1, 0), {}),
]


def rated(work, items):
    return pd.DataFrame(Parallel(-1)(delayed(lambda x: tx.rate_scales(work(x)))(i) for i in items))


def rendered(model, seed, depth=None, **parameters):
    return tx.render(tx.generate(model, seed=seed, **parameters), depth=depth, tile=True)


def procedural(count):
    models = list(tx.models())
    return [tx.Recipe.random(models[n % len(models)], 50_000 + n) for n in range(count)]


def along_sweeps():
    header("scale", "model", "sweep", "mean of three seeds")
    for scale, model, name, values, fixed in SWEEPS:
        jobs = [{"model": model, "seed": s, name: v, **fixed} for v in values for s in range(3)]
        means = rated(lambda job: rendered(**job), jobs)[scale].to_numpy().reshape(-1, 3).mean(1)
        steps = ", ".join(f"{mean:.1f}" for mean in means)
        row(scale, model, f"{name} {values[0]} to {values[-1]}", steps)


def turned(picture, degrees):
    """The middle of the picture, turned; the same part is in view at every angle."""
    side = int(min(picture.shape[:2]) / 2**0.5)
    middle = (np.array(picture.shape[1::-1]) - 1) / 2
    matrix = cv2.getRotationMatrix2D(middle, degrees, 1)
    matrix[:, 2] += (side - 1) / 2 - middle
    return cv2.warpAffine(picture, matrix, (side, side), flags=cv2.INTER_LANCZOS4).clip(0, 1)


def under_changes(data, recipes):
    def load(item):
        return tx.render(item.generate(), tile=True) if item in recipes else tx.read(item)

    pictures = [load(item) for item in [*sorted((data / "brodatz").iterdir()), *recipes]]
    changes = {
        "quarter turn": np.rot90,
        "mirror": np.fliplr,
        "60% size": lambda p: resized(p, 0.6),
        "double size": lambda p: resized(p, 2),
        "half contrast": lambda p: (p + p.mean()) / 2,
    }
    before = rated(lambda p: p, pictures)
    moves = {name: abs(rated(change, pictures) - before) for name, change in changes.items()}
    moves["30° turn"] = abs(
        rated(lambda p: turned(p, 30), pictures) - rated(lambda p: turned(p, 0), pictures)
    )
    header(f"mean (and largest) move, {len(pictures)} textures", *moves)
    for scale in SCALES:
        row(scale, *(f"{m[scale].mean():.2f} ({m[scale].max():.2f})" for m in moves.values()))


def against_correlations(data):
    people = pd.read_csv(data / "ptd/ratings.csv")[list(SCALES)]
    people[["coarse", "rough"]] *= -1  # these two columns run against their names
    ours = rated(lambda recipe: tx.render(recipe.generate(), tile=True), procedural(230))
    pairs = np.triu_indices(len(SCALES), 1)
    theirs, ours = (table.corr().to_numpy()[pairs] for table in (people, ours))
    strong = abs(theirs) > 0.5
    print(f"\nCorrelation between the 66 correlations: {pearson(theirs, ours):.2f}")
    print(f"Same sign in {np.sum((theirs * ours)[strong] > 0)} of people's {strong.sum()} over 0.5")
    header("furthest apart", "people", "ours")
    for at in np.argsort(-abs(theirs - ours))[:6]:
        row(f"{SCALES[pairs[0][at]]}, {SCALES[pairs[1][at]]}", theirs[at], ours[at])


if __name__ == "__main__":
    folder = arguments(__doc__).data
    along_sweeps()
    under_changes(folder, procedural(46))
    against_correlations(folder)
