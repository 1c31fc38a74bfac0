"""What the training scripts share: their images, and measuring many of them."""

import argparse
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.spatial.distance import pdist, squareform

import texturist as tx
from texturist.images.folders import find_images

PACKAGE = Path(__file__).parents[1] / "src/texturist"
FITTED = PACKAGE / "perception/fitted"
NAMES = tuple(name.partition(".")[2] for name in tx.measure(np.eye(64), "appearance").names)


def data_folder(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    return parser.parse_args().data


def files(folder):
    return list(find_images(folder).values())


def recipes(count, first_seed=0):
    """Random recipes, with the models in turn."""
    models = list(tx.models())
    return [tx.Recipe.random(models[n % len(models)], first_seed + n) for n in range(count)]


def picture_of(item):
    """A file's picture, or a recipe's, rendered."""
    if isinstance(item, tx.Recipe):
        return item.render()
    return item if isinstance(item, np.ndarray) else tx.read(item)


def measured(picture):
    return tx.measure(picture, "appearance").values


def measures(values):
    """Turn an array with the measures along its last axis into a dict by name."""
    return dict(zip(NAMES, values.T, strict=True))


def pieces(picture, count):
    """The picture cut into `count` by `count` equal parts."""
    rows, columns = (side // count for side in picture.shape[:2])
    corners = np.indices((count, count)).reshape(2, -1).T * (rows, columns)
    return [picture[y : y + rows, x : x + columns] for y, x in corners]


def retrieval(vectors):
    """Return the fraction of each piece's nearest neighbours that come from its own image.

    `vectors` has the shape (images, pieces, values).
    """
    count = vectors.shape[1]
    distances = squareform(pdist(vectors.reshape(-1, vectors.shape[2])))
    np.fill_diagonal(distances, np.inf)
    nearest = np.argsort(distances, 1)[:, : count - 1] // count
    return np.mean(nearest == np.arange(len(nearest))[:, None] // count)


def each(work, items):
    """Run `work(item, generator)` for every item on all cores, seeded by the item's index."""

    def run(number, item):
        cv2.setNumThreads(1)
        with tx.threads(1):
            return work(item, np.random.default_rng(number))

    return Parallel(-1)(delayed(run)(number, item) for number, item in enumerate(items))


def material_ratings(data):
    return pd.read_csv(data / "materials/ratings.csv", index_col=0)


def table(rows):
    """Print rows of named cells as Markdown."""
    print("\n|", " | ".join(rows[0]), "|\n|" + "---|" * len(rows[0]))
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row.values())
        print("|", " | ".join(cells), "|", flush=True)
